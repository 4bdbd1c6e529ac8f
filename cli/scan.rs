//! `buildlore scan`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use buildlore_engine::{Baseline, Diagnosis, InputError, Knowledge, Pipe, Role, Skipped, Source, diagnose_file};
use walkdir::WalkDir;

use crate::args::{Format, Scan};
use crate::config::Config;
use crate::print::{Heading, Printer, Unscanned, skip_notes};
use crate::terminal::{self, BOLD, YELLOW, inert_line};

const STANDARD_INPUT: &str = "-";

/// Every log of one command line, and all that was left out.
#[derive(Default)]
struct Scanned {
    logs: Vec<(String, Diagnosis)>,
    skipped: Vec<Unscanned>,
}

pub fn scan(config: &Config, args: &Scan) -> Result<ExitCode> {
    if args.logs.is_empty() && io::stdin().is_terminal() {
        bail!("no log was given. Try `buildlore scan build.log`, or `make 2>&1 | buildlore scan`");
    }
    // Freeing it piece by piece at exit would take as long as scanning a small log.
    let knowledge = ManuallyDrop::new(config.knowledge()?);
    let baseline = args
        .baseline
        .as_deref()
        .map(|path| with_log(path, |source| Baseline::from_file(&knowledge, source)))
        .transpose()?;
    let named = if args.logs.is_empty() { &[STANDARD_INPUT.into()] } else { &args.logs[..] };
    let mut scanned = Scanned::default();
    let files: Vec<PathBuf> = named.iter().flat_map(|path| scanned.files_in(path)).collect();
    let shows_progress = files.len() > 1 && io::stderr().is_terminal();
    for (number, path) in (1..).zip(&files) {
        if shows_progress {
            eprint!("scanning {number} of {}\r", files.len());
        }
        scanned.add(&knowledge, baseline.as_ref(), path, named.contains(path));
    }
    if shows_progress {
        eprint!("{:32}\r", "");
    }

    let Scanned { logs, skipped } = scanned;
    let is_text = args.output.format == Format::Text;
    for Unscanned { file, reason, may_hold_log } in &skipped {
        if *may_hold_log {
            terminal::complain(&format!("{file} {reason}"));
        } else if !(is_text && io::stderr().is_terminal()) {
            writeln!(io::stderr(), "skipped {}: not a log", inert_line(file))?;
        }
    }
    let code = ExitCode::from(if skipped.iter().any(|item| item.may_hold_log) { 2 } else { 0 });
    if logs.is_empty() {
        return if code == ExitCode::SUCCESS { bail!("none of these files is a log") } else { Ok(code) };
    }
    let printer = Printer { knowledge: &knowledge, config, options: &args.output };
    let mut out = io::BufWriter::new(anstream::stdout());
    for (index, (file, diagnosis)) in logs.iter().enumerate() {
        let is_shown = named.len() > 1 || named[0] != Path::new(file);
        printer.print(
            &mut out,
            &Heading { file, is_shown, skipped: if index == 0 { &skipped } else { &[] } },
            diagnosis,
        )?;
    }
    if is_text {
        table_of_causes(&mut out, &knowledge, &logs)?;
        skip_notes(&skipped)
            .iter()
            .try_for_each(|note| writeln!(out, "{YELLOW}Not scanned:{YELLOW:#} {}", inert_line(note)))?;
    }
    out.flush()?;
    Ok(code)
}

impl Scanned {
    fn files_in(&mut self, path: &Path) -> Vec<PathBuf> {
        if !path.is_dir() {
            return vec![path.to_owned()];
        }
        let mut files = Vec::new();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for item in walk.into_iter().filter_entry(|item| item.file_name() != ".git") {
            match item {
                Ok(item) if item.file_type().is_file() => files.push(item.into_path()),
                Ok(item) if item.file_type().is_dir() => {}
                Ok(item) => self.skip(item.path(), Skipped { member: None, reason: InputError::Binary }),
                Err(error) => {
                    let at = error.path().unwrap_or(path).to_owned();
                    // A link that loops leads to what is scanned anyway, and one that dangles to nothing.
                    let reason = error.into_io_error().filter(|error| error.kind() != io::ErrorKind::NotFound);
                    self.skip(
                        &at,
                        Skipped { member: None, reason: reason.map_or(InputError::Empty, InputError::Read) },
                    );
                }
            }
        }
        files
    }

    fn add(&mut self, knowledge: &Knowledge, baseline: Option<&Baseline>, path: &Path, was_named: bool) {
        let file = path.display().to_string();
        match with_log(path, |source| diagnose_file(knowledge, &file, source, baseline)) {
            Ok((results, skipped)) => {
                self.logs.extend(results.into_iter().map(|result| (result.name(&file), result.diagnosis)));
                skipped.into_iter().for_each(|skipped| self.skip(path, skipped));
            }
            Err(Unreadable { name, reason }) if was_named => {
                self.skipped.push(Unscanned { file: name, reason: reason.to_string(), may_hold_log: true })
            }
            Err(Unreadable { reason, .. }) => self.skip(path, Skipped { member: None, reason }),
        }
    }

    fn skip(&mut self, path: &Path, skipped: Skipped) {
        let (file, reason) = (skipped.name(&path.display().to_string()), skipped.reason);
        self.skipped.push(Unscanned { file, reason: reason.brief(), may_hold_log: reason.loses_text() });
    }
}

/// Why a log could not be read, with its name.
#[derive(Debug, thiserror::Error)]
#[error("{name} {reason}")]
pub struct Unreadable {
    name: String,
    reason: InputError,
}

pub fn with_log<T>(path: &Path, read: impl FnOnce(&mut dyn Source) -> Result<T, InputError>) -> Result<T, Unreadable> {
    if path == STANDARD_INPUT {
        return read(&mut Pipe(io::stdin().lock()))
            .map_err(|reason| Unreadable { name: "standard input".to_owned(), reason });
    }
    let outcome = File::open(path).map_err(InputError::Read).and_then(|mut file| read(&mut file));
    outcome.map_err(|reason| Unreadable { name: path.display().to_string(), reason })
}

fn table_of_causes(out: &mut dyn Write, knowledge: &Knowledge, logs: &[(String, Diagnosis)]) -> io::Result<()> {
    if logs.len() < 2 {
        return Ok(());
    }
    let mut causes = BTreeMap::<String, usize>::new();
    logs.iter().for_each(|(_, diagnosis)| *causes.entry(summary(knowledge, diagnosis)).or_default() += 1);
    let mut causes: Vec<_> = causes.into_iter().collect();
    causes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    writeln!(out, "{BOLD}Logs  First cause{BOLD:#}")?;
    causes.iter().try_for_each(|(cause, count)| writeln!(out, "{count:4}  {}", inert_line(cause)))
}

fn summary(knowledge: &Knowledge, diagnosis: &Diagnosis) -> String {
    match diagnosis.lead() {
        None => diagnosis.headline().to_owned(),
        Some(lead) => match lead.entry.as_ref().and_then(|id| knowledge.entry(id)).filter(|_| lead.role == Role::Cause)
        {
            Some(entry) => format!("{} ({})", entry.neutral_title(), entry.id),
            None => format!("Unknown: {}", lead.title),
        },
    }
}

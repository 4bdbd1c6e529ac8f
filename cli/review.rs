//! `buildlore check` and `verify`.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use buildlore_engine::examples::check_example;
use buildlore_kb::verify::{self, Outcome};
use buildlore_kb::{Library, Problem};

use crate::args::{Check, CheckFormat, Verify};
use crate::config::Config;
use crate::github::annotation;
use crate::terminal::{GREEN, RED, YELLOW, inert, inert_line};

/// How much of a failed reproduction's output is shown.
const TAIL_LINES: usize = 25;

pub fn check(config: &Config, args: &Check) -> Result<ExitCode> {
    let library = config.library()?;
    let knowledge = library.compile();
    let mut problems = buildlore_kb::check(&library, &knowledge);
    if args.strict {
        problems.extend(buildlore_kb::check_strictly(&library, &knowledge));
    }
    if config.kb.is_empty() {
        for entry in knowledge.entries() {
            let failures = entry
                .article
                .get()
                .examples
                .iter()
                .filter_map(|example| check_example(&knowledge, entry, example).err());
            problems.extend(failures.map(|(message, remedy)| Problem {
                file: entry.id.clone().into(),
                line: 1,
                message,
                remedy: remedy.into(),
            }));
        }
    } else if library.files.is_empty() && problems.is_empty() {
        bail!("there is no entry in {}. An entry is a .md file", config.kb[0].display());
    }
    let on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
    let mut out = anstream::stdout();
    for problem in &problems {
        if args.format.map_or(on_github, |format| format == CheckFormat::Github) {
            let file = problem.file.strip_prefix(".").unwrap_or(&problem.file).to_string_lossy();
            let message = format!("{}\nRemedy: {}", problem.message, problem.remedy);
            writeln!(
                out,
                "{}",
                annotation("error", &[("file", &file), ("line", &problem.line.to_string())], &message)
            )?;
        } else {
            writeln!(out, "{}", inert(&problem.to_string()))?;
        }
    }
    let checked = if config.kb.is_empty() { knowledge.entries().len() } else { library.files.len() };
    let style = if problems.is_empty() { GREEN } else { RED };
    let [entries, faults] = [(checked, "entry", "entries"), (problems.len(), "problem", "problems")]
        .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }));
    writeln!(out, "{style}{entries} checked, {faults}{style:#}")?;
    Ok(ExitCode::from(u8::from(!problems.is_empty())))
}

pub fn verify(config: &Config, args: &Verify) -> Result<ExitCode> {
    if config.kb.is_empty() {
        bail!("reproductions are run from their files. Name the folder of entries with --kb");
    }
    let library = config.library()?;
    let chosen = chosen(&library, args)?;
    let mut out = anstream::stdout();
    if args.needs {
        let mut needs = BTreeSet::new();
        for (_, reproduction) in &chosen {
            needs.extend(reproduction.needs.apt.iter().map(|package| format!("apt {package}")));
            needs.extend(
                reproduction
                    .needs
                    .conda
                    .iter()
                    .map(|name| format!("conda {}", reproduction.environment_file(name).display())),
            );
        }
        needs.iter().try_for_each(|need| writeln!(out, "{}", inert_line(need)))?;
        return Ok(ExitCode::SUCCESS);
    }
    let knowledge = library.compile();
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (entry, reproduction) in chosen {
        let id = inert_line(&entry.id);
        let outcome = verify::run(&knowledge, entry, reproduction, &args.environments)
            .with_context(|| format!("cannot run the scripts of {id}"))?;
        let (log, shown) = match outcome {
            Outcome::Skipped(absent) => {
                skipped += 1;
                writeln!(out, "{YELLOW}skipped{YELLOW:#} {id}: needs {}", inert_line(&absent))?;
                continue;
            }
            Outcome::Passed { tool, log } => {
                passed += 1;
                if !args.no_record {
                    reproduction.record(&tool).with_context(|| format!("cannot write the record of {id}"))?;
                }
                writeln!(out, "{GREEN}passed{GREEN:#}  {id}: {}", inert_line(&tool))?;
                (log, 0)
            }
            Outcome::Failed { reason, log } => {
                failed += 1;
                if !args.no_record {
                    reproduction.withdraw_record().with_context(|| format!("cannot remove the record of {id}"))?;
                }
                writeln!(out, "{RED}FAILED{RED:#}  {id}: {}", inert_line(&reason))?;
                (log, TAIL_LINES)
            }
        };
        let hidden = if args.show { 0 } else { log.lines().count().saturating_sub(shown) };
        log.lines().skip(hidden).try_for_each(|line| {
            writeln!(out, "  | {}", inert_line(&buildlore_engine::strip_escapes(line.as_bytes())))
        })?;
    }
    writeln!(out, "{passed} passed, {failed} failed, {skipped} skipped")?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}

fn chosen<'a>(
    library: &'a Library,
    args: &Verify,
) -> Result<Vec<(&'a buildlore_engine::Entry, &'a buildlore_kb::Reproduction)>> {
    if let Some(id) = args.ids.iter().find(|&id| library.files.get(id).is_none_or(|file| file.reproduction.is_none())) {
        bail!("there is no entry `{id}` with a reproduction. `buildlore check` reports an entry that cannot be read");
    }
    let named = library.files.values().filter(|file| args.ids.is_empty() || args.ids.contains(&file.entry.id));
    let reproducible = named.filter_map(|file| Some((&file.entry, file.reproduction.as_ref()?)));
    Ok(reproducible.filter(|(_, reproduction)| !args.quick || reproduction.is_quick()).collect())
}

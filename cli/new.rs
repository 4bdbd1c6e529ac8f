//! `buildlore new`.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use anyhow::{Context, Result, bail};
use buildlore_engine::draft::{Draft, MAX_EXAMPLE_LINES, MAX_LINE_BYTES};
use buildlore_engine::{Knowledge, Role, diagnose_file, read_logs};

use crate::args::New;
use crate::scan::with_log;
use crate::terminal::inert;

/// An example needs only the start of a longer line, and redaction some more.
const LINE_BYTES: u64 = 4 * MAX_LINE_BYTES as u64;

pub fn new(knowledge: &Knowledge, args: &New) -> Result<()> {
    if !args.from.is_file() && args.from.exists() || args.from.as_os_str() == "-" {
        bail!("{} is not a file. Save the log first, since it is read twice", args.from.display());
    }
    let (results, _) = with_log(&args.from, |source| diagnose_file(knowledge, "", source, None))?;
    let result = results.first().with_context(|| format!("no log in {} could be read", args.from.display()))?;
    let lead = result.diagnosis.lead().filter(|lead| lead.role == Role::Cause).map(|lead| &lead.evidence[0]);
    let text = match (&args.lines, lead) {
        (None, None) => bail!("no error was found in {}. Name its lines with --lines FIRST-LAST", args.from.display()),
        (None, Some(evidence)) if evidence.text.contains('…') => {
            let shared = result.diagnosis.redacted(knowledge, &result.diagnosis.redactor([]));
            shared.findings[0].evidence[0].text.replace('…', "")
        }
        (Some(range), _) => read_lines(args, result.member.as_deref(), parse_range(range)?)?,
        (None, Some(evidence)) => read_lines(args, result.member.as_deref(), evidence.lines())?,
    };
    let draft = Draft::from_lines(knowledge, &text, &result.diagnosis)
        .with_context(|| format!("those lines are blank or absent; the log has {}", result.diagnosis.lines))?;
    let path = args.output.clone().unwrap_or_else(|| format!("{}.md", draft.id).into());
    match buildlore_kb::whole_file::create(&path, &draft.to_markdown()) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() => {
            bail!("{} already exists, and is unchanged. Choose another name with --output", path.display())
        }
        outcome => outcome.with_context(|| format!("cannot write {}", path.display()))?,
    }
    let known = draft
        .replaces
        .map(|id| format!("The entry `{id}` explains these lines today; the draft replaces it.\n"))
        .unwrap_or_default();
    let message = format!(
        "Wrote {}\n{known}Fill in each TODO, put the file in a folder of entries, and run `buildlore check` on that folder.",
        path.display()
    );
    Ok(writeln!(io::stdout(), "{}", inert(&message))?)
}

fn parse_range(range: &str) -> Result<(u64, u64)> {
    let (first, last) = range.split_once(['-', ':']).unwrap_or((range, range));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last && last - first < MAX_EXAMPLE_LINES => Ok((first, last)),
        _ => bail!(
            "--lines takes a line, such as 120, or up to {MAX_EXAMPLE_LINES} lines, such as 120-122; not `{range}`"
        ),
    }
}

fn read_lines(args: &New, member: Option<&str>, (first, last): (u64, u64)) -> Result<String> {
    let mut lines = Vec::new();
    with_log(&args.from, |source| {
        read_logs(source, &mut |log| {
            for number in (1..=last).take_while(|_| log.member == member) {
                if log.text.fill_buf()?.is_empty() {
                    break;
                }
                let kept = (&mut *log.text)
                    .take(if number >= first { LINE_BYTES } else { 0 })
                    .read_until(b'\n', &mut lines)?;
                if kept == 0 || !lines.ends_with(b"\n") {
                    log.text.skip_until(b'\n')?;
                    lines.extend((kept > 0).then_some(b'\n'));
                }
            }
            Ok(())
        })
    })?;
    Ok(String::from_utf8_lossy(&lines).into_owned())
}

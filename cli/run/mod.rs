//! `buildlore run`: the command behaves as it would alone, and is diagnosed if it fails.

mod command;
mod lines;
mod machine;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(not(unix), path = "pipes.rs")]
mod platform;
mod recording;

use std::io::{self, Write};
use std::process::{ExitCode, ExitStatus};
use std::sync::mpsc::sync_channel;
use std::time::SystemTime;

use anyhow::Result;
use buildlore_engine::Scanner;

use crate::args::Run;
use crate::config::Config;
use crate::print::{Heading, Printer};
use crate::terminal::{self, DIM, YELLOW, inert, inert_line};
use command::Invocation;
use lines::Lines;
use recording::Recording;

/// Pieces of output that may wait for the recorder before the command has to.
const QUEUED_PIECES: usize = 256;

struct Ended {
    status: ExitStatus,
    /// Why some of the command's output did not reach ours.
    write_error: Option<io::Error>,
}

pub fn run(config: Result<Config>, args: &Run) -> Result<ExitCode> {
    let (config, knowledge, settings_error) = match config.and_then(|config| Ok((config.knowledge()?, config))) {
        Ok((knowledge, config)) => (config, knowledge, None),
        Err(error) => (Config::default(), Config::default().knowledge()?, Some(error)),
    };
    let (invocation, started) = (Invocation::new(&args.command), SystemTime::now());
    let (sender, pieces) = sync_channel(QUEUED_PIECES);
    let (ended, recorded) = std::thread::scope(|scope| {
        let recorder = scope.spawn(|| Recording::of(pieces, Scanner::new(&knowledge).known_to_have_failed()));
        (platform::supervise(&invocation, Lines::new(sender)), recorder.join())
    });
    let Ended { status, write_error } = match ended {
        Ok(ended) => ended,
        Err(error) => return Ok(invocation.explain_failure_to_start(&error)),
    };

    // The exit status is the command's, even if none of this can be written.
    let mut out = anstream::stderr();
    if let Some(error) = settings_error {
        let error = inert(&format!("{error:#}"));
        let _ = writeln!(out, "{YELLOW}warning:{YELLOW:#} buildlore uses only its built-in entries here: {error}");
    }
    if let Some(error) = &write_error {
        terminal::complain(&format!("cannot write the output of `{}`: {error}", invocation.name()));
    }
    if let Some(recording) = recorded.ok().filter(|_| platform::is_failure(status)) {
        let (mut diagnosis, log) = recording.finish();
        machine::consult(&knowledge, &mut diagnosis);
        let kept = match log {
            Ok(path) => format!("The log is in {}", path.display()),
            Err(error) => format!("The log could not be kept: {error}"),
        };
        let _ = writeln!(out, "\n{DIM}{}{DIM:#}", inert_line(&kept));
        let printer = Printer { knowledge: &knowledge, config: &config, options: &args.output };
        let (name, diagnosis) = match machine::config_log(&knowledge, &diagnosis, started) {
            Some((path, deeper)) => (format!(", as {} tells", path.display()), deeper),
            None => (String::new(), diagnosis),
        };
        let heading = format!("buildlore: {} ({status}){name}", invocation.name());
        let _ = printer.print(&mut out, &Heading::shown(&heading), &diagnosis);
    }
    Ok(if status.success() && write_error.is_some() { ExitCode::FAILURE } else { platform::end_like(status) })
}

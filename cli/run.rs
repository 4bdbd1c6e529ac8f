//! `buildlore run`.

use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::sync::Mutex;

use anyhow::Result;
use buildlore_engine::Scanner;

use crate::args::Run;
use crate::config::Config;
use crate::print::{Heading, Printer};
use crate::terminal;

/// The most of an unfinished line that is held back from the scanner.
const HELD_BYTES: usize = 64 * 1024;

pub fn run(config: &Config, args: &Run) -> Result<ExitCode> {
    let knowledge = config.knowledge()?;
    let name = args.command[0].to_string_lossy();
    let spawned =
        Command::new(&args.command[0]).args(&args.command[1..]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = match spawned {
        Ok(child) => child,
        Err(error) => {
            terminal::complain(&format!("cannot run `{name}`: {error}"));
            // A shell's codes for a command that is missing, and for one that cannot be executed.
            return Ok(ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 }));
        }
    };
    let scanner = Mutex::new(Scanner::new(&knowledge));
    let (stdout, stderr) = (child.stdout.take().expect("it is piped"), child.stderr.take().expect("it is piped"));
    std::thread::scope(|scope| {
        scope.spawn(|| relay(stdout, io::stdout(), &scanner));
        relay(stderr, io::stderr(), &scanner);
    });
    let status = child.wait()?;
    if !status.success() {
        let diagnosis = scanner.into_inner().expect("no relay panicked").finish();
        let printer = Printer { knowledge: &knowledge, config, options: &args.output };
        let mut out = anstream::stderr();
        // The exit code is the command's, even if the diagnosis cannot be written.
        let _ = writeln!(out);
        let _ = printer.print(&mut out, &Heading::shown(&format!("buildlore: {name} ({status})")), &diagnosis);
    }
    Ok(ExitCode::from(exit_code(status)))
}

/// Passes output on at once, but scans whole lines, so that the two streams cannot cut into each other.
fn relay(mut from: impl Read, mut to: impl Write, scanner: &Mutex<Scanner>) {
    let (mut buffer, mut held) = (vec![0; HELD_BYTES], Vec::new());
    let feed = |bytes: &[u8]| scanner.lock().expect("no relay panicked").feed(bytes);
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        held.extend_from_slice(&buffer[..length]);
        let whole = held.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let ready = if held.len() - whole > HELD_BYTES { held.len() } else { whole };
        feed(held.drain(..ready).as_slice());
        // Closing our end gives the command the broken pipe that it would have met without us.
        if to.write_all(&buffer[..length]).and_then(|()| to.flush()).is_err() {
            break;
        }
    }
    if !held.is_empty() {
        held.push(b'\n');
        feed(&held);
    }
}

fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}

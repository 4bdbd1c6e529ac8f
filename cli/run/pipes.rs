//! Runs the command behind two plain pipes, where there are no Unix terminals or signals.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{ExitCode, ExitStatus, Stdio};

use super::{Ended, Invocation, Lines};

pub fn supervise(invocation: &Invocation, lines: Lines) -> io::Result<Ended> {
    let mut child = invocation.spawn(|| Ok([Stdio::piped(), Stdio::piped()]))?;
    let (stdout, stderr) = (child.stdout.take().expect("it is piped"), child.stderr.take().expect("it is piped"));
    let write_error = std::thread::scope(|scope| {
        let other = scope.spawn(|| relay(stdout, io::stdout(), lines.clone()));
        relay(stderr, io::stderr(), lines.clone()).or(other.join().expect("no relay panicked"))
    });
    Ok(Ended { status: child.wait()?, write_error })
}

pub fn is_failure(status: ExitStatus) -> bool {
    !status.success()
}

/// An `ExitCode` holds 8 bits, and Windows has 32.
pub fn end_like(status: ExitStatus) -> ExitCode {
    std::process::exit(status.code().unwrap_or(1))
}

fn relay(mut from: impl Read, mut to: impl Write, mut lines: Lines) -> Option<io::Error> {
    let (mut buffer, mut write_error) = (vec![0; 64 * 1024], None);
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        lines.feed(&buffer[..length]);
        match to.write_all(&buffer[..length]).and_then(|()| to.flush()) {
            // Closing our end gives the command the broken pipe that it would have met without us.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            outcome => write_error = write_error.or(outcome.err()),
        }
    }
    write_error
}

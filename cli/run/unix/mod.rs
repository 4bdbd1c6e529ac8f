//! Runs the command on Unix.
//!
//! Only its outputs are replaced. It keeps our standard input, process group and controlling terminal, so prompts,
//! Ctrl-C and Ctrl-Z reach it from the kernel, as they would without us.

mod pty;
mod relay;
mod signals;
mod witness;

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};

use super::{Ended, Invocation, Lines};
use relay::Relay;
use signals::Forwarder;

pub fn supervise(invocation: &Invocation, lines: Lines) -> io::Result<Ended> {
    let (relays, inlets): (Vec<_>, Vec<_>) =
        distinct_outputs()?.into_iter().map(Relay::open).collect::<Result<_, _>>()?;
    let ptys: Vec<_> = relays.iter().filter_map(Relay::pty).collect();
    let (ended, running) = io::pipe()?;
    let forwarder = Forwarder::start()?;
    let mut child =
        invocation.spawn(|| Ok([inlets[0].try_clone()?.into(), inlets[inlets.len() - 1].try_clone()?.into()]))?;
    drop(inlets);
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            relays.into_iter().map(|relay| scope.spawn(|| relay.run(lines.clone(), &ended))).collect();
        let status = forwarder.wait_for(&mut child, &ptys);
        drop(running);
        let write_error = threads.into_iter().find_map(|thread| thread.join().expect("no relay panicked"));
        Ok(Ended { status: status?, write_error })
    })
}

/// A broken pipe means that the reader has what it wanted, as with `| head`.
pub fn is_failure(status: ExitStatus) -> bool {
    !status.success() && status.signal() != Some(libc::SIGPIPE)
}

/// A shell stops a script after Ctrl-C only if the command died of the signal, so an exit code is not enough.
pub fn end_like(status: ExitStatus) -> ExitCode {
    match status.signal() {
        Some(signal) => crate::interrupt::die_of(signal),
        None => ExitCode::from(status.code().unwrap_or(1) as u8),
    }
}

/// Standard output and error, or one of them if they are the same file: only a shared channel keeps their order.
fn distinct_outputs() -> io::Result<Vec<File>> {
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    let identity = |file: &File| file.metadata().map(|file| (file.dev(), file.ino()));
    Ok(if identity(&stdout)? == identity(&stderr)? { vec![stdout] } else { vec![stdout, stderr] })
}

//! Catching the signals that would end the process, and ending by one afterwards.

use std::ffi::c_int;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::TERM_SIGNALS;

/// Runs `work` to its end whatever signal comes, so that it can clean up. It is given a way to ask whether one has.
pub fn postponed<T>(work: impl FnOnce(&dyn Fn() -> bool) -> T) -> io::Result<T> {
    let signals = TERM_SIGNALS.iter().copied();
    #[cfg(unix)]
    let signals = signals.chain([libc::SIGHUP]).filter(|&signal| !is_ignored(signal));
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in signals {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    let outcome = work(&|| caught.load(Ordering::SeqCst) != 0);
    if let signal @ 1.. = caught.load(Ordering::SeqCst) {
        die_of(signal as c_int);
    }
    Ok(outcome)
}

/// Returns, with a shell's code for the signal, only if the signal cannot be made to end the process.
pub fn die_of(signal: c_int) -> ExitCode {
    // Our core dump would be of no use, and could overwrite that of a command that crashed.
    #[cfg(unix)]
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Core,
        rustix::process::Rlimit { current: Some(0), maximum: Some(0) },
    );
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    ExitCode::from(128 + signal as u8)
}

/// What `nohup` or a shell's `&` has set to be ignored must stay so, for us and for a command that we start.
#[cfg(unix)]
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes the current one to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

//! Keeps us alive until the command has ended, and sees that each signal reaches it once.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::Arc;

use libc::{SIGALRM, SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH, SIGXFSZ, c_int};
use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_current_process_group, kill_process, kill_process_group};
use signal_hook::iterator::Signals;

use super::pty::Pty;
use super::witness::Witness;
use crate::interrupt::is_ignored;

const FORWARDED: [c_int; 7] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM];

pub struct Forwarder {
    forwarded: Vec<c_int>,
    signals: Signals,
    /// Absent where there is no shell.
    witness: Option<Witness>,
}

impl Forwarder {
    /// Called before the command starts, so that no signal falls in between.
    pub fn start() -> io::Result<Self> {
        let forwarded: Vec<c_int> = FORWARDED.into_iter().filter(|&signal| !is_ignored(signal)).collect();
        // With SIGXFSZ caught, a log that outgrows `ulimit -f` is only a failed write.
        let others = [SIGWINCH, SIGCONT, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
        let signals = Signals::new(forwarded.iter().copied().chain(others).chain([SIGCHLD]))?;
        Ok(Self { witness: Witness::start(&forwarded).ok(), forwarded, signals })
    }

    pub fn wait_for(mut self, child: &mut Child, ptys: &[Arc<Pty>]) -> io::Result<ExitStatus> {
        let pid = Pid::from_child(child);
        self.witness.iter_mut().for_each(|witness| witness.guard(pid));
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            for signal in self.signals.wait() {
                match signal {
                    SIGCHLD | SIGXFSZ => {}
                    SIGWINCH => follow_size(ptys),
                    SIGCONT => {
                        ptys.iter().for_each(|pty| pty.forget_copied_modes());
                        follow_size(ptys);
                    }
                    _ => self.forward(signal, pid),
                }
            }
        };
        drop(self.witness);
        // From here on a signal ends us, in case our output is stuck.
        for signal in self.forwarded {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into()))?;
        }
        Ok(status)
    }

    fn forward(&mut self, signal: c_int, command: Pid) {
        let reached_the_group = self.witness.as_mut().is_some_and(|witness| witness.saw(signal));
        let Some(signal) = Signal::from_named_raw(signal) else { return };
        // A command that has changed its user may refuse the signal.
        let _ = match getpgid(Some(command)) {
            Ok(group) if reached_the_group && group == getpgrp() => Ok(()),
            // Some commands, such as `timeout`, move to a group of their own.
            Ok(group) if reached_the_group => kill_process_group(group, signal),
            _ => kill_process(command, signal),
        };
    }
}

/// The command heard of the change when we did, and may have read the old size, so it is told again.
fn follow_size(ptys: &[Arc<Pty>]) {
    if ptys.iter().filter(|pty| pty.follow_size()).count() > 0 {
        let _ = kill_current_process_group(Signal::WINCH);
    }
}

//! An idle shell in our process group.
//!
//! A signal does not say whether it was sent to us alone (`kill PID`) or to the whole group (Ctrl-C, `kill %1`), in
//! which case the command has it already. The witness tells them apart, since only the second kind reaches it. It also
//! passes on SIGKILL, which we cannot catch.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use libc::c_int;
use rustix::process::Pid;

/// Reads the command's process id, then waits to be dismissed. Its input ends before that only if we were killed.
const SCRIPT: &str = r#"for signal do trap "exit $signal" "$signal"; done
read -r command && { read -r dismissal || kill -s KILL "$command"; }
exit 0"#;

pub struct Witness(Child);

impl Witness {
    /// Where there is no shell there is no witness, and every signal is forwarded.
    pub fn start(signals: &[c_int]) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "sh"]).args(signals.iter().map(c_int::to_string)).env_clear();
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Self)
    }

    pub fn guard(&mut self, command: Pid) {
        self.say(&format!("{}\n", command.as_raw_nonzero()));
    }

    /// Ends it, and returns the signal that it saw, if any.
    pub fn dismiss(mut self) -> Option<c_int> {
        self.say("\n");
        let status = self.0.wait().ok()?;
        // A signal that comes before the traps are set kills it.
        status.signal().or(status.code()).filter(|&signal| signal != 0)
    }

    fn say(&mut self, line: &str) {
        // This fails if a signal has ended it, which `dismiss` finds out.
        let _ = self.0.stdin.as_mut().expect("it is piped").write_all(line.as_bytes());
    }
}

//! An idle shell in our process group.
//!
//! A signal does not say whether it was sent to us alone (`kill PID`) or to the whole group (Ctrl-C, `kill %1`), in
//! which case the command has it already. The witness tells them apart, since only the second kind reaches it. It also
//! passes on SIGKILL, which we cannot catch.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use libc::c_int;
use rustix::process::Pid;

/// Prints the number of each signal that it gets, and answers each line with an empty one. A signal makes one `read`
/// fail; they keep failing only at the end of the input, which means that we were killed.
const SCRIPT: &str = r#"for signal do trap "echo $signal" "$signal"; done
failures=0
while [ $failures -lt 100 ]; do
  if read -r line; then command=$line failures=0; echo; else failures=$((failures + 1)); fi
done
[ -z "$command" ] || kill -s KILL "$command""#;

pub struct Witness {
    shell: Child,
    answers: BufReader<ChildStdout>,
    command: String,
    /// What it has seen and has not yet been asked about.
    seen: BTreeSet<c_int>,
}

impl Witness {
    /// Returns once its traps are set.
    pub fn start(signals: &[c_int]) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "sh"]).args(signals.iter().map(c_int::to_string)).env_clear();
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(shell.stdout.take().expect("it is piped"));
        let mut witness = Self { shell, answers, command: String::new(), seen: BTreeSet::new() };
        witness.catch_up();
        Ok(witness)
    }

    /// Names the process to kill if we are killed.
    pub fn guard(&mut self, command: Pid) {
        self.command = command.as_raw_nonzero().to_string();
        self.catch_up();
    }

    pub fn saw(&mut self, signal: c_int) -> bool {
        self.catch_up();
        self.seen.remove(&signal)
    }

    /// A witness that has died sees nothing more, so every signal is then forwarded.
    fn catch_up(&mut self) {
        let questions = self.shell.stdin.as_mut().expect("it is piped");
        if questions.write_all(format!("{}\n", self.command).as_bytes()).is_ok() {
            self.seen.extend((&mut self.answers).lines().map_while(|line| line.ok()?.parse::<c_int>().ok()));
        }
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        let _ = self.shell.kill().and_then(|()| self.shell.wait());
    }
}

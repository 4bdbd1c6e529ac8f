//! Reads the words after `run --` as a shell would have, and starts them.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};

use crate::terminal;

const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
const SHELL_SYNTAX: &[u8] = b" \t\n&|;<>()$`";

pub struct Invocation<'a> {
    variables: Vec<(&'a str, &'a str)>,
    program: &'a OsStr,
    arguments: Vec<&'a OsStr>,
}

impl<'a> Invocation<'a> {
    /// Takes at least one word.
    pub fn new(words: &'a [OsString]) -> Self {
        let mut words: Vec<&OsStr> = words.iter().map(OsString::as_os_str).collect();
        let variables: Vec<_> = words[..words.len() - 1].iter().map_while(|word| assignment(word)).collect();
        words.drain(..variables.len());
        if matches!(words[..], [line] if is_shell_line(line)) {
            words.splice(0..0, SHELL.map(OsStr::new));
        }
        Self { variables, program: words.remove(0), arguments: words }
    }

    pub fn name(&self) -> Cow<'a, str> {
        self.program.to_string_lossy()
    }

    /// `outputs` makes the standard output and error for one attempt.
    pub fn spawn(&self, outputs: impl Fn() -> io::Result<[Stdio; 2]>) -> io::Result<Child> {
        let start = |command: &mut Command| {
            let [stdout, stderr] = outputs()?;
            command.args(&self.arguments).envs(self.variables.iter().copied()).stdout(stdout).stderr(stderr).spawn()
        };
        match start(&mut Command::new(self.program)) {
            // The kernel refuses a script with no `#!` line, and a shell then reads it itself.
            #[cfg(unix)]
            Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => {
                start(Command::new("sh").args(["-c", r#"exec "$0" "$@""#]).arg(self.program))
            }
            outcome => outcome,
        }
    }

    /// Returns a shell's code for a command that is missing, or for one that cannot be executed.
    pub fn explain_failure_to_start(&self, error: &io::Error) -> ExitCode {
        let (name, path) = (self.name(), Path::new(self.program));
        let hint = match error.kind() {
            ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => {
                format!("\nThis folder is not on PATH. Write ./{name}")
            }
            ErrorKind::NotFound if path.is_file() => {
                "\nThe file is there, so its interpreter is not. Check its #! line, also for a Windows line ending"
                    .into()
            }
            ErrorKind::NotFound if is_shell_line(self.program) || ["cd", "source", ".", "export"].contains(&&*name) => {
                "\nTo have a shell read it, quote the whole line: buildlore run -- 'cd build && make'".into()
            }
            ErrorKind::PermissionDenied if path.is_file() => format!("\nIf it is a script, run chmod +x {name}"),
            _ => String::new(),
        };
        terminal::complain(&format!("cannot run `{name}`: {error}{hint}"));
        ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
    }
}

fn assignment(word: &OsStr) -> Option<(&str, &str)> {
    word.to_str()?.split_once('=').filter(|(name, _)| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

fn is_shell_line(word: &OsStr) -> bool {
    word.as_encoded_bytes().iter().any(|byte| SHELL_SYNTAX.contains(byte)) && !Path::new(word).exists()
}

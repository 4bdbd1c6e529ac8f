//! Runs other programs, with errors that say which one failed and what it printed.

use anyhow::{Context, Result, bail};
use std::process::{Command, Stdio};

/// Runs the command to its end and returns its standard output.
pub fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot start `{program}`; is it installed?"))?;
    if !output.status.success() {
        let arguments: Vec<_> = command.get_args().take(12).map(|argument| argument.to_string_lossy()).collect();
        let said = String::from_utf8_lossy(&output.stderr);
        bail!("`{program} {}` failed ({}):\n{}", arguments.join(" "), output.status, said.trim_end());
    }
    Ok(String::from_utf8(output.stdout).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_names_the_command_and_repeats_its_words() {
        let error = run(Command::new("sh").args(["-c", "printf 'no %s' luck >&2; exit 3"])).unwrap_err().to_string();
        assert!(error.starts_with("`sh -c") && error.ends_with("no luck"), "{error}");
    }

    #[test]
    fn a_missing_program_is_named() {
        let error = run(&mut Command::new("no-such-program")).unwrap_err().to_string();
        assert_eq!(error, "cannot start `no-such-program`; is it installed?");
    }
}

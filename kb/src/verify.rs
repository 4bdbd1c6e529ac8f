//! Runs reproductions. Nothing else in buildlore executes an entry's scripts.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use buildlore_engine::{Entry, Knowledge, examples::check_leads, strip_escapes};

use crate::Reproduction;

const TIME_LIMIT: &str = "900s";
/// What coreutils' `timeout` exits with.
const TIMED_OUT: i32 = 124;

/// What `conda activate` does, without needing conda: the compilers' packages set `CC` and the like in these scripts.
const ACTIVATE: &str = r#"export PATH="$CONDA_PREFIX/bin:$PATH"
for hook in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do [ ! -f "$hook" ] || . "$hook" >/dev/null 2>&1; done
"#;

pub enum Outcome {
    Passed {
        tool: String,
        log: String,
    },
    /// Names what is not installed.
    Skipped(String),
    Failed {
        reason: String,
        log: String,
    },
}

/// Runs the scripts, in a new scratch folder for each fix. `environments` holds one conda prefix for each name.
pub fn run(
    knowledge: &Knowledge,
    entry: &Entry,
    reproduction: &Reproduction,
    environments: &Path,
) -> io::Result<Outcome> {
    let needs = &reproduction.needs;
    let mut absent: Vec<&str> = needs.apt.iter().filter(|package| !is_installed(package)).map(String::as_str).collect();
    absent.extend(
        needs.conda.iter().filter(|name| !environments.join(name).join("conda-meta").is_dir()).map(String::as_str),
    );
    if !absent.is_empty() {
        return Ok(Outcome::Skipped(absent.join(", ")));
    }
    let environments = &std::path::absolute(environments)?;
    let mut outcome = Outcome::Skipped(String::new());
    for fix in &reproduction.fixes {
        let scratch = tempfile::Builder::new().prefix("repro").tempdir()?;
        let shell = Shell { folder: scratch.path(), environments, active: needs.conda.first() };
        outcome = fail_and_fix(&shell, knowledge, entry, reproduction, fix)?;
        if matches!(outcome, Outcome::Failed { .. }) {
            break;
        }
    }
    Ok(outcome)
}

fn fail_and_fix(
    shell: &Shell,
    knowledge: &Knowledge,
    entry: &Entry,
    reproduction: &Reproduction,
    fix: &str,
) -> io::Result<Outcome> {
    let failed = |reason: &str, log| Ok(Outcome::Failed { reason: reason.to_owned(), log });
    let (status, log) = shell.run(&reproduction.setup)?;
    if status != Some(0) {
        return failed("the setup script failed", log);
    }
    let (status, version) = shell.run(&reproduction.needs.version)?;
    let numbered = || version.lines().filter(|line| line.contains(|c: char| c.is_ascii_digit()));
    // nvcc gives the year of its copyright, and the day that it was built, before its version.
    let tool = numbered().find(|line| line.contains('.')).or(numbered().next()).filter(|_| status == Some(0));
    let Some(tool) = tool.map(describe_tool) else {
        return failed("the `version` command printed no version", version);
    };
    let (status, log) = shell.run(&reproduction.fail)?;
    if matches!(status, Some(0 | TIMED_OUT)) {
        return failed("the fail script succeeded or timed out", log);
    }
    if let Err(why) = check_leads(knowledge, entry, &log) {
        return failed(&format!("the output does not rank the entry first: {why}"), log);
    }
    match shell.run(fix)? {
        (Some(0), _) => Ok(Outcome::Passed { tool, log }),
        (_, log) => failed("the fix script failed", log),
    }
}

/// A version line without the paths of the machine that ran it.
fn describe_tool(line: &str) -> String {
    let line = strip_escapes(line.as_bytes());
    let is_path = |word: &str| word.trim_start_matches(['(', '\'', '"']).starts_with('/') || word.contains("://");
    let words: Vec<&str> = line.split_whitespace().filter(|word| !is_path(word)).collect();
    words.join(" ").replace(" from (", " (").chars().take(100).collect()
}

fn is_installed(package: &str) -> bool {
    let status =
        Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}", "--", package]).output();
    status.is_ok_and(|output| output.stdout.starts_with(b"installed"))
}

struct Shell<'a> {
    folder: &'a Path,
    environments: &'a Path,
    active: Option<&'a String>,
}

impl Shell<'_> {
    fn run(&self, script: &str) -> io::Result<(Option<i32>, String)> {
        // A file, unlike a pipe, is not held open by a server that the script left running.
        let (output, file) = (tempfile::NamedTempFile::new()?, tempfile::Builder::new().suffix(".sh").tempfile()?);
        let activate = if self.active.is_some() { ACTIVATE } else { "" };
        std::fs::write(&file, format!("{activate}set -e\n{script}"))?;
        let home = self.folder.join(".home");
        std::fs::create_dir_all(&home)?;
        let mut command = Command::new("timeout");
        command.args([TIME_LIMIT, "bash"]).arg(file.path()).current_dir(self.folder);
        command.env("HOME", home).env("LC_ALL", "C.UTF-8").env("ENVS", self.environments);
        command.envs(self.active.map(|name| ("CONDA_PREFIX", self.environments.join(name))));
        if std::env::var_os("RUSTUP_HOME").is_none() {
            command.envs(std::env::home_dir().map(|home| ("RUSTUP_HOME", home.join(".rustup"))));
        }
        // What `make verify` or a CI system sets would change the tools' output.
        for name in ["MAKEFLAGS", "MAKELEVEL", "MFLAGS", "CARGO_TARGET_DIR", "CI", "GITHUB_ACTIONS"] {
            command.env_remove(name);
        }
        let status = command
            .stdin(Stdio::null())
            .stdout(output.as_file().try_clone()?)
            .stderr(output.as_file().try_clone()?)
            .status()?;
        Ok((status.code(), String::from_utf8_lossy(&std::fs::read(&output)?).into_owned()))
    }
}

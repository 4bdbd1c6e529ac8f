use serde::{Deserialize, Serialize};

use super::System;
use crate::Rule;

/// What a signal's match tells us about a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// States an error, and shows that something failed.
    Error,
    /// May state an error. It counts only when something else shows a failure.
    Suspect,
    /// Shows that something failed, and not why.
    Trailer,
    /// Matches from the start of a line that is quoted, echoed or only a warning. An error on it is merely a suspect.
    Noise,
    StepStart,
    StepFailed,
    /// A tool reports success, so it recovered from the errors before this line in the same step.
    Passed,
    /// Another tool starts. An error before it that no trailer followed did not stop the build.
    Resumed,
    /// The whole run is over. If no step failed, it succeeded.
    RunEnded,
    /// Names a tool or system, in the capture `value`.
    Fact,
    /// The line may name a user or a secret, which is then redacted wherever else it appears.
    Private,
    /// Its title is shown when no failure is found.
    HintIfClean,
    /// Its title is shown when no entry explains the failure.
    HintIfUnknown,
}

/// Knowledge of how logs are laid out and how tools spell errors, which locates a failure that no entry explains.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    pub id: String,
    pub sign: Sign,
    pub title: String,
    /// How directly a match states the cause, from 0 to 100.
    pub weight: u8,
    /// How many lines after the match may still be the same message.
    pub covers: u8,
    /// For a fact, the package manager that it implies.
    pub system: Option<System>,
    pub rule: Rule,
}

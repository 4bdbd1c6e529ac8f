use serde::{Deserialize, Serialize};

use super::System;
use crate::Rule;

/// What a signal's match tells us about a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// Starts a message that states an error.
    Error,
    /// Shows that something failed, and not why.
    Trailer,
    /// May state an error. It is tried only on the lines before a failure that nothing else accounts for, and on the
    /// last lines of the text.
    Suspect,
    /// The last line of the text asks a question.
    Prompt,
    /// From the start of a line: it belongs to the message above it.
    Continues,
    /// The error before this line only passed on, or was handled before, the one that follows.
    Supersedes,
    /// From the start of a line: it is quoted, echoed or only a warning.
    Noise,
    /// Like noise, and it shows a build that is going well.
    Progress,

    StepStart,
    StepFailed,
    StepPassed,
    /// The job's own steps are over, and the CI system tidies up before it says how they went.
    WrapUp,
    /// The job was stopped from outside.
    Cancelled,
    /// The whole job is over. If no step failed, it succeeded.
    RunEnded,
    /// The whole job succeeded.
    JobPassed,
    /// `tool` starts.
    #[serde(alias = "resumed")]
    ToolStart,
    /// `tool` reports success, so it got past the errors since its start.
    Passed,
    /// A test that is expected to fail runs on this line and the `covers` after it.
    Probe,
    ProbeEnd,

    /// A path or a trailer names the dependency that failed, in the captures `name` and `version`.
    Origin,
    /// The build of a dependency, named as for an origin, starts here.
    Dependency,
    /// Names a tool or system, in the capture `value`.
    Fact,
    /// The line may name a user or a secret, which is then redacted wherever else it appears.
    Private,
    /// Its title is shown when no failure is found.
    HintIfClean,
    /// Its title is shown when no entry explains the failure.
    HintIfUnknown,
}

impl Sign {
    pub(crate) fn is_message(self) -> bool {
        matches!(self, Self::Error | Self::Trailer | Self::StepFailed | Self::Cancelled)
    }

    /// Whether it is sought in the whole log. The others are tried only on lines that are already of interest.
    pub fn is_sought(self) -> bool {
        !matches!(self, Self::Suspect | Self::Prompt | Self::Continues | Self::Noise | Self::Progress | Self::Origin)
    }
}

/// How surely a message states why a build stopped, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// An ordinary line, which is merely the last before a failure.
    #[default]
    LastWords,
    /// Has a word that errors often have.
    Faint,
    /// Reads like an error.
    Suspect,
    /// Calls itself an error. Builds print many of these and go on.
    Remark,
    /// A program gave up, as with an uncaught exception.
    Stop,
    /// A compiler, linker or build system refused its input.
    Diagnostic,
    /// A test or a linter failed. What the tests print on the way, errors included, counts for less.
    Check,
}

/// Knowledge of how logs are laid out and how tools spell errors, which locates a failure that no entry explains.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    pub id: String,
    pub sign: Sign,
    pub title: String,
    pub kind: Kind,
    /// How many lines after the match belong to it when their indentation does not tell.
    pub covers: u8,
    /// The message is a chain of causes, each behind a deeper `>`, of which the last is the error.
    pub chain: bool,
    /// The line only says where the error is, so an error within its `covers` is the same message.
    pub heading: bool,
    /// The program that starts, succeeds, or fetched an origin.
    pub tool: String,
    /// For a fact, its value where the pattern captures none. For an origin, the command that updates it.
    pub value: Option<String>,
    /// For a fact, the package manager that it implies.
    pub system: Option<System>,
    pub rule: Rule,
}

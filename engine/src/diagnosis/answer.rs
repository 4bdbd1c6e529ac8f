//! The answer, as `buildlore scan --format json` prints it.

use serde::{Deserialize, Serialize};

use super::evidence::{Passage, Uncut};
use crate::{Captures, NameKind, Role, Signal, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// An entry explains the failure.
    Known,
    /// Something failed and no entry says why, or the text could not be read.
    Unknown,
    /// No failure was found in this text, which does not mean that the build succeeded.
    Clean,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Known => "known",
            Self::Unknown => "unknown",
            Self::Clean => "clean",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub verdict: Verdict,
    /// A CI system stopped the job from outside, before any step had failed.
    pub cancelled: bool,
    /// False when nothing in the text shows a failure, a success or a build at work.
    pub recognised: bool,
    /// Causes, best first; then their consequences; then what is safe to ignore.
    pub findings: Vec<Finding>,
    /// How many lesser findings are not listed.
    pub omitted: u64,
    /// Advice on the log itself, such as how to capture a better one.
    pub hint: Option<String>,
    pub environment: Vec<Fact>,
    /// The package manager that the log suggests.
    pub system: Option<System>,
    /// How the environment differs from the baseline's.
    pub changes: Vec<Change>,
    pub lines: u64,
    /// Packages that the caller has found to be installed, so that the advice does not ask for them.
    #[serde(skip)]
    pub installed: Vec<String>,
    /// Lines that name a user or a secret, which redaction then knows wherever else they appear.
    #[serde(skip)]
    pub(super) private_lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// `None` for an error that no entry explains.
    pub entry: Option<String>,
    pub title: String,
    pub role: Role,
    pub count: u64,
    /// The first is the line that states the failure. Context and repeats follow.
    pub evidence: Vec<Evidence>,
    /// The entry's summary, fix and cause as Markdown, with captures filled in.
    pub advice: String,
    pub captures: Captures,
    /// The dependency whose code or build failed, if the log shows one.
    pub origin: Option<Origin>,
    /// The lines of the first hundred occurrences.
    pub occurrences: Vec<u64>,
    /// Why it ranks where it does, the weightiest first.
    pub reasons: Vec<Reason>,
    #[serde(skip)]
    pub(crate) passage: Passage,
    /// The names whose packages it needs.
    #[serde(skip)]
    pub(crate) wanted: Vec<(NameKind, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Counted from 1, by `\n`, in the decoded input.
    pub line: u64,
    /// The line on which the match ends.
    pub last_line: u64,
    /// A bounded excerpt of the cleaned text.
    pub text: String,
    /// The bytes of `text` that matched.
    pub span: (usize, usize),
    #[serde(skip)]
    pub(super) uncut: Uncut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub reason: String,
    /// 1 if it speaks for the finding, and -1 if against.
    pub points: i32,
}

/// Whose code failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The tool that fetched it, such as `cargo`.
    pub tool: String,
    pub name: String,
    pub version: Option<String>,
}

/// Findings as every interface lists them.
pub struct Sections<'a> {
    /// Shown in full.
    pub main: &'a [Finding],
    /// A heading for each role that the rest have.
    pub lesser: Vec<(&'static str, &'a [Finding])>,
}

/// Something that the log reveals of the machine, such as `GCC` and `12.2.0`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub name: String,
    pub value: String,
    /// 0 for a fact that comes from the machine.
    pub line: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub name: String,
    pub good: Option<String>,
    pub now: Option<String>,
}

impl Diagnosis {
    /// The failure that a reader sees first.
    pub fn lead(&self) -> Option<&Finding> {
        self.findings.first().filter(|finding| finding.role != Role::Harmless)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.role == role)
    }

    /// `most` is how many causes there is room to show in full.
    pub fn sections(&self, most: usize) -> Sections<'_> {
        let leading = self.with_role(Role::Cause).count().max(usize::from(self.lead().is_some()));
        let (main, rest) = self.findings.split_at(leading.min(most));
        let heading = |role| match role {
            Role::Cause => "Other causes",
            Role::Symptom => "Consequences",
            Role::Harmless => "Safe to ignore",
        };
        Sections {
            main,
            lesser: rest.chunk_by(|a, b| a.role == b.role).map(|group| (heading(group[0].role), group)).collect(),
        }
    }

    /// One sentence that states the verdict.
    pub fn headline(&self) -> &'static str {
        match (self.verdict, self.lead().map(|lead| lead.role)) {
            _ if !self.recognised => "Not recognised: this text says nothing about how a build went",
            (Verdict::Known, _) => "Known failure",
            (Verdict::Unknown, _) if self.cancelled => "Cancelled: the job was stopped before it could pass or fail",
            (Verdict::Unknown, Some(Role::Cause)) => {
                "Unknown failure: no entry explains it, but this looks like the error"
            }
            (Verdict::Unknown, Some(_)) => "Unknown failure: no line was recognised as its cause",
            (Verdict::Unknown, None) => "Unknown failure: the output holds no error",
            (Verdict::Clean, _) => "No failure found in this text",
        }
    }
}

impl Finding {
    /// The cleaned lines around the error, unredacted.
    pub fn surroundings(&self) -> &str {
        &self.passage.text
    }
}

impl Reason {
    pub fn describe(&self) -> String {
        format!("{} {}", if self.points > 0 { '+' } else { '−' }, self.reason)
    }
}

impl Origin {
    pub(super) fn named(signal: &Signal, captures: &Captures) -> Self {
        let [name, version] = ["name", "version"].map(|capture| captures.get(capture).map(str::to_owned));
        Self { tool: signal.tool.clone(), name: name.unwrap_or(signal.title.clone()), version }
    }

    pub fn describe(&self) -> String {
        let version = self.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        format!("{}{version} ({})", self.name, self.tool)
    }
}

impl Evidence {
    pub fn lines(&self) -> (u64, u64) {
        (self.line, self.last_line)
    }

    /// The text before the match, the match, and the text after it.
    pub fn parts(&self) -> [&str; 3] {
        [&self.text[..self.span.0], &self.text[self.span.0..self.span.1], &self.text[self.span.1..]]
    }
}

impl Change {
    pub fn describe(&self) -> String {
        let [good, now] = [&self.good, &self.now].map(|value| value.as_deref().unwrap_or("not shown"));
        format!("{}: {good} → {now}", self.name)
    }
}

//! From an entry and what one log shows, to the advice for that log.
//!
//! ```text
//! entry + captures + facts + origin + indexes -> one diagnosis, one command
//! ```

mod condition;
mod inference;
mod install;
mod names;
mod releases;
mod tailor;

pub use condition::Condition;
pub use inference::Inference;
pub use install::{Install, Lookup};

use crate::knowledge::fill;
use crate::{Diagnosis, Fact, Finding, Knowledge, Node, Origin, Role, System, to_markdown};

/// The names that any entry may use as if it had captured them.
pub const DERIVED_NAMES: [&str; 5] = ["dependency", "dependency_version", "update", "toolchain", "pypi_package"];
/// The name of the facts that say which tools took part in a build.
pub(crate) const TOOL_FACT: &str = "Tool";
pub(crate) const PROJECT_FACT: &str = "Project";
const MAX_TOOLCHAIN_FACTS: usize = 2;

/// What is known when advice is given. By default nothing is, as on an entry's own page.
#[derive(Clone, Copy, Default)]
pub struct Situation<'a> {
    finding: Option<&'a Finding>,
    /// The log's other causes, whose packages go into the same command.
    others: &'a [Finding],
    facts: &'a [Fact],
    system: Option<System>,
    installed: &'a [String],
}

impl<'a> Situation<'a> {
    fn origin(&self) -> Option<&'a Origin> {
        self.finding?.origin.as_ref()
    }

    fn capture(&self, name: &str) -> Option<&'a str> {
        self.finding?.captures.get(name).or_else(|| match name {
            "dependency" | "dependency_path" => Some(&self.origin()?.name),
            "dependency_version" => self.origin()?.version.as_deref(),
            _ => None,
        })
    }

    /// The value of a name in text that is only read.
    fn words(&self, name: &str) -> Option<String> {
        let is_tool = |fact: &&Fact| fact.value.starts_with(char::is_numeric);
        let tools = self.facts.iter().filter(is_tool).map(|fact| format!("{} {}", fact.name, fact.value));
        let toolchain = || Some(tools.take(MAX_TOOLCHAIN_FACTS).collect::<Vec<_>>().join(" and "));
        match self.capture(name) {
            None if name == "toolchain" => {
                toolchain().filter(|text| !text.is_empty()).or(Some("this toolchain".into()))
            }
            value => value.map(str::to_owned),
        }
    }

    fn facts(&self, key: &str) -> Vec<&'a str> {
        self.facts.iter().filter(|fact| Fact::key(&fact.name) == key).map(|fact| fact.value.as_str()).collect()
    }
}

impl Fact {
    /// A fact's name as conditions spell it: `Node.js` is `nodejs`.
    pub fn key(name: &str) -> String {
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    }
}

impl Diagnosis {
    /// Works out each finding's entry, title and advice. A scan does this; do it again after changing `system`,
    /// `environment` or `installed`.
    pub fn advise(&mut self, knowledge: &Knowledge) {
        inference::infer(self, knowledge);
        self.fill_in(knowledge);
    }

    pub(crate) fn fill_in(&mut self, knowledge: &Knowledge) {
        for index in 0..self.findings.len() {
            if let Some(entry) = self.findings[index].entry.as_ref().and_then(|id| knowledge.entry(id)) {
                let situation = self.situation(index);
                let title = fill(&entry.title, |name| situation.words(name));
                let advice = to_markdown(&knowledge.advice(entry, situation));
                (self.findings[index].title, self.findings[index].advice) = (title, advice);
            }
        }
    }

    /// The advice of the finding at `index`, as a tree.
    pub fn advice(&self, knowledge: &Knowledge, index: usize) -> Vec<Node> {
        let entry = self.findings[index].entry.as_ref().and_then(|id| knowledge.entry(id));
        entry.map(|entry| knowledge.advice(entry, self.situation(index))).unwrap_or_default()
    }

    fn situation(&self, index: usize) -> Situation<'_> {
        let causes = self.with_role(Role::Cause).count();
        Situation {
            finding: Some(&self.findings[index]),
            others: self.findings.get(1..causes).filter(|_| index == 0).unwrap_or_default(),
            facts: &self.environment,
            system: self.system,
            installed: &self.installed,
        }
    }
}

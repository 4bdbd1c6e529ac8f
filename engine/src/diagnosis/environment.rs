//! What a log reveals of its machine, and of itself.

use super::Fact;
use crate::{Captures, Sign, Signal, System};

const MAX_FACT_VALUES: usize = 5;

#[derive(Default)]
pub(super) struct Environment<'k> {
    pub facts: Vec<Fact>,
    systems: Vec<System>,
    pub hints: Vec<&'k Signal>,
    pub private_lines: Vec<String>,
}

impl Environment<'_> {
    pub fn note(&mut self, signal: &Signal, captures: &Captures, line: u64) {
        self.systems.extend(signal.system.filter(|system| !self.systems.contains(system)));
        let Some(value) = captures.get("value").or(signal.value.as_deref()) else { return };
        let name = captures.fill_text(&signal.title);
        let known: Vec<&Fact> = self.facts.iter().filter(|fact| fact.name == name).collect();
        if known.len() < MAX_FACT_VALUES && !known.iter().any(|fact| fact.value.starts_with(value)) {
            self.facts.retain(|fact| fact.name != name || !value.starts_with(&fact.value));
            self.facts.push(Fact { name, value: value.to_owned(), line });
        }
    }

    /// Conda's compilers see only conda's packages, whatever system they run on. Makefiles name Homebrew's folders
    /// on any system, so that is the last resort.
    pub fn system(&self) -> Option<System> {
        self.systems.iter().copied().min_by_key(|&system| (system != System::Conda, system == System::Brew))
    }

    pub fn hint(&self, sign: Sign) -> Option<&str> {
        self.hints.iter().find(|signal| signal.sign == sign).map(|signal| signal.title.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty() && self.systems.is_empty() && self.hints.is_empty()
    }
}

//! The patterns that are sought in a whole log, as opposed to those that are tried near another match.

use super::{Pattern, Rule};
use crate::{Owner, Sign};

/// A fact is sought only until it has been seen this often.
const FACT_SIGHTINGS: u64 = 12;
const PRIVATE_SIGHTINGS: u64 = 40;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Match,
    Requires,
    Given,
    Unless,
}

/// Names a probe without borrowing, so that a knowledge base can keep the list of its own.
#[derive(Clone, Copy)]
pub(crate) struct ProbeId {
    /// The rule's position in the knowledge base.
    pub owner: usize,
    pub purpose: Purpose,
    position: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Probe<'k> {
    pub pattern: &'k Pattern,
    pub rule: &'k Rule,
    pub owner: usize,
    pub purpose: Purpose,
    /// How many matches are of interest.
    pub wanted: u64,
}

impl ProbeId {
    pub fn all(index: usize, owner: Owner) -> impl Iterator<Item = Self> {
        let is_sought = match owner {
            Owner::Entry(entry) => entry.infers.is_none(),
            Owner::Signal(signal) => signal.sign.is_sought(),
        };
        [Purpose::Match, Purpose::Requires, Purpose::Given, Purpose::Unless]
            .into_iter()
            .filter(move |_| is_sought)
            .flat_map(move |purpose| {
                (0..patterns(rule(owner), purpose).len()).map(move |position| Self { owner: index, purpose, position })
            })
    }

    pub fn resolve(self, owner: Owner) -> Probe {
        let wanted = match owner {
            _ if self.purpose == Purpose::Given => 1,
            Owner::Signal(signal) if matches!(signal.sign, Sign::HintIfClean | Sign::HintIfUnknown) => 1,
            Owner::Signal(signal) if signal.sign == Sign::Fact && signal.value.is_some() => 1,
            Owner::Signal(signal) if signal.sign == Sign::Fact => FACT_SIGHTINGS,
            Owner::Signal(signal) if signal.sign == Sign::Private => PRIVATE_SIGHTINGS,
            _ => u64::MAX,
        };
        let rule = rule(owner);
        Probe {
            pattern: &patterns(rule, self.purpose)[self.position],
            rule,
            owner: self.owner,
            purpose: self.purpose,
            wanted,
        }
    }
}

fn rule(owner: Owner<'_>) -> &Rule {
    match owner {
        Owner::Entry(entry) => &entry.rule,
        Owner::Signal(signal) => &signal.rule,
    }
}

fn patterns(rule: &Rule, purpose: Purpose) -> &[Pattern] {
    match purpose {
        Purpose::Match => &rule.patterns,
        Purpose::Requires => &rule.requires,
        Purpose::Given => &rule.given,
        Purpose::Unless => &rule.unless,
    }
}

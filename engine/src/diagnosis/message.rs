//! An error with its lead-in and its body, and how it stands in its log.

use super::evidence::Passage;
use super::{Evidence, Origin};
use crate::{Captures, Kind, Knowledge, Owner, Role, Sign};

const MAX_REPEATS_SHOWN: usize = 4;
const MAX_OCCURRENCES: usize = 100;

/// What became of the run after a message, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fate {
    /// Its step or its tool succeeded, or the good log has it too.
    Survived,
    /// It was a probe, or something else succeeded after it. It counts only if nothing better explains a failure.
    Recovered,
    /// Another tool started after it, with no word of failure in between.
    Outlived,
    /// The run went on for a while, and how it ended says nothing about this message.
    Open,
    /// The run failed or ended soon after it.
    Fatal,
}

/// How much of an occurrence is kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Whole,
    /// The message is known already, so its surroundings are not needed.
    Repeat,
}

/// One rule's account of a message.
#[derive(Clone)]
pub(super) struct Reading {
    pub owner: usize,
    pub evidence: Evidence,
    pub context: Vec<Evidence>,
    pub captures: Captures,
}

/// Occurrences with the same key are repeats.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// Of the best reading.
    pub owner: usize,
    pub variant: u64,
    /// Stands for the other readings, to which it falls back.
    pub rivals: u64,
    pub is_noise: bool,
    pub is_in_baseline: bool,
}

pub(super) struct Message {
    pub key: Key,
    /// Best first. Whether an entry applies is known only when its step is over, and then one reading is left.
    pub readings: Vec<Reading>,
    /// By its wording alone, whatever explains it.
    pub kind: Kind,
    pub passage: Passage,
    pub origin: Option<Origin>,
    pub fate: Fate,
    /// A trailer followed it, so only the success of its own tool or step can clear it.
    pub is_sealed: bool,
    /// A later message gives the error that this one only passed on.
    pub is_superseded: bool,
    pub in_failed_step: bool,
    /// Messages close together form a cascade, which is known by the position of its first.
    pub cascade: u64,
    /// How often a trailer had followed an error before it.
    pub failures_before: u32,
    /// Where a tool last reported success before it.
    pub last_success: Option<u64>,
    pub lane: u8,
    /// Of the first occurrence.
    pub position: u64,
    pub count: u64,
    pub repeats: Vec<Evidence>,
    pub occurrences: Vec<u64>,
}

impl Message {
    pub fn owner<'k>(&self, knowledge: &'k Knowledge) -> Owner<'k> {
        knowledge.owner(self.readings[0].owner)
    }

    pub fn role(&self, knowledge: &Knowledge) -> Role {
        match self.owner(knowledge) {
            Owner::Signal(_) if self.is_superseded => Role::Symptom,
            owner => role_of(owner),
        }
    }

    /// Whether `describe`, in [`super::tally::Tally::count`], has nothing more to add.
    pub fn is_full(&self) -> bool {
        self.occurrences.len() == MAX_OCCURRENCES
    }

    /// Takes in another occurrence of the same error.
    pub fn absorb(&mut self, other: Self) {
        self.count += other.count;
        let room = MAX_REPEATS_SHOWN - self.repeats.len();
        let evidence = other.readings.into_iter().take(1).map(|reading| reading.evidence);
        self.repeats.extend(evidence.chain(other.repeats).take(room));
        self.occurrences.extend(other.occurrences.into_iter().take(MAX_OCCURRENCES - self.occurrences.len()));
        self.origin = self.origin.take().or(other.origin);
    }
}

pub(super) fn role_of(owner: Owner) -> Role {
    match owner {
        Owner::Entry(entry) => entry.role,
        Owner::Signal(signal) if matches!(signal.sign, Sign::Error | Sign::Suspect | Sign::Prompt) => Role::Cause,
        Owner::Signal(_) => Role::Symptom,
    }
}

//! A match that may become a finding.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::lines::Lines;
use super::message::role_of;
use crate::matching::{Hit, Probe};
use crate::text::Rows;
use crate::{Entry, Knowledge, Owner, Role, Signal};

/// Text on a single line is taken for a flattened log only when it is longer than this.
const ONE_MESSAGE_BYTES: usize = 120;

/// It keeps its block, since its message may end in the next.
pub(super) struct Claim<'k> {
    pub hit: Hit,
    /// The rule's position in the knowledge base.
    pub index: usize,
    /// How much its pattern and conditions say.
    specificity: u32,
    pub owner: Owner<'k>,
    pub rows: Arc<Rows>,
}

impl<'k> Claim<'k> {
    pub fn sought(knowledge: &'k Knowledge, hit: Hit, rows: &Arc<Rows>) -> Self {
        let Probe { owner, rule, pattern, .. } = knowledge.probe(hit.probe);
        Self { specificity: rule.specificity(pattern), ..Self::new(knowledge, owner, hit, rows) }
    }

    pub fn new(knowledge: &'k Knowledge, index: usize, hit: Hit, rows: &Arc<Rows>) -> Self {
        Self { hit, index, specificity: 0, owner: knowledge.owner(index), rows: rows.clone() }
    }

    /// Whether the other's statement starts inside this one's.
    pub fn reaches(&self, other: &Self) -> bool {
        other.whole(&other.hit.found.at).start < self.whole(&self.hit.found.at).end
    }

    pub fn is_noise(&self, lines: &Lines) -> bool {
        let Self { hit, rows, .. } = self;
        let line = rows.span(hit.row);
        // An entry that spells out the start of such a line, or its `warning`, means it.
        let spells_it = || {
            hit.found.span.start <= line.start
                || memchr::memmem::find(&rows.text[hit.found.span.clone()], b"warning").is_some()
        };
        // Noise is known by how a line starts, which says nothing about the rest of a flattened log.
        let is_flattened = self.is_flattened() && (line.len() > ONE_MESSAGE_BYTES || rows.len() > 1);
        !(is_flattened || (self.entry().is_some() && spells_it())) && lines.is_noise(rows, hit.row)
    }

    pub fn position(&self) -> u64 {
        self.rows.position(self.hit.row)
    }

    /// Of all the rows that its match touches.
    pub fn positions(&self) -> std::ops::RangeInclusive<u64> {
        let Range { start, end } = self.hit.found.span;
        self.rows.position(self.rows.row_at(start))..=self.rows.position(self.rows.row_at(end - 1))
    }

    pub fn signal(&self) -> Option<&'k Signal> {
        if let Owner::Signal(signal) = self.owner { Some(signal) } else { None }
    }

    pub fn entry(&self) -> Option<&'k Entry> {
        if let Owner::Entry(entry) = self.owner { Some(entry) } else { None }
    }

    pub fn is_heading(&self) -> bool {
        self.signal().is_some_and(|signal| signal.heading)
    }

    pub fn is_flattened(&self) -> bool {
        self.rows.is_flattened(self.hit.row)
    }

    /// Offsets in the whole log.
    pub fn whole(&self, span: &Range<usize>) -> Range<u64> {
        self.rows.discarded + span.start as u64..self.rows.discarded + span.end as u64
    }

    /// Whether both are on the same words: on one line, or where there are no lines, on the same text.
    pub fn coincides(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.whole(&self.hit.found.at), other.whole(&other.hit.found.at));
        (mine.start < theirs.end && theirs.start < mine.end)
            || (self.position() == other.position() && !self.is_flattened())
    }

    pub fn replaces(&self, other: &Self) -> bool {
        self.entry().zip(other.entry()).is_some_and(|(mine, theirs)| mine.replaces.contains(&theirs.id))
    }

    /// Of two entries on the same words, the greater speaks. A trailer often quotes its cause.
    pub fn precedence(&self) -> impl Ord + use<> {
        (role_of(self.owner) != Role::Symptom, self.specificity, Reverse(self.hit.probe))
    }
}

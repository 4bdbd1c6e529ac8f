//! One occurrence of a message, while its text is still at hand.

use std::hash::BuildHasher;
use std::ops::Range;

use super::baseline::fingerprint;
use super::claim::Claim;
use super::evidence::{Passage, excerpt, passage, surroundings};
use super::lines::Lines;
use super::message::{Detail, Fate, Key, Message, Reading};
use crate::{Kind, Owner};

pub(super) struct Occurrence<'a, 'k> {
    /// Those that may speak for it, best first.
    pub claims: Vec<&'a Claim<'k>>,
    /// The line that a signal takes for its start.
    pub head: Option<&'a Claim<'k>>,
    pub kind: Kind,
    pub is_noise: bool,
    /// It can be why a run failed.
    pub is_error: bool,
}

impl Occurrence<'_, '_> {
    pub fn position(&self) -> u64 {
        self.claims[0].position()
    }

    /// Identifies it to a baseline.
    pub fn fingerprint(&self) -> u64 {
        let Claim { hit, rows, .. } = self.claims[0];
        fingerprint(&rows.text[surroundings(&rows.text, &hit.found.at)])
    }

    pub fn key(&self, is_in_baseline: bool) -> Key {
        let (Claim { hit, rows, owner, index, .. }, hasher) = (self.claims[0], foldhash::fast::FixedState::default());
        let variant = match owner {
            // Two missing headers need two packages, so they are two findings.
            Owner::Entry(entry) => hasher.hash_one(entry.looks_up.iter().find_map(|(_, name)| hit.captures.get(name))),
            Owner::Signal(_) => {
                let Range { start, .. } = hit.found.at;
                fingerprint(&rows.text[start..surroundings(&rows.text, &hit.found.at).end.max(start)])
            }
        };
        let rivals = self.claims[1..].iter().fold(0, |rivals, claim| hasher.hash_one((rivals, claim.index)));
        Key { owner: *index, variant, rivals, is_noise: self.is_noise, is_in_baseline }
    }

    pub fn describe(&self, key: Key, detail: Detail, lines: &Lines, last_success: Option<u64>) -> Message {
        let (Claim { hit, rows, .. }, position) = (self.claims[0], self.position());
        let named_in = rows.row_at(hit.found.span.start)..rows.len().min(hit.row + 2);
        Message {
            key,
            readings: self.claims.iter().map(|claim| self.reading(claim)).collect(),
            kind: self.kind,
            passage: if detail == Detail::Whole { passage(rows, &hit.found.at) } else { Passage::default() },
            origin: (detail == Detail::Whole && (self.is_error || self.kind <= Kind::Suspect))
                .then(|| lines.origin(rows, named_in))
                .flatten(),
            fate: Fate::Open,
            is_sealed: false,
            is_superseded: false,
            in_failed_step: false,
            cascade: position,
            failures_before: 0,
            last_success,
            lane: rows.layout(hit.row).lane,
            position,
            count: 1,
            repeats: Vec::new(),
            occurrences: vec![rows.line(hit.row)],
        }
    }

    fn reading(&self, claim: &Claim) -> Reading {
        let quote = |claim: &Claim| excerpt(&claim.rows, &claim.hit.found.at);
        let mut evidence = quote(claim);
        let mut context: Vec<_> = claim.hit.context.iter().map(|span| excerpt(&claim.rows, span)).collect();
        match self.head {
            Some(head) if head.position() < claim.position() => context.push(quote(head)),
            // A pattern may start on the lead-in, such as `checking for x... no`. The error is stated after that.
            Some(head)
                if head.position() > claim.position() && self.kind == Kind::Diagnostic && claim.reaches(head) =>
            {
                context.insert(0, std::mem::replace(&mut evidence, quote(head)))
            }
            _ => {}
        }
        Reading { owner: claim.index, evidence, context, captures: claim.hit.captures.clone() }
    }
}

//! Follows a log's steps, and files each match under the step that it belongs to.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::baseline::fingerprint;
use super::evidence::{excerpt, surroundings};
use super::noise::Noise;
use super::overlap::{Claim, measure_messages, neighbours};
use super::tally::{Group, Key, Tally};
use super::{Baseline, Evidence, Fact};
use crate::matching::{Hit, Purpose};
use crate::text::Rows;
use crate::{Captures, Knowledge, Owner, Role, Sign, Signal, System};

const MAX_FACT_VALUES: usize = 3;

/// All that is remembered of a log.
#[derive(Default)]
pub(super) struct Observations<'k> {
    step: Tally,
    last_pass: u64,
    /// The last line that said that the current step failed.
    failed_at: Option<u64>,
    /// The groups of `step` before this one have met their trailer.
    awaiting_trailer: usize,
    pub failed_steps: Tally,
    pub other_steps: Tally,
    pub a_step_failed: bool,
    pub saw_steps: bool,
    pub run_ended: Option<u64>,
    /// The first match of each `requires` and `unless` pattern, by probe.
    pub conditions: HashMap<usize, (Evidence, Captures)>,
    pub environment: Vec<Fact>,
    pub private_lines: Vec<String>,
    pub systems: Vec<System>,
    pub hints: Vec<&'k Signal>,
    pub compared_with: Option<&'k Baseline>,
    pub messages: Baseline,
}

impl<'k> Observations<'k> {
    pub fn observe(&mut self, knowledge: &'k Knowledge, rows: &Rows, hits: Vec<Hit>) {
        let (mut claims, mut markers) = (Vec::new(), Vec::new());
        for hit in hits {
            let probe = knowledge.probe(hit.probe);
            match knowledge.owner(probe.owner) {
                _ if probe.purpose != Purpose::Match => {
                    self.conditions.insert(hit.probe, (excerpt(rows, &hit.found.at), hit.captures));
                }
                Owner::Signal(signal) if signal.sign == Sign::Private => {
                    self.private_lines.push(excerpt(rows, &hit.found.at).uncut.text)
                }
                Owner::Signal(signal) if signal.sign == Sign::Fact => {
                    self.note_fact(signal, &hit.captures, rows.line(hit.row))
                }
                Owner::Signal(signal) if matches!(signal.sign, Sign::HintIfClean | Sign::HintIfUnknown) => {
                    self.hints.push(signal)
                }
                Owner::Signal(signal)
                    if matches!(signal.sign, Sign::StepStart | Sign::Passed | Sign::Resumed | Sign::RunEnded) =>
                {
                    markers.push((hit.found.span.start, signal.sign, rows.line(hit.row)));
                }
                owner => claims.push(Claim { hit, probe, owner, covers: 0, rows: 0..0 }),
            }
        }
        measure_messages(&mut claims, rows);
        let mut markers = markers.into_iter().peekable();
        let mut noise = Noise::new(knowledge);
        for (index, claim) in claims.iter().enumerate() {
            while let Some((_, sign, line)) = markers.next_if(|marker| marker.0 <= claim.hit.found.span.start) {
                self.pass_marker(sign, line);
            }
            self.file(&claims, index, rows, noise.holds(claim, rows));
        }
        markers.for_each(|(_, sign, line)| self.pass_marker(sign, line));
    }

    pub fn end_step(&mut self) {
        let (step, failed_at) = (std::mem::take(&mut self.step), self.failed_at.take());
        self.failed_steps.displaced += step.displaced;
        for mut group in step.groups {
            group.recovered = group.last_line <= self.last_pass;
            // Without the starts of steps, the order of a paste says nothing.
            let in_failed_step = failed_at.is_some_and(|line| group.first.line <= line || !self.saw_steps);
            if in_failed_step { &mut self.failed_steps } else { &mut self.other_steps }.add(group);
        }
        self.a_step_failed |= failed_at.is_some();
        self.awaiting_trailer = 0;
    }

    fn pass_marker(&mut self, sign: Sign, line: u64) {
        match sign {
            Sign::StepStart => {
                self.saw_steps = true;
                self.end_step();
            }
            Sign::Resumed => {
                self.step.groups[self.awaiting_trailer..].iter_mut().for_each(|group| group.outlived = true)
            }
            // A copy from a CI system's web page has the last line, but not the marks of steps that failed.
            Sign::RunEnded => self.run_ended = self.saw_steps.then_some(line),
            _ => self.last_pass = line - 1,
        }
    }

    fn note_fact(&mut self, signal: &Signal, captures: &Captures, line: u64) {
        self.systems.extend(signal.system.filter(|system| !self.systems.contains(system)));
        let Some(value) = captures.get("value") else { return };
        let name = captures.fill_text(&signal.title);
        let known: Vec<&Fact> = self.environment.iter().filter(|fact| fact.name == name).collect();
        if known.len() < MAX_FACT_VALUES && !known.iter().any(|fact| fact.value.starts_with(value)) {
            self.environment.retain(|fact| fact.name != name || !value.starts_with(&fact.value));
            self.environment.push(Fact { name, value: value.to_owned(), line });
        }
    }

    fn file(&mut self, claims: &[Claim], index: usize, rows: &Rows, in_noise: bool) {
        let claim = &claims[index];
        let Hit { row, found, captures, context, .. } = &claim.hit;
        let line = rows.line(*row);
        let winners = || neighbours(claims, index).filter(|other| other.beats(claim, rows));
        let is_certain = |other: &Claim| other.probe.rule.requires.is_empty() && other.probe.rule.unless.is_empty();
        if !winners().any(|other| is_certain(other) || other.probe.owner == claim.probe.owner) {
            let mut beaten_by: Vec<usize> = winners().map(|other| other.probe.owner).collect();
            beaten_by.sort_unstable();
            beaten_by.dedup();
            let message = fingerprint(&rows.text[surroundings(&rows.text, &found.at)]);
            self.messages.remember(message);
            let variant = match claim.owner {
                // Two missing headers need two packages, so they are two findings.
                Owner::Entry(entry) => entry
                    .looks_up
                    .iter()
                    .find_map(|name| captures.get(name))
                    .map_or(0, |name| foldhash::fast::FixedState::default().hash_one(name)),
                Owner::Signal(_) => {
                    fingerprint(&rows.text[found.at.start..surroundings(&rows.text, &found.at).end.max(found.at.start)])
                }
            };
            let in_baseline = self.compared_with.is_some_and(|baseline| baseline.holds(message));
            let key = Key { owner: claim.probe.owner, variant, beaten_by, in_noise, in_baseline };
            let heading = || {
                displaced(claims, index, rows)
                    .find(|(hit, _)| hit.found.at.end <= rows.start(*row))
                    .map(|(hit, _)| &hit.found.at)
            };
            self.step.count(&key, line, || Group {
                key: key.clone(),
                count: 1,
                first: excerpt(rows, &found.at),
                context: context.iter().chain(heading()).map(|span| excerpt(rows, span)).collect(),
                repeats: Vec::new(),
                occurrences: vec![line],
                last_line: line,
                captures: captures.clone(),
                displaced_weight: displaced(claims, index, rows).map(|(_, weight)| weight).max().unwrap_or(0),
                next_trailer: None,
                outlived: false,
                recovered: false,
            });
        }
        let sign = match claim.owner {
            Owner::Entry(entry) => (entry.role == Role::Symptom).then_some(Sign::Trailer),
            Owner::Signal(signal) => Some(signal.sign),
        };
        if !in_noise && matches!(sign, Some(Sign::Trailer | Sign::StepFailed)) {
            self.step.groups[self.awaiting_trailer..].iter_mut().for_each(|group| group.next_trailer = Some(line));
            self.awaiting_trailer = self.step.groups.len();
            if sign == Some(Sign::StepFailed) {
                self.failed_at = Some(line);
            }
        }
    }
}

/// The errors that the claim speaks for, each with its signal's weight.
fn displaced<'c>(claims: &'c [Claim], index: usize, rows: &'c Rows) -> impl Iterator<Item = (&'c Hit, u8)> {
    neighbours(claims, index).filter_map(move |other| match other.owner {
        Owner::Signal(signal) if signal.sign == Sign::Error && claims[index].beats(other, rows) => {
            Some((&other.hit, signal.weight))
        }
        _ => None,
    })
}

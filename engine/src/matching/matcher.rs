//! Runs each pattern where the prefilter found one of its literals.
//!
//! A match belongs to the row where it starts, and is sought in that row's window: the row, and as many more as the
//! pattern has line breaks. That definition mentions neither the prefilter nor blocks, so neither changes the result.

use std::ops::Range;

use foldhash::HashMap;

use super::pattern::MAX_BREAKS;
use super::{Found, MAX_WITHIN, Probe, Purpose, Rule, Sieve, Sighting};
use crate::order::sort_by_key;
use crate::text::{Block, Rows};
use crate::{Captures, Knowledge, Owner, Sign};

/// Rows that a match and its conditions may look at, on either side of its own.
pub(crate) const MARGIN_ROWS: usize = MAX_WITHIN as usize + MAX_BREAKS + 4;

const MERGED_ROWS: usize = 48;
const USUAL_LINE_BYTES: usize = 80;

pub(crate) struct Hit {
    pub probe: usize,
    /// The row of `found.at`.
    pub row: usize,
    pub found: Found,
    pub captures: Captures,
    /// Where the `near` patterns matched.
    pub context: Vec<Range<usize>>,
}

pub(crate) struct Matcher<'k> {
    knowledge: &'k Knowledge,
    /// Only probes that have matched are in it, so starting a scan costs nothing for each entry.
    progress: HashMap<usize, Progress>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// The offset in the whole log at which the next match may start.
    resume_at: u64,
    matches: u64,
}

/// One probe's search of one block.
struct Search<'a> {
    index: usize,
    probe: Probe<'a>,
    progress: Progress,
    block: &'a Block,
    /// Where steps start and tools succeed in the block. A condition is sought once between any two.
    steps: &'a [usize],
    hits: &'a mut Vec<Hit>,
}

/// Sifts all the text that a match starting in the block can touch, from the line break before it.
pub(crate) fn sift(sieve: &mut Sieve, Block { rows, own }: &Block) -> Vec<Sighting> {
    sieve.sift(&rows.text[rows.start(own.start) - 1..rows.end_after(own.end, MAX_BREAKS)])
}

impl<'k> Matcher<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Self {
        Self { knowledge, progress: HashMap::default() }
    }

    /// The matches that start in the block. Without sightings, everything is tried.
    pub fn find(&mut self, block: &Block, sightings: Option<&[Sighting]>) -> Vec<Hit> {
        let (knowledge, mut hits) = (self.knowledge, Vec::new());
        let mut run = |index: usize, sightings: Option<&[Sighting]>, steps: &[usize], hits: &mut Vec<Hit>| {
            let progress = self.progress.get(&index).copied().unwrap_or_default();
            let mut search = Search { index, probe: knowledge.probe(index), progress, block, steps, hits };
            match sightings {
                Some(sightings) => search.follow_up(sightings),
                None => block.own.clone().for_each(|row| search.match_row(row)),
            }
            if search.progress.resume_at > 0 {
                self.progress.insert(index, search.progress);
            }
        };
        let probes: Vec<(usize, Option<&[Sighting]>)> = match sightings {
            Some(all) => {
                all.chunk_by(|a, b| a.0 == b.0).map(|of_probe| (of_probe[0].0 as usize, Some(of_probe))).collect()
            }
            None => (0..knowledge.probes().len()).map(|index| (index, None)).collect(),
        };
        let (matches, conditions): (Vec<_>, Vec<_>) =
            probes.into_iter().partition(|(index, _)| knowledge.probes()[*index].purpose == Purpose::Match);
        matches.into_iter().for_each(|(index, sightings)| run(index, sightings, &[], &mut hits));
        let boundary = |hit: &Hit| match knowledge.owner(knowledge.probes()[hit.probe].owner) {
            Owner::Signal(signal) if signal.sign == Sign::StepStart => Some(block.rows.start(hit.row)),
            Owner::Signal(signal) if signal.sign == Sign::Passed => Some(block.rows.start(hit.row + 1)),
            _ => None,
        };
        let mut steps: Vec<usize> = hits.iter().filter_map(boundary).collect();
        sort_by_key(&mut steps, |&start| start);
        conditions.into_iter().for_each(|(index, sightings)| run(index, sightings, &steps, &mut hits));
        hits
    }
}

impl Search<'_> {
    fn wants_more(&self) -> bool {
        self.progress.matches < self.probe.wanted
    }

    fn follow_up(&mut self, of_probe: &[Sighting]) {
        let (Block { rows, own }, pattern) = (self.block, self.probe.pattern);
        let mut candidates = own.start..own.start;
        let mut offsets = of_probe.iter().map(|&(_, offset)| rows.start(own.start) - 1 + offset as usize).peekable();
        while let Some(offset) = offsets.next() {
            if self.wants_more() && offset >= rows.start(candidates.end) {
                let row = rows.row_at(offset);
                let start = pattern.start_by_literal(offset - 1);
                // Of many sightings on one row, each could cost a search of its whole window.
                if let Some(start) = start.filter(|_| offsets.peek().is_none_or(|&next| next >= rows.start(row + 1))) {
                    let window = start..rows.end_after(row, pattern.breaks());
                    if !pattern.may_start(&rows.text, window) {
                        continue;
                    }
                }
                let above = if start.is_some() { usize::from(start < Some(rows.start(row))) } else { pattern.breaks() };
                let first = row.saturating_sub(above + usize::from(rows.continues(row)));
                // Sightings close together share most of their windows, so they are searched as one.
                if first > candidates.end || candidates.len() > MERGED_ROWS {
                    self.match_rows(candidates.start..candidates.end.min(own.end));
                    candidates.start = first.max(candidates.end);
                }
                candidates.end = row + 1;
            }
        }
        self.match_rows(candidates.start..candidates.end.min(own.end));
    }

    /// One search over all the rows' windows finds the first row that can have a match of its own.
    fn match_rows(&mut self, mut candidates: Range<usize>) {
        let (rows, pattern) = (&self.block.rows, self.probe.pattern);
        let resume_at = self.progress.resume_at.saturating_sub(rows.discarded) as usize;
        if resume_at > rows.start(candidates.start) {
            candidates.start = rows.row_at(resume_at);
        }
        let windows = |candidates: &Range<usize>| {
            rows.start(candidates.start)..rows.end_after(candidates.end - 1, pattern.breaks())
        };
        if candidates.is_empty() || !pattern.has_its_words(&rows.text[windows(&candidates)]) {
            return;
        }
        while !candidates.is_empty() && self.wants_more() {
            if candidates.len() > 1 {
                let Some(span) = pattern.find(&rows.text, windows(&candidates)) else { return };
                candidates.start = rows.row_at(span.start);
            }
            if let Some(row) = candidates.next() {
                self.match_row(row);
            }
        }
    }

    fn match_row(&mut self, row: usize) {
        let (rows, Probe { pattern, rule, purpose, .. }) = (&self.block.rows, self.probe);
        let (row_end, window_end) = (rows.start(row + 1), rows.end_after(row, pattern.breaks()));
        let mut from = rows.start(row).max(self.progress.resume_at.saturating_sub(rows.discarded) as usize);
        while from < row_end && self.wants_more() {
            let Some(span) = pattern.find(&rows.text, from..window_end).filter(|span| span.start < row_end) else {
                return;
            };
            let mut captures = Captures::default();
            let found = pattern.capture(&rows.text, span, &mut captures);
            from = found.span.end.max(from + 1);
            if purpose != Purpose::Match {
                let next_step = self.steps.get(self.steps.partition_point(|&start| start <= found.span.start));
                from = from.max(next_step.copied().unwrap_or(rows.start(self.block.own.end)));
            }
            self.progress.resume_at = rows.discarded + from as u64;
            let row = if found.at.start < row_end { row } else { rows.row_at(found.at.start) };
            let mut hit = Hit { probe: self.index, row, found, captures, context: Vec::new() };
            if purpose != Purpose::Match || meets_local_conditions(rule, rows, &mut hit) {
                self.progress.matches += 1;
                self.hits.push(hit);
            }
        }
    }
}

pub(crate) fn meets_local_conditions(rule: &Rule, rows: &Rows, hit: &mut Hit) -> bool {
    let reach = usize::from(rule.within);
    let window = rows.around(hit.row, reach, reach);
    // On a flattened line a veto must not reach across the whole log, so bytes stand in for lines.
    let bytes = if rows.is_flattened(hit.row) { (reach + 1) * USUAL_LINE_BYTES } else { usize::MAX };
    let Range { start, end } = hit.found.span;
    let veto_window = window.start.max(start.saturating_sub(bytes))..window.end.min(end.saturating_add(bytes));
    rule.near.iter().all(|pattern| {
        // Of several neighbours, the one on the same line is the one meant.
        let own_line = pattern.find(&rows.text, rows.around(hit.row, 0, 0));
        let Some(span) = own_line.or_else(|| pattern.find(&rows.text, window.clone())) else { return false };
        hit.context.push(pattern.capture(&rows.text, span, &mut hit.captures).at);
        true
    }) && !rule.not_near.iter().any(|pattern| pattern.find(&rows.text, veto_window.clone()).is_some())
}

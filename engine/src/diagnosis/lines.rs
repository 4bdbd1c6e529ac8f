//! The signals that are not sought, but tried on lines that are already of interest.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::Arc;

use super::Origin;
use super::claim::Claim;
use crate::matching::{Hit, meets_local_conditions};
use crate::text::Rows;
use crate::{Captures, Kind, Knowledge, Pattern, Sign, Signal};

/// Suspects this close together are one message, which its first line states.
const SUSPECT_GAP_ROWS: usize = 2;
/// Testing this many lines pattern by pattern takes about as long as compiling the patterns together.
const LINES_BEFORE_MERGING: usize = 500;

pub(super) struct Lines<'k> {
    knowledge: &'k Knowledge,
    noise: LineKind<'k>,
    progress: LineKind<'k>,
    continuations: LineKind<'k>,
    suspects: Vec<LineKind<'k>>,
}

/// Patterns that are tried on one line after another. A short log compiles only those whose literals it has, and a long one all as one.
struct LineKind<'k> {
    patterns: Vec<&'k Pattern>,
    tested: Cell<usize>,
    merged: OnceCell<Option<Pattern>>,
}

impl<'k> Lines<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Self {
        let signals = |sign| knowledge.signals_of(sign).map(|(_, signal)| signal);
        Self {
            knowledge,
            noise: LineKind::of(signals(Sign::Noise).chain(signals(Sign::Progress))),
            progress: LineKind::of(signals(Sign::Progress)),
            continuations: LineKind::of(signals(Sign::Continues)),
            suspects: signals(Sign::Suspect).map(|signal| LineKind::of([signal])).collect(),
        }
    }

    pub fn is_noise(&self, rows: &Rows, row: usize) -> bool {
        self.noise.starts(rows, row)
    }

    pub fn is_progress(&self, rows: &Rows, row: usize) -> bool {
        self.progress.starts(rows, row)
    }

    pub fn continues(&self, rows: &Rows, row: usize) -> bool {
        self.continuations.starts(rows, row)
    }

    /// The row of `window` that is likeliest to state an error.
    pub fn likeliest(
        &self,
        rows: &Arc<Rows>,
        window: Range<usize>,
        least: Kind,
        is_ruled_out: impl Fn(usize) -> bool,
    ) -> Option<Claim<'k>> {
        let suspects = self.knowledge.signals_of(Sign::Suspect).zip(&self.suspects);
        suspects.filter(|((_, signal), _)| signal.kind >= least).find_map(|((owner, signal), kind)| {
            let candidates = window.clone().rev().filter(|&row| kind.may_be_on(rows, row));
            let mut hits = candidates.filter_map(|row| find(signal, rows, row)).filter(|hit| !is_ruled_out(hit.row));
            let mut best = hits.next()?;
            while signal.kind > Kind::LastWords
                && let Some(earlier) = hits.next().filter(|hit| hit.row + SUSPECT_GAP_ROWS >= best.row)
            {
                best = earlier;
            }
            Some(Claim::new(self.knowledge, owner, best, rows))
        })
    }

    pub fn prompt(&self, rows: &Arc<Rows>) -> Option<Claim<'k>> {
        let last = rows.len().checked_sub(1)?;
        self.knowledge
            .signals_of(Sign::Prompt)
            .find_map(|(owner, signal)| Some(Claim::new(self.knowledge, owner, find(signal, rows, last)?, rows)))
    }

    /// The dependency that these rows name first.
    pub fn origin(&self, rows: &Rows, mut window: Range<usize>) -> Option<Origin> {
        window.find_map(|row| {
            self.knowledge
                .signals_of(Sign::Origin)
                .find_map(|(_, signal)| Some(Origin::named(signal, &find(signal, rows, row)?.captures)))
        })
    }
}

impl<'k> LineKind<'k> {
    fn of(signals: impl IntoIterator<Item = &'k Signal>) -> Self {
        let patterns = signals.into_iter().flat_map(|signal| &signal.rule.patterns).collect();
        Self { patterns, tested: Cell::new(0), merged: OnceCell::new() }
    }

    fn merged(&self) -> Option<&Pattern> {
        let is_long = self.tested.replace(self.tested.get() + 1) > LINES_BEFORE_MERGING;
        is_long.then(|| self.merged.get_or_init(|| Pattern::any_of(&self.patterns)))?.as_ref()
    }

    fn starts(&self, rows: &Rows, row: usize) -> bool {
        let starts =
            |pattern: &Pattern| pattern.starts(&rows.text, rows.start(row)..rows.start(row + 1 + pattern.breaks()));
        self.merged().map_or_else(|| self.patterns.iter().any(|pattern| starts(pattern)), starts)
    }

    /// False only if no pattern matches on the row.
    fn may_be_on(&self, rows: &Rows, row: usize) -> bool {
        self.merged()
            .is_none_or(|merged| merged.is_in(&rows.text, rows.start(row)..rows.end_after(row, merged.breaks())))
    }
}

/// The signal's first match that starts on the row.
fn find(signal: &Signal, rows: &Rows, row: usize) -> Option<Hit> {
    signal.rule.patterns.iter().find_map(|pattern| {
        let window = rows.start(row)..rows.end_after(row, pattern.breaks());
        let span = pattern.may_match(&rows.text, window.clone()).then(|| pattern.find(&rows.text, window))??;
        let mut captures = Captures::default();
        let found = (span.start < rows.start(row + 1) && !span.is_empty())
            .then(|| pattern.capture(&rows.text, span, &mut captures))?;
        let mut hit = Hit { probe: 0, row: rows.row_at(found.at.start), found, captures, context: Vec::new() };
        meets_local_conditions(&signal.rule, rows, &mut hit).then_some(hit)
    })
}

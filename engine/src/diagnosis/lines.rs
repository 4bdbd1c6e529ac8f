//! The signals that are not sought, but tried on lines that are already of interest.

use std::ops::Range;
use std::sync::Arc;

use super::Origin;
use super::claim::Claim;
use crate::matching::{Hit, meets_local_conditions};
use crate::text::Rows;
use crate::{Captures, Kind, Knowledge, Pattern, Sign, Signal};

/// Suspects this close together are one message, which its first line states.
const SUSPECT_GAP_ROWS: usize = 2;

pub(super) struct Lines<'k> {
    knowledge: &'k Knowledge,
    noise: Vec<&'k Pattern>,
    progress: Vec<&'k Pattern>,
    continuations: Vec<&'k Pattern>,
}

impl<'k> Lines<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Self {
        let of = |sign| knowledge.signals_of(sign).flat_map(|(_, signal)| &signal.rule.patterns).collect();
        Self { knowledge, noise: of(Sign::Noise), progress: of(Sign::Progress), continuations: of(Sign::Continues) }
    }

    pub fn is_noise(&self, rows: &Rows, row: usize) -> bool {
        starts(&self.noise, rows, row) || self.is_progress(rows, row)
    }

    pub fn is_progress(&self, rows: &Rows, row: usize) -> bool {
        starts(&self.progress, rows, row)
    }

    pub fn continues(&self, rows: &Rows, row: usize) -> bool {
        starts(&self.continuations, rows, row)
    }

    /// The row of `window` that is likeliest to state an error.
    pub fn likeliest(
        &self,
        rows: &Arc<Rows>,
        window: Range<usize>,
        least: Kind,
        is_ruled_out: impl Fn(usize) -> bool,
    ) -> Option<Claim<'k>> {
        let mut suspects = self.knowledge.signals_of(Sign::Suspect).filter(|(_, signal)| signal.kind >= least);
        suspects.find_map(|(owner, signal)| {
            let mut hits =
                window.clone().rev().filter_map(|row| find(signal, rows, row)).filter(|hit| !is_ruled_out(hit.row));
            let mut best = hits.next()?;
            while let Some(earlier) =
                hits.next().filter(|hit| signal.kind > Kind::LastWords && hit.row + SUSPECT_GAP_ROWS >= best.row)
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
            self.knowledge.signals_of(Sign::Origin).find_map(|(_, signal)| {
                let captures = find(signal, rows, row)?.captures;
                let [name, version] = ["name", "version"].map(|capture| captures.get(capture).map(str::to_owned));
                Some(Origin { tool: signal.tool.clone(), name: name.unwrap_or(signal.title.clone()), version })
            })
        })
    }
}

fn starts(patterns: &[&Pattern], rows: &Rows, row: usize) -> bool {
    patterns.iter().any(|pattern| pattern.starts(&rows.text, rows.start(row)..rows.start(row + 1 + pattern.breaks())))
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

//! Looks for the error in the rows before a failure that no message accounts for.

use std::sync::Arc;

use super::claim::Claim;
use super::lines::Lines;
use super::outcome::Outcome;
use crate::Kind;
use crate::text::Rows;

/// How far before a failure a line may be suspected of stating it.
pub(super) const SUSPECT_ROWS: usize = 60;
/// The same before the end of a text that shows no failure. People paste a log up to where it went wrong.
const ENDING_ROWS: usize = 20;

/// What is known of a failure at the place that is looked back from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    Unshown,
    First,
    /// A trailer has already said so.
    Repeated,
}

#[derive(Default)]
pub(super) struct Suspects {
    /// The rows before this position are accounted for.
    examined: u64,
    /// Later rows that a trailer or a harmless entry speaks for.
    taken: Vec<u64>,
}

impl Suspects {
    pub fn clear_before(&mut self, position: u64) {
        self.examined = self.examined.max(position);
    }

    pub fn rule_out(&mut self, positions: impl Iterator<Item = u64>) {
        self.taken.retain(|&taken| taken + 1 >= self.examined);
        self.taken.drain(..self.taken.len().saturating_sub(SUSPECT_ROWS));
        self.taken.extend(positions);
    }

    pub fn before<'k>(
        &self,
        position: u64,
        rows: &Arc<Rows>,
        lines: &Lines<'k>,
        failure: Failure,
        outcome: &mut Outcome,
    ) -> Option<(Claim<'k>, Kind)> {
        let (reach, least) = match failure {
            Failure::Unshown => (ENDING_ROWS, if outcome.has_success { Kind::Suspect } else { Kind::Faint }),
            _ => (SUSPECT_ROWS, Kind::LastWords),
        };
        let end = rows.row_of(position);
        let is_taken = |row| self.taken.contains(&rows.position(row));
        // In a text that shows nothing else, even a warning may be why it was pasted.
        let skips_noise = failure != Failure::Unshown || outcome.has_progress;
        let is_quiet =
            |row| skips_noise && !rows.is_flattened(row) && (lines.is_noise(rows, row) || lines.continues(rows, row));
        let window = end.saturating_sub(reach).max(rows.row_of(self.examined))..end;
        let claim = lines.likeliest(rows, window, least, |row| is_taken(row) || is_quiet(row))?;
        outcome.has_unread_text = true;

        // What stands beneath a trailer is most often its own text.
        let (row, kind) = (claim.hit.row, claim.signal()?.kind);
        let is_beneath = row > 0 && is_taken(row - 1) && kind <= Kind::Faint;
        let is_inside = end == rows.len() || rows.layout(row).column > rows.layout(end).column;
        let is_trailers_own = failure == Failure::Repeated && (is_beneath || (is_inside && kind == Kind::LastWords));
        (!is_trailers_own).then_some((claim, kind))
    }
}

//! Gathers the matches that are about one error, and puts the entries among them in order.

use std::cmp::Reverse;

use super::claim::Claim;
use super::lines::Lines;
use super::message::role_of;
use crate::matching::Hit;
use crate::text::Rows;
use crate::{Kind, Owner, Role, Sign};

/// On a flattened line, how far a match may lie from the `error:` that introduces it.
const FLAT_REACH_BYTES: u64 = 100;
const MAX_BODY_ROWS: u64 = 40;
/// More entries than this on one message are a flood, and start another.
const MAX_ENTRIES: usize = 32;

/// The matches on the current line, and the message that it may belong to.
#[derive(Default)]
pub(super) struct Segmenter<'k> {
    line: Option<Segment<'k>>,
    message: Option<Segment<'k>>,
}

impl<'k> Segmenter<'k> {
    /// Returns the message that is now known to be complete.
    pub fn add(&mut self, claim: Claim<'k>, lines: &Lines) -> Option<Segment<'k>> {
        if let Some(line) = self.line.as_mut().filter(|line| line.shares_line_with(&claim)) {
            line.add(claim);
            return None;
        }
        let complete = self.end_line(lines);
        self.line = Some(Segment::new(claim));
        complete
    }

    pub fn flush(&mut self, lines: &Lines) -> impl Iterator<Item = Segment<'k>> + use<'k> {
        self.end_line(lines).into_iter().chain(self.message.take())
    }

    fn end_line(&mut self, lines: &Lines) -> Option<Segment<'k>> {
        let line = self.line.take()?;
        match &mut self.message {
            Some(message) if message.takes(&line, lines) && !message.first().is_noise(lines) => message.join(line),
            message => return message.replace(line),
        }
        None
    }
}

/// The matches on one line, and then on the rest of its message.
pub(super) struct Segment<'k> {
    /// The signal that says what kind of message this is.
    pub head: Option<Claim<'k>>,
    entries: Vec<Claim<'k>>,
    /// What this line says of its step, whoever speaks for it.
    pub verdict: Option<Sign>,
    /// The rows up to this one are known to belong to it.
    last_row: u64,
}

impl<'k> Segment<'k> {
    fn new(claim: Claim<'k>) -> Self {
        let mut segment = Self { head: None, entries: Vec::new(), verdict: None, last_row: claim.position() };
        segment.add(claim);
        segment
    }

    fn add(&mut self, claim: Claim<'k>) {
        let Some(signal) = claim.signal() else { return self.entries.push(claim) };
        if matches!(signal.sign, Sign::StepFailed | Sign::Cancelled) {
            self.verdict = self.verdict.filter(|&sign| sign == Sign::Cancelled).or(Some(signal.sign));
        }
        // The earlier signal speaks for a line, and the first line for a message unless it is only a heading.
        let yields = |head: &Claim| match claim.coincides(head) {
            true => claim.hit.probe < head.hit.probe,
            false => head.is_heading() && signal.kind >= Kind::Diagnostic && !claim.is_flattened(),
        };
        if self.head.as_ref().is_none_or(yields) {
            self.head = Some(claim);
        }
    }

    fn join(&mut self, later: Self) {
        self.last_row = later.last_row;
        later.head.into_iter().chain(later.entries).for_each(|claim| self.add(claim));
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim<'k>> {
        self.entries.iter().chain(&self.head)
    }

    pub fn first(&self) -> &Claim<'k> {
        self.claims().min_by_key(|claim| claim.position()).expect("a segment starts with a claim")
    }

    pub fn kind(&self) -> Kind {
        let signal =
            self.head.as_ref().and_then(Claim::signal).filter(|signal| role_of(Owner::Signal(signal)) == Role::Cause);
        signal.map_or(Kind::Remark, |signal| signal.kind)
    }

    pub fn is_noise(&self, best: &Claim, lines: &Lines) -> bool {
        // A CI system quotes the command that failed, whatever that command echoes.
        let is_verdict = self.verdict.is_some() && best.hit.found.span.start <= best.rows.start(best.hit.row);
        !is_verdict && best.is_noise(lines) && self.head.as_ref().is_none_or(|head| head.is_noise(lines))
    }

    pub fn is_trailer(&self) -> bool {
        self.verdict.is_some() || self.claims().any(|claim| role_of(claim.owner) == Role::Symptom)
    }

    /// Only an error has a body. An entry that calls the line a trailer or harmless knows better than a signal.
    fn is_error(&self) -> bool {
        let is_cause = |claim: &Claim| role_of(claim.owner) == Role::Cause;
        if self.entries.is_empty() { self.head.iter().any(is_cause) } else { self.entries.iter().any(is_cause) }
    }

    /// Whether `claim` is on the same line. A flattened line holds many messages, so there it must be close by.
    fn shares_line_with(&self, claim: &Claim) -> bool {
        if self.entries.len() >= MAX_ENTRIES {
            return false;
        }
        let start = claim.whole(&claim.hit.found.at).start;
        let follows = |earlier: &Claim, reach: u64| start < earlier.whole(&earlier.hit.found.at).end + reach;
        let introduces = |head: &Claim| match role_of(claim.owner) {
            Role::Cause => follows(
                head,
                FLAT_REACH_BYTES * (1 + u64::from(head.signal().map_or(0, |signal| signal.covers.min(3)))),
            ),
            _ => follows(head, if self.kind() < Kind::Diagnostic { FLAT_REACH_BYTES } else { 2 }),
        };
        let is_rival =
            |entry: &Claim| (entry.replaces(claim) || claim.replaces(entry)) && follows(entry, FLAT_REACH_BYTES);
        if !claim.is_flattened() {
            return claim.position() == self.last_row;
        }
        self.entries.iter().any(|entry| entry.coincides(claim))
            || (claim.signal().is_some() && self.head.iter().any(|head| head.coincides(claim)))
            || self.entries.iter().any(is_rival)
            || (claim.entry().is_some() && self.entries.is_empty() && self.head.iter().any(introduces))
    }

    /// Whether a later line is still part of this message.
    fn takes(&self, later: &Self, lines: &Lines) -> bool {
        let spans =
            |segment: &Self| segment.claims().map(|claim| claim.whole(&claim.hit.found.span)).collect::<Vec<_>>();
        let start = later.claims().map(|claim| claim.whole(&claim.hit.found.at).start).min().unwrap_or(0);
        let is_inside_entry = self.entries.iter().any(|entry| start < entry.whole(&entry.hit.found.span).end);
        if self.entries.len() >= MAX_ENTRIES || later.verdict.is_some() || !(self.is_error() || is_inside_entry) {
            return false;
        }
        let is_rival = || later.entries.iter().any(|a| self.entries.iter().any(|b| a.replaces(b) || b.replaces(a)));
        let touches = || {
            spans(later)
                .iter()
                .any(|theirs| spans(self).iter().any(|mine| theirs.start < mine.end && mine.start < theirs.end))
        };
        if self.entries.is_empty() && later.head.is_none() && touches() {
            return true;
        } else if is_inside_entry {
            // A pattern that reaches on to a trailer for context does not make the trailer any less one.
            return !later.is_trailer() || later.is_error() || !self.is_error() || is_rival();
        }
        let is_heading = |head: &Claim| head.is_heading() && self.entries.is_empty();
        let starts_its_own =
            later.head.as_ref().is_some_and(|head| is_heading(head) || !self.head.iter().any(is_heading))
                && self.head.is_some()
                && later.kind() >= self.kind().min(Kind::Diagnostic)
                && later.kind() > Kind::Remark;
        later.is_error() && !starts_its_own && (touches() || self.has_in_body(later.first(), lines))
    }

    /// The body is what is indented beneath the head or marked as going on. Without indentation, `covers` says.
    fn has_in_body(&self, claim: &Claim, lines: &Lines) -> bool {
        let (Some(head), rows) = (&self.head, &claim.rows) else { return false };
        if claim.is_flattened() || claim.position() > head.position() + MAX_BODY_ROWS {
            return false;
        }
        let (head_row, own) = (rows.row_of(head.position()), head.rows.layout(head.hit.row));
        let first_row = head.rows.row_at(head.hit.found.span.start);
        let column = own.column.min(head.rows.layout(first_row).column);
        let is_indented = |row: usize| rows.layout(row).column > column;
        // Indentation tells where a message ends, unless it only lays out a bracket that the head left open.
        let text = &head.rows.text[head.rows.span(head.hit.row)];
        let is_laid_out = memchr::memrchr(b'(', text) > memchr::memrchr(b')', text);
        let covers = head.signal().map_or(0, |signal| signal.covers);
        let covered = if is_indented((head_row + 1).min(claim.hit.row)) && !is_laid_out { 0 } else { covers };
        let belongs =
            |row: usize| row <= head_row + usize::from(covered) || is_indented(row) || lines.continues(rows, row);
        rows.layout(claim.hit.row).lane == own.lane && (rows.row_of(self.last_row) + 1..=claim.hit.row).all(belongs)
    }

    /// The claims that may speak for the message, best first, up to the first that is sure to apply.
    pub fn readings(&self) -> Vec<&Claim<'k>> {
        let (mut left, mut ordered): (Vec<&Claim>, Vec<&Claim>) = (self.entries.iter().collect(), Vec::new());
        while ordered.last().is_none_or(|last| last.entry().is_some_and(|entry| !entry.rule.is_unconditional())) {
            let unreplaced = || left.iter().copied().filter(|claim| !left.iter().any(|other| other.replaces(claim)));
            // An entry on a later line explains the message only if none does on an earlier one.
            let first = unreplaced().find(|claim| role_of(claim.owner) == Role::Cause).or(unreplaced().next());
            let best = first.and_then(|first| {
                unreplaced().filter(|claim| claim.coincides(first)).max_by_key(|claim| claim.precedence())
            });
            let Some(best) = best else { return ordered.into_iter().chain(&self.head).collect() };
            left.retain(|claim| claim.index != best.index);
            ordered.push(best);
        }
        ordered
    }
}

/// Moves the match of a chain to its innermost cause.
pub(super) fn follow_chain(hit: &mut Hit, rows: &Rows) {
    let column = rows.layout(rows.row_at(hit.found.span.start)).column;
    let body = (hit.row + 1..rows.len()).take(MAX_BODY_ROWS as usize);
    let links = body.skip_while(|&row| {
        row == hit.row + 1 && rows.layout(row).column <= column && !rows.text[rows.start(row)..].starts_with(b"*")
    });
    let links = links.take_while(|&row| rows.layout(row).column > column).filter(|&row| rows.layout(row).is_quoted);
    let deepest = links.min_by_key(|&row| Reverse(rows.layout(row).column));
    if let Some(row) = deepest.filter(|_| !rows.is_flattened(hit.row)) {
        hit.row = row;
        hit.found.at = rows.start(row)..rows.start(row + 1) - 1;
        hit.found.span.end = hit.found.at.end;
    }
}

//! The steps, tools and probes that are running, and what their outcomes mean for the messages that they printed.

use super::Origin;
use super::message::{Detail, Fate, Key, Message};
use super::tally::Tally;
use crate::Kind;

/// Messages this many rows apart are one cascade, and a failure this soon after it is its doing.
pub(super) const REACH_ROWS: u64 = 30;
/// An error this soon after a probe is that probe's consequence.
const AFTER_PROBE_ROWS: u64 = 4;

#[derive(Default)]
struct Run<'k> {
    /// `None` for a step.
    tool: Option<&'k str>,
    lane: u8,
    tally: Tally,
    /// The messages that no trailer has followed yet.
    unsealed: Vec<usize>,
    has_failed: bool,
}

/// A test whose failure is expected.
#[derive(Default)]
struct Probe {
    tally: Tally,
    /// It ends here unless it says otherwise.
    end: u64,
}

pub(super) struct Runs<'k> {
    /// The current step, and then each tool that runs inside the one before it.
    open: Vec<Run<'k>>,
    /// The last probe. If the build gives up straight after it, its errors are the reason.
    probe: Probe,
    /// The positions of the first and the last message of the last cascade.
    cascade: Option<(u64, u64)>,
    /// The last error of the innermost run.
    last_error: Option<usize>,
    failures: u32,
    pub is_wrapping_up: bool,
}

impl Default for Runs<'_> {
    fn default() -> Self {
        Self {
            open: vec![Run::default()],
            probe: Probe::default(),
            cascade: None,
            last_error: None,
            failures: 0,
            is_wrapping_up: false,
        }
    }
}

impl<'k> Runs<'k> {
    pub fn is_probing(&self, position: u64) -> bool {
        position < self.probe.end
    }

    pub fn has_failed(&self) -> bool {
        self.open.iter().any(|run| run.has_failed)
    }

    /// Whether an error lies close enough before `position` to account for a failure there.
    pub fn has_error_near(&self, position: u64) -> bool {
        self.cascade.is_some_and(|(_, last)| position <= last + REACH_ROWS)
    }

    /// Files an occurrence of a message. `is_error` is false for one that cannot be why a run failed.
    pub fn add(&mut self, key: Key, position: u64, is_error: bool, describe: impl FnOnce(Detail) -> Message) {
        if self.is_probing(position) {
            self.probe.tally.count(key, describe);
            return;
        }
        let mut cascade = position;
        if is_error {
            cascade = self.cascade.filter(|_| self.has_error_near(position)).map_or(position, |(first, _)| first);
            self.cascade = Some((cascade, position));
            self.blame_probe(position);
        }
        let fate = if self.is_wrapping_up { Fate::Recovered } else { Fate::Open };
        let (failures_before, run) = (self.failures, self.innermost());
        let place = run.tally.count(key, |detail| Message { fate, cascade, failures_before, ..describe(detail) });
        run.tally.messages[place].cascade = cascade;
        if !run.unsealed.contains(&place) {
            run.unsealed.push(place);
        }
        self.last_error = if is_error { Some(place) } else { self.last_error };
    }

    /// A trailer says that the innermost run failed.
    pub fn fail(&mut self, position: u64) {
        if !self.is_probing(position) {
            self.blame_probe(position);
            self.failures += u32::from(self.last_error.take().is_some() && self.has_error_near(position));
            self.settle(position, true);
            self.innermost().has_failed = true;
        }
    }

    /// The run's output ends here, so the messages just before are what stopped it, if anything did.
    pub fn settle(&mut self, position: u64, seals: bool) {
        let latest = self.cascade.filter(|_| self.has_error_near(position)).map(|(first, _)| first);
        let Run { tally, unsealed, .. } = self.innermost();
        for place in unsealed.drain(..) {
            let message = &mut tally.messages[place];
            let is_near = Some(message.cascade) == latest
                || message.cascade == position
                || message.kind < Kind::Remark && position <= message.cascade + 2 * REACH_ROWS;
            // A compiler or a test runner may print much more before it gives up.
            if message.fate == Fate::Open && (is_near || message.kind >= Kind::Diagnostic) {
                message.fate = Fate::Fatal;
            }
            message.is_sealed |= seals && message.fate == Fate::Fatal;
        }
    }

    /// A trailer names the dependency whose build printed the errors before it.
    pub fn attribute(&mut self, origin: impl FnOnce() -> Option<Origin>) {
        let messages = self.open.iter_mut().flat_map(|run| &mut run.tally.messages);
        let mut unattributed = messages.filter(|message| message.origin.is_none() && message.is_sealed).peekable();
        if let Some(origin) = unattributed.peek().and_then(|_| origin()) {
            unattributed.for_each(|message| message.origin = Some(origin.clone()));
        }
    }

    /// The position of the last error, if a build may go on after one of its kind.
    pub fn last_survivable(&self) -> Option<u64> {
        let last = &self.open.last()?.tally.messages[self.last_error?];
        self.cascade.filter(|_| last.kind < Kind::Diagnostic).map(|(_, position)| position)
    }

    pub fn end_cascade(&mut self) {
        self.cascade = None;
    }

    pub fn supersede_last_error(&mut self) {
        if let Some(place) = self.last_error.take() {
            let message = &mut self.innermost().tally.messages[place];
            message.is_superseded |= message.kind < Kind::Diagnostic;
        }
    }

    pub fn start_tool(&mut self, tool: &'k str, lane: u8) {
        if let Some(depth) = self.depth_of(tool) {
            // A tool repeats its opening lines. It has started anew only if it had failed, or in another lane.
            if self.open[depth].lane == lane && !self.open[depth..].iter().any(|run| run.has_failed) {
                return;
            }
            self.close_from(depth);
        }
        let Run { tally, unsealed, .. } = self.innermost();
        for &place in unsealed.iter() {
            let message = &mut tally.messages[place];
            message.fate = if message.fate == Fate::Open { Fate::Outlived } else { message.fate };
        }
        self.open.push(Run { tool: Some(tool), lane, ..Run::default() });
        self.last_error = None;
    }

    /// A success closes its own run. If its start was not seen, it speaks only against errors that a build can survive.
    pub fn pass_tool(&mut self, tool: &str, lane: u8) {
        self.end_probing(Fate::Recovered);
        let Some(depth) = self.depth_of(tool).filter(|&depth| self.open[depth].lane == lane) else {
            return self.recover(u64::MAX);
        };
        let messages = self.open[depth..].iter_mut().flat_map(|run| &mut run.tally.messages);
        messages.filter(|message| lane == 0 || message.lane == lane).for_each(|message| message.fate = Fate::Survived);
        self.open[depth..].iter_mut().for_each(|run| run.has_failed = false);
        self.close_from(depth);
        self.cascade = None;
    }

    /// The build went on after the errors before `position`.
    pub fn recover(&mut self, position: u64) {
        let messages = self.open.iter_mut().flat_map(|run| &mut run.tally.messages);
        for message in messages
            .filter(|message| !message.is_sealed && message.kind < Kind::Diagnostic && message.position < position)
        {
            message.fate = message.fate.min(Fate::Recovered);
        }
        self.cascade = self.cascade.filter(|&(_, last)| last >= position);
    }

    pub fn start_probe(&mut self, position: u64, rows: u64) {
        if !self.is_probing(position) {
            self.end_probing(Fate::Recovered);
        }
        self.probe.end = position + 1 + rows;
    }

    pub fn end_probe(&mut self, position: u64) {
        self.probe.end = position;
    }

    /// Returns the messages of the step. `is_last` says that the text ends here, perhaps inside a probe.
    pub fn end_step(&mut self, position: u64, is_last: bool) -> Tally {
        let is_all_there_is =
            is_last && self.open.iter().flat_map(|run| &run.tally.messages).all(|message| message.kind < Kind::Remark);
        self.end_probing(if is_all_there_is { Fate::Fatal } else { Fate::Recovered });
        self.settle(position, false);
        self.close_from(1);
        std::mem::replace(self, Self { failures: self.failures, ..Self::default() }).open.remove(0).tally
    }

    fn blame_probe(&mut self, position: u64) {
        if position <= self.probe.end + AFTER_PROBE_ROWS {
            self.end_probing(Fate::Fatal);
        }
    }

    fn end_probing(&mut self, fate: Fate) {
        let mut ended = std::mem::take(&mut self.probe).tally;
        ended.messages.iter_mut().for_each(|message| message.fate = fate);
        self.innermost().tally.append(ended);
    }

    fn close_from(&mut self, depth: usize) {
        for run in self.open.split_off(depth) {
            self.innermost().has_failed |= run.has_failed;
            self.innermost().tally.append(run.tally);
        }
        self.last_error = None;
    }

    fn depth_of(&self, tool: &str) -> Option<usize> {
        self.open.iter().position(|run| run.tool == Some(tool))
    }

    fn innermost(&mut self) -> &mut Run<'k> {
        self.open.last_mut().expect("a step is always open")
    }
}

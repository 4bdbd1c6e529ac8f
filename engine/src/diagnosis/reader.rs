//! Takes a log's matches in order, and keeps all that is remembered of it.

use std::sync::Arc;

use super::claim::Claim;
use super::conditions::Conditions;
use super::environment::Environment;
use super::evidence::excerpt;
use super::lines::Lines;
use super::message::{Fate, Message, role_of};
use super::occurrence::Occurrence;
use super::outcome::{Outcome, is_garbled};
use super::runs::Runs;
use super::segment::{Segment, Segmenter, follow_chain};
use super::suspects::{Failure, SUSPECT_ROWS, Suspects};
use super::tally::Tally;
use super::{Baseline, Origin};
use crate::matching::{Hit, Purpose};
use crate::order::sort_by_key;
use crate::text::Rows;
use crate::{Kind, Knowledge, Owner, Role, Sign, Signal};

pub(super) struct Reader<'k> {
    pub knowledge: &'k Knowledge,
    lines: Lines<'k>,
    rows: Arc<Rows>,
    segmenter: Segmenter<'k>,
    runs: Runs<'k>,
    conditions: Conditions,
    suspects: Suspects,
    step_failed: bool,
    /// The dependency that is being built.
    dependency: Option<Origin>,
    last_success: Option<u64>,
    /// The messages of the steps that have ended.
    pub ended: Tally,
    pub outcome: Outcome,
    pub environment: Environment<'k>,
    pub compared_with: Option<&'k Baseline>,
    /// Filled only while a good log is read.
    pub baseline: Option<Baseline>,
}

impl<'k> Reader<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Self {
        Self {
            knowledge,
            lines: Lines::new(knowledge),
            rows: Arc::default(),
            segmenter: Segmenter::default(),
            runs: Runs::default(),
            conditions: Conditions::default(),
            suspects: Suspects::default(),
            step_failed: false,
            dependency: None,
            last_success: None,
            ended: Tally::default(),
            outcome: Outcome::default(),
            environment: Environment::default(),
            compared_with: None,
            baseline: None,
        }
    }

    pub fn read(&mut self, rows: Rows, mut hits: Vec<Hit>) {
        self.rows = Arc::new(rows);
        let (knowledge, rows) = (self.knowledge, self.rows.clone());
        let owner = |hit: &Hit| knowledge.owner(knowledge.probes()[hit.probe].owner);
        let is_chain = |hit: &&mut Hit| matches!(owner(hit), Owner::Signal(signal) if signal.chain);
        hits.iter_mut().filter(is_chain).for_each(|hit| follow_chain(hit, &rows));
        // What a line says about the run comes before the error that it states.
        sort_by_key(&mut hits, |hit| {
            let is_marker = matches!(owner(hit), Owner::Signal(signal) if !signal.sign.is_message());
            (hit.row, !is_marker || rows.is_flattened(hit.row), hit.found.at.start, hit.probe)
        });
        for hit in hits {
            match owner(&hit) {
                _ if knowledge.probes()[hit.probe].purpose != Purpose::Match => {
                    self.conditions
                        .note(hit.probe, rows.position(hit.row), hit.captures, || excerpt(&rows, &hit.found.at))
                }
                Owner::Signal(signal) if !signal.sign.is_message() => self.mark(signal, &hit),
                _ => {
                    let complete = self.segmenter.add(Claim::sought(knowledge, hit, &rows), &self.lines);
                    complete.into_iter().for_each(|message| self.file(&message));
                }
            }
        }
    }

    pub fn end(&mut self) {
        self.flush();
        let (rows, end) = (self.rows.clone(), self.rows.position(self.rows.len()));
        let is_progress = |row| self.lines.is_progress(&rows, row);
        let ends_in_progress = rows.len().checked_sub(1).is_some_and(is_progress);
        self.outcome.has_progress |= (rows.len().saturating_sub(SUSPECT_ROWS)..rows.len()).rev().any(is_progress);
        self.outcome.is_garbled = is_garbled(&rows.text);
        let has_failed = self.step_failed || self.outcome.must_have_failed || self.runs.has_failed();
        if !has_failed && ends_in_progress {
            self.runs.recover(end.saturating_sub(2));
        } else if has_failed || self.environment.hint(Sign::HintIfClean).is_none() {
            self.suspect(end, has_failed);
            self.lines.prompt(&rows).into_iter().for_each(|claim| self.add_alone(&claim, Kind::Stop));
        }
        self.end_step(end, true);
        if self.outcome.is_one_step && self.outcome.has_steps {
            self.end_job();
        }
    }

    fn mark(&mut self, signal: &'k Signal, hit: &Hit) {
        let (position, lane) = (self.rows.position(hit.row), self.rows.layout(hit.row).lane);
        match signal.sign {
            Sign::Fact => return self.environment.note(signal, &hit.captures, self.rows.line(hit.row)),
            Sign::Private => return self.environment.private_lines.push(excerpt(&self.rows, &hit.found.at).uncut.text),
            Sign::HintIfClean | Sign::HintIfUnknown => return self.environment.hints.push(signal),
            _ => self.flush(),
        }
        match signal.sign {
            Sign::StepStart | Sign::StepPassed => {
                self.outcome.has_steps = true;
                self.end_step(position, false);
            }
            Sign::WrapUp if !self.runs.is_wrapping_up => {
                self.suspect(position, true);
                self.runs.settle(position, false);
                self.runs.is_wrapping_up = true;
            }
            // A copy from a CI system's web page has the last line, but not the marks of steps that failed.
            Sign::RunEnded if !self.outcome.has_steps => {}
            Sign::RunEnded | Sign::JobPassed => {
                self.end_step(position, false);
                self.end_job();
            }
            Sign::Dependency => self.dependency = Some(Origin::named(signal, &hit.captures)),
            Sign::ToolStart => self.runs.start_tool(&signal.tool, lane),
            Sign::Passed => {
                self.dependency = None;
                self.runs.pass_tool(&signal.tool, lane);
                self.suspects.clear_before(position + 1);
                (self.last_success, self.outcome.has_success) = (Some(position), true);
            }
            Sign::Probe => self.runs.start_probe(position, signal.covers.into()),
            Sign::ProbeEnd => self.runs.end_probe(position),
            Sign::Supersedes => return self.runs.supersede_last_error(),
            _ => {}
        }
        self.outcome.has_progress = true;
    }

    fn flush(&mut self) {
        self.segmenter.flush(&self.lines).for_each(|message| self.file(&message));
    }

    fn file(&mut self, segment: &Segment<'k>) {
        let (claims, position) = (segment.readings(), segment.first().position());
        let (best, is_noise) = (claims[0], segment.is_noise(claims[0], &self.lines));
        if is_noise && best.signal().is_some() {
            return;
        }
        let is_error = role_of(best.owner) == Role::Cause && !is_noise;
        let is_trailer = segment.is_trailer() && !is_noise;
        if is_trailer && !is_error {
            self.suspect(position, true);
        }
        // Ordinary work between two errors shows that the first did not cause the second.
        if let Some(last) = self.runs.last_survivable().filter(|_| is_error && self.runs.has_error_near(position))
            && (best.rows.row_of(last + 1)..best.rows.row_of(position))
                .any(|row| self.lines.is_progress(&best.rows, row))
        {
            self.runs.end_cascade();
        }
        self.suspects.rule_out(segment.claims().flat_map(Claim::positions).filter(|_| !is_noise));
        let kind = if is_noise { Kind::Suspect } else { segment.kind() };
        self.add(&Occurrence { claims, head: segment.head.as_ref(), kind, is_noise, is_error });
        if is_trailer {
            self.runs.fail(position);
            self.runs.attribute(|| self.lines.origin(&best.rows, best.hit.row..best.hit.row + 1));
            self.step_failed |= segment.verdict == Some(Sign::StepFailed);
            self.outcome.was_cancelled |= segment.verdict == Some(Sign::Cancelled);
        }
    }

    /// The run ends at `position`. Unless an error accounts for that, the rows before are searched for one.
    fn suspect(&mut self, position: u64, has_failed: bool) {
        if !self.runs.has_error_near(position) && !self.runs.is_probing(position) {
            let failure = match (has_failed, self.runs.has_failed()) {
                (false, _) => Failure::Unshown,
                (true, false) => Failure::First,
                (true, true) => Failure::Repeated,
            };
            let found = self.suspects.before(position, &self.rows, &self.lines, failure, &mut self.outcome);
            found.into_iter().for_each(|(claim, kind)| self.add_alone(&claim, kind));
        }
        self.suspects.clear_before(position);
    }

    fn add_alone(&mut self, claim: &Claim<'k>, kind: Kind) {
        self.add(&Occurrence {
            claims: vec![claim],
            head: None,
            kind,
            is_noise: false,
            is_error: kind > Kind::Suspect,
        });
    }

    fn add(&mut self, occurrence: &Occurrence) {
        self.baseline.iter_mut().for_each(|baseline| baseline.remember(occurrence.fingerprint()));
        let key = occurrence.key(self.compared_with.is_some_and(|baseline| baseline.holds(occurrence.fingerprint())));
        let describe = |detail| {
            let message = occurrence.describe(key, detail, &self.lines, self.last_success);
            Message { origin: self.dependency.clone().or(message.origin.clone()), ..message }
        };
        self.runs.add(key, occurrence.position(), occurrence.is_error, describe);
    }

    fn end_step(&mut self, position: u64, is_last: bool) {
        let failed = std::mem::take(&mut self.step_failed);
        self.dependency = None;
        let mut step = self.runs.end_step(position, is_last);
        step.messages.retain_mut(|message| self.conditions.settle(self.knowledge, message));
        for message in &mut step.messages {
            message.in_failed_step = failed;
            // The job went on to its next step.
            if !failed && !is_last && !message.is_sealed {
                message.fate = message.fate.min(Fate::Recovered);
            }
        }
        self.ended.append(step);
        self.outcome.a_step_failed |= failed;
        self.conditions.end_step(self.knowledge);
        self.suspects.clear_before(position + 1);
    }

    /// A job that ran to its end with no step marked as failed has passed. What follows in the text is another matter.
    fn end_job(&mut self) {
        let Outcome { a_step_failed, was_cancelled, must_have_failed, .. } = self.outcome;
        if !a_step_failed && !was_cancelled && !must_have_failed {
            self.ended.messages.iter_mut().for_each(|message| message.fate = Fate::Survived);
        }
        (self.outcome.is_complete, self.outcome.has_success) = (true, true);
    }
}

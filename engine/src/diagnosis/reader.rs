//! Takes a log's matches in order, and keeps all that is remembered of it.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;

use super::baseline::fingerprint;
use super::environment::Environment;
use super::evidence::{excerpt, surroundings};
use super::lines::Lines;
use super::message::{Fate, Key, Message, Reading, role_of};
use super::runs::Runs;
use super::segment::{Claim, Segment, follow_chain};
use super::tally::Tally;
use super::{Baseline, Evidence};
use crate::matching::{Hit, Purpose};
use crate::text::Rows;
use crate::{Captures, Kind, Knowledge, Owner, Role, Sign, Signal};

/// How far before a failure a line may be suspected of stating it.
const SUSPECT_ROWS: usize = 60;
/// The same before the end of a text that shows no failure. People paste a log up to where it went wrong.
const ENDING_ROWS: usize = 20;
const ENDING_BYTES: usize = 2000;
/// Text on a single line is taken for a flattened log only when it is longer than this.
const ONE_MESSAGE_BYTES: usize = 120;

/// How the log says that its job went.
#[derive(Default)]
pub(super) struct Outcome {
    pub has_steps: bool,
    pub a_step_failed: bool,
    pub was_cancelled: bool,
    /// The job ran to its end, so a step that is not marked as failed has passed.
    pub is_complete: bool,
    /// The text is the whole of one step.
    pub is_one_step: bool,
    /// The caller knows that the command failed.
    pub must_have_failed: bool,
    /// Some line is known to come from a build that was going well.
    pub has_progress: bool,
    /// Near a trailer there is an ordinary line, which may be the error.
    pub has_unread_text: bool,
    /// The text ends in something that is not text, so a failure there could not have been seen.
    pub is_garbled: bool,
}

pub(super) struct Reader<'k> {
    pub knowledge: &'k Knowledge,
    lines: Lines<'k>,
    runs: Runs<'k>,
    /// The matches on the current line, and the message that it may belong to.
    line: Option<Segment<'k>>,
    message: Option<Segment<'k>>,
    /// The first match of each condition that holds, by probe.
    conditions: HashMap<usize, (Evidence, Captures)>,
    step_failed: bool,
    /// The rows before this position are accounted for, so none of them is a suspect.
    examined: u64,
    /// The rows since then that a trailer or a harmless entry speaks for.
    taken: Vec<u64>,
    rows: Arc<Rows>,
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
            runs: Runs::default(),
            line: None,
            message: None,
            conditions: HashMap::default(),
            step_failed: false,
            examined: 0,
            taken: Vec::new(),
            rows: Arc::default(),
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
        hits.sort_by_cached_key(|hit| {
            let is_marker = matches!(owner(hit), Owner::Signal(signal) if !is_message(signal.sign));
            (hit.row, !is_marker || rows.is_flattened(hit.row), hit.found.at.start, hit.probe)
        });
        for hit in hits {
            let probe = knowledge.probe(hit.probe);
            match owner(&hit) {
                _ if probe.purpose != Purpose::Match => {
                    self.conditions.entry(hit.probe).or_insert_with(|| (excerpt(&rows, &hit.found.at), hit.captures));
                }
                Owner::Signal(signal) if !is_message(signal.sign) => self.mark(signal, &hit),
                owner => self.claim(Claim { hit, probe, owner, rows: rows.clone() }),
            }
        }
    }

    pub fn end(&mut self) {
        self.flush();
        let (rows, end) = (self.rows.clone(), self.rows.position(self.rows.len()));
        let mut last_rows = rows.len().saturating_sub(SUSPECT_ROWS)..rows.len();
        self.outcome.has_progress =
            self.outcome.has_progress || last_rows.any(|row| self.lines.is_progress(&rows, row));
        self.outcome.is_garbled = is_garbled(&rows.text[rows.text.len().saturating_sub(ENDING_BYTES)..]);
        let has_failed = self.step_failed || self.outcome.must_have_failed || self.runs.has_failed();
        if !has_failed && rows.len() > 0 && self.lines.is_progress(&rows, rows.len() - 1) {
            self.runs.recover(end.saturating_sub(2));
        } else if self.environment.hint(Sign::HintIfClean).is_none() || has_failed {
            self.suspect(end, has_failed);
            if let Some((owner, signal, hit)) = self.lines.prompt(&rows) {
                self.add(&[(owner, &hit, &rows)], None, signal.kind, false, true);
            }
        }
        self.end_step(end, true);
        self.outcome.is_complete |= self.outcome.is_one_step && self.outcome.has_steps;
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
            Sign::RunEnded => self.outcome.is_complete |= self.outcome.has_steps,
            Sign::JobPassed => {
                self.end_step(position, false);
                self.ended.messages.iter_mut().for_each(|message| message.fate = Fate::Survived);
                self.outcome = Outcome {
                    is_complete: true,
                    must_have_failed: self.outcome.must_have_failed,
                    ..Outcome::default()
                };
            }
            Sign::ToolStart => self.runs.start_tool(&signal.tool, lane),
            Sign::Passed => self.runs.pass_tool(&signal.tool, lane),
            Sign::Probe => self.runs.start_probe(position, signal.covers.into()),
            Sign::ProbeEnd => self.runs.end_probe(position),
            Sign::Supersedes => self.runs.supersede_last_error(),
            _ => {}
        }
        if matches!(signal.sign, Sign::StepStart | Sign::StepPassed | Sign::JobPassed | Sign::Passed) {
            self.examined = position + 1;
        }
        self.outcome.has_progress |= signal.sign != Sign::Supersedes;
    }

    fn claim(&mut self, claim: Claim<'k>) {
        match &mut self.line {
            Some(line) if line.shares_line_with(&claim) => line.add(claim),
            _ => {
                self.end_line();
                self.line = Some(Segment::new(claim));
            }
        }
    }

    fn end_line(&mut self) {
        let Some(line) = self.line.take() else { return };
        match self.message.take() {
            Some(mut message) if message.takes(&line, &self.lines) && !self.is_noise(message.first()) => {
                message.join(line);
                self.message = Some(message);
            }
            earlier => {
                earlier.into_iter().for_each(|message| self.file(&message));
                self.message = Some(line);
            }
        }
    }

    fn flush(&mut self) {
        self.end_line();
        self.message.take().into_iter().for_each(|message| self.file(&message));
    }

    fn is_noise(&self, Claim { hit, owner, rows, .. }: &Claim) -> bool {
        let line = rows.span(hit.row);
        // An entry that spells out the start of such a line, or its `warning`, means it.
        let spells_it = || {
            hit.found.span.start <= line.start
                || memchr::memmem::find(&rows.text[hit.found.span.clone()], b"warning").is_some()
        };
        // Noise is known by how a line starts, which says nothing about the rest of a flattened log.
        let is_flattened = rows.is_flattened(hit.row) && (line.len() > ONE_MESSAGE_BYTES || rows.len() > 1);
        !is_flattened && !(matches!(owner, Owner::Entry(_)) && spells_it()) && self.lines.is_noise(rows, hit.row)
    }

    fn file(&mut self, segment: &Segment<'k>) {
        let claims = segment.readings();
        let (best, position) = (claims[0], segment.first().position());
        // A CI system quotes the command that failed, whatever that command echoes.
        let is_verdict = segment.verdict.is_some() && best.hit.found.span.start <= best.rows.start(best.hit.row);
        let is_noise =
            !is_verdict && self.is_noise(best) && segment.head.as_ref().is_none_or(|head| self.is_noise(head));
        let is_cause = role_of(best.owner) == Role::Cause;
        if is_noise && best.signal().is_some() {
            return;
        }
        let is_trailer = segment.is_trailer() && !is_noise;
        if is_trailer && !is_cause {
            self.suspect(position, true);
        }
        self.taken.extend(segment.claims().flat_map(Claim::positions).filter(|_| !is_noise));
        self.taken.drain(..self.taken.len().saturating_sub(4 * SUSPECT_ROWS));
        let heading =
            segment.head.iter().filter(|head| head.position() < best.position()).map(|head| &head.hit.found.at);
        let readings: Vec<_> = claims.iter().map(|claim| (claim.probe.owner, &claim.hit, &*claim.rows)).collect();
        let context = segment.head.iter().zip(heading).map(|(head, at)| (&*head.rows, at)).next();
        let kind = if is_noise { Kind::Suspect } else { segment.kind() };
        self.add(&readings, context, kind, is_noise, is_cause && !is_noise);
        if is_trailer {
            self.runs.fail(position);
            self.runs.attribute(|| self.lines.origin(&best.rows, best.hit.row..best.hit.row + 1));
            self.step_failed |= segment.verdict == Some(Sign::StepFailed);
            self.outcome.was_cancelled |= segment.verdict == Some(Sign::Cancelled);
        }
    }

    /// Looks at the rows before `position` for what stopped the run there, unless an error already accounts for that.
    fn suspect(&mut self, position: u64, has_failed: bool) {
        let rows = self.rows.clone();
        let (end, reach) = (rows.row_of(position), if has_failed { SUSPECT_ROWS } else { ENDING_ROWS });
        let window = end.saturating_sub(reach).max(rows.row_of(self.examined))..end;
        self.examined = self.examined.max(position);
        if !self.runs.has_error_near(position) && !self.runs.is_probing(position) {
            let is_taken = |row| self.taken.contains(&rows.position(row));
            let found =
                self.lines.likeliest(&rows, window, if has_failed { Kind::LastWords } else { Kind::Faint }, is_taken);
            let Some((owner, signal, hit)) = found else { return };
            self.outcome.has_unread_text = true;
            // What stands beneath a trailer is most often its own text.
            let is_beneath = hit.row > 0 && is_taken(hit.row - 1) && signal.kind <= Kind::Faint;
            let is_inside =
                rows.layout(hit.row).column > rows.layout(end.min(rows.len() - 1)).column || end == rows.len();
            if !(self.runs.has_failed() && (is_beneath || (is_inside && signal.kind == Kind::LastWords))) {
                self.add(&[(owner, &hit, &rows)], None, signal.kind, false, false);
            }
        }
    }

    fn add(
        &mut self,
        readings: &[(usize, &Hit, &Rows)],
        heading: Option<(&Rows, &std::ops::Range<usize>)>,
        kind: Kind,
        is_noise: bool,
        is_error: bool,
    ) {
        let (owner, hit, rows) = readings[0];
        let line = surroundings(&rows.text, &hit.found.at);
        let hasher = foldhash::fast::FixedState::default();
        let variant = match self.knowledge.owner(owner) {
            // Two missing headers need two packages, so they are two findings.
            Owner::Entry(entry) => hasher.hash_one(entry.looks_up.iter().find_map(|name| hit.captures.get(name))),
            Owner::Signal(_) => fingerprint(&rows.text[hit.found.at.start..line.end.max(hit.found.at.start)]),
        };
        let rivals = readings[1..].iter().fold(0, |rivals, (owner, ..)| hasher.hash_one((rivals, owner)));
        let whole = || fingerprint(&rows.text[line.clone()]);
        self.baseline.iter_mut().for_each(|baseline| baseline.remember(whole()));
        let key = Key {
            owner,
            variant,
            rivals,
            is_noise,
            is_in_baseline: self.compared_with.is_some_and(|baseline| baseline.holds(whole())),
        };
        let reading = |&(owner, hit, rows): &(usize, &Hit, &Rows)| Reading {
            owner,
            evidence: excerpt(rows, &hit.found.at),
            context: hit
                .context
                .iter()
                .map(|span| (rows, span))
                .chain(heading)
                .map(|(rows, span)| excerpt(rows, span))
                .collect(),
            captures: hit.captures.clone(),
        };
        let (position, lines) = (rows.position(hit.row), &self.lines);
        self.runs.add(key, position, is_error, || Message {
            key,
            readings: readings.iter().map(reading).collect(),
            kind,
            origin: is_error
                .then(|| lines.origin(rows, rows.row_at(hit.found.span.start)..rows.len().min(hit.row + 2)))
                .flatten(),
            fate: Fate::Open,
            is_sealed: false,
            is_superseded: false,
            in_failed_step: false,
            cascade: position,
            lane: rows.layout(hit.row).lane,
            position,
            count: 1,
            repeats: Vec::new(),
            occurrences: vec![rows.line(hit.row)],
        });
    }

    /// Settles which entry explains each message of the step, now that its conditions are known.
    fn end_step(&mut self, position: u64, is_last: bool) {
        let (knowledge, failed) = (self.knowledge, std::mem::take(&mut self.step_failed));
        let mut step = self.runs.end_step(position, is_last);
        step.messages.retain_mut(|message| {
            let applies = |reading: &Reading| {
                knowledge
                    .conditions(reading.owner)
                    .all(|(probe, purpose)| self.conditions.contains_key(&probe) == (purpose != Purpose::Unless))
            };
            let Some(mut reading) = message.readings.drain(..).find(applies) else { return false };
            for (evidence, captures) in
                knowledge.conditions(reading.owner).filter_map(|(probe, _)| self.conditions.get(&probe))
            {
                reading.context.insert(0, evidence.clone());
                reading.captures.extend(captures);
            }
            message.key.owner = reading.owner;
            message.readings.push(reading);
            message.in_failed_step = failed;
            // The job went on to its next step.
            if !failed && !is_last && !message.is_sealed {
                message.fate = message.fate.min(Fate::Recovered);
            }
            true
        });
        self.ended.append(step);
        self.outcome.a_step_failed |= failed;
        self.conditions.retain(|&probe, _| knowledge.probes()[probe].purpose == Purpose::Given);
    }
}

/// Output in any language has ASCII for its paths, numbers and spaces. A bitmap has none, nor has text that was
/// decoded in the wrong encoding.
fn is_garbled(text: &[u8]) -> bool {
    let last_line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_wordless = !text.iter().any(u8::is_ascii_alphabetic);
    let is_rule = last_line.starts_with(&"─".as_bytes()[..1]);
    is_wordless || (last_line.len() > 60 && !is_rule && !last_line.contains(&b' ')) && !last_line.is_ascii()
}

fn is_message(sign: Sign) -> bool {
    matches!(sign, Sign::Error | Sign::Trailer | Sign::StepFailed | Sign::Cancelled)
}

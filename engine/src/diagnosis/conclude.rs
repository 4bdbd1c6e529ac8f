//! Turns a log's messages into a verdict and a list of findings.

use std::cmp::Reverse;

use super::message::{Fate, Message, Reading};
use super::outcome::Outcome;
use super::rank::Rank;
use super::reader::Reader;
use super::{Diagnosis, Finding, Verdict};
use crate::order::sort_by_key;
use crate::{Kind, Knowledge, Owner, Role, Sign};

const FURTHER_UP: &str = "This text only says that something failed. The real error is further up, or went to standard \
                          error: capture all of the output with `2>&1 | tee build.log`.";
const SILENT: &str = "The command failed without saying why. Run it again with its verbose option.";
const NOT_A_LOG: &str = "Nothing in it shows a failure, a success or a build at work, so the build may well have \
                         failed. Give the tool's own output as text: `2>&1 | tee build.log` captures it.";
const CUT_SHORT: &str =
    "This CI log stops before the end of its run, so it may have been cut short. Download the raw log.";
const RECOVERED: &str = "There are errors in this text, but the build seems to have got past them.";

fn most_listed(role: Role) -> usize {
    match role {
        Role::Cause => 20,
        Role::Symptom => 12,
        Role::Harmless => 8,
    }
}

pub(super) fn conclude(reader: Reader, lines: u64) -> Diagnosis {
    let Reader { knowledge, ended, outcome, environment, compared_with, .. } = reader;
    let mut messages = ended.messages;
    for message in &mut messages {
        let its_step_passed = outcome.a_step_failed && !message.in_failed_step;
        let is_usual = message.key.is_in_baseline && message.role(knowledge) != Role::Symptom;
        if is_usual || its_step_passed {
            message.fate = Fate::Survived;
        }
    }
    let shows_failure = |message: &Message| {
        message.fate >= Fate::Outlived
            && message.role(knowledge) != Role::Harmless
            && !message.key.is_noise
            && message.kind > Kind::LastWords
    };
    let failed = outcome.a_step_failed || outcome.must_have_failed || messages.iter().any(shows_failure);
    let cancelled = outcome.was_cancelled && !outcome.a_step_failed;
    if cancelled {
        messages.retain(|message| message.kind > Kind::Suspect);
    }
    let has_errors =
        messages.iter().any(|message| message.role(knowledge) != Role::Harmless && message.kind > Kind::Suspect);
    let recognised =
        failed || (!outcome.is_garbled && (outcome.has_progress || !environment.is_empty() || !messages.is_empty()));

    let (system, mut omitted) = (environment.system(), ended.dropped);
    let mut findings = Vec::new();
    for group in with_roles(knowledge, messages, failed).chunk_by(|a, b| a.0 == b.0) {
        let most = most_listed(group[0].0);
        findings.extend(group.iter().take(most).map(|(role, message)| finding(knowledge, message, *role)));
        omitted += group.len().saturating_sub(most) as u64;
    }
    let lead = findings.first().filter(|lead| lead.role != Role::Harmless);
    let verdict = match lead {
        Some(Finding { role: Role::Cause, entry: Some(_), .. }) => Verdict::Known,
        None if !failed && !outcome.is_garbled => Verdict::Clean,
        _ => Verdict::Unknown,
    };
    let hint = match (verdict, lead.map(|lead| lead.role)) {
        (Verdict::Known, _) => None,
        _ if !recognised => Some(NOT_A_LOG),
        (Verdict::Unknown, None) => Some(SILENT),
        (Verdict::Unknown, Some(role)) => environment
            .hint(Sign::HintIfUnknown)
            .or((role != Role::Cause && !cancelled && !outcome.has_unread_text).then_some(FURTHER_UP)),
        (Verdict::Clean, _) => {
            environment.hint(Sign::HintIfClean).or(cut_short(&outcome)).or(has_errors.then_some(RECOVERED))
        }
    };
    let mut diagnosis = Diagnosis {
        verdict,
        cancelled,
        recognised,
        findings,
        omitted: if failed { omitted } else { 0 },
        hint: hint.map(str::to_owned),
        changes: compared_with.map(|baseline| baseline.changes(&environment.facts)).unwrap_or_default(),
        environment: environment.facts,
        system,
        lines,
        installed: Vec::new(),
        private_lines: environment.private_lines,
    };
    diagnosis.advise(knowledge);
    diagnosis
}

fn cut_short(outcome: &Outcome) -> Option<&'static str> {
    (outcome.has_steps && !outcome.is_complete).then_some(CUT_SHORT)
}

/// The messages that are worth listing, in order. Only those that can be independent reasons stay causes.
fn with_roles(knowledge: &Knowledge, mut messages: Vec<Message>, failed: bool) -> Vec<(Role, Message)> {
    sort_by_key(&mut messages, |message| {
        (
            message.fate == Fate::Survived,
            message.key.is_noise && message.role(knowledge) != Role::Cause,
            Reverse(Rank::of(message, knowledge)),
        )
    });
    let mut distinct: Vec<Message> = Vec::new();
    for message in messages {
        match distinct
            .iter_mut()
            .find(|best| (best.key.owner, best.key.variant) == (message.key.owner, message.key.variant))
        {
            Some(best) => best.absorb(message),
            None => distinct.push(message),
        }
    }
    let entry = |message: &Message| if let Owner::Entry(entry) = message.owner(knowledge) { Some(entry) } else { None };
    let current = distinct.iter().filter(|message| message.fate >= Fate::Outlived && !message.key.is_noise);
    let consequences: Vec<&String> = current.filter_map(entry).flat_map(|entry| &entry.explains).collect();
    let (mut lead, mut listed) = (None, Vec::new());
    for message in distinct {
        let (rank, entry) = (Rank::of(&message, knowledge), entry(&message));
        let is_past = !failed || message.fate == Fate::Survived || (message.fate == Fate::Recovered && lead.is_some());
        let role = match message.role(knowledge) {
            Role::Symptom if is_past || message.key.is_noise => continue,
            // A bare `##[error]` adds nothing to the message that it tags.
            Role::Symptom if is_bare_tag(&message) && !listed.is_empty() => continue,
            Role::Cause if message.kind <= Kind::Suspect && (is_past || lead.is_some()) => continue,
            Role::Cause if is_past => Role::Harmless,
            Role::Cause if entry.is_some_and(|entry| consequences.contains(&&entry.id)) => Role::Symptom,
            Role::Cause if entry.is_none() && lead.is_some_and(|lead| !rank.is_rival_of(lead)) => Role::Symptom,
            role => role,
        };
        lead = lead.or((role == Role::Cause).then_some(rank));
        listed.push((role, message));
    }
    sort_by_key(&mut listed, |(role, _)| *role);
    listed
}

fn is_bare_tag(message: &Message) -> bool {
    !message.readings[0].evidence.text.contains(' ') && message.readings[0].evidence.text.ends_with(']')
}

fn finding(knowledge: &Knowledge, message: &Message, role: Role) -> Finding {
    let Reading { mut evidence, context, captures, .. } = message.readings[0].clone();
    let (entry, title) = match message.owner(knowledge) {
        Owner::Entry(entry) => (Some(entry.id.clone()), &entry.title),
        Owner::Signal(signal) => {
            // A signal matches only the `3: error: ` of a line, and what matters is the message from there on.
            let start = evidence.span.0 + evidence.parts()[1].find(char::is_alphabetic).unwrap_or(0);
            evidence.span = (start, evidence.text.len());
            (None, &signal.title)
        }
    };
    let mut evidence = vec![evidence];
    for more in context.into_iter().chain(message.repeats.iter().cloned()) {
        if !evidence
            .iter()
            .any(|shown| (shown.line..=shown.last_line).contains(&more.line) && shown.text.contains(more.parts()[1]))
        {
            evidence.push(more);
        }
    }
    let mut occurrences = message.occurrences.clone();
    sort_by_key(&mut occurrences, |&line| line);
    occurrences.dedup();
    let (title, reasons) = (captures.fill_text(title), Rank::of(message, knowledge).reasons());
    Finding {
        entry,
        title,
        role,
        count: message.count,
        evidence,
        advice: String::new(),
        passage: message.passage.clone(),
        wanted: Vec::new(),
        captures,
        origin: message.origin.clone(),
        occurrences,
        reasons,
    }
}

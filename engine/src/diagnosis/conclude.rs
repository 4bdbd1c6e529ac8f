//! Turns what was seen in a log into a verdict and a list of findings.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::observations::Observations;
use super::rank::{Standing, reasons};
use super::tally::Group;
use super::{Diagnosis, Finding, Reason, Verdict};
use crate::matching::Purpose;
use crate::{Knowledge, Owner, Role, Sign, System, to_markdown};

/// The weight of an entry's match on a line that no signal takes for an error.
const ENTRY_WEIGHT: u8 = 55;
/// An unexplained error that scores this far below the lead is taken for its consequence.
const RIVAL_POINTS: i32 = 15;
/// Errors this direct come in cascades, in which the first matters however long the rest goes on.
const CASCADE_WEIGHT: u8 = 68;
const COMPILER_WEIGHT: u8 = 76;
const ENDING_LINES: u64 = 12;
const MAX_LISTED: [(Role, usize); 3] = [(Role::Cause, 20), (Role::Symptom, 12), (Role::Harmless, 8)];

const FURTHER_UP: &str = "This text only says that something failed. The real error is further up, or went to standard \
                          error: capture all of the output with `2>&1 | tee build.log`.";
const CUT_SHORT: &str =
    "This CI log stops before the end of its run, so it may have been cut short. Download the raw log.";
const RECOVERED: &str = "There are errors in this text, but the build seems to have got past them.";

struct Candidate<'k> {
    owner: Owner<'k>,
    group: Group,
    role: Role,
    standing: Standing,
    reasons: Vec<Reason>,
}

pub(super) fn conclude(knowledge: &Knowledge, mut seen: Observations, lines: u64) -> Diagnosis {
    let mut omitted = seen.failed_steps.displaced + seen.other_steps.displaced;
    let mut candidates = candidates(knowledge, &mut seen, lines);
    // People paste a log up to the point where it went wrong, so a suspect at the very end is taken seriously.
    let is_script = seen.hints.iter().any(|signal| signal.sign == Sign::HintIfClean);
    let ends_badly =
        |last: &Candidate| last.role == Role::Cause && last.is_current() && last.group.last_line + ENDING_LINES > lines;
    let failed = seen.a_step_failed
        || candidates.iter().any(|candidate| candidate.shows_failure() || (!is_script && ends_badly(candidate)));
    rank(&mut candidates);
    assign_roles(&mut candidates, failed);
    for (role, most) in MAX_LISTED {
        let mut listed = 0;
        candidates.retain(|candidate| {
            listed += usize::from(candidate.role == role);
            let keep = candidate.role != role || listed <= most;
            omitted += u64::from(!keep);
            keep
        });
    }

    let lead = candidates.first().filter(|_| failed);
    let verdict = match lead {
        None => Verdict::Clean,
        Some(Candidate { role: Role::Cause, owner: Owner::Entry(_), .. }) => Verdict::Known,
        Some(_) => Verdict::Unknown,
    };
    let hinted = |sign| seen.hints.iter().find(|signal| signal.sign == sign).map(|signal| signal.title.as_str());
    let hint = match verdict {
        Verdict::Known => None,
        Verdict::Unknown => {
            hinted(Sign::HintIfUnknown).or(lead.filter(|lead| lead.role != Role::Cause).map(|_| FURTHER_UP))
        }
        Verdict::Clean => hinted(Sign::HintIfClean)
            .or((seen.saw_steps && seen.run_ended.is_none()).then_some(CUT_SHORT))
            .or(candidates.iter().any(Candidate::states_error).then_some(RECOVERED)),
    };
    // Conda's compilers see only conda's packages, whatever system they run on.
    let system = seen.systems.iter().copied().min_by_key(|&system| system != System::Conda);
    Diagnosis {
        verdict,
        findings: candidates.into_iter().map(|candidate| candidate.into_finding(knowledge, system)).collect(),
        omitted: if failed { omitted } else { 0 },
        hint: hint.map(str::to_owned),
        changes: seen.compared_with.map(|baseline| baseline.changes(&seen.environment)).unwrap_or_default(),
        environment: seen.environment,
        system,
        lines,
        private_lines: seen.private_lines,
    }
}

/// The groups whose rules apply, now that the whole log has been seen.
fn candidates<'k>(knowledge: &'k Knowledge, seen: &mut Observations, lines: u64) -> Vec<Candidate<'k>> {
    let probes = knowledge.probes();
    let conditions = |owner: usize| {
        let own = (probes.partition_point(|probe| probe.owner < owner)..probes.len())
            .take_while(move |&at| probes[at].owner == owner);
        own.filter(|&at| probes[at].purpose != Purpose::Match).map(|at| (probes[at].purpose, seen.conditions.get(&at)))
    };
    let applies = |owner| conditions(owner).all(|(purpose, met)| met.is_some() == (purpose == Purpose::Requires));
    let in_failed_steps = std::mem::take(&mut seen.failed_steps.groups).into_iter().map(|group| (group, true));
    let elsewhere = std::mem::take(&mut seen.other_steps.groups).into_iter().map(|group| (group, false));
    let mut candidates = Vec::new();
    for (mut group, in_failed_step) in in_failed_steps.chain(elsewhere) {
        if !applies(group.key.owner) || group.key.beaten_by.iter().any(|&winner| applies(winner)) {
            continue;
        }
        for (evidence, captures) in conditions(group.key.owner).filter_map(|(_, met)| met) {
            group.context.insert(0, evidence.clone());
            group.captures.extend(captures);
        }
        let owner = knowledge.owner(group.key.owner);
        let (role, weight) = match owner {
            Owner::Entry(entry) => (entry.role, group.displaced_weight.max(ENTRY_WEIGHT)),
            Owner::Signal(signal) if matches!(signal.sign, Sign::Error | Sign::Suspect) => (Role::Cause, signal.weight),
            Owner::Signal(signal) => (Role::Symptom, signal.weight),
        };
        if group.key.in_noise && matches!(owner, Owner::Signal(signal) if signal.sign != Sign::Error) {
            continue;
        }
        let standing = Standing {
            weight,
            has_entry: matches!(owner, Owner::Entry(_)),
            transient: matches!(owner, Owner::Entry(entry) if entry.article.get().retry),
            outside_failed_step: seen.a_step_failed && !in_failed_step,
            recovered: group.recovered || (!seen.a_step_failed && seen.run_ended > Some(group.last_line)),
            outlived: group.outlived,
            in_noise: group.key.in_noise,
            in_baseline: seen.compared_with.map(|_| group.key.in_baseline),
            lines_to_failure: group.next_trailer.unwrap_or(lines).saturating_sub(group.last_line),
            earlier_errors: 0,
            follows_unexplained: false,
        };
        candidates.push(Candidate { owner, group, role, standing, reasons: Vec::new() });
    }
    candidates
}

/// Sorts the best first, and merges the groups of one finding into the best of them.
fn rank(candidates: &mut Vec<Candidate>) {
    candidates.sort_by_key(|candidate| candidate.group.first.line);
    let cascade =
        |candidate: &Candidate| (candidate.group.key.owner, candidate.group.next_trailer, candidate.standing.outlived);
    let mut cascade_ends = HashMap::new();
    for candidate in candidates.iter().filter(|candidate| candidate.standing.weight >= CASCADE_WEIGHT) {
        cascade_ends.insert(cascade(candidate), candidate.standing.lines_to_failure);
    }
    let mut earlier_errors = 0;
    let mut unexplained = HashSet::new();
    for candidate in candidates.iter_mut() {
        let own = candidate.standing.lines_to_failure;
        let lines_to_failure = own.min(cascade_ends.get(&cascade(candidate)).copied().unwrap_or(own));
        let run = (candidate.standing.weight, candidate.group.next_trailer);
        let follows_unexplained = candidate.standing.has_entry && unexplained.contains(&run);
        candidate.reasons =
            reasons(Standing { earlier_errors, lines_to_failure, follows_unexplained, ..candidate.standing });
        if !candidate.standing.has_entry && candidate.standing.weight >= COMPILER_WEIGHT && candidate.shows_failure() {
            unexplained.insert(run);
        }
        earlier_errors += usize::from(candidate.role == Role::Cause && candidate.shows_failure());
    }
    candidates.sort_by_key(|candidate| (candidate.role, Reverse(candidate.score())));
    let mut merged: Vec<Candidate> = Vec::new();
    for candidate in candidates.drain(..) {
        let identity = |candidate: &Candidate| (candidate.group.key.owner, candidate.group.key.variant);
        match merged.iter_mut().find(|best| identity(best) == identity(&candidate)) {
            Some(best) => best.group.absorb(candidate.group),
            None => merged.push(candidate),
        }
    }
    *candidates = merged;
}

/// Keeps as causes only the findings that can be independent reasons for the failure.
fn assign_roles(candidates: &mut Vec<Candidate>, failed: bool) {
    let explained: Vec<&String> = candidates
        .iter()
        .filter(|candidate| candidate.shows_failure())
        .flat_map(|candidate| match candidate.owner {
            Owner::Entry(entry) => &entry.explains[..],
            Owner::Signal(_) => &[],
        })
        .collect();
    let mut lead_score = None;
    candidates.retain_mut(|candidate| {
        let Standing { outside_failed_step, recovered, in_noise, in_baseline, has_entry, .. } = candidate.standing;
        let survived =
            !failed || outside_failed_step || in_baseline == Some(true) || (recovered && lead_score.is_some());
        match candidate.role {
            Role::Harmless => return true,
            Role::Symptom => return !survived && !in_noise,
            Role::Cause if survived => candidate.role = Role::Harmless,
            Role::Cause if matches!(candidate.owner, Owner::Entry(entry) if explained.contains(&&entry.id)) => {
                candidate.role = Role::Symptom
            }
            Role::Cause => match lead_score {
                None => {
                    lead_score = Some(candidate.score());
                    return true;
                }
                Some(lead) if !has_entry && candidate.score() < lead - RIVAL_POINTS => candidate.role = Role::Symptom,
                Some(_) => {}
            },
        }
        candidate.states_error()
    });
    candidates.sort_by_key(|candidate| candidate.role);
    // A bare `##[error]` is worth listing only when there is nothing else.
    let mut rest = candidates.split_off(candidates.len().min(1));
    rest.retain(|candidate| candidate.standing.weight > 0);
    candidates.append(&mut rest);
}

impl Candidate<'_> {
    fn score(&self) -> i32 {
        self.reasons.iter().map(|reason| reason.points).sum()
    }

    fn states_error(&self) -> bool {
        let stated = match self.owner {
            Owner::Entry(entry) => entry.role != Role::Harmless,
            Owner::Signal(signal) => signal.sign != Sign::Suspect,
        };
        stated && !self.standing.in_noise
    }

    fn shows_failure(&self) -> bool {
        self.states_error() && self.is_current()
    }

    /// Nothing says that the build got past it.
    fn is_current(&self) -> bool {
        let Standing { outside_failed_step, recovered, in_noise, in_baseline, .. } = self.standing;
        !outside_failed_step && !recovered && !in_noise && in_baseline != Some(true)
    }

    fn into_finding(self, knowledge: &Knowledge, system: Option<System>) -> Finding {
        let Group { count, mut first, context, repeats, mut occurrences, captures, .. } = self.group;
        let (entry, title, advice) = match self.owner {
            Owner::Entry(entry) => {
                let advice = knowledge.advice(entry, &captures, system);
                (Some(entry.id.clone()), &entry.title, to_markdown(&advice))
            }
            Owner::Signal(signal) => {
                // A signal matches only the `3: error: ` of a line, and what matters is the message from there on.
                first.span = (first.span.0 + first.parts()[1].find(char::is_alphabetic).unwrap_or(0), first.text.len());
                (None, &signal.title, String::new())
            }
        };
        let mut evidence = vec![first];
        for more in context.into_iter().chain(repeats) {
            if !evidence.iter().any(|shown| {
                (shown.line..=shown.last_line).contains(&more.line) && shown.text.contains(more.parts()[1])
            }) {
                evidence.push(more);
            }
        }
        occurrences.sort_unstable();
        occurrences.dedup();
        let title = captures.fill_text(title);
        Finding { entry, title, role: self.role, count, evidence, advice, captures, occurrences, reasons: self.reasons }
    }
}

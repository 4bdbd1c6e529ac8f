//! Ranked search over the entries. It uses no regex, so the page can run it on each keystroke.

mod excerpt;
mod index;
mod words;

use std::collections::BTreeSet;

pub use excerpt::{Excerpt, highlight};
pub(crate) use index::Index;

use crate::{Diagnosis, Entry, Knowledge, Role};

/// Only this many distinct words of a query count, so pasting a whole log stays quick.
const MAX_WORDS: usize = 48;
/// Results that score below this share of the best are left out.
const CUTOFF: f32 = 0.2;
const MAX_NEAREST: usize = 3;
/// The share of a message's words that an entry must have to be offered for it.
const NEAREST_SHARE: f32 = 0.6;

/// The entries that fit a query, best first.
pub struct Results<'k> {
    pub entries: Vec<&'k Entry>,
    /// The indexed words that the query reached, for highlighting.
    terms: BTreeSet<&'k str>,
    /// How those words start, which rules out most others without stemming them.
    starts: BTreeSet<[u8; 2]>,
}

/// Takes a description, a pasted error line or part of an identifier. Prefixes and typos are forgiven.
pub fn search<'k>(knowledge: &'k Knowledge, query: &str) -> Results<'k> {
    rank(knowledge, query, 0.0)
}

/// The entries that share most words with an error that none explains, in case it is a known one reworded.
pub fn nearest<'k>(knowledge: &'k Knowledge, diagnosis: &Diagnosis) -> Option<Results<'k>> {
    let lead = diagnosis.lead().filter(|lead| lead.role == Role::Cause && lead.entry.is_none())?;
    let [_, message, rest] = lead.evidence[0].parts();
    let is_general = |word: &&str| {
        !word.contains(['/', '\\']) && !word.starts_with(['\'', '"']) && !word.starts_with(char::is_numeric)
    };
    let words: Vec<&str> = message.split(' ').chain(rest.split(' ')).filter(is_general).collect();
    let mut results = rank(knowledge, &words.join(" "), NEAREST_SHARE);
    results.entries.retain(|entry| entry.role == Role::Cause && entry.infers.is_none());
    results.entries.truncate(MAX_NEAREST);
    (!results.entries.is_empty() && words.len() > 2).then_some(results)
}

fn rank<'k>(knowledge: &'k Knowledge, query: &str, least_share: f32) -> Results<'k> {
    let index = knowledge.index();
    let mut words: Vec<(String, String)> = Vec::new();
    for (_, word) in words::split(query) {
        let term = words::term(word);
        if words.len() < MAX_WORDS && !words::is_filler(word) && !words.iter().any(|(_, known)| *known == term) {
            words.push((word.to_lowercase(), term));
        }
    }
    let count = knowledge.entries().len();
    let (mut scores, mut matched) = (vec![0.0f32; count], vec![0u8; count]);
    let mut terms = BTreeSet::new();
    for (word, term) in &words {
        // A word counts once for each entry, however many indexed words it reaches.
        let mut best = vec![0.0f32; count];
        for (found, closeness) in index.expand(word, term) {
            terms.insert(found.text);
            for (entry, score) in found.scores(count) {
                best[entry] = best[entry].max(score * closeness);
            }
        }
        for (entry, score) in best.into_iter().enumerate().filter(|&(_, score)| score > 0.0) {
            scores[entry] += score;
            matched[entry] += 1;
        }
    }
    let coverage = |entry: usize| {
        let share = f32::from(matched[entry]) / words.len().max(1) as f32;
        if share < least_share { 0.0 } else { 0.5 + share }
    };
    let mut ranked: Vec<(usize, f32)> = (0..count).map(|entry| (entry, scores[entry] * coverage(entry))).collect();
    let least = ranked.iter().map(|(_, score)| score * CUTOFF).fold(0.0, f32::max);
    ranked.retain(|(_, score)| *score > least);
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let entries = ranked.iter().map(|&(entry, _)| &knowledge.entries()[entry]);
    let starts = terms.iter().map(|term| words::start(term)).collect();
    Results { entries: entries.collect(), terms, starts }
}

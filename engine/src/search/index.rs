//! An inverted index with BM25 weights, worked out when the knowledge base is compiled.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::words;
use crate::redact::is_error_code;
use crate::{Entry, Knowledge, NameKind, Role, plain_text};

const SATURATION: f32 = 2.0;
const LENGTH_EFFECT: f32 = 0.3;
const WEIGHT_STEPS: f32 = 10.0;
const EXAMPLE_WEIGHT: f32 = 0.5;
const KNOWN_NAME_WEIGHT: f32 = 0.6;
const MAX_EXPANSIONS: usize = 40;

type Counts = foldhash::HashMap<String, f32>;
type Stems = foldhash::HashMap<String, String>;

/// Stored in columns, since like beside like compresses far better, and the page must download it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index {
    /// Sorted, each ended by a line break.
    words: String,
    /// For each word, how many entries have it.
    holders: Vec<u32>,
    /// For each of those entries, its distance from the one before.
    gaps: Vec<u32>,
    /// And the word's weight in it, from 1 to about `WEIGHT_STEPS`.
    #[serde(with = "serde_bytes")]
    weights: Vec<u8>,
    /// Where each word is in `words`, and its entries in `gaps` and `weights`.
    #[serde(skip)]
    places: OnceLock<Vec<(Range<usize>, Range<usize>)>>,
}

#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub text: &'a str,
    gaps: &'a [u32],
    weights: &'a [u8],
}

impl Term<'_> {
    pub fn scores(&self, entries: usize) -> impl Iterator<Item = (usize, f32)> {
        let holders = self.gaps.len() as f32;
        let rarity = (1.0 + (entries as f32 - holders + 0.5) / (holders + 0.5)).ln();
        self.gaps.iter().zip(self.weights).scan(0, move |entry, (&gap, &weight)| {
            *entry += gap as usize;
            Some((*entry, rarity * f32::from(weight)))
        })
    }
}

impl Index {
    pub fn new(knowledge: &Knowledge) -> Self {
        let entries = knowledge.entries();
        let mut stems = Stems::default();
        let counts: Vec<Counts> = entries.iter().map(|entry| count_terms(fields(entry), &mut stems)).collect();
        let length = |counts: &Counts| counts.values().sum::<f32>();
        let usual_length = counts.iter().map(length).sum::<f32>() / entries.len() as f32;
        let mut refinements = foldhash::HashMap::<&str, f32>::default();
        entries.iter().flat_map(|entry| &entry.replaces).for_each(|id| *refinements.entry(id).or_default() += 1.0);

        let mut postings = foldhash::HashMap::<String, Vec<(u32, u8)>>::default();
        for ((position, entry), mut counts) in (0..).zip(entries).zip(counts) {
            let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length(&counts) / usual_length);
            // An entry that others refine is about a common failure, so it is the likelier one to be meant.
            let commonness = 1.0 + 0.1 * refinements.get(entry.id.as_str()).map_or(0.0, |count| count.ln_1p());
            let scale = commonness * if entry.role == Role::Cause { WEIGHT_STEPS } else { 0.8 * WEIGHT_STEPS };
            // What only an example says, and only once, is mostly the particulars of that one log, unless it is a code.
            counts.retain(|term, count| *count > EXAMPLE_WEIGHT || is_error_code(&term.to_ascii_uppercase()));
            for text in count_terms(known_names(knowledge, entry), &mut stems).into_keys() {
                counts.entry(text).or_insert(KNOWN_NAME_WEIGHT * damping);
            }
            for (text, count) in counts {
                postings
                    .entry(text)
                    .or_default()
                    .push((position, (scale * count / (count + damping)).round().max(1.0) as u8));
            }
        }
        let mut postings: Vec<_> = postings.into_iter().collect();
        postings.sort_unstable();
        let mut index = Self::default();
        for (text, list) in postings {
            let previous = [0].into_iter().chain(list.iter().map(|&(position, _)| position));
            index.words.extend([&text, "\n"]);
            index.holders.push(list.len() as u32);
            index.gaps.extend(list.iter().zip(previous).map(|((position, _), previous)| position - previous));
            index.weights.extend(list.iter().map(|(_, weight)| weight));
        }
        index
    }

    /// The indexed words that a typed word may mean, each with how closely it fits.
    pub(super) fn expand(&self, word: &str, term: &str) -> Vec<(Term<'_>, f32)> {
        let exact = |text: &str| self.terms_from(text).next().filter(|known| known.text == text);
        let mut found: Vec<(Term, f32)> = exact(term).map(|known| (known, 1.0)).into_iter().collect();
        if word.len() >= 2 {
            let closeness = if found.is_empty() { 0.7 } else { 0.3 };
            let longer = self.terms_from(word).take_while(|known| known.text.starts_with(word));
            found.extend(longer.take(MAX_EXPANSIONS).map(|known| (known, closeness)));
        }
        found.extend(words::synonyms(term).filter_map(exact).map(|known| (known, 0.7)));
        if found.is_empty() && term.len() >= 4 {
            let alike = self
                .terms_from("")
                .filter(|known| known.text.contains(word) || is_typo(known.text, word) || is_typo(known.text, term));
            found.extend(alike.take(MAX_EXPANSIONS).map(|known| (known, 0.6)));
        }
        found
    }

    fn terms_from<'a>(&'a self, least: &str) -> impl Iterator<Item = Term<'a>> + use<'a> {
        let places = self.places.get_or_init(|| {
            let (mut text, mut list) = (0, 0);
            let place = |(word, &holders): (&str, &u32)| {
                let place = (text..text + word.len(), list..list + holders as usize);
                (text, list) = (place.0.end + 1, place.1.end);
                place
            };
            self.words.split('\n').zip(&self.holders).map(place).collect()
        });
        let first = places.partition_point(|(text, _)| &self.words[text.clone()] < least);
        places[first..].iter().map(|(text, list)| Term {
            text: &self.words[text.clone()],
            gaps: &self.gaps[list.clone()],
            weights: &self.weights[list.clone()],
        })
    }
}

/// One edit apart. A single edit leaves one end of a word as it was, which rules out most words at once.
fn is_typo(known: &str, typed: &str) -> bool {
    let (a, b) = (known.as_bytes(), typed.as_bytes());
    let shares_an_end =
        a.first_chunk::<2>() == b.first_chunk() || a.last_chunk::<2>() == b.last_chunk() || a.len() == 4;
    a.len().abs_diff(b.len()) <= 1 && shares_an_end && strsim::osa_distance(known, typed) == 1
}

/// An entry's text, each part with how much a word in it counts.
fn fields(entry: &Entry) -> Vec<(String, f32)> {
    let article = entry.article.get();
    let examples = article.examples.iter().filter(|example| example.matches);
    let mut fields = vec![
        (entry.title.clone(), 3.0),
        (format!("{} {} {}", entry.id, entry.area, article.tags.join(" ")), 2.0),
        (plain_text(&article.summary), 2.0),
    ];
    fields.extend(article.sections.iter().map(|section| (plain_text(&section.body), 0.8)));
    fields.extend(article.affected.clone().map(|versions| (versions, 1.0)));
    fields.extend(entry.rule.patterns.iter().map(|pattern| (without_escapes(pattern.source()), 0.8)));
    // Of a path in an example, only the last part is likely to be in anyone else's log.
    let without_folders = |log: &str| {
        log.split_whitespace().flat_map(|word| [word.rsplit(['/', '\\']).next().unwrap_or(word), " "]).collect()
    };
    fields.extend(examples.map(|example| (without_folders(&example.log), EXAMPLE_WEIGHT)));
    fields
}

fn without_escapes(pattern: &str) -> String {
    ["\\b", "\\d", "\\n", "\\s", "\\S", "\\w"]
        .iter()
        .fold(pattern.replace("\\.", "."), |text, class| text.replace(class, " "))
}

/// The names in the table of packages that the entry can answer for, so that `-lssl` finds "library not found".
fn known_names(knowledge: &Knowledge, entry: &Entry) -> Vec<(String, f32)> {
    let names = knowledge.packages().iter().flat_map(|package| &package.names);
    let looked_up = names.filter(|(kind, _)| entry.looks_up.iter().any(|(wanted, _)| wanted == kind));
    looked_up
        .map(|(kind, name)| (if *kind == NameKind::Library { format!("-l{name}") } else { name.clone() }, 1.0))
        .collect()
}

fn count_terms(fields: Vec<(String, f32)>, stems: &mut Stems) -> Counts {
    let mut counts = Counts::default();
    for (text, weight) in &fields {
        for (_, word) in words::split(text).into_iter().filter(|(_, word)| !words::is_filler(word)) {
            if !stems.contains_key(word) {
                stems.insert(word.to_owned(), words::term(word));
            }
            *counts.entry(stems[word].clone()).or_default() += weight;
        }
    }
    counts
}

//! Finds text that every match of a regex must hold.
//!
//! A match of a concatenation holds a match of each of its tails, and that starts with one of the tail's prefix
//! literals. A match of an alternation is a match of one branch. So each set below is required, and the prefilter may
//! use whichever is rarest.

use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind, Look};

use crate::order::sort_by_key;

pub(super) const MIN_BYTES: usize = 4;
pub(super) const MAX_BYTES: usize = 32;
/// A literal that tells this much is rare enough, and more of them would only crowd the prefilter.
const ENOUGH_BYTES: usize = 18;
const MAX_ALTERNATIVES: usize = 256;

type Set = Vec<Vec<u8>>;

/// Literals of which every match holds one, counting the line breaks around it, and whether it starts with that one.
/// They are empty when there is no such set.
pub(super) fn required(hir: &Hir) -> (Set, bool) {
    let hir = with_line_breaks(hir, true, true);
    let rarest = best(&hir).unwrap_or_default();
    // A match is far cheaper to test where its start is known.
    let first = prefixes(&hir).filter(|first| cost(first) <= 2 * cost(&rarest));
    let (lead, mut set) = (first.is_some(), first.unwrap_or(rarest));
    sort_by_key(&mut set, Vec::clone);
    set.dedup_by(|longer, shorter| longer.starts_with(shorter));
    (set, lead)
}

/// The longest words that every match holds, other than those in `literals`.
pub(super) fn other_words(hir: &Hir, literals: &Set) -> Set {
    let mut words: Set = match hir.kind() {
        HirKind::Literal(literal) => literal.0.split(u8::is_ascii_whitespace).map(<[u8]>::to_vec).collect(),
        HirKind::Capture(group) => other_words(&group.sub, literals),
        HirKind::Concat(parts) => parts.iter().flat_map(|part| other_words(part, literals)).collect(),
        _ => Vec::new(),
    };
    words.retain(|word| {
        word.len() >= 3 && !literals.iter().all(|literal| memchr::memmem::find(literal, word).is_some())
    });
    sort_by_key(&mut words, |word| std::cmp::Reverse(word.len()));
    words.truncate(2);
    words
}

/// A `^` that starts a pattern stands just after a line break, and a `$` that ends it just before one.
fn with_line_breaks(hir: &Hir, is_first: bool, is_last: bool) -> Hir {
    match hir.kind() {
        HirKind::Look(Look::StartLF) if is_first => Hir::literal(*b"\n"),
        HirKind::Look(Look::EndLF) if is_last => Hir::literal(*b"\n"),
        HirKind::Capture(group) => with_line_breaks(&group.sub, is_first, is_last),
        HirKind::Alternation(branches) => {
            Hir::alternation(branches.iter().map(|branch| with_line_breaks(branch, is_first, is_last)).collect())
        }
        HirKind::Concat(parts) => {
            let part =
                |(index, part)| with_line_breaks(part, is_first && index == 0, is_last && index + 1 == parts.len());
            Hir::concat(parts.iter().enumerate().map(part).collect())
        }
        _ => hir.clone(),
    }
}

fn best(hir: &Hir) -> Option<Set> {
    let candidates = match hir.kind() {
        HirKind::Capture(group) => vec![best(&group.sub)],
        HirKind::Repetition(repeat) if repeat.min > 0 => vec![best(&repeat.sub), prefixes(hir)],
        HirKind::Alternation(branches) => {
            vec![union(branches.iter().map(best))]
        }
        HirKind::Concat(parts) => {
            let tails = (0..parts.len()).map(|first| prefixes(&Hir::concat(parts[first..].to_vec())));
            // The parser turns `^a|^b` into `^(a|b)`. Undoing that lets each branch choose for itself.
            let by_branch = match (&parts[..], parts.last().map(Hir::kind)) {
                ([shared, _], Some(HirKind::Alternation(branches))) => {
                    union(branches.iter().map(|branch| best(&Hir::concat(vec![shared.clone(), branch.clone()]))))
                }
                _ => None,
            };
            parts.iter().map(best).chain(tails).chain([by_branch]).collect()
        }
        _ => vec![prefixes(hir)],
    };
    candidates.into_iter().flatten().min_by_key(|set| (cost(set), std::cmp::Reverse(set[0].len())))
}

fn union(sets: impl Iterator<Item = Option<Set>>) -> Option<Set> {
    Some(sets.collect::<Option<Vec<Set>>>()?.concat())
}

fn prefixes(hir: &Hir) -> Option<Set> {
    let found = Extractor::new()
        .limit_total(MAX_ALTERNATIVES)
        .limit_literal_len(MAX_BYTES)
        .limit_class(26)
        .limit_repeat(8)
        .extract(hir);
    let set: Set = found.literals()?.iter().map(|literal| literal.as_bytes().to_vec()).collect();
    (!set.is_empty() && set.iter().all(|literal| literal.len() >= MIN_BYTES)).then_some(set)
}

/// A guess at how often the set occurs in logs. Words that fill every log say little however long they are.
fn cost(set: &Set) -> u64 {
    const COMMON: [&str; 11] = [
        "error",
        "Error",
        "warning",
        "ailed",
        "not found",
        ": No such file or directory",
        "such file",
        "include",
        "/usr/",
        "fatal ",
        "CMake ",
    ];
    let one = |literal: &Vec<u8>| {
        let common = COMMON.iter().filter(|word| memchr::memmem::find(literal, word.as_bytes()).is_some());
        let repeats = literal.windows(2).filter(|pair| pair[0] == pair[1]).count();
        let anchors = 3 * usize::from(literal.contains(&b'\n'));
        let telling = (literal.len() + anchors - repeats).saturating_sub(common.map(|word| word.len() * 2 / 3).sum());
        // One literal of the least length makes the prefilter look at every byte.
        if literal.len() == MIN_BYTES { 1u64 << 32 } else { 1 << (ENOUGH_BYTES - telling.min(ENOUGH_BYTES)) }
    };
    set.iter().map(one).sum()
}

/// How many bytes of fixed text every match holds.
pub(super) fn fixed_bytes(hir: &Hir) -> u32 {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len() as u32,
        HirKind::Capture(group) => fixed_bytes(&group.sub),
        HirKind::Repetition(repeat) => fixed_bytes(&repeat.sub) * repeat.min.min(1),
        HirKind::Concat(parts) => parts.iter().map(fixed_bytes).sum(),
        HirKind::Alternation(branches) => branches.iter().map(fixed_bytes).min().unwrap_or(0),
        _ => 0,
    }
}

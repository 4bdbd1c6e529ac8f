//! Compares a library's releases, and keeps the keys whose coming or going is certain and of use.

use crate::declarations::innermost;
use crate::library::Library;
use crate::ordinary::{self, Dictionary};
use crate::survey::{Has, Survey};
use std::collections::{BTreeMap, BTreeSet};

/// Each key with its bits: a 0 or 1 for each release, oldest first. A key with a `?` there is not for the index.
pub fn history(id: &str, library: &Library, surveys: &[Survey], dictionary: &Dictionary) -> BTreeMap<String, String> {
    let keys: BTreeSet<_> = surveys.iter().flat_map(Survey::keys).collect();
    let prefixes = ordinary::prefixes(&keys);
    let keys = keys.iter().filter(|key| library.underscores || !innermost(key).starts_with('_'));
    let keys = keys.filter(|key| !dictionary.is_ordinary(key, id, &prefixes));
    let rows = keys.map(|key| (key.clone(), bits(key, surveys)));
    rows.filter(|(key, bits)| bits.contains('?') || is_wanted(bits, library) && !follows_its_scope(key, bits, surveys))
        .collect()
}

fn bits(key: &str, surveys: &[Survey]) -> String {
    let bit = |survey: &Survey| match survey.has(key) {
        Has::No => '0',
        Has::Perhaps => '?',
        Has::Yes => '1',
    };
    surveys.iter().map(bit).collect()
}

fn is_wanted(bits: &str, library: &Library) -> bool {
    let flickers = bits.trim_matches('0').contains('0') || bits.contains("010");
    bits.contains('0') && !(library.steady && flickers)
}

/// Where a member comes and goes with its class, the compiler complains of the class.
fn follows_its_scope(key: &str, bits: &str, surveys: &[Survey]) -> bool {
    key.split_once("::")
        .is_some_and(|(scope, _)| surveys.iter().zip(bits.chars()).all(|(s, bit)| s.has_scope(scope) == (bit == '1')))
}

#[cfg(test)]
mod tests;

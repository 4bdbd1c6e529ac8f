//! Tells the names that are more likely a user's own than a library's.

use anyhow::Result;
use buildlore_indexer::apt::{Apt, Lists};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

/// Other words of two letters are mostly abbreviations, which libraries use as prefixes (`av`, `cu`).
const SHORT_WORDS: [&str; 10] = ["as", "at", "by", "id", "in", "is", "no", "of", "on", "to"];

/// So many names that start alike show a prefix of the library, even if it is a word (`ENGINE_`).
const PREFIXED_NAMES: usize = 40;

pub struct Dictionary(HashSet<String>);

impl Dictionary {
    pub fn fetch(cache: &Path) -> Result<Self> {
        let folder = Apt::open(cache, "bookworm", Lists::Packages)?.unpack("wamerican")?;
        Ok(Self::new(&std::fs::read_to_string(folder.join("usr/share/dict/american-english"))?))
    }

    pub fn new(words: &str) -> Self {
        Self(words.lines().filter(|word| word.len() > 2).chain(SHORT_WORDS).map(str::to_owned).collect())
    }

    /// A bare name is ordinary if it is very short, or is up to three English words that start with neither the
    /// library's id (`hipDeviceGet`) nor one of its prefixes. So is a header with no folder whose stem is such a name.
    pub fn is_ordinary(&self, key: &str, id: &str, prefixes: &HashSet<&str>) -> bool {
        if key.contains(['/', ':']) || prefix(key).is_some_and(|prefix| prefixes.contains(prefix)) {
            return false;
        }
        let name = key.strip_prefix('<').map_or(key, |header| header.split('.').next().unwrap_or(header));
        let words = words(name);
        let is_english = words.len() <= 3 && words.iter().all(|word| self.0.contains(word));
        name.len() < 4 || is_english && words.first().is_none_or(|word| word != id)
    }
}

pub fn prefixes(keys: &BTreeSet<String>) -> HashSet<&str> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for prefix in keys.iter().filter_map(|key| prefix(key)) {
        *counts.entry(prefix).or_default() += 1;
    }
    counts.into_iter().filter(|&(_, count)| count >= PREFIXED_NAMES).map(|(prefix, _)| prefix).collect()
}

/// Short ones are left to the dictionary, which tells `SET_` from `SSL_`.
fn prefix(key: &str) -> Option<&str> {
    key.split_once('_').map(|(prefix, _)| prefix).filter(|prefix| prefix.len() > 4)
}

/// Splits at underscores and where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push('_');
        }
        spaced.push(letter.to_ascii_lowercase());
        previous = letter;
    }
    spaced.split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_and_short_names_are_ordinary() {
        let dictionary = Dictionary::new("av\ntrue\nstatus\nhip\ndevice\nget\nfree\nparser");
        let keys = (0..PREFIXED_NAMES).map(|number| format!("DEVICE_{number}")).chain(["STATUS_A".into()]).collect();
        let prefixes = prefixes(&keys);
        for key in ["min", "TRUE", "Status", "getDeviceStatus", "IS_FREE", "STATUS_FREE", "<parser.h>"] {
            assert!(dictionary.is_ordinary(key, "hip", &prefixes), "{key}");
        }
        for key in [
            "hipDeviceGet",
            "DEVICE_free",
            "av_free",
            "R_Free",
            "Calloc",
            "Device::get",
            "<sys/parser.h>",
            "<longintrepr.h>",
        ] {
            assert!(!dictionary.is_ordinary(key, "hip", &prefixes), "{key}");
        }
    }
}

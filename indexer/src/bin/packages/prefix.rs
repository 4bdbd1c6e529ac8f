//! Shortens the symbol index: the symbols that share a prefix which only one library has become one row.

use crate::names::{Spread, letters};
use crate::rank::Index;
use crate::symbol::Library;
use std::collections::BTreeMap;

/// How many public symbols a prefix must stand for.
const FAMILY: usize = 6;

/// A prefix made of words that this many projects use as file names is generic, unless it stands for a large family.
const COMMON_PREFIX: u32 = 4;
const LARGE_FAMILY: usize = 150;

/// A symbol that this many projects use as a file name is generic.
const COMMON_SYMBOL: u32 = 20;

/// The libraries that export one symbol, best first, and those of them that declare it.
#[derive(Default)]
struct Owners<'a> {
    all: Vec<&'a str>,
    public: Vec<&'a str>,
}

/// The libraries come best first.
pub fn fold(libraries: &[Library], words: &Spread) -> Index {
    let mut symbols = BTreeMap::<&str, Owners>::new();
    for library in libraries {
        for (symbol, public) in &library.symbols {
            let owners = symbols.entry(symbol).or_default();
            owners.all.push(&library.name);
            if *public && !owners.public.contains(&library.name.as_str()) {
                owners.public.push(&library.name);
            }
        }
    }
    let mut families = BTreeMap::new();
    let mut index = Index::new();
    for (symbol, owners) in symbols.iter().filter(|(_, owners)| !owners.public.is_empty()) {
        let family = prefixes(symbol).find_map(|prefix| {
            let shared = families.entry(prefix).or_insert_with(|| shared_by(&symbols, prefix, words));
            shared.clone().map(|shared| (format!("{prefix}*"), shared))
        });
        if let Some((key, names)) =
            family.or_else(|| is_telling(symbol, owners, words).then(|| ((*symbol).to_owned(), owners.public.clone())))
        {
            index.insert(key, names[..names.len().min(3)].join(" "));
        }
    }
    index
}

/// A common word, such as `dispatch`, is more likely the project's own function. Not so `log` or `crc32`.
fn is_telling(symbol: &str, owners: &Owners, words: &Spread) -> bool {
    owners.public[0] == "m" || symbol.contains(|c: char| c.is_ascii_digit()) || words.projects(symbol) < COMMON_SYMBOL
}

/// The prefixes that end with a word, shortest first. Without an underscore one word is too weak, so
/// `xmlParse` is one and `xml` is not.
fn prefixes(symbol: &str) -> impl Iterator<Item = &str> {
    let bytes = symbol.as_bytes();
    let mut words = 0;
    (2..bytes.len()).filter_map(move |end| {
        let (before, after) = (bytes[end - 1], bytes[end]);
        let underscore = before == b'_' && after != b'_' && end > 2;
        let hump = after.is_ascii_uppercase()
            && (before.is_ascii_lowercase() || bytes.get(end + 1).is_some_and(u8::is_ascii_lowercase))
            && before != b'_';
        words += usize::from(underscore || hump);
        let acronym = end >= 3 && bytes[..end].iter().all(|byte| !byte.is_ascii_lowercase());
        (underscore || hump && (words > 1 || acronym)).then(|| &symbol[..end])
    })
}

/// The libraries that have all of a prefix's public symbols, if the best is the same for each and no other library
/// exports anything else with that prefix. Accidental exports count: they show that a prefix is a common word.
fn shared_by<'a>(symbols: &BTreeMap<&'a str, Owners<'a>>, prefix: &'a str, words: &Spread) -> Option<Vec<&'a str>> {
    let family =
        || symbols.range(prefix..).take_while(|(symbol, _)| symbol.starts_with(prefix)).map(|(_, owners)| owners);
    let public = || family().filter(|owners| !owners.public.is_empty());
    let mut shared = public().next()?.public.clone();
    let best = shared[0];
    let alone =
        family().all(|owners| owners.all.contains(&best) && owners.public.first().is_none_or(|one| *one == best));
    shared.retain(|name| public().all(|owners| owners.public.contains(name)));
    let is_common =
        |word: &str| words.projects(&word.to_lowercase()) >= COMMON_PREFIX && letters(best) != letters(word);
    let generic = prefix.split('_').filter(|word| !word.is_empty()).all(is_common);
    (alone && public().count() >= if generic { LARGE_FAMILY } else { FAMILY }).then_some(shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(libraries: &[Library]) -> Index {
        let mut words = Spread::default();
        ["a", "b", "c", "d"].into_iter().for_each(|source| words.add("item", source));
        super::fold(libraries, &words)
    }

    #[test]
    fn a_common_word_is_no_prefix() {
        assert!(!fold(&[library("menu", "item_", 9, true)]).contains_key("item_*"));
    }

    fn library(name: &str, prefix: &str, count: usize, public: bool) -> Library {
        Library { name: name.into(), symbols: (0..count).map(|n| (format!("{prefix}f{n}"), public)).collect() }
    }

    #[test]
    fn a_prefix_of_one_library_becomes_one_row() {
        let index =
            fold(&[library("kit", "kit_", 9, true), library("kit_mt", "kit_", 9, true), library("b", "b_", 1, true)]);
        assert_eq!(index, Index::from([("kit_*".into(), "kit kit_mt".into()), ("b_f0".into(), "b".into())]));
    }

    #[test]
    fn a_prefix_that_another_library_leaks_stays_as_whole_names() {
        let index = fold(&[library("kit", "log_", 9, true), library("other", "log_x", 1, false)]);
        assert_eq!(Vec::from_iter(index.into_keys()), Vec::from_iter((0..9).map(|n| format!("log_f{n}"))));
    }

    #[test]
    fn prefixes_end_with_a_word() {
        assert_eq!(Vec::from_iter(prefixes("nc_get_var")), ["nc_", "nc_get_"]);
        assert_eq!(Vec::from_iter(prefixes("xmlParseFile")), ["xmlParse"]);
        assert_eq!(Vec::from_iter(prefixes("TIFFOpen")), ["TIFF"]);
    }
}

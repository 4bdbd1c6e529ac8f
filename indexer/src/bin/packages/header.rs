//! `header.tsv`: a header as `#include` names it. A key that ends in `/` stands for all beneath that folder.

use crate::alternatives::Links;
use crate::debian::{self, Debian, is_language_library};
use crate::include::{Evidence, Headers};
use crate::names::{base, letters};
use crate::rank::{Claims, Index, Place, first};
use crate::release::Release;
use crate::vocabulary::Vocabulary;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

pub fn flagged_folders(debian: &Debian) -> Result<BTreeSet<String>> {
    let mut folders = BTreeSet::new();
    for (package, root) in debian.unpack(debian::libraries(&debian.release))? {
        for path in package.files.iter().filter(|path| path.ends_with(".pc")) {
            folders.extend(crate::pkgconfig::include_folders(&debian::read(&root, path)));
        }
    }
    Ok(folders)
}

pub fn index(releases: &[&Release], links: &Links, evidence: &Evidence, vocabulary: &Vocabulary) -> Index {
    let mut claims = Claims::default();
    let mut foldable = BTreeMap::<String, bool>::new();
    for release in releases {
        let names = names_by_source(release);
        for package in release.packages.values().filter(|package| !is_language_library(package)) {
            let headers = Headers { package, names: &names[package.source.as_str()], evidence, vocabulary };
            let paths = package.files.iter().map(String::as_str).chain(links.made_by(release, package));
            for (key, place) in headers.keys(paths) {
                claims.add(release, key, package, place);
                // A list of files shows a link to a folder, such as `/usr/include/mysql`, like a header.
                let maybe_folder = place == Place::Default && !key.contains(['.', '/']);
                if maybe_folder && headers.may_own(key, place) {
                    claims.add(release, &format!("{key}/"), package, place);
                }
                for (end, _) in key.match_indices('/') {
                    *foldable.entry(key[..=end].to_owned()).or_insert(true) &= headers.may_own(&key[..end], place);
                }
            }
        }
    }
    let mut index = fold(claims.finish(), |folder| foldable.get(folder) == Some(&true));
    trim(&mut index, releases);
    index
}

/// What each source and its packages, libraries and pkg-config modules are called.
fn names_by_source(release: &Release) -> BTreeMap<&str, BTreeSet<String>> {
    let mut names = BTreeMap::<_, BTreeSet<_>>::new();
    for package in release.packages.values() {
        let files = package.files.iter().map(|path| base(path));
        let linked =
            files.filter_map(|file| file.strip_suffix(".pc").or(file.strip_suffix(".so").filter(|_| package.is_dev())));
        let own = [package.name.trim_end_matches("-dev"), &package.source].into_iter().chain(linked);
        names.entry(package.source.as_str()).or_default().extend(own.map(letters));
    }
    names
}

/// Replaces the keys beneath a folder by one key, where nine in ten have the same best package. The others stay.
fn fold(mut index: Index, foldable: impl Fn(&str) -> bool) -> Index {
    let mut folders = BTreeMap::<String, BTreeMap<&str, usize>>::new();
    for (key, value) in &index {
        for (end, _) in key.match_indices('/') {
            *folders.entry(key[..=end].to_owned()).or_default().entry(value).or_default() += 1;
        }
    }
    let mut owned = Index::new();
    let is_covered = |owned: &Index, key: &str, value: &str| find(owned, key).is_some_and(|x| first(x) == first(value));
    for (folder, values) in folders.iter().filter(|(folder, _)| foldable(folder)) {
        let Some((commonest, _)) = values.iter().max_by_key(|(_, count)| **count) else { continue };
        let alike: usize = values.iter().filter(|(value, _)| first(value) == first(commonest)).map(|(_, n)| n).sum();
        let total: usize = values.values().sum();
        if total > 1 && alike * 10 >= total * 9 && !is_covered(&owned, folder, commonest) {
            owned.insert(folder.clone(), (*commonest).to_owned());
        }
    }
    index.retain(|key, value| !is_covered(&owned, key, value));
    index.extend(owned);
    index
}

/// Limits each package's rows by its usage, since a few put thousands of headers in one folder. Folders and short names
/// stay, and so does a key without which a folder would answer for the wrong package.
fn trim(index: &mut Index, releases: &[&Release]) {
    let mut keys: Vec<_> = index.keys().cloned().collect();
    keys.sort_by_key(|key| (!key.ends_with('/'), key.matches('/').count(), key.len()));
    let mut used = BTreeMap::<String, u32>::new();
    for key in keys {
        let name = first(&index[&key]);
        let usage = releases.iter().filter_map(|release| Some(release.packages.get(name)?.usage)).max().unwrap_or(0);
        let count = used.entry(name.to_owned()).or_default();
        *count += 1;
        let shadowed = key.trim_end_matches('/').rfind('/').is_some_and(|end| find(index, &key[..=end]).is_some());
        if *count > 20 + 10 * usage.min(500) && !shadowed {
            index.remove(&key);
        }
    }
}

/// Looks a header up: the whole name, then each shorter folder.
pub fn find<'a>(index: &'a Index, key: &str) -> Option<&'a String> {
    index.get(key).or_else(|| key.rmatch_indices('/').find_map(|(end, _)| index.get(&key[..=end])))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The index of packages given as `name, demand, files under /usr/include`.
    fn index_of(rows: &[(&str, u32, &str)]) -> Index {
        let paths = |files: &str| files.split(' ').map(|file| format!("usr/include/{file} ")).collect::<String>();
        let files: Vec<_> = rows.iter().map(|row| paths(row.2)).collect();
        let rows: Vec<_> = rows.iter().zip(&files).map(|(row, files)| (row.0, row.0, row.1, "", &files[..])).collect();
        let release = Release::example(12, &rows);
        index(&[&release], &Links::default(), &Evidence::default(), &Vocabulary::of(&[&release]))
    }

    fn best<'a>(index: &'a Index, key: &str) -> Option<&'a str> {
        find(index, key).map(|value| first(value))
    }

    #[test]
    fn a_versioned_folder_is_an_include_folder() {
        let index = index_of(&[("libkit-dev", 5, "kit-2.0/kitobject.h kit-2.0/kitio/a.h kit-2.0/kitio/b.h")]);
        assert_eq!(Vec::from_iter(index.into_keys()), ["kit-2.0/", "kitio/", "kitobject.h"]);
    }

    #[test]
    fn in_any_other_folder_only_a_namesake_loses_its_path() {
        let index = index_of(&[("libkit-dev", 5, "kit/kit_net.h kit/zlib.h")]);
        assert_eq!((best(&index, "kit_net.h"), best(&index, "zlib.h")), (Some("libkit-dev"), None));
    }

    #[test]
    fn a_name_that_many_projects_have_needs_a_much_used_package() {
        let others: Vec<_> = ('a'..='m').map(|c| (c.to_string(), format!("{c}/config.h {c}/core/x.h"))).collect();
        let with = |row| index_of(&others.iter().map(|(a, b)| (&a[..], 0, &b[..])).chain([row]).collect::<Vec<_>>());
        assert_eq!(best(&with(("rare-dev", 1, "config.h")), "config.h"), None);
        assert_eq!(best(&with(("libc-dev", 900, "config.h")), "config.h"), Some("libc-dev"));
        assert_eq!(best(&with(("kit-dev", 900, "kit-2.0/config.h")), "config.h"), None);
        assert_eq!(best(&with(("kit-dev", 10, "core/a.h core/b.h")), "core/mine.h"), None);
    }

    #[test]
    fn a_folder_keeps_the_keys_of_its_other_owners() {
        let many = Vec::from_iter((0..9).map(|n| format!("gfx/h{n}.h"))).join(" ");
        let index = index_of(&[("main-dev", 5, &many), ("extra-dev", 5, "gfx/extra.h")]);
        assert_eq!(index.len(), 2);
        assert_eq!((best(&index, "gfx/new.h"), best(&index, "gfx/extra.h")), (Some("main-dev"), Some("extra-dev")));
    }

    #[test]
    fn the_toolchain_owns_no_folder() {
        let index = index_of(&[("libc-dev", 30_000, "sys/stat.h sys/time.h")]);
        assert_eq!((best(&index, "sys/stat.h"), best(&index, "sys/event.h")), (Some("libc-dev"), None));
    }
}

//! `library.tsv`: the name after `-l`. `soname.tsv`: the file that the loader asks for.

use crate::alternatives::Links;
use crate::debian::is_language_library;
use crate::names::{base, under_lib};
use crate::rank::{Claims, Index, Place};
use crate::release::{Package, Release};

pub fn libraries(releases: &[&Release], links: &Links) -> Index {
    let mut claims = Claims::default();
    for release in releases {
        for (package, path) in release.files().chain(links.of(release)) {
            if let Some((name, place)) = linkable(package, path) {
                // A library with no version in its name is in the runtime package, but a build needs headers too.
                let mut parents = package.parents.iter().map(|name| &release.packages[name]);
                let dev =
                    parents.find(|parent| !package.is_dev() && parent.is_dev() && parent.source == package.source);
                claims.add(release, name, dev.unwrap_or(package), place);
            }
        }
    }
    claims.retain(|_, package| package.is_dev() || package.demand > 0);
    claims.limit(|package| 4 + 8 * package.usage.min(40));
    claims.finish()
}

pub fn linkable<'a>(package: &Package, path: &'a str) -> Option<(&'a str, Place)> {
    let below = under_lib(path)?;
    let name = base(below).strip_prefix("lib")?;
    let name = name.strip_suffix(".so").or_else(|| name.strip_suffix(".a")).filter(|name| !name.is_empty())?;
    match below.matches('/').count() {
        0 => Some((name, Place::Default)),
        // Elsewhere, a library is a plug-in or private, unless a development package that is in use ships it.
        1..=3 if package.is_dev() && package.usage >= 5 && !is_language_library(package) => Some((name, Place::Nested)),
        _ => None,
    }
}

pub fn sonames(releases: &[&Release]) -> Index {
    let mut claims = Claims::default();
    for release in releases {
        for package in release.packages.values() {
            for (name, place) in loadable(package) {
                // The loader needs this very package, and none of the tools or headers in front of it.
                claims.add_exactly(release, name, package, place);
            }
        }
    }
    claims.retain(|_, package| package.usage > 0 || package.parents.len() > 1);
    claims.limit(|package| 3 + 3 * package.usage.min(20));
    claims.finish()
}

/// A soname is a link beside the real file, whose name is longer: `libz.so.1` and `libz.so.1.3.1`. A file with no link
/// to it has the soname itself.
fn loadable(package: &Package) -> Vec<(&str, Place)> {
    let shared = |path: &&str| match base(path).split_once(".so") {
        Some((stem, "")) => stem.starts_with("lib") && !package.is_dev() && !path.contains('/'),
        Some((_, version)) => version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'),
        None => false,
    };
    let paths: Vec<_> = package.files.iter().filter_map(|path| under_lib(path)).filter(shared).collect();
    let is_real_file = |path: &str| {
        let group = || paths.iter().filter(|other| other.split(".so").next() == path.split(".so").next());
        let is_link = |other: &&str| other.len() < path.len() && !other.ends_with(".so");
        group().all(|other| other.len() <= path.len()) && group().any(is_link)
    };
    let placed = paths.iter().filter_map(|path| match path.matches('/').count() {
        0 => Some((*path, Place::Default)),
        // BLAS and the like keep each implementation in a folder, and link one into place.
        1 if package.name.starts_with("lib") && package.usage >= 20 => Some((*path, Place::Nested)),
        _ => None,
    });
    placed.filter(|(path, _)| !is_real_file(path)).map(|(path, place)| (base(path), place)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_soname_is_the_link_and_not_the_real_file() {
        let files =
            "usr/lib/liba.so.1 usr/lib/liba.so.1.0 usr/lib/liba.so.1.0.4 usr/lib/libb.so.6 usr/lib/libb.so.6-gdb.py";
        let release = Release::example(12, &[("liba1", "a", 1, "", files)]);
        assert_eq!(Vec::from_iter(sonames(&[&release]).into_keys()), ["liba.so.1", "liba.so.1.0", "libb.so.6"]);
    }

    #[test]
    fn a_plug_in_is_no_library() {
        let rows = [
            ("player", "player", 9, "", "usr/lib/x86_64-linux-gnu/player/libogg.so"),
            ("libh-dev", "h", 9, "", "usr/lib/x86_64-linux-gnu/h/serial/libh.so usr/lib/libh_extra.a"),
        ];
        let index = libraries(&[&Release::example(12, &rows)], &Links::default());
        assert_eq!(Vec::from_iter(index.into_keys()), ["h", "h_extra"]);
    }
}

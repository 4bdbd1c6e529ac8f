//! `symbol.tsv`: a C symbol to the `-l` names of up to three libraries that define it, best first. A key that ends in
//! `*` stands for every symbol with that prefix.

use crate::debian::{self, Debian, runtimes};
use crate::exports;
use crate::library::linkable;
use crate::names::{Spread, base, letters};
use crate::rank::{Index, Place};
use crate::release::Package;
use anyhow::Result;
use buildlore_indexer::apt::Apt;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

pub struct Library {
    pub name: String,
    /// Every C symbol that it exports, and whether it is meant for users.
    pub symbols: BTreeMap<String, bool>,
}

/// `old_glibc` is a release from before glibc 2.34, which moved `libpthread`, `libdl` and `librt` into `libc`. Only
/// with such a glibc can their symbols be missing.
pub fn index(debian: &Debian, old_glibc: &Apt, words: &Spread) -> Result<Index> {
    let mut libraries = glibc(old_glibc)?;
    libraries.extend(most_wanted(debian)?);
    let mut index = crate::prefix::fold(&libraries, words);
    // Every program is linked with libc, so no flag brings in one of its symbols.
    index.retain(|_, value| value.split(' ').next() != Some("c"));
    Ok(index)
}

fn glibc(apt: &Apt) -> Result<Vec<Library>> {
    let (dev, runtime) = (apt.unpack("libc6-dev")?, apt.unpack("libc6")?.join("lib/x86_64-linux-gnu"));
    let mut declared = HashSet::new();
    exports::collect_words(&dev, &mut declared)?;
    let sonames = [("c", 6), ("m", 6), ("pthread", 0), ("dl", 2), ("rt", 1), ("util", 1), ("resolv", 2), ("anl", 1)];
    let read = |(name, version): (&str, u8)| {
        let exported = exports::dynamic(&runtime.join(format!("lib{name}.so.{version}")))?;
        // <math.h> declares `sqrtf` and `sqrtl` by pasting a letter to `sqrt`.
        let pasted = |symbol: &str| symbol.strip_suffix(['f', 'l']).is_some_and(|stem| declared.contains(stem));
        let public = |symbol: &str| declared.contains(symbol) || pasted(symbol);
        Ok(Library {
            name: name.into(),
            symbols: exported.into_iter().map(|one| (one.clone(), public(&one))).collect(),
        })
    };
    sonames.into_iter().map(read).collect()
}

/// The libraries of the most wanted development packages, best first.
fn most_wanted(debian: &Debian) -> Result<Vec<Library>> {
    let release = &debian.release;
    let mut packages = debian::libraries(release);
    packages.retain(|package| package.source != "glibc" && !shared_objects(package).is_empty());
    packages.sort_by_key(|package| Reverse(release.demand(package)));
    debian.unpack(packages.iter().flat_map(|package| runtimes(release, package)).collect())?;
    let mut libraries = Vec::new();
    for (package, root) in debian.unpack(packages)? {
        let mut declared = HashSet::new();
        exports::collect_words(&root, &mut declared)?;
        let runtimes = debian.unpack(runtimes(release, package))?;
        // Of several names for one file, the first is kept.
        let mut seen = BTreeSet::new();
        let real = |(name, path)| Some((name, real_file(&root, path, &runtimes)?));
        let mut files = Vec::from_iter(shared_objects(package).into_iter().filter_map(real));
        files.retain(|(_, file)| seen.insert(file.clone()));

        for (name, file) in files {
            let public = |symbol: String| (symbol.clone(), is_public(&symbol, &declared));
            libraries.push(Library {
                name: name.into(),
                symbols: exports::dynamic(&file)?.into_iter().map(public).collect(),
            });
        }
    }
    Ok(libraries)
}

/// A package's `-l` names with their paths. Plain names are first, and among them the package's own, then the shortest.
fn shared_objects(package: &Package) -> Vec<(&str, &str)> {
    let paths = package.files.iter().filter(|path| path.ends_with(".so"));
    let mut found: Vec<_> = paths.filter_map(|path| Some((linkable(package, path)?, path.as_str()))).collect();
    // The sanitizers and the like, which the compiler links by itself, wrap other libraries' functions.
    found.retain(|((_, place), _)| *place == Place::Default || !package.is_toolchain());
    let own = letters(package.name.trim_end_matches("-dev"));
    found.sort_by_key(|((name, _), _)| (name.contains('-'), letters(name) != own, name.len(), *name));
    found.into_iter().map(|((name, _), path)| (name, path)).collect()
}

/// The shared object behind a development link. The link is followed by name, since it leads into another package.
fn real_file(root: &Path, path: &str, runtimes: &[(&Package, PathBuf)]) -> Option<PathBuf> {
    let mut link = root.join(path);
    for _ in 0..4 {
        let Ok(target) = link.read_link() else { break };
        link = link.with_file_name(target.file_name()?);
    }
    let stem = format!("{}.so", link.file_name()?.to_str()?.split(".so").next()?);
    let mut folders = Vec::from_iter(link.parent().map(Path::to_owned));
    for (package, root) in runtimes {
        let paths = package.files.iter().filter(|path| path.starts_with("usr/lib/") && base(path).starts_with("lib"));
        folders.extend(paths.filter_map(|path| root.join(path).parent().map(Path::to_owned)));
    }
    folders.dedup();
    folders.iter().find_map(|folder| {
        let files = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let named = files.filter(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&stem)));
        named.filter(|file| !file.is_symlink() && is_elf(file)).min()
    })
}

fn is_elf(file: &Path) -> bool {
    let mut magic = [0; 4];
    std::fs::File::open(file).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic)).is_ok()
        && magic == *b"\x7fELF"
}

/// Libraries export helpers by accident. A symbol is meant for users if a header names it, perhaps without the version
/// that a macro appends or in two parts that a macro joins, or if it is a Fortran routine, which needs no header.
fn is_public(symbol: &str, declared: &HashSet<String>) -> bool {
    let unversioned = symbol.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('_');
    let fortran = symbol.strip_suffix('_').is_some_and(|name| {
        name.len() > 3 && !name.contains(char::is_uppercase) && !name.starts_with('_') && !name.ends_with('_')
    });
    let joined = symbol.find('_').map(|at| symbol.split_at(at + 1));
    declared.contains(symbol)
        || fortran
        || joined.is_some_and(|(start, rest)| start.len() > 3 && declared.contains(start) && declared.contains(rest))
        || unversioned.is_some_and(|name| declared.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_is_public_if_it_is_declared_or_fortran() {
        let declared = HashSet::from(["kit_open", "fft_", "execute"].map(str::to_owned));
        for name in ["kit_open", "kit_open_76", "fft_execute", "dgemm_"] {
            assert!(is_public(name, &declared), "{name}");
        }
        for name in ["xmalloc", "_init_", "fft_inner", "kit_execute"] {
            assert!(!is_public(name, &declared), "{name}");
        }
    }
}

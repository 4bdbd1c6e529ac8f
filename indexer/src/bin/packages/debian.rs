//! Loads a release with the files of its packages.
//!
//! The files come from the archive's `Contents` list: a path, blanks, and `section/package` names with commas between.
//! Where a mirror's list fails apt's check, the newer release is estimated instead: see `estimate`.

use crate::release::{Package, Release};
use anyhow::Result;
use buildlore_indexer::apt::{Apt, Lists};
use buildlore_indexer::command::run;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

pub struct Debian {
    pub release: Release,
    pub apt: Apt,
}

/// How many packages that the older release lacks are read for an estimate.
const NEW_PACKAGES: usize = 600;

/// Packages that install more KiB than this are not worth a download for a few names.
pub const LARGE: u32 = 150_000;

impl Debian {
    pub fn load(cache: &Path, suite: &str, number: u8) -> Result<Self> {
        let mut debian = Self::without_files(Apt::open(cache, suite, Lists::All)?, number)?;
        for (name, files) in parse_contents(&debian.apt.list("Contents-deb")?) {
            if let Some(package) = debian.release.packages.get_mut(name) {
                package.files = Rc::new(files);
            }
        }
        Ok(debian)
    }

    /// Loads a release without its `Contents`. The most used libraries and new or reshaped packages are downloaded and
    /// listed; any other package is taken to have the files that it had in the older release.
    pub fn estimate(cache: &Path, suite: &str, number: u8, older: &Release) -> Result<Self> {
        let mut debian = Self::without_files(Apt::open(cache, suite, Lists::Sources)?, number)?;
        let release = &mut debian.release;
        carry_over(older, release);
        let is_new = |package: &Package| package.files.is_empty() && !older.packages.contains_key(&package.name);
        let mut wanted = release.top(NEW_PACKAGES, |package| {
            let worth_it = is_new(package) && !is_language_library(package) && package.size < 3 * LARGE;
            if worth_it { package.usage.min(50) + 5 * release.demand(package) } else { 0 }
        });
        wanted.extend(libraries(release).into_iter().flat_map(|dev| runtimes(release, dev).into_iter().chain([dev])));
        // A package whose size changed this much was split or merged.
        wanted.extend(release.packages.values().filter(|package| {
            let before = older.packages.get(&package.name).map_or(package.size, |before| before.size);
            let changed = before.max(package.size) > 4 * before.min(package.size);
            changed && package.usage >= 10 && package.size < LARGE && !is_language_library(package)
        }));
        let names: BTreeSet<_> = wanted.iter().map(|package| package.name.clone()).collect();
        let debs = debian.apt.download(&names.iter().map(String::as_str).collect::<Vec<_>>())?;
        for (name, deb) in names.iter().zip(debs) {
            release.edit(name).files = Rc::new(list(&deb)?);
        }
        drop_moved_files(release, &names);
        Ok(debian)
    }

    fn without_files(apt: Apt, number: u8) -> Result<Self> {
        Ok(Self { release: Release::parse(number, &apt.list("Packages")?, &apt.list("Sources")?), apt })
    }

    /// Each package with the folder that it is unpacked in.
    pub fn unpack<'a>(&self, packages: Vec<&'a Package>) -> Result<Vec<(&'a Package, PathBuf)>> {
        self.apt.download(&packages.iter().map(|package| package.name.as_str()).collect::<Vec<_>>())?;
        packages.into_iter().map(|package| Ok((package, self.apt.unpack(&package.name)?))).collect()
    }
}

/// The development packages that are read in full: the most wanted of all, and the most wanted by scientific sources.
pub fn libraries(release: &Release) -> Vec<&Package> {
    let fits = |package: &Package| {
        package.is_dev() && !package.transitional && !is_language_library(package) && package.size < LARGE
    };
    let mut all = release.top(380, |package| if fits(package) { package.demand } else { 0 });
    all.extend(release.top(120, |package| if fits(package) { package.scientific_demand } else { 0 }));
    // An unversioned package may be an empty shell around the one with the files.
    let behind = all.iter().filter(|package| package.size < 100).flat_map(|package| &package.depends);
    let behind: Vec<_> = behind.map(|name| &release.packages[name]).filter(|package| fits(package)).collect();
    all.extend(behind);
    all.sort_by_key(|package| &package.name);
    all.dedup_by_key(|package| &package.name);
    all
}

/// The dependencies that may hold what a development package's links point to.
pub fn runtimes<'a>(release: &'a Release, package: &Package) -> Vec<&'a Package> {
    let depends = package.depends.iter().map(|name| &release.packages[name]);
    let is_library = |one: &Package| one.name.contains("lib") && !one.is_dev() && one.size < LARGE;
    depends.filter(|one| one.source == package.source && is_library(one)).collect()
}

/// Libraries of languages whose builds fetch their own dependencies, and which ship nothing that is indexed.
pub fn is_language_library(package: &Package) -> bool {
    let starts = ["librust-", "golang-github-", "golang-golang-", "libghc-", "node-", "r-cran-", "r-bioc-", "ruby-"];
    starts.iter().any(|start| package.name.starts_with(start))
        || ["-java", "-ocaml", "-ocaml-dev"].iter().any(|end| package.name.ends_with(end))
        || package.name.starts_with("golang-") && package.name.ends_with("-dev")
}

/// A file's text, or nothing if it is a link, which may point out of the unpacked package.
pub fn read(root: &Path, path: &str) -> String {
    let path = root.join(path);
    let bytes = if path.is_symlink() { Vec::new() } else { std::fs::read(path).unwrap_or_default() };
    String::from_utf8_lossy(&bytes).into_owned()
}

fn parse_contents(text: &str) -> BTreeMap<&str, Vec<String>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for (path, owners) in text.lines().filter_map(|line| line.rsplit_once(' ')) {
        if let Some(path) = useful(path.trim_end()) {
            for owner in owners.split(',') {
                files.entry(crate::names::base(owner)).or_default().push(path.clone());
            }
        }
    }
    files
}

/// The path as on a merged `/usr`, unless no build could ask for it.
fn useful(path: &str) -> Option<String> {
    let idle = ["doc/", "icons/", "locale/", "man/", "help/", "games/", "cargo/", "gocode/"];
    if path.contains(' ')
        || path.strip_prefix("usr/share/").is_some_and(|rest| idle.iter().any(|x| rest.starts_with(x)))
    {
        return None;
    }
    let merged = ["bin/", "sbin/", "lib/"].iter().any(|folder| path.starts_with(folder));
    Some(if merged { format!("usr/{path}") } else { path.to_owned() })
}

/// The files of a `.deb`. The listing is kept beside it, since making one means decompressing all of it.
fn list(deb: &Path) -> Result<Vec<String>> {
    let kept = deb.with_extension("list");
    if !kept.exists() {
        std::fs::write(&kept, run(Command::new("dpkg-deb").arg("--contents").arg(deb))?)?;
    }
    let listing = std::fs::read_to_string(kept)?;
    let paths = listing.lines().filter(|line| !line.starts_with('d')).filter_map(|line| line.split_once(" ./"));
    Ok(paths.filter_map(|(_, rest)| useful(rest.split(" -> ").next()?.split(" link to ").next()?)).collect())
}

/// Gives each package the files of its older self, or of the package that it was renamed from.
fn carry_over(older: &Release, newer: &mut Release) {
    let names: BTreeSet<_> = newer.packages.keys().cloned().collect();
    for package in newer.packages.values_mut().filter(|package| !package.transitional) {
        let mut former = package.provides.iter().filter(|old| package.replaces.contains(old) && !names.contains(*old));
        let before = older.packages.get(&package.name).or_else(|| former.find_map(|old| older.packages.get(old)));
        package.files = before.map(|before| before.files.clone()).unwrap_or_default();
    }
}

/// A file that a listed package has is no longer in a package of the same source that it replaces.
fn drop_moved_files(release: &mut Release, listed: &BTreeSet<String>) {
    for name in listed {
        let package = &release.packages[name];
        let (source, files, replaced) = (package.source.clone(), package.files.clone(), package.replaces.clone());
        let moved: BTreeSet<_> = files.iter().collect();
        for old in replaced.iter().filter(|old| !listed.contains(*old)) {
            if let Some(old) = release.packages.get_mut(old).filter(|old| old.source == source) {
                Rc::make_mut(&mut old.files).retain(|path| !moved.contains(path));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_are_read_as_on_a_merged_usr() {
        let files = parse_contents("bin/ed    editors/ed,admin/box\nusr/share/doc/ed/x editors/ed\na b   x/ed\n");
        assert_eq!(files, BTreeMap::from([("box", vec!["usr/bin/ed".into()]), ("ed", vec!["usr/bin/ed".into()])]));
    }

    #[test]
    fn an_estimate_follows_renamed_packages_and_moved_files() {
        let older = Release::example(12, &[("liba1", "a", 0, "", "liba.so.1"), ("tool", "t", 0, "", "tool tool.pc")]);
        let list = "Package: liba1t64\nProvides: liba1\nReplaces: liba1\n\nPackage: tool\nSource: t\n\n\
                    Package: tool-dev\nSource: t\nReplaces: tool (<< 2)\n";
        let mut newer = Release::parse(13, list, "");
        carry_over(&older, &mut newer);
        newer.edit("tool-dev").files = Rc::new(vec!["tool.pc".into()]);
        drop_moved_files(&mut newer, &BTreeSet::from(["tool-dev".into()]));
        let files: Vec<_> = newer.files().map(|(package, path)| format!("{} {path}", package.name)).collect();
        assert_eq!(files, ["liba1t64 liba.so.1", "tool tool", "tool-dev tool.pc"]);
    }
}

//! `python-debian.tsv`: an import name to its Debian package. `python.tsv`: to its project on PyPI, where that differs.
//! The name is the top-level one, or has two parts where the first is a namespace that projects share.

use crate::names::{Spread, letters};
use crate::rank::{Claims, Index, Place};
use crate::release::{Package, Release};
use std::collections::{BTreeMap, BTreeSet};

const SITE: &str = "usr/lib/python3/dist-packages/";

/// A module name that this many projects use, at any depth, is generic.
const GENERIC: u32 = 6;

pub struct Indexes {
    pub debian: Index,
    pub pypi: Index,
}

pub fn indexes(releases: &[&Release]) -> Indexes {
    let (mut anywhere, mut on_top) = (Spread::default(), Spread::default());
    for (package, path) in releases.iter().flat_map(|release| release.files()) {
        let Some(rest) = path.strip_prefix(SITE) else { continue };
        rest.split('/').filter_map(module).for_each(|name| anywhere.add(name, &package.source));
        rest.split('/').take(1).filter_map(module).for_each(|name| on_top.add(name, &package.source));
    }
    let mut claims = Claims::default();
    let mut projects = BTreeMap::<String, Vec<_>>::new();
    for release in releases {
        for package in release.packages.values() {
            let project = project(package);
            for name in imports(package, &on_top) {
                let named_after = [Some(package.name.as_str()), project].into_iter().flatten();
                let own = named_after.map(letters).any(|own| own.contains(&letters(&name)));
                let projects_with_it = anywhere.projects(&name);
                if projects_with_it < GENERIC || own && package.usage * 10 >= projects_with_it {
                    claims.add_exactly(release, &name, package, Place::Default);
                    let standing = (package.demand, package.usage, release.number);
                    // An application's modules are not meant for import, and it is often not on PyPI.
                    if package.name.starts_with("python3-") && (own || package.usage > 0) {
                        projects.entry(name).or_default().push((standing, project));
                    }
                }
            }
            for name in split_from_standard_library(package) {
                claims.add(release, name, package, Place::Default);
            }
        }
    }
    claims.retain(|_, package| package.usage > 0 || package.name.starts_with("python3-"));
    claims.limit(|package| 2 + package.usage.min(10));
    let pypi = projects.into_iter().filter_map(|(name, mut owners)| {
        owners.sort();
        let (standing, project) = owners.pop()?;
        let project = project.filter(|_| owners.last().is_none_or(|rival| rival.0 != standing))?;
        (normal(project) != normal(&name)).then(|| (name, project.replace('_', "-")))
    });
    Indexes { debian: claims.finish(), pypi: pypi.collect() }
}

/// The module that a file or folder is: `a` for `a`, `a.py` and `a.cpython-311-x86_64-linux-gnu.so`.
fn module(entry: &str) -> Option<&str> {
    let name = entry.split('.').next()?;
    let is_code = name == entry || entry.ends_with(".py") || entry.ends_with(".so");
    let valid = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_code && valid).then_some(name)
}

fn imports(package: &Package, on_top: &Spread) -> BTreeSet<String> {
    let paths: BTreeSet<_> = package.files.iter().filter_map(|path| path.strip_prefix(SITE)).collect();
    let code = paths.iter().filter(|path| path.ends_with(".py") || path.ends_with(".so"));
    let names = code.filter_map(|path| {
        let (top, rest) = path.split_once('/').unwrap_or((path, ""));
        let top = module(top)?;
        if rest.is_empty() || paths.contains(format!("{top}/__init__.py").as_str()) {
            return Some(top.to_owned());
        }
        // Without an `__init__.py`, the folder is a namespace, or another package's that this one adds to.
        let second = module(rest.split('/').next()?)?;
        Some(if on_top.projects(top) > 1 { format!("{top}.{second}") } else { top.to_owned() })
    });
    names.collect()
}

/// Debian ships `tkinter`, `ensurepip` and `distutils` apart from the interpreter.
fn split_from_standard_library(package: &Package) -> BTreeSet<&str> {
    let paths = package.files.iter().filter(|_| package.name.starts_with("python3"));
    let below = paths.filter_map(|path| path.strip_prefix("usr/lib/python3.")?.split_once('/'));
    below.filter_map(|(_, rest)| rest.split_once('/')).filter_map(|(folder, _)| module(folder)).collect()
}

/// The project that the package's `dist-info` or `egg-info` names, if it has only one and Debian did not make it up.
fn project(package: &Package) -> Option<&str> {
    let entries = package.files.iter().filter_map(|path| path.strip_prefix(SITE)?.split('/').next());
    let records = entries.filter_map(|entry| entry.strip_suffix(".dist-info").or(entry.strip_suffix(".egg-info")));
    let names: BTreeSet<_> = records.filter_map(|record| record.split('-').next()).collect();
    names.first().copied().filter(|name| names.len() == 1 && !name.contains("debian_"))
}

/// PyPI ignores case, and takes `-`, `_` and `.` as the same.
fn normal(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn indexes_of(name: &str, files: &[&str]) -> (Vec<String>, Vec<(String, String)>) {
        let files: Vec<_> = files.iter().map(|file| format!("{SITE}{file}")).collect();
        let both = indexes(&[&Release::example(12, &[(name, name, 5, "", &files.join(" "))])]);
        (both.debian.into_keys().collect(), both.pypi.into_iter().collect())
    }

    #[test]
    fn the_project_is_given_only_where_it_differs() {
        let differing = indexes_of("python3-yaml", &["yaml/__init__.py", "_yaml.so", "PyYAML-6.0.dist-info/RECORD"]);
        assert_eq!(differing, (vec!["yaml".into()], vec![("yaml".into(), "PyYAML".into())]));
        assert_eq!(indexes_of("python3-a-b", &["a_b.py", "A.b-1.egg-info"]), (vec!["a_b".into()], vec![]));
    }

    #[test]
    fn a_namespace_needs_its_second_part() {
        let wire = format!("{SITE}corp/wire/__init__.py {SITE}wire-4.egg-info/PKG-INFO");
        let auth = format!("{SITE}corp/auth/__init__.py {SITE}corp_auth-1.dist-info/RECORD");
        let rows = [("python3-wire", "wire", 5, "", &wire[..]), ("python3-auth", "auth", 5, "", &auth[..])];
        let both = indexes(&[&Release::example(12, &rows)]);
        assert_eq!(Vec::from_iter(both.debian.into_keys()), ["corp.auth", "corp.wire"]);
        assert_eq!(both.pypi, Index::from([("corp.wire".into(), "wire".into())]));
    }
}

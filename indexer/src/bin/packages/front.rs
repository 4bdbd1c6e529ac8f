//! Finds the package that people install to get another: `python3-dev` for `libpython3.11-dev`, `default-jdk` for
//! `openjdk-17-jdk-headless`. A front always pulls in the package behind it, so it cures the same failure.

use crate::names::letters;
use crate::release::{Package, Release};
use std::cmp::Reverse;

/// The longest chain of dependencies between a front and its package.
const STEPS: usize = 4;

/// A package of the same source is a front only if it is wanted this many times more.
const OVERSHADOWS: u32 = 10;

pub fn find<'a>(release: &'a Release, package: &'a Package) -> Option<&'a Package> {
    let namesake = most_wanted(release, package, is_plainer);
    if namesake.name != package.name {
        return Some(namesake);
    }
    let relative = most_wanted(release, package, |parent, child| {
        let sibling = parent.source == child.source && (parent.is_dev() || !child.is_dev() || child.is_toolchain());
        sibling || is_plainer(parent, child)
    });
    (relative.demand >= OVERSHADOWS * (package.demand + 1)).then_some(relative)
}

/// The most wanted of the package and those that reach it by allowed steps. A tie goes to a name with no version, then
/// to the nearest.
fn most_wanted<'a>(
    release: &'a Release,
    package: &'a Package,
    step: impl Fn(&Package, &Package) -> bool,
) -> &'a Package {
    let mut found = vec![(package, 0)];
    let mut next = 0;
    while let Some(&(child, steps)) = found.get(next).filter(|(_, steps)| *steps < STEPS) {
        for parent in child.parents.iter().map(|name| &release.packages[name]) {
            // `libfontconfig1-dev` is the old name of `libfontconfig-dev`, however many sources still use it.
            let former =
                parent.transitional || letters(&parent.name) == letters(&child.name) && digits(parent) > digits(child);
            if !former && step(parent, child) && found.iter().all(|(seen, _)| seen.name != parent.name) {
                found.push((parent, steps + 1));
            }
        }
        next += 1;
    }
    found.into_iter().map(|(one, _)| one).min_by_key(|one| (Reverse(one.demand), digits(one))).unwrap_or(package)
}

fn digits(package: &Package) -> usize {
    package.name.matches(|c: char| c.is_ascii_digit()).count()
}

/// Whether the parent is Debian's default for the child, or has the child's name less a version or some later words.
fn is_plainer(parent: &Package, child: &Package) -> bool {
    let (outer, inner) = (words(&parent.name), words(&child.name));
    if outer.iter().any(|word| word == "default") {
        // `default-jdk` stands for a JDK, and not for the runtime or the helpers that it also depends on.
        outer.iter().any(|word| inner.contains(word) && word != "default")
    } else {
        outer.first() == inner.first() && outer.iter().all(|word| inner.contains(word))
    }
}

fn words(name: &str) -> Vec<String> {
    name.split('-').map(letters).filter(|word| !word.is_empty()).collect()
}

/// Gives a package the same front in both releases where one serves in both. Otherwise each front would look as if only
/// its own release had the name.
pub fn reconcile(older: &mut Release, newer: &mut Release) {
    let mut agreed = Vec::new();
    for (name, new) in &newer.packages {
        let Some(old) = older.packages.get(name).filter(|old| old.front != new.front) else { continue };
        let serves = |front: &&String| [&*older, &*newer].iter().all(|release| pulls_in(release, front, name, STEPS));
        agreed.push((name.clone(), new.front.iter().chain(&old.front).find(serves).cloned()));
    }
    for (name, front) in agreed.into_iter().filter(|(_, front)| front.is_some()) {
        older.edit(&name).front.clone_from(&front);
        newer.edit(&name).front = front;
    }
}

fn pulls_in(release: &Release, front: &str, name: &str, steps: usize) -> bool {
    let depends = release.packages.get(front).map_or(&[][..], |package| &package.depends);
    steps > 0 && depends.iter().any(|child| child == name || pulls_in(release, child, name, steps - 1))
}

/// The package to name for a key. A key that asks for a version, such as `clang-14`, gets that version's package.
pub fn for_key<'a>(release: &'a Release, owner: &'a Package, key: &str) -> &'a Package {
    let Some(front) = &owner.front else { return owner };
    let numbers = |text| {
        let numbers = str::split(text, |c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
        numbers.filter(|run| run.len() > 1 && !["86", "64"].contains(run)).collect::<Vec<_>>()
    };
    let pinned = numbers(&owner.name).iter().any(|run| numbers(key).contains(run) && !front.contains(run));
    if pinned { owner } else { &release.packages[front] }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(rows: &[(&str, &str, u32, &str, &str)], key: &str) -> String {
        let release = Release::example(12, rows);
        for_key(&release, &release.packages[rows[0].0], key).name.clone()
    }

    #[test]
    fn the_default_package_stands_for_the_versioned_one_unless_the_key_has_the_version() {
        let rows = [
            ("libsnake3.11-dev", "snake3.11", 1, "", ""),
            ("libsnake3-dev", "defaults", 40, "libsnake3.11-dev", ""),
            ("snake3-dev", "defaults", 400, "libsnake3-dev", ""),
            ("snake3-all-dev", "defaults", 900, "snake3-dev", ""),
        ];
        assert_eq!(named(&rows, "Snake.h"), "snake3-dev");
        assert_eq!(named(&rows, "snake3.11"), "libsnake3.11-dev");
    }

    #[test]
    fn a_sibling_is_a_front_only_when_it_is_wanted_far_more() {
        let rows = |demand| [("libio-dev", "core", 2, "", ""), ("libcore-dev", "core", demand, "libio-dev", "")];
        assert_eq!(named(&rows(900), "io.h"), "libcore-dev");
        assert_eq!(named(&rows(20), "io.h"), "libio-dev");
    }

    #[test]
    fn a_default_package_stands_for_its_own_kind_only() {
        let default = ("default-jdk", "java", 900, "openjdk-17-jdk, openjdk-17-jre", "");
        assert_eq!(named(&[("openjdk-17-jdk", "jdk", 1, "", ""), default], "javac"), "default-jdk");
        assert_eq!(named(&[("openjdk-17-jre", "jdk", 1, "", ""), default], "java"), "openjdk-17-jre");
    }

    #[test]
    fn the_releases_agree_on_a_front_that_serves_in_both() {
        let rows = |demand| [("kit-bin", "kit", 5, "", ""), ("kit", "kit", demand, "kit-bin", "")];
        let (mut older, mut newer) = (Release::example(12, &rows(1)), Release::example(13, &rows(9)));
        assert_eq!(older.packages["kit-bin"].front, None);
        reconcile(&mut older, &mut newer);
        assert_eq!(older.packages["kit-bin"].front.as_deref(), Some("kit"));
    }

    #[test]
    fn a_mere_user_is_no_front() {
        let rows = [("libz-dev", "z", 1, "", ""), ("libpng-dev", "png", 900, "libz-dev", "")];
        assert_eq!(named(&rows, "z.h"), "libz-dev");
    }
}

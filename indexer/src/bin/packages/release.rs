//! The packages of one Debian release, and how much each one is used.

use crate::control::paragraphs;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Package {
    pub name: String,
    pub source: String,
    pub section: String,
    /// Installed size in KiB.
    pub size: u32,
    pub depends: Vec<String>,
    /// The packages that depend on this one.
    pub parents: Vec<String>,
    pub provides: Vec<String>,
    pub replaces: Vec<String>,
    /// Kept only so that upgrades work.
    pub transitional: bool,
    /// How many sources build-depend on it by name. Every source counts for what `build-essential` names.
    pub demand: u32,
    /// How many of those sources are in the sections for science and mathematics.
    pub scientific_demand: u32,
    /// The greatest demand for this package or for any that pulls it in.
    pub usage: u32,
    /// The package that people install to get this one, if that is another.
    pub front: Option<String>,
    /// Paths without the leading slash.
    pub files: Rc<Vec<String>>,
}

pub struct Release {
    pub number: u8,
    pub packages: BTreeMap<String, Package>,
}

impl Package {
    pub fn is_dev(&self) -> bool {
        self.name.contains("-dev") || self.section == "libdevel"
    }

    /// Whether a machine that can compile at all has this package.
    pub fn is_toolchain(&self) -> bool {
        self.usage >= EVERY_SOURCE
    }
}

/// Stands for the number of sources in a release.
pub const EVERY_SOURCE: u32 = 30_000;

impl Release {
    pub fn parse(number: u8, packages: &str, sources: &str) -> Self {
        let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
        let mut release = Self { number, packages: BTreeMap::new() };
        for paragraph in paragraphs(packages) {
            let name = paragraph.field("Package");
            let summary = paragraph.field("Description").to_lowercase();
            let package = Package {
                name: name.into(),
                source: paragraph.related(&["Source"]).first().copied().unwrap_or(name).into(),
                section: paragraph.field("Section").into(),
                size: paragraph.field("Installed-Size").parse().unwrap_or(0),
                depends: owned(paragraph.related(&["Depends", "Pre-Depends"])),
                provides: owned(paragraph.related(&["Provides"])),
                replaces: owned(paragraph.related(&["Replaces"])),
                // What every machine has is in use, though no source needs to name it.
                usage: if paragraph.field("Essential") == "yes" { 20 } else { 0 },
                transitional: summary.contains("transition")
                    || summary.contains("dummy") && paragraph.field("Section") == "oldlibs",
                ..Package::default()
            };
            if !is_left_out(name, &package.section) {
                release.packages.insert(name.into(), package);
            }
        }
        let real = release.real_names();
        release.link(&real);
        release.count_demand(sources, &real);
        release.weigh();
        release
    }

    /// The package that each name installs: itself, or the only one that provides it.
    fn real_names(&self) -> BTreeMap<String, String> {
        let mut providers = BTreeMap::<_, Vec<_>>::new();
        for package in self.packages.values() {
            package.provides.iter().for_each(|name| providers.entry(name).or_default().push(&package.name));
        }
        let provided = providers.into_iter().filter(|(_, all)| all.len() == 1).map(|(name, all)| (name, all[0]));
        provided.chain(self.packages.keys().map(|name| (name, name))).map(|(a, b)| (a.clone(), b.clone())).collect()
    }

    fn link(&mut self, real: &BTreeMap<String, String>) {
        let mut edges = Vec::new();
        for package in self.packages.values_mut() {
            package.depends = package.depends.iter().filter_map(|name| real.get(name).cloned()).collect();
            edges.extend(package.depends.iter().map(|child| (package.name.clone(), child.clone())));
        }
        for (parent, child) in edges {
            self.edit(&child).parents.push(parent);
        }
    }

    fn count_demand(&mut self, sources: &str, real: &BTreeMap<String, String>) {
        let mut seen = BTreeSet::new();
        for source in paragraphs(sources).filter(|source| seen.insert(source.field("Package"))) {
            let scientific = matches!(source.field("Section"), "science" | "math");
            let mut wanted = BTreeSet::new();
            let names = source.related(&["Build-Depends", "Build-Depends-Arch", "Build-Depends-Indep"]);
            for package in names.into_iter().filter_map(|name| Some(&self.packages[real.get(name)?])) {
                wanted.insert(package.name.clone());
                if package.transitional {
                    wanted.extend(package.depends.iter().cloned());
                }
            }
            for name in wanted {
                self.edit(&name).demand += 1;
                self.edit(&name).scientific_demand += u32::from(scientific);
            }
        }
        for name in self.packages.get("build-essential").map(|package| package.depends.clone()).unwrap_or_default() {
            self.edit(&name).demand = EVERY_SOURCE;
        }
    }

    /// Works out all that follows from demand.
    fn weigh(&mut self) {
        self.spread_usage();
        let front = |package| crate::front::find(self, package).map(|front| front.name.clone());
        let fronts: Vec<_> = self.packages.values().map(front).collect();
        self.packages.values_mut().zip(fronts).for_each(|(package, front)| package.front = front);
    }

    fn spread_usage(&mut self) {
        let mut pending: Vec<_> =
            self.packages.values().map(|package| (package.demand, package.name.clone())).collect();
        // The greatest demand goes first, so each package is raised once.
        pending.sort();
        while let Some((demand, name)) = pending.pop() {
            // Debian's packaging tools pull in much that no upstream build needs.
            let demand = if name.starts_with("debhelper") || name == "dpkg-dev" { demand.min(50) } else { demand };
            let package = self.edit(&name);
            if package.usage < demand {
                package.usage = demand;
                pending.extend(package.depends.iter().map(|child| (demand, child.clone())));
            }
        }
    }

    pub fn edit(&mut self, name: &str) -> &mut Package {
        self.packages.get_mut(name).expect("the name comes from this release")
    }

    /// The demand for a package, or for its front.
    pub fn demand(&self, package: &Package) -> u32 {
        package.front.as_ref().map_or(package, |name| &self.packages[name]).demand
    }

    /// Every path with the package that has it.
    pub fn files(&self) -> impl Iterator<Item = (&Package, &str)> {
        self.packages.values().flat_map(|package| package.files.iter().map(move |path| (package, path.as_str())))
    }

    /// The packages with the highest score above zero, best first.
    pub fn top(&self, count: usize, score: impl Fn(&Package) -> u32) -> Vec<&Package> {
        let mut scored: Vec<_> = self.packages.values().map(|package| (score(package), package)).collect();
        scored.sort_by_key(|&(score, _)| Reverse(score));
        scored.into_iter().take_while(|&(score, _)| score > 0).take(count).map(|(_, package)| package).collect()
    }

    /// A release from rows of `name, source, demand, dependencies, files`.
    #[cfg(test)]
    pub fn example(number: u8, rows: &[(&str, &str, u32, &str, &str)]) -> Self {
        let list = rows.iter().map(|row| format!("Package: {}\nSource: {}\nDepends: {}\n\n", row.0, row.1, row.3));
        let mut release = Self::parse(number, &list.collect::<String>(), "");
        for &(name, _, demand, _, files) in rows {
            release.edit(name).demand = demand;
            release.edit(name).files = Rc::new(files.split_whitespace().map(str::to_owned).collect());
        }
        release.weigh();
        release
    }
}

/// Gives a package its greater usage in both releases. Usage decides which names are kept, and a name that only one
/// release kept would look as if the other lacked it.
pub fn share_usage(older: &mut Release, newer: &mut Release) {
    for (name, new) in &mut newer.packages {
        if let Some(old) = older.packages.get_mut(name) {
            old.usage = old.usage.max(new.usage);
            new.usage = old.usage;
        }
    }
}

/// Packages for other targets, and those with debugging symbols or documentation only.
fn is_left_out(name: &str, section: &str) -> bool {
    let other_target = name.contains("-linux-gnu") && !name.contains("x86-64-linux-gnu") || name.ends_with("gnux32");
    other_target
        || section == "debug"
        || ["lib32", "libx32", "lib64", "android-"].iter().any(|start| name.starts_with(start))
        || ["-cross", "-dbg", "-doc", "-i386", "-x32", "-wasm32", "-wasm64"].iter().any(|end| name.ends_with(end))
        || ["mingw", "multilib", "-cross-", "-none-eabi", "-unknown-elf", "-avr"].iter().any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn demand_reaches_the_package_behind_a_virtual_or_transitional_name() {
        let packages = "Package: new-dev\nProvides: virtual-dev\nDepends: runtime\n\nPackage: runtime\n\n\
                        Package: old-dev\nDepends: new-dev\nDescription: Transitional package\n";
        let sources = "Package: a\nBuild-Depends: virtual-dev\n\nPackage: b\nSection: math\nBuild-Depends: old-dev\n\n\
                       Package: c\nBuild-Depends: old-dev, new-dev\n\nPackage: c\nBuild-Depends: new-dev\n";
        let release = Release::parse(12, packages, sources);
        let (new, runtime) = (&release.packages["new-dev"], &release.packages["runtime"]);
        assert_eq!((new.demand, new.scientific_demand, runtime.demand, runtime.usage), (3, 1, 0, 3));
    }

    #[test]
    fn only_native_packages_are_kept() {
        for name in ["libc6-dev-arm64-cross", "gcc-aarch64-linux-gnu", "lib32z1-dev", "libz-mingw-w64", "g++-multilib"]
        {
            assert!(is_left_out(name, "devel"), "{name}");
        }
        for name in ["gcc-x86-64-linux-gnu", "linux-libc-dev", "gtk-doc-tools", "util-linux-extra"] {
            assert!(!is_left_out(name, "devel"), "{name}");
        }
    }
}

//! Finds the links that packages make with `update-alternatives` when they are installed, such as `awk`, `cc` and
//! `libblas.so`. No list of files has them, so they are read from the `postinst` scripts of much-used packages.

use crate::debian::{self, Debian, is_language_library};
use crate::names::base;
use crate::release::{Package, Release};
use anyhow::Result;
use buildlore_indexer::command::run;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

/// How many packages with commands are read in each release.
const PACKAGES: usize = 250;

/// Paths without the leading slash, by release and package.
#[derive(Default)]
pub struct Links(BTreeMap<(u8, String), BTreeSet<String>>);

impl Links {
    pub fn read(older: &Debian, newer: &Debian) -> Result<Self> {
        let mut links = Self::default();
        let mut wanted = newer.release.top(PACKAGES, |package| score(&newer.release, package));
        wanted.extend(debian::libraries(&newer.release));
        links.read_scripts(newer, &wanted)?;
        // A package that both releases have is read once.
        let mut gone = older.release.top(PACKAGES, |package| score(&older.release, package));
        gone.retain(|package| !newer.release.packages.contains_key(&package.name));
        links.read_scripts(older, &gone)?;
        for package in wanted.iter().filter(|package| older.release.packages.contains_key(&package.name)) {
            let paths = links.0[&(newer.release.number, package.name.clone())].clone();
            links.0.insert((older.release.number, package.name.clone()), paths);
        }
        Ok(links)
    }

    fn read_scripts(&mut self, debian: &Debian, packages: &[&Package]) -> Result<()> {
        let debs = debian.apt.download(&packages.iter().map(|package| package.name.as_str()).collect::<Vec<_>>())?;
        for (package, deb) in packages.iter().zip(debs) {
            let control = deb.with_extension("control");
            if !control.exists() {
                run(Command::new("dpkg-deb").arg("--control").arg(&deb).arg(&control))?;
            }
            let paths = links(&debian::read(&control, "postinst"), &package.files);
            self.0.insert((debian.release.number, package.name.clone()), paths);
        }
        Ok(())
    }

    pub fn made_by(&self, release: &Release, package: &Package) -> impl Iterator<Item = &str> {
        self.0.get(&(release.number, package.name.clone())).into_iter().flatten().map(String::as_str)
    }

    /// Every link of a release with the package that makes it.
    pub fn of<'a>(&'a self, release: &'a Release) -> impl Iterator<Item = (&'a Package, &'a str)> {
        let own = self.0.iter().filter(|((number, _), _)| *number == release.number);
        own.flat_map(move |((_, name), paths)| paths.iter().map(move |path| (&release.packages[name], path.as_str())))
    }
}

/// A link needs a command to point to, and that often has a longer name or a private folder.
fn score(release: &Release, package: &Package) -> u32 {
    let mut commands = package.files.iter().filter(|path| path.contains("/bin/")).peekable();
    if commands.peek().is_none() || is_language_library(package) || package.usage == 0 {
        return 0;
    }
    let likely = commands.any(|path| !path.starts_with("usr/bin/") || base(path).contains('.'));
    (package.usage.min(30) + release.demand(package).min(100)) * if likely { 5 } else { 1 }
}

fn links(script: &str, files: &[String]) -> BTreeSet<String> {
    let words: Vec<_> =
        script.split(|c: char| c.is_whitespace() || "\\\"'=;".contains(c)).filter(|x| !x.is_empty()).collect();
    let mut paths = BTreeSet::new();
    // A script may register again a link that is another package's.
    let is_own = |target: &str| target.contains('$') || files.iter().any(|path| base(path) == base(target));
    for call in words.windows(4).filter(|call| ["--install", "--slave"].contains(&call[0]) && is_own(call[3])) {
        if call[1].starts_with("/usr/bin/$") {
            // A loop over names: the words of the script for which the package has a private or longer-named command.
            let commands = files.iter().filter(|path| path.contains("/bin/"));
            let names = commands.filter_map(|path| match path.strip_prefix("usr/bin/") {
                Some(public) => public.split(['-', '.']).next(),
                None => Some(base(path)),
            });
            paths.extend(names.filter(|name| words.contains(name)).map(|name| format!("usr/bin/{name}")));
        } else if let Some(path) = call[1].strip_prefix('/').filter(|path| !path.contains('$')) {
            paths.insert(if path.starts_with("usr/") { path.to_owned() } else { format!("usr/{path}") });
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_read_from_plain_calls() {
        let script = "update-alternatives --install /usr/bin/a a /usr/bin/xa 5 \\\n  --slave \"/bin/b\" b /bin/xb\n";
        let files = ["usr/bin/xa".into(), "usr/bin/xb".into()];
        assert_eq!(Vec::from_iter(links(script, &files)), ["usr/bin/a", "usr/bin/b"]);
        assert_eq!(Vec::from_iter(links(script, &files[..1])), ["usr/bin/a"]);
    }

    #[test]
    fn links_are_read_from_a_loop() {
        let script = "tools='a b'\nfor i in $tools; do update-alternatives --install /usr/bin/$i $i $dir/$i 1; done";
        let files = ["usr/lib/vm/bin/a".into(), "usr/bin/b-7.q16".into(), "usr/lib/vm/bin/unlisted".into()];
        assert_eq!(Vec::from_iter(links(script, &files)), ["usr/bin/a", "usr/bin/b"]);
    }
}

//! The files of one release, under the names by which they are included.

use crate::library::{Library, Release};
use crate::{fetch, pattern};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Tree {
    /// The `-I` folders.
    pub roots: Vec<PathBuf>,
    /// Without the foreign ones. A file has two names where one root lies inside another.
    pub files: BTreeMap<String, PathBuf>,
}

impl Tree {
    pub fn fetch(cache: &Path, library: &Library, release: &Release) -> Result<Self> {
        let mut tree = Self::default();
        for package in &release.packages {
            tree.add(&fetch::package(cache, package, &release.version)?, library)?;
        }
        ensure!(tree.public(library).next().is_some(), "no file matches `roots` and `headers`");
        Ok(tree)
    }

    pub fn add(&mut self, package: &Path, library: &Library) -> Result<()> {
        let files = fetch::files(package)?;
        for wanted in &library.roots {
            for file in &files {
                let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
                let Some(root) = folders.find(|folder| pattern::matches(wanted, folder)) else { continue };
                let (name, root) = (&file[root.len() + 1..], package.join(root));
                if !self.roots.contains(&root) {
                    self.roots.push(root);
                }
                if !pattern::any(&library.foreign, name) {
                    self.files.entry(name.to_owned()).or_insert_with(|| package.join(file));
                }
            }
        }
        Ok(())
    }

    pub fn public<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = &'a String> {
        self.files.keys().filter(|name| is_header(name) && pattern::any(&library.headers, name))
    }

    /// The source file that the parser reads.
    pub fn source(&self, library: &Library) -> String {
        let first =
            library.first.iter().flat_map(|wanted| self.files.keys().filter(|name| pattern::matches(wanted, name)));
        let rest = self.public(library).filter(|name| !pattern::any(&library.skip, name));
        let prelude = library.prelude.iter();
        prelude.chain(first).chain(rest).map(|name| format!("#include <{name}>\n")).collect()
    }
}

fn is_header(name: &str) -> bool {
    [".h", ".hpp", ".cuh"].iter().any(|ending| name.ends_with(ending))
}

//! Tells a generic name from a telling one, by how many unrelated projects in Debian use it. `config`, `main` and
//! `audio` name files and folders everywhere; `lauxlib` and `QObject` do not.

use crate::names::{Spread, base};
use crate::release::Release;
use std::collections::HashSet;

#[derive(Default)]
pub struct Vocabulary<'a> {
    /// The names of files of any kind, without their extensions.
    pub stems: Spread<'a>,
    pub folders: Spread<'a>,
    /// The names of headers, and of the folders that hold them.
    pub headers: Spread<'a>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(releases: &[&'a Release]) -> Self {
        let mut all = Self::default();
        for package in releases.iter().flat_map(|release| release.packages.values()) {
            let paths = || package.files.iter().map(String::as_str);
            let add = |spread: &mut Spread<'a>, names: HashSet<&'a str>| {
                names.into_iter().for_each(|name| spread.add(name, &package.source));
            };
            add(&mut all.stems, paths().map(|path| crate::names::stem(base(path))).collect());
            add(&mut all.folders, paths().flat_map(|path| path.rsplit('/').skip(1)).collect());
            let headers = paths().filter(|path| crate::include::is_header(path));
            add(&mut all.headers, headers.flat_map(|path| path.split('/').skip(1)).collect());
        }
        all
    }
}

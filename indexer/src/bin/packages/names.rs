//! Small facts about paths and names that several indexes use.

use std::collections::{BTreeSet, HashMap};

pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name up to its first dot.
pub fn stem(file: &str) -> &str {
    file.split('.').next().unwrap_or(file)
}

/// The rest of a path under `/usr/lib` or its multiarch folder.
pub fn under_lib(path: &str) -> Option<&str> {
    path.strip_prefix("usr/lib/x86_64-linux-gnu/").or_else(|| path.strip_prefix("usr/lib/"))
}

/// A name without `lib`, case, digits and punctuation: `libSDL2_net` and `sdl-net1.2` are both `sdlnet`.
pub fn letters(name: &str) -> String {
    let name = name.strip_prefix("lib").unwrap_or(name);
    name.chars().filter(|c| c.is_ascii_alphabetic() || *c == '+').map(|c| c.to_ascii_lowercase()).collect()
}

/// Counts how many unrelated projects use each name. A name that many use says nothing about any one of them.
#[derive(Default)]
pub struct Spread<'a>(HashMap<&'a str, BTreeSet<String>>);

impl<'a> Spread<'a> {
    pub fn add(&mut self, name: &'a str, source: &str) {
        // Versions of one project, such as lua5.1 and lua5.4, count once.
        self.0.entry(name).or_default().insert(letters(source));
    }

    pub fn projects(&self, name: &str) -> u32 {
        self.0.get(name).map_or(0, |sources| sources.len() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_of_one_project_count_once() {
        let mut spread = Spread::default();
        ["lua5.1", "lua5.4", "luajit"].into_iter().for_each(|source| spread.add("lua.h", source));
        assert_eq!((spread.projects("lua.h"), spread.projects("other.h")), (2, 0));
    }
}

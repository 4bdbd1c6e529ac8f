//! The words of a release that the parser did not account for: those in files that it did not read or that had an
//! error, and in code that the preprocessor skipped. A name among them may be declared after all.

use crate::declarations::{Declarations, File, FileId};
use crate::library::Library;
use crate::tree::Tree;
use crate::{pattern, text};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Default)]
pub struct Unread {
    /// Every word of the release's code, read or not.
    pub anywhere: HashSet<String>,
    /// The unread words of each file that the parser opened.
    pub in_file: HashMap<FileId, Rc<HashSet<String>>>,
    /// Each unread word that may declare a name of a namespace.
    pub outer: HashSet<String>,
    /// The classes and enums that unread code defines, each with the unread words of the files that do.
    pub classes: HashMap<String, Vec<Rc<HashSet<String>>>>,
    pub helper_macros: HashSet<String>,
    pub renamings: HashMap<String, BTreeSet<String>>,
}

impl Unread {
    pub fn scan(tree: &Tree, found: &Declarations, library: &Library) -> Result<Self> {
        let ids = file_ids(found);
        let mut unread = Self::default();
        for path in tree.files.values().collect::<BTreeSet<_>>() {
            let source = String::from_utf8_lossy(&std::fs::read(path)?).into_owned();
            let id = ids.get(path).copied();
            unread.add(&source, id.map(|id| (id, &found.files[id])), library);
        }
        Ok(unread)
    }

    fn add(&mut self, source: &str, opened: Option<(FileId, &File)>, library: &Library) {
        let (mut off, mut skipped) = (Vec::new(), Vec::new());
        if let Some((_, file)) = opened {
            let lines: Vec<_> = source.lines().collect();
            let is_off = |&&(first, _): &&(usize, usize)| pattern::any(&library.off, &directive(lines[first - 1]));
            (off, skipped) = file.skipped.iter().partition(is_off);
            self.helper_macros.extend(text::helper_macros(source).into_iter().map(str::to_owned));
            for (from, to) in text::renamings(source) {
                self.renamings.entry(from.to_owned()).or_default().insert(to.to_owned());
            }
        }
        let was_parsed = opened.is_some_and(|(_, file)| file.first_error.is_none());
        let (mut words, mut classes) = (HashSet::new(), BTreeSet::new());
        for word in text::words(source) {
            // The lines that open and close a stretch are conditions, which declare nothing.
            let is_in = |stretches: &[(usize, usize)]| stretches.iter().any(|&(a, b)| a < word.line && word.line < b);
            if is_in(&off) {
                continue;
            }
            insert(&mut self.anywhere, word.text);
            if !was_parsed || is_in(&skipped) {
                insert(&mut words, word.text);
                if word.is_defined {
                    classes.insert(word.text);
                }
                if word.is_outer {
                    insert(&mut self.outer, word.text);
                }
            }
        }
        let words = Rc::new(words);
        for class in classes {
            self.classes.entry(class.to_owned()).or_default().push(words.clone());
        }
        self.in_file.extend(opened.map(|(id, _)| (id, words)));
    }
}

/// Resolves `..`, since libclang reports a file by the path that it was included through.
pub fn file_ids(found: &Declarations) -> HashMap<PathBuf, FileId> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    found.files.iter().enumerate().map(|(id, file)| (real(&file.path), id)).collect()
}

fn insert(words: &mut HashSet<String>, word: &str) {
    if !words.contains(word) {
        words.insert(word.to_owned());
    }
}

/// The line without its comment, with single spaces and none after the `#`.
fn directive(line: &str) -> String {
    let code = line.split('/').next().unwrap_or(line).trim_start().trim_start_matches('#');
    format!("#{}", code.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_is_compared_without_its_layout() {
        assert_eq!(directive("  #  if  FF_API_X /* old */"), "#if FF_API_X");
    }
}

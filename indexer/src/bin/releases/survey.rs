//! Answers two questions about one release: which keys it offers, and whether it has a given key.

use crate::declarations::{Declarations, FileId, Scope, innermost};
use crate::library::Library;
use crate::pattern;
use crate::tree::Tree;
use crate::unread::{Unread, file_ids};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};

/// A class's names are also listed under its heirs and aliases, since an error names the class that was used. A class
/// with more heirs than this would fill the index with copies.
const MOST_BORROWERS: usize = 4;

/// In this order, so that the best evidence is the greatest.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Has {
    No,
    Perhaps,
    Yes,
}

pub struct Survey {
    found: Declarations,
    unread: Unread,
    headers: HashSet<String>,
    listed_headers: Vec<String>,
    listed_files: HashSet<FileId>,
    /// The files that are the library's, and not the system's or another library's.
    own_files: HashSet<FileId>,
    /// The paths of the scopes that have each name.
    named: HashMap<String, Vec<String>>,
}

impl Survey {
    pub fn new(tree: &Tree, found: Declarations, library: &Library) -> Result<Self> {
        let ids = file_ids(&found);
        let id = |name: &String| ids.get(&tree.files[name]).copied();
        let listed = tree.public(library).filter(|name| !pattern::any(&library.unlisted, name));
        let mut named: HashMap<String, Vec<String>> = HashMap::new();
        for path in found.scopes.keys() {
            named.entry(innermost(path).to_owned()).or_default().push(path.clone());
        }
        let listed_headers: Vec<_> = listed.cloned().collect();
        Ok(Self {
            unread: Unread::scan(tree, &found, library)?,
            headers: tree.files.keys().cloned().collect(),
            // To recover from an error, the parser may take any word for a declaration.
            listed_files: listed_headers
                .iter()
                .filter_map(id)
                .filter(|&id| found.files[id].first_error.is_none())
                .collect(),
            listed_headers,
            own_files: tree.files.keys().filter_map(id).collect(),
            named,
            found,
        })
    }

    pub fn keys(&self) -> BTreeSet<String> {
        let mut keys: BTreeSet<_> = self.listed_headers.iter().map(|name| format!("<{name}>")).collect();
        let macros = self.found.macros.iter().filter(|(_, files)| self.is_listed(files)).map(|(name, _)| name);
        keys.extend(macros.filter(|name| !self.unread.helper_macros.contains(*name)).cloned());

        let mut borrowers: HashMap<&str, usize> = HashMap::new();
        for lender in self.found.scopes.values().flat_map(|scope| &scope.lenders) {
            *borrowers.entry(lender).or_default() += 1;
        }
        let public = self.found.scopes.iter().filter(|(path, scope)| scope.is_namespace && !is_internal(path));
        let exported: HashSet<_> = public.flat_map(|(_, scope)| self.listed_names(scope)).collect();
        for (path, scope) in &self.found.scopes {
            let name = innermost(path);
            // A class of a detail namespace is public where a using-declaration brings its name out.
            let is_shown = if is_internal(path) { !scope.is_namespace && exported.contains(name) } else { true };
            if !is_shown || self.is_private(path) {
                continue;
            }
            let lenders = scope.lenders.iter().filter(|lender| borrowers[lender.as_str()] <= MOST_BORROWERS);
            let lenders = lenders.filter(|lender| self.is_listed_under(lender, path));
            let lenders = lenders.filter_map(|lender| self.found.scopes.get(lender));
            for member in lenders.chain([scope]).flat_map(|scope| self.listed_names(scope)) {
                if !is_internal(member) && member != name {
                    keys.insert(if name.is_empty() { member.to_owned() } else { format!("{name}::{member}") });
                }
            }
        }
        keys
    }

    /// Not for an alias inside a class, and not for a `using namespace` that only a header's own code needs.
    fn is_listed_under(&self, lender: &str, path: &str) -> bool {
        let is_namespace = |path: &str| self.found.scopes.get(path).is_some_and(|scope| scope.is_namespace);
        if is_namespace(lender) {
            return !path.is_empty() && !path.starts_with(lender) && !is_internal(lender);
        }
        path.rsplit_once("::").is_none_or(|(outer, _)| is_namespace(outer))
    }

    fn is_listed(&self, files: &BTreeSet<FileId>) -> bool {
        files.iter().any(|file| self.listed_files.contains(file))
    }

    fn listed_names<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = &'a str> {
        scope.names.iter().filter(|(_, files)| self.is_listed(files)).map(|(name, _)| name.as_str())
    }

    fn is_private(&self, path: &str) -> bool {
        path.rsplit_once("::").is_some_and(|(outer, name)| {
            let files = self.found.scopes.get(outer).and_then(|scope| scope.names.get(name));
            files.is_some_and(BTreeSet::is_empty) || self.is_private(outer)
        })
    }

    pub fn has_scope(&self, name: &str) -> bool {
        self.named.contains_key(name) || self.found.macros.contains_key(name)
    }

    pub fn has(&self, key: &str) -> Has {
        if let Some(header) = key.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            return if self.headers.contains(header) { Has::Yes } else { Has::No };
        }
        let Some((scope, name)) = key.split_once("::") else {
            return if self.found.macros.contains_key(key) { Has::Yes } else { self.look("", key, &mut Vec::new()) };
        };
        let is_macro = self.found.macros.contains_key(scope);
        let renamed = self.unread.renamings.get(scope).filter(|_| is_macro).into_iter().flatten().map(String::as_str);
        let paths = renamed.chain([scope]).filter_map(|scope| self.named.get(scope)).flatten();
        let has = paths.map(|path| self.look(path, name, &mut Vec::new())).max();
        // Either half may be a macro, and the scope, or one of the same name, may be in code that was not read.
        let is_elsewhere = has.is_none() && (is_macro || self.unread.outer.contains(scope));
        let doubt = self.found.macros.contains_key(name)
            || is_elsewhere && self.unread.anywhere.contains(name)
            || self.unread.classes.get(scope).is_some_and(|files| files.iter().any(|words| words.contains(name)));
        has.unwrap_or(Has::No).max(perhaps(doubt))
    }

    fn look<'a>(&'a self, path: &'a str, name: &str, seen: &mut Vec<&'a str>) -> Has {
        if seen.contains(&path) {
            return Has::No;
        }
        seen.push(path);
        let Some(scope) = self.found.scopes.get(path) else { return Has::Perhaps };
        if scope.names.contains_key(name) {
            return Has::Yes;
        }
        let is_a_word = self.unread.anywhere.contains(name);
        let doubt = if path.is_empty() || scope.is_namespace {
            self.unread.outer.contains(name)
        } else if scope.defined_in.is_empty() {
            is_a_word && self.unread.outer.contains(innermost(path))
        } else {
            scope.defined_in.iter().any(|file| {
                // An error can cost a class its base.
                let is_open = scope.is_open || self.found.files[*file].first_error.is_some();
                is_open && (is_a_word || !self.own_files.contains(file) && seen.len() == 1)
                    || self.unread.in_file.get(file).is_some_and(|words| words.contains(name))
            })
        };
        scope.lenders.iter().map(|lender| self.look(lender, name, seen)).fold(perhaps(doubt), Has::max)
    }
}

fn perhaps(doubt: bool) -> Has {
    if doubt { Has::Perhaps } else { Has::No }
}

/// Whether a part of the path marks it as not for users: `detail`, `hash_internal`, or a version that is not inline.
fn is_internal(path: &str) -> bool {
    path.split("::").enumerate().any(|(depth, part)| {
        let word = part.trim_matches('_').rsplit('_').next().unwrap_or(part).to_ascii_lowercase();
        let unnumbered = part.trim_end_matches(|c: char| c.is_ascii_digit());
        // At the top, `v8` is a name.
        let is_version = depth > 0 && unnumbered.len() < part.len() && ["v", "interface"].contains(&unnumbered);
        is_version || ["detail", "details", "internal", "impl", "aux"].contains(&word.as_str())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detail_and_versioned_namespaces_are_internal() {
        assert!(["asio::detail::x", "absl::hash_internal", "tbb::interface9::task"].into_iter().all(is_internal));
        assert!(!["v8::Isolate", "asio::ip::address_v4", "c10::TensorImpl"].into_iter().any(is_internal));
    }
}

//! What a log said, and the rules by which it may enter an entry's commands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const MAX_CAPTURE_BYTES: usize = 160;

/// The text of a match's named groups.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Captures(BTreeMap<String, String>);

impl Captures {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The first value given for a name is kept.
    pub(crate) fn insert(&mut self, name: &str, value: &[u8]) {
        self.0.entry(name.to_owned()).or_insert_with(|| {
            let kept =
                String::from_utf8_lossy(&value[..value.len().min(MAX_CAPTURE_BYTES)]).replace(char::is_control, " ");
            if value.len() > MAX_CAPTURE_BYTES { kept + "…" } else { kept }
        });
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_owned(), value.to_owned());
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            self.0.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.values_mut()
    }

    /// Fills in text that will only be read.
    pub fn fill_text(&self, template: &str) -> String {
        fill(template, |name| self.get(name))
    }
}

/// Replaces each `{{name}}` by its value, or by the blank `<name>`.
pub(crate) fn fill<T: AsRef<str>>(template: &str, value: impl Fn(&str) -> Option<T>) -> String {
    let (mut filled, mut copied) = (String::new(), 0);
    for (start, name) in placeholders(template) {
        filled.push_str(&template[copied..start]);
        match value(name) {
            Some(value) => filled.push_str(value.as_ref()),
            None => filled.extend(["<", name, ">"]),
        }
        copied = start + name.len() + "{{}}".len();
    }
    filled + &template[copied..]
}

/// The offset and name of each `{{name}}`.
pub fn placeholders(template: &str) -> impl Iterator<Item = (usize, &str)> {
    template.match_indices('{').filter_map(|(start, _)| {
        let rest = template[start..].strip_prefix("{{")?;
        let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
        (!name.is_empty() && after.starts_with("}}")).then_some((start, name))
    })
}

/// The kind of thing that an entry means by a capture. Only such a thing enters a command. No kind admits a URL.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CaptureKind {
    /// A name in a registry, which no package manager takes for an address or a file.
    Package,
    /// A Go import path.
    ImportPath,
    Path,
    Version,
    Option,
    /// An identifier, a target or a host.
    Word,
}

impl CaptureKind {
    /// The kind of a capture that its entry says nothing about.
    pub fn of_name(name: &str) -> Self {
        match name.rsplit('_').next().unwrap_or(name) {
            "package" | "dependency" | "module" | "crate" | "gem" => Self::Package,
            "path" | "file" | "dir" | "directory" | "folder" | "script" | "archive" | "header" | "library"
            | "command" => Self::Path,
            "version" => Self::Version,
            "option" | "flag" => Self::Option,
            _ => Self::Word,
        }
    }

    pub fn admits(self, value: &str) -> bool {
        let is_made_of = |text: &str, marks: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
        let is_word = |text: &str, marks| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') && is_made_of(text, marks)
        };
        match self {
            Self::Package => {
                let scoped = value.strip_prefix('@').and_then(|scoped| scoped.split_once('/'));
                let is_file = [".tgz", ".tar", ".gz", ".xz", ".bz2", ".zip", ".whl", ".deb", ".rpm", ".gem"]
                    .iter()
                    .any(|ending| value.to_ascii_lowercase().ends_with(ending));
                !is_file
                    && scoped
                        .map_or(is_word(value, "_.+-"), |(scope, name)| is_word(scope, "_.-") && is_word(name, "_.-"))
            }
            Self::ImportPath => value.split('/').all(|part| is_word(part, "_.-~")),
            Self::Path => {
                let after_drive = if value.get(1..3) == Some(":/") { &value[2..] } else { value };
                !value.starts_with(['-', '+', '@']) && is_made_of(after_drive, "_./+@=,-")
            }
            Self::Version => {
                value.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && is_made_of(value, "_.+:-")
            }
            Self::Option => is_made_of(value, "_.+=,-"),
            Self::Word => is_word(&value.replace("::", "_"), "_.+-") || (is_word(value, "_.:-") && !has_scheme(value)),
        }
    }
}

/// `npm:x`, `file:x` and the like tell a package manager where to fetch from.
fn has_scheme(value: &str) -> bool {
    let schemes =
        ["npm", "file", "link", "git", "github", "gitlab", "bitbucket", "gist", "http", "https", "ssh", "jsr"];
    value.split_once(':').is_some_and(|(scheme, _)| schemes.contains(&scheme.to_ascii_lowercase().as_str()))
}

#[cfg(test)]
mod tests {
    use super::CaptureKind::{self, *};

    #[test]
    fn each_kind_admits_only_its_own() {
        let admitted: [(CaptureKind, &str); 8] = [
            (Package, "@babel/core"),
            (Package, "libstdc++-12-dev"),
            (ImportPath, "example.org/a/b"),
            (Path, "./ci/build.sh"),
            (Version, "12.4.1+cu124"),
            (Option, "-march=native"),
            (Word, "Qt6::Core"),
            (Word, "build:prod"),
        ];
        for (kind, value) in admitted {
            assert!(kind.admits(value), "{value}");
            for hostile in ["https://example.org/x", "--registry=//example.org", "a;b", "$(id)", "a b", "github:a/b"] {
                assert!(!kind.admits(hostile), "{kind:?} admits {hostile}");
            }
        }
        for value in ["someone/repository", "x.tgz", "../x", "a@npm:b", "-g"] {
            assert!(!Package.admits(value), "{value}");
        }
    }
}

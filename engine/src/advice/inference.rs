//! Entries that are not sought in a log, but tried on an error that has no entry, or only a general one.
//!
//! Their patterns pick names out of the message, and an index then confirms or rejects the guess.

use serde::{Deserialize, Serialize};

use super::{Situation, install, releases};
use crate::{Captures, Diagnosis, Entry, Finding, Knowledge, NameKind, Role, Verdict};

/// Only this many causes are tried, since nobody reads further.
const MAX_INFERRED: usize = 3;
const MAX_MATCHES: usize = 12;
/// Words that stand where a message names what it lacks, and happen to be some package's name too.
const ORDINARY_WORDS: &str = "a an the it no not any file files library libraries header headers package packages program \
    module command directory version support compiler function test tool tools script scripts include find install \
    error type target source config build make link path system which that is was are or and to in for of one you \
    development dev devel required missing found time init core common util utils main client server data check";

/// What must be confirmed, in the order in which entries are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Inference {
    /// Nothing: the wording is enough.
    Wording,
    /// A release removed the `identifier`, in its `scope` if there is one, or the `header`.
    Removed,
    /// A release added it.
    Added,
    /// A library defines the `symbol`, and becomes the capture `library`.
    Symbol,
    /// A package has the `name`, or the name of a known kind. It becomes the capture of that kind.
    Package,
    /// The error lies in a dependency.
    Origin,
}

impl Inference {
    /// The captures that it adds.
    pub fn provides(self) -> &'static [&'static str] {
        match self {
            Self::Removed | Self::Added => &["library", "library_id", "has", "lacks", "conda", "pypi", "identifier"],
            Self::Symbol => &["library"],
            Self::Package => &["name", "header", "library", "command", "pkgconfig", "cmake", "macro", "perl", "file"],
            Self::Wording | Self::Origin => &[],
        }
    }
}

pub(super) fn infer(diagnosis: &mut Diagnosis, knowledge: &Knowledge) {
    let mut entries: Vec<&Entry> = knowledge.entries().iter().filter(|entry| entry.infers.is_some()).collect();
    entries.sort_by_key(|entry| entry.infers);
    for index in 0..diagnosis.with_role(Role::Cause).count().min(MAX_INFERRED) {
        let (finding, situation) = (&diagnosis.findings[index], diagnosis.situation(index));
        let is_open = |entry: &&&Entry| finding.entry.as_ref().is_none_or(|id| entry.replaces.contains(id));
        let found = entries
            .iter()
            .filter(is_open)
            .find_map(|entry| Some((entry, confirm(knowledge, entry, finding, situation)?)));
        if let Some((entry, captures)) = found {
            (diagnosis.findings[index].entry, diagnosis.findings[index].captures) = (Some(entry.id.clone()), captures);
            if index == 0 {
                (diagnosis.verdict, diagnosis.hint) = (Verdict::Known, None);
            }
        }
    }
}

fn confirm(knowledge: &Knowledge, entry: &Entry, finding: &Finding, situation: Situation) -> Option<Captures> {
    let (text, head) = (finding.passage.text.as_bytes(), &finding.passage.head);
    let matches = entry.rule.patterns.iter().flat_map(|pattern| pattern.all_matches(text).take(MAX_MATCHES));
    // The lines around may hold other errors, so a match must touch the one that states this.
    let mut matches =
        matches.filter(|(span, _)| span.start < head.end && head.start < span.end).map(|(_, captures)| captures);
    let is_vetoed = || entry.rule.not_near.iter().any(|pattern| pattern.is_match(&finding.passage.text));
    let confirmed = matches.find_map(|mut captures| {
        match entry.infers? {
            Inference::Wording => {}
            Inference::Origin => drop(finding.origin.as_ref()?),
            inference @ (Inference::Removed | Inference::Added) => {
                let key = identifier_key(&captures)?;
                releases::describe(knowledge, &key, inference == Inference::Removed, &situation, &mut captures)?;
                captures.set("identifier", &key);
            }
            Inference::Symbol => {
                let symbol = captures.get("symbol")?;
                let library = knowledge.indexes().library_of(symbol, captures.get("windows").is_some())?;
                captures.set("library", library);
            }
            Inference::Package => return package(knowledge, &captures, &situation),
        }
        Some(captures)
    });
    confirmed.filter(|_| !is_vetoed())
}

/// As the index spells it: with only its innermost scope.
fn identifier_key(captures: &Captures) -> Option<String> {
    if let Some(header) = captures.get("header") {
        return Some(format!("<{header}>"));
    }
    let scope =
        captures.get("scope").map(|scope| scope.split('<').next().unwrap_or(scope).trim_end_matches([' ', '*', '&']));
    let scope = scope.map(|scope| scope.rsplit(' ').next().unwrap_or(scope));
    let mut parts: Vec<&str> =
        scope.into_iter().chain([captures.get("identifier")?]).flat_map(|name| name.split("::")).collect();
    parts.retain(|part| !part.is_empty() && !part.starts_with("_V"));
    Some(parts[parts.len().saturating_sub(2)..].join("::"))
}

/// The first reading of the captured name for which a package is known.
fn package(knowledge: &Knowledge, captures: &Captures, situation: &Situation) -> Option<Captures> {
    let typed = NameKind::ALL.into_iter().filter_map(|kind| Some((kind, captures.get(kind.key())?.to_owned())));
    let name = captures.get("name").map(|name| name.trim_end_matches('.'));
    let name =
        name.filter(|name| name.len() > 2 && !ORDINARY_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name)));
    let (kind, found) = typed
        .chain(name.into_iter().flat_map(readings))
        .find(|(kind, name)| install::provider(knowledge, *kind, name, situation).is_some())?;
    let mut confirmed = Captures::default();
    confirmed.set("name", name.unwrap_or(&found));
    confirmed.set(kind.key(), &found);
    Some(confirmed)
}

/// What a name in prose may stand for, likeliest first.
fn readings(name: &str) -> Vec<(NameKind, String)> {
    let lower = name.to_lowercase();
    let bare = lower.split(".so").next().unwrap_or(&lower).trim_start_matches("lib");
    if [".h", ".hpp", ".hh"].iter().any(|ending| name.ends_with(ending)) {
        return vec![(NameKind::Header, name.to_owned())];
    }
    let [pkgconfig, library, command] = [NameKind::PkgConfig, NameKind::Library, NameKind::Command];
    let mut readings = vec![
        (pkgconfig, name),
        (pkgconfig, &lower),
        (command, &lower),
        (library, bare),
        (NameKind::CMake, name),
        (pkgconfig, bare),
    ];
    readings.retain(|&(kind, _)| kind != command || !lower.starts_with("lib") || lower.starts_with("libtool"));
    let spelled_out =
        [(pkgconfig, format!("lib{bare}")), (NameKind::Header, format!("{bare}.h")), (NameKind::File, name.to_owned())];
    readings.into_iter().map(|(kind, name)| (kind, name.to_owned())).chain(spelled_out).collect()
}

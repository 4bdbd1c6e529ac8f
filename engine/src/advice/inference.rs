//! Entries that are not sought in a log, but tried on an error that has no entry, or only a general one.
//!
//! Their patterns pick names out of the message, and an index then confirms or rejects the guess.

use serde::{Deserialize, Serialize};

use super::{Situation, names, releases};
use crate::order::sort_by_key;
use crate::{Captures, Diagnosis, Entry, Finding, Knowledge, Role, Verdict};

/// Only this many causes are tried, since nobody reads further.
const MAX_INFERRED: usize = 3;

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
            Self::Removed | Self::Added => {
                &["library", "library_id", "working_version", "failing_version", "conda", "pypi", "identifier"]
            }
            Self::Symbol => &["library"],
            Self::Package => &["name", "header", "library", "command", "pkgconfig", "cmake", "file"],
            Self::Wording | Self::Origin => &[],
        }
    }
}

pub(super) fn infer(diagnosis: &mut Diagnosis, knowledge: &Knowledge) {
    let mut entries: Vec<&Entry> = knowledge.entries().iter().filter(|entry| entry.infers.is_some()).collect();
    sort_by_key(&mut entries, |entry| entry.infers);
    for index in 0..diagnosis.with_role(Role::Cause).count().min(MAX_INFERRED) {
        let (finding, situation) = (&diagnosis.findings[index], diagnosis.situation(index));
        let own = finding.entry.as_ref().and_then(|id| knowledge.entry(id));
        let may_replace = |entry: &Entry, own: &Entry| {
            let is_guess = entry.infers == Some(Inference::Package);
            entry.replaces.contains(&own.id) && !(is_guess && situation.packages_for(knowledge, own).is_some())
        };
        let mut open = entries.iter().filter(|entry| own.is_none_or(|own| may_replace(entry, own)));
        let found = open.find_map(|entry| Some((*entry, confirm(knowledge, entry, finding, situation)?)));
        let finding = &mut diagnosis.findings[index];
        if let Some((entry, captures)) = found {
            (finding.entry, finding.captures) = (Some(entry.id.clone()), captures);
            if index == 0 {
                (diagnosis.verdict, diagnosis.hint) = (Verdict::Known, None);
            }
        }
        finding.wanted = names::all_wanted(knowledge, finding);
    }
}

fn confirm(knowledge: &Knowledge, entry: &Entry, finding: &Finding, situation: Situation) -> Option<Captures> {
    let (passage, inference) = (&finding.passage, entry.infers?);
    if inference == Inference::Origin && finding.origin.is_none() {
        return None;
    }
    let mut matches = entry.rule.patterns.iter().flat_map(|pattern| passage.matches_at_head(pattern));
    let confirmed = matches.find_map(|mut captures| {
        match inference {
            Inference::Wording | Inference::Origin => {}
            Inference::Removed | Inference::Added => {
                let key = identifier_key(&captures)?;
                releases::describe(knowledge, &key, inference == Inference::Removed, &situation, &mut captures)?;
                captures.set("identifier", key.trim_matches(['<', '>']));
            }
            Inference::Symbol => {
                let library =
                    knowledge.indexes().library_of(captures.get("symbol")?, captures.get("msvc").is_some())?;
                // If the command has the library, the fault is its place or its version.
                let option = format!("-l{library}");
                passage.text.split_whitespace().all(|word| word != option).then(|| captures.set("library", library))?;
            }
            Inference::Package => return names::confirm_package(knowledge, &captures),
        }
        Some(captures)
    })?;
    let is_near = |pattern: &crate::Pattern| pattern.is_match(&passage.text);
    (entry.rule.near.iter().all(is_near) && !entry.rule.not_near.iter().any(is_near)).then_some(confirmed)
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

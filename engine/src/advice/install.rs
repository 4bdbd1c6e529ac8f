//! "What do I install?" The hand-kept table answers first, and the generated indexes for the rest.

use serde::{Deserialize, Serialize};

use super::Situation;
use super::condition::compare_versions;
use crate::{CaptureKind, Knowledge, NameKind, Node, Package, System};

/// An `{{install ...}}` paragraph of an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lookup {
    /// With the capture that holds the name. It may hold several, separated by spaces.
    Captured(NameKind, String),
    Package(String),
}

/// The answer to a [`Lookup`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Install {
    /// Only the system's that the log shows, if it shows one.
    pub commands: Vec<(System, String)>,
    /// False when no package is known, and the commands only search for one.
    pub installs: bool,
    pub note: Option<String>,
}

/// What to hand to each system's installer.
#[derive(Default)]
pub(super) struct Packages {
    names: Vec<(System, String)>,
    note: Option<String>,
}

impl Lookup {
    pub(super) fn answer(&self, knowledge: &Knowledge, situation: &Situation) -> Option<Install> {
        let Some(mut found) = self.packages(knowledge, situation) else { return self.search(situation) };
        for other in situation.others {
            let entry = other.entry.as_ref().and_then(|id| knowledge.entry(id));
            let theirs = Situation { captures: Some(&other.captures), ..*situation };
            let lookups = entry.into_iter().flat_map(|entry| entry.article.get().lookups());
            found.extend(
                lookups
                    .filter(|lookup| matches!(lookup, Self::Captured(..)))
                    .find_map(|lookup| lookup.packages(knowledge, &theirs)),
            );
        }
        let commands = found.names.iter().map(|(system, names)| (*system, format!("{} {names}", system.installer())));
        Some(Install { commands: for_system(commands.collect(), situation), installs: true, note: found.note })
    }

    fn packages(&self, knowledge: &Knowledge, situation: &Situation) -> Option<Packages> {
        match self {
            Self::Package(id) => knowledge.packages().iter().find(|package| package.id == *id).map(Packages::of),
            Self::Captured(kind, capture) => {
                let mut each = situation
                    .capture(capture)?
                    .split(' ')
                    .filter_map(|name| provider(knowledge, *kind, name, situation));
                let mut all = each.next()?;
                each.for_each(|more| all.extend(Some(more)));
                Some(all)
            }
        }
    }

    fn search(&self, situation: &Situation) -> Option<Install> {
        let Self::Captured(kind, capture) = self else { return None };
        let captured = situation.capture(capture).filter(|name| CaptureKind::Path.admits(name));
        // An entry may offer several lookups, of which this log's wording gave only one a name.
        let name = captured
            .map(|name| kind.bare(name).to_owned())
            .or(situation.facts.is_none().then(|| format!("<{capture}>")))?;
        let commands = for_system(kind.finders(&name), situation);
        let is_for_this_system =
            commands.first().is_some_and(|(system, _)| situation.system.is_none_or(|shown| shown == *system));
        is_for_this_system.then_some(Install { commands, installs: false, note: None })
    }
}

/// The packages that have `name`, if any is known.
pub(super) fn provider(knowledge: &Knowledge, kind: NameKind, name: &str, situation: &Situation) -> Option<Packages> {
    let name = kind.bare(Some(name).filter(|name| CaptureKind::Path.admits(name) || CaptureKind::Word.admits(name))?);
    let listed =
        knowledge.packages().iter().flat_map(|package| package.names.iter().map(move |listed| (package, listed)));
    let fitting = listed.filter(|(_, (listed_kind, listed))| *listed_kind == kind && kind.fits(listed, name));
    let mut found = match fitting.max_by_key(|(_, (_, listed))| listed.len()) {
        Some((package, _)) => Packages::of(package),
        None => {
            let debian = debian_package(knowledge.indexes().of_name(kind, name)?, situation)?;
            let row = knowledge
                .packages()
                .iter()
                .find(|package| package.packages.contains(&(System::Debian, debian.to_owned())));
            row.map_or(Packages { names: vec![(System::Debian, debian.to_owned())], note: None }, Packages::of)
        }
    };
    let missing = |(system, _): &(System, String)| found.names.iter().all(|(known, _)| known != system);
    let capabilities: Vec<_> = kind.capabilities(name).into_iter().filter(missing).collect();
    found.names.extend(capabilities);
    Some(found)
}

/// The first of the index's packages that this release has. Debian 13 came with GCC 14, and 12 with GCC 12.
fn debian_package<'a>(listed: &'a str, situation: &Situation) -> Option<&'a str> {
    let release =
        situation.facts("gcc").first().map(|gcc| if compare_versions(gcc, "13").is_lt() { "12" } else { "13" });
    let packages = || listed.split(' ').map(|package| package.split_once('@').unwrap_or((package, "")));
    let fitting =
        packages().find(|(_, only_in)| only_in.is_empty() || release.is_none_or(|release| release == *only_in));
    fitting.or(packages().next()).map(|(name, _)| name)
}

fn for_system(mut commands: Vec<(System, String)>, situation: &Situation) -> Vec<(System, String)> {
    if commands.iter().any(|(system, _)| Some(*system) == situation.system) {
        commands.retain(|(system, _)| Some(*system) == situation.system);
    }
    commands
}

impl Packages {
    fn of(package: &Package) -> Self {
        Self { names: package.packages.clone(), note: package.note.clone() }
    }

    fn extend(&mut self, more: Option<Self>) {
        for (system, added) in more.into_iter().flat_map(|more| more.names) {
            if let Some((_, names)) = self.names.iter_mut().find(|(known, _)| *known == system) {
                let new: Vec<&str> =
                    added.split(' ').filter(|name| !names.split(' ').any(|known| known == *name)).collect();
                names.extend(new.into_iter().flat_map(|name| [" ", name]));
            }
        }
    }
}

impl Install {
    /// What to say before the first command.
    pub fn lead_in(&self) -> String {
        let system = self.commands.first().map_or("", |(system, _)| system.label());
        if self.installs {
            format!("Install it ({system}):")
        } else {
            format!("Find the package that has it ({system}):")
        }
    }

    /// The first command as a block, and the other systems' in a list beneath it.
    pub fn to_nodes(&self) -> Vec<Node> {
        let Some(((_, first), others)) = self.commands.split_first() else { return Vec::new() };
        let item = |(system, command): &(System, String)| {
            Node::Item(vec![Node::Text(format!("{}: ", system.label())), Node::Code(command.clone())])
        };
        let mut nodes = vec![
            Node::Paragraph(vec![Node::Text(self.lead_in())]),
            Node::CodeBlock { language: "sh".to_owned(), text: first.clone() },
        ];
        nodes
            .extend((!others.is_empty()).then(|| Node::List { start: None, items: others.iter().map(item).collect() }));
        nodes.extend(self.note.clone().map(|note| Node::Paragraph(vec![Node::Text(note)])));
        nodes
    }
}

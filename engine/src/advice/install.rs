//! "What do I install?" The hand-kept table answers first, and the generated indexes for the rest.

use serde::{Deserialize, Serialize};

use super::Situation;
use super::condition::compare_versions;
use crate::{CaptureKind, Entry, Knowledge, NameKind, Node, Package, System};

/// An `{{install ...}}` paragraph of an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lookup {
    /// With the capture that holds the name.
    Captured(NameKind, String),
    Package(String),
}

/// The answer to a [`Lookup`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Install {
    /// Only the system's that the log shows, if there is one for it.
    pub commands: Vec<(System, String)>,
    /// What to say before the first command.
    pub lead_in: String,
    /// What the first command installs. It is empty when no package is known, and the commands only search for one.
    pub packages: Vec<String>,
    pub note: Option<String>,
}

/// What to hand to each system's installer.
pub(super) struct Packages {
    names: Vec<(System, String)>,
    note: Option<String>,
}

impl Lookup {
    pub(super) fn answer(&self, knowledge: &Knowledge, situation: &Situation) -> Option<Node> {
        let Some(mut found) = self.packages(knowledge, situation) else { return self.search(situation) };
        for other in situation.others {
            let entry = other.entry.as_ref().and_then(|id| knowledge.entry(id));
            let theirs = Situation { finding: Some(other), ..*situation };
            found.extend(entry.and_then(|entry| theirs.packages_for(knowledge, entry)));
        }
        let names = for_system(found.names, situation);
        let (system, first) = names.first()?;
        let packages: Vec<String> = first.split(' ').map(str::to_owned).collect();
        if packages.iter().all(|package| situation.installed.contains(package)) {
            let rest = " is installed already, so the build does not look where it lies, or needs another version.";
            return Some(Node::Strong(vec![Node::Code(first.clone()), Node::Text(rest.to_owned())]).into_paragraph());
        }
        let lead_in = match situation.system.filter(|shown| shown != system) {
            Some(shown) => format!("Its name in {} is not known. On {} it is:", shown.label(), system.label()),
            None => format!("Install it ({}):", system.label()),
        };
        let commands = names.iter().map(|(system, names)| (*system, format!("{} {names}", system.installer())));
        Some(Node::Install(Install { commands: commands.collect(), lead_in, packages, note: found.note }))
    }

    fn packages(&self, knowledge: &Knowledge, situation: &Situation) -> Option<Packages> {
        match self {
            Self::Package(id) => knowledge.packages().iter().find(|package| package.id == *id).map(Packages::of),
            Self::Captured(kind, capture) => {
                let (captured, wanted) = (situation.capture(capture)?, &situation.finding?.wanted);
                let wanted = wanted.iter().map(|(kind, name)| (*kind, name.as_str()));
                let names = wanted.clone().chain((wanted.len() == 0).then_some((*kind, captured)));
                let mut each = names.filter_map(|(kind, name)| provider(knowledge, kind, name, situation));
                let mut all = each.next()?;
                each.for_each(|more| all.extend(Some(more)));
                Some(all)
            }
        }
    }

    /// An entry may offer several lookups, of which a log's wording gives only one a name.
    fn search(&self, situation: &Situation) -> Option<Node> {
        let Self::Captured(kind, capture) = self else { return None };
        let captured = situation.capture(capture).filter(|name| CaptureKind::Path.admits(name));
        let blank = situation.finding.is_none().then(|| format!("<{capture}>"));
        let commands = for_system(kind.finders(&captured.map(|name| kind.bare(name).to_owned()).or(blank)?), situation);
        let (system, _) =
            commands.first().filter(|(system, _)| situation.system.is_none_or(|shown| shown == *system))?;
        let lead_in = format!("Find the package that has it ({}):", system.label());
        Some(Node::Install(Install { commands, lead_in, packages: Vec::new(), note: None }))
    }
}

impl Situation<'_> {
    /// What `entry` would have installed for the name that it captured.
    pub(super) fn packages_for(&self, knowledge: &Knowledge, entry: &Entry) -> Option<Packages> {
        let mut lookups = entry.looks_up.iter().map(|(kind, capture)| Lookup::Captured(*kind, capture.clone()));
        lookups.find_map(|lookup| lookup.packages(knowledge, self))
    }
}

/// The packages that have `name`, if any is known.
pub(super) fn provider(knowledge: &Knowledge, kind: NameKind, name: &str, situation: &Situation) -> Option<Packages> {
    let name = kind.bare(Some(name).filter(|name| CaptureKind::Path.admits(name) || CaptureKind::Word.admits(name))?);
    let listed = knowledge.packages().iter().flat_map(|package| package.names.iter().map(move |name| (package, name)));
    let fitting = listed.filter(|(_, (listed_kind, listed))| *listed_kind == kind && kind.fits(listed, name));
    let mut found = match fitting.max_by_key(|(_, (_, listed))| listed.len()) {
        Some((package, _)) => Packages::of(package),
        None => {
            let debian = (System::Debian, debian_package(knowledge.indexes().of_name(kind, name)?, situation)?);
            let row = knowledge.packages().iter().find(|package| package.packages.contains(&debian));
            row.map_or(Packages { names: vec![debian], note: None }, Packages::of)
        }
    };
    let missing = |(system, _): &(System, String)| found.names.iter().all(|(known, _)| known != system);
    let capabilities: Vec<_> = kind.capabilities(name).into_iter().filter(missing).collect();
    found.names.extend(capabilities);
    Some(found)
}

/// The first of the index's packages that this release has. Debian 13 came with GCC 14, and 12 with GCC 12.
fn debian_package(listed: &str, situation: &Situation) -> Option<String> {
    let named = situation.facts("os").into_iter().find_map(|os| os.strip_prefix("Debian GNU/Linux "));
    let is_old = named.or(situation.facts("gcc").first().copied()).map(|number| compare_versions(number, "13").is_lt());
    let packages = || listed.split(' ').map(|package| package.split_once('@').unwrap_or((package, "")));
    let fits = |only_in: &str| only_in.is_empty() || is_old.is_none_or(|is_old| is_old == (only_in == "12"));
    packages().find(|(_, only_in)| fits(only_in)).or(packages().next()).map(|(name, _)| name.to_owned())
}

fn for_system(mut texts: Vec<(System, String)>, situation: &Situation) -> Vec<(System, String)> {
    if texts.iter().any(|(system, _)| Some(*system) == situation.system) {
        texts.retain(|(system, _)| Some(*system) == situation.system);
    }
    texts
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
    /// The first command as a block, and the other systems' in a list beneath it.
    pub fn to_nodes(&self) -> Vec<Node> {
        let Some(((_, first), others)) = self.commands.split_first() else { return Vec::new() };
        let item = |(system, command): &(System, String)| {
            Node::Item(vec![Node::Text(format!("{}: ", system.label())), Node::Code(command.clone())])
        };
        let mut nodes = vec![
            Node::Text(self.lead_in.clone()).into_paragraph(),
            Node::CodeBlock { language: "sh".to_owned(), text: first.clone() },
        ];
        nodes
            .extend((!others.is_empty()).then(|| Node::List { start: None, items: others.iter().map(item).collect() }));
        nodes.extend(self.note.clone().map(|note| Node::Text(note).into_paragraph()));
        nodes
    }
}

//! From the words of a message to the names that an index knows.

use super::{Situation, install};
use crate::{Captures, Finding, Knowledge, NameKind, Package};

/// More than this in one message are a list of alternatives, or a flood.
const MAX_WANTED: usize = 5;
/// Words that stand where a message names what it lacks, and happen to be some package's name too.
const ORDINARY_WORDS: &str = "the not any file files library libraries header headers package packages program \
    module command directory version support compiler function test tool tools script scripts include find install \
    error type target source config build link path system which that was are and for one you development dev devel \
    required missing found time init core common util utils main client server data check configure option shared \
    static working recent latest valid usable suitable either both more less last open read write size sort link \
    display import convert compare update report select see run set get use add all base root user key lock log node \
    service thread threads locale manager context object platform socket input output format binary executable kernel";
/// Libraries whose everyday name is none of their files'.
const EVERYDAY_NAMES: [(&str, &str); 9] = [
    ("libusb", "usb-1.0"),
    ("berkeley db", "db"),
    ("berkeleydb", "db"),
    ("curses", "ncurses"),
    ("termcap", "ncurses"),
    ("opengl", "GL"),
    ("x", "X11"),
    ("postgresql", "pq"),
    ("mysql", "mysqlclient"),
];

/// The captures of the first reading of the message's name for which a package is known.
pub(super) fn confirm_package(knowledge: &Knowledge, captures: &Captures) -> Option<Captures> {
    let (kind, found) = resolve(knowledge, captures)?;
    let mut confirmed = Captures::default();
    confirmed.set("name", captures.get("name").map_or(&found, |name| name.trim_end_matches('.')));
    confirmed.set(kind.key(), &found);
    Some(confirmed)
}

/// All that the message lacks: what the finding captured, and then whatever else its entry's patterns find there.
pub(super) fn all_wanted(knowledge: &Knowledge, finding: &Finding) -> Vec<(NameKind, String)> {
    let Some(entry) = finding.entry.as_ref().and_then(|id| knowledge.entry(id)) else { return Vec::new() };
    let own = entry.looks_up.iter().filter_map(|(kind, capture)| Some((*kind, finding.captures.get(capture)?)));
    let mut wanted: Vec<_> =
        own.take(1).map(|(kind, name)| (kind, as_included(knowledge, finding, kind, name))).collect();
    if wanted.is_empty() {
        return wanted;
    }
    let named = |captures: Captures| {
        let typed = entry.looks_up.iter().find_map(|(kind, capture)| Some((*kind, captures.get(capture)?.to_owned())));
        if entry.infers.is_some() { resolve(knowledge, &captures) } else { typed }
    };
    for pattern in entry.rule.patterns.iter().chain(&entry.rule.near) {
        let matches = match entry.infers {
            Some(_) => finding.passage.matches_at_head(pattern),
            None => finding.passage.matches_from_head(pattern),
        };
        let found: Vec<_> = matches.into_iter().filter_map(named).collect();
        // Only a wording that names the first can be trusted to name its fellows.
        if found.contains(&wanted[0]) {
            wanted.extend(found.into_iter().take(MAX_WANTED));
        }
    }
    wanted
}

/// `SDL_net.h` is SDL 1's where the command says `-I/usr/include/SDL`.
fn as_included(knowledge: &Knowledge, finding: &Finding, kind: NameKind, name: &str) -> String {
    let folders = finding.passage.text.split_whitespace().filter_map(|word| word.strip_prefix("-I/usr/include/"));
    let mut paths = folders.filter(|_| kind == NameKind::Header).map(|folder| format!("{folder}/{name}"));
    paths.find(|path| knowledge.indexes().find(kind.key(), path).is_some()).unwrap_or(name.to_owned())
}

fn resolve(knowledge: &Knowledge, captures: &Captures) -> Option<(NameKind, String)> {
    let typed = NameKind::ALL.into_iter().filter_map(|kind| Some((kind, captures.get(kind.key())?.to_owned())));
    let name = captures.get("name").map(|name| name.trim_end_matches('.'));
    let name = name.filter(|name| !ORDINARY_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name)));
    typed
        .chain(name.into_iter().flat_map(|name| readings(knowledge, name)))
        .find(|(kind, name)| install::provider(knowledge, *kind, name, &Situation::default()).is_some())
}

/// What a name in prose may stand for, likeliest first.
fn readings(knowledge: &Knowledge, name: &str) -> Vec<(NameKind, String)> {
    use NameKind::{CMake, Command, File, Header, Library, PkgConfig};
    let lower = name.to_ascii_lowercase();
    if let Some((_, library)) = EVERYDAY_NAMES.iter().find(|(everyday, _)| *everyday == lower) {
        return vec![(Library, (*library).to_owned())];
    } else if [".h", ".hpp", ".hh"].iter().any(|ending| name.ends_with(ending)) {
        return vec![(Header, name.to_owned())];
    } else if name.len() < 3 {
        return Vec::new();
    }
    let spelled = name.split(".so").next().unwrap_or(name).trim_end_matches(".pc");
    let spelled = if lower.starts_with("lib") { &spelled[3..] } else { spelled };
    let bare = spelled.to_ascii_lowercase();
    let mut readings = vec![(PkgConfig, name.to_owned()), (PkgConfig, lower.clone()), (Command, lower.clone())];
    readings.extend([
        (Library, spelled.to_owned()),
        (Library, bare.clone()),
        (PkgConfig, format!("lib{bare}")),
        (PkgConfig, bare.clone()),
    ]);
    readings.extend([(CMake, name.to_owned()), (Header, format!("{bare}.h")), (File, name.to_owned())]);
    readings.retain(|(kind, key)| !matches!(kind, Command | CMake) || is_likely_meant(knowledge, *kind, key, &lower));
    readings.extend(
        [&format!("lib{bare}-dev"), &lower].into_iter().filter_map(|package| knowledge.indexes().name_in(package)),
    );
    let stems = [lower, format!("lib{bare}"), bare];
    readings.extend(stems.iter().filter_map(|stem| Some((PkgConfig, knowledge.indexes().versioned_module(stem)?))));
    readings
}

/// Almost any word is a command or a CMake module of some package. That is meant only if the package is named after the
/// word, or is made for builds.
fn is_likely_meant(knowledge: &Knowledge, kind: NameKind, key: &str, word: &str) -> bool {
    let lists_it = |row: &Package| row.names.iter().any(|(listed, name)| *listed == kind && kind.fits(name, key));
    let package = knowledge.indexes().of_name(kind, key).and_then(|all| all.split([' ', '@']).next());
    let is_for_builds = |package: &str| ["-dev", "-bin", "-tools", "-utils"].iter().any(|end| package.ends_with(end));
    knowledge.packages().iter().any(lists_it)
        || package.is_some_and(|package| package.contains(word) || word.contains(package) || is_for_builds(package))
}

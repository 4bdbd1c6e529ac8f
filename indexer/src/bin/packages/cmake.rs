//! `cmake.tsv`: the name given to `find_package`, in lower case.

use crate::debian::{self, Debian};
use crate::header;
use crate::names::{base, letters};
use crate::rank::{Claims, Index, Place, first};
use crate::release::{EVERY_SOURCE, Release};
use anyhow::Result;
use std::collections::BTreeMap;

/// The indexes in which the files that a Find module looks for are looked up.
pub struct Known<'a> {
    pub release: &'a Release,
    pub headers: &'a Index,
    pub libraries: &'a Index,
    pub commands: &'a Index,
    pub modules: &'a Index,
}

pub fn configs(releases: &[&Release]) -> Index {
    let mut claims = Claims::default();
    for release in releases {
        for (package, path) in release.files() {
            if let Some((name, place)) = config(path) {
                claims.add(release, &name, package, place);
            }
        }
    }
    claims.finish()
}

/// CMake reads `<Name>Config.cmake` or `<name>-config.cmake` in a folder that starts with the name, or in its `cmake`.
fn config(path: &str) -> Option<(String, Place)> {
    let name = base(path).strip_suffix("Config.cmake").or_else(|| base(path).strip_suffix("-config.cmake"))?;
    let name = name.to_lowercase();
    let path = path.to_lowercase().replace("x86_64-linux-gnu/", "");
    let folders: Vec<_> = path.split('/').skip(2).filter(|part| !part.ends_with("cmake")).collect();
    let place = if folders.len() == 1 { Place::Default } else { Place::Nested };
    (!name.is_empty() && folders.last()?.starts_with(&name)).then_some((name, place))
}

/// The rows for CMake's own Find modules, which it prefers to a config file of the same name.
pub fn find_modules(debian: &Debian, known: &Known) -> Result<Index> {
    let release = &debian.release;
    let root = debian.apt.unpack("cmake-data")?;
    let mut index = Index::new();
    for version in std::fs::read_dir(root.join("usr/share"))? {
        let folder = version?.path().join("Modules");
        for file in std::fs::read_dir(&folder).into_iter().flatten() {
            let file = file?.file_name().to_string_lossy().into_owned();
            let Some(name) = file.strip_prefix("Find").and_then(|rest| rest.strip_suffix(".cmake")) else { continue };
            let value = resolve(name, &debian::read(&folder, &file), known).map(|value| of_version(name, value));
            // What the toolchain itself supplies, such as iconv, is never missing for want of a package.
            let installable =
                |value: &String| release.packages.get(first(value)).is_none_or(|one| one.demand < EVERY_SOURCE);
            if let Some(value) = value.filter(|value| !value.is_empty() && installable(value)) {
                index.insert(name.to_lowercase(), value);
            }
        }
    }
    Ok(index)
}

/// A module whose name ends in a version, such as `Lua51` or `Qt4`, accepts no other.
fn of_version(name: &str, value: &str) -> String {
    let version = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let fits = |package: &&str| first(package).replace('.', "").contains(version);
    Vec::from_iter(value.split(' ').filter(fits)).join(" ")
}

/// A module looks for many things. What is named like the module is best, then a header, library or config script.
fn resolve<'a>(name: &str, text: &str, known: &Known<'a>) -> Option<&'a String> {
    let calls = calls(text);
    let found = |command, look_up: &dyn Fn(&str) -> Option<&'a String>| {
        let names = wanted(&calls, command).into_iter();
        Vec::from_iter(names.filter_map(|wanted| Some((wanted, look_up(wanted)?))))
    };
    let headers = found("find_path", &|wanted| header::find(known.headers, wanted));
    let libraries = found("find_library", &|wanted| known.libraries.get(wanted));
    let programs = found("find_program", &|wanted| known.commands.get(wanted));
    let is_named = |word: &str| word.split(['.', '/']).next().is_some_and(|start| letters(start) == letters(name));
    let namesake = |found: &[(&str, &'a String)]| {
        let named = found.iter().filter(|(wanted, value)| is_named(wanted) || is_named(first(value)));
        named.map(|(_, value)| *value).min_by_key(|value| value.split(' ').all(|package| package.contains('@')))
    };
    // A library without the headers would not satisfy the module.
    let brings_headers = |library: &&String| {
        let depends = known.release.packages.get(first(library)).map_or(&[][..], |package| &package.depends);
        let is_brought = |package: &str| package == first(library) || depends.iter().any(|name| name == package);
        headers.first().is_none_or(|(_, value)| value.split(' ').map(first).any(is_brought))
    };
    let best = namesake(&libraries).filter(brings_headers).or(namesake(&headers)).or(namesake(&programs));
    let script = programs.iter().find(|(wanted, _)| wanted.ends_with("-config"));
    let any = headers.first().or(libraries.first()).or(script).map(|(_, value)| *value);
    best.or(any).or_else(|| known.modules.get(&name.to_lowercase()))
}

/// The names that the calls of one command search for, in order, with whole variables filled in.
fn wanted<'a>(calls: &[(String, Vec<&'a str>)], command: &str) -> Vec<&'a str> {
    let mut variables = BTreeMap::<&str, Vec<&str>>::new();
    let mut names = Vec::new();
    for (called, arguments) in calls {
        let Some((target, rest)) = arguments.split_first() else { continue };
        let variable = |word: &str| variables.get(word.strip_prefix("${")?.strip_suffix('}')?).cloned();
        let rest: Vec<_> = rest.iter().flat_map(|word| variable(word).unwrap_or(vec![word])).collect();
        if called == "set" {
            variables.entry(target).or_default().extend(rest.into_iter().take(20));
        } else if called == command {
            let is_option = |word: &str| ["HINTS", "PATHS", "PATH_SUFFIXES", "DOC", "ENV"].contains(&word);
            names.extend(rest.into_iter().take_while(|word| !is_option(word)));
        }
    }
    names
}

/// Each `command(arguments)` that starts a line outside the module's documentation.
fn calls(text: &str) -> Vec<(String, Vec<&str>)> {
    let code = text.split_once("=]\n").map_or(text, |(_, code)| code);
    let calls = code.match_indices('\n').filter_map(|(start, _)| {
        let (command, rest) = code[start + 1..].split_once(['(', '\n'])?;
        let command = command.trim().to_lowercase();
        let lines = rest.split(')').next()?.lines().filter_map(|line| line.split('#').next());
        let known = command == "set" || command.starts_with("find_");
        known.then(|| (command, lines.flat_map(str::split_whitespace).map(|word| word.trim_matches('"')).collect()))
    });
    calls.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_config_file_counts_only_in_a_folder_of_its_name() {
        let key = |name: &str, place| Some((name.to_owned(), place));
        assert_eq!(config("usr/lib/x86_64-linux-gnu/cmake/Kit5/Kit5Config.cmake"), key("kit5", Place::Default));
        assert_eq!(config("usr/share/kit-2/cmake/kit-config.cmake"), key("kit", Place::Default));
        assert_eq!(config("usr/lib/vm-14/lib/cmake/vm/VMConfig.cmake"), key("vm", Place::Nested));
        assert_eq!(config("usr/share/kit/templates/ProjectConfig.cmake"), None);
    }

    #[test]
    fn a_versioned_module_takes_only_that_version() {
        assert_eq!(of_version("Kit51", "libkit5.4-dev libkit5.1-dev@12"), "libkit5.1-dev@12");
        assert_eq!(of_version("Kit", "libkit5.4-dev libkit5.1-dev"), "libkit5.4-dev libkit5.1-dev");
        assert_eq!(of_version("Kit2", "libkit5-dev@12"), "");
    }

    #[test]
    fn a_find_module_gets_the_package_of_what_it_looks_for() {
        let index = |key: &str, value: &str| Index::from([(key.to_owned(), value.to_owned())]);
        let (headers, libraries, none) = (index("proto/", "proto-dev"), index("W", "libw-dev"), Index::new());
        let release = Release::example(12, &[("libw-dev", "w", 1, "proto-dev", ""), ("proto-dev", "p", 1, "", "")]);
        let known =
            Known { release: &release, headers: &headers, libraries: &libraries, commands: &none, modules: &none };
        let text = "\nset(names w32 W)\nfind_path(W_DIR proto/p.h)\n  find_library(W_LIB\n NAMES ${names} DOC \"x\")\n";
        assert_eq!(resolve("W", text, &known).unwrap(), "libw-dev");
        assert_eq!(resolve("Other", text, &known).unwrap(), "proto-dev");
        assert_eq!(resolve("W", "\n# find_library(X W)\nfind_library(X absent PATH_SUFFIXES W)\n", &known), None);
    }
}

//! Tests a random sample of the written index with another compiler. For each row, g++ is asked for the name in the
//! two neighbouring releases where a bit changes, and must find it in the one and miss it in the other.

use crate::declarations::innermost;
use crate::library::Library;
use crate::release::{Loaded, Loader};
use crate::text;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Command;

const ROWS: usize = 60;
/// Tried in turn after the name of a scope, which may be a template.
const ARGUMENTS: [&str; 6] = ["", "<>", "<int>", "<int, int>", "<int, 32>", "<1>"];

/// Another seed gives another sample.
pub fn check(loader: &Loader, seed: &str) -> Result<()> {
    let index = fs::read_to_string(buildlore_indexer::root().join("kb/indexes/identifier.tsv"))?;
    let mut tally: BTreeMap<&str, usize> = BTreeMap::new();
    for (id, key, bits) in sample(&index, seed) {
        let library = loader.libraries.get(id).with_context(|| format!("libraries.toml has no library `{id}`"))?;
        let (with, without) =
            (bits.find("10").map(|at| (at, at + 1)).or(bits.find("01").map(|at| (at + 1, at)))).context("no change")?;
        let releases = [&library.releases[with], &library.releases[without]];
        let loaded = [loader.load(library, releases[0])?, loader.load(library, releases[1])?];
        let scope = key.split_once("::").map_or("", |(scope, _)| scope);
        let paths = loaded.iter().flat_map(|one| one.found.scopes.keys()).filter(|path| innermost(path) == scope);
        let probe = probe(key, &paths.collect());
        let [yes, no] =
            [compile(loader, library, &loaded[0], key, &probe)?, compile(loader, library, &loaded[1], key, &probe)?];
        let verdict = match (yes, no) {
            (Some(true), Some(false)) => "right",
            (Some(false), _) | (_, Some(true)) => "wrong",
            _ => "undecided",
        };
        println!("{verdict}\t{key}\t{id}\t{}: {yes:?}\t{}: {no:?}", releases[0].version, releases[1].version);
        *tally.entry(verdict).or_default() += 1;
    }
    println!("{tally:?}");
    Ok(())
}

/// The libraries take turns, so that the large ones do not fill the sample.
fn sample<'a>(index: &'a str, seed: &str) -> Vec<(&'a str, &'a str, &'a str)> {
    let mut shuffled: BTreeMap<&str, BTreeSet<_>> = BTreeMap::new();
    for (key, values) in index.lines().filter_map(|line| line.split_once('\t')) {
        for (id, bits) in values.split(' ').filter_map(|value| value.split_once(':')) {
            let mut hasher = DefaultHasher::new();
            (seed, key).hash(&mut hasher);
            shuffled.entry(id).or_default().insert((hasher.finish(), (id, key, bits)));
        }
    }
    let mut rows: Vec<_> = shuffled.into_values().flat_map(|rows| rows.into_iter().enumerate()).collect();
    rows.sort();
    rows.into_iter().take(ROWS).map(|(_, (_, row))| row).collect()
}

/// Each way to spell the key is one line, in a file that the compiler's messages call `probe`.
fn probe(key: &str, paths: &BTreeSet<&String>) -> Vec<String> {
    if key.starts_with('<') {
        return Vec::new();
    }
    let name = innermost(key);
    if name == key {
        return vec![format!("::{name}")];
    }
    paths.iter().flat_map(|path| ARGUMENTS.map(|arguments| format!("::{path}{arguments}::{name}"))).collect()
}

/// Whether g++ finds the key. Nothing if it stopped early or accepted no spelling of the scope.
fn compile(loader: &Loader, library: &Library, release: &Loaded, key: &str, probe: &[String]) -> Result<Option<bool>> {
    let name = innermost(key);
    let mut source = if probe.is_empty() {
        format!("#if __has_include({key})\n#error key found\n#endif\n")
    } else {
        format!("{}#ifdef {name}\n#error key found\n#endif\n", includes(library, release, key)?)
    };
    source.push_str("#line 1 \"probe\"\n");
    source.extend(probe.iter().enumerate().map(|(at, spelling)| format!("void probe{at}() {{ {spelling}; }}\n")));
    let path = loader.cache.join("releases/probe.cpp");
    fs::write(&path, source)?;
    let mut command = Command::new("g++");
    command.args(["-std=gnu++17", "-fsyntax-only", "-fpermissive", "-w", "-D__STDC_CONSTANT_MACROS"]);
    let output = command.args(&release.flags).arg(path).env("LC_ALL", "C").output().context("cannot start `g++`")?;
    let said = String::from_utf8_lossy(&output.stderr);
    Ok(match (said.contains("#error key found"), said.contains("fatal error")) {
        (true, _) => Some(true),
        (_, true) => None,
        _ if probe.is_empty() => Some(false),
        _ => (1..=probe.len()).filter_map(|line| verdict(&said, line, key)).max(),
    })
}

/// Reads the first error on a line of the probe.
fn verdict(said: &str, line: usize, key: &str) -> Option<bool> {
    let start = format!("probe:{line}:");
    let Some(error) = said.lines().find(|said| said.starts_with(&start) && said.contains("error:")) else {
        return Some(true);
    };
    let (scope, name) = key.split_once("::").unwrap_or(("", key));
    let has = |parts: &[&str]| parts.iter().any(|part| error.contains(part));
    let lacks = |name| has(&[&format!("'{name}' is not a member"), &format!("::{name}' has not been declared")]);
    if lacks(name) || lacks(scope) || has(&["incomplete type"]) {
        return Some(false);
    }
    // The name was found, and is not something that a statement can consist of.
    let misused = ["non-static", "overloaded", "declare anything", "is protected", "is private", "before ';'"];
    has(&misused).then_some(true)
}

/// What the generator parsed. Of a library that is parsed only in part, the public headers that mention the key.
fn includes(library: &Library, release: &Loaded, key: &str) -> Result<String> {
    if library.skip != ["**"] {
        return Ok(release.tree.source(library));
    }
    let (scope, name) = key.split_once("::").unwrap_or((key, key));
    let scopes = release.found.scopes.iter().filter(|(path, _)| innermost(path) == scope);
    let definitions: Vec<_> =
        scopes.flat_map(|(_, s)| &s.defined_in).map(|&id| &release.found.files[id].path).collect();
    let mut source = String::new();
    for header in release.tree.public(library) {
        let path = &release.tree.files[header];
        let code = String::from_utf8_lossy(&fs::read(path)?).into_owned();
        let mentions = |word| code.contains(word) && text::words(&code).iter().any(|found| found.text == word);
        if definitions.contains(&path) || mentions(name) && (!definitions.is_empty() || mentions(scope)) {
            source.push_str(&format!("#include <{header}>\n"));
        }
    }
    Ok(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_complaint_about_the_name_or_its_scope_means_absent() {
        let said = "probe:1:20: error: 'rate' is not a member of 'Prop'\n\
                    probe:2:20: error: invalid use of non-static data member 'Prop::rate'\n\
                    probe:3:20: error: 'Prop' is not a template\n";
        assert_eq!(
            [1, 2, 3, 4].map(|line| verdict(said, line, "Prop::rate")),
            [Some(false), Some(true), None, Some(true)]
        );
    }
}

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
/// A name that no library has.
const CONTROL: &str = "no_such_name";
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

/// The ways to spell the key's scope. A header has none.
fn probe(key: &str, paths: &BTreeSet<&String>) -> Vec<String> {
    match key.split_once("::") {
        Some(_) => paths.iter().flat_map(|path| ARGUMENTS.map(|arguments| format!("::{path}{arguments}"))).collect(),
        None if key.starts_with('<') => Vec::new(),
        None => vec![String::new()],
    }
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
    for (at, scope) in probe.iter().enumerate() {
        // g++ says nothing more about a scope that it failed to instantiate. The second line shows whether it did.
        source.push_str(&format!(
            "void probe{at}() {{ {scope}::{name}; }}
"
        ));
        source.push_str(&format!(
            "void control{at}() {{ {scope}::{CONTROL}; }}
"
        ));
    }
    let path = loader.cache.join(format!("releases/probe-{}.cpp", std::process::id()));
    fs::write(&path, source)?;
    let mut command = Command::new("g++");
    command.args(["-std=gnu++17", "-fsyntax-only", "-fpermissive", "-w", "-D__STDC_CONSTANT_MACROS"]);
    let output = command.args(&release.flags).arg(&path).env("LC_ALL", "C").output().context("cannot start `g++`")?;
    fs::remove_file(path)?;
    let said = String::from_utf8_lossy(&output.stderr);
    Ok(match (said.contains("#error key found"), said.contains("fatal error")) {
        (true, _) => Some(true),
        (_, true) => None,
        _ if probe.is_empty() => Some(false),
        _ => (0..probe.len()).filter_map(|at| controlled_verdict(&said, 2 * at + 1, key)).max(),
    })
}

fn controlled_verdict(said: &str, line: usize, key: &str) -> Option<bool> {
    verdict(said, line, key).filter(|&is_found| !is_found || verdict(said, line + 1, CONTROL) == Some(false))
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

/// What the generator parsed. Where that is only a part of the library, also the public headers that mention the key.
fn includes(library: &Library, release: &Loaded, key: &str) -> Result<String> {
    let mut source = release.tree.source(library);
    for header in release.tree.public(library).filter(|_| library.skip == ["**"]) {
        let code = String::from_utf8_lossy(&fs::read(&release.tree.files[header])?).into_owned();
        let mentions = |word| code.contains(word) && text::words(&code).iter().any(|found| found.text == word);
        if key.split("::").all(mentions) {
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

    #[test]
    fn silence_means_found_only_if_the_control_is_refused() {
        let said = "probe:2:20: error: 'no_such_name' is not a member of 'Prop'\n";
        assert_eq!([1, 3].map(|line| controlled_verdict(said, line, "Prop::rate")), [Some(true), None]);
    }
}

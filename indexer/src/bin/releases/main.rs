//! Generates the index of when each name came and went, from the libraries of `libraries.toml`.
//!
//! `kb/indexes/releases.tsv` has a row for each library: its id, its name, the sampled versions (oldest first,
//! separated by spaces), the conda-forge package to pin and the PyPI project to pin. A pin that does not exist is `-`.
//!
//! `kb/indexes/identifier.tsv` has rows such as `FF_PROFILE_UNKNOWN<TAB>ffmpeg:11110`, with a bit for each sampled
//! version, and further `id:bits` after a space. A key is a bare name, `Scope::name` with the innermost scope, or
//! `<a/header.h>`.
//!
//! A release goes through `fetch`, `tree`, `parse` and `survey`, and `history` compares the surveys.
//!
//! Given the ids of libraries, the program prints their rows, with `?` for a release in doubt, and writes no index.
//! `--check SEED` tests a sample of the written index with g++.

mod check;
mod declarations;
mod fetch;
mod history;
mod library;
mod ordinary;
mod parse;
mod pattern;
mod release;
mod survey;
mod text;
mod tree;
mod unread;

use anyhow::{Context, Result};
use buildlore_indexer::index;
use library::Library;
use ordinary::Dictionary;
use release::{Loaded, Loader};
use std::collections::BTreeMap;
use survey::Survey;

fn main() -> Result<()> {
    let loader = Loader::new()?;
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => write(&loader),
        [flag, seed] if flag == "--check" => check::check(&loader, seed),
        ids => ids.iter().try_for_each(|id| {
            rows(&loader, id, true)?.iter().for_each(|(key, bits)| println!("{key}\t{id}:{bits}"));
            Ok(())
        }),
    }
}

fn write(loader: &Loader) -> Result<()> {
    let mut identifiers: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for id in loader.libraries.keys() {
        for (key, bits) in rows(loader, id, false)?.into_iter().filter(|(_, bits)| !bits.contains('?')) {
            identifiers.entry(key).or_default().push(format!("{id}:{bits}"));
        }
    }
    index::write("releases", &loader.libraries.iter().map(|(id, library)| (id.clone(), describe(library))).collect())?;
    index::write("identifier", &identifiers.into_iter().map(|(key, values)| (key, values.join(" "))).collect())
}

fn rows(loader: &Loader, id: &str, show_errors: bool) -> Result<BTreeMap<String, String>> {
    let library = loader.libraries.get(id).with_context(|| format!("libraries.toml has no library `{id}`"))?;
    let others = library.with.iter().map(|wanted| library::find(&loader.libraries, wanted));
    let inputs = (id, library, others.collect::<Result<Vec<_>>>()?, std::fs::read(std::env::current_exe()?)?);
    loader.cached("rows", inputs, || compare(loader, id, library, show_errors))
}

fn compare(loader: &Loader, id: &str, library: &Library, show_errors: bool) -> Result<BTreeMap<String, String>> {
    let mut surveys = Vec::new();
    for release in &library.releases {
        let Loaded { tree, found, .. } = loader.load(library, release)?;
        let errors: Vec<_> =
            found.files.iter().filter_map(|file| Some((&file.path, file.first_error.as_ref()?))).collect();
        eprintln!("{id} {}: {} files read, {} with errors", release.version, found.files.len(), errors.len());
        for (path, error) in errors.iter().filter(|_| show_errors) {
            eprintln!("  {}: {error}", path.display());
        }
        surveys.push(Survey::new(&tree, found, library)?);
    }
    Ok(history::history(id, library, &surveys, &Dictionary::fetch(&loader.cache)?))
}

fn describe(library: &Library) -> String {
    let versions: Vec<_> = library.releases.iter().map(|release| release.version.as_str()).collect();
    let [conda, pypi] = [&library.conda, &library.pypi].map(|pin| pin.as_deref().unwrap_or("-"));
    [&library.name, &versions.join(" "), conda, pypi].join("\t")
}

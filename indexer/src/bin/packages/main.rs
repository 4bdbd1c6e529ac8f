//! Generates the package indexes in `kb/indexes` from Debian 12 and 13. `docs/indexes.md` describes them.
//!
//! `debian` loads each release's packages and files. One module for each index then claims names for packages, and
//! `rank` orders the claims to a name. Its value is up to three packages with spaces between, best first. A package
//! that has the name in only one release is written `name@12` or `name@13`.

mod alternatives;
mod cmake;
mod commands;
mod control;
mod debian;
mod exports;
mod file;
mod front;
mod header;
mod include;
mod library;
mod macros;
mod names;
mod perl;
mod pkgconfig;
mod prefix;
mod python;
mod rank;
mod release;
mod symbol;
mod vocabulary;
mod windows;

use anyhow::Result;
use buildlore_indexer::apt::{Apt, Lists};
use buildlore_indexer::index::write;
use debian::Debian;

fn main() -> Result<()> {
    let cache = buildlore_indexer::cache()?;
    let mut older = Debian::load(&cache, "bookworm", 12)?;
    let mut newer = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => Debian::load(&cache, "trixie", 13).map_err(|error| {
            error.context("cannot load Debian 13; if only its Contents lists failed, try again with --estimate-13")
        })?,
        [flag] if flag == "--estimate-13" => Debian::estimate(&cache, "trixie", 13, &older.release)?,
        _ => anyhow::bail!("usage: packages [--estimate-13]"),
    };
    front::reconcile(&mut older.release, &mut newer.release);
    release::share_usage(&mut older.release, &mut newer.release);
    let (debians, releases) = ([&older, &newer], [&older.release, &newer.release]);
    let links = alternatives::Links::read(&older, &newer)?;

    let evidence =
        include::Evidence { flagged: header::flagged_folders(&newer)?, windows: windows::headers(&newer.apt)? };
    let vocabulary = vocabulary::Vocabulary::of(&releases);
    let headers = header::index(&releases, &links, &evidence, &vocabulary);
    let libraries = library::libraries(&releases, &links);
    let commands = commands::index(&releases, &links);
    let modules = pkgconfig::index(&releases, &links);
    let mut cmake = cmake::configs(&releases);
    let known = cmake::Known {
        release: &newer.release,
        headers: &headers,
        libraries: &libraries,
        commands: &commands,
        modules: &modules,
    };
    cmake.extend(cmake::find_modules(&newer, &known)?);
    let python = python::indexes(&releases);

    write("header", &headers)?;
    write("library", &libraries)?;
    write("soname", &library::sonames(&releases))?;
    write("pkgconfig", &modules)?;
    write("cmake", &cmake)?;
    write("command", &commands)?;
    write("perl", &perl::index(&releases))?;
    write("python-debian", &python.debian)?;
    write("python", &python.pypi)?;
    write("file", &file::index(&debians)?)?;
    write("macro", &macros::index(&debians)?)?;
    write("windows-symbol", &windows::index(&newer.apt)?)?;
    write("symbol", &symbol::index(&newer, &Apt::open(&cache, "bullseye", Lists::Packages)?, &vocabulary.stems)?)
}

//! Puts a site on disk without harming what is already there.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};

use crate::Files;
use crate::scratch::Scratch;

/// Lists the files that the last build wrote. No other file is ever replaced or deleted.
const LEDGER: &str = ".buildlore-files";

/// Everything is written to a scratch folder first, so a full disk or an interruption leaves the previous site whole.
pub fn write(files: &Files, out: &Path, is_interrupted: &dyn Fn() -> bool) -> Result<()> {
    let ledger = match fs::read_to_string(out.join(LEDGER)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => String::new(),
        outcome => outcome.with_context(|| format!("cannot read {}", out.join(LEDGER).display()))?,
    };
    let is_inside = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let ours: BTreeSet<&str> = ledger.lines().filter(is_inside).collect();
    let mut changed: Vec<(&String, &Vec<u8>)> =
        files.iter().filter(|&(name, bytes)| !holds(&out.join(name), bytes)).collect();
    changed.iter().try_for_each(|(name, _)| refuse_if_taken(&out.join(name), ours.contains(name.as_str())))?;
    // A page must never name an asset that is not there yet.
    changed.sort_by_key(|(name, _)| !name.starts_with("assets/"));

    let listing = |names: &BTreeSet<&str>| names.iter().flat_map(|name| [name, "\n"]).collect::<String>();
    let current: BTreeSet<&str> = files.keys().map(String::as_str).collect();
    let stage = || -> io::Result<Scratch> {
        fs::create_dir_all(out)?;
        let scratch = Scratch::for_site(out)?;
        fs::write(scratch.path("during"), listing(&(&ours | &current)))?;
        fs::write(scratch.path("after"), listing(&current))?;
        for (number, (_, bytes)) in changed.iter().enumerate() {
            fs::write(scratch.path(&number.to_string()), bytes)?;
        }
        if is_interrupted() {
            return Err(ErrorKind::Interrupted.into());
        }
        make_folders(out, changed.iter().map(|(name, _)| Path::new(name)))?;
        Ok(scratch)
    };
    let scratch =
        stage().with_context(|| format!("cannot write to {}; the previous site is unchanged", out.display()))?;

    let place = |staged: &str, name: &str| {
        fs::rename(scratch.path(staged), out.join(name)).with_context(|| format!("cannot replace {name}"))
    };
    place("during", LEDGER)?;
    for (number, (name, _)) in changed.iter().enumerate() {
        place(&number.to_string(), name)?;
    }
    for stale in ours.difference(&current).map(|name| out.join(name)).filter(|stale| stale.is_file()) {
        fs::remove_file(&stale).with_context(|| format!("cannot remove {}", stale.display()))?;
        // Stops at the first folder that still holds anything.
        stale.ancestors().skip(1).take_while(|folder| *folder != out).try_for_each(fs::remove_dir).ok();
    }
    place("after", LEDGER)
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|existing| existing == bytes)
}

/// A name is taken by anything at all, be it unreadable or a link to nothing.
fn refuse_if_taken(path: &Path, is_ours: bool) -> Result<()> {
    let is_taken = path.symlink_metadata().is_ok_and(|found| !(is_ours && found.is_file()));
    let blocked_by = path.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok() && !folder.is_dir());
    if let Some(theirs) = blocked_by.or(is_taken.then_some(path)) {
        bail!(
            "{} was not written by buildlore, so it is left alone. Move it, or choose another --out",
            theirs.display()
        );
    }
    Ok(())
}

/// Makes the folders of these files, or none of them: even an empty one gives away an entry's id.
fn make_folders<'a>(out: &Path, files: impl Iterator<Item = &'a Path>) -> io::Result<()> {
    let folders = files.flat_map(|file| file.ancestors().skip(1)).map(|folder| out.join(folder));
    let missing: BTreeSet<_> = folders.filter(|folder| !folder.is_dir()).collect();
    missing.iter().try_for_each(fs::create_dir).inspect_err(|_| {
        missing.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    })
}

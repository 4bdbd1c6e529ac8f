//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Fails with [`io::ErrorKind::AlreadyExists`] if something has that name.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    Ok(stage(path, text)?.persist_noclobber(path).map(drop)?)
}

pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    Ok(stage(path, text)?.persist(path).map(drop)?)
}

/// A hidden file in the same folder, with the permissions that any new file would have.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut staged = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    staged.as_file_mut().write_all(text.as_bytes())?;
    // A network file system may report a full disk no sooner.
    staged.as_file().sync_all()?;
    Ok(staged)
}

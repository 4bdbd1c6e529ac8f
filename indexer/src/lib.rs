//! What the generators of `kb/indexes` share: a private apt, running commands, and writing an index file.

pub mod apt;
pub mod command;
pub mod index;

use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the indexer is a folder of the repository")
}

/// Where downloads stay between runs: `INDEXER_CACHE`, or else `target/indexer`.
pub fn cache() -> anyhow::Result<PathBuf> {
    let folder = std::env::var_os("INDEXER_CACHE").map_or_else(|| root().join("target/indexer"), PathBuf::from);
    std::fs::create_dir_all(&folder)?;
    Ok(folder.canonicalize()?)
}

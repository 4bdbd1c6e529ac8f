//! Takes a sampled release from its packages to its declarations, through the cache.

use crate::declarations::Declarations;
use crate::library::{self, Language, Libraries, Library, Release};
use crate::parse;
use crate::tree::Tree;
use anyhow::{Context, Result, anyhow};
use clang::Clang;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

pub struct Loader {
    pub libraries: Libraries,
    pub cache: PathBuf,
    clang: Clang,
}

pub struct Loaded {
    pub tree: Tree,
    /// The library's flags and `-I` folders, without the language.
    pub flags: Vec<String>,
    pub found: Declarations,
}

impl Loader {
    pub fn new() -> Result<Self> {
        Ok(Self {
            libraries: library::parse(&fs::read_to_string(buildlore_indexer::root().join("indexer/libraries.toml"))?)?,
            cache: buildlore_indexer::cache()?,
            clang: Clang::new().map_err(|error| anyhow!("cannot load libclang: {error}"))?,
        })
    }

    pub fn load(&self, library: &Library, release: &Release) -> Result<Loaded> {
        let title = || format!("in {} {}", library.name, release.version);
        let tree = Tree::fetch(&self.cache, library, release).with_context(title)?;
        let mut roots = tree.roots.clone();
        for wanted in &library.with {
            let (other, release) = library::find(&self.libraries, wanted)?;
            roots.extend(Tree::fetch(&self.cache, other, release)?.roots);
        }
        let folders = roots.iter().map(|root| format!("-I{}", root.display()));
        let flags: Vec<_> = library.flags.iter().cloned().chain(folders).collect();
        let language = if library.language == Language::C { ["-xc", "-std=gnu17"] } else { ["-xc++", "-std=gnu++17"] };
        let all_flags = [&language.map(str::to_owned)[..], &flags].concat();
        let source = tree.source(library);
        let parse = || parse::parse(&self.clang, &source, &all_flags).with_context(title);
        let found = self.cached("parsed", (&source, &all_flags, parse::REVISION), parse)?;
        Ok(Loaded { tree, flags, found })
    }

    /// Calls `make`, unless the cache has its result for the same inputs and libclang.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let mut hasher = DefaultHasher::new();
        (inputs, clang::get_version()).hash(&mut hasher);
        let folder = self.cache.join("releases").join(kind);
        let path = folder.join(format!("{:016x}.json", hasher.finish()));
        if let Some(made) = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(made);
        }
        let made = make()?;
        fs::create_dir_all(folder)?;
        fs::write(path, serde_json::to_vec(&made)?)?;
        Ok(made)
    }
}

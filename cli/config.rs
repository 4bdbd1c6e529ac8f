//! `buildlore.toml`, and the knowledge base that it and `--kb` describe.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use buildlore_engine::{Indexes, Knowledge};
use buildlore_kb::{Library, Problem, SourceFile};
use serde::Deserialize;

const FILE_NAME: &str = "buildlore.toml";
const BUILT_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/knowledge.bin"));
const INDEXES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/indexes.rs"));

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Relative to the file, until it is loaded.
    pub kb: Vec<PathBuf>,
    built_in: bool,
    disable: Vec<String>,
    pub site: SiteConfig,
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteConfig {
    pub title: Option<String>,
    pub repository: Option<String>,
    pub branch: Option<String>,
    pub base_url: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self { kb: Vec::new(), built_in: true, disable: Vec::new(), site: SiteConfig::default(), file: None }
    }
}

impl Config {
    pub fn load(file: Option<&Path>, more_folders: &[PathBuf]) -> Result<Self> {
        let mut config = Self::default();
        if let Some(file) = file.map(Path::to_owned).or_else(nearest_file) {
            config = SourceFile::read(&file)?.parse_toml()?;
            config.kb = config.kb.iter().map(|folder| file.with_file_name(folder)).collect();
            config.file = Some(file);
        }
        for folder in more_folders {
            config.kb.retain(|listed| listed.canonicalize().ok() != folder.canonicalize().ok());
            config.kb.push(folder.clone());
        }
        if let Some(missing) = config.kb.iter().find(|folder| !folder.is_dir()) {
            bail!("{} is not a folder. A knowledge base is a folder of entries", missing.display());
        }
        Ok(config)
    }

    /// For the commands that work on entries' files: with no folder named, they take `kb/` if it is here.
    pub fn or_local_folder(mut self) -> Self {
        let local = Path::new("kb");
        if self.kb.is_empty() && local.join("entries").is_dir() {
            self.kb.push(local.to_owned());
            // A checkout of buildlore holds the built-in entries themselves, and one deleted there must stay deleted.
            self.built_in &= !local.join("src/lib.rs").is_file();
        }
        self
    }

    /// The entries with their problems, if any.
    pub fn library(&self) -> Result<Library> {
        let mut library = if self.built_in { Library::over(&built_in()?) } else { Library::default() };
        self.kb.iter().for_each(|folder| library.add_folder(folder));
        for id in &self.disable {
            if !library.disable(id) {
                bail!(
                    "`disable` in {FILE_NAME} names `{id}`, but there is no such entry. `buildlore list` shows the ids"
                );
            }
        }
        Ok(library)
    }

    pub fn knowledge(&self) -> Result<Knowledge> {
        if self.built_in && self.kb.is_empty() && self.disable.is_empty() {
            return built_in();
        }
        let library = self.library()?;
        refuse(&library.problems)?;
        Ok(library.compile())
    }

    /// The top of the Git repository that holds the entries; failing that, the folder of the settings file.
    pub fn repository_root(&self) -> PathBuf {
        let folder = self.kb.last().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let top = folder.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
        top.or_else(|| self.file.as_ref().map(|file| file.with_file_name("."))).unwrap_or(".".into())
    }
}

/// A knowledge base with problems could give a wrong answer, so nothing is done with one.
pub fn refuse(problems: &[Problem]) -> Result<()> {
    let listed: Vec<String> = problems.iter().map(ToString::to_string).collect();
    if listed.is_empty() { Ok(()) } else { bail!("the knowledge base has problems\n{}", listed.join("\n")) }
}

fn built_in() -> Result<Knowledge> {
    let indexes = Indexes(INDEXES.iter().map(|&(name, lines)| (name.to_owned(), lines.into())).collect());
    Ok(Knowledge::from_static(BUILT_IN).context("the built-in knowledge base is damaged")?.with_indexes(indexes))
}

fn nearest_file() -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().count();
    (0..depth).map(|up| std::iter::repeat_n("..", up).collect::<PathBuf>().join(FILE_NAME)).find(|file| file.is_file())
}

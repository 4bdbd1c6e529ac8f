//! Gathers entries from folders, later ones laid over earlier ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use buildlore_engine::{Article, Entry, Indexes, Knowledge, Package, Packed, Signal};
use walkdir::WalkDir;

use crate::signals::SignalSource;
use crate::{EntryFile, Problem, SourceFile, packages, signals};

/// How deep a misplaced entry is looked for outside `entries/`. The folder may be a whole repository.
const STRAY_DEPTH: usize = 3;

/// A knowledge base keeps its entries in `entries/`, or is nothing but entries.
pub fn entries_folder(root: &Path) -> PathBuf {
    Some(root.join("entries")).filter(|folder| folder.is_dir()).unwrap_or(root.to_owned())
}

/// `path` relative to `root`, with forward slashes, if it is inside.
pub fn path_within(root: &Path, path: &Path) -> Option<String> {
    Some(path.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.to_string_lossy().replace('\\', "/"))
}

/// A knowledge base on its way to being compiled.
#[derive(Default)]
pub struct Library {
    entries: BTreeMap<String, Entry>,
    /// Each former id in the base, with the id that it has now.
    inherited_aliases: BTreeMap<String, String>,
    signals: Vec<Signal>,
    packages: Vec<Package>,
    indexes: Indexes,
    /// The entries that were read from files.
    pub files: BTreeMap<String, EntryFile>,
    pub(crate) signal_sources: Vec<SignalSource>,
    pub(crate) disabled: Vec<String>,
    /// What was found wrong while reading. [`crate::check`] finds the rest.
    pub problems: Vec<Problem>,
}

impl Library {
    /// Starts from a compiled knowledge base.
    pub fn over(base: &Knowledge) -> Self {
        let entries = base.entries().iter().map(|entry| (entry.id.clone(), entry.clone())).collect();
        let aliases =
            base.entries().iter().flat_map(|entry| entry.aliases.iter().map(|alias| (alias.clone(), entry.id.clone())));
        Self {
            entries,
            inherited_aliases: aliases.collect(),
            signals: base.signals().to_vec(),
            packages: base.packages().to_vec(),
            indexes: base.indexes().clone(),
            ..Self::default()
        }
    }

    /// Adds a folder's entries, signals and packages. Each replaces an earlier one that has the same id.
    pub fn add_folder(&mut self, root: &Path) {
        let mut added = BTreeMap::new();
        for file in self.read_all(&entries_folder(root), "md") {
            if let Some(other) = added.insert(file.path.file_stem().unwrap_or_default().to_owned(), file.path.clone()) {
                self.problems.push(file.problem(
                    0,
                    format!("{} has the same id", other.display()),
                    "rename one, or merge them",
                ));
            }
            self.add_entry(file, root);
        }
        self.problems.extend(overlooked_entries(root));
        if root.join("signals").is_dir() {
            let files = self.read_all(&root.join("signals"), "toml");
            let sources: Vec<SignalSource> =
                files.iter().flat_map(|file| signals::parse(file, &mut self.problems)).collect();
            self.signals.retain(|old| !sources.iter().any(|new| new.signal.id == old.id));
            self.signals.splice(0..0, sources.iter().map(|source| source.signal.clone()));
            self.signal_sources.extend(sources);
        }
        for path in std::fs::read_dir(root.join("indexes")).into_iter().flatten().flatten().map(|item| item.path()) {
            if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".tsv")) {
                match std::fs::read_to_string(&path) {
                    // Git may have checked it out with Windows' line endings.
                    Ok(lines) => _ = self.indexes.0.insert(name.to_owned(), lines.replace('\r', "").into()),
                    Err(error) => self.problems.push(SourceFile::new(&path, "").problem(
                        0,
                        error.to_string(),
                        "generate it again",
                    )),
                }
            }
        }
        if root.join("packages.toml").is_file() {
            let files = self.read_all(&root.join("packages.toml"), "toml");
            let rows: Vec<Package> = files.iter().flat_map(|file| packages::parse(file, &mut self.problems)).collect();
            self.packages.retain(|old| !rows.iter().any(|new| new.id == old.id));
            self.packages.extend(rows);
        }
    }

    /// Adds one entry of the knowledge base at `root`.
    pub fn add_entry(&mut self, file: SourceFile, root: &Path) {
        if let Some(parsed) = EntryFile::parse(file, root, &mut self.problems) {
            // A team's override of a built-in entry still holds after the built-in one is renamed.
            let renamed = self.inherited_aliases.get(&parsed.entry.id).filter(|&id| !self.files.contains_key(id));
            renamed.and_then(|id| self.entries.remove(id));
            self.entries.insert(parsed.entry.id.clone(), parsed.entry.clone());
            self.files.insert(parsed.entry.id.clone(), parsed);
        }
    }

    /// Leaves an entry out, by its id or a former one. Returns whether there was one.
    pub fn disable(&mut self, id: &str) -> bool {
        let named = self.entries.values().find(|entry| entry.id == id || entry.aliases.iter().any(|alias| alias == id));
        let Some(id) = named.map(|entry| entry.id.clone()) else { return false };
        self.entries.remove(&id);
        self.files.remove(&id);
        self.disabled.push(id);
        true
    }

    /// Notes where in the repository at `root` each entry's file is, for the site's "Edit" links.
    pub fn locate_files(&mut self, root: &Path) {
        for (id, source) in &self.files {
            if let Some((entry, path)) = self.entries.get_mut(id).zip(path_within(root, &source.file.path)) {
                entry.article = Packed::new(Article { path, ..entry.article.get().clone() });
            }
        }
    }

    pub fn compile(&self) -> Knowledge {
        // A team's entry may still name a built-in one by the id that it had when they wrote it.
        let renamed: BTreeMap<&String, &String> =
            self.entries.values().flat_map(|entry| entry.aliases.iter().map(|alias| (alias, &entry.id))).collect();
        let mut entries: Vec<Entry> = self.entries.values().cloned().collect();
        for reference in entries.iter_mut().flat_map(|entry| entry.replaces.iter_mut().chain(&mut entry.explains)) {
            if let Some(&id) = renamed.get(reference).filter(|_| !self.entries.contains_key(reference)) {
                reference.clone_from(id);
            }
        }
        Knowledge::new(entries, self.signals.clone(), self.packages.clone()).with_indexes(self.indexes.clone())
    }

    fn read_all(&mut self, folder: &Path, extension: &str) -> Vec<SourceFile> {
        let mut files = Vec::new();
        let items = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for item in items.filter_entry(|item| !is_hidden(item.depth(), item.path())) {
            let problem = |path: &Path, message: String, remedy| SourceFile::new(path, "").problem(0, message, remedy);
            let read = match item {
                Ok(item) if item.file_type().is_dir() || !has_extension(item.path(), extension) => continue,
                Ok(item) if is_readme(item.path()) => continue,
                Ok(item) if item.file_type().is_file() => SourceFile::read(item.path()),
                // Opening a named pipe would wait for ever.
                Ok(item) => Err(problem(item.path(), "this is not a regular file".into(), "remove it")),
                // Errors are not filtered above, and Emacs locks a file with a hidden link to nothing.
                Err(error) if error.path().is_some_and(|path| is_hidden(error.depth(), path)) => continue,
                Err(error) => {
                    Err(problem(error.path().unwrap_or(folder), error.to_string(), "make it readable, or remove it"))
                }
            };
            files.extend(read.map_err(|problem| self.problems.push(problem)));
        }
        files
    }
}

/// Files that begin as an entry does, but whose place or name keeps them from being read as one.
fn overlooked_entries(root: &Path) -> Vec<Problem> {
    let entries = entries_folder(root);
    let is_searched = |item: &walkdir::DirEntry| {
        !is_hidden(item.depth(), item.path()) && (item.depth() <= STRAY_DEPTH || item.path().starts_with(&entries))
    };
    let paths = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched).flatten();
    let overlooked = paths.map(walkdir::DirEntry::into_path).filter_map(|path| {
        let is_misnamed = path.extension().is_none() || ["markdown", "txt"].iter().any(|end| has_extension(&path, end));
        let remedy = match (path.starts_with(&entries), is_misnamed) {
            (true, true) => "end its name with .md".to_owned(),
            (false, _) if is_misnamed || has_extension(&path, "md") => {
                format!("make it a .md file under {}", entries.display())
            }
            _ => return None,
        };
        let file = (path.is_file() && !is_readme(&path)).then(|| SourceFile::read(&path).ok())??;
        file.text.trim_start().starts_with("```toml").then(|| file.problem(0, "this entry is not read", remedy))
    });
    overlooked.collect()
}

/// The folder that was named, at depth 0, may have any name.
fn is_hidden(depth: usize, path: &Path) -> bool {
    depth > 0 && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_readme(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("README.md"))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

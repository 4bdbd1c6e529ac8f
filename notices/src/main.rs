//! Prints the licences of everything that is linked into a build. The arguments say which build, as for `cargo tree`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use walkdir::WalkDir;

const APACHE: &str = include_str!("../../LICENSE-APACHE");
const OUR_MIT: &str = include_str!("../../LICENSE-MIT");
const FILE_PREFIXES: [&str; 6] = ["license", "licence", "unlicense", "copying", "copyright", "notice"];
const UNLINKED_FOLDERS: [&str; 4] = ["tests", "benches", "examples", "target"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_members: Vec<String>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    authors: Vec<String>,
    license: Option<String>,
    license_file: Option<PathBuf>,
    manifest_path: PathBuf,
}

/// Each distinct text with the names of those it covers. Texts that differ only in spacing are one.
#[derive(Default)]
struct Notices(BTreeMap<String, (String, BTreeSet<String>)>);

fn main() -> Result<()> {
    let metadata: Metadata = serde_json::from_str(&cargo(&["metadata", "--format-version=1"], Vec::new())?)?;
    let tree = ["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--color=never"];
    let tree = cargo(&tree, std::env::args().skip(1).collect())?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();

    let mut notices = Notices::default();
    [APACHE, OUR_MIT].into_iter().for_each(|text| notices.add(text, "buildlore (MIT OR Apache-2.0)"));
    notices.add(APACHE, "The Rust standard library (MIT OR Apache-2.0), by the Rust Project Contributors");
    for package in metadata.packages.iter().filter(|package| !metadata.workspace_members.contains(&package.id)) {
        if linked.contains(&vec![package.name.as_str(), &format!("v{}", package.version)]) {
            notices.add_package(package)?;
        }
    }
    let mut out = std::io::stdout().lock();
    writeln!(out, "Licences of buildlore and of the code that is compiled into it.")?;
    for (text, holders) in notices.0.into_values() {
        let holders = Vec::from_iter(holders).join("\n");
        writeln!(out, "\n{}\n{holders}\n{}\n\n{text}", "=".repeat(80), "-".repeat(80))?;
    }
    Ok(())
}

impl Notices {
    fn add(&mut self, text: &str, holder: &str) {
        let tidy = || text.trim_matches(['\r', '\n']).replace("\r\n", "\n");
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        self.0.entry(words).or_insert_with(|| (tidy(), BTreeSet::new())).1.insert(holder.to_owned());
    }

    fn add_package(&mut self, package: &Package) -> Result<()> {
        let license = package.license.as_deref().unwrap_or("its own licence");
        let holder = format!("{} {} ({license})", package.name, package.version);
        let files = license_files(package)?;
        for file in &files {
            let text = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            self.add(&String::from_utf8_lossy(&text), &holder);
        }
        if files.is_empty() {
            // Unlike MIT's, Apache's text names no copyright holder, so any copy of it will do.
            if license.contains(" AND ") || !license.split([' ', '/']).any(|choice| choice == "Apache-2.0") {
                bail!("{holder} ships no licence file, and is not offered under Apache-2.0");
            }
            let authors = package.authors.iter().map(|author| author.split(" <").next().unwrap_or(author));
            let credit = Some(Vec::from_iter(authors).join(", ")).filter(|names| !names.is_empty());
            self.add(APACHE, &(holder + &credit.map(|names| format!(", by {names}")).unwrap_or_default()));
        }
        Ok(())
    }
}

/// Subfolders count too, since bundled code and data tables keep their licences there.
fn license_files(package: &Package) -> Result<BTreeSet<PathBuf>> {
    let root = package.manifest_path.parent().context("a manifest is in a folder")?;
    let mut files = BTreeSet::from_iter(package.license_file.as_ref().map(|file| root.join(file)));
    let is_linked = |item: &walkdir::DirEntry| !UNLINKED_FOLDERS.iter().any(|folder| item.file_name() == *folder);
    for item in WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_linked) {
        let path = item?.into_path();
        let is_named = |name: String| FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let is_license = path.strip_prefix(root)?.iter().any(|part| is_named(part.to_string_lossy().to_lowercase()));
        if is_license && path.is_file() && path.extension().is_none_or(|extension| extension != "rs") {
            files.insert(path);
        }
    }
    Ok(files)
}

fn cargo(arguments: &[&str], more: Vec<String>) -> Result<String> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = cargo.args(arguments).arg("--locked").args(more).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`cargo {}` failed", arguments[0]);
    Ok(String::from_utf8(output.stdout)?)
}

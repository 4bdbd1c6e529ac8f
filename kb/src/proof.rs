//! An entry's reproduction, and the committed record that it passed.

use std::path::{Path, PathBuf};

use buildlore_engine::Rule;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::front_matter::Needs;
use crate::{Problem, SourceFile, whole_file};

const BASIC_PACKAGES: [&str; 9] =
    ["binutils", "cmake", "g++", "gcc", "git", "libc6-dev", "make", "ninja-build", "pkg-config"];

#[derive(Clone, Debug)]
pub struct Reproduction {
    pub needs: Needs,
    pub(crate) setup: String,
    pub(crate) fail: String,
    /// The fix, and then each alternative to it.
    pub(crate) fixes: Vec<String>,
    hash: String,
    /// The folder of the knowledge base.
    root: PathBuf,
    record: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Record {
    hash: String,
    tool: String,
}

impl Reproduction {
    pub(crate) fn new(
        file: &SourceFile,
        root: &Path,
        needs: Option<Needs>,
        scripts: Vec<(usize, String, String)>,
        rule: &Rule,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        if needs.is_none() && scripts.is_empty() {
            return None;
        }
        let script = |wanted: &str| {
            scripts
                .iter()
                .filter(|(_, language, _)| language == wanted)
                .map(|(_, _, text)| text.as_str())
                .collect::<String>()
        };
        let (setup, fail, fix) = (script("sh setup"), script("sh fail"), script("sh fix"));
        let Some(needs) = needs.filter(|_| !fail.trim().is_empty() && !fix.trim().is_empty()) else {
            let remedy = "give it a `[reproduce]` table, a ```sh fail block and a ```sh fix block";
            problems.push(file.problem(
                scripts.first().map_or(0, |script| script.0),
                "the reproduction is incomplete",
                remedy,
            ));
            return None;
        };
        let alternatives = scripts.into_iter().filter(|(_, language, _)| language == "sh alternative");
        let fixes: Vec<String> = [fix].into_iter().chain(alternatives.map(|(_, _, text)| text)).collect();
        let mut hasher = Sha256::new();
        let scripts = [&setup, &fail].into_iter().chain(&fixes).map(String::as_str);
        for part in scripts.chain(rule.all_patterns().map(|pattern| pattern.source())) {
            hasher.update(part);
            hasher.update([0]);
        }
        let record = root.join("proofs").join(file.path.with_extension("toml").file_name()?);
        Some(Self {
            needs,
            setup,
            fail,
            fixes,
            hash: format!("{:x}", hasher.finalize()),
            root: root.to_owned(),
            record,
        })
    }

    /// The tool that the record names, if the record is of these very scripts and patterns.
    pub fn proven_with(&self) -> Option<String> {
        let record: Record = SourceFile::read(&self.record).ok()?.parse_toml().ok()?;
        // Many tools print a bare number for their version.
        let is_bare = record.tool.trim_start_matches('v').starts_with(char::is_numeric);
        let mut words = self.needs.version.split(' ').filter(|word| !word.contains('=') && *word != "npx");
        let program = words.next().and_then(|path| path.trim_matches('"').rsplit('/').next()).filter(|_| is_bare);
        let tool = program.map_or(record.tool.clone(), |program| format!("{program} {}", record.tool));
        (record.hash == self.hash).then_some(tool)
    }

    pub fn record(&self, tool: &str) -> std::io::Result<()> {
        let record = toml::to_string(&Record { hash: self.hash.clone(), tool: tool.to_owned() })
            .map_err(std::io::Error::other)?;
        whole_file::replace(&self.record, &record)
    }

    pub fn withdraw_record(&self) -> std::io::Result<()> {
        if self.record.try_exists()? { std::fs::remove_file(&self.record) } else { Ok(()) }
    }

    /// Needs no more than a basic C and C++ toolchain.
    pub fn is_quick(&self) -> bool {
        self.needs.conda.is_empty()
            && !self.needs.network
            && self.needs.apt.iter().all(|package| BASIC_PACKAGES.contains(&package.as_str()))
    }

    pub fn environment_file(&self, name: &str) -> PathBuf {
        self.root.join("environments").join(format!("{name}.yml"))
    }
}

//! One Debian suite (main, amd64) seen through an apt whose state lives in the cache folder. It needs no root and
//! changes nothing on the machine, and it keeps the machine's mirror, proxy and keys.

use crate::command::run;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Which of the archive's lists to fetch.
#[derive(Clone, Copy, PartialEq)]
pub enum Lists {
    /// Enough to download packages.
    Packages,
    /// Also `Sources`.
    Sources,
    /// Also `Sources` and `Contents`.
    All,
}

pub struct Apt {
    folder: PathBuf,
}

impl Apt {
    /// Opens a suite such as `bookworm`. Its lists are fetched once; delete the cache folder to get newer ones.
    pub fn open(cache: &Path, suite: &str, lists: Lists) -> Result<Self> {
        let (suffix, kinds, targets): (_, &[_], _) = match lists {
            Lists::Packages => ("", &["deb"], "Packages"),
            Lists::Sources => ("-sources", &["deb", "deb-src"], "Packages,Sources"),
            Lists::All => ("-all", &["deb", "deb-src"], "Packages,Sources,Contents-deb"),
        };
        let apt = Self { folder: cache.join(format!("apt/{suite}{suffix}")) };
        let fetched = apt.folder.join("fetched");
        if !fetched.exists() {
            for folder in ["lists/partial", "archives/partial", "debs", "empty"] {
                fs::create_dir_all(apt.folder.join(folder))?;
            }
            let mirror = mirror()?;
            let sources = kinds.iter().map(|kind| format!("{kind} [target={targets}] {mirror} {suite} main\n"));
            fs::write(apt.folder.join("sources.list"), sources.collect::<String>())?;
            fs::write(apt.folder.join("status"), "")?;
            fs::write(apt.folder.join("apt.conf"), configuration(&apt.folder))?;
            run(apt.command("apt-get").args(["update", "--error-on=any"]))?;
            fs::write(fetched, "")?;
        }
        Ok(apt)
    }

    /// `apt-get` or `apt-cache`, set to use this state.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.arg("-c").arg(self.folder.join("apt.conf"));
        command
    }

    /// The text of the list `Packages`, `Sources` or `Contents-deb`.
    pub fn list(&self, target: &str) -> Result<String> {
        let filter = format!("Created-By: {target}");
        let files = run(self.command("apt-get").args(["indextargets", "--format", "$(FILENAME)", &filter]))?;
        ensure!(!files.trim().is_empty(), "apt fetched no {target} list into {}", self.folder.display());
        run(Command::new("/usr/lib/apt/apt-helper").arg("cat-file").args(files.lines()))
    }

    /// Downloads the packages that the cache lacks, and returns each one's `.deb` in the order given.
    pub fn download(&self, packages: &[&str]) -> Result<Vec<PathBuf>> {
        let deb = |package: &str| self.folder.join(format!("debs/{package}.deb"));
        let missing: Vec<_> = packages.iter().filter(|package| !deb(package).exists()).collect();
        // A file moves out of this folder only after apt has checked it, so an interrupted run leaves no broken one.
        let incoming = self.folder.join("archives");
        for batch in missing.chunks(100) {
            run(self.command("apt-get").arg("download").args(batch).current_dir(&incoming))?;
            for file in fs::read_dir(&incoming)? {
                let file = file?;
                if let Some((package, _version)) = file.file_name().to_string_lossy().split_once('_')
                    && batch.contains(&&package)
                {
                    fs::rename(file.path(), deb(package))?;
                }
            }
        }
        Ok(packages.iter().map(|package| deb(package)).collect())
    }

    /// Downloads and unpacks one package, and returns the folder that stands for `/`.
    pub fn unpack(&self, package: &str) -> Result<PathBuf> {
        let folder = self.folder.join("unpacked").join(package);
        if !folder.exists() {
            let partial = self.folder.join(format!("unpacked/{package}_partial"));
            fs::create_dir_all(&partial)?;
            run(Command::new("dpkg-deb").arg("--extract").arg(&self.download(&[package])?[0]).arg(&partial))?;
            fs::rename(partial, &folder)?;
        }
        Ok(folder)
    }
}

/// The mirror from which this machine takes Debian's main archive.
fn mirror() -> Result<String> {
    let format = "$(REPO_URI) $(RELEASE) $(COMPONENT)";
    let targets = run(Command::new("apt-get").args(["indextargets", "--no-release-info", "--format", format]))?;
    let mirror = main_archive(&targets).context("this machine's apt sources name no Debian mirror")?;
    Ok(mirror.to_owned())
}

/// Security updates and other vendors' archives have other suites. Among the rest, a mirror has `-updates` too.
fn main_archive(targets: &str) -> Option<&str> {
    let rows = targets.lines().filter_map(|line| line.strip_suffix(" main")?.split_once(' '));
    let plain = rows.clone().filter(|(_, suite)| !suite.contains(['-', '/']));
    let mut updated = rows.filter(|(_, suite)| suite.ends_with("-updates"));
    let mut named = plain.filter(|(uri, _)| uri.ends_with("/debian/"));
    updated.next().or_else(|| named.next()).map(|(uri, _)| uri)
}

fn configuration(folder: &Path) -> String {
    let folder = folder.display();
    format!(
        r#"#clear APT::Update;
#clear APT::Architectures;
#clear APT::Default-Release;
APT::Architecture "amd64";
APT::Architectures {{ "amd64"; }};
Dir::State "{folder}";
Dir::State::lists "{folder}/lists";
Dir::State::status "{folder}/status";
Dir::Cache "{folder}";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "{folder}/empty";
Dir::Etc::preferences "{folder}/empty/none";
Dir::Etc::preferencesparts "{folder}/empty";
Acquire::Retries "3";
Acquire::IndexTargets::deb::Contents-deb {{
    MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)";
    ShortDescription "Contents-$(ARCHITECTURE)";
    Description "$(RELEASE)/$(COMPONENT) $(ARCHITECTURE) Contents";
    KeepCompressed "true";
}};
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_not_a_security_or_vendor_archive() {
        let others = "http://vendor.example.org/apt/ stable main\n\
                      http://registry.example.org/debian-security/ trixie-security main\n";
        assert_eq!(main_archive(others), None);
        for (uri, suite) in [("http://a.example.org/debian/", "trixie"), ("http://b.example.org/", "trixie-updates")] {
            assert_eq!(main_archive(&format!("{others}{uri} {suite} main\n")), Some(uri));
        }
    }
}

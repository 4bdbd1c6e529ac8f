//! Downloads a package with its ordinary client, and keeps what lies in its `include` folders. A package is one of
//!
//! - `conda:ffmpeg==7.1.1`, any match spec that micromamba takes, from conda-forge;
//! - `pypi:torch==1.10.2@3.8`, a wheel, for Python 3.11 unless `@` names another;
//! - `debian:bookworm/libc6-dev`.

use anyhow::{Context, Result, bail, ensure};
use buildlore_indexer::apt::{Apt, Lists};
use buildlore_indexer::command::run;
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns the folder that stands for the top of the package. `version` is the release that it should belong to.
pub fn package(cache: &Path, package: &str, version: &str) -> Result<PathBuf> {
    let name = package.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let kept = cache.join("releases/packages").join(&name);
    if kept.exists() {
        return Ok(kept);
    }
    eprintln!("fetching {package}");
    let work = cache.join("releases/incoming").join(&name);
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }
    fs::create_dir_all(&work)?;
    let unpacked = work.join("unpacked");
    match package.split_once(':') {
        Some(("conda", spec)) => conda(spec, &work, &unpacked),
        Some(("pypi", spec)) => wheel(spec, &work, &unpacked),
        Some(("debian", spec)) => deb(cache, spec, version, &unpacked),
        _ => bail!("`{package}` does not start with conda:, pypi: or debian:"),
    }
    .with_context(|| format!("cannot fetch {package}"))?;

    let headers = work.join("headers");
    for file in files(&unpacked)?.iter().filter(|file| file.split('/').any(|part| part == "include")) {
        let to = headers.join(file);
        fs::create_dir_all(to.parent().expect("the file is in a folder"))?;
        let from = unpacked.join(file);
        fs::hard_link(if from.is_symlink() { from.canonicalize()? } else { from }, to)?;
    }
    ensure!(headers.exists(), "{package} has no include folder");
    fs::create_dir_all(cache.join("releases/packages"))?;
    fs::rename(headers, &kept)?;
    fs::remove_dir_all(work)?;
    Ok(kept)
}

/// The files under a folder, relative to it and sorted. A link counts if it leads to a file.
pub fn files(top: &Path) -> Result<Vec<String>> {
    let (mut found, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (path, kind) = (entry.path(), entry.file_type()?);
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() || path.is_file() {
                found.push(path.strip_prefix(top)?.to_string_lossy().into_owned());
            }
        }
    }
    found.sort();
    Ok(found)
}

#[derive(Deserialize)]
struct Search {
    result: Builds,
}

#[derive(Deserialize)]
struct Builds {
    pkgs: Vec<Build>,
}

#[derive(Deserialize)]
struct Build {
    build: String,
    size: u64,
    url: String,
}

/// Gives an explicit list of one file, so that micromamba neither solves for its dependencies nor fetches them.
fn conda(spec: &str, work: &Path, to: &Path) -> Result<()> {
    let found = run(Command::new("micromamba").args(["search", "--json", "-c", "conda-forge", spec]))?;
    let builds = serde_json::from_str::<Search>(&found)?.result.pkgs;
    // The older format is slow to unpack.
    let best = builds.iter().min_by_key(|build| (build.url.ends_with(".bz2"), build.size, &build.build));
    let list = work.join("explicit.txt");
    fs::write(&list, format!("@EXPLICIT\n{}\n", best.context("conda-forge lacks it")?.url))?;
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--download-only", "--prefix"]).arg(work.join("prefix"));
    // With a package cache of its own, the download goes when the work folder does.
    let packages = work.join("pkgs");
    run(create.arg("--file").arg(list).env("CONDA_PKGS_DIRS", &packages))?;
    let files = files(&packages)?;
    let top = files.iter().filter_map(|file| file.strip_suffix("/info/index.json")).min_by_key(|top| top.len());
    fs::rename(packages.join(top.context("micromamba unpacked nothing")?), to)?;
    Ok(())
}

fn wheel(spec: &str, work: &Path, to: &Path) -> Result<()> {
    let (requirement, python) = spec.split_once('@').unwrap_or((spec, "3.11"));
    let mut download = Command::new("pip");
    download.args(["download", "--no-deps", "--no-cache-dir", "--only-binary=:all:", "--python-version", python]);
    run(download.arg("--dest").arg(work).arg(requirement))?;
    let wheel = files(work)?.pop().context("pip saved no file")?;
    run(Command::new("unzip").arg("-q").arg(work.join(wheel)).arg("*/include/*").arg("-d").arg(to))?;
    Ok(())
}

fn deb(cache: &Path, spec: &str, version: &str, to: &Path) -> Result<()> {
    let (suite, name) = spec.split_once('/').context("a Debian package is written suite/name")?;
    let deb = Apt::open(cache, suite, Lists::Packages)?.download(&[name])?.remove(0);
    let found = run(Command::new("dpkg-deb").arg("--field").arg(&deb).arg("Version"))?;
    ensure!(is_release(found.trim(), version), "its version is {}, not {version}", found.trim());
    run(Command::new("dpkg-deb").arg("--extract").arg(&deb).arg(to))?;
    Ok(())
}

fn is_release(debian: &str, version: &str) -> bool {
    let upstream = debian.split_once(':').map_or(debian, |(_epoch, rest)| rest);
    upstream.strip_prefix(version).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_debian_version_must_be_of_the_release() {
        assert!(is_release("2.36-9+deb12u14", "2.36") && is_release("7:5.1.6-0", "5.1"));
        assert!(!is_release("2.36-9", "2.3") && !is_release("2.41-1", "2.36"));
    }
}

//! `libraries.toml` has one table for each library, named by its id. Paths are patterns (see `pattern`) for a header as
//! it is included, except in `roots`.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;

pub type Libraries = BTreeMap<String, Library>;

#[derive(Default, Deserialize, Hash)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    pub name: String,
    /// The conda-forge package and the PyPI project that can pin every sampled version.
    pub conda: Option<String>,
    pub pypi: Option<String>,
    /// Oldest first. Each is a version and then its packages (see `fetch`), separated by spaces.
    pub releases: Vec<Release>,
    /// The folders of a package that are `-I` folders. The default is `include`.
    pub roots: Vec<String>,
    /// The public headers. Only these, and the names that they declare, become keys.
    pub headers: Vec<String>,
    /// Public headers that give no keys, since they depend on how the package was configured or are of no interest.
    pub unlisted: Vec<String>,
    /// Files that are not the library's interface. A word in them raises no doubt.
    pub foreign: Vec<String>,
    /// The parser includes `prelude`, which names headers from elsewhere, then `first`, and then every public header
    /// that `skip` does not match.
    pub prelude: Vec<String>,
    pub first: Vec<String>,
    pub skip: Vec<String>,
    pub language: Language,
    pub flags: Vec<String>,
    /// Releases of other libraries whose headers these need, such as `cuda 12.4`.
    pub with: Vec<String>,
    /// Directives whose code counts as absent when the preprocessor skips it. Other skipped code raises doubt.
    pub off: Vec<String>,
    /// Also lists names that start with an underscore.
    pub underscores: bool,
    /// Leaves out what goes and comes back, or lasts one release. Where several makers built the packages, that is
    /// likely to be a backport or a build option.
    pub steady: bool,
}

#[derive(Clone, Copy, Default, Deserialize, Hash, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    C,
    #[default]
    Cpp,
}

#[derive(Deserialize, Hash)]
#[serde(from = "String")]
pub struct Release {
    pub version: String,
    pub packages: Vec<String>,
}

impl From<String> for Release {
    fn from(line: String) -> Self {
        let mut words = line.split_whitespace().map(str::to_owned);
        Self { version: words.next().unwrap_or_default(), packages: words.collect() }
    }
}

pub fn parse(text: &str) -> Result<Libraries> {
    let mut libraries: Libraries = toml::from_str(text)?;
    for (id, library) in &mut libraries {
        ensure!(!library.name.is_empty() && !library.headers.is_empty(), "{id} needs a name and headers");
        ensure!(library.releases.len() > 1, "{id} needs two releases or more");
        ensure!(
            library.releases.iter().all(|release| !release.packages.is_empty()),
            "a release of {id} has no package"
        );
        let numbers = |release: &Release| release.version.split('.').flat_map(str::parse).collect::<Vec<u32>>();
        ensure!(
            library.releases.is_sorted_by(|a, b| numbers(a) < numbers(b)),
            "{id} must list its oldest release first"
        );
        if library.roots.is_empty() {
            library.roots.push("include".into());
        }
    }
    for wanted in libraries.values().flat_map(|library| &library.with) {
        find(&libraries, wanted)?;
    }
    Ok(libraries)
}

/// Looks up an item of `with`.
pub fn find<'a>(libraries: &'a Libraries, wanted: &str) -> Result<(&'a Library, &'a Release)> {
    let found = wanted.split_once(' ').and_then(|(id, version)| {
        let library = libraries.get(id)?;
        Some((library, library.releases.iter().find(|release| release.version == version)?))
    });
    found.with_context(|| format!("`{wanted}` is not a sampled release"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_project_s_file_is_valid() {
        assert!(parse(include_str!("../../../libraries.toml")).unwrap().len() >= 20);
    }

    #[test]
    fn mistakes_are_named() {
        let error = |rest: &str| parse(&format!("[x]\nname = 'X'\nheaders = ['*']\n{rest}")).err().unwrap().to_string();
        assert_eq!(error("releases = ['3.10 conda:x', '3.9 conda:x']"), "x must list its oldest release first");
        assert_eq!(error("releases = ['1 conda:x', '2']"), "a release of x has no package");
        assert_eq!(error("releases = ['1 conda:x', '2 conda:x']\nwith = ['x 3']"), "`x 3` is not a sampled release");
    }
}

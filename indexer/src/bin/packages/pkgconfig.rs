//! `pkgconfig.tsv`: a pkg-config module.

use crate::alternatives::Links;
use crate::names::under_lib;
use crate::rank::{Claims, Index, Place};
use crate::release::Release;

pub fn index(releases: &[&Release], links: &Links) -> Index {
    let mut claims = Claims::default();
    for release in releases {
        for (package, path) in release.files().chain(links.of(release)) {
            if let Some(module) = module(path) {
                claims.add(release, module, package, Place::Default);
            } else if let Some(module) =
                path.strip_suffix(".pc").and_then(|path| Some(path.split_once("/pkgconfig/")?.1))
                && package.usage >= 5
            {
                // One of several implementations, which is linked into place when it is installed.
                claims.add(release, module, package, Place::Nested);
            }
        }
    }
    claims.finish()
}

fn module(path: &str) -> Option<&str> {
    under_lib(path).or_else(|| path.strip_prefix("usr/share/"))?.strip_prefix("pkgconfig/")?.strip_suffix(".pc")
}

/// The folders that a `.pc` file passes with `-I`, without the leading slash.
pub fn include_folders(text: &str) -> Vec<String> {
    let mut variables = Vec::<(String, String)>::new();
    let mut folders = Vec::new();
    for line in text.lines() {
        let line = variables.iter().fold(line.to_owned(), |line, (name, value)| line.replace(name, value));
        if let Some(flags) = line.strip_prefix("Cflags:") {
            let paths = flags.split_whitespace().filter_map(|flag| flag.strip_prefix("-I"));
            folders.extend(paths.map(|path| path.trim_matches('/').replace("//", "/")));
        } else if let Some((name, value)) = line.split_once('=') {
            variables.push((format!("${{{}}}", name.trim()), value.trim().to_owned()));
        }
    }
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn include_folders_have_their_variables_filled_in() {
        let text = "prefix=/usr\nincludedir=${prefix}/include\n\nCflags: -DX=1 -I${includedir}/a-2.0/ -I/opt\n";
        assert_eq!(include_folders(text), ["usr/include/a-2.0", "opt"]);
    }
}

//! `file.tsv`: other files that builds name. The key is the file's name, or `folder/name` where the name alone is
//! ambiguous, or the URL under which an XML catalog knows it. A URL that ends in `/` stands for all beneath it.

use crate::debian::{self, Debian};
use crate::names::{Spread, base, under_lib};
use crate::rank::{Claims, Index, Place};
use crate::release::{Package, Release};
use anyhow::Result;

/// A name that this many projects use needs its folder.
const AMBIGUOUS: u32 = 3;

pub fn index(debians: &[&Debian]) -> Result<Index> {
    let releases: Vec<_> = debians.iter().map(|debian| &debian.release).collect();
    let mut claims = by_name(&releases);
    for debian in debians {
        let is_catalog = |path: &str| {
            path.starts_with("usr/share/xml/") && base(path).starts_with("catalog") && path.ends_with(".xml")
        };
        let has_catalog = |package: &&Package| package.usage > 1 && package.files.iter().any(|path| is_catalog(path));
        for (package, root) in debian.unpack(debian.release.packages.values().filter(has_catalog).collect())? {
            for path in package.files.iter().filter(|path| is_catalog(path)) {
                for url in catalog_urls(&debian::read(&root, path)) {
                    claims.add(&debian.release, &url, package, Place::Default);
                }
            }
        }
    }
    Ok(claims.finish())
}

fn by_name<'a>(releases: &[&'a Release]) -> Claims<'a> {
    let mut spread = Spread::default();
    let extensions = [".xsl", ".dtd", ".mk", ".make", ".cmake", ".xml", ".proto", ".mod", ".o", ".jar"];
    for (package, path) in releases.iter().flat_map(|release| release.files()) {
        if extensions.iter().any(|extension| path.ends_with(extension)) {
            spread.add(base(path), &package.source);
        }
    }
    let mut claims = Claims::default();
    for release in releases {
        for (package, path) in release.files() {
            let Some(naming) = naming(package, path) else { continue };
            let name = base(path);
            let folder = base(&path[..path.len() - name.len() - 1]);
            if naming == Naming::Alone || naming == Naming::AloneIfRare && spread.projects(name) < AMBIGUOUS {
                claims.add(release, name, package, Place::Default);
            } else if !["cmake", "modules", "include", "mk", "make"].contains(&folder.to_lowercase().as_str()) {
                claims.add(release, &format!("{folder}/{name}"), package, Place::Default);
            }
        }
    }
    claims
}

#[derive(PartialEq)]
enum Naming {
    /// A tool searches for it by name in one shared place.
    Alone,
    AloneIfRare,
    /// Projects have their own files of such names, so only the folder tells.
    WithFolder,
}

/// Whether builds name this file, and how.
fn naming(package: &Package, path: &str) -> Option<Naming> {
    let (stem, extension) = base(path).rsplit_once('.')?;
    let shared = path.strip_prefix("usr/share/").unwrap_or("");
    let under = |folders: &[&str]| folders.iter().any(|folder| shared.starts_with(folder));
    let depth = path.matches('/').count();
    let when = |condition: bool, naming| condition.then_some(naming);
    match extension {
        "gir" => when(path.contains("/gir-1.0/") && depth <= 4, Naming::Alone),
        "typelib" => when(under_lib(path)?.starts_with("girepository-1.0/"), Naming::Alone),
        "vapi" => when(under(&["vala"]), Naming::Alone),
        "its" | "loc" => when(under(&["gettext"]), Naming::Alone),
        "sty" | "cls" | "bst" | "ldf" => when(under(&["texlive/", "texmf/"]) && package.usage > 0, Naming::Alone),
        "xml" if under(&["dbus-1/interfaces/"]) => when(package.usage >= 5, Naming::Alone),
        "xml" => when(shared.split('/').next()?.contains("wayland") || under(&["wlr-protocols/"]), Naming::AloneIfRare),
        "xsl" => when(under(&["xml/"]) && package.usage >= 20 && is_entry_stylesheet(stem), Naming::WithFolder),
        "dtd" => when(under(&["xml/", "sgml/"]) && package.usage >= 20, Naming::AloneIfRare),
        "mk" | "make" => when(depth <= 4 && package.usage >= 3 && !path.starts_with("usr/src/"), Naming::WithFolder),
        "cmake" => when(under(&["ECM/", "cmake/"]) && package.usage >= 5 && is_cmake_module(stem), Naming::AloneIfRare),
        "proto" => when(path.starts_with("usr/include/") && package.usage >= 3, Naming::WithFolder),
        "mod" => when(path.starts_with("usr/include/") || path.contains("/fortran/"), Naming::AloneIfRare)
            .filter(|_| package.usage >= 5),
        "o" => when(under_lib(path).is_some() && package.is_toolchain(), Naming::Alone),
        _ if stem == "Makefile" => when(
            depth <= 4 && !shared.is_empty() && package.usage >= 20 && !["am", "in", "PL"].contains(&extension),
            Naming::WithFolder,
        ),
        _ => None,
    }
}

/// A build names the stylesheet that includes the hundreds of others.
fn is_entry_stylesheet(stem: &str) -> bool {
    stem.contains("docbook") || stem.contains("chunk") || stem == "profile"
}

/// A file for `include()`, and not a part of a config package.
fn is_cmake_module(stem: &str) -> bool {
    let stem = stem.to_lowercase();
    !["config", "targets", "version"].iter().any(|part| stem.contains(part))
}

/// The URLs and URL prefixes that a catalog maps to local files.
fn catalog_urls(text: &str) -> Vec<String> {
    let mut urls = Vec::new();
    for attribute in ["systemId=\"", "systemIdStartString=\"", "uriStartString=\""] {
        let values = text.split(attribute).skip(1).filter_map(|rest| rest.split('"').next());
        for url in values.filter(|url| url.starts_with("http") && !url.contains(char::is_whitespace)) {
            let slash = if attribute.contains("Start") && !url.ends_with('/') { "/" } else { "" };
            urls.push(format!("{url}{slash}"));
        }
    }
    urls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_projects_use_themselves_needs_its_folder() {
        let files =
            "usr/share/gir-1.0/Kit-3.0.gir usr/share/kit/rules.mk usr/share/kit/logo.png usr/include/kit/any.proto";
        let release = Release::example(12, &[("kit-dev", "kit", 9, "", files)]);
        let keys = Vec::from_iter(by_name(&[&release]).finish().into_keys());
        assert_eq!(keys, ["Kit-3.0.gir", "kit/any.proto", "kit/rules.mk"]);
    }

    #[test]
    fn a_catalog_gives_whole_urls_and_prefixes() {
        let text = r#"<system systemId="http://example.org/a.dtd" uri="a.dtd"/> <system systemId="b.dtd" uri="b"/>
                      <rewriteURI uriStartString="http://example.org/xsl/current" rewritePrefix="./"/>"#;
        assert_eq!(catalog_urls(text), ["http://example.org/a.dtd", "http://example.org/xsl/current/"]);
    }
}

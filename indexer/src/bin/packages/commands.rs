//! `command.tsv`: a program on the `PATH`.

use crate::alternatives::Links;
use crate::names::{base, under_lib};
use crate::rank::{Claims, Index, Place};
use crate::release::Release;
use std::collections::BTreeSet;

pub fn index(releases: &[&Release], links: &Links) -> Index {
    let mut claims = Claims::default();
    for release in releases {
        let mut public = BTreeSet::new();
        for (package, path) in release.files().chain(links.of(release)) {
            let name = path.strip_prefix("usr/bin/").or_else(|| path.strip_prefix("usr/sbin/"));
            if let Some(name) = name.filter(|name| !name.contains('/')) {
                claims.add(release, name, package, Place::Default);
                public.insert((package.name.as_str(), name));
            }
        }
        // Qt's tools are private, and a dependency has wrappers for them. A wrapper alone cures nothing.
        for (package, path) in release.files() {
            let name = base(path);
            let private = under_lib(path).is_some_and(|rest| rest.split('/').skip(1).eq(["bin", name]));
            if private && package.depends.iter().any(|wrapper| public.contains(&(wrapper.as_str(), name))) {
                claims.add(release, name, package, Place::Default);
            }
        }
    }
    claims.retain(|key, package| {
        package.usage > 0 || package.section == "devel" || package.name == key && serves_builds(&package.section)
    });
    claims.limit(|package| 4 + 4 * package.usage.min(60));
    claims.finish()
}

/// The sections in which a tool that no Debian source needs may still be called by someone's build or its tests.
fn serves_builds(section: &str) -> bool {
    [
        "admin",
        "database",
        "golang",
        "graphics",
        "haskell",
        "interpreters",
        "java",
        "javascript",
        "kernel",
        "lisp",
        "net",
        "ocaml",
    ]
    .into_iter()
    .chain(["php", "python", "ruby", "rust", "shells", "text", "utils", "vcs", "web"])
    .any(|known| known == section)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tool_behind_a_wrapper_counts_and_another_private_one_does_not() {
        let rows = [
            ("chooser", "chooser", 1, "", "usr/bin/moc"),
            ("kit-tools", "kit", 50, "chooser", "usr/lib/kit/bin/moc usr/lib/kit/bin/hidden"),
        ];
        let index = index(&[&Release::example(12, &rows)], &Links::default());
        assert_eq!(index, Index::from([("moc".into(), "kit-tools@12 chooser@12".into())]));
    }
}

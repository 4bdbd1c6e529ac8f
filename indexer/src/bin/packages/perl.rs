//! `perl.tsv`: a Perl module, as `use` names it.

use crate::names::under_lib;
use crate::rank::{Claims, Index, Place};
use crate::release::Release;

pub fn index(releases: &[&Release]) -> Index {
    let mut claims = Claims::default();
    for release in releases {
        for (package, path) in release.files() {
            if let Some(module) = module(path) {
                claims.add(release, &module, package, Place::Default);
            }
        }
    }
    // A library's inner modules are loaded by its main one, so they are never the first to be missed.
    claims.limit(|package| match package.usage {
        _ if package.is_toolchain() || package.name == "perl" => 1000,
        0 => u32::from(package.name.ends_with("-perl")),
        usage => 1 + usage.min(60) / 4,
    });
    claims.finish()
}

fn module(path: &str) -> Option<String> {
    let below = under_lib(path).or_else(|| path.strip_prefix("usr/share/"))?.strip_suffix(".pm")?;
    let (folder, rest) = below.split_once('/').filter(|(folder, _)| ["perl", "perl5", "perl-base"].contains(folder))?;
    let versioned = rest.split_once('/').filter(|(version, _)| version.starts_with("5."));
    let name = versioned.map(|(_, name)| name).or((folder != "perl").then_some(rest))?;
    Some(name.replace('/', "::"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_named_from_a_folder_that_perl_searches() {
        for folder in
            ["share/perl5", "share/perl/5.36.0", "lib/x86_64-linux-gnu/perl5/5.40", "lib/x86_64-linux-gnu/perl-base"]
        {
            assert_eq!(module(&format!("usr/{folder}/XML/Parser.pm")).as_deref(), Some("XML::Parser"), "{folder}");
        }
        assert_eq!(module("usr/share/tool/lib/XML/Parser.pm"), None);
    }
}

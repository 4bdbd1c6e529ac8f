//! `macro.tsv`: an autoconf macro that a file in `/usr/share/aclocal` defines.

use crate::debian::{self, Debian};
use crate::rank::{Claims, Index, Place};
use crate::release::Package;
use anyhow::Result;

pub fn index(debians: &[&Debian]) -> Result<Index> {
    let is_macro_file = |path: &&String| path.starts_with("usr/share/aclocal") && path.ends_with(".m4");
    let mut claims = Claims::default();
    for debian in debians {
        let wanted = |package: &&Package| {
            package.usage >= 3 && package.size < debian::LARGE && package.files.iter().any(|path| is_macro_file(&path))
        };
        for (package, root) in debian.unpack(debian.release.packages.values().filter(wanted).collect())? {
            for path in package.files.iter().filter(is_macro_file) {
                for name in defined(&debian::read(&root, path)) {
                    claims.add(&debian.release, name, package, Place::Default);
                }
            }
        }
    }
    Ok(claims.finish())
}

/// The public macros of a file. One that starts with `_` is internal, and never in a `configure.ac`.
fn defined(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let (definer, rest) = line.trim_start().split_once('(')?;
        let name = rest.split([',', ']']).next()?.trim_start_matches(['[', ' ']);
        let valid =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (["AC_DEFUN", "AC_DEFUN_ONCE", "AU_DEFUN", "AU_ALIAS", "m4_defun"].contains(&definer) && valid).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn public_macros_and_their_old_names_are_found() {
        let text = "AC_DEFUN([KIT_INIT],\n[x])\nAC_DEFUN(KIT_BARE, y)\nAU_ALIAS([AM_KIT], [KIT_INIT])\n\
                    dnl AC_DEFUN([COMMENT], [])\nAC_DEFUN([_KIT_INNER], [])\nAC_DEFUN([$1], [])\nAC_REQUIRE([OTHER])\n";
        assert_eq!(Vec::from_iter(defined(text)), ["KIT_INIT", "KIT_BARE", "AM_KIT"]);
    }
}

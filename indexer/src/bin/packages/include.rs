//! The names by which one package's headers are included.

use crate::names::{base, letters, stem, under_lib};
use crate::rank::Place;
use crate::release::Package;
use crate::vocabulary::Vocabulary;
use std::collections::BTreeSet;

/// A header or include folder whose name this many projects install is generic.
const GENERIC_HEADER: u32 = 8;

/// So is one whose name this many projects give to any file or folder.
const COMMON_WORD: u32 = 12;

/// What the downloaded packages show about include folders.
#[derive(Default)]
pub struct Evidence {
    /// Folders that a pkg-config file passes with `-I`.
    pub flagged: BTreeSet<String>,
    /// Windows' headers. A nested copy of one is an emulation, and no cure.
    pub windows: BTreeSet<String>,
}

pub struct Headers<'a> {
    pub package: &'a Package,
    /// What its source's packages, libraries and pkg-config modules are called, as `letters`.
    pub names: &'a BTreeSet<String>,
    pub evidence: &'a Evidence,
    pub vocabulary: &'a Vocabulary<'a>,
}

pub fn is_header(path: &str) -> bool {
    match base(path).rsplit_once('.') {
        // Fortran's include files.
        Some((_, "inc")) => direct(path).is_some_and(|key| !key.contains('/')),
        Some((_, extension)) => ["h", "hh", "hpp", "hxx", "H", "h++", "cuh"].contains(&extension),
        // C++ libraries have headers such as `Eigen/Core`. A name in capitals is a README or the like.
        None => path.starts_with("usr/include/") && base(path).contains(char::is_lowercase),
    }
}

/// The path from the folders that the compiler searches by itself.
fn direct(path: &str) -> Option<&str> {
    path.strip_prefix("usr/include/x86_64-linux-gnu/").or_else(|| path.strip_prefix("usr/include/"))
}

/// The file, or else the top folder.
fn head(key: &str) -> &str {
    key.split('/').next().unwrap_or(key)
}

fn is_number(folder: &str) -> bool {
    !folder.contains(char::is_alphabetic)
}

impl Headers<'_> {
    pub fn keys<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<(&'p str, Place)> {
        // Whoever has a second stdio.h is another C library, whose folder serves another target.
        let other_libc = !self.package.is_toolchain() && self.package.files.iter().any(|path| base(path) == "stdio.h");
        let mut keys = Vec::new();
        for path in paths.filter(|path| is_header(path) && path.is_ascii()) {
            keys.extend(direct(path).filter(|key| self.keeps_direct(key)).map(|key| (key, Place::Default)));
            if !other_libc {
                keys.extend(self.nested(path).into_iter().map(|key| (key, Place::Nested)));
            }
        }
        // No one writes a version number or another target's folder in an `#include`.
        keys.retain(|(key, _)| !key.split('/').any(|part| is_number(part) || part.contains("-linux-")));
        keys
    }

    /// The names that a header gets from the folders on its path that builds pass with `-I`.
    fn nested<'p>(&self, path: &'p str) -> Vec<&'p str> {
        let in_include = direct(path).is_some();
        let private = under_lib(path).or_else(|| path.strip_prefix("usr/share/")).filter(|_| self.package.usage >= 3);
        let Some(below) = direct(path).or(private) else { return Vec::new() };
        let mut keys = Vec::new();
        let mut parent_flagged = false;
        for (depth, (end, _)) in below.match_indices('/').enumerate() {
            let (folder, key) = (base(&below[..end]), &below[end + 1..]);
            let own_tree = self.is_own_tree(&below[..end]);
            let by_convention = match depth {
                _ if folder == "include" => own_tree && depth <= 4,
                0 => in_include && own_tree && folder.ends_with(|c: char| c.is_ascii_digit()),
                // `c++/14`, and Qt's folder for each module.
                1 => in_include && (is_number(folder) || parent_flagged && !key.contains('.') && self.is_named(folder)),
                _ => false,
            };
            let flagged = by_convention || self.evidence.flagged.contains(&path[..path.len() - key.len() - 1]);
            // Without such evidence, only a name like the library's own is safe: `hdf5.h` in `hdf5/serial`.
            let likely =
                in_include && own_tree && depth <= 1 + usize::from(self.is_much_used()) && self.is_namesake(key);
            if (flagged || likely) && self.keeps_nested(key) {
                keys.push(key);
            }
            parent_flagged = flagged;
        }
        keys
    }

    /// Whether a folder is named after the library, and so does not hold a copy of someone else's.
    fn is_own_tree(&self, folder: &str) -> bool {
        let is_own = |part: String| part.len() > 2 && self.names.iter().any(|name| name.starts_with(&part));
        self.is_much_used() || folder.split('/').map(letters).any(is_own)
    }

    fn is_much_used(&self) -> bool {
        self.package.usage >= 20
    }

    fn is_named(&self, word: &str) -> bool {
        let word = letters(word);
        !word.is_empty() && self.names.contains(&word)
    }

    /// Whether the key starts with one of the library's names as a whole word, as `libpq-fe.h` does. A much-used
    /// library may also shorten its name: `mysql.h` of libmysqlclient, `json/json.h` of libjsoncpp.
    fn is_namesake(&self, key: &str) -> bool {
        let (head, stem) = (head(key), stem(base(key)));
        let mut words = head.match_indices(['.', '-', '_']).map(|(end, _)| &head[..end]).chain([head]);
        let is_long_form = |name: &String| name.starts_with(stem) && name.len() < 3 * stem.len();
        words.any(|word| self.is_named(word))
            || self.is_much_used() && stem.len() > 3 && head.starts_with(stem) && self.names.iter().any(is_long_form)
    }

    /// How many projects use the key's first part as a word, and whether that or its use for headers makes it generic.
    fn rivals(&self, key: &str) -> (u32, bool) {
        let Vocabulary { stems, folders, headers } = self.vocabulary;
        let words = if key.contains('/') { folders.projects(head(key)) } else { stems.projects(stem(key)) };
        let headers = headers.projects(head(key));
        (words.max(3 * headers), words >= COMMON_WORD || headers >= GENERIC_HEADER)
    }

    /// Whether the file's own name is rare enough to make up for a generic folder: `GL/osmesa.h`.
    fn has_telling_file(&self, key: &str) -> bool {
        key.contains('/') && self.vocabulary.stems.projects(stem(base(key))) < COMMON_WORD
    }

    /// A generic name is more often a project's own, unless the package's usage outweighs the projects that have it.
    fn keeps_direct(&self, key: &str) -> bool {
        let (rivals, generic) = self.rivals(key);
        let (namesake, foreign) = (self.is_namesake(key), self.evidence.windows.contains(key));
        let outweighs = self.package.usage * if namesake { 15 } else { 3 } >= rivals;
        (!generic || outweighs || self.has_telling_file(key)) && (!foreign || namesake || self.is_much_used())
    }

    fn keeps_nested(&self, key: &str) -> bool {
        let (rivals, generic) = self.rivals(key);
        if self.package.is_toolchain() {
            true
        } else if self.is_namesake(key) {
            !generic || self.package.usage * 5 >= rivals
        } else {
            let telling = !generic || self.is_much_used() && self.has_telling_file(key);
            self.package.usage > 0 && telling && !self.evidence.windows.contains(key)
        }
    }

    /// Whether a header that no package has may be put down to this one, for being in its folder. Not so in `sys/` or
    /// `linux/`, where it belongs to another system or to the kernel's sources, nor in a folder that any project has.
    pub fn may_own(&self, folder: &str, place: Place) -> bool {
        let is_fair = |name: &str| {
            let projects = self.vocabulary.folders.projects(name);
            projects < COMMON_WORD || self.package.usage >= projects && (place == Place::Default || self.is_named(name))
        };
        !self.package.is_toolchain() && folder.split('/').any(is_fair)
    }
}

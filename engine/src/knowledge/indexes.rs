//! The generated indexes, which `docs/indexes.md` describes. Each is sorted lines of a key, a tab and a value, and is
//! searched as it lies, so having it costs a scan nothing.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::NameKind;

#[derive(Clone, Default)]
pub struct Indexes(pub BTreeMap<String, Cow<'static, str>>);

impl Indexes {
    pub(crate) fn find(&self, index: &str, key: &str) -> Option<&str> {
        let mut lines: &str = self.0.get(index)?;
        while !lines.is_empty() {
            let start = memchr::memrchr(b'\n', &lines.as_bytes()[..lines.len() / 2]).map_or(0, |at| at + 1);
            let (line, after) = lines[start..].split_once('\n')?;
            let (found, value) = line.split_once('\t')?;
            match key.cmp(found) {
                Ordering::Less => lines = &lines[..start],
                Ordering::Equal => return Some(value),
                Ordering::Greater => lines = after,
            }
        }
        None
    }

    /// Debian's packages that have the name, best first.
    pub(crate) fn of_name(&self, kind: NameKind, name: &str) -> Option<&str> {
        let find = |key: &str| self.find(kind.key(), key);
        let mut folders = name.rmatch_indices('/').map(|(at, _)| at + 1);
        match kind {
            NameKind::Header => find(name).or_else(|| folders.find_map(|end| find(&name[..end]))),
            NameKind::CMake => find(&name.to_lowercase()).or_else(|| self.find("pkgconfig", &name.to_lowercase())),
            NameKind::File => {
                let starts: Vec<usize> = folders.chain([0]).take(2).collect();
                starts.into_iter().rev().find_map(|start| find(&name[start..]))
            }
            NameKind::Python => self.find("python-debian", name.split('.').next()?),
            _ => find(name),
        }
    }

    /// The `-l` name of the library that defines a C symbol.
    pub(crate) fn library_of(&self, symbol: &str, is_windows: bool) -> Option<&str> {
        let undecorated = symbol.trim_start_matches("__imp_").split('@').next()?;
        let in_windows = || {
            [undecorated, undecorated.trim_start_matches('_')]
                .into_iter()
                .find_map(|name| self.find("windows-symbol", name))
        };
        let by_prefix =
            || (2..symbol.len()).rev().find_map(|end| self.find("symbol", &format!("{}*", symbol.get(..end)?)));
        let found = match is_windows || symbol.starts_with("__imp_") {
            true => in_windows(),
            false => self.find("symbol", symbol).or_else(by_prefix),
        };
        found?.split(' ').next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_and_a_folder_stands_for_its_headers() {
        let indexes = Indexes([("header".to_owned(), "a.h\t1\nb/\t2\nb/c/d.h\t3\nz.h\t4\n".into())].into());
        let found = ["a.h", "b/c/x.h", "b/c/d.h", "z.h", "0.h", "d.h", "zz.h"]
            .map(|name| indexes.of_name(NameKind::Header, name));
        assert_eq!(found, [Some("1"), Some("2"), Some("3"), Some("4"), None, None, None]);
    }
}

//! The generated indexes, which `docs/indexes.md` describes. Each is sorted lines of a key, a tab and a value, and is
//! searched as it lies, so having it costs a scan nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::NameKind;

#[derive(Clone, Default)]
pub struct Indexes(pub BTreeMap<String, Cow<'static, str>>);

impl Indexes {
    pub(crate) fn find(&self, index: &str, key: &str) -> Option<&str> {
        self.rows_from(index, key).next().filter(|(found, _)| *found == key).map(|(_, value)| value)
    }

    /// The rows from the first whose key is not less than `key`.
    fn rows_from(&self, index: &str, key: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let text: &str = self.0.get(index).map_or("", |text| text);
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let start =
                memchr::memrchr(b'\n', &text.as_bytes()[low..low.midpoint(high)]).map_or(low, |at| low + at + 1);
            let line = text[start..].split_inclusive('\n').next().unwrap_or_default();
            if line.split('\t').next() < Some(key) { low = start + line.len() } else { high = start }
        }
        text[low..].lines().filter_map(|line| line.split_once('\t'))
    }

    /// A name that only this package has.
    pub(crate) fn name_in(&self, package: &str) -> Option<(NameKind, String)> {
        [NameKind::PkgConfig, NameKind::Library, NameKind::Command].into_iter().find_map(|kind| {
            let text = self.0.get(kind.key())?;
            let end = memchr::memmem::find(text.as_bytes(), format!("\t{package}\n").as_bytes())?;
            Some((kind, text[..end].rsplit('\n').next()?.to_owned()))
        })
    }

    /// The pkg-config module that is `stem` with a version, such as `lzo2`, if there is only one.
    pub(crate) fn versioned_module(&self, stem: &str) -> Option<String> {
        let modules = self.rows_from(NameKind::PkgConfig.key(), stem).take_while(|(key, _)| key.starts_with(stem));
        let is_version = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || "-+.".contains(c));
        let mut versioned = modules.filter(|(key, _)| is_version(&key[stem.len()..])).map(|(key, _)| key.to_owned());
        versioned.next().filter(|_| versioned.next().is_none())
    }

    /// Debian's packages that have the name, best first.
    pub(crate) fn of_name(&self, kind: NameKind, name: &str) -> Option<&str> {
        let find = |key: &str| self.find(kind.key(), key);
        let mut folders = name.rmatch_indices('/').map(|(at, _)| at + 1);
        match kind {
            NameKind::Header => find(name).or_else(|| folders.find_map(|end| find(&name[..end]))),
            NameKind::CMake => {
                find(&name.to_ascii_lowercase()).or_else(|| self.find("pkgconfig", &name.to_ascii_lowercase()))
            }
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

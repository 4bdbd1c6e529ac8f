//! Compares a log with one from a build that worked.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hasher};

use super::{Change, Fact};
use crate::advice::{PROJECT_FACT, TOOL_FACT};
use crate::order::sort_by_key;

/// Far more distinct errors than a passing build prints.
const MAX_MESSAGES: usize = 200_000;

/// What a good log holds. [`Baseline::from_file`] makes one.
#[derive(Default)]
pub struct Baseline {
    messages: HashSet<u64>,
    pub(super) environment: Vec<Fact>,
}

impl Baseline {
    pub(super) fn remember(&mut self, message: u64) {
        if self.messages.len() < MAX_MESSAGES {
            self.messages.insert(message);
        }
    }

    pub(super) fn holds(&self, message: u64) -> bool {
        self.messages.contains(&message)
    }

    pub(super) fn changes(&self, now: &[Fact]) -> Vec<Change> {
        let values = |facts: &[Fact], name: &str| {
            let mut values: Vec<&str> =
                facts.iter().filter(|fact| fact.name == name).map(|fact| fact.value.as_str()).collect();
            sort_by_key(&mut values, |&value| value);
            (!values.is_empty()).then(|| values.join(", "))
        };
        let mut changes: Vec<Change> = Vec::new();
        for Fact { name, .. } in
            now.iter().chain(&self.environment).filter(|fact| ![TOOL_FACT, PROJECT_FACT].contains(&fact.name.as_str()))
        {
            let change = Change { name: name.clone(), good: values(&self.environment, name), now: values(now, name) };
            if change.good != change.now && !changes.contains(&change) {
                changes.push(change);
            }
        }
        changes
    }
}

/// Identifies a message whatever its place in a file, its build folder, its times and its addresses.
/// Any other number or folder counts, since `-lpng16` is not `-lpng12`, nor `openssl/ssl.h` `mbedtls/ssl.h`.
pub(super) fn fingerprint(message: &[u8]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    for word in message.split(|byte| matches!(byte, b' ' | b'\n')) {
        let bare = &word[word.iter().take_while(|byte| b"'\"([<".contains(byte)).count()..];
        let is_number = |at: usize| bare.get(at).is_some_and(u8::is_ascii_digit);
        let number = (0..bare.len()).find(|&at| b":([".contains(&bare[at]) && is_number(at + 1));
        let is_rooted =
            bare.starts_with(b"/") || bare.starts_with(b"../") || bare.get(1) == Some(&b':') || number.is_some();
        let is_time =
            is_number(0) && (number.is_some() || bare.iter().rfind(|byte| byte.is_ascii_alphanumeric()) == Some(&b's'));
        let place = &bare[..number.unwrap_or(bare.len())];
        let folder = memchr::memrchr2(b'/', b'\\', place).filter(|_| is_rooted).map_or(0, |slash| slash + 1);
        if !is_time && !bare.starts_with(b"0x") {
            hasher.write(&place[folder..]);
        }
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::fingerprint;

    #[test]
    fn only_what_changes_from_run_to_run_is_ignored() {
        let same = |a: &str, b: &str| fingerprint(a.as_bytes()) == fingerprint(b.as_bytes());
        assert!(same("/b1/a.c:3:7: error: x at 0x7f01 after 1.2s", "/b2/a.c:14:1: error: x at 0x7e22 after 30ms"));
        assert!(!same("cannot find -lpng12", "cannot find -lpng16"));
        assert!(!same("openssl/ssl.h: No such file", "mbedtls/ssl.h: No such file"));
        assert!(!same("needs version 1.2", "needs version 1.3"));
    }
}

//! What a value's own spelling says about it.

use super::{is_listed, is_masked, leading};

const SWITCHES: &str = "true false null none nil on off yes no 0 1 auto default always never enabled disabled \
                        string number boolean undefined";
const BUILD_WORDS: &str = "debug release static shared native linux windows darwin macos latest stable nightly system \
                           clang ninja ed25519 sha256 sha512 aes256 production development noninteractive";
const ARCHITECTURES: &str = "sm_ compute_ gfx x86 aarch64 amd64 arm riscv ppc wasm c++ gnu++ gcc clang python";

/// Stands in for a value: a variable, a mask or a switch.
pub(super) fn is_placeholder(value: &str) -> bool {
    let variable = value.trim_matches(['$', '{', '}', '(', ')', '%']);
    let is_variable = value.starts_with(['$', '%'])
        && (value.starts_with("${")
            || value.starts_with("$(")
            || variable.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let is_blank = value.starts_with('<') && value.ends_with('>') && !value.contains(char::is_numeric);
    // A drafted pattern has regex syntax where the value was.
    let is_regex = ["(?", "\\S", "\\w", "\\d", "[^", "{{"].iter().any(|syntax| value.starts_with(syntax));
    is_variable
        || is_blank
        || is_regex
        || !value.contains(char::is_alphanumeric)
        || is_listed(SWITCHES, &value.to_ascii_lowercase())
        || is_listed("[secure] [masked] [redacted] [hidden]", &value.to_ascii_lowercase())
}

/// Every item of the value is of a kind that secrets are not: a version, a path, an option and so on.
pub(super) fn is_harmless(value: &str) -> bool {
    let is_plain = |item: &str| {
        let lower = item.to_ascii_lowercase();
        item.len() <= 4
            || is_placeholder(item)
            || is_masked(item)
            || is_version(item)
            || item.split_once(':').is_some_and(|(_, tag)| item == lower && tag.contains('.') && is_version(tag))
            || lower.strip_prefix("port:").is_some_and(is_version)
            || is_path(item)
            || is_option(item)
            || (item == lower && item.starts_with('@') && item.contains('/'))
            || is_listed(BUILD_WORDS, &lower)
            || (item == lower && ARCHITECTURES.split(' ').any(|start| item.starts_with(start)))
    };
    is_placeholder(value)
        || value.starts_with("Visual Studio ")
        || value.split([' ', ',', ';']).all(|item| is_plain(item) || item.split(':').all(is_version))
}

/// Mixes letters with digits or symbols as passwords do, and as words and most names in code do not.
pub(super) fn is_password_like(value: &str) -> bool {
    let has_symbol = value.trim_end_matches('!').contains(['!', '@', '#', '%', '^', '&', '*', '$']);
    value.len() >= 6
        && value.contains(char::is_alphabetic)
        && (has_symbol || value.contains(char::is_numeric))
        && !is_error_code(value)
        && !value.contains(['=', '(', '<'])
        && !value.contains("::")
        && !is_harmless(value)
}

/// Such as `C2065` or `LNK2019`.
pub(crate) fn is_error_code(word: &str) -> bool {
    let (letters, digits) = word.split_at(leading(word, |c| c.is_ascii_uppercase()).len());
    (1..=digits.len()).contains(&letters.len()) && digits.len() <= 8 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_option(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
}

pub(super) fn is_path(value: &str) -> bool {
    let place = value.trim_end_matches(|c: char| c.is_ascii_digit() || ":(),".contains(c));
    let has_extension = place.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty()
            && (1..=5).contains(&extension.len())
            && (extension.bytes().all(|byte| byte.is_ascii_lowercase()) || is_listed("7z p12 bz2 m4 f90", extension))
    });
    let is_rooted = ["/", "./", "../", "~/", ".\\"].iter().any(|start| value.starts_with(start))
        || matches!(value.get(1..3), Some(":\\" | ":/"));
    let is_import =
        value.split_once('/').is_some_and(|(host, _)| [".com", ".org", ".io"].iter().any(|end| host.ends_with(end)));
    is_rooted || is_import || value.contains("://") || (has_extension && !value.contains(['!', '#', '%', '&', '@']))
}

fn is_version(value: &str) -> bool {
    let number = value.trim_start_matches(['v', '^', '~', '>', '<', '=']);
    let major = leading(number, |c| c.is_ascii_digit());
    let rest = &number[major.len()..];
    let is_constant = value.len() <= 10 && value.starts_with("0x");
    is_constant || !major.is_empty() && (rest.starts_with('.') || (major.len() <= 5 && rest.len() <= 2))
}

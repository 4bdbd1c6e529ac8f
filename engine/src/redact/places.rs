//! What the name of a variable, option, header or field says about its value.

use super::is_listed;

/// These give a name away wherever they stand in it, even with no separator, as in `PGPASSWORD`.
const SECRET_STEMS: &str = "passw passphrase passcode secret credential apikey accesskey privatekey authoriz cookie";
const SECRET_WORDS: &str = "psw pw pat pin otp totp creds cred bearer jwt sessionid passin passout salt dsn webhook";
/// Compilers speak of these too, so they count only in a name of several words, an option or an assignment.
const AMBIGUOUS_ENDINGS: &str = "token key keys pass auth sig signature session";
const USER_WORDS: &str = "user username login logname uid account owner";
/// Settings of a build, which a reader needs and which nobody keeps a secret in.
const HARMLESS_WORDS: &str = "cc cxx fc ld ar path paths dir directory folder prefix root home file filename type arch \
    archs architecture architectures target targets version std standard stdlib compiler linker platform build config \
    configuration mode backend generator lang language locale name features feature emit cfg edition level lib libs \
    library libraries include output format color code error errors errno status message msg reason detail kind class \
    group module package tag branch ref abi cpu gpu device system os toolchain triple profile variant list options \
    opts command cmd program executable shell term release scheme sdk framework runtime encoding charset signal \
    host hostname driver adapter env environment provider engine protocol algorithm region accept src";
const HARMLESS_STARTS: &str = "with without enable disable use cmake cuda python lc";
const CREDENTIAL_TALK: &str = "token login auth authentication authenticate unauthorized bearer secret password \
                               passwd htpasswd chpasswd passphrase credential credentials identified";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Secret,
    /// A bare `token` or `key`.
    Ambiguous,
    User,
    Harmless,
    Unknown,
}

impl Place {
    pub fn of(name: &str) -> Self {
        let bare = name.strip_prefix("-D").or(name.strip_prefix("-P")).filter(|rest| !rest.is_empty()).unwrap_or(name);
        let words = words(bare);
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return Self::Unknown };
        let is_ambiguous = |word: &String| AMBIGUOUS_ENDINGS.split(' ').any(|ending| word.ends_with(ending));
        let is_secret = |word: &String| {
            is_listed(SECRET_WORDS, word)
                || word.ends_with("pwd")
                || SECRET_STEMS.split(' ').any(|stem| word.contains(stem))
        };
        let names_a_file =
            is_listed("file filename path dir stdin helper type url", last) || first == "public" || last == "pubkey";
        let is_compiler_flag =
            name.strip_prefix('-').is_some_and(|flag| flag.starts_with(['f', 'm', 'W', 'g', 'R', 'O']));
        if words.iter().any(is_secret) && !names_a_file {
            Self::Secret
        } else if is_compiler_flag || last.ends_with("flags") || name == "PublicKeyToken" {
            Self::Harmless
        } else if words.iter().any(is_ambiguous) && !names_a_file {
            if words.len() == 1 && !name.starts_with('-') { Self::Ambiguous } else { Self::Secret }
        } else if is_listed(USER_WORDS, last) || words.ends_with(&["user".to_owned(), "name".to_owned()]) {
            Self::User
        } else if is_listed(HARMLESS_WORDS, last) || last.ends_with("path") || is_listed(HARMLESS_STARTS, first) {
            Self::Harmless
        } else {
            Self::Unknown
        }
    }
}

/// Whether the name ends in what it holds, as `api_token` does and `token_parser.c` does not.
pub(super) fn ends_in_secret(name: &str) -> bool {
    words(name).last().is_some_and(|last| matches!(Place::of(last), Place::Secret | Place::Ambiguous))
}

pub(super) fn speaks_of_credentials(line: &str) -> bool {
    // A cache has keys too.
    speaks_of(line, CREDENTIAL_TALK) || (speaks_of(line, "key") && !speaks_of(line, "cache"))
}

pub(super) fn speaks_of(line: &str, list: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    words.any(|word| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
}

/// `signingKey` and `SIGNING_KEY` are both `signing` and `key`.
fn words(name: &str) -> Vec<String> {
    let parts = name.split(|c: char| !c.is_ascii_alphabetic());
    let humps =
        parts.flat_map(|part| part.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())));
    humps.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()).collect()
}

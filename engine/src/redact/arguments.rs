//! Judges each word of a command, or of a sentence, by the word before it.

use super::places::{Place, ends_in_secret, speaks_of, speaks_of_credentials};
use super::shapes::{is_harmless, is_option, is_password_like, is_path};
use super::values::{REACH_BYTES, judge, value_starting};
use super::{Mask, Spans, is_listed, span_of};

/// Clients take a password or an account after these, and `OTHER_USES` take something else.
const PASSWORD_OPTIONS: &str = "-p -P -w -a -k -u -U /p /P";
const OTHER_USES: &str = "mkdir cargo cp patch install make gmake ninja cmake gcc cc c g clang nvcc ld rustc go conda \
                          pip python apt dpkg ls rm git tar option options flag";
const COMMAND_WORDS: &str = "command cmd exec executing running run process sh bash args";
/// In a sentence, these follow `password` or an option without being its value.
const PROSE: &str = "for is was has have and or not to in of on the a an with from may must should can cannot could \
    will does did at as by if required requires authentication incorrect invalid expired failed provided given \
    supplied specified missing mismatch prompt file hash policy reset manager store field option flag argument returned exited status";

struct Line<'a> {
    text: &'a str,
    is_command: bool,
    is_sensitive: bool,
    /// Such as `npm config set NAME VALUE`.
    sets_a_value: bool,
    /// The program so far takes an account and its password with no option before them.
    takes_accounts: bool,
    /// The program so far may be a client that takes a password.
    takes_passwords: bool,
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    let in_lists = |word| str::split_inclusive(word, "\",").flat_map(|word| word.split_inclusive("',"));
    let words: Vec<&str> = text.split_whitespace().flat_map(in_lists).collect();
    let mut line = Line {
        text,
        is_command: speaks_of(text, COMMAND_WORDS)
            || words.iter().any(|raw| is_flag(bare(raw)) || ["+", "$"].contains(raw)),
        is_sensitive: speaks_of_credentials(text),
        sets_a_value: speaks_of(text, "set setx add config"),
        takes_accounts: false,
        takes_passwords: true,
    };
    let mut previous = "";
    for raw in words {
        let (word, rest) = (bare(raw), &text[span_of(text, raw).start..]);
        let value = value_starting(rest[..rest.floor_char_boundary(REACH_BYTES)].trim_start_matches(['[', '(']));
        let value = value.strip_suffix(':').unwrap_or(value);
        // A passphrase can have the shape of a header, so only the option can tell.
        let is_header = previous == "-H" || previous.ends_with("header");
        let value = header_value(value).filter(|_| is_header).unwrap_or(value);
        let found = line
            .attached(word)
            .or_else(|| line.pair(word))
            .or_else(|| Some((value, line.judge(previous, word, value)?)));
        spans.extend(found.map(|(value, mask)| (span_of(text, value), mask)));

        let ends_command =
            raw.ends_with([':', ';', '|']) || raw == "&&" || raw.ends_with('\'') && !raw.starts_with('\'');
        let program = word.rsplit('/').next().unwrap_or(word).trim_end_matches(|c: char| !c.is_alphabetic());
        let names_accounts = ["passwd", "adduser", "add_user", "login("].iter().any(|name| word.contains(name));
        line.takes_accounts = !ends_command && (line.takes_accounts || names_accounts);
        let logs_in = is_listed("login upload publish", program);
        line.takes_passwords = ends_command || logs_in || (line.takes_passwords && !is_listed(OTHER_USES, program));
        previous = if word.contains('=') || (ends_command && is_flag(word)) { "" } else { word };
    }
}

impl Line<'_> {
    /// `-pPASSWORD`, but not `-pthread`.
    fn attached<'a>(&self, word: &'a str) -> Option<(&'a str, Mask)> {
        let password = word.strip_prefix("-p").filter(|rest| !rest.contains('=') && rest.len() > 3)?;
        let is_flag = password.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let is_password = speaks_of(self.text, "mysql mysqldump mariadb sshpass z zip rar unrar") || !is_flag;
        Some((password, judge(Place::Secret, password).filter(|_| is_password && (self.takes_passwords || !is_flag))?))
    }

    /// `user:password`, as an argument or before `@host`.
    fn pair<'a>(&self, word: &'a str) -> Option<(&'a str, Mask)> {
        let (user, rest) = word.split_once(':')?;
        let (password, has_host) = rest.rsplit_once('@').map_or((rest, false), |(password, _)| (password, true));
        let is_user =
            user.starts_with(char::is_alphabetic) && user.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let is_tag = password.contains([':', '/', '.']) || password.starts_with(char::is_numeric);
        let is_password = (has_host && !is_harmless(password)) || (self.is_command && is_password_like(password));
        (is_user && !is_tag && is_password).then_some((password, Mask::Doubtful))
    }

    fn judge(&self, previous: &str, word: &str, value: &str) -> Option<Mask> {
        let place = Place::of(previous);
        let follows_secret_name = place == Place::Secret && ends_in_secret(previous);
        let may_start_with_dash = follows_secret_name && is_password_like(word.trim_start_matches('-'));
        if (is_option(word) && !may_start_with_dash) || is_listed(PROSE, &word.to_ascii_lowercase()) {
            return None;
        }
        let is_named =
            follows_secret_name && (self.sets_a_value || previous.to_ascii_lowercase().ends_with("password"));
        let is_piped_in = previous == "echo" && self.text.contains(['|', '>']);
        if is_flag(previous) {
            self.after_option(previous, place, value)
        } else if (is_named && !is_path(word) && Place::of(word) != Place::Secret)
            || (self.is_sensitive && (is_piped_in || previous.eq_ignore_ascii_case("bearer")))
        {
            judge(Place::Secret, value)
        } else if self.takes_accounts {
            judge(Place::Unknown, value).filter(|_| value.len() > 5)
        } else {
            let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
            let has_symbol =
                word.contains(['!', '#', '%', '$', '&', '*', '^']) || (word.contains('@') && !word.contains('.'));
            // Names in code start in lower case and have humps; passwords seldom do.
            let is_camel_case = word.starts_with(char::is_lowercase) && !has_symbol && word.len() > 12;
            let is_numbered_name =
                word.starts_with(char::is_uppercase) && word.ends_with(char::is_numeric) && word.len() < 16;
            let is_code = is_camel_case
                || word.contains('[')
                || (word.contains('_') && !is_numbered_name)
                || word.contains("@@")
                || word.starts_with(['#', '&', '*']);
            let is_jumbled = has_both_cases && has_symbol && word.contains(char::is_numeric);
            let stands_out = !is_code && (is_jumbled || (self.is_command && (has_both_cases || has_symbol)));
            let is_suspect = (self.is_sensitive || follows_secret_name || stands_out) && !word.starts_with("error:");
            let is_passphrase = self.is_command && is_phrase(value) && is_password_like(value);
            (is_passphrase || (is_suspect && is_password_like(word))).then_some(Mask::Doubtful)
        }
    }

    fn after_option(&self, option: &str, place: Place, value: &str) -> Option<Mask> {
        let takes_password = self.takes_passwords && is_listed(PASSWORD_OPTIONS, option);
        let ends_in_user = !option.starts_with("--") && option.len() < 8 && option.ends_with('u');
        let is_pair = (takes_password || ends_in_user || place == Place::User) && value.contains([':', '%']);
        // It may be no argument at all, but the next word of a sentence.
        let is_word = !is_password_like(value) && (value.len() < 12 || !self.takes_passwords || value.contains('='));
        match place {
            // These name a secret for BuildKit, or are a command, whose words are judged in their turn.
            Place::Secret if option == "--secret" && value.starts_with("id=") => None,
            Place::Unknown if !takes_password && value.split(' ').skip(1).any(is_option) => None,
            _ if is_pair && !is_harmless(value) => judge(Place::Secret, value),
            _ if takes_password && option.eq_ignore_ascii_case("-u") => judge(Place::User, value),
            _ if takes_password => judge(Place::Unknown, value).map(|_| Mask::Secret),
            Place::Unknown if is_word => None,
            _ => judge(place, value),
        }
    }
}

/// What follows the name in a quoted `Name: value`.
fn header_value(argument: &str) -> Option<&str> {
    let (name, value) = argument.split_once(": ")?;
    name.chars().all(|c| c.is_ascii_alphabetic() || c == '-').then_some(value)
}

/// A few words, of which none is a path or an option, as in a passphrase.
fn is_phrase(value: &str) -> bool {
    value.starts_with(char::is_uppercase)
        && (2..=6).contains(&value.split(' ').count())
        && !value.split(' ').any(|word| is_path(word) || is_option(word))
}

/// An option as Unix or Windows spells it.
fn is_flag(word: &str) -> bool {
    is_option(word) || matches!(word.as_bytes(), [b'/', letter] if letter.is_ascii_alphabetic())
}

/// The word without the quotes, brackets and punctuation around it.
fn bare(word: &str) -> &str {
    word.trim_start_matches(['"', '\'', '`', '\\', '[', '(', '{']).trim_end_matches(|c| "\"'`\\])},;.:".contains(c))
}

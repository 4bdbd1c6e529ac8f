//! Finds the values in assignments, structured text and addresses, and masks those that may be secret.

use super::places::{Place, ends_in_secret, speaks_of};
use super::shapes::{is_harmless, is_password_like, is_path, is_placeholder};
use super::{Mask, Spans, leading, people, span_of, trailing};

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// No value is sought further than this, so a line full of separators costs no more than another.
pub(super) const REACH_BYTES: usize = 4096;

pub(super) fn find(line: &str, spans: &mut Spans) {
    let mut hide = |value: &str, mask: Option<Mask>| spans.extend(mask.map(|mask| (span_of(line, value), mask)));
    for (at, separator) in line.match_indices(['=', ':', '>']) {
        let (before, after) = (&line[line.ceil_char_boundary(at.saturating_sub(200))..at], &line[at + 1..]);
        let after = &after[..after.floor_char_boundary(REACH_BYTES)];
        let found = match separator {
            ">" => element(before, after),
            ":" if after.starts_with("//") => user_info(&after[2..]),
            ":" => field(before, after),
            _ => assignment(before, after),
        };
        found.into_iter().for_each(|(value, mask)| hide(value, mask));
    }
}

/// A PEM block that holds a private key, which may span lines.
pub(super) fn private_keys(text: &str) -> Spans {
    let starts = text
        .match_indices("PRIVATE KEY")
        .filter(|(at, _)| trailing(&text[..*at], |c| c.is_ascii_uppercase() || c == ' ').starts_with("BEGIN"));
    let body = |(at, _): (usize, &str)| {
        let start = text[at..].find("-----").map_or(at, |dashes| at + dashes + "-----".len());
        (start..text[start..].find("-----END").map_or(text.len(), |end| start + end), Mask::Secret)
    };
    starts.map(body).filter(|(span, _)| !span.is_empty()).collect()
}

type Judged<'a> = Option<(&'a str, Option<Mask>)>;

/// The default is to hide: a value shows only if its place or its shape speaks for it.
pub(super) fn judge(place: Place, value: &str) -> Option<Mask> {
    match place {
        _ if is_placeholder(value) => None,
        Place::Secret | Place::Ambiguous => Some(Mask::Secret),
        Place::User => (!people::is_stock_user(value) && !is_path(value) && value.contains(char::is_alphabetic))
            .then_some(Mask::User),
        Place::Harmless => None,
        Place::Unknown => (!is_harmless(value)).then_some(Mask::Doubtful),
    }
}

/// `NAME=value`, `--name=value`, `name = value` and `"name" => "value"`.
fn assignment<'a>(before: &str, after: &'a str) -> Judged<'a> {
    if after.starts_with('=') || before.ends_with(['=', '<', '>', '!', '~']) {
        return None;
    }
    let (name, is_quoted) = name_ending(before.trim_end_matches([' ', '+', ':', '?']))?;
    let is_spaced = before.ends_with(' ') || after.starts_with('>');
    let rest = if is_spaced { after.trim_start_matches(['>', ' ']) } else { after };
    let (mut value, place) = (value_starting(rest), Place::of(name));
    if before[..before.len() - name.len().min(before.len())].ends_with(['?', '&']) && before.contains("://") {
        value = value.split(['&', '#']).next()?;
    }
    // Source code has such lines too, and there the value is an expression.
    let is_telling = (place == Place::Secret && ends_in_secret(name)) || is_password_like(value);
    let is_code = is_spaced && !is_quoted && !is_telling;
    let is_folder = name.ends_with("PWD") && is_path(value);
    let names_a_secret = before.ends_with("--secret id");
    // In `a=1;b=2` the second assignment is judged in its turn.
    let own = value.split_once([',', ';']).filter(|(_, rest)| rest.contains('=') && place != Place::Secret);
    let value = own.map_or(value, |(own, _)| own);
    (!is_code && !is_folder && !names_a_secret).then(|| (value, judge(place, value)))
}

/// `"name": "value"`, a header, or a line of YAML. Any message has colons, so a bare name must speak of a secret.
fn field<'a>(before: &str, after: &'a str) -> Judged<'a> {
    let (name, is_quoted) = name_ending(before).filter(|_| !after.starts_with(':'))?;
    let rest = after.trim_start();
    let (value, place, lower) = (value_starting(rest), Place::of(name), name.to_ascii_lowercase());
    let has_quoted_value = rest.trim_start_matches('\\').starts_with(QUOTES);
    if is_quoted && has_quoted_value {
        return Some((value, judge(place, value)));
    }
    if lower.ends_with("authorization") || lower.ends_with("cookie") {
        let all = rest.split(['"', '\'', '\\']).next()?;
        let credentials = all.split_once(' ').filter(|(scheme, _)| scheme.chars().all(char::is_alphabetic));
        let value = credentials.map_or(all, |(_, credentials)| credentials).trim_end();
        return Some((value, judge(Place::Secret, if value.is_empty() { rest } else { value })));
    }
    let is_type_name = value.len() < rest.len() && value.chars().all(char::is_alphabetic) && Place::of(value) == place;
    match place {
        Place::Secret if ends_in_secret(name) && !is_path(name) && !is_type_name => {
            let fills_line = before.trim_start().len() == name.len() && !has_quoted_value && !is_placeholder(value);
            Some((if fills_line { rest } else { value }, judge(place, value)))
        }
        Place::Ambiguous if speaks_of(before, "cache") => None,
        Place::Ambiguous if is_password_like(value) || (name == "pass" && rest == after) => {
            Some((value, judge(place, value)))
        }
        Place::Unknown if lower.starts_with("x-") => Some((value, judge(place, value))),
        _ => None,
    }
}

/// `<name>value</name>`.
fn element<'a>(before: &str, after: &'a str) -> Judged<'a> {
    let name = before.rsplit_once('<')?.1.split(' ').next()?;
    let (value, closing) = after.split_once("</")?;
    closing.starts_with(name).then(|| (value, judge(Place::of(name), value)))
}

/// What stands before the `@` of an address.
fn user_info(address: &str) -> Judged<'_> {
    let address = leading(address, |c| !c.is_whitespace() && c != '"');
    let authority = address.split('/').next()?;
    // A password may hold a slash, and a port is all digits.
    let has_password =
        authority.split_once(':').is_some_and(|(_, rest)| !rest.bytes().all(|byte| byte.is_ascii_digit()));
    let (info, _) = authority.rsplit_once('@').or(address.split_once('@').filter(|_| has_password))?;
    Some(match info.split_once(':') {
        Some((_, password)) if !password.is_empty() => (info, judge(Place::Secret, password)),
        _ if info.len() >= 16 => (info, judge(Place::Secret, info)),
        _ => (info, judge(Place::User, info)),
    })
}

/// The name that `text` ends with, and whether it is in quotes.
fn name_ending(text: &str) -> Option<(&str, bool)> {
    let unquoted = text.trim_end_matches(['"', '\'', '\\', ']']);
    let name = trailing(unquoted, |c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    name.contains(char::is_alphabetic).then_some((name, text[unquoted.len()..].contains(QUOTES)))
}

/// The value that `text` starts with: what is in its quotes, however these are escaped, or else its first word.
pub(super) fn value_starting(text: &str) -> &str {
    let escapes = leading(text, |c| c == '\\').len();
    let Some(quote) = text.get(..=escapes).filter(|quote| quote.ends_with(QUOTES)) else {
        let word = leading(text, |c| !c.is_whitespace());
        let word = word.split("\",").next().and_then(|word| word.split("',").next()).unwrap_or(word);
        let closers = if word.contains(['(', '{', '[']) { "\"'`\\,;" } else { "\"'`\\,;)]}" };
        return word.trim_end_matches(|c| closers.contains(c));
    };
    let inside = &text[quote.len()..];
    let mut ends = inside.match_indices(quote).map(|(at, _)| at);
    // A quote with more of the word behind it, or a backslash before it, is part of the value.
    let closes =
        |&at: &usize| !inside[..at].ends_with('\\') && !inside[at + quote.len()..].starts_with(char::is_alphanumeric);
    ends.find(closes).map_or(inside, |end| &inside[..end])
}

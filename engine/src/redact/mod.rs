//! Takes secrets and personal details out of text before it is shared.
//!
//! No list of names can know every secret, so the default is to hide. Text is masked when it looks random
//! ([`random`]), when it is a value whose place and shape are not known to be harmless ([`values`], [`arguments`]), or when it names
//! a person or a machine ([`people`]). None of this uses a regex, so the page can redact on each keystroke.

mod arguments;
mod people;
mod places;
mod random;
mod shapes;
mod values;

use std::ops::Range;

pub(crate) use shapes::is_error_code;

use crate::order::sort_by_key;

/// A shorter secret is too likely to be an ordinary word elsewhere.
const MIN_REMEMBERED_SECRET: usize = 6;
const MAX_REMEMBERED: usize = 200;

/// What stands in for private text. Where two overlap, the earlier variant is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mask {
    Secret,
    Email,
    User,
    Host,
    Address,
    /// May well be harmless, but nothing says so.
    Doubtful,
}

impl Mask {
    const ALL: [Self; 6] = [Self::Secret, Self::Email, Self::User, Self::Host, Self::Address, Self::Doubtful];

    fn text(self) -> &'static str {
        match self {
            Self::Secret => "<secret>",
            Self::Email => "<email>",
            Self::User => "<user>",
            Self::Host => "<host>",
            Self::Address => "<ip>",
            Self::Doubtful => "<hidden>",
        }
    }
}

type Spans = Vec<(Range<usize>, Mask)>;

/// Redacts texts that are shared together: what one of them shows to be private is masked in all.
#[derive(Default)]
pub struct Redactor {
    remembered: Vec<(String, Mask)>,
}

impl Redactor {
    pub fn knowing<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut remembered = Vec::new();
        for text in texts {
            for (span, mask) in private_spans(text) {
                let found = (text[span].to_owned(), mask);
                let is_worth_it = match mask {
                    Mask::Secret => found.0.len() >= MIN_REMEMBERED_SECRET,
                    _ => matches!(mask, Mask::User | Mask::Host),
                };
                if is_worth_it && remembered.len() < MAX_REMEMBERED && !remembered.contains(&found) {
                    remembered.push(found);
                }
            }
        }
        Self { remembered }
    }

    pub fn redact(&self, text: &str) -> String {
        self.redact_part(text, 0..text.len())
    }

    /// `text[part]`, redacted. All of `text` is judged, so a cut cannot part a secret from what gives it away.
    pub fn redact_part(&self, text: &str, part: Range<usize>) -> String {
        let mut spans = private_spans(text);
        for (private, mask) in &self.remembered {
            let found = text.match_indices(private.as_str()).map(|(at, _)| at..at + private.len());
            let stands_alone = |span: &Range<usize>| {
                !text[..span.start].ends_with(char::is_alphabetic) && !text[span.end..].starts_with(char::is_alphabetic)
            };
            spans.extend(found.filter(|span| private.len() > 5 || stands_alone(span)).map(|span| (span, *mask)));
        }
        spans.retain(|(span, _)| span.start < part.end && part.start < span.end);
        sort_by_key(&mut spans, |(span, mask)| (span.start, *mask));
        let (mut redacted, mut copied) = (String::new(), part.start);
        for (index, (span, mask)) in spans.into_iter().enumerate() {
            if index == 0 || span.start >= copied {
                redacted.extend([&text[copied..span.start.max(copied)], mask.text()]);
            }
            copied = copied.max(span.end.min(part.end));
        }
        redacted + &text[copied..part.end]
    }
}

/// Redacts a text that is shared alone. Symbols, flags, versions, file names and commit hashes stay readable.
pub fn redact(text: &str) -> String {
    Redactor::knowing([text]).redact(text)
}

/// The offset of the first thing in `text` that can hardly be anything but a secret.
pub fn find_secret(text: &str) -> Option<usize> {
    let certain = |(span, mask): &(Range<usize>, Mask)| *mask == Mask::Secret && random::is_random(&text[span.clone()]);
    let mut spans = private_spans(text).into_iter().filter(certain).map(|(span, _)| span.start);
    spans.find(|&start| random::has_issuer_prefix(&text[start..]) || text[..start].ends_with(['=', ':', '/']))
}

/// Whether redaction changed this word.
pub(crate) fn is_masked(word: &str) -> bool {
    Mask::ALL.iter().any(|mask| word.contains(mask.text()))
}

fn private_spans(text: &str) -> Spans {
    let (mut spans, mut start) = (values::private_keys(text), 0);
    for line in text.split_inclusive('\n') {
        let mut found = Spans::new();
        for find in [random::find, values::find, arguments::find, people::find] {
            find(line.trim_end(), &mut found);
        }
        found.retain(|(span, _)| !span.is_empty());
        spans.extend(found.into_iter().map(|(span, mask)| (start + span.start..start + span.end, mask)));
        start += line.len();
    }
    spans
}

/// Where `part`, which is a slice of `line`, lies in it.
fn span_of(line: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - line.as_ptr().addr();
    start..start + part.len()
}

/// The longest end of `text` whose characters all satisfy `belongs`.
fn trailing(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(belongs).len()..]
}

/// The longest start of `text` whose characters all satisfy `belongs`.
fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(belongs).len()]
}

/// Whether `word` is one of the space-separated words of `list`.
fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests;

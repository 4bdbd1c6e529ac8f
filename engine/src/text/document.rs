//! Turns a log that was saved as HTML or JSON back into text.
//!
//! The text has a `\n` wherever the file has one, and `\r` for every other line break. So line numbers stay the file's.

use super::{html, json};

/// A document is parsed whole, so a larger one is read line by line, as text.
pub(super) const MAX_DOCUMENT_BYTES: usize = 64 << 20;
const HTML_STARTS: [&str; 8] = ["<!doctype html", "<html", "<head", "<body", "<pre", "<div", "<span", "<table"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Html,
    Json,
    /// Each line is a JSON value of its own.
    JsonLines,
}

impl Format {
    pub fn of(sample: &[u8]) -> Option<Self> {
        let sample = sample.trim_ascii_start();
        let starts =
            |start: &str| sample.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()));
        let mut lines = sample.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let opens_json = match sample {
            [b'{' | b'[', rest @ ..] => matches!(rest.trim_ascii_start().first(), Some(b'"' | b'{')),
            [b'"', ..] => sample.windows(2).any(|pair| pair == b"\\n"),
            _ => false,
        };
        if HTML_STARTS.into_iter().any(starts) {
            Some(Self::Html)
        } else if !opens_json {
            None
        } else if lines.next().and_then(json::texts).is_some() && lines.next().is_some() {
            Some(Self::JsonLines)
        } else {
            Some(Self::Json)
        }
    }

    /// `None` if the document is not what its start promised.
    pub fn text_of(self, document: &[u8]) -> Option<Vec<u8>> {
        let mut text = Numbered { document, copied: 0, text: Vec::new() };
        if self == Self::Html {
            html::texts(document, |place, piece| {
                text.move_to(place.start);
                text.text.extend_from_slice(piece);
                text.copied = place.end;
            });
        } else {
            for (source, piece) in json::texts(document)? {
                text.move_to(source.as_ptr().addr() - document.as_ptr().addr());
                text.text.extend(piece.replace('\n', "\r").bytes().chain([b'\r']));
            }
        }
        text.move_to(document.len());
        Some(text.text)
    }
}

struct Numbered<'a> {
    document: &'a [u8],
    copied: usize,
    text: Vec<u8>,
}

impl Numbered<'_> {
    /// Keeps the line breaks of what is passed over.
    fn move_to(&mut self, offset: usize) {
        let passed = &self.document[self.copied..offset.clamp(self.copied, self.document.len())];
        self.text.extend(memchr::memchr_iter(b'\n', passed).map(|_| b'\n'));
        self.copied += passed.len();
    }
}

#[cfg(test)]
mod tests {
    use crate::clean_text;

    #[test]
    fn markup_scripts_and_a_notebooks_code_are_left_out() {
        let page =
            "<!DOCTYPE html><script>if (a < b) fail('error: x')</script><pre><b>a.c</b>: &lt;x&#62;<BR>1 < 2 & it's<i";
        assert_eq!(clean_text(page), "a.c: <x>\n1 < 2 & it's<i");
        let notebook = r#"{"cells": [
            {"source": ["print('error: x')\n"], "outputs": [{"output_type": "stream", "text": ["one\n", "two"]}]}]}"#;
        assert_eq!(clean_text(notebook), "one\ntwo");
    }

    #[test]
    fn text_that_only_starts_like_json_is_kept() {
        assert_eq!(clean_text("\"cc\" is not a command\nnext"), "\"cc\" is not a command\nnext");
        assert_eq!(clean_text("{\"a\": 1\nerror: no"), "{\"a\": 1\nerror: no");
    }
}

//! Turns a log that was saved as HTML or JSON back into text.
//!
//! The text has a `\n` wherever the file has one, and `\r` for every other line break. So line numbers stay the file's.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::json;

/// A document is parsed whole, so a larger one is read line by line, as text.
pub(super) const MAX_DOCUMENT_BYTES: usize = 64 << 20;
const HTML_STARTS: [&str; 8] = ["<!doctype html", "<html", "<head", "<body", "<pre", "<div", "<span", "<table"];
const LINE_ENDING_TAGS: &str = "br p div pre tr li h1 h2 h3 title";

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
            html(&mut text);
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

fn html(out: &mut Numbered) {
    let (document, mut is_code) = (out.document, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, span: Span<usize>| -> Option<()> {
        match event {
            CallbackEvent::OpenStartTag { name } | CallbackEvent::EndTag { name } => {
                is_code = matches!((&event, name), (CallbackEvent::OpenStartTag { .. }, b"script" | b"style"));
                let ends_line = LINE_ENDING_TAGS.split(' ').any(|tag| tag.as_bytes() == name);
                out.text.extend(if ends_line { Some(b'\r') } else { (name == b"td").then_some(b' ') });
            }
            CallbackEvent::String { value } if !is_code => {
                out.move_to(span.start);
                // The parser also gives `\n` for `\r` and `&#10;`, which end no line of the file.
                let mut left = memchr::memchr_iter(b'\n', document.get(span.start..span.end)?).count();
                out.text.extend(value.iter().map(|&byte| match byte {
                    b'\n' if left == 0 => b'\r',
                    _ => {
                        left -= usize::from(byte == b'\n');
                        byte
                    }
                }));
                out.copied = out.copied.max(span.end);
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(document, emitter).try_for_each(|token| token);
}

#[cfg(test)]
mod tests {
    use crate::clean_text;

    #[test]
    fn markup_scripts_and_a_notebooks_code_are_left_out() {
        let page =
            "<!DOCTYPE html><script>if (a < b) fail('error: x')</script><pre><b>a.c</b>: &lt;x&gt;<br>next</pre>";
        assert_eq!(clean_text(page), "a.c: <x>\nnext");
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

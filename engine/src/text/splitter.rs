//! Cuts a stream of bytes into lines and cleans them. Where a line is cut never depends on how the bytes arrived.

use super::rows::Layout;
use super::unwrap::Unwrapper;
use super::{Rows, clean, json, prefix, wrapping};

/// The most of one line that is held back while its end is awaited.
const PIECE_BYTES: usize = 64 * 1024;
/// The same for a line of JSON, which can only be read whole.
const JSON_LINE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Splitter {
    pub terminal_width: Option<usize>,
    pub is_json_lines: bool,
    pub unwrapper: Unwrapper,
    pending: Vec<u8>,
    newlines: u64,
    /// The last piece did not end its line, so the next has no prefix.
    mid_line: bool,
}

impl Splitter {
    pub fn feed(&mut self, mut bytes: &[u8], rows: &mut Rows) {
        while let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) {
            let line = &bytes[..end];
            if self.pending.is_empty() && line.len() <= PIECE_BYTES {
                self.end_line(line, rows);
            } else {
                self.hold(line, rows);
                self.end_held_line(rows);
            }
            bytes = &bytes[end..];
            while let [first @ (b'\n' | b'\r'), rest @ ..] = bytes {
                self.newlines += u64::from(*first == b'\n');
                bytes = rest;
            }
        }
        self.hold(bytes, rows);
    }

    /// Ends the input, and returns how many line breaks it had.
    pub fn finish(&mut self, rows: &mut Rows) -> u64 {
        self.terminal_width = None;
        self.end_held_line(rows);
        if rows.text.last().is_some_and(|&byte| byte != b'\n') {
            rows.text.push(b'\n');
        }
        self.newlines
    }

    fn hold(&mut self, bytes: &[u8], rows: &mut Rows) {
        for part in bytes.chunks(PIECE_BYTES) {
            self.pending.extend_from_slice(part);
            while self.pending.len() > if self.may_be_json(&self.pending) { JSON_LINE_BYTES } else { PIECE_BYTES } {
                // Cutting at a space keeps colour codes and characters whole.
                let half = PIECE_BYTES / 2;
                let cut = half + memchr::memrchr(b' ', &self.pending[half..PIECE_BYTES]).map_or(half, |at| at + 1);
                let rest = self.pending.split_off(cut);
                let piece = std::mem::replace(&mut self.pending, rest);
                self.add(&piece, false, rows);
            }
        }
    }

    fn end_held_line(&mut self, rows: &mut Rows) {
        let line = std::mem::take(&mut self.pending);
        self.end_line(&line, rows);
    }

    /// Among ordinary lines, JSON is read only where it is a compiler's or a test runner's.
    fn may_be_json(&self, raw: &[u8]) -> bool {
        const RECORDS: [&str; 7] = [
            "{\"reason\":",
            "[{\"kind\":",
            "{\"$schema\":",
            "{\"version\":",
            "{\"Time\":",
            "{\"ImportPath\":",
            "{\"$message_type\":",
        ];
        let is_record = || self.is_json_lines || RECORDS.iter().any(|start| raw.starts_with(start.as_bytes()));
        matches!(raw, [b'{' | b'[', b'"' | b'{' | b' ', ..]) && !self.mid_line && is_record()
    }

    fn end_line(&mut self, raw: &[u8], rows: &mut Rows) {
        let raw = if self.mid_line { raw } else { prefix::without_github_timestamp(raw) };
        if let Some(texts) = self.may_be_json(raw).then(|| json::texts(raw)).flatten() {
            let lines = texts.iter().flat_map(|(_, text)| text.split(['\n', '\r']));
            lines.for_each(|line| self.add(line.as_bytes(), true, rows));
        } else if !raw.is_empty() {
            let wrapped = self.terminal_width.is_some_and(|width| wrapping::is_cut(raw, width));
            self.add(raw, !wrapped, rows);
        }
    }

    fn add(&mut self, raw: &[u8], ends_line: bool, rows: &mut Rows) {
        let (line, start) = (self.newlines + 1, rows.text.len());
        if self.mid_line && raw.starts_with(b" ") && rows.text.last().is_some_and(|byte| !byte.is_ascii_whitespace()) {
            rows.text.push(b' ');
        }
        let cleaned_from = rows.text.len();
        clean::append(raw, &mut rows.text, cleaned_from);
        if ends_line {
            match rows.text.last_mut() {
                None | Some(b'\n') => {}
                Some(last @ b' ') => *last = b'\n',
                Some(_) => rows.text.push(b'\n'),
            }
        }
        if self.mid_line {
            rows.add(start, line, Layout::default());
        } else {
            let slack = u8::try_from((raw.len() + 1).saturating_sub(rows.text.len() - start)).unwrap_or(u8::MAX);
            self.unwrapper.add(rows, start, line, |prefix, rest| Layout {
                column: column(raw, prefix, rest),
                slack,
                ..Layout::default()
            });
        }
        self.mid_line = !ends_line;
    }
}

/// Where in `raw` the cleaned text `rest` starts. Cleaning only shortens, so that is not before `prefix`.
fn column(mut raw: &[u8], prefix: usize, rest: &[u8]) -> u8 {
    if prefix == 0 && raw.first().is_some_and(|&first| first > b' ') {
        return 0;
    }
    while let [first @ (0x1b | 0x07), ..] = raw {
        raw = &raw[if *first == 0x07 { 1 } else { clean::escape_len(raw) }..];
    }
    let mut after_prefix = raw.get(prefix..).unwrap_or_default().iter().take(usize::from(u8::MAX));
    let gap = if prefix == 0 {
        after_prefix.take_while(|byte| byte.is_ascii_whitespace()).map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum()
    } else {
        after_prefix.position(|byte| Some(byte) == rest.first()).unwrap_or(0)
    };
    u8::try_from(prefix + gap).unwrap_or(u8::MAX)
}

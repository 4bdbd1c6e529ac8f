//! Cuts a bounded excerpt around a match.

use std::ops::Range;

use super::Evidence;
use crate::text::Rows;
use crate::{Captures, Pattern, Redactor};

const BEFORE_BYTES: usize = 160;
/// When the line starts further back than that, as in a flattened log, less is shown.
const CUT_BEFORE_BYTES: usize = 60;
const MATCH_BYTES: usize = 400;
const AFTER_BYTES: usize = 240;
/// How much of a long line, on either side of the excerpt, redaction gets to see.
const UNCUT_BYTES: usize = 4096;
const PASSAGE_ROWS: usize = 10;
const PASSAGE_BYTES: usize = 1000;

/// The lines that an excerpt was cut from. A cut can part a secret from its name, so redaction reads these.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Uncut {
    pub text: String,
    pub shown: Range<usize>,
    matched: Range<usize>,
}

/// A message with the lines around it, for entries that are tried on it once the scan is over.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Passage {
    pub text: String,
    /// The lines that state the error.
    pub head: Range<usize>,
}

impl Passage {
    /// The groups of each match that touches the head. The lines around it may hold other errors.
    pub fn matches_at_head(&self, pattern: &Pattern) -> Vec<Captures> {
        self.matches(pattern, self.head.end)
    }

    /// The same for those that lie after it too.
    pub fn matches_from_head(&self, pattern: &Pattern) -> Vec<Captures> {
        self.matches(pattern, usize::MAX)
    }

    fn matches(&self, pattern: &Pattern, before: usize) -> Vec<Captures> {
        let all = pattern.all_matches(self.text.as_bytes()).take_while(|(span, _)| span.start < before);
        all.filter(|(span, _)| span.end > self.head.start).map(|(_, captures)| captures).collect()
    }
}

pub(super) fn passage(rows: &Rows, span: &Range<usize>) -> Passage {
    let (head, row) = (surroundings(&rows.text, span), rows.row_at(span.start));
    let around = rows.around(row, PASSAGE_ROWS, PASSAGE_ROWS);
    let cuts = [
        around.start.max(head.start.saturating_sub(PASSAGE_BYTES)).min(head.start),
        head.start,
        head.end,
        around.end.min(head.end + PASSAGE_BYTES).max(head.end),
    ];
    let [before, stated, after] = [0, 1, 2].map(|at| String::from_utf8_lossy(&rows.text[cuts[at]..cuts[at + 1]]));
    Passage { head: before.len()..before.len() + stated.len(), text: [before, stated, after].concat() }
}

/// `span` with as much of the rest of its first and last lines as an excerpt shows.
pub(super) fn surroundings(text: &[u8], span: &Range<usize>) -> Range<usize> {
    let earliest = span.start.saturating_sub(BEFORE_BYTES);
    let start = memchr::memrchr(b'\n', &text[earliest..span.start])
        .map_or(span.start.saturating_sub(CUT_BEFORE_BYTES), |at| earliest + at + 1);
    let last = span.end.min(span.start + MATCH_BYTES) - 1;
    start..line_end(text, last, AFTER_BYTES)
}

fn line_end(text: &[u8], from: usize, reach: usize) -> usize {
    let latest = text.len().min(from + reach);
    memchr::memchr(b'\n', &text[from..latest]).map_or(latest, |at| from + at)
}

pub(super) fn excerpt(rows: &Rows, span: &Range<usize>) -> Evidence {
    let text = &rows.text;
    let shown = surroundings(text, span);
    let earliest = shown.start.saturating_sub(UNCUT_BYTES);
    let start = memchr::memrchr(b'\n', &text[earliest..shown.start]).map_or(earliest, |at| earliest + at + 1);
    let boundary = |at: usize| (at..text.len().min(at + 4)).find(|&at| text[at] & 0xc0 != 0x80).unwrap_or(at);
    let matched = [span.start, span.end].map(|at| at.min(shown.end));
    let cuts =
        [start, shown.start, matched[0], matched[1], shown.end, line_end(text, shown.end, UNCUT_BYTES)].map(boundary);
    let mut whole = String::new();
    let ends: [usize; 5] = std::array::from_fn(|index| {
        whole.push_str(&String::from_utf8_lossy(&text[cuts[index]..cuts[index + 1].max(cuts[index])]));
        whole.len()
    });
    let uncut = Uncut { text: whole, shown: ends[0]..ends[3], matched: ends[1]..ends[2] };
    let [line, last_line] = [span.start, span.end - 1].map(|at| rows.line(rows.row_at(at)));
    let (text, span) = uncut.cut(|part| uncut.text[part].to_owned());
    Evidence { line, last_line, text, span, uncut }
}

impl Uncut {
    /// The excerpt, and the match's place in it. `show` gives a part of the text.
    fn cut(&self, show: impl Fn(Range<usize>) -> String) -> (String, (usize, usize)) {
        let Self { text, shown, matched } = self;
        let lead = if shown.start > 0 { "…" } else { "" };
        let up_to = |end: usize| lead.to_owned() + &show(shown.start..end).replace(char::is_control, " ");
        let excerpt = up_to(shown.end) + if shown.end < text.len() { "…" } else { "" };
        let [start, end] = [matched.start, matched.end].map(|at| excerpt.floor_char_boundary(up_to(at).len()));
        (excerpt, (start, end))
    }
}

impl Evidence {
    pub(super) fn redacted(&self, redactor: &Redactor) -> Self {
        let (text, span) = self.uncut.cut(|part| redactor.redact_part(&self.uncut.text, part));
        Self { text, span, uncut: Uncut::default(), ..*self }
    }
}

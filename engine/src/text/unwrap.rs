//! Takes prefixes off cleaned lines, and makes rows of what is left.

use super::rows::Layout;
use super::template::Template;
use super::{Rows, prefix};

/// Lines of a block from which its prefix is inferred.
const SAMPLE_LINES: usize = 60;
/// A block with fewer lines keeps the prefix of the one before it, unless it shows another.
const FEW_LINES: usize = 200;

#[derive(Default)]
pub(super) struct Unwrapper {
    template: Option<Template>,
    error_tag: Option<&'static str>,
}

impl Unwrapper {
    /// Makes rows of the line at the end of the text, less the prefixes that single tools are known to add.
    /// `layout_of` is given the length of those prefixes, and the text that is left.
    pub fn add(&mut self, rows: &mut Rows, start: usize, line: u64, layout_of: impl FnOnce(usize, &[u8]) -> Layout) {
        let found = prefix::measure(&rows.text[start..]);
        let outer = layout_of(found.length, &rows.text[start + found.length..]);
        let layout = Layout {
            is_quoted: found.is_quoted || (outer.is_quoted && found.length == 0),
            lane: outer.lane ^ found.lane,
            ..outer
        };
        if found.length > 0 {
            rows.text.drain(start..start + found.length);
        }
        let mut start = start;
        if let Some(tag) = found.tag.filter(|&tag| self.error_tag != Some(tag)) {
            // Once for each run of tagged lines, and on a row of its own, so that it splits no message.
            let message = rows.text.split_off(start);
            rows.text.extend(tag.bytes().chain([b'\n']));
            rows.add(start, line, layout);
            start = rows.text.len();
            rows.text.extend(message);
        }
        self.error_tag = found.tag;
        if rows.text[start..] == *b"\n" {
            rows.text.pop();
        }
        rows.add(start, line, layout);
    }

    /// Takes off whatever prefix most of the rows from `first` on still share.
    pub fn strip_shared(&mut self, rows: &mut Rows, first: usize) {
        let count = rows.len() - first;
        let sampled = (first..rows.len()).step_by(count / SAMPLE_LINES + 1).filter(|&row| !rows.continues(row));
        let sample: Vec<&[u8]> = sampled.map(|row| rows.text[rows.span(row)].trim_ascii_end()).collect();
        let Some(template) = Template::infer(&sample).or(self.template.take().filter(|_| count < FEW_LINES)) else {
            return;
        };
        let (prefixed, error_tag) = (rows.split_off(first), self.error_tag.take());
        for row in 0..prefixed.len() {
            let (text, start, layout) = (&prefixed.text[prefixed.span(row)], rows.text.len(), prefixed.layout(row));
            let length = template.measure(text.trim_ascii_end()).filter(|_| rows.text.ends_with(b"\n"));
            rows.text.extend_from_slice(&text[length.unwrap_or(0)..]);
            match length {
                Some(_) => self.add(rows, start, prefixed.line(row), |known, _| Layout {
                    column: layout.slack.saturating_add(known as u8),
                    ..layout
                }),
                None => rows.add(start, prefixed.line(row), layout),
            }
        }
        (self.template, self.error_tag) = (Some(template), error_tag);
    }
}

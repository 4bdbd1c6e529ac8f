//! Hands on cleaned text in blocks that stand alone, so that each stage of a scan can work on a different one.

use std::ops::Range;

use super::document::{Format, MAX_DOCUMENT_BYTES};
use super::{Rows, Splitter, wrapping};
use crate::matching::MARGIN_ROWS;

/// How much input goes into a block; small enough to stay in the processor's cache.
const BLOCK_BYTES: usize = 256 * 1024;
/// How much of the log is looked at to tell its format, and whether a terminal wrapped it.
const SAMPLE_BYTES: usize = 32 * 1024;

pub(crate) struct Block {
    /// With a margin of context on either side of `own`.
    pub rows: Rows,
    pub own: Range<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Sampling,
    Holding(Format),
    Streaming,
}

#[derive(Default)]
pub(crate) struct Blocks {
    stage: Stage,
    held: Vec<u8>,
    splitter: Splitter,
    rows: Rows,
    /// The rows before this one belong to the previous block.
    first_own: usize,
    /// The rows from this one on may still share a prefix.
    first_prefixed: usize,
    filled: usize,
    is_mid_line: bool,
}

impl Blocks {
    pub fn feed(&mut self, bytes: &[u8], mut emit: impl FnMut(Block)) {
        self.is_mid_line = bytes.last().map_or(self.is_mid_line, |&last| last != b'\n');
        if self.stage == Stage::Streaming {
            return self.stream(bytes, &mut emit);
        }
        let (sample, rest) = bytes.split_at(bytes.len().min(SAMPLE_BYTES.saturating_sub(self.held.len())));
        self.held.extend_from_slice(sample);
        if self.stage == Stage::Sampling && self.held.len() == SAMPLE_BYTES {
            self.take_sample();
        }
        let fits = self.stage != Stage::Streaming && self.held.len() + rest.len() <= MAX_DOCUMENT_BYTES;
        if fits {
            return self.held.extend_from_slice(rest);
        }
        self.stage = Stage::Streaming;
        [&std::mem::take(&mut self.held), rest].into_iter().for_each(|bytes| self.stream(bytes, &mut emit));
    }

    /// Emits the last blocks, and returns how many lines the log had.
    pub fn finish(&mut self, mut emit: impl FnMut(Block)) -> u64 {
        if self.stage == Stage::Sampling {
            self.take_sample();
        }
        let held = std::mem::take(&mut self.held);
        let text = if let Stage::Holding(format) = self.stage { format.text_of(&held) } else { None };
        self.stream(&text.unwrap_or(held), &mut emit);
        let breaks = self.splitter.finish(&mut self.rows);
        self.splitter.unwrapper.strip_shared(&mut self.rows, self.first_prefixed);
        emit(Block { own: self.first_own..self.rows.len(), rows: std::mem::take(&mut self.rows) });
        breaks + u64::from(self.is_mid_line)
    }

    fn take_sample(&mut self) {
        let format = Format::of(&self.held);
        self.splitter.is_json_lines = matches!(format, Some(Format::Json | Format::JsonLines));
        self.splitter.terminal_width = wrapping::terminal_width(&self.held).filter(|_| format.is_none());
        self.stage = format.filter(|&format| format != Format::JsonLines).map_or(Stage::Streaming, Stage::Holding);
    }

    fn stream(&mut self, mut bytes: &[u8], emit: &mut impl FnMut(Block)) {
        while !bytes.is_empty() {
            let (piece, rest) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.filled));
            self.splitter.feed(piece, &mut self.rows);
            self.filled = (self.filled + piece.len()) % BLOCK_BYTES;
            if self.filled == 0 {
                self.splitter.unwrapper.strip_shared(&mut self.rows, self.first_prefixed);
                if self.rows.len() > self.first_own + MARGIN_ROWS {
                    let own = self.first_own..self.rows.len() - MARGIN_ROWS;
                    self.first_own = own.end.min(MARGIN_ROWS);
                    let next = self.rows.tail(own.end - self.first_own);
                    emit(Block { rows: std::mem::replace(&mut self.rows, next), own });
                }
                self.first_prefixed = self.rows.len();
            }
            bytes = rest;
        }
    }
}

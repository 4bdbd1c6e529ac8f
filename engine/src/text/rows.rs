//! A stretch of cleaned text.

use std::ops::Range;

/// Longer lines are held as several rows, so that no step's cost depends on the length of a line.
const ROW_BYTES: usize = 1024;

/// What cleaning took from the front of a line, and what still tells of the log's structure.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    /// Where the text started.
    pub column: u8,
    /// How many bytes cleaning took in all. Behind a prefix that is found later, this is what is left of indentation.
    pub slack: u8,
    /// A `>` stood before it.
    pub is_quoted: bool,
    /// Stands for the step or service that the prefix named. Parallel ones interleave their lines.
    pub lane: u8,
}

#[derive(Clone, Copy)]
struct Row {
    line: u64,
    start: u32,
    layout: Layout,
}

/// Cleaned lines, each ended by `\n`, with the line numbers that they had in the input.
pub(crate) struct Rows {
    pub text: Vec<u8>,
    rows: Vec<Row>,
    /// The offset of `text` in the whole cleaned log.
    pub discarded: u64,
    /// How many rows of the log came before these.
    discarded_rows: u64,
}

/// The byte before the first row is kept, so that every line starts after a line break.
impl Default for Rows {
    fn default() -> Self {
        Self { text: vec![b'\n'], rows: Vec::new(), discarded: 0, discarded_rows: 0 }
    }
}

impl Rows {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Registers `text[start..]` as part of `line`.
    pub(super) fn add(&mut self, start: usize, line: u64, layout: Layout) {
        let mut start = start;
        while start < self.text.len() {
            self.rows.push(Row { line, start: start as u32, layout });
            start += ROW_BYTES;
        }
    }

    pub fn line(&self, row: usize) -> u64 {
        self.rows[row].line
    }

    pub fn layout(&self, row: usize) -> Layout {
        self.rows[row].layout
    }

    /// The row's number in the whole log. Distances are counted in these, since many rows may share a line.
    pub fn position(&self, row: usize) -> u64 {
        self.discarded_rows + row as u64
    }

    /// The row at a position, or the first if that is gone.
    pub fn row_of(&self, position: u64) -> usize {
        position.saturating_sub(self.discarded_rows) as usize
    }

    pub fn start(&self, row: usize) -> usize {
        self.rows.get(row).map_or(self.text.len(), |row| row.start as usize)
    }

    /// With its line break.
    pub fn span(&self, row: usize) -> Range<usize> {
        self.start(row)..self.start(row + 1)
    }

    pub fn row_at(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.start as usize <= offset) - 1
    }

    /// Whether the row is the rest of the line in the row before it.
    pub fn continues(&self, row: usize) -> bool {
        row > 0 && row < self.len() && self.text[self.start(row) - 1] != b'\n'
    }

    /// The text from `before` rows above to `after` rows below, and one more where that would end inside a line.
    pub fn around(&self, row: usize, before: usize, after: usize) -> Range<usize> {
        let first = row.saturating_sub(before);
        self.start(first - usize::from(self.continues(first)))..self.end_after(row, after)
    }

    pub fn end_after(&self, row: usize, after: usize) -> usize {
        let next = row + after + 1;
        self.start(next + usize::from(self.continues(next)))
    }

    /// Whether the row may hold many messages, because it is part of a very long line or is all the text there is.
    pub fn is_flattened(&self, row: usize) -> bool {
        self.continues(row) || self.continues(row + 1) || (self.len() == 1 && self.discarded == 0)
    }

    /// A copy of the rows from `first` on, with as much room to grow as these had.
    pub(super) fn tail(&self, first: usize) -> Self {
        let dropped = self.start(first) - 1;
        let mut tail = Self {
            text: Vec::with_capacity(self.text.capacity()),
            rows: Vec::with_capacity(self.rows.capacity()),
            discarded: self.discarded + dropped as u64,
            discarded_rows: self.position(first),
        };
        tail.text.extend_from_slice(&self.text[dropped..]);
        tail.rows.extend(self.rows[first..].iter().map(|row| Row { start: row.start - dropped as u32, ..*row }));
        tail
    }

    /// Takes away the rows from `first` on.
    pub(super) fn split_off(&mut self, first: usize) -> Self {
        let tail = self.tail(first);
        self.text.truncate(self.start(first));
        self.rows.truncate(first);
        tail
    }
}

//! UTF-16, as PowerShell saves a log. `encoding_rs` would add 150 KB of tables for other encodings to the page.

use std::io::{self, Cursor, Read};

const CHUNK_BYTES: u64 = 64 * 1024;

/// Reads as UTF-8.
pub(super) struct Utf16<R> {
    pub source: R,
    pub unit: fn([u8; 2]) -> u16,
    pub decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut bytes = Vec::new();
            self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)?;
            // A surrogate pair stays in one chunk.
            if bytes.last_chunk().is_some_and(|&last| (0xd800..0xdc00).contains(&(self.unit)(last))) {
                self.source.by_ref().take(2).read_to_end(&mut bytes)?;
            }
            let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| (self.unit)(pair)).collect();
            self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.decoded.read(buffer)
    }
}

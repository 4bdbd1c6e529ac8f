use std::io::{BufRead, Read};

use super::file::is_step_file;
use super::reader::Reader;
use super::{Baseline, Diagnosis, conclude};
use crate::matching::{Matcher, Sieve, Sighting, sift};
use crate::text::{Block, Blocks};
use crate::{InputError, Knowledge};

/// Starting threads pays only for a log longer than this.
const UNTHREADED_BYTES: u64 = 512 * 1024;
/// Blocks that may wait between two threads.
const QUEUED_BLOCKS: usize = 8;

/// Diagnoses text that is already in memory.
pub fn diagnose(knowledge: &Knowledge, log: &[u8]) -> Diagnosis {
    let mut scanner = Scanner::new(knowledge);
    scanner.read(&mut { log }).expect("reading from memory cannot fail");
    scanner.finish()
}

/// Diagnoses a log that arrives in pieces, in constant memory. How it is cut into pieces makes no difference.
pub struct Scanner<'k> {
    blocks: Blocks,
    sieve: Option<Sieve<'k>>,
    reader: BlockReader<'k>,
}

/// The last stage: from a block and its sightings to messages.
struct BlockReader<'k> {
    matcher: Matcher<'k>,
    seen: Reader<'k>,
}

impl<'k> Scanner<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Self {
        Self { sieve: Some(Sieve::new(knowledge.prefilter())), ..Self::exhaustive(knowledge) }
    }

    /// A slow scanner that tries every pattern on every line, to test the prefilter against.
    pub fn exhaustive(knowledge: &'k Knowledge) -> Self {
        let reader = BlockReader { matcher: Matcher::new(knowledge), seen: Reader::new(knowledge) };
        Self { blocks: Blocks::default(), sieve: None, reader }
    }

    /// Makes errors that the good log also holds sink, and new ones rise.
    #[must_use]
    pub fn compared_with(mut self, baseline: Option<&'k Baseline>) -> Self {
        self.reader.seen.compared_with = baseline;
        self
    }

    /// For the output of a command that exited with an error: the verdict is never `clean`.
    #[must_use]
    pub fn known_to_have_failed(mut self) -> Self {
        self.reader.seen.outcome.must_have_failed = true;
        self
    }

    /// The name of the log's file or member. GitHub's archive has each step again as `job/3_step.txt`; such a file is
    /// whole, so the step passed unless it says otherwise.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.reader.seen.outcome.is_one_step = is_step_file(name);
        self
    }

    /// Reads a good log, to compare others with.
    pub(super) fn remembering(mut self) -> Self {
        self.reader.seen.baseline = Some(Baseline::default());
        self
    }

    /// Takes the next bytes of the log, which should be UTF-8.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.blocks.feed(bytes, |block| self.reader.take(sifted(&mut self.sieve, block)));
    }

    /// Takes all that `text` has left. On a long log, cleaning, sifting and matching each get a thread.
    pub fn read(&mut self, text: &mut dyn BufRead) -> Result<(), InputError> {
        if cfg!(target_family = "wasm") {
            return drain(text, |bytes| self.feed(bytes));
        }
        drain(&mut text.take(UNTHREADED_BYTES), |bytes| self.feed(bytes))?;
        if text.fill_buf()?.is_empty() {
            return Ok(());
        }
        let Self { blocks, sieve, reader } = self;
        let (cleaned, to_sift) = std::sync::mpsc::sync_channel(QUEUED_BLOCKS);
        let (sighted, to_match) = std::sync::mpsc::sync_channel(QUEUED_BLOCKS);
        std::thread::scope(|scope| {
            // A send fails only when the next stage has panicked, which the scope then passes on.
            scope.spawn(move || to_sift.into_iter().try_for_each(|block| sighted.send(sifted(sieve, block)).ok()));
            scope.spawn(move || to_match.into_iter().for_each(|sifted| reader.take(sifted)));
            drain(text, move |bytes| blocks.feed(bytes, |block| drop(cleaned.send(block))))
        })
    }

    pub fn finish(mut self) -> Diagnosis {
        let lines = self.end();
        conclude::conclude(self.reader.seen, lines)
    }

    pub(super) fn into_baseline(mut self) -> Baseline {
        self.end();
        let mut baseline = self.reader.seen.baseline.unwrap_or_default();
        baseline.environment = self.reader.seen.environment.facts;
        baseline
    }

    fn end(&mut self) -> u64 {
        let lines = self.blocks.finish(|block| self.reader.take(sifted(&mut self.sieve, block)));
        self.reader.seen.end();
        lines
    }
}

impl BlockReader<'_> {
    fn take(&mut self, (block, sightings): (Block, Option<Vec<Sighting>>)) {
        let hits = self.matcher.find(&block, sightings.as_deref());
        self.seen.read(block.rows, hits);
    }
}

fn sifted(sieve: &mut Option<Sieve>, block: Block) -> (Block, Option<Vec<Sighting>>) {
    let sightings = sieve.as_mut().map(|sieve| sift(sieve, &block));
    (block, sightings)
}

fn drain(text: &mut dyn BufRead, mut take: impl FnMut(&[u8])) -> Result<(), InputError> {
    while let bytes @ [_, ..] = text.fill_buf()? {
        let length = bytes.len();
        take(bytes);
        text.consume(length);
    }
    Ok(())
}

//! Finds thousands of literals at once by sampling the text.
//!
//! A literal of `WIDTH + STRIDE - 1` bytes holds `STRIDE` consecutive grams of `WIDTH` bytes. Wherever it lies in the
//! text, exactly one of them starts at a multiple of `STRIDE`. So looking up the gram at each such position misses no
//! occurrence, and reports none twice. Shorter literals get tables with shorter strides.
//!
//! That holds for any window of the literal. So when a log keeps hitting a window without holding its literal, the
//! tables are rebuilt on quieter windows, which changes the speed and never the result.

use std::borrow::Cow;

use wide::i8x32;

use super::Pattern;
use super::literals::{MAX_BYTES, MIN_BYTES};

const SLOTS: usize = 1 << 15;
/// Bytes that are tested together before one branch.
const BATCH: usize = 64;
/// Lets the last batch and its last gram be read whole.
const PADDED_BATCH: usize = BATCH + 8;
/// Per literal, about as many false alarms as cost the time of one rebuild.
const ALARMS_PER_REBUILD: usize = 16;

/// A pattern's position among those given, and an offset inside what may be its match.
pub(crate) type Sighting = (u32, u32);

#[derive(Clone)]
pub(crate) struct Prefilter {
    literals: Vec<Literal>,
    long: Table<8, 4, { 256 * 1024 }>,
    short: Table<4, 2, { 32 * 1024 }>,
    shortest: Table<MIN_BYTES, 1, { 4 * 1024 }>,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    width: usize,
    stride: usize,
}

impl Shape {
    /// The shape of the fastest table that can hold the literal.
    fn of(literal: &[u8]) -> Self {
        let mut fitting = [(8, 4), (4, 2)].into_iter().map(|(width, stride)| Self { width, stride });
        fitting.find(|shape| shape.window() <= literal.len()).unwrap_or(Self { width: MIN_BYTES, stride: 1 })
    }

    fn window(self) -> usize {
        self.width + self.stride - 1
    }
}

#[derive(Clone)]
struct Literal {
    bytes: [u8; MAX_BYTES],
    length: u8,
    pattern: u32,
    wraps: bool,
    /// Where the bytes that the tables hold start.
    window: usize,
}

impl Literal {
    fn text(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }

    fn folded(&self) -> [u8; MAX_BYTES] {
        self.bytes.map(|byte| fold(&byte))
    }
}

#[derive(Clone, Copy)]
struct Gram {
    /// Up to eight bytes of the literal from here on. Most hits fail on them, without a look at the literal.
    bytes: u64,
    literal: u32,
    offset: u8,
    length: u8,
}

#[derive(Clone)]
struct Table<const WIDTH: usize, const STRIDE: usize, const FILTER_BYTES: usize> {
    /// A bit for each gram. It is sparse, since a false hit costs as much as testing a whole batch.
    filter: Box<[u8; FILTER_BYTES]>,
    /// The grams of slot `s` are `grams[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    grams: Vec<Gram>,
}

impl Prefilter {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Self {
        let mut literals = Vec::with_capacity(2 * patterns.size_hint().0);
        for (pattern, source) in (0..).zip(patterns) {
            for text in source.literals() {
                let mut bytes = [0; MAX_BYTES];
                bytes[..text.len()].copy_from_slice(text);
                let window = least_ordinary_window(text, Shape::of(text).window());
                let bytes = if source.wraps { bytes.map(|byte| fold(&byte)) } else { bytes };
                literals.push(Literal { bytes, length: text.len() as u8, pattern, wraps: source.wraps, window });
            }
        }
        Self::of(literals)
    }

    fn of(literals: Vec<Literal>) -> Self {
        Self { long: Table::new(&literals), short: Table::new(&literals), shortest: Table::new(&literals), literals }
    }

    /// Moves each noisy window. `alarms` counts, for each slot, how often it was hit in vain.
    fn retuned(mut literals: Vec<Literal>, alarms: &[u32]) -> Self {
        for literal in &mut literals {
            let (shape, folded) = (Shape::of(literal.text()), literal.folded());
            let noise = |first: usize| {
                (first..first + shape.stride)
                    .map(|at| u64::from(alarms[hash(gram(&folded[at..], shape.width), SLOTS)]))
                    .sum::<u64>()
            };
            if noise(literal.window) > ALARMS_PER_REBUILD as u64 {
                literal.window =
                    (0..=literal.text().len() - shape.window()).min_by_key(|&first| noise(first)).unwrap_or(0);
            }
        }
        Self::of(literals)
    }
}

/// One log's use of a prefilter.
pub(crate) struct Sieve<'k> {
    prefilter: Cow<'k, Prefilter>,
    folded: Vec<u8>,
    alarms: Vec<u32>,
    recent_alarms: usize,
    rebuilds: usize,
}

impl<'k> Sieve<'k> {
    pub fn new(prefilter: &'k Prefilter) -> Self {
        Self {
            prefilter: Cow::Borrowed(prefilter),
            folded: Vec::new(),
            alarms: Vec::new(),
            recent_alarms: 0,
            rebuilds: 0,
        }
    }

    /// Every occurrence of a literal in `text`, sorted.
    pub fn sift(&mut self, text: &[u8]) -> Vec<Sighting> {
        // Waiting longer each time bounds the cost on a log that no choice of windows suits.
        if self.recent_alarms > self.prefilter.literals.len().max(1000) * ALARMS_PER_REBUILD * (1 + self.rebuilds) {
            let literals = std::mem::take(&mut self.prefilter.to_mut().literals);
            self.prefilter = Cow::Owned(Prefilter::retuned(literals, &self.alarms));
            (self.recent_alarms, self.rebuilds) = (0, self.rebuilds + 1);
        }
        // A short text ends before its alarms could matter.
        self.alarms.resize(if text.len() > SLOTS { SLOTS } else { self.alarms.len() }, 0);
        self.folded.clear();
        self.folded.extend(text.iter().map(fold));
        self.folded.resize(text.len() + PADDED_BATCH, 0);
        let mut sightings = Vec::new();
        let mut confirm = |gram: &Gram, at: usize| {
            let literal = &self.prefilter.literals[gram.literal as usize];
            let (haystack, needle) = (if literal.wraps { &self.folded[..text.len()] } else { text }, literal.text());
            let is_there = |&start: &usize| match haystack.get(start..).and_then(<[u8]>::first_chunk::<MAX_BYTES>) {
                Some(&window) => {
                    let [window, bytes]: [i8x32; 2] = [window, literal.bytes].map(wide::bytemuck::cast);
                    window.simd_eq(bytes).to_bitmask().trailing_ones() >= literal.length.into()
                }
                None => haystack.get(start..start + needle.len()) == Some(needle),
            };
            let start = at.checked_sub(gram.offset.into()).filter(is_there);
            // The first byte may be the line break before the match.
            sightings.extend(start.map(|start| (literal.pattern, start as u32 + 1)));
            start.is_some()
        };
        let mut alarm = |slot: usize| {
            if let Some(alarms) = self.alarms.get_mut(slot) {
                *alarms = alarms.saturating_add(1);
                self.recent_alarms += 1;
            }
        };
        self.prefilter.long.scan(&self.folded, &mut confirm, &mut alarm);
        self.prefilter.short.scan(&self.folded, &mut confirm, &mut alarm);
        self.prefilter.shortest.scan(&self.folded, &mut confirm, &mut alarm);
        sightings.sort_unstable_by_key(|&(pattern, offset)| u64::from(pattern) << 32 | u64::from(offset));
        sightings
    }
}

impl<const WIDTH: usize, const STRIDE: usize, const FILTER_BYTES: usize> Table<WIDTH, STRIDE, FILTER_BYTES> {
    fn new(literals: &[Literal]) -> Self {
        let mut grams = Vec::with_capacity(STRIDE * literals.len());
        for (literal, source) in (0..).zip(literals) {
            if Shape::of(source.text()) == (Shape { width: WIDTH, stride: STRIDE }) {
                let (folded, window) = (source.folded(), source.window);
                grams.extend((window..window + STRIDE).map(|offset| {
                    let length = (source.text().len() - offset).min(8);
                    Gram { bytes: gram(&folded[offset..], length), literal, offset: offset as u8, length: length as u8 }
                }));
            }
        }
        let mut filter: Box<[u8; FILTER_BYTES]> = vec![0; FILTER_BYTES].try_into().expect("it has that length");
        let mut starts = vec![0; if grams.is_empty() { 0 } else { SLOTS + 1 }];
        for gram in &grams {
            let bit = hash(first_bytes(gram.bytes, WIDTH), 8 * FILTER_BYTES);
            filter[bit / 8] |= 1 << (bit % 8);
            starts[hash(first_bytes(gram.bytes, WIDTH), SLOTS)] += 1;
        }
        // A counting sort: each slot's end is found, then moves back to its start as its grams are placed.
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        for gram in grams.clone() {
            let start = &mut starts[hash(first_bytes(gram.bytes, WIDTH), SLOTS)];
            *start -= 1;
            grams[*start as usize] = gram;
        }
        Self { filter, starts, grams }
    }

    #[inline(never)]
    fn scan(&self, padded: &[u8], confirm: &mut impl FnMut(&Gram, usize) -> bool, alarm: &mut impl FnMut(usize)) {
        let mut base = 0;
        while let Some(batch) = padded[base..].first_chunk::<PADDED_BATCH>().filter(|_| !self.grams.is_empty()) {
            let mut lanes = 0u64;
            for lane in (0..BATCH / STRIDE).rev() {
                let bit = hash(gram(&batch[lane * STRIDE..], WIDTH), 8 * FILTER_BYTES);
                lanes = lanes * 2 + u64::from(self.filter[bit / 8] >> (bit % 8) & 1);
            }
            while lanes != 0 {
                let at = lanes.trailing_zeros() as usize * STRIDE;
                let (bytes, slot) = (gram(&batch[at..], 8), hash(gram(&batch[at..], WIDTH), SLOTS));
                let in_slot = &self.grams[self.starts[slot] as usize..self.starts[slot + 1] as usize];
                let fitting = in_slot.iter().filter(|gram| gram.bytes == first_bytes(bytes, gram.length.into()));
                if fitting.filter(|gram| confirm(gram, base + at)).count() == 0 {
                    alarm(slot);
                }
                lanes &= lanes - 1;
            }
            base += BATCH;
        }
    }
}

#[inline(always)]
fn gram(text: &[u8], width: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..width].copy_from_slice(&text[..width]);
    u64::from_le_bytes(bytes)
}

#[inline(always)]
fn first_bytes(gram: u64, count: usize) -> u64 {
    gram & (u64::MAX >> (64 - 8 * count))
}

/// A number below `range`, which is a power of two.
#[inline(always)]
fn hash(gram: u64, range: usize) -> usize {
    (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - range.ilog2())) as usize
}

fn least_ordinary_window(literal: &[u8], length: usize) -> usize {
    let ordinariness = |at: usize| 2 * i32::from(literal[at] >= b'a') + i32::from(literal[at] < b':');
    let (mut best, mut cost) = ((0, 0), 0);
    for first in 1..=literal.len() - length {
        cost += ordinariness(first + length - 1) - ordinariness(first - 1);
        best = best.min((cost, first));
    }
    best.1
}

fn fold(&byte: &u8) -> u8 {
    if byte == b'\n' { b' ' } else { byte }
}

//! Removes what terminals, locales and web forms add to a line.

use wide::i8x32;

use super::{Block, Blocks, prefix};

const ESC: u8 = 0x1b;
const BACKSPACE: u8 = 0x08;

/// How an escape character reads once a pager, a JSON encoder or a web form has spelled it out.
const SPELLED_ESCAPES: [&str; 8] = ["^[", "\\e", "\\033", "\\x1b", "\\u001b", "ESC", "\u{241b}", "\u{fffd}"];

const PUNCTUATION: [(&str, &str); 7] = [
    ("\u{2018}", "'"),
    ("\u{2019}", "'"),
    ("\u{201c}", "\""),
    ("\u{201d}", "\""),
    ("\u{a0}", " "),
    ("\u{200b}", ""),
    ("\u{feff}", ""),
];

/// The text as patterns see it: no colour, prefixes, indentation or blank lines, and straight quotes.
pub fn clean_text(text: &str) -> String {
    let (mut blocks, mut cleaned) = (Blocks::default(), Vec::new());
    let mut keep =
        |Block { rows, own }| cleaned.extend_from_slice(&rows.text[rows.start(own.start)..rows.start(own.end)]);
    blocks.feed(text.as_bytes(), &mut keep);
    blocks.finish(keep);
    String::from_utf8_lossy(&cleaned).trim().to_owned()
}

/// A line for display: its layout is kept, and escape sequences and control characters are dropped.
pub fn strip_escapes(mut raw: &[u8]) -> String {
    let mut shown = Vec::with_capacity(raw.len());
    while let Some(&byte) = raw.first() {
        match byte {
            b'\r' if !shown.is_empty() => shown.push(b' '),
            b'\t' | b' '..=b'~' | 0x80.. => shown.push(byte),
            _ => {}
        }
        raw = &raw[if byte == ESC { escape_len(raw) } else { 1 }..];
    }
    String::from_utf8_lossy(&shown).replace(|c: char| c.is_control() && c != '\t', "").trim_end().to_owned()
}

/// Appends `raw`, cleaned, to the line that begins at `out[start]`.
pub(super) fn append(mut raw: &[u8], out: &mut Vec<u8>, start: usize) {
    let mut tabs = 0;
    let mut after_colour = false;
    while !raw.is_empty() {
        if raw[0] == b' ' {
            push_space(out, start);
            raw = &raw[raw.iter().position(|&byte| byte != b' ').unwrap_or(raw.len())..];
        }
        let (plain, rest) = raw.split_at(if matches!(raw.first(), Some(0..0x20)) { 0 } else { plain_len(raw) });
        if !plain.is_empty() {
            out.extend_from_slice(plain);
        }
        let Some(&special) = rest.first() else { return };
        let follows_colour = std::mem::take(&mut after_colour) && plain.is_empty();
        let mut used = 1;
        match special {
            ESC => used = escape_len(rest),
            b'[' => match spelled_colour(rest, &out[start..], follows_colour) {
                Some((before, after)) => {
                    out.truncate(out.len() - before);
                    (used, after_colour) = (after, true);
                }
                None => out.push(b'['),
            },
            b'\t' => {
                tabs += 1;
                // `gh run view --log` writes the job, a tab, the step, a tab and the time.
                if tabs == 2 && prefix::starts_with_timestamp(&rest[1..]) {
                    out.truncate(start);
                }
                push_space(out, start);
            }
            b' ' | 0x0b | 0x0c => push_space(out, start),
            b'`' => out.push(b'\''),
            BACKSPACE => {
                let last_char = out[start..].iter().rposition(|byte| byte & 0xc0 != 0x80);
                out.truncate(start + last_char.unwrap_or(0));
            }
            0x80.. => match PUNCTUATION.iter().find(|(from, _)| rest.starts_with(from.as_bytes())) {
                Some((from, to)) => {
                    append(to.as_bytes(), out, start);
                    used = from.len();
                }
                None => {
                    used += rest[1..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count();
                    out.extend_from_slice(&rest[..used]);
                }
            },
            _ => {}
        }
        raw = &rest[used..];
    }
}

fn push_space(out: &mut Vec<u8>, start: usize) {
    if out.len() > start && out.last() != Some(&b' ') {
        out.push(b' ');
    }
}

/// How many leading bytes can be copied as they are: up to a control or non-ASCII byte, a backtick, a bracket or a
/// double space.
#[inline(always)]
fn plain_len(raw: &[u8]) -> usize {
    const LANES: usize = 32;
    let specials = |window: &[u8; LANES]| {
        let bytes: i8x32 = wide::bytemuck::cast(*window);
        let equal = |byte: u8| bytes.simd_eq(i8x32::splat(byte as i8));
        let spaces = equal(b' ').to_bitmask();
        // The last lane has no neighbour, so it is tested again as the first of the next window.
        (i8x32::splat(0x20).simd_gt(bytes) | equal(b'`') | equal(b'[')).to_bitmask() | (spaces & (spaces >> 1))
    };
    let mut at = 0;
    while let Some(window) = raw[at..].first_chunk() {
        match specials(window) {
            0 => at += LANES - 1,
            found => return at + found.trailing_zeros() as usize,
        }
    }
    let (start, found) = match raw.last_chunk() {
        // This window overlaps bytes that are known to be plain.
        Some(window) => (raw.len() - LANES, specials(window)),
        None => {
            let mut window = [0; LANES];
            window[..raw.len()].copy_from_slice(raw);
            (0, specials(&window))
        }
    };
    start + found.trailing_zeros() as usize
}

/// The length of the ECMA-48 sequence at the start of `raw`. One that is cut short never swallows text.
pub(super) fn escape_len(raw: &[u8]) -> usize {
    let through_final = |from: usize, inner: std::ops::RangeInclusive<u8>| {
        let end = from + raw[from..].iter().take_while(|byte| inner.contains(byte)).count();
        end + usize::from(matches!(raw.get(end), Some(0x30..=0x7e)))
    };
    match raw.get(1) {
        Some(b'[') => through_final(2, 0x20..=0x3f),
        Some(b']' | b'_') => memchr::memchr2(0x07, ESC, &raw[2..]).map_or(2, |end| 2 + end),
        _ => through_final(1, 0x20..=0x2f),
    }
}

/// A colour code whose escape character was spelled out or lost: its length before and from the bracket.
fn spelled_colour(rest: &[u8], line: &[u8], follows_colour: bool) -> Option<(usize, usize)> {
    let digits = rest[1..].iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
    let (&last, after) = rest[1 + digits..].split_first()?;
    if last != b'm' && last != b'K' {
        return None;
    }
    if let Some(spelled) = SPELLED_ESCAPES.iter().find(|spelled| line.ends_with(spelled.as_bytes())) {
        return Some((spelled.len(), digits + 2));
    }
    // With no trace of the escape, `[10ms]`, `a[m]` and `[Kernel]` must survive.
    let is_text = after.starts_with(b"]") || after.starts_with(b"s]") || after.starts_with(b"in]");
    let is_code = digits > 0 || follows_colour || after.starts_with(b"[K");
    (is_code && !is_text).then_some((0, digits + 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_is_removed_however_it_is_spelled() {
        for escape in ["\x1b", "^[", "\\033", "\u{241b}", "\u{fffd}", ""] {
            let line = "a.c:1: E[01;31mE[Kerror: E[mE[Kno".replace('E', escape);
            assert_eq!(clean_text(&line), "a.c:1: error: no", "{escape:?}");
        }
        assert_eq!(clean_text("\x1b]8;;https://example.org\x1b\\-Wall\x1b]8;;\x07 x\x1b(B"), "-Wall x");
    }

    #[test]
    fn text_that_resembles_colour_survives() {
        assert_eq!(clean_text("took [10ms] a[m] [Kernel] [3/9]"), "took [10ms] a[m] [Kernel] [3/9]");
    }

    #[test]
    fn quotes_spaces_and_redraws_are_normalised() {
        assert_eq!(clean_text("  ‘a’ \t `b'\u{a0}“c”\0   错误"), "'a' 'b' \"c\" 错误");
        assert_eq!(clean_text("10%\x08\x08\x0899%\rerror\r\n"), "99%\nerror");
    }
}

//! Tells whether a terminal cut the lines of a text at its edge, even inside words.

use crate::order::sort_by_key;

const USUAL_WIDTHS: [usize; 3] = [80, 100, 120];

pub(super) fn terminal_width(sample: &[u8]) -> Option<usize> {
    let lines: Vec<&[u8]> =
        sample.split(|&byte| byte == b'\n').map(|raw| raw.strip_suffix(b"\r").unwrap_or(raw)).collect();
    let width = lines.iter().map(|line| columns(line)).max().filter(|width| (60..=300).contains(width))?;
    let full: Vec<&[&[u8]]> = lines.windows(2).filter(|pair| is_cut(pair[0], width)).collect();
    // Lines that start alike are a table or a repeated message, and are equally long for that reason.
    let starts_alike = |pair: &&[&[u8]]| pair[1].len() >= 2 && pair[0].starts_with(&pair[1][..2]);
    let mut distinct: Vec<&[u8]> = full.iter().map(|pair| &pair[0][..8]).collect();
    sort_by_key(&mut distinct, |&start| start);
    distinct.dedup();
    // One line can be that long by chance, so the next must then read as the rest of it.
    let goes_on = |pair: &&[&[u8]]| {
        let first_word = pair[1].split(|&byte| byte == b' ').next().unwrap_or_default();
        first_word.first().is_some_and(u8::is_ascii_lowercase) && !first_word.ends_with(b":")
    };
    let is_shown = distinct.len() >= 3 || (USUAL_WIDTHS.contains(&width) && full.iter().any(goes_on));
    (is_shown && !full.iter().any(starts_alike)).then_some(width)
}

/// A banner fills the width on purpose.
pub(super) fn is_cut(line: &[u8], width: usize) -> bool {
    let is_banner = || {
        line.last_chunk()
            .is_some_and(|end: &[u8; 3]| !end[2].is_ascii_alphanumeric() && end.iter().all(|&byte| byte == end[2]))
    };
    columns(line) == width
        && !is_banner()
        && !line.ends_with("─".as_bytes())
        && !line.ends_with(b"|")
        && !line.ends_with(b"-+")
}

fn columns(raw: &[u8]) -> usize {
    raw.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

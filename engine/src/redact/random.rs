//! Finds text that looks random, wherever it stands.

use std::ops::Range;

use super::places::{speaks_of, speaks_of_credentials};
use super::shapes::is_error_code;
use super::{Mask, Spans, leading, span_of, trailing};

/// For each letter, how many bits of surprise each following letter is, as counted in C headers and English prose.
const SURPRISE: [&[u8; 26]; 26] = [
    b"95448759596344959343668769",
    b"37673879357366479546378957",
    b"38573893594467269453579879",
    b"46652676387576469546578879",
    b"47436569798453756234867469",
    b"48663389299475369455477769",
    b"57672765499364469446598987",
    b"28762799398657379465698979",
    b"55445559999452359543959795",
    b"37652788587757358637368999",
    b"47561767398565569735586879",
    b"37752769398387379855578949",
    b"25762799398757439957579989",
    b"47433538497676479843568989",
    b"66457569686442549344465899",
    b"37663686496477449354588969",
    b"98877889799477878555088989",
    b"37562769397655379544668959",
    b"47573774396666558742487969",
    b"37672794399677469345598859",
    b"54554569499443849333999799",
    b"27681789399768559766887699",
    b"27563674298674469347897999",
    b"58474698498666638752899469",
    b"56575779499543529634697888",
    b"37671687499567579867688966",
];
/// The surprise of a letter that is drawn at random.
const RANDOM_BITS: i32 = 5;
/// A piece that scores this or less is a word, and ends a token such as `aB3/x9+Qz`.
const WORD_SCORE: i32 = -5;
/// A piece that scores this or less is a word even beside a random one.
const SURE_WORD_SCORE: i32 = -16;
const ISSUER_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- glcbt- gldt- glptt- xoxb- xoxp- xoxa- \
                               sk- sk_live_ rk_live_ pypi- dckr_pat_ AIza ya29. hf_ npm_ AKIA ASIA eyJ";
const GIT_WORDS: &str = "git github commit commits ref refs reference rev revision tree object head checkout submodule \
                         sha branch tag pathspec merge fetch archive rustc clang llvm";
const HASH_WORDS: &str = "hash hashes checksum digest sha md integrity expected actual got wanted fingerprint";

pub(super) fn find(line: &str, spans: &mut Spans) {
    let is_private = speaks_of_credentials(line);
    let (has_commits, has_hashes) = (speaks_of(line, GIT_WORDS), speaks_of(line, HASH_WORDS));
    for token in line.split(|c: char| !c.is_ascii_alphanumeric() && !"+/_-.=@?$".contains(c)) {
        let is_public_hash = |piece: &str| match piece.len() {
            _ if is_conda_build(piece) || (piece.len() == 16 && token.starts_with("PublicKeyToken=")) => true,
            _ if !is_hex(piece) => false,
            ..=12 => true,
            // An address in memory, or the id of a public key.
            ..=18 if piece.starts_with("0x") => true,
            16 if !piece.contains(char::is_lowercase) && speaks_of(line, "pubkey gpg public") => true,
            // Build tools name files after such a hash.
            13..=19 => piece.len() < token.len() && !is_private,
            40 => (has_commits || has_hashes) && !is_private && !speaks_of(line, "config"),
            _ => has_hashes && !is_private,
        };
        let after_name = token.rsplit_once('=').map_or(token, |(_, value)| value);
        if let Some(issued) = [token, after_name].into_iter().find(|text| has_issuer_prefix(text)) {
            spans.push((span_of(line, issued.trim_end_matches('.')), Mask::Secret));
        } else if !is_mangled(token) {
            let pieces: Vec<&str> = pieces(token).collect();
            let uuids = pieces.windows(5).filter(|five| {
                five.iter().map(|piece| piece.len()).eq([8, 4, 4, 4, 12]) && five.iter().all(|piece| is_hex(piece))
            });
            let runs = pieces.split(|piece| is_public_hash(piece)).flat_map(random_runs);
            for run in uuids.chain(runs) {
                let span = span_of(line, run[0]).start..span_of(line, run[run.len() - 1]).end;
                spans.push((whole_if_base64(line, span), Mask::Doubtful));
            }
        }
    }
}

/// A piece of Base64 may read as a word by chance, so a stretch that is in good part random is masked whole.
fn whole_if_base64(line: &str, random: Range<usize>) -> Range<usize> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/_-".contains(c);
    let whole = random.start - trailing(&line[..random.start], is_base64).len()
        ..random.end + leading(&line[random.end..], is_base64).len();
    let is_word = |part: &str| part.len() > 8 && pieces(part).all(|piece| piece.len() > 3 && score(piece) < -8);
    let whole = if is_word(&line[whole.start..random.start]) { random.start } else { whole.start }
        ..if is_word(&line[random.end..whole.end]) { random.end } else { whole.end };
    let has_both_cases =
        [char::is_lowercase, char::is_uppercase].iter().all(|case| line[random.clone()].contains(case));
    if has_both_cases && random.len() >= 12 && whole.len() <= random.len() + 24 { whole } else { random }
}

pub(super) fn is_random(text: &str) -> bool {
    has_issuer_prefix(text) || random_runs(&pieces(text).collect::<Vec<_>>()).next().is_some()
}

/// Services start their tokens with a mark, so that a leaked one can be recognised.
pub(super) fn has_issuer_prefix(text: &str) -> bool {
    ISSUER_PREFIXES.split(' ').filter_map(|prefix| text.strip_prefix(prefix)).any(|rest| {
        let body = leading(rest, |c| c.is_ascii_alphanumeric() || "_-".contains(c));
        pieces(body).any(|piece| piece.len() >= 16) || (body.len() >= 20 && pieces(body).map(score).sum::<i32>() > 0)
    })
}

fn pieces(token: &str) -> impl Iterator<Item = &str> {
    token.split(|c: char| !c.is_ascii_alphanumeric()).filter(|piece| !piece.is_empty())
}

/// Base64 has punctuation of its own, so neighbouring pieces that are not words are judged, and masked, together.
fn random_runs<'a>(pieces: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    let is_random_alone = |piece: &str| match piece.len() {
        ..8 => false,
        _ if is_error_code(piece) => false,
        8..16 => score(piece) >= 8,
        16..24 => score(piece) >= 2 || is_hex(piece),
        _ => score(piece) >= -4 || is_hex(piece),
    };
    let is_mixed = |piece: &&str| piece.contains(char::is_lowercase) && piece[1..].contains(char::is_uppercase);
    let is_word = move |piece: &&str| {
        !is_random_alone(piece) && (score(piece) <= WORD_SCORE || (score(piece) < 0 && !is_mixed(piece)))
    };
    let runs = pieces.chunk_by(move |a, b| {
        // A short piece between two random ones reads as a word by chance.
        let joins = |piece: &&str, other: &&str| {
            !is_word(piece) || (score(piece) > SURE_WORD_SCORE && is_mixed(other) && is_random_alone(other))
        };
        joins(a, b) && joins(b, a)
    });
    runs.filter(move |run| {
        let mixed: i32 = run.iter().filter(|piece| is_mixed(piece)).map(|piece| score(piece)).sum();
        mixed >= 14 || run.iter().any(|piece| is_random_alone(piece))
    })
}

/// Above zero when the piece is more like a random draw than like a word or a name in code.
fn score(piece: &str) -> i32 {
    let bytes = piece.as_bytes();
    let letter = |byte: u8| usize::from(byte.to_ascii_lowercase() - b'a');
    let pair = |at: usize| match (bytes[at], bytes[at + 1]) {
        (b'0'..=b'9', b'0'..=b'9') => 0,
        (b'0'..=b'9', _) | (_, b'0'..=b'9') => 2,
        (b'a'..=b'z', b'A'..=b'Z') => {
            let starts_word = bytes.get(at + 2..at + 4).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
            if starts_word { 0 } else { 3 }
        }
        (first, second) => {
            let ends_capitals = at > 0 && bytes[at - 1].is_ascii_uppercase() && first < b'a' && second >= b'a';
            i32::from(SURPRISE[letter(first)][letter(second)] - b'0') - RANDOM_BITS + 2 * i32::from(ends_capitals)
        }
    };
    // A draw from both cases seldom has four small letters in a row.
    let small_runs = bytes.windows(4).filter(|four| four.iter().all(u8::is_ascii_lowercase)).count();
    let credit = if bytes.iter().any(u8::is_ascii_uppercase) { 2 * small_runs as i32 } else { 0 };
    (0..bytes.len().saturating_sub(1)).map(pair).sum::<i32>() - credit
}

/// Such as `py311h64a7726`.
fn is_conda_build(piece: &str) -> bool {
    piece.len() < 24
        && piece
            .rsplit_once('h')
            .is_some_and(|(variant, hash)| hash.len() == 7 && is_hex(hash) && !variant.contains(char::is_uppercase))
}

fn is_hex(piece: &str) -> bool {
    piece.strip_prefix("0x").unwrap_or(piece).bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A C++ or Rust symbol as the linker spells it.
fn is_mangled(token: &str) -> bool {
    let name = token.trim_start_matches('.').trim_start_matches("text.").trim_start_matches('_');
    let starts_well = |rest: &str| {
        let scope = rest.trim_start_matches(|c: char| "NKLTVIZSGO".contains(c));
        let digits = leading(scope, |c| c.is_ascii_digit());
        let first_name = digits.parse().ok().and_then(|length: usize| scope[digits.len()..].get(..length));
        first_name.is_some_and(|name| pieces(name).map(score).sum::<i32>() < 5) || rest.contains("St")
    };
    (token.contains("_Z") && name.strip_prefix('Z').is_some_and(starts_well))
        || (token.contains("@@") && token.contains('?'))
}

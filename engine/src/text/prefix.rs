//! The prefixes that must be known, since they stand on only some lines of a log, or on a paste of one or two.
//! [`super::template`] infers the rest.

/// In a shape, `9` stands for a run of digits and `*` for a run of anything but a space or the byte after it.
/// Every line is tried against these, which is why they are not regexes: a shape fails on its first byte.
const PREFIXES: [&str; 32] = [
    "9-9-9T9:9:* 9O ", // GitLab with timestamps, then the stream
    "9-9-9T9:9:* 9E ",
    "9-9-9T9:9:* 9O+",
    "9-9-9T9:9:* 9E+",
    "_bk;t=9",      // Buildkite
    "9-9-9T9:9:* ", // GitHub Actions, Azure
    "9-9-9 9:9:* ",
    "9:9:* ", // Jenkins
    "[9-9-9T*] ",
    "[9-9-9 *] ",
    "[9:9:*] ",
    "[9:9:*]",
    "#9 9.9 ", // BuildKit
    "#9 ",
    "9.9 ", // BuildKit's recap of the failed step
    "9>",   // MSBuild
    "9:9>",
    "> ", // Markdown
    ">> ",
    "| ",
    "│ ", // pip, uv
    "▸ ", // xcpretty
    "[javac] ",
    "[INFO] ",
    "[info] ",
    "[exec] ", // Ant
    "[java] ",
    "DEBUG util.py:9: ", // mock
    "DEBUG: ",
    "INFO:root:",
    "cargo:warning=",
    "warning: *@9.*: ", // a build script's compiler output, relayed by Cargo
];

/// Prefixes that also say that the line is an error.
const ERROR_TAGS: [&str; 5] = ["##[error]", "[ERROR] ", "[error] ", "npm ERR! ", "npm error "];

/// For each first byte, a bit for each of `PREFIXES` and then `ERROR_TAGS` that starts with it.
const SHAPES_STARTING: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < PREFIXES.len() + ERROR_TAGS.len() {
        table[shape_at(index).as_bytes()[0] as usize] |= 1 << index;
        index += 1;
    }
    table
};

const IN_SERVICE_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'+');
        byte += 1;
    }
    table
};

const fn shape_at(index: usize) -> &'static str {
    if index < PREFIXES.len() { PREFIXES[index] } else { ERROR_TAGS[index - PREFIXES.len()] }
}

/// The position and length of the first shape that `line` starts with.
fn listed(line: &[u8], first: u8) -> Option<(usize, usize)> {
    let mut shapes = Some(SHAPES_STARTING[usize::from(first)]).filter(|&shapes| shapes != 0)?;
    // Most shapes fail on what follows their first byte or number.
    let second = line[1..].iter().find(|byte| first != b'9' || !byte.is_ascii_digit());
    while shapes != 0 {
        let index = shapes.trailing_zeros() as usize;
        let wanted = shape_at(index).as_bytes()[1];
        if second.is_none_or(|&second| second == wanted || matches!(wanted, b'9' | b'*'))
            && let Some(length) = shape_len(shape_at(index), line)
        {
            return Some((index, length));
        }
        shapes &= shapes - 1;
    }
    None
}

/// All the prefixes of a line.
#[derive(Default)]
pub(super) struct Prefixes {
    pub length: usize,
    pub tag: Option<&'static str>,
    pub is_quoted: bool,
    pub lane: u8,
}

pub(super) fn measure(line: &[u8]) -> Prefixes {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let (mut at, mut tag, mut is_quoted, mut lane) = (0, None, false, 0u8);
    while let Some(&first) = line.get(at) {
        let rest = &line[at..];
        let first = if first.is_ascii_digit() { b'9' } else { first };
        let known = || {
            let (index, length) = listed(rest, first)?;
            tag = if index < PREFIXES.len() { tag } else { Some(shape_at(index).trim_end()) };
            Some(length)
        };
        let found = github_timestamp_len(rest).or_else(known).or_else(|| service_name_len(rest));
        let Some(length) = found else { break };
        is_quoted = first == b'>';
        if first == b'#' && rest[1] != b'#' || first.is_ascii_alphabetic() && matches!(rest[length - 1], b'|' | b'>') {
            let name = rest.iter().take_while(|&&byte| byte != b' ');
            lane = name.fold(lane, |lane, &byte| lane.wrapping_mul(31).wrapping_add(byte));
        }
        at += length + usize::from(rest.get(length) == Some(&b' '));
    }
    Prefixes { length: at, tag, is_quoted, lane }
}

pub(super) fn starts_with_timestamp(text: &[u8]) -> bool {
    shape_len("9-9-9T9:9:", text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)).is_some()
}

pub(super) fn without_github_timestamp(raw: &[u8]) -> &[u8] {
    github_timestamp_len(raw).map_or(raw, |length| raw[length..].strip_prefix(b" ").unwrap_or(&raw[length..]))
}

/// The commonest prefix by far has a fixed width, so it needs no scanning.
fn github_timestamp_len(line: &[u8]) -> Option<usize> {
    let stamp: &[u8; 28] = line.first_chunk()?;
    ([stamp[4], stamp[10], stamp[19], stamp[27]] == *b"-T.Z" && stamp[0].is_ascii_digit()).then_some(stamp.len())
}

/// `web-1 | ` from Compose, `hello-2.12> ` from Nix, or `hello > ` from Stack.
fn service_name_len(line: &[u8]) -> Option<usize> {
    let (name, rest) = line.split_at(line.iter().position(|&byte| !IN_SERVICE_NAME[usize::from(byte)])?);
    let after = rest
        .strip_prefix(b" |")
        .or(rest.strip_prefix(b">"))
        .or(rest
            .strip_prefix(b" >")
            .filter(|_| name.len() > 2 && name[0].is_ascii_lowercase() && !name.contains(&b'.')))
        .filter(|after| after.first().is_none_or(|&byte| byte == b' '))?;
    let is_name = name.first()?.is_ascii_alphabetic() && name.last()?.is_ascii_alphanumeric();
    is_name.then_some(line.len() - after.len())
}

fn shape_len(shape: &str, line: &[u8]) -> Option<usize> {
    let shape = shape.as_bytes();
    let mut at = 0;
    for (index, &wanted) in shape.iter().enumerate() {
        let rest = line[at..].iter();
        let length = match wanted {
            b'9' => rest.take_while(|byte| byte.is_ascii_digit()).count(),
            b'*' => rest.take_while(|&&byte| byte != b' ' && byte != shape[index + 1]).count(),
            // A line that holds only its prefix has lost the final space. A bare number is text, though.
            b' ' if at == line.len() && index + 1 == shape.len() && shape != b"9.9 " => break,
            _ => usize::from(line.get(at) == Some(&wanted)),
        };
        if length == 0 {
            return None;
        }
        at += length;
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use crate::text::clean_text;

    #[test]
    fn prefixes_are_removed_also_when_stacked() {
        for prefix in [
            "2026-11-03T09:14:07.1234567Z ",
            "build (ubuntu-24.04)\tRun make\t2026-11-03T09:14:07.1234567Z ",
            "2026-11-03T09:14:07.123456Z 01E ",
            "[2026-11-03T09:14:07.123Z] #14 52.31       ",
            "09:14:07  [INFO]      [exec] ",
            "> > web-1  | ",
            "hello-2.12> ",
            "hello   > ",
            "  12>",
            "DEBUG util.py:446:  ",
            "  │ ",
            "warning: zstd-sys@2.0.9+zstd.1.5.5: ",
        ] {
            assert_eq!(
                clean_text(&format!("{prefix}a.c:1: no\n{prefix}\n{prefix}next")),
                "a.c:1: no\nnext",
                "{prefix}"
            );
        }
    }

    #[test]
    fn an_error_tag_is_kept_once_for_each_run() {
        assert_eq!(clean_text("npm error a\nnpm error\nnpm error b\nc\n[ERROR] d"), "npm error\na\nb\nc\n[ERROR]\nd");
    }

    #[test]
    fn quoted_source_keeps_its_gutter() {
        assert_eq!(clean_text("   91 |   x->y = 1;"), "91 | x->y = 1;");
    }
}

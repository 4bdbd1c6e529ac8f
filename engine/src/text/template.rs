//! Infers the prefix that a CI system or a log collector put in front of most lines.
//!
//! Lines are compared word by word, with numbers, dates and bracketed names as wildcards. The prefix grows while most
//! lines agree, and stops where a tool's own text starts.

use foldhash::HashMap;

/// Words of a prefix, at most.
const MAX_WORDS: usize = 12;
/// Words that may differ between lines, such as a host's name, before one that does not.
const MAX_SKIPPED: usize = 2;
const MIN_LINES: usize = 3;
const DATE_WORDS: [&str; 19] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon", "Tue", "Wed", "Thu",
    "Fri", "Sat", "Sun",
];
const QUIET_LEVELS: [&str; 7] = ["info", "debug", "trace", "verbose", "notice", "stdout", "stderr"];
/// From one of these on, the line is a message.
const ALARMS: [&str; 6] = ["err", "warn", "fatal", "fail", "note:", "panic"];
/// Tools that sign every line that they print. Patterns rely on the signature.
const SIGNATURES: &str = "go: ld: make: gmake: configure: cabal: dpkg: ninja: libtool: gpg: tar: \
                          9:9 hint: help: a: autoreconf: -- + ++ * # ==> = E ! $";
const CLOCK: &str = "9:9:9";

/// For each word of the prefix: how many others may stand before it, and its shape.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Template(Vec<(usize, String)>);

impl Template {
    pub fn infer(sample: &[&[u8]]) -> Option<Self> {
        let shapes = |count| -> Vec<Vec<String>> {
            sample.iter().map(|line| words(line).take(count).map(|(word, _)| shape(word)).collect()).collect()
        };
        // Most blocks have no prefix, which their first words show.
        next_shared(&shapes(MAX_SKIPPED + 1), sample.len(), true)?;
        let mut lines = shapes(MAX_WORDS);
        let (mut steps, mut accepted) = (Vec::new(), 0);
        while let Some((skipped, shared)) = next_shared(&lines, sample.len(), steps.is_empty()) {
            lines.retain_mut(|line| {
                let found = line.iter().take(skipped + 1).position(|word| *word == shared);
                found.inspect(|&at| drop(line.drain(..=at))).is_some()
            });
            // A plain word ends a prefix only as a level, or as the flag that container runtimes put after the stream.
            let closes = !shared.chars().all(char::is_alphabetic) || ["LEVEL", "F"].contains(&shared.as_str());
            steps.push((skipped, shared));
            // A line that holds nothing but the prefix was blank, and shows where the prefix ends.
            let blank = lines.iter().filter(|line| line.is_empty()).count();
            if is_credible(&steps, lines.len(), sample.len()) && 2 * blank < lines.len() && (closes || blank > 0) {
                accepted = steps.len();
            }
        }
        steps.truncate(accepted);
        (accepted > 0).then_some(Self(steps))
    }

    /// The length of the prefix, if this line has it.
    pub fn measure(&self, line: &[u8]) -> Option<usize> {
        let (mut words, mut length) = (words(line), 0);
        for (step, (skipped, wanted)) in self.0.iter().enumerate() {
            let mut shapes = words.by_ref().take(skipped + 1).map(|(word, end)| (shape(word), end));
            match shapes.find(|(shape, _)| shape == wanted || shape.is_empty()) {
                Some((shape, end)) if !shape.is_empty() => length = end,
                // Where other lines say INFO, this one says ERROR.
                Some(_) if length > 0 => break,
                // One tool, such as CTest, added its own prefix to most lines. The others have only the outer one.
                _ if step > 0 && (wanted == "9:" || self.0[step - 1].1.trim_end_matches(':').ends_with(']')) => break,
                _ => return None,
            }
        }
        Some(length)
    }
}

/// The next word that most lines share, and how far on it may lie.
fn next_shared(lines: &[Vec<String>], total: usize, is_first: bool) -> Option<(usize, String)> {
    (0..=MAX_SKIPPED).find_map(|skipped| {
        let mut counts: HashMap<&String, usize> = HashMap::default();
        for line in lines {
            let reachable = &line[..line.iter().take(skipped + 1).take_while(|word| !word.is_empty()).count()];
            let firsts = reachable.iter().enumerate().filter(|&(at, word)| !reachable[..at].contains(word));
            firsts.for_each(|(_, word)| *counts.entry(word).or_default() += 1);
        }
        let can_follow_others =
            |word: &str| word.ends_with([']', '|', '>']) || word.ends_with("]:") || word.contains(CLOCK);
        let shared = counts.into_iter().filter(|(word, count)| {
            *count >= MIN_LINES.max(total * 3 / 5).max(lines.len() * 7 / 10)
                && (skipped == 0 || can_follow_others(word))
                && !SIGNATURES.split(' ').any(|signature| signature == *word)
                // At the start of a line, these are Make and a list.
                && !(is_first && skipped == 0 && ["[]:", "-"].contains(&word.as_str()))
        });
        shared.max_by_key(|&(word, count)| (count, word)).map(|(word, _)| (skipped, word.clone()))
    })
}

/// No tool prints the time on each line by chance. Any other prefix must be on nearly every line.
fn is_credible(steps: &[(usize, String)], lines: usize, total: usize) -> bool {
    let timed = steps.iter().rposition(|(_, word)| word.contains(CLOCK));
    timed == Some(steps.len() - 1) || (lines > MIN_LINES && lines * 10 >= total * if steps.len() > 1 { 7 } else { 9 })
}

/// Each word, with the offset of the next. Brackets and quotes keep their spaces.
fn words(line: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        // `grep -n` puts no space after the number.
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if start == 0
            && digits > 0
            && line.get(digits) == Some(&b':')
            && !line.get(digits + 1).is_some_and(u8::is_ascii_digit)
        {
            start = digits + 1 + usize::from(line.get(digits + 1) == Some(&b' '));
            return Some((&line[..=digits], start));
        }
        let mut end = start;
        while let Some(&byte) = line.get(end).filter(|&&byte| byte != b' ') {
            end += 1 + closing(byte, &line[end + 1..]).map_or(0, |inside| inside + 1);
        }
        let word = line.get(start..end).filter(|word| !word.is_empty())?;
        start = end + 1;
        Some((word, line.len().min(start)))
    })
}

/// How far on the bracket or quote that `opening` starts is closed.
fn closing(opening: u8, rest: &[u8]) -> Option<usize> {
    let wanted = match opening {
        b'[' => b']',
        b'"' => b'"',
        _ => return None,
    };
    rest.iter().take(60).position(|&byte| byte == wanted)
}

/// What a word has in common with the same word of other lines. It is empty for a word that starts a message.
fn shape(word: &[u8]) -> String {
    let word = &word[..word.len().min(80)];
    let has_letters = word.iter().any(u8::is_ascii_alphabetic);
    let mut parts = word.split(|byte| matches!(byte, b'[' | b']' | b':')).filter(|part| !part.is_empty());
    let bare = parts.next().filter(|_| has_letters && parts.next().is_none()).unwrap_or_default();
    if has_letters && DATE_WORDS.iter().any(|name| name.as_bytes() == word.strip_suffix(b",").unwrap_or(word)) {
        return "9".to_owned();
    } else if QUIET_LEVELS.iter().any(|level| level.as_bytes().eq_ignore_ascii_case(bare)) {
        return "LEVEL".to_owned();
    }
    let (mut shape, mut at) = (String::with_capacity(word.len()), 0);
    while let Some(&byte) = word.get(at) {
        let inside = closing(byte, &word[at + 1..]).map(|length| &word[at + 1..at + 1 + length]);
        match inside {
            Some(inside) if inside.iter().filter(|&&byte| byte == b':').count() > 1 => shape.push_str("[9:9:9]"),
            Some(_) => shape.push_str("[]"),
            None if byte.is_ascii_digit() => shape.extend((!shape.ends_with('9')).then_some('9')),
            // Other scripts are only compared, so each of their bytes may stand for a symbol.
            None if !byte.is_ascii() => shape.extend(char::from_u32(0x2800 + u32::from(byte))),
            None => shape.push(char::from(byte)),
        }
        at += 1 + inside.map_or(0, |inside| inside.len() + 1);
    }
    let starts_alarm = |run: &[u8]| {
        ALARMS
            .iter()
            .any(|alarm| run.get(..alarm.len()).is_some_and(|start| start.eq_ignore_ascii_case(alarm.as_bytes())))
    };
    let is_alarm = has_letters && word.split_inclusive(|byte| !byte.is_ascii_alphabetic()).any(starts_alarm);
    let is_progress =
        word.starts_with(b"[") && !has_letters && !word.contains(&b':') && word.iter().any(|byte| b"%/".contains(byte));
    let is_place = shape.bytes().any(|byte| byte.is_ascii_alphabetic())
        && (shape.starts_with(['/', '.'])
            || shape.contains([':', '('])
                && shape.contains('.')
                && !shape.contains(CLOCK)
                && !shape.ends_with(']')
                && !shape.ends_with("]:"));
    match () {
        () if is_alarm || is_progress || is_place => String::new(),
        // `sshd[81]:` and `make[812]:` are the same field of a journal, and `W:`, `E:` and `:` the same flag.
        () if shape.ends_with("[]:") => "[]:".to_owned(),
        () if shape.len() <= 2 && shape.ends_with(':') && shape != "9:" => "a:".to_owned(),
        () => shape,
    }
}

#[cfg(test)]
mod tests {
    use crate::clean_text;

    const LOG: &str =
        "cc -c a.c\na.c:1:1: error: no\n\nmake[1]: *** [a.o] Error 1\nmake: Leaving directory\nERROR done";

    #[test]
    fn a_prefix_that_is_on_every_line_goes_whatever_it_looks_like() {
        for prefix in [
            "Nov 03 09:14:~ builder make[8~]: ",
            "Step #1 - \"build it\": ",
            "[09:14:~]W:\t [Step 1/2] ",
            "~ ",
            "~:",
            "   ~\t",
            "default: ",
            "[build] ",
            "(worker pid=8~) ",
            "2026/11/03 09:14:~.123 INFO builder - ",
            "2026-11-03T09:14:~.1Z stderr F ",
            "@scope/app:build: ",
            "I1103 09:14:~.123456 81 runner.go:42] ",
        ] {
            let lines =
                (10..).zip(LOG.lines()).map(|(n, line)| format!("{}{line}\n", prefix.replace('~', &n.to_string())));
            assert_eq!(clean_text(&lines.collect::<String>()), clean_text(LOG), "{prefix}");
        }
    }

    #[test]
    fn what_a_tool_repeats_stays() {
        for start in [
            "a.c:N:1: error: ",
            "/usr/bin/ld: ",
            "-- Looking for ",
            "gyp ERR! ",
            "go: ",
            "[ N%] Building ",
            "E: ",
            "checking for ",
        ] {
            let log: String = ["one", "two", "three", "four", "five"]
                .iter()
                .zip(10..)
                .map(|(word, n)| format!("{}{word}\n", start.replace('N', &n.to_string())))
                .collect();
            assert_eq!(clean_text(&log), log.trim(), "{start}");
        }
    }
}

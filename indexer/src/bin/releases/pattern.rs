//! The patterns of `libraries.toml`: `?` is one character, `*` any run without a `/`, and `**` any run.

pub fn any(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, text))
}

pub fn matches(pattern: &str, text: &str) -> bool {
    bytes_match(pattern.as_bytes(), text.as_bytes())
}

fn bytes_match(pattern: &[u8], text: &[u8]) -> bool {
    match pattern {
        [] => text.is_empty(),
        [b'*', b'*', rest @ ..] => (0..=text.len()).any(|taken| bytes_match(rest, &text[taken..])),
        [b'*', rest @ ..] => {
            let most = text.iter().position(|&byte| byte == b'/').unwrap_or(text.len());
            (0..=most).any(|taken| bytes_match(rest, &text[taken..]))
        }
        [wanted, rest @ ..] => {
            text.first().is_some_and(|byte| byte == wanted || *wanted == b'?') && bytes_match(rest, &text[1..])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_stars_cross_folders() {
        assert!(matches("libav*/*.h", "libavutil/log.h"));
        assert!(!matches("*.h", "libavutil/log.h"));
        assert!(matches("**.h", "libavutil/log.h"));
        assert!(matches("*_v?.h", "cudnn_v9.h") && !matches("*_v?.h", "cudnn_v.h"));
    }
}

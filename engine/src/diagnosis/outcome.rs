//! How a log says that its job went.

/// How much of the end of a text is looked at to tell whether it is text at all.
const ENDING_BYTES: usize = 2000;

#[derive(Default)]
pub(super) struct Outcome {
    pub has_steps: bool,
    pub a_step_failed: bool,
    pub was_cancelled: bool,
    /// The job ran to its end.
    pub is_complete: bool,
    /// The text is the whole of one step, so that passed unless it is marked as failed.
    pub is_one_step: bool,
    /// The caller knows that the command failed.
    pub must_have_failed: bool,
    /// Some line is known to come from a build at work.
    pub has_progress: bool,
    pub has_success: bool,
    /// Near a trailer there is an ordinary line, which may be the error.
    pub has_unread_text: bool,
    /// The text ends in something that is not text, so a failure there could not have been seen.
    pub is_garbled: bool,
}

/// Output in any language has ASCII for its paths, numbers and spaces. A bitmap has none, nor has text that was
/// decoded in the wrong encoding.
pub(super) fn is_garbled(text: &[u8]) -> bool {
    let ending = text[text.len().saturating_sub(ENDING_BYTES)..].trim_ascii_end();
    let last_line = ending.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_drawn_rule = last_line.starts_with(&"─".as_bytes()[..1]);
    let is_one_foreign_word = last_line.len() > 60 && !last_line.is_ascii() && !last_line.contains(&b' ');
    !ending.iter().any(u8::is_ascii_alphabetic) || (is_one_foreign_word && !is_drawn_rule)
}

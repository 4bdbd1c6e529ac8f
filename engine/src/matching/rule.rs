use serde::{Deserialize, Serialize};

use super::Pattern;

/// The default reach of `near` and `not_near`, in lines.
pub const DEFAULT_WITHIN: u8 = 10;
/// The greatest reach of `near` and `not_near`, in lines.
pub const MAX_WITHIN: u8 = 60;

/// When an entry or a signal applies. The fields are those of the entry format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rule {
    pub patterns: Vec<Pattern>,
    pub requires: Vec<Pattern>,
    /// Like `requires`, for a fact that an earlier step may have shown.
    pub given: Vec<Pattern>,
    pub unless: Vec<Pattern>,
    pub near: Vec<Pattern>,
    pub not_near: Vec<Pattern>,
    pub within: u8,
}

impl Rule {
    pub fn all_patterns(&self) -> impl Iterator<Item = &Pattern> {
        [&self.patterns, &self.requires, &self.given, &self.unless, &self.near, &self.not_near].into_iter().flatten()
    }

    /// Whether it is known to apply as soon as a pattern has matched.
    pub(crate) fn is_unconditional(&self) -> bool {
        self.requires.is_empty() && self.given.is_empty() && self.unless.is_empty()
    }

    /// How much a match of `pattern` says. Of two entries that match the same text, the higher is shown.
    pub(crate) fn specificity(&self, pattern: &Pattern) -> u32 {
        const CONDITION_WORTH: u32 = 30;
        let context = self.requires.iter().chain(&self.given).chain(&self.near);
        pattern.literal_bytes() + context.map(|_| CONDITION_WORTH).sum::<u32>()
    }
}

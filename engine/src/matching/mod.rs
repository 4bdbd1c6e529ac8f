//! Finds every match of every rule in a stream of rows.

mod literals;
mod matcher;
mod pattern;
mod prefilter;
mod probe;
mod regex;
mod rule;

pub(crate) use matcher::{Hit, MARGIN_ROWS, Matcher, meets_local_conditions, sift};
pub(crate) use pattern::Found;
pub use pattern::{Pattern, PatternError};
pub(crate) use prefilter::{Prefilter, Sieve, Sighting};
pub(crate) use probe::{Probe, ProbeId, Purpose};
pub use rule::{DEFAULT_WITHIN, MAX_WITHIN, Rule};

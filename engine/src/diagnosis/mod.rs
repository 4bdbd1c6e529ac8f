//! From matches to an answer.
//!
//! [`reader`] takes each block's matches in order. [`segment`] gathers those on one error into a [`message::Message`],
//! and [`runs`] files it under the step, tool or probe that printed it. When a run ends, its outcome settles how each
//! of its messages stands. [`rank`] orders them, and [`conclude`] gives the verdict.

mod answer;
mod baseline;
mod claim;
mod conclude;
mod conditions;
mod environment;
mod evidence;
mod file;
mod lines;
mod message;
mod occurrence;
mod outcome;
mod rank;
mod reader;
mod redacted;
mod runs;
mod scanner;
mod segment;
mod suspects;
mod tally;

pub use answer::{Change, Diagnosis, Evidence, Fact, Finding, Origin, Reason, Sections, Verdict};
pub use baseline::Baseline;
pub use file::{FileDiagnosis, diagnose_file};
pub use scanner::{Scanner, diagnose};

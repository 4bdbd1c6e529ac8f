//! From matches to an answer.

mod answer;
mod baseline;
mod conclude;
mod evidence;
mod file;
mod noise;
mod observations;
mod overlap;
mod rank;
mod redacted;
mod scanner;
mod tally;

pub use answer::{Change, Diagnosis, Evidence, Fact, Finding, Reason, Verdict};
pub use baseline::Baseline;
pub use file::{FileDiagnosis, diagnose_file};
pub use scanner::{Scanner, diagnose};

//! buildlore's matcher: a build log goes in and a [`Diagnosis`] comes out.
//!
//! The crate touches no file, network or DOM, so the same code runs in the terminal and in the browser.
//!
//! ```text
//! bytes -> unpack -> unwrap into rows -> prefilter -> regex -> messages in runs -> rank -> advise
//! ```
//!
//! A [`Knowledge`] base is data. The `buildlore-kb` crate compiles one from Markdown, [`Knowledge::from_bytes`] loads
//! one that was compiled earlier, and one can be put together by hand:
//!
//! ```
//! use buildlore_engine::{Entry, Knowledge, Pattern, Scanner, Verdict};
//!
//! let mut entry = Entry { id: "no-library".into(), title: "{{name}} is not installed".into(), ..Entry::default() };
//! entry.rule.patterns.push(Pattern::new(r"cannot find -l(?<name>\w+)")?);
//! let knowledge = Knowledge::new(vec![entry], Vec::new(), Vec::new());
//!
//! let mut scanner = Scanner::new(&knowledge);
//! scanner.feed(b"[1/1] Linking app\n/usr/bin/ld: \x1b[31mcannot");
//! scanner.feed(b" find\x1b[0m -lssl\n");
//! let diagnosis = scanner.finish();
//!
//! assert_eq!(diagnosis.verdict, Verdict::Known);
//! assert_eq!(diagnosis.findings[0].title, "ssl is not installed");
//! assert_eq!(diagnosis.findings[0].evidence[0].line, 2);
//! # Ok::<(), buildlore_engine::PatternError>(())
//! ```
//!
//! [`diagnose_file`] also takes UTF-16, compressed files and archives.

mod advice;
mod diagnosis;
pub mod draft;
pub mod examples;
mod input;
mod knowledge;
mod matching;
pub mod order;
mod redact;
pub mod report;
pub mod search;
mod text;

pub use advice::{Condition, DERIVED_NAMES, Inference, Install, Lookup, Situation};
pub use diagnosis::*;
pub use input::{InputError, Log, MAX_TEXT_BYTES, Pipe, Skipped, Source, read_logs};
pub use knowledge::*;
pub use matching::{DEFAULT_WITHIN, MAX_WITHIN, Pattern, PatternError, Rule};
pub use redact::{Redactor, find_secret, redact};
pub use text::{clean_text, strip_escapes};

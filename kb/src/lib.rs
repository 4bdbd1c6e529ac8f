//! Parses, checks and compiles buildlore's knowledge base. `docs/entries.md` describes the format.
//!
//! ```
//! use buildlore_engine::{Verdict, diagnose};
//!
//! let mut library = buildlore_kb::Library::default();
//! library.add_folder(buildlore_kb::BUILT_IN.as_ref());
//! let diagnosis = diagnose(&library.compile(), b"/usr/bin/ld: cannot find -lssl: No such file or directory");
//! assert_eq!(diagnosis.verdict, Verdict::Known);
//! ```

mod check;
mod entry_file;
mod front_matter;
mod library;
mod packages;
mod problem;
mod proof;
mod prose;
mod signals;
mod strict;
pub mod verify;
pub mod whole_file;

pub use check::check;
pub use entry_file::EntryFile;
pub use library::{Library, entries_folder, path_within};
pub use problem::{Problem, SourceFile};
pub use proof::Reproduction;
pub use strict::check_strictly;

/// The folder of the knowledge base that ships with this crate, on the machine that compiled it.
pub const BUILT_IN: &str = env!("CARGO_MANIFEST_DIR");

//! What the parser saw in one release. This is cached, so it holds facts and no judgement.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A position in `Declarations::files`.
pub type FileId = usize;

#[derive(Default, Deserialize, Serialize)]
pub struct Declarations {
    /// Every file that was read, the system's too.
    pub files: Vec<File>,
    /// By path, such as `boost::asio::ip`, without inline namespaces and template arguments. The global scope is ``.
    pub scopes: BTreeMap<String, Scope>,
    pub macros: BTreeMap<String, BTreeSet<FileId>>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct File {
    pub path: PathBuf,
    /// The first and last line of each stretch that the preprocessor skipped.
    pub skipped: BTreeSet<(usize, usize)>,
    pub first_error: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Scope {
    pub is_namespace: bool,
    /// Where a class, enum or alias is defined. Empty for one that is only declared.
    pub defined_in: BTreeSet<FileId>,
    /// Each name, and the files that declare it. A private name has none.
    pub names: BTreeMap<String, BTreeSet<FileId>>,
    /// Scopes whose names are found here too: base classes, what an alias stands for, and namespaces in use.
    pub lenders: BTreeSet<String>,
    /// It has a lender that cannot be told, such as a template's parameter.
    pub is_open: bool,
}

pub fn innermost(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path)
}

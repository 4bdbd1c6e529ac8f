use std::io;

use super::limits::{MAX_DEPTH, MAX_EXPANSION, MAX_MEMBERS};

/// Why a file, or a member of an archive, could not be scanned. Each message reads on from its name.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("is empty. Build tools write errors to standard error; capture both streams with `2>&1 | tee build.log`")]
    Empty,
    #[error("is a binary file, not a log. Give the text itself, or a gz, xz, zst, bz2, tar or zip of it")]
    Binary,
    #[error("holds more than 4 GiB of text. Scan its last part, for example with `tail -c 1G`")]
    TooLarge,
    #[error("expands to more than {MAX_EXPANSION} times its size. If it really is a log, unpack it first")]
    ExpandsTooFar,
    #[error("is an archive of more than {MAX_MEMBERS} files. Unpack it and scan the logs that matter")]
    TooManyMembers,
    #[error("is packed in more than {MAX_DEPTH} layers. Unpack it first")]
    TooDeep,
    #[error("is an archive with no log in it")]
    NoLogs,
    #[error("is a zip of more than 256 MiB, which can be read only as a file of its own. Save it to a file first")]
    PipedZip,
    #[error("is packed with {0}, which only the command line reads. Unpack it first")]
    NotInBrowser(&'static str),
    #[error("is a damaged, incomplete or unsupported archive ({0}). Download it again, or unpack it first")]
    Archive(String),
    #[error("is damaged ({0}), so only its start was scanned. Download it again")]
    CutShort(String),
    #[error("could not be read: {0}")]
    Read(io::Error),
}

impl InputError {
    /// Whether a log may have been missed, as opposed to there being none.
    pub fn loses_text(&self) -> bool {
        !matches!(self, Self::Empty | Self::Binary | Self::NoLogs)
    }

    /// The message for one item among many, where a file that is no log needs no advice.
    pub fn brief(&self) -> String {
        if self.loses_text() { self.to_string() } else { "is not a log".to_owned() }
    }

    /// Whether it concerns the whole file, so that reading its other members is pointless.
    pub(super) fn is_limit(&self) -> bool {
        matches!(self, Self::TooLarge | Self::ExpandsTooFar | Self::TooManyMembers)
    }

    /// Blames an unpacker's error on the archive, unless it only passes on one of ours.
    pub(super) fn of_archive(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error: io::Error| Self::Archive(error.to_string()))
    }
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Read)
    }
}

impl From<zip::result::ZipError> for InputError {
    fn from(error: zip::result::ZipError) -> Self {
        Self::Archive(error.to_string())
    }
}

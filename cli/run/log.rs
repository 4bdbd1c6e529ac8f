//! The copy of the command's output that is kept if it fails.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

/// A command that prints without end must not fill the disk through us.
const MAX_BYTES: usize = 1 << 30;

/// The file has no name until it is kept, so nothing stays behind however the process ends.
pub struct Log {
    file: io::Result<File>,
    length: usize,
}

impl Log {
    pub fn start() -> Self {
        Self { file: tempfile::tempfile(), length: 0 }
    }

    /// After an error the file is dropped, which gives its space back to the build.
    pub fn append(&mut self, bytes: &[u8]) {
        let Ok(file) = &mut self.file else { return };
        self.length += bytes.len();
        if self.length > MAX_BYTES {
            self.file = Err(io::Error::other("it is larger than 1 GiB"));
        } else if let Err(error) = file.write_all(bytes) {
            self.file = Err(error);
        }
    }

    /// `tempfile` makes a file that only its owner can read.
    pub fn keep(self) -> io::Result<PathBuf> {
        let mut unnamed = self.file?;
        let mut named = tempfile::Builder::new().prefix("buildlore-").suffix(".log").tempfile()?;
        unnamed.rewind()?;
        io::copy(&mut unnamed, named.as_file_mut())?;
        Ok(named.keep()?.1)
    }
}

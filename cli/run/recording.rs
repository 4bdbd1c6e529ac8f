//! The copy of the command's output, which is diagnosed and kept only if the command fails.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::PathBuf;

use buildlore_engine::{Diagnosis, Scanner};

/// A command that prints without end must not fill the disk through us.
const MAX_BYTES: u64 = 1 << 30;
const READ_BYTES: usize = 256 * 1024;

/// Output goes to a file, so that a build that succeeds pays for no scan. If the file fails, it goes to the scanner.
pub struct Recording<'k> {
    /// It has no name until it is kept, so nothing stays behind however the process ends.
    file: io::Result<File>,
    /// How much of the file is whole pieces.
    length: u64,
    scanner: Scanner<'k>,
}

impl<'k> Recording<'k> {
    pub fn of(pieces: impl IntoIterator<Item = Vec<u8>>, scanner: Scanner<'k>) -> Self {
        let mut recording = Self { file: tempfile::tempfile(), length: 0, scanner };
        pieces.into_iter().for_each(|piece| recording.add(&piece));
        recording
    }

    /// Returns the diagnosis, and the log whose lines it cites.
    pub fn finish(mut self) -> (Diagnosis, io::Result<PathBuf>) {
        self.scan_file();
        (self.scanner.finish(), self.file.and_then(keep))
    }

    fn add(&mut self, piece: &[u8]) {
        let Ok(file) = &mut self.file else { return self.scanner.feed(piece) };
        let length = self.length + piece.len() as u64;
        match if length > MAX_BYTES { Err(io::Error::other("it is larger than 1 GiB")) } else { file.write_all(piece) }
        {
            Ok(()) => self.length = length,
            Err(error) => {
                self.scan_file();
                self.scanner.feed(piece);
                // Dropping the file gives its space back to the build.
                self.file = Err(error);
            }
        }
    }

    fn scan_file(&mut self) {
        let Ok(file) = &mut self.file else { return };
        let scanned = file.rewind().and_then(|()| {
            let mut text = BufReader::with_capacity(READ_BYTES, Read::take(&*file, self.length));
            self.scanner.read(&mut text).map_err(io::Error::other)
        });
        if let Err(error) = scanned {
            self.file = Err(error);
        }
    }
}

/// `tempfile` makes a file that only its owner can read.
fn keep(mut unnamed: File) -> io::Result<PathBuf> {
    let mut named = tempfile::Builder::new().prefix("buildlore-").suffix(".log").tempfile()?;
    unnamed.rewind()?;
    io::copy(&mut unnamed, named.as_file_mut())?;
    Ok(named.keep()?.1)
}

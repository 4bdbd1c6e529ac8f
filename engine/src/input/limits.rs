//! What one file may expand to, over all its layers and members.

use std::cell::Cell;
use std::io::{self, Read};

use super::InputError;

/// The most text that one file may hold or expand to.
pub const MAX_TEXT_BYTES: u64 = 4 << 30;
pub(super) const MAX_MEMBERS: usize = 10_000;
/// A log in a gz in a tar in an xz in a zip has four.
pub(super) const MAX_DEPTH: usize = 8;
/// Real logs compress about 10 to 50 times. Past `SMALL_BYTES`, more than this is refused.
pub(super) const MAX_EXPANSION: u64 = 500;
pub(super) const SMALL_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub(super) struct Budget {
    read: Cell<u64>,
    produced: Cell<u64>,
    members: Cell<usize>,
}

impl Budget {
    /// Notes bytes of the file itself.
    pub fn earn(&self, bytes: u64) -> Result<(), InputError> {
        self.read.update(|read| read + bytes);
        if self.read.get() > MAX_TEXT_BYTES { Err(InputError::TooLarge) } else { Ok(()) }
    }

    /// Notes bytes that came out of a decompressor.
    fn spend(&self, bytes: u64) -> Result<(), InputError> {
        self.produced.update(|produced| produced + bytes);
        match self.produced.get() {
            produced if produced > MAX_TEXT_BYTES => Err(InputError::TooLarge),
            produced if produced > SMALL_BYTES.max(self.read.get() * MAX_EXPANSION) => Err(InputError::ExpandsTooFar),
            _ => Ok(()),
        }
    }

    pub fn add_member(&self) -> Result<(), InputError> {
        self.members.update(|members| members + 1);
        if self.members.get() > MAX_MEMBERS { Err(InputError::TooManyMembers) } else { Ok(()) }
    }
}

/// The file's own bytes.
pub(super) struct Stored<'a, R>(pub R, pub &'a Budget);

impl<R: Read> Read for Stored<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer).map_err(|error| io::Error::other(InputError::Read(error)))?;
        self.1.earn(length as u64).map(|()| length).map_err(io::Error::other)
    }
}

/// A decompressor's output.
pub(super) struct Unpacked<'a, R>(pub R, pub &'a Budget);

impl<R: Read> Read for Unpacked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer).map_err(|error| io::Error::other(InputError::of_archive(error)))?;
        self.1.spend(length as u64).map(|()| length).map_err(io::Error::other)
    }
}

//! Opens a file as people save it: plain, UTF-16, compressed, or archives of those. One bad member costs no other.

mod error;
mod format;
mod limits;
mod utf16;
#[cfg(not(target_family = "wasm"))]
mod zstd;

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};

pub use error::InputError;
use format::{Format, is_binary};
pub use limits::MAX_TEXT_BYTES;
use limits::{Budget, MAX_DEPTH, SMALL_BYTES, Stored, Unpacked};
use utf16::Utf16;

const SNIFF_BYTES: u64 = 8192;
const BUFFER_BYTES: usize = 128 * 1024;

/// One log inside a file.
pub struct Log<'a> {
    /// Its path in the archive, if it came from one.
    pub member: Option<&'a str>,
    /// Whether `text` is byte for byte the file's own content.
    pub verbatim: bool,
    pub text: &'a mut dyn BufRead,
}

/// A part of a file that was not scanned, or not to its end.
#[derive(Debug)]
pub struct Skipped {
    /// `None` for the file itself.
    pub member: Option<String>,
    pub reason: InputError,
}

impl Skipped {
    /// The name of what was skipped, given the file's.
    pub fn name(&self, file: &str) -> String {
        member_name(file, self.member.as_deref())
    }

    pub fn describe(&self, file: &str) -> String {
        format!("{} {}", self.name(file), self.reason.brief())
    }
}

pub(crate) fn member_name(file: &str, member: Option<&str>) -> String {
    member.map_or(file.to_owned(), |member| format!("{file}/{member}"))
}

/// Gives a stream the `Seek` that [`read_logs`] asks for, by refusing to seek as a pipe does.
pub struct Pipe<R>(pub R);

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Pipe<R> {
    fn seek(&mut self, _: io::SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

type Visit<'a> = dyn FnMut(Log) -> Result<(), InputError> + 'a;

/// Calls `visit` with each log in `source`, and returns what was left out. It is an error only if there was no log.
pub fn read_logs(source: &mut dyn Source, visit: &mut Visit) -> Result<Vec<Skipped>, InputError> {
    let size = source.seek(io::SeekFrom::End(0)).and_then(|size| source.rewind().map(|()| size)).ok();
    if size > Some(MAX_TEXT_BYTES) {
        return Err(InputError::TooLarge);
    }
    let budget = Budget::default();
    let mut walk = Walk { budget: &budget, visit, skipped: Vec::new(), found: false };
    let head = read_head(source)?;
    let outcome = match (Format::of(&head), size) {
        (Format::Zip, Some(size)) => budget.earn(size).and_then(|()| walk.zip(source, None, 0)),
        _ => walk.stream(&mut Stored(Cursor::new(head).chain(source), &budget), None, 0),
    };
    let Walk { mut skipped, found, .. } = walk;
    match outcome {
        Err(reason) if found => skipped.push(Skipped { member: None, reason }),
        Ok(()) if !found && !skipped.iter().any(|skipped| skipped.reason.loses_text()) => {
            return Err(InputError::NoLogs);
        }
        outcome => outcome?,
    }
    Ok(skipped)
}

struct Walk<'a, 'v> {
    budget: &'a Budget,
    visit: &'a mut Visit<'v>,
    skipped: Vec<Skipped>,
    found: bool,
}

impl Walk<'_, '_> {
    fn stream(&mut self, source: &mut dyn Read, name: Option<&str>, depth: usize) -> Result<(), InputError> {
        if depth > MAX_DEPTH {
            return Err(InputError::TooDeep);
        }
        let mut intact = Intact { source, damage: None };
        let head = read_head(&mut intact)?;
        let format = Format::of(&head);
        let mut whole = Cursor::new(&head).chain(&mut intact);
        let outcome = match format {
            Format::Text => self.text(&head, &mut whole, name, depth),
            Format::Tar => self.tar(&mut whole, name, depth),
            Format::Zip => held(&mut whole).and_then(|bytes| self.zip(&mut Cursor::new(bytes), name, depth)),
            Format::Compressed(compression) => compression
                .decoder(whole)
                .and_then(|decoder| self.stream(&mut Unpacked(decoder, self.budget), name, depth + 1)),
        };
        match (intact.damage, outcome) {
            (Some(damage), Ok(()) | Err(InputError::CutShort(_))) => Err(InputError::CutShort(damage)),
            (Some(damage), Err(reason)) if !reason.is_limit() => Err(InputError::Archive(damage)),
            (_, outcome) => outcome,
        }
    }

    fn tar(&mut self, source: &mut dyn Read, name: Option<&str>, depth: usize) -> Result<(), InputError> {
        for member in tar::Archive::new(&mut *source).entries().map_err(InputError::of_archive)? {
            let member = member.map_err(InputError::of_archive)?;
            let path = member.path_bytes().into_owned();
            if member.header().entry_type().is_file() {
                self.member(Ok(&mut Whole { left: member.size(), member }), name, &path, depth)?;
            }
        }
        // Archives that were joined with `cat` follow one another, each after the padding of the last.
        let mut rest = BufReader::new(source);
        while let padding @ [0, ..] = rest.fill_buf()? {
            let length = padding.iter().take_while(|&&byte| byte == 0).count();
            rest.consume(length);
        }
        if rest.fill_buf()?.is_empty() { Ok(()) } else { self.stream(&mut rest, name, depth + 1) }
    }

    fn zip(&mut self, source: &mut dyn Source, name: Option<&str>, depth: usize) -> Result<(), InputError> {
        let mut archive = zip::ZipArchive::new(source)?;
        for index in 0..archive.len() {
            let path =
                archive.by_index_raw(index).map_or(format!("member {index}").into(), |raw| raw.name_raw().to_vec());
            match archive.by_index(index) {
                Ok(member) if member.is_dir() => {}
                Ok(member) => self.member(Ok(&mut Unpacked(member, self.budget)), name, &path, depth)?,
                Err(error) => self.member(Err(error.into()), name, &path, depth)?,
            }
        }
        Ok(())
    }

    fn member(
        &mut self,
        source: Result<&mut dyn Read, InputError>,
        archive: Option<&str>,
        path: &[u8],
        depth: usize,
    ) -> Result<(), InputError> {
        self.budget.add_member()?;
        let path = String::from_utf8_lossy(path.strip_prefix(b"./").unwrap_or(path));
        let name = archive.map_or(path.to_string(), |archive| format!("{archive}/{path}"));
        match source.and_then(|source| self.stream(source, Some(&name), depth + 1)) {
            Err(reason) if reason.is_limit() => return Err(reason),
            Err(reason) => self.skipped.push(Skipped { member: Some(name), reason }),
            Ok(()) => {}
        }
        Ok(())
    }

    fn text(&mut self, head: &[u8], whole: &mut dyn Read, name: Option<&str>, depth: usize) -> Result<(), InputError> {
        type ByteOrder = fn([u8; 2]) -> u16;
        let (mark, unit): (u64, Option<ByteOrder>) = match head {
            [0xef, 0xbb, 0xbf, ..] => (3, None),
            [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        io::copy(&mut whole.take(mark), &mut io::sink())?;
        let mut text: Box<dyn Read> = match unit {
            Some(unit) => Box::new(Utf16 { source: whole, unit, decoded: Cursor::default() }),
            None => Box::new(whole),
        };
        match read_head(&mut text)? {
            head if head.is_empty() => Err(InputError::Empty),
            head if is_binary(&head) => Err(InputError::Binary),
            head => {
                let text = &mut BufReader::with_capacity(BUFFER_BYTES, Cursor::new(head).chain(text));
                (self.visit)(Log { member: name, verbatim: depth == 0 && mark == 0, text })
                    .inspect(|()| self.found = true)
            }
        }
    }
}

/// Ends where its source is damaged, so that what came before can still be scanned.
struct Intact<'a> {
    source: &'a mut dyn Read,
    damage: Option<String>,
}

impl Read for Intact<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.damage.is_none() {
            match self.source.read(buffer).map_err(InputError::from) {
                Err(InputError::Archive(damage)) => self.damage = Some(damage),
                outcome => return outcome.map_err(io::Error::other),
            }
        }
        Ok(0)
    }
}

/// The `tar` crate takes the end of a truncated archive for the end of its member.
struct Whole<R> {
    member: R,
    left: u64,
}

impl<R: Read> Read for Whole<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.member.read(buffer)? {
            0 if self.left > 0 && !buffer.is_empty() => {
                Err(io::Error::other(InputError::Archive("it ends early".into())))
            }
            length => {
                self.left = self.left.saturating_sub(length as u64);
                Ok(length)
            }
        }
    }
}

/// A zip has its table of contents at the end, so one that cannot be sought in is held in memory.
fn held(source: &mut dyn Read) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    source.take(SMALL_BYTES).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == SMALL_BYTES { Err(InputError::PipedZip) } else { Ok(bytes) }
}

fn read_head(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(SNIFF_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

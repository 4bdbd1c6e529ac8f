//! Tells a file's format by its first bytes, since names lie and pipes have none.

use std::io::Read;

use super::InputError;

/// `xz -9` needs 65 MiB.
#[cfg(not(target_family = "wasm"))]
const MAX_XZ_KIB: u32 = 256 * 1024;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Compressed(Compression),
    Tar,
    Zip,
    Text,
}

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

impl Format {
    pub fn of(head: &[u8]) -> Self {
        match head {
            [0x1f, 0x8b, ..] => Self::Compressed(Compression::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Compressed(Compression::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Compressed(Compression::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1' | 0x17, ..] => Self::Compressed(Compression::Bzip2),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ if matches!(head.get(257..264), Some(b"ustar\x000" | b"ustar  ")) => Self::Tar,
            _ => Self::Text,
        }
    }
}

impl Compression {
    /// The page leaves out the rarer formats, to keep its download small.
    pub fn decoder<'a>(self, packed: impl Read + 'a) -> Result<Box<dyn Read + 'a>, InputError> {
        match self {
            Self::Gzip => Ok(Box::new(flate2::read::MultiGzDecoder::new(packed))),
            #[cfg(not(target_family = "wasm"))]
            Self::Xz => {
                Ok(Box::new(lzma_rust2::XzReader::new_mem_limit(std::io::BufReader::new(packed), true, MAX_XZ_KIB)))
            }
            #[cfg(not(target_family = "wasm"))]
            Self::Zstd => Ok(Box::new(super::zstd::Frames::new(packed))),
            #[cfg(not(target_family = "wasm"))]
            Self::Bzip2 => Ok(Box::new(bzip2::read::MultiBzDecoder::new(packed))),
            #[cfg(target_family = "wasm")]
            Self::Xz => Err(InputError::NotInBrowser("xz")),
            #[cfg(target_family = "wasm")]
            Self::Zstd => Err(InputError::NotInBrowser("zstd")),
            #[cfg(target_family = "wasm")]
            Self::Bzip2 => Err(InputError::NotInBrowser("bzip2")),
        }
    }
}

/// Logs do hold NULs, bells, backspaces and escapes, but hardly any other control character.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let content = head.iter().filter(|&&byte| byte != 0).count();
    let strange = head.iter().filter(|byte| matches!(byte, 1..=6 | 0x10..=0x1a | 0x1c..=0x1f)).count();
    strange > 1 && strange * 25 > content
}

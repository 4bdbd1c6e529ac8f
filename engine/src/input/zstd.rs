//! A zstd file may hold many frames, and `ruzstd`'s own reader stops after the first.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub(super) struct Frames<R>(BufReader<R>, FrameDecoder);

impl<R: Read> Frames<R> {
    pub fn new(packed: R) -> Self {
        Self(BufReader::new(packed), FrameDecoder::new())
    }
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(packed, frame) = self;
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                frame.decode_blocks(&mut *packed, BlockDecodingStrategy::UptoBlocks(1)).map_err(io::Error::other)?;
            } else if packed.fill_buf()?.is_empty() {
                return Ok(0);
            } else if let Err(error) = frame.reset(&mut *packed) {
                let FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. }) = error
                else {
                    return Err(io::Error::other(error));
                };
                io::copy(&mut packed.take(length.into()), &mut io::sink())?;
            }
        }
        frame.read(buffer)
    }
}

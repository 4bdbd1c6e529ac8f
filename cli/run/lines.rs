//! Cuts one output into whole lines, so that two outputs cannot cut into each other in the log.

use std::sync::mpsc::SyncSender;

/// The most of an unfinished line that is held back.
const HELD_BYTES: usize = 64 * 1024;

#[derive(Clone)]
pub struct Lines {
    held: Vec<u8>,
    recorder: SyncSender<Vec<u8>>,
}

impl Lines {
    pub fn new(recorder: SyncSender<Vec<u8>>) -> Self {
        Self { held: Vec::new(), recorder }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        if whole > 0 {
            self.send_held_with(&bytes[..whole]);
        }
        self.held.extend_from_slice(&bytes[whole..]);
        if self.held.len() > HELD_BYTES {
            self.send_held_with(&[]);
        }
    }

    fn send_held_with(&mut self, end: &[u8]) {
        // This fails only if the recorder has panicked, and the build goes on without it.
        let _ = self.recorder.send([&self.held, end].concat());
        self.held.clear();
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if !self.held.is_empty() {
            self.send_held_with(b"\n");
        }
    }
}

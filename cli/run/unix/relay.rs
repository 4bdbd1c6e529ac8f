//! Carries what the command writes to one of our outputs, and to the recorder.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::Lines;
use super::pty::Pty;

const BUFFER_BYTES: usize = 64 * 1024;
/// How long a process that outlives the command, such as the `tee` of `exec > >(tee log)`, has to finish.
const GRACE: Duration = Duration::from_millis(100);
/// The largest pipe that Linux gives an ordinary user. Anything past this was written after the command ended.
const UNREAD_BYTES: usize = 1 << 20;

pub struct Relay {
    channel: File,
    output: File,
    pty: Option<Arc<Pty>>,
    write_error: Option<io::Error>,
}

impl Relay {
    /// Returns the end that the command writes to as well.
    pub fn open(output: File) -> io::Result<(Self, OwnedFd)> {
        let (channel, inlet, pty) = match Pty::like(&output) {
            Ok((pty, inlet)) => (pty.controller.try_clone()?, inlet, Some(Arc::new(pty))),
            Err(_) => io::pipe().map(|(reader, writer)| (OwnedFd::from(reader).into(), writer.into(), None))?,
        };
        Ok((Self { channel, output, pty, write_error: None }, inlet))
    }

    pub fn pty(&self) -> Option<Arc<Pty>> {
        self.pty.clone()
    }

    /// `ended` becomes readable when the command has ended. Returns why some output was lost, if any was.
    pub fn run(mut self, mut lines: Lines, ended: &PipeReader) -> Option<io::Error> {
        let outcome = self.carry_all(&mut lines, ended);
        self.pty.inspect(|pty| pty.copy_changed_modes());
        // Closing the channel then gives the command the broken pipe that it would have met without us.
        self.write_error.or(outcome.err().filter(|error| error.kind() != ErrorKind::BrokenPipe))
    }

    fn carry_all(&mut self, lines: &mut Lines, ended: &PipeReader) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER_BYTES];
        let output_is_pipe = self.output.metadata()?.file_type().is_fifo();
        while self.wait_while_running(ended, output_is_pipe)? {
            if self.carry(&mut buffer, lines)? == 0 {
                return Ok(());
            }
        }
        let (deadline, mut carried) = (Instant::now() + GRACE, 0);
        while carried <= UNREAD_BYTES && self.is_readable_by(deadline)? {
            match self.carry(&mut buffer, lines)? {
                0 => return Ok(()),
                length => carried += length,
            }
        }
        self.hand_over();
        Ok(())
    }

    /// Returns true when there is something to read, and false once the command has ended.
    fn wait_while_running(&self, ended: &PipeReader, output_is_pipe: bool) -> io::Result<bool> {
        loop {
            let keyboard = self.pty.as_ref().and_then(|pty| pty.awaited_keyboard());
            let mut watched = vec![PollFd::new(&self.channel, PollFlags::IN), PollFd::new(ended, PollFlags::IN)];
            // With no flags, a pipe reports only that its reader is gone.
            watched.extend(output_is_pipe.then(|| PollFd::new(&self.output, PollFlags::empty())));
            watched.extend(keyboard.map(|keyboard| PollFd::new(keyboard, PollFlags::IN)));
            retry_on_intr(|| poll(&mut watched, None))?;
            let [has_output, has_ended, has_other] =
                [0, 1, 2].map(|at| watched.get(at).is_some_and(|watched| !watched.revents().is_empty()));
            if has_other && output_is_pipe {
                return Err(ErrorKind::BrokenPipe.into());
            }
            if has_output || has_ended {
                return Ok(!has_ended);
            }
            self.pty.as_ref().inspect(|pty| pty.move_unread_keys());
        }
    }

    fn is_readable_by(&self, deadline: Instant) -> io::Result<bool> {
        let patience = deadline.saturating_duration_since(Instant::now()).try_into().unwrap_or_default();
        Ok(retry_on_intr(|| poll(&mut [PollFd::new(&self.channel, PollFlags::IN)], Some(&patience)))? > 0)
    }

    /// Returns how many bytes were read, which is 0 once every writer has closed the channel.
    fn carry(&mut self, buffer: &mut [u8], lines: &mut Lines) -> io::Result<usize> {
        let length = match self.channel.read(buffer) {
            // This is how a pty ends on Linux.
            Err(error) if error.raw_os_error() == Some(libc::EIO) => 0,
            outcome => outcome?,
        };
        self.pty.as_ref().inspect(|pty| pty.copy_changed_modes());
        let written = self.write(&buffer[..length]);
        lines.feed(&buffer[..length]);
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Err(error),
            // Reading goes on, or else a full disk would look like a broken pipe to the command.
            Err(error) => self.write_error = Some(error),
            Ok(()) => {}
        }
        Ok(length)
    }

    /// Like `write_all`, but it also waits for an output that another program has made non-blocking.
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.output.write(bytes) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(length) => bytes = &bytes[length..],
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    retry_on_intr(|| poll(&mut [PollFd::new(&self.output, PollFlags::OUT)], None))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// A background process still holds the channel. `cat` carries its output from here on, and ends when it does.
    fn hand_over(&self) {
        let (Ok(channel), Ok(output)) = (self.channel.try_clone(), self.output.try_clone()) else { return };
        let mut cat = Command::new("cat");
        // In a group of its own, a later Ctrl-C cannot end it before the process that it serves.
        cat.stdin(channel).stdout(output).stderr(Stdio::null()).current_dir("/").process_group(0);
        // Without `cat` the build has still succeeded or failed as it did.
        let _ = cat.spawn();
    }
}

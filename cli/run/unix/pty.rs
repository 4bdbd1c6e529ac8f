//! The pseudo-terminal that stands in for a real one, so that tools keep their colour and progress bars.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Mutex;

use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, Termios, tcgetattr, tcgetwinsize, tcsetattr, tcsetwinsize,
};

type Modes = (InputModes, OutputModes, LocalModes);

pub struct Pty {
    pub controller: File,
    terminal: File,
    /// The terminal's settings before the command ran.
    original: Termios,
    /// The pty's modes as the terminal last took them.
    copied: Mutex<Modes>,
}

impl Pty {
    /// Returns the command's end too. Fails if `terminal` is not one.
    pub fn like(terminal: &File) -> io::Result<(Self, OwnedFd)> {
        let original = tcgetattr(terminal)?;
        let settings = without_translation(&original);
        let pair = rustix_openpty::openpty(Some(&settings), Some(&tcgetwinsize(terminal)?))?;
        let (terminal, copied) = (terminal.try_clone()?, Mutex::new(modes(&settings)));
        Ok((Self { controller: pair.controller.into(), terminal, original, copied }, pair.user))
    }

    /// Returns whether the size had changed.
    pub fn follow_size(&self) -> bool {
        let (Ok(real), Ok(ours)) = (tcgetwinsize(&self.terminal), tcgetwinsize(&self.controller)) else { return false };
        real != ours && tcsetwinsize(&self.controller, real).is_ok()
    }

    /// Curses programs, such as `make menuconfig`, set the keyboard's modes through their output, which is this pty.
    pub fn copy_changed_modes(&self) {
        let Ok(wanted) = tcgetattr(&self.controller) else { return };
        let mut copied = self.copied.lock().expect("nothing panics with the lock");
        if std::mem::replace(&mut *copied, modes(&wanted)) != modes(&wanted) {
            let mut settings = self.original.clone();
            (settings.input_modes, settings.output_modes, settings.local_modes) = modes(&wanted);
            settings.output_modes |= self.original.output_modes & OutputModes::OPOST;
            settings.special_codes = wanted.special_codes;
            // This fails only when the terminal is gone.
            let _ = tcsetattr(&self.terminal, OptionalActions::Now, &settings);
        }
    }

    /// A shell puts the terminal's modes back when it stops a job, so they have to be copied again.
    pub fn forget_copied_modes(&self) {
        *self.copied.lock().expect("nothing panics with the lock") = modes(&without_translation(&self.original));
    }
}

/// The real terminal turns `\n` into `\r\n`, so the pty must not do it as well.
fn without_translation(settings: &Termios) -> Termios {
    let mut settings = settings.clone();
    settings.output_modes.remove(OutputModes::OPOST);
    settings
}

fn modes(settings: &Termios) -> Modes {
    (settings.input_modes, settings.output_modes, settings.local_modes)
}

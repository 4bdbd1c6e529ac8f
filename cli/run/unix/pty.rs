//! The pseudo-terminal that stands in for a real one, so that tools keep their colour and progress bars.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::Mutex;
use std::time::Duration;

use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, Termios, tcgetattr, tcgetwinsize, tcsetattr, tcsetwinsize,
};

/// How long a key is left for a program that reads the real terminal.
const KEY_DELAY: Duration = Duration::from_millis(50);

type Modes = (InputModes, OutputModes, LocalModes);

pub struct Pty {
    pub controller: File,
    terminal: File,
    /// Opened anew, so that it can be non-blocking for us alone.
    keyboard: Option<File>,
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
        let keyboard = File::options().read(true).custom_flags(libc::O_NONBLOCK).open("/dev/tty").ok();
        Ok((Self { controller: pair.controller.into(), terminal, keyboard, original, copied }, pair.user))
    }

    /// Returns whether the size had changed.
    pub fn follow_size(&self) -> bool {
        let (Ok(real), Ok(ours)) = (tcgetwinsize(&self.terminal), tcgetwinsize(&self.controller)) else { return false };
        real != ours && tcsetwinsize(&self.controller, real).is_ok()
    }

    /// Curses programs, such as `make menuconfig`, set the keyboard's modes through their output, which is this pty.
    pub fn copy_changed_modes(&self) {
        let Ok(mut wanted) = tcgetattr(&self.controller) else { return };
        if wanted.output_modes.contains(OutputModes::OPOST) {
            wanted = without_translation(&wanted);
            let _ = tcsetattr(&self.controller, OptionalActions::Now, &wanted);
        }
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

    /// The real keyboard, for as long as the command has set this pty to take single keys.
    pub fn awaited_keyboard(&self) -> Option<&File> {
        let (.., local_modes) = *self.copied.lock().expect("nothing panics with the lock");
        self.keyboard.as_ref().filter(|_| (self.original.local_modes - local_modes).contains(LocalModes::ICANON))
    }

    /// Most programs read keys from the real terminal, but `less` reads them from its standard error, which is this
    /// pty. Keys that nobody has taken after a moment are therefore moved here.
    pub fn move_unread_keys(&self) {
        let Some(mut keyboard) = self.awaited_keyboard() else { return };
        // Looking often keeps a new key, which its reader is about to take, from passing for the old one.
        for _ in 0..KEY_DELAY.as_millis() {
            std::thread::sleep(Duration::from_millis(1));
            if rustix::io::ioctl_fionread(keyboard).unwrap_or(0) == 0 {
                return;
            }
        }
        let mut keys = [0; 256];
        let _ = keyboard.read(&mut keys).and_then(|length| (&self.controller).write_all(&keys[..length]));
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

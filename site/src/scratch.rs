//! The folder in which a site is written before it is moved into place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PREFIX: &str = ".buildlore-scratch-";
/// Locked for as long as its build runs, which tells a folder in use from one that a killed build left.
const LOCK: &str = "lock";

pub struct Scratch {
    // Declared first so that it is closed first: Windows may not delete a folder that holds an open file.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    /// Beside `out`, so that not even a killed build leaves it among what is published. It is inside only if files
    /// cannot be moved in from there, as when `out` is a mounted volume.
    pub fn for_site(out: &Path) -> io::Result<Self> {
        let out = out.canonicalize()?;
        let beside = out.parent().unwrap_or(&out);
        [beside, &out].into_iter().for_each(remove_abandoned);
        Self::within(beside).and_then(|scratch| scratch.try_moving_to(&out)).or_else(|_| Self::within(&out))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn within(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // A web server that runs as another user then cannot read it.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // On a file system with no locks, nobody else can take this one either.
        let _ = lock.lock();
        fs::write(folder.path().join(".gitignore"), "*\n")?;
        Ok(Self { _lock: lock, folder })
    }

    fn try_moving_to(self, out: &Path) -> io::Result<Self> {
        let target = tempfile::Builder::new().prefix(PREFIX).tempfile_in(out)?.into_temp_path();
        File::create(self.path("trial"))?;
        fs::rename(self.path("trial"), &target)?;
        Ok(self)
    }
}

fn remove_abandoned(parent: &Path) {
    for item in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_scratch = item.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
        if is_scratch && File::open(item.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Another user's is theirs to remove.
            let _ = fs::remove_dir_all(item.path());
        }
    }
}

//! What a host lends a program: files, streams, the environment and a clock.

mod errno;
pub mod float_text;
pub mod math;
pub mod names;
pub mod process;
pub mod quoting;
mod status;
pub mod testing;

use std::sync::{Arc, Mutex};

pub use errno::Errno;
pub use status::{Change, Metadata, Status, Subject};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct OpenMode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub create: bool,
    pub exclusive: bool,
    pub truncate: bool,
}

/// A number that the process has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Identity {
    Process,
    Parent,
    User,
    EffectiveUser,
    Group,
    EffectiveGroup,
    Umask,
}

/// Descriptors 0, 1 and 2 are the standard streams, and paths are [`names`]. Methods take `&self`
/// because import time, the running program and the JIT all hold the system at once.
///
/// The core numbers the program's descriptors itself, and keeps its current folder and its umask, so
/// a system needs no `dup`, `pipe`, `chdir` or `umask`. The methods that have a body are optional.
pub trait System {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno>;
    fn metadata(&self, path: &str) -> Result<Metadata, Errno>;
    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno>;
    fn create_directory(&self, path: &str) -> Result<(), Errno>;
    fn remove_directory(&self, path: &str) -> Result<(), Errno>;
    fn remove_file(&self, path: &str) -> Result<(), Errno>;
    fn rename(&self, from: &str, to: &str) -> Result<(), Errno>;
    fn current_directory(&self) -> String;

    fn status(&self, subject: Subject) -> Result<Status, Errno> {
        match subject {
            Subject::Path(path) | Subject::Link(path) => self.metadata(path),
            Subject::Descriptor(descriptor) => self.descriptor_metadata(descriptor),
        }
        .map(Status::from)
    }
    /// The kind of a file. It is apart from the status, so that a host can tell whether a program
    /// has seen a file's times.
    fn kind(&self, subject: Subject) -> Result<u32, Errno> {
        self.status(subject).map(|status| status.kind())
    }
    fn change(&self, _subject: Subject, _change: Change) -> Result<(), Errno> {
        Err(Errno::UNSUPPORTED)
    }
    /// POSIX's `access`: `wanted` has 4 to read, 2 to write and 1 to execute.
    fn check_access(&self, path: &str, wanted: u32) -> Result<(), Errno> {
        let granted = self.status(Subject::Path(path))?.mode >> 6;
        if granted & wanted == wanted { Ok(()) } else { Err(Errno::ACCESS) }
    }
    /// The host's own umask applies to `permissions`.
    fn create_directory_with(&self, path: &str, _permissions: u32) -> Result<(), Errno> {
        self.create_directory(path)
    }
    fn create_link(&self, _target: &str, _path: &str, _is_symbolic: bool) -> Result<(), Errno> {
        Err(Errno::UNSUPPORTED)
    }
    fn read_link(&self, path: &str) -> Result<String, Errno> {
        self.metadata(path).and(Err(Errno::INVALID))
    }
    /// The absolute path, with no symbolic link in it.
    fn real_path(&self, _path: &str) -> Result<String, Errno> {
        Err(Errno::UNSUPPORTED)
    }

    /// The descriptors that are open when the program starts.
    fn inherited(&self) -> Vec<i32> {
        vec![0, 1, 2]
    }
    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno>;
    /// The host's own umask applies to the `permissions` of a new file.
    fn open_with(&self, path: &str, mode: OpenMode, _permissions: u32) -> Result<i32, Errno> {
        self.open(path, mode)
    }
    fn close(&self, descriptor: i32) -> Result<(), Errno>;
    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno>;
    /// Writes all of `bytes`. The standard streams may hold them back until [`System::flush`].
    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno>;
    fn seek(&self, descriptor: i32, to: std::io::SeekFrom) -> Result<u64, Errno>;
    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno>;
    fn is_terminal(&self, descriptor: i32) -> bool;
    /// Whether an embedder hears of output as it comes, so that Python 3 should hold none back.
    fn has_listener(&self) -> bool {
        false
    }
    /// POSIX's `fsync`.
    fn sync(&self, _descriptor: i32) -> Result<(), Errno> {
        Ok(())
    }
    /// Called every few milliseconds of a run, and at its end. It need not wait for a slow reader.
    fn flush(&self);
    /// Waits until standard output is written. Fails if some of it was lost and no call has said so.
    fn drain(&self) -> Result<(), Errno> {
        self.flush();
        Ok(())
    }
    /// Shows the buffer of a file to a host that may end the process without the core. Such a host
    /// should write what the buffer holds then.
    fn share_buffer(&self, _descriptor: i32, _buffer: &Arc<Mutex<Vec<u8>>>) {}
    /// Whether the host wants the run to end now, quietly. It is asked as often as the clock is
    /// looked at, and after a sleep or a call that failed, which the host may cut short for that.
    fn is_interrupted(&self) -> bool {
        false
    }
    /// Whether Ctrl-C has come since the last call. A host that has this is no longer
    /// [interrupted](Self::is_interrupted) by it, and fails a waiting read with [`Errno::INTERRUPTED`].
    fn take_ctrl_c(&self) -> bool {
        false
    }
    /// Tells when the time is up, on the clock of [`System::now_ms`]. A read that is still waiting
    /// for input then should fail.
    fn set_deadline(&self, _ms: f64) {}

    fn environment(&self) -> Vec<(String, String)>;
    /// `PYTHONPATH`. It is apart from the other variables, so that a host can tell whether a
    /// program has read those.
    fn python_path(&self) -> Option<String> {
        self.environment().into_iter().find(|(name, _)| name == "PYTHONPATH").map(|it| it.1)
    }
    fn identity(&self, which: Identity) -> u32 {
        match which {
            Identity::Process => 1,
            Identity::Umask => 0o022,
            _ => 0,
        }
    }
    /// Seconds since 1970.
    fn time(&self) -> f64;
    /// The seconds for which this thread has had a processor, if the host knows.
    fn processor_time(&self) -> Option<f64> {
        None
    }
    /// Milliseconds on a clock that never goes back.
    fn now_ms(&self) -> f64;
    fn sleep(&self, seconds: f64);
}

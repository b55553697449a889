//! What a host lends a program: files, streams, the environment and a clock.

/// An error number, with Linux's values on every host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub i32);

impl Errno {
    pub const NOT_FOUND: Errno = Errno(2);
    pub const IO: Errno = Errno(5);
    pub const BAD_DESCRIPTOR: Errno = Errno(9);
    pub const ACCESS: Errno = Errno(13);
    pub const EXISTS: Errno = Errno(17);
    pub const NOT_A_DIRECTORY: Errno = Errno(20);
    pub const IS_A_DIRECTORY: Errno = Errno(21);
    pub const INVALID: Errno = Errno(22);
    pub const TOO_MANY_FILES: Errno = Errno(24);
    pub const NO_SPACE: Errno = Errno(28);
    pub const NOT_SEEKABLE: Errno = Errno(29);
    pub const BROKEN_PIPE: Errno = Errno(32);
    pub const NOT_EMPTY: Errno = Errno(39);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct OpenMode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub create: bool,
    pub exclusive: bool,
    pub truncate: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metadata {
    pub is_directory: bool,
    pub size: u64,
    /// Seconds since 1970.
    pub modified: f64,
}

/// Descriptors 0, 1 and 2 are the standard streams. Methods take `&self` because import time, the
/// running program and the JIT all hold the system at once.
pub trait System {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno>;
    fn metadata(&self, path: &str) -> Result<Metadata, Errno>;
    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno>;
    fn create_directory(&self, path: &str) -> Result<(), Errno>;
    fn remove_directory(&self, path: &str) -> Result<(), Errno>;
    fn remove_file(&self, path: &str) -> Result<(), Errno>;
    fn rename(&self, from: &str, to: &str) -> Result<(), Errno>;
    fn current_directory(&self) -> String;

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno>;
    fn close(&self, descriptor: i32) -> Result<(), Errno>;
    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno>;
    /// Writes all of `bytes`. The standard streams may hold them back until [`System::flush`].
    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno>;
    fn seek(&self, descriptor: i32, to: std::io::SeekFrom) -> Result<u64, Errno>;
    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno>;
    fn is_terminal(&self, descriptor: i32) -> bool;
    /// Called every few milliseconds of a run, and at its end.
    fn flush(&self);
    /// Whether the host wants the run to end now, quietly. It is asked as often as the clock is
    /// looked at, and after a sleep or a call that failed, which the host may cut short for that.
    fn is_interrupted(&self) -> bool {
        false
    }
    /// Tells when the time is up, on the clock of [`System::now_ms`]. A read that is still waiting
    /// for input then should fail.
    fn set_deadline(&self, _ms: f64) {}

    fn environment(&self) -> Vec<(String, String)>;
    /// Apart from the rest, so that a host can tell whether a program has read the environment.
    fn python_path(&self) -> Option<String> {
        self.environment().into_iter().find(|(name, _)| name == "PYTHONPATH").map(|it| it.1)
    }
    /// Seconds since 1970.
    fn time(&self) -> f64;
    /// Milliseconds on a clock that never goes back.
    fn now_ms(&self) -> f64;
    fn sleep(&self, seconds: f64);
}

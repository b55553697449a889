//! The Windows side of the calls in `unix.rs`, as far as Windows has them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::mem::ManuallyDrop;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use kindling_core::{Change, Errno, Identity, Metadata, OpenMode, Status};

pub use std::os::windows::fs::symlink_file as symlink;

/// The path that a [name](kindling_core::names) stands for.
pub fn path_of(name: &str) -> PathBuf {
    name.into()
}

pub fn errno(_: i32) -> Option<Errno> {
    None
}

pub fn inherited() -> Vec<i32> {
    vec![0, 1, 2]
}

pub fn borrow(descriptor: i32) -> ManuallyDrop<File> {
    let handle = match descriptor {
        0 => io::stdin().as_raw_handle(),
        1 => io::stdout().as_raw_handle(),
        _ => io::stderr().as_raw_handle(),
    };
    // SAFETY: the standard streams stay open, and the file is not dropped.
    ManuallyDrop::new(unsafe { File::from_raw_handle(handle) })
}

pub fn open(path: &Path, mode: OpenMode, _: u32) -> io::Result<File> {
    // Unlike POSIX, Rust neither truncates for an appender nor creates for a reader.
    if mode.create || mode.truncate {
        let mut options = File::options();
        options.write(true).truncate(mode.truncate).create(mode.create);
        options.create_new(mode.create && mode.exclusive).open(path)?;
    }
    File::options().read(mode.read).write(mode.write).append(mode.append && mode.write).open(path)
}

pub fn create_directory(path: &Path, _: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn status(it: fs::Metadata) -> Status {
    let age = it.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    let modified = age.unwrap_or_default().as_secs_f64();
    let status = Status::from(Metadata { is_directory: it.is_dir(), size: it.len(), modified });
    if it.is_symlink() { Status { mode: Status::LINK | 0o777, ..status } } else { status }
}

pub fn change_path(path: &Path, _: bool, change: Change) -> io::Result<()> {
    change_file(&File::options().write(true).open(path)?, change)
}

pub fn change_file(file: &File, change: Change) -> io::Result<()> {
    match change {
        Change::Size(size) => file.set_len(size),
        _ => Err(ErrorKind::Unsupported.into()),
    }
}

pub fn check_access(path: &Path, wanted: u32) -> io::Result<()> {
    let is_refused = fs::metadata(path)?.permissions().readonly() && wanted & 2 != 0;
    if is_refused { Err(ErrorKind::PermissionDenied.into()) } else { Ok(()) }
}

pub fn is_ready(_: &File, _: bool, _: Duration) -> bool {
    true
}

pub fn identity(which: Identity) -> u32 {
    if which == Identity::Process { std::process::id() } else { 0 }
}

pub fn processor_time() -> Option<f64> {
    None
}

/// A user's own folders are closed to others by default.
pub fn is_private(_: &fs::Metadata) -> bool {
    true
}

pub fn address_space() -> u64 {
    u64::MAX
}

//! The Unix side of the calls that the standard library does not offer portably.

use std::ffi::{CString, OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{self as unix, DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use kindling_core::{Change, Errno, Identity, OpenMode, Status, names};

pub use std::os::unix::fs::symlink;

/// The path that a [name](kindling_core::names) stands for.
pub fn path_of(name: &str) -> PathBuf {
    OsString::from_vec(names::to_bytes(name)).into()
}

fn checked(status: libc::c_int) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(OsStr::as_bytes(path.as_ref()))?)
}

/// Converts to Linux's error numbers. Other systems share only the oldest ones.
pub fn errno(number: i32) -> Option<Errno> {
    match number {
        _ if cfg!(target_os = "linux") => Some(Errno(number)),
        libc::ELOOP => Some(Errno::LINK_LOOP),
        libc::ENOTEMPTY => Some(Errno::NOT_EMPTY),
        libc::ENAMETOOLONG => Errno::from_name("ENAMETOOLONG"),
        libc::EAGAIN => Errno::from_name("EAGAIN"),
        libc::EDEADLK => Some(Errno::DEADLOCK),
        _ => (number <= libc::ERANGE).then_some(Errno(number)),
    }
}

/// The descriptors that a child process would inherit too. Rust opens its own with `O_CLOEXEC`.
pub fn inherited() -> Vec<i32> {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let listed = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mut all: Vec<i32> = listed.filter(|&number| number > 2).chain(0..=2).collect();
    // SAFETY: `F_GETFD` only reads a descriptor's flags, and fails for one that is not open.
    all.retain(|&number| unsafe { libc::fcntl(number, libc::F_GETFD) } == 0);
    all.sort_unstable();
    all
}

/// An inherited descriptor, which is never closed through the result.
pub fn borrow(descriptor: i32) -> ManuallyDrop<File> {
    // SAFETY: what the process has inherited stays open, and the file is not dropped.
    ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) })
}

pub fn open(path: &Path, mode: OpenMode, permissions: u32) -> io::Result<File> {
    // The options of the standard library refuse some of what POSIX allows.
    let flags = [
        (mode.append, libc::O_APPEND),
        (mode.create, libc::O_CREAT),
        (mode.exclusive, libc::O_EXCL),
        (mode.truncate, libc::O_TRUNC),
    ];
    let flags = flags.into_iter().filter(|it| it.0).fold(libc::O_NOCTTY, |all, it| all | it.1);
    File::options()
        .read(mode.read)
        .write(mode.write)
        .custom_flags(flags)
        .mode(permissions)
        .open(path)
}

pub fn create_directory(path: &Path, permissions: u32) -> io::Result<()> {
    fs::DirBuilder::new().mode(permissions).create(path)
}

pub fn status(it: fs::Metadata) -> Status {
    let time = |seconds, nanoseconds| seconds as f64 + nanoseconds as f64 / 1e9;
    Status {
        mode: it.mode(),
        inode: it.ino(),
        device: it.dev(),
        links: it.nlink(),
        user: it.uid(),
        group: it.gid(),
        size: it.size(),
        accessed: time(it.atime(), it.atime_nsec()),
        modified: time(it.mtime(), it.mtime_nsec()),
        changed: time(it.ctime(), it.ctime_nsec()),
        block_size: it.blksize(),
        blocks: it.blocks(),
        special_device: it.rdev(),
    }
}

fn times(seconds: [f64; 2]) -> [libc::timespec; 2] {
    seconds.map(|it| libc::timespec {
        tv_sec: it.floor() as _,
        tv_nsec: (it.rem_euclid(1.0) * 1e9) as _,
    })
}

pub fn change_path(path: &Path, follows: bool, change: Change) -> io::Result<()> {
    match change {
        Change::Permissions(mode) => fs::set_permissions(path, fs::Permissions::from_mode(mode)),
        Change::Owner(user, group) if follows => unix::chown(path, user, group),
        Change::Owner(user, group) => unix::lchown(path, user, group),
        Change::Size(size) => File::options().write(true).open(path)?.set_len(size),
        Change::Times(accessed, modified) => {
            let (path, times) = (c_path(path)?, times([accessed, modified]));
            // SAFETY: the path ends in a zero, and there are two times.
            checked(unsafe { libc::utimensat(libc::AT_FDCWD, path.as_ptr(), times.as_ptr(), 0) })
        }
    }
}

pub fn change_file(file: &File, change: Change) -> io::Result<()> {
    match change {
        Change::Permissions(mode) => file.set_permissions(fs::Permissions::from_mode(mode)),
        Change::Owner(user, group) => unix::fchown(file, user, group),
        Change::Size(size) => file.set_len(size),
        Change::Times(accessed, modified) => {
            // SAFETY: the file is open, and there are two times.
            checked(unsafe {
                libc::futimens(file.as_raw_fd(), times([accessed, modified]).as_ptr())
            })
        }
    }
}

pub fn check_access(path: &Path, wanted: u32) -> io::Result<()> {
    // SAFETY: the path ends in a zero.
    checked(unsafe { libc::access(c_path(path)?.as_ptr(), wanted as libc::c_int) })
}

/// Whether a read or a write would now go ahead, or fail.
pub fn is_ready(file: &File, to_write: bool, patience: Duration) -> bool {
    let events = if to_write { libc::POLLOUT } else { libc::POLLIN };
    let mut request = libc::pollfd { fd: file.as_raw_fd(), events, revents: 0 };
    // SAFETY: there is one request.
    unsafe { libc::poll(&raw mut request, 1, patience.as_millis() as libc::c_int) > 0 }
}

pub fn identity(which: Identity) -> u32 {
    // SAFETY: none of these takes a pointer or can fail.
    unsafe {
        match which {
            Identity::Process => std::process::id(),
            Identity::Parent => std::os::unix::process::parent_id(),
            Identity::User => libc::getuid(),
            Identity::EffectiveUser => libc::geteuid(),
            Identity::Group => libc::getgid(),
            Identity::EffectiveGroup => libc::getegid(),
            Identity::Umask => {
                // The umask can be read only by setting it. Meanwhile it is the strictest.
                let mask = libc::umask(0o077);
                libc::umask(mask);
                mask as _
            }
        }
    }
}

pub fn processor_time() -> Option<f64> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes one `timespec`.
    checked(unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) }).ok()?;
    Some(time.tv_sec as f64 + time.tv_nsec as f64 / 1e9)
}

/// Whether nobody but the process's user can have written the file or folder.
pub fn is_private(metadata: &fs::Metadata) -> bool {
    metadata.uid() == identity(Identity::EffectiveUser) && metadata.mode() & 0o022 == 0
}

/// The bytes that `ulimit -v` allows.
pub fn address_space() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: it writes one `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
    limit.rlim_cur as _
}

//! The process's own files, streams, environment and clock.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use kindling_core::{Errno, Metadata, OpenMode, System};

use crate::stdout;

/// The first descriptor that is no standard stream.
const FIRST_FILE: i32 = 3;

/// More than any source or built file has, and less than a device without end would give.
const LARGEST_FILE: u64 = 1 << 30;
const FILE_TOO_LARGE: Errno = Errno(27);

/// Something that a program is about to do, at import time or at run time.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Access<'a> {
    /// It reads a file, which need not exist.
    Read(&'a str),
    /// It asks what a path is.
    Status(&'a str),
    /// It lists a folder.
    List(&'a str),
    /// It writes, makes or removes a file or a folder.
    Change(&'a str),
    /// It has opened or closed a file, and now has so many open.
    OpenFiles(usize),
    /// It reads the environment.
    Environment,
    /// It asks whether a standard stream is a terminal.
    Terminal(i32),
    /// It reads its input.
    Stdin,
    /// These bytes are written to stderr.
    Stderr(&'a [u8]),
}

pub(crate) trait Listener {
    fn access(&self, access: Access);
    fn is_interrupted(&self) -> bool;
}

/// The process's own files, streams, environment and clock.
///
/// Standard output is buffered, and flushed within milliseconds whatever the program does.
pub struct NativeSystem {
    files: RefCell<Vec<Option<File>>>,
    epoch: Instant,
    listener: Option<Rc<dyn Listener>>,
}

impl Default for NativeSystem {
    fn default() -> NativeSystem {
        NativeSystem { files: RefCell::default(), epoch: Instant::now(), listener: None }
    }
}

impl NativeSystem {
    pub(crate) fn with_listener(listener: Rc<dyn Listener>) -> NativeSystem {
        NativeSystem { listener: Some(listener), ..NativeSystem::default() }
    }

    fn tell(&self, access: Access) {
        self.listener.as_ref().inspect(|listener| listener.access(access));
    }

    fn tell_open_files(&self) {
        self.tell(Access::OpenFiles(self.files.borrow().iter().flatten().count()));
    }

    fn with_slot<T>(
        &self,
        descriptor: i32,
        act: impl FnOnce(&mut Option<File>) -> Option<T>,
    ) -> Result<T, Errno> {
        let index = usize::try_from(descriptor.saturating_sub(FIRST_FILE)).ok();
        let mut files = self.files.borrow_mut();
        index.and_then(|index| act(files.get_mut(index)?)).ok_or(Errno::BAD_DESCRIPTOR)
    }

    fn with_file<T>(
        &self,
        descriptor: i32,
        act: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T, Errno> {
        self.with_slot(descriptor, |slot| slot.as_mut().map(act))?.map_err(errno)
    }
}

fn is_standard(descriptor: i32) -> bool {
    (0..FIRST_FILE).contains(&descriptor)
}

fn errno(error: io::Error) -> Errno {
    if let Some(number) = error.raw_os_error().filter(|_| cfg!(target_os = "linux")) {
        return Errno(number);
    }
    match error.kind() {
        ErrorKind::NotFound => Errno::NOT_FOUND,
        ErrorKind::PermissionDenied => Errno::ACCESS,
        ErrorKind::AlreadyExists => Errno::EXISTS,
        ErrorKind::NotADirectory => Errno::NOT_A_DIRECTORY,
        ErrorKind::IsADirectory => Errno::IS_A_DIRECTORY,
        ErrorKind::InvalidInput => Errno::INVALID,
        ErrorKind::NotSeekable => Errno::NOT_SEEKABLE,
        ErrorKind::BrokenPipe => Errno::BROKEN_PIPE,
        ErrorKind::DirectoryNotEmpty => Errno::NOT_EMPTY,
        _ => Errno::IO,
    }
}

fn seconds_since_1970(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

fn plain_metadata(metadata: fs::Metadata) -> Metadata {
    let modified = metadata.modified().map_or(0.0, seconds_since_1970);
    Metadata { is_directory: metadata.is_dir(), size: metadata.len(), modified }
}

impl System for NativeSystem {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        self.tell(Access::Read(path));
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|it| it.take(LARGEST_FILE).read_to_end(&mut bytes));
        if read.map_err(errno)? as u64 == LARGEST_FILE { Err(FILE_TOO_LARGE) } else { Ok(bytes) }
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        self.tell(Access::Status(path));
        fs::metadata(path).map(plain_metadata).map_err(errno)
    }

    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno> {
        self.tell(Access::List(path));
        let entries = fs::read_dir(path).map_err(errno)?;
        let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<io::Result<Vec<_>>>().map_err(errno)?;
        names.sort();
        Ok(names)
    }

    fn create_directory(&self, path: &str) -> Result<(), Errno> {
        self.tell(Access::Change(path));
        fs::create_dir(path).map_err(errno)
    }

    fn remove_directory(&self, path: &str) -> Result<(), Errno> {
        self.tell(Access::Change(path));
        fs::remove_dir(path).map_err(errno)
    }

    fn remove_file(&self, path: &str) -> Result<(), Errno> {
        self.tell(Access::Change(path));
        fs::remove_file(path).map_err(errno)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), Errno> {
        self.tell(Access::Change(from));
        self.tell(Access::Change(to));
        fs::rename(from, to).map_err(errno)
    }

    fn current_directory(&self) -> String {
        std::env::current_dir().map_or_else(|_| ".".into(), |path| path.to_string_lossy().into())
    }

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno> {
        // Unlike POSIX, Rust neither truncates for an appender nor creates for a reader.
        let changes = mode.create || mode.truncate;
        if changes || mode.write {
            self.tell(Access::Change(path));
        } else {
            // A descriptor gives the file's status too.
            self.tell(Access::Status(path));
            self.tell(Access::Read(path));
        }
        let mut options = File::options();
        options.write(mode.write || changes).truncate(mode.truncate);
        options.create(mode.create).create_new(mode.create && mode.exclusive);
        if changes && (mode.append || !mode.write) {
            options.open(path).map_err(errno)?;
            options = File::options();
            options.write(mode.write);
        }
        let file = options.read(mode.read).append(mode.append && mode.write).open(path);
        let file = Some(file.map_err(errno)?);

        let mut files = self.files.borrow_mut();
        let index = files.iter().position(Option::is_none).unwrap_or_else(|| {
            files.push(None);
            files.len() - 1
        });
        files[index] = file;
        drop(files);
        self.tell_open_files();
        Ok(FIRST_FILE + index as i32)
    }

    fn close(&self, descriptor: i32) -> Result<(), Errno> {
        if is_standard(descriptor) {
            return Ok(());
        }
        self.with_slot(descriptor, Option::take).map(|_| self.tell_open_files())
    }

    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        if descriptor == 0 {
            self.tell(Access::Stdin);
            stdout::flush();
            return io::stdin().read(buffer).map_err(errno);
        }
        self.with_file(descriptor, |file| file.read(buffer))
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        match descriptor {
            1 => stdout::write(bytes).map_err(errno),
            2 => {
                self.tell(Access::Stderr(bytes));
                stdout::flush();
                io::stderr().write_all(bytes).map_err(errno)
            }
            _ => self.with_file(descriptor, |file| file.write_all(bytes)),
        }
    }

    fn seek(&self, descriptor: i32, to: SeekFrom) -> Result<u64, Errno> {
        if is_standard(descriptor) {
            return Err(Errno::NOT_SEEKABLE);
        }
        self.with_file(descriptor, |file| file.seek(to))
    }

    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno> {
        if is_standard(descriptor) {
            return Ok(Metadata::default());
        }
        self.with_file(descriptor, |file| file.metadata()).map(plain_metadata)
    }

    fn is_terminal(&self, descriptor: i32) -> bool {
        if is_standard(descriptor) {
            self.tell(Access::Terminal(descriptor));
        }
        match descriptor {
            0 => io::stdin().is_terminal(),
            1 => io::stdout().is_terminal(),
            2 => io::stderr().is_terminal(),
            _ => self.with_file(descriptor, |file| Ok(file.is_terminal())).unwrap_or(false),
        }
    }

    fn flush(&self) {
        stdout::flush();
    }

    fn is_interrupted(&self) -> bool {
        self.listener.as_ref().is_some_and(|listener| listener.is_interrupted())
    }

    fn python_path(&self) -> Option<String> {
        std::env::var_os("PYTHONPATH").map(|value| value.to_string_lossy().into_owned())
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.tell(Access::Environment);
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    fn time(&self) -> f64 {
        seconds_since_1970(SystemTime::now())
    }

    fn now_ms(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64() * 1000.0
    }

    fn sleep(&self, seconds: f64) {
        std::thread::sleep(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    }
}

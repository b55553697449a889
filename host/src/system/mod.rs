//! The process's own files, streams, environment and clock.

mod access;
pub mod buffers;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub mod platform;
pub mod stdout;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use kindling_core::{Change, Errno, Identity, Metadata, OpenMode, Status, Subject, System, names};

pub use access::Access;
pub(crate) use access::Listener;
use platform::path_of;

/// The cap on a source or built file, so that reading an endless device fails.
const LARGEST_FILE: u64 = 1 << 30;
/// How often a blocking call checks whether the run should end.
const GLANCE: Duration = Duration::from_millis(50);
/// After the timeout: how long a write may still wait for room, and how long finished output may
/// wait for its reader.
const WRITE_PATIENCE: Duration = Duration::from_secs(1);
const DRAIN_PATIENCE: Duration = Duration::from_secs(10);

struct OpenedFile {
    file: Arc<File>,
    path: String,
    /// Whether a read may block, as it may on anything but a regular file.
    can_wait: bool,
}

/// The process's own files, streams, environment and clock.
///
/// Standard output is buffered, and flushed within milliseconds whatever the program does.
pub struct NativeSystem {
    inherited: Vec<i32>,
    /// The files that the program opened. Their numbers follow the inherited descriptors, and are
    /// not the process's own.
    opened: RefCell<BTreeMap<i32, OpenedFile>>,
    /// Copies of inherited descriptors that have a buffered file.
    copies: RefCell<BTreeMap<i32, Arc<File>>>,
    epoch: Instant,
    deadline: Cell<Option<Instant>>,
    drain_patience: Cell<Duration>,
    listener: Option<Rc<dyn Listener>>,
}

impl Default for NativeSystem {
    fn default() -> NativeSystem {
        NativeSystem {
            inherited: platform::inherited(),
            opened: RefCell::default(),
            copies: RefCell::default(),
            epoch: Instant::now(),
            deadline: Cell::default(),
            drain_patience: Cell::new(DRAIN_PATIENCE),
            listener: None,
        }
    }
}

impl NativeSystem {
    pub(crate) fn with_listener(listener: Rc<dyn Listener>) -> NativeSystem {
        NativeSystem { listener: Some(listener), ..NativeSystem::default() }
    }

    fn tell(&self, access: Access) {
        self.listener.as_ref().inspect(|listener| listener.access(access));
    }

    /// Reports an access to the listener, and returns the native path.
    fn told<'a>(&self, access: fn(&'a str) -> Access<'a>, path: &'a str) -> std::path::PathBuf {
        self.tell(access(path));
        path_of(path)
    }

    fn with_file<T>(
        &self,
        descriptor: i32,
        act: impl FnOnce(&File) -> io::Result<T>,
    ) -> Result<T, Errno> {
        match self.opened.borrow().get(&descriptor) {
            Some(opened) => act(&opened.file).map_err(errno),
            None if self.inherited.contains(&descriptor) => {
                self.tell(if descriptor == 0 { Access::Stdin } else { Access::Volatile });
                act(&platform::borrow(descriptor)).map_err(errno)
            }
            None => Err(Errno::BAD_DESCRIPTOR),
        }
    }

    /// Calls `tell` with the path that a descriptor was opened by.
    fn tell_of(&self, descriptor: i32, tell: impl FnOnce(&str)) {
        self.opened.borrow().get(&descriptor).inspect(|opened| tell(&opened.path));
    }

    fn look_at(&self, subject: Subject, tell: impl Fn(&str)) -> Result<Status, Errno> {
        match subject {
            Subject::Path(path) | Subject::Link(path) => {
                tell(path);
                let follows = matches!(subject, Subject::Path(_));
                let look = if follows { fs::metadata } else { fs::symlink_metadata };
                look(path_of(path)).map_err(errno)
            }
            Subject::Descriptor(descriptor) => {
                self.tell_of(descriptor, tell);
                self.with_file(descriptor, File::metadata)
            }
        }
        .map(platform::status)
    }

    fn await_input(&self, file: &File) -> io::Result<()> {
        while !platform::is_ready(file, false, GLANCE) {
            if self.is_interrupted() || self.deadline.get().is_some_and(|it| it <= Instant::now()) {
                return Err(ErrorKind::TimedOut.into());
            } else if self.has_ctrl_c() {
                return Err(ErrorKind::Interrupted.into());
            }
        }
        Ok(())
    }

    fn ctrl_c(&self) -> Option<&crate::CtrlC> {
        self.listener.as_ref()?.ctrl_c()
    }

    fn has_ctrl_c(&self) -> bool {
        self.ctrl_c().is_some_and(crate::CtrlC::is_pending)
    }

    fn after_deadline(&self, patience: Duration) -> Option<Instant> {
        self.deadline.get()?.checked_add(patience)
    }
}

/// Writes all of `bytes`, also to a descriptor that somebody has made non-blocking.
pub fn write_all(mut file: &File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match file.write(bytes) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => bytes = &bytes[count..],
            Err(error) if is_passing(&error) => _ = platform::is_ready(file, true, GLANCE),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn errno(error: io::Error) -> Errno {
    error.raw_os_error().and_then(platform::errno).unwrap_or(match error.kind() {
        ErrorKind::NotFound => Errno::NOT_FOUND,
        ErrorKind::PermissionDenied => Errno::ACCESS,
        ErrorKind::AlreadyExists => Errno::EXISTS,
        ErrorKind::NotADirectory => Errno::NOT_A_DIRECTORY,
        ErrorKind::IsADirectory => Errno::IS_A_DIRECTORY,
        ErrorKind::InvalidInput => Errno::INVALID,
        ErrorKind::NotSeekable => Errno::NOT_SEEKABLE,
        ErrorKind::BrokenPipe => Errno::BROKEN_PIPE,
        ErrorKind::DirectoryNotEmpty => Errno::NOT_EMPTY,
        ErrorKind::StorageFull => Errno::NO_SPACE,
        ErrorKind::Interrupted => Errno::INTERRUPTED,
        ErrorKind::TimedOut => Errno::TIMED_OUT,
        ErrorKind::Unsupported => Errno::UNSUPPORTED,
        _ => Errno::IO,
    })
}

fn name_of(text: impl AsRef<OsStr>) -> String {
    names::to_text(text.as_ref().as_encoded_bytes())
}

impl System for NativeSystem {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        let (file, mut bytes) = (File::open(self.told(Access::Read, path)), Vec::new());
        let count =
            file.and_then(|it| it.take(LARGEST_FILE).read_to_end(&mut bytes)).map_err(errno)?;
        if count as u64 == LARGEST_FILE { Err(Errno::FILE_TOO_LARGE) } else { Ok(bytes) }
    }

    /// The core asks this only to tell a folder from a file.
    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        self.look_at(Subject::Path(path), |path| self.tell(Access::Status(path)))
            .map(Metadata::from)
    }

    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno> {
        self.status(Subject::Descriptor(descriptor)).map(Metadata::from)
    }

    fn status(&self, subject: Subject) -> Result<Status, Errno> {
        self.look_at(subject, |path| self.tell(Access::Details(path)))
    }

    fn kind(&self, subject: Subject) -> Result<u32, Errno> {
        self.look_at(subject, |path| self.tell(Access::Status(path))).map(|status| status.kind())
    }

    fn change(&self, subject: Subject, change: Change) -> Result<(), Errno> {
        match subject {
            Subject::Path(path) | Subject::Link(path) => {
                let follows = matches!(subject, Subject::Path(_));
                platform::change_path(&self.told(Access::Change, path), follows, change)
                    .map_err(errno)
            }
            Subject::Descriptor(descriptor) => {
                self.tell_of(descriptor, |path| self.tell(Access::Change(path)));
                self.with_file(descriptor, |file| platform::change_file(file, change))
            }
        }
    }

    fn check_access(&self, path: &str, wanted: u32) -> Result<(), Errno> {
        platform::check_access(&self.told(Access::Details, path), wanted).map_err(errno)
    }

    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno> {
        let entries = fs::read_dir(self.told(Access::List, path)).map_err(errno)?;
        let names = entries.map(|entry| Ok(name_of(entry?.file_name())));
        let mut names = names.collect::<io::Result<Vec<_>>>().map_err(errno)?;
        names.sort();
        Ok(names)
    }

    fn create_directory(&self, path: &str) -> Result<(), Errno> {
        self.create_directory_with(path, 0o777)
    }

    fn create_directory_with(&self, path: &str, permissions: u32) -> Result<(), Errno> {
        platform::create_directory(&self.told(Access::Change, path), permissions).map_err(errno)
    }

    fn remove_directory(&self, path: &str) -> Result<(), Errno> {
        fs::remove_dir(self.told(Access::Change, path)).map_err(errno)
    }

    fn remove_file(&self, path: &str) -> Result<(), Errno> {
        fs::remove_file(self.told(Access::Change, path)).map_err(errno)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), Errno> {
        fs::rename(self.told(Access::Change, from), self.told(Access::Change, to)).map_err(errno)
    }

    fn create_link(&self, target: &str, path: &str, is_symbolic: bool) -> Result<(), Errno> {
        let link = if is_symbolic { platform::symlink } else { fs::hard_link };
        link(path_of(target), self.told(Access::Change, path)).map_err(errno)
    }

    fn read_link(&self, path: &str) -> Result<String, Errno> {
        fs::read_link(self.told(Access::Status, path)).map(name_of).map_err(errno)
    }

    fn real_path(&self, path: &str) -> Result<String, Errno> {
        fs::canonicalize(self.told(Access::Status, path)).map(name_of).map_err(errno)
    }

    fn current_directory(&self) -> String {
        std::env::current_dir().map_or_else(|_| ".".into(), name_of)
    }

    fn inherited(&self) -> Vec<i32> {
        self.inherited.clone()
    }

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno> {
        self.open_with(path, mode, 0o666)
    }

    fn open_with(&self, path: &str, mode: OpenMode, permissions: u32) -> Result<i32, Errno> {
        let access =
            if mode.create || mode.truncate || mode.write { Access::Change } else { Access::Read };
        let file = platform::open(&self.told(access, path), mode, permissions).map_err(errno)?;
        let can_wait = !file.metadata().is_ok_and(|it| it.is_file());

        let mut opened = self.opened.borrow_mut();
        let highest = opened.keys().next_back().or(self.inherited.last());
        let descriptor =
            highest.map_or(2, |&it| it.max(2)).checked_add(1).ok_or(Errno::TOO_MANY_FILES)?;
        opened.insert(
            descriptor,
            OpenedFile { file: Arc::new(file), path: path.to_owned(), can_wait },
        );
        self.tell(Access::OpenFiles(opened.len()));
        Ok(descriptor)
    }

    fn close(&self, descriptor: i32) -> Result<(), Errno> {
        if self.inherited.contains(&descriptor) {
            self.copies.borrow_mut().remove(&descriptor);
            self.tell(Access::Release(descriptor));
            return Ok(());
        }
        self.opened.borrow_mut().remove(&descriptor).ok_or(Errno::BAD_DESCRIPTOR)?;
        self.tell(Access::OpenFiles(self.opened.borrow().len()));
        Ok(())
    }

    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        let can_wait = self.opened.borrow().get(&descriptor).is_none_or(|it| it.can_wait);
        self.with_file(descriptor, |mut file| {
            // A read of nothing fails at once if the file is not open for reading.
            if can_wait && !platform::is_ready(file, false, Duration::ZERO) {
                _ = file.read(&mut [])?;
                if !buffer.is_empty() {
                    self.await_input(file)?;
                }
            }
            loop {
                match file.read(buffer) {
                    Err(error) if is_passing(&error) => self.await_input(file)?,
                    outcome => return outcome,
                }
            }
        })
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        match descriptor {
            1 => stdout::write(bytes, self.after_deadline(WRITE_PATIENCE))
                .map_err(errno)
                .inspect_err(|&it| {
                    if it == Errno::TIMED_OUT {
                        self.drain_patience.set(WRITE_PATIENCE);
                    }
                }),
            2 => {
                self.tell(Access::Stderr(bytes));
                write_all(&platform::borrow(2), bytes).map_err(errno)
            }
            _ => self.with_file(descriptor, |file| write_all(file, bytes)),
        }
    }

    fn seek(&self, descriptor: i32, to: SeekFrom) -> Result<u64, Errno> {
        self.with_file(descriptor, |mut file| file.seek(to))
    }

    fn is_terminal(&self, descriptor: i32) -> bool {
        if self.inherited.contains(&descriptor) {
            self.tell(Access::Terminal(descriptor));
            return platform::borrow(descriptor).is_terminal();
        }
        self.with_file(descriptor, |file| Ok(file.is_terminal())).unwrap_or(false)
    }

    fn sync(&self, descriptor: i32) -> Result<(), Errno> {
        self.with_file(descriptor, File::sync_all)
    }

    fn flush(&self) {
        // With a deadline, the program must not wait here for a slow reader: the flusher does that.
        if self.deadline.get().is_none() {
            stdout::flush();
        }
    }

    fn drain(&self) -> Result<(), Errno> {
        stdout::drain(self.after_deadline(self.drain_patience.get())).map_err(errno)
    }

    fn share_buffer(&self, descriptor: i32, buffer: &Arc<Mutex<Vec<u8>>>) {
        if let Some(opened) = self.opened.borrow().get(&descriptor) {
            buffers::share(&opened.file, buffer);
        } else if let Ok(copy) = self.with_file(descriptor, File::try_clone) {
            buffers::share(
                self.copies.borrow_mut().entry(descriptor).or_insert(copy.into()),
                buffer,
            );
        }
    }

    fn is_interrupted(&self) -> bool {
        self.listener.as_ref().is_some_and(|listener| listener.is_interrupted())
    }

    fn take_ctrl_c(&self) -> bool {
        self.ctrl_c().is_some_and(crate::CtrlC::take)
    }

    fn set_deadline(&self, ms: f64) {
        let span = Duration::try_from_secs_f64(ms / 1000.0).ok();
        self.deadline.set(span.and_then(|span| self.epoch.checked_add(span)));
    }

    fn python_path(&self) -> Option<String> {
        std::env::var_os("PYTHONPATH").map(name_of)
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.tell(Access::Environment);
        std::env::vars_os().map(|(name, value)| (name_of(name), name_of(value))).collect()
    }

    fn identity(&self, which: Identity) -> u32 {
        self.tell(Access::Volatile);
        platform::identity(which)
    }

    fn time(&self) -> f64 {
        self.tell(Access::Volatile);
        SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64()
    }

    fn processor_time(&self) -> Option<f64> {
        self.tell(Access::Volatile);
        platform::processor_time()
    }

    fn now_ms(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64() * 1000.0
    }

    fn sleep(&self, seconds: f64) {
        let (started, span) =
            (Instant::now(), Duration::try_from_secs_f64(seconds).unwrap_or_default());
        while let Some(left) = span
            .checked_sub(started.elapsed())
            .filter(|_| !self.is_interrupted() && !self.has_ctrl_c())
        {
            std::thread::sleep(left.min(GLANCE));
        }
    }
}

//! A system that has only what it was given.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use kindling_core::{Errno, Metadata, OpenMode, System};

const MOST_OPEN: usize = 1024;
/// How soon a sleep notices an interruption.
const NAP: Duration = Duration::from_millis(10);

/// By default it has no file and no variable, its input is empty, and its output goes nowhere. Its
/// files can only be read, and its current folder is `/`. It shows the real time.
pub struct Sandbox {
    /// By their absolute paths.
    files: BTreeMap<String, Rc<[u8]>>,
    environment: BTreeMap<String, String>,
    stdin: RefCell<Box<dyn Read>>,
    outputs: [RefCell<Box<dyn Write>>; 2],
    interruption: Arc<AtomicBool>,
    open: RefCell<BTreeMap<i32, Cursor<Rc<[u8]>>>>,
    started: Instant,
}

impl Default for Sandbox {
    fn default() -> Sandbox {
        let (files, environment, interruption, open) = Default::default();
        let stdin = RefCell::new(Box::new(io::empty()) as _);
        let outputs = [(); 2].map(|()| RefCell::new(Box::new(io::sink()) as _));
        Sandbox { files, environment, stdin, outputs, interruption, open, started: Instant::now() }
    }
}

impl Sandbox {
    /// The default.
    pub fn new() -> Sandbox {
        Sandbox::default()
    }

    /// Adds a file, with the folders that it is in.
    pub fn file(mut self, path: &str, content: impl AsRef<[u8]>) -> Sandbox {
        self.files.insert(absolute(path), content.as_ref().into());
        self
    }

    /// Adds an environment variable.
    pub fn env(mut self, name: &str, value: &str) -> Sandbox {
        self.environment.insert(name.into(), value.into());
        self
    }

    /// Where the program reads its input from.
    pub fn stdin(self, input: impl Read + 'static) -> Sandbox {
        *self.stdin.borrow_mut() = Box::new(input);
        self
    }

    /// Where its output goes. It is flushed at the end of each call.
    pub fn stdout(self, output: impl Write + 'static) -> Sandbox {
        *self.outputs[0].borrow_mut() = Box::new(output);
        self
    }

    /// The same for its errors.
    pub fn stderr(self, output: impl Write + 'static) -> Sandbox {
        *self.outputs[1].borrow_mut() = Box::new(output);
        self
    }

    /// A call that finds this flag set, by any thread, ends the VM.
    pub fn interrupted_by(self, interruption: Arc<AtomicBool>) -> Sandbox {
        Sandbox { interruption, ..self }
    }

    /// The names in a folder. There are none if it does not exist, or is the root of no file.
    fn names(&self, folder: &str) -> BTreeSet<&str> {
        let prefix = absolute(folder) + "/";
        let inside = self.files.range(prefix.clone()..).map_while(|it| it.0.strip_prefix(&prefix));
        inside.filter_map(|rest| rest.split('/').next()).collect()
    }

    fn content(&self, path: &str) -> Result<Rc<[u8]>, Errno> {
        self.metadata(path)?;
        self.files.get(&absolute(path)).cloned().ok_or(Errno::IS_A_DIRECTORY)
    }

    fn with_file<T>(
        &self,
        descriptor: i32,
        work: impl FnOnce(&mut Cursor<Rc<[u8]>>) -> io::Result<T>,
    ) -> Result<T, Errno> {
        let mut open = self.open.borrow_mut();
        work(open.get_mut(&descriptor).ok_or(Errno::BAD_DESCRIPTOR)?).or(Err(Errno::INVALID))
    }
}

/// With no `.`, `..` or last slash, so the root is empty.
fn absolute(path: &str) -> String {
    let mut names = vec![""];
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." { names.truncate(1.max(names.len() - 1)) } else { names.push(name) }
    }
    names.join("/")
}

impl System for Sandbox {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        self.content(path).map(|content| content.to_vec())
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        let (whole, plain) = (absolute(path), Metadata::default());
        match self.files.get(&whole) {
            Some(content) => Ok(Metadata { size: content.len() as u64, ..plain }),
            None if path.is_empty() => Err(Errno::NOT_FOUND),
            None if whole.is_empty() || !self.names(path).is_empty() => {
                Ok(Metadata { is_directory: true, ..plain })
            }
            None => Err(Errno::NOT_FOUND),
        }
    }

    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno> {
        let names = || self.names(path).into_iter().map(String::from).collect();
        self.metadata(path)?.is_directory.then(names).ok_or(Errno::NOT_A_DIRECTORY)
    }

    fn create_directory(&self, _: &str) -> Result<(), Errno> {
        Err(Errno::ACCESS)
    }

    fn remove_directory(&self, path: &str) -> Result<(), Errno> {
        self.remove_file(path)
    }

    fn remove_file(&self, path: &str) -> Result<(), Errno> {
        self.metadata(path).and(Err(Errno::ACCESS))
    }

    fn rename(&self, from: &str, _: &str) -> Result<(), Errno> {
        self.remove_file(from)
    }

    fn current_directory(&self) -> String {
        "/".into()
    }

    fn real_path(&self, path: &str) -> Result<String, Errno> {
        let whole = self.metadata(path).map(|_| absolute(path))?;
        Ok(if whole.is_empty() { self.current_directory() } else { whole })
    }

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno> {
        if mode.write || mode.create || mode.truncate {
            return Err(Errno::ACCESS);
        }
        let (content, mut open) = (self.content(path)?, self.open.borrow_mut());
        let free = (3..).take(MOST_OPEN).find(|it| !open.contains_key(it));
        free.inspect(|&it| _ = open.insert(it, Cursor::new(content))).ok_or(Errno::TOO_MANY_FILES)
    }

    fn close(&self, descriptor: i32) -> Result<(), Errno> {
        self.open.borrow_mut().remove(&descriptor);
        Ok(())
    }

    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        match descriptor {
            0 => self.stdin.borrow_mut().read(buffer).or(Err(Errno::IO)),
            _ => self.with_file(descriptor, |file| file.read(buffer)),
        }
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        let (1 | 2) = descriptor else { return Err(Errno::BAD_DESCRIPTOR) };
        self.outputs[descriptor as usize - 1].borrow_mut().write_all(bytes).or(Err(Errno::IO))
    }

    fn seek(&self, descriptor: i32, to: SeekFrom) -> Result<u64, Errno> {
        match descriptor {
            0..3 => Err(Errno::NOT_SEEKABLE),
            _ => self.with_file(descriptor, |file| file.seek(to)),
        }
    }

    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno> {
        let size = match descriptor {
            0..3 => 0,
            _ => self.with_file(descriptor, |file| Ok(file.get_ref().len() as u64))?,
        };
        Ok(Metadata { size, ..Metadata::default() })
    }

    fn is_terminal(&self, _: i32) -> bool {
        false
    }

    fn flush(&self) {
        // The next write tells the program of a failure.
        self.outputs.iter().for_each(|output| _ = output.borrow_mut().flush());
    }

    fn is_interrupted(&self) -> bool {
        self.interruption.load(Ordering::Relaxed)
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.environment.clone().into_iter().collect()
    }

    fn time(&self) -> f64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
    }

    fn now_ms(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    fn sleep(&self, seconds: f64) {
        let end = Instant::now() + Duration::from_secs_f64(seconds);
        while let Some(left) = end.checked_duration_since(Instant::now())
            && !self.is_interrupted()
        {
            std::thread::sleep(left.min(NAP));
        }
    }
}

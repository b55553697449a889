//! The system that the editor's programs get: its buffers over the disk, all read-only, and no streams.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::SeekFrom;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kindling::{NativeSystem, Sandbox, path_of};
use kindling_core::{Errno, Metadata, OpenMode, System, names};

pub type Text = Arc<[u8]>;
/// The open documents, by [`key_of`] their paths.
pub type Buffers = BTreeMap<PathBuf, Text>;

/// The one path of a file, by whichever it is reached. The file need not exist.
pub fn key_of(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let by_folder = || Some(key_of(whole.parent()?).join(whole.file_name()?));
    fs::canonicalize(&whole).ok().or_else(by_folder).unwrap_or(whole)
}

/// A path as the core spells it.
pub fn name_of(path: &Path) -> String {
    names::to_text(path.as_os_str().as_encoded_bytes())
}

/// Only a regular file is read: a pipe may block, and `/dev/stdin` has the editor's messages.
fn content(buffers: &Buffers, key: &Path) -> Result<Text, Errno> {
    if let Some(text) = buffers.get(key) {
        return Ok(text.clone());
    }
    if fs::metadata(key).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Err(Errno::ACCESS);
    }
    NativeSystem::default().read_file(&name_of(key)).map(Text::from)
}

/// Each file that a program has read or looked for, with what it found.
#[derive(Clone, Default)]
pub struct Reads(BTreeMap<PathBuf, Option<Text>>);

impl Reads {
    pub fn text(&self, key: &Path) -> Option<&[u8]> {
        self.0.get(key)?.as_deref()
    }

    pub fn found(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(|(_, text)| text.is_some()).map(|(key, _)| key)
    }

    /// Whether the program would find the same again.
    pub fn are_current(&self, buffers: &Buffers) -> bool {
        self.0.iter().all(|(key, text)| content(buffers, key).ok() == *text)
    }
}

pub struct Overlay {
    buffers: Buffers,
    disk: NativeSystem,
    /// It has the streams, the clock, and a copy of each file that is opened.
    sandbox: RefCell<Sandbox>,
    pub reads: RefCell<Reads>,
}

impl Overlay {
    pub fn new(buffers: Buffers, interruption: Arc<AtomicBool>) -> Overlay {
        let sandbox = Sandbox::new().interrupted_by(interruption).into();
        Overlay { buffers, disk: NativeSystem::default(), sandbox, reads: RefCell::default() }
    }
}

impl System for Overlay {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        let key = key_of(&path_of(path));
        let text = content(&self.buffers, &key);
        self.reads.borrow_mut().0.insert(key, text.clone().ok());
        text.map(|text| text.to_vec())
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        let key = key_of(&path_of(path));
        let Some(text) = self.buffers.get(&key) else {
            let note_absence = |_: &Errno| _ = self.reads.borrow_mut().0.insert(key, None);
            return self.disk.metadata(path).inspect_err(note_absence);
        };
        Ok(Metadata { size: text.len() as u64, ..Metadata::default() })
    }

    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno> {
        let (mut names, folder) = (self.disk.list_directory(path)?, key_of(&path_of(path)));
        let unsaved = self.buffers.keys().filter(|key| key.parent() == Some(&folder));
        names.extend(unsaved.filter_map(|key| Some(name_of(key.file_name()?.as_ref()))));
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn create_directory(&self, _: &str) -> Result<(), Errno> {
        Err(Errno::ACCESS)
    }

    fn remove_directory(&self, _: &str) -> Result<(), Errno> {
        Err(Errno::ACCESS)
    }

    fn remove_file(&self, _: &str) -> Result<(), Errno> {
        Err(Errno::ACCESS)
    }

    fn rename(&self, _: &str, _: &str) -> Result<(), Errno> {
        Err(Errno::ACCESS)
    }

    fn current_directory(&self) -> String {
        self.disk.current_directory()
    }

    fn real_path(&self, path: &str) -> Result<String, Errno> {
        self.metadata(path).map(|_| name_of(&key_of(&path_of(path))))
    }

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno> {
        if mode.write || mode.create || mode.truncate {
            return Err(Errno::ACCESS);
        }
        let content = self.read_file(path)?;
        self.sandbox.replace(self.sandbox.take().file(path, content));
        self.sandbox.borrow().open(path, mode)
    }

    fn close(&self, descriptor: i32) -> Result<(), Errno> {
        self.sandbox.borrow().close(descriptor)
    }

    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        self.sandbox.borrow().read(descriptor, buffer)
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        self.sandbox.borrow().write(descriptor, bytes)
    }

    fn seek(&self, descriptor: i32, to: SeekFrom) -> Result<u64, Errno> {
        self.sandbox.borrow().seek(descriptor, to)
    }

    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno> {
        self.sandbox.borrow().descriptor_metadata(descriptor)
    }

    fn is_terminal(&self, _: i32) -> bool {
        false
    }

    fn flush(&self) {}

    fn is_interrupted(&self) -> bool {
        self.sandbox.borrow().is_interrupted()
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.disk.environment()
    }

    fn time(&self) -> f64 {
        self.disk.time()
    }

    fn now_ms(&self) -> f64 {
        self.disk.now_ms()
    }

    fn sleep(&self, seconds: f64) {
        self.sandbox.borrow().sleep(seconds);
    }
}

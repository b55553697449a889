//! Files and a clock for the tests of other crates.

use std::cell::{Cell, RefCell};
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use crate::{Errno, Metadata, OpenMode, System};

/// The contents of the programs in a folder of the repository, in order.
pub fn python_files(folder: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(folder);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "py"));
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

/// Files that can be read, a stream for descriptor 2, and a clock that each look advances.
#[derive(Default)]
pub struct Files {
    texts: Vec<(String, String)>,
    pub errors: RefCell<Vec<u8>>,
    clock: Cell<f64>,
    /// The one file that is open, as descriptor 3.
    open: RefCell<Cursor<Vec<u8>>>,
}

impl Files {
    pub fn new(texts: &[(&str, &str)]) -> Rc<Files> {
        let texts = texts.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        Rc::new(Files { texts, ..Files::default() })
    }
}

macro_rules! refused {
    ($($method:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $(_: $parameter),*) -> Result<$result, Errno> {
            Err(Errno::ACCESS)
        }
    )*};
}

impl System for Files {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        let found = self.texts.iter().find(|(name, _)| name == path);
        found.map(|(_, text)| text.clone().into_bytes()).ok_or(Errno::NOT_FOUND)
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        if self.texts.iter().any(|(name, _)| name.starts_with(&format!("{path}/"))) {
            return Ok(Metadata { is_directory: true, ..Metadata::default() });
        }
        Ok(Metadata { size: self.read_file(path)?.len() as u64, ..Metadata::default() })
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        let append = || self.errors.borrow_mut().extend(bytes);
        (descriptor == 2).then(append).ok_or(Errno::BAD_DESCRIPTOR)
    }

    fn open(&self, path: &str, _: OpenMode) -> Result<i32, Errno> {
        self.open.replace(Cursor::new(self.read_file(path)?));
        Ok(3)
    }

    fn close(&self, _: i32) -> Result<(), Errno> {
        Ok(())
    }

    fn read(&self, _: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        self.open.borrow_mut().read(buffer).or(Err(Errno::IO))
    }

    fn seek(&self, _: i32, to: SeekFrom) -> Result<u64, Errno> {
        self.open.borrow_mut().seek(to).or(Err(Errno::INVALID))
    }

    refused! {
        list_directory(&str) -> Vec<String>;
        create_directory(&str) -> ();
        remove_directory(&str) -> ();
        remove_file(&str) -> ();
        rename(&str, &str) -> ();
        descriptor_metadata(i32) -> Metadata;
    }

    fn current_directory(&self) -> String {
        "/".to_owned()
    }

    fn is_terminal(&self, _: i32) -> bool {
        false
    }

    fn flush(&self) {}

    fn environment(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn time(&self) -> f64 {
        0.0
    }

    fn now_ms(&self) -> f64 {
        self.clock.replace(self.clock.get() + 1.0)
    }

    fn sleep(&self, _: f64) {}
}

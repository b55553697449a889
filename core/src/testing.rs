//! What the tests of several stages share.

use std::io::SeekFrom;
use std::path::Path;
use std::rc::Rc;

use crate::load::{Config, Interpreter, Module};
use crate::system::{Errno, Metadata, OpenMode, System};

const PATH: &str = "main.py";

/// Imports `source`, with no other file in reach.
pub fn import(source: &str) -> (Interpreter, Rc<Module>) {
    let mut vm = Interpreter::new(Rc::new(OneFile(source.to_owned())), Config::default());
    let module = vm.run_main(PATH).unwrap_or_else(|error| panic!("{}", vm.describe(&error)));
    (vm, module)
}

/// The contents of the programs in a folder of the repository, in order.
pub fn python_files(folder: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "py"));
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

struct OneFile(String);

macro_rules! refused {
    ($($method:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $(_: $parameter),*) -> Result<$result, Errno> {
            Err(Errno::ACCESS)
        }
    )*};
}

impl System for OneFile {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        if path == PATH { Ok(self.0.clone().into_bytes()) } else { Err(Errno::NOT_FOUND) }
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        Ok(Metadata { size: self.read_file(path)?.len() as u64, ..Metadata::default() })
    }

    refused! {
        list_directory(&str) -> Vec<String>;
        create_directory(&str) -> ();
        remove_directory(&str) -> ();
        remove_file(&str) -> ();
        rename(&str, &str) -> ();
        open(&str, OpenMode) -> i32;
        close(i32) -> ();
        read(i32, &mut [u8]) -> usize;
        write(i32, &[u8]) -> ();
        seek(i32, SeekFrom) -> u64;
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
        0.0
    }

    fn sleep(&self, _: f64) {}
}

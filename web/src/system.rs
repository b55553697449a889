//! A [`System`] over a JavaScript object: see `web/js/system.ts`.

use std::cell::RefCell;
use std::io::SeekFrom;

use kindling_core::{Errno, Metadata, OpenMode, System};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type JsSystem;
    type JsMetadata;
    type SystemError;

    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn read_file(this: &JsSystem, path: &str) -> Result<Vec<u8>, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn metadata(this: &JsSystem, path: &str) -> Result<JsMetadata, SystemError>;
    #[wasm_bindgen(method, catch, js_name = listDirectory)]
    fn list_directory(this: &JsSystem, path: &str) -> Result<Vec<String>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = createDirectory)]
    fn create_directory(this: &JsSystem, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeDirectory)]
    fn remove_directory(this: &JsSystem, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn remove_file(this: &JsSystem, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    fn rename(this: &JsSystem, from: &str, to: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = currentDirectory)]
    fn current_directory(this: &JsSystem) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn open(this: &JsSystem, path: &str, mode: JsValue) -> Result<i32, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn close(this: &JsSystem, descriptor: i32) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &JsSystem, descriptor: i32, into: &mut [u8]) -> Result<usize, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &JsSystem, descriptor: i32, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    fn seek(this: &JsSystem, descriptor: i32, by: f64, from: &str) -> Result<f64, SystemError>;
    #[wasm_bindgen(method, catch, js_name = descriptorMetadata)]
    fn descriptor_metadata(this: &JsSystem, descriptor: i32) -> Result<JsMetadata, SystemError>;
    #[wasm_bindgen(method, js_name = isTerminal)]
    fn is_terminal(this: &JsSystem, descriptor: i32) -> bool;
    #[wasm_bindgen(method)]
    fn environment(this: &JsSystem) -> JsValue;
    #[wasm_bindgen(method)]
    fn sleep(this: &JsSystem, seconds: f64);
    #[wasm_bindgen(method, js_name = isInterrupted)]
    fn is_interrupted(this: &JsSystem) -> bool;
    #[wasm_bindgen(method, setter)]
    fn set_deadline(this: &JsSystem, ms: f64);

    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_directory(this: &JsMetadata) -> bool;
    #[wasm_bindgen(method, getter)]
    fn size(this: &JsMetadata) -> f64;
    #[wasm_bindgen(method, getter)]
    fn modified(this: &JsMetadata) -> f64;

    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;

    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

const STDOUT: i32 = 1;
const STDOUT_CAPACITY: usize = 64 << 10;

fn errno(error: SystemError) -> Errno {
    match error.code().unwrap_or_default().as_str() {
        "ENOENT" => Errno::NOT_FOUND,
        "EBADF" => Errno::BAD_DESCRIPTOR,
        "EACCES" | "EPERM" => Errno::ACCESS,
        "EEXIST" => Errno::EXISTS,
        "ENOTDIR" => Errno::NOT_A_DIRECTORY,
        "EISDIR" => Errno::IS_A_DIRECTORY,
        "EINVAL" | "ERR_INVALID_ARG_VALUE" => Errno::INVALID,
        "EMFILE" => Errno::TOO_MANY_FILES,
        "ENOSPC" => Errno::NO_SPACE,
        "ESPIPE" => Errno::NOT_SEEKABLE,
        "EPIPE" => Errno::BROKEN_PIPE,
        "ENOTEMPTY" => Errno::NOT_EMPTY,
        _ => Errno::IO,
    }
}

fn plain_metadata(metadata: JsMetadata) -> Metadata {
    let size = metadata.size() as u64;
    Metadata { is_directory: metadata.is_directory(), size, modified: metadata.modified() }
}

pub struct WebSystem {
    system: JsSystem,
    /// Held back on this side, so that a small write does not cross into JavaScript.
    stdout: RefCell<Vec<u8>>,
}

impl WebSystem {
    pub fn new(system: JsSystem) -> WebSystem {
        WebSystem { system, stdout: RefCell::default() }
    }

    fn flush_stdout(&self) -> Result<(), Errno> {
        let mut stdout = self.stdout.borrow_mut();
        let outcome = if stdout.is_empty() { Ok(()) } else { self.system.write(STDOUT, &stdout) };
        stdout.clear();
        outcome.map_err(errno)
    }
}

impl System for WebSystem {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        self.system.read_file(path).map_err(errno)
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        self.system.metadata(path).map(plain_metadata).map_err(errno)
    }

    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno> {
        let mut names = self.system.list_directory(path).map_err(errno)?;
        names.sort();
        Ok(names)
    }

    fn create_directory(&self, path: &str) -> Result<(), Errno> {
        self.system.create_directory(path).map_err(errno)
    }

    fn remove_directory(&self, path: &str) -> Result<(), Errno> {
        self.system.remove_directory(path).map_err(errno)
    }

    fn remove_file(&self, path: &str) -> Result<(), Errno> {
        self.system.remove_file(path).map_err(errno)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), Errno> {
        self.system.rename(from, to).map_err(errno)
    }

    fn current_directory(&self) -> String {
        self.system.current_directory().unwrap_or_else(|_| ".".to_owned())
    }

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno> {
        self.system.open(path, crate::to_js(&mode)).map_err(errno)
    }

    fn close(&self, descriptor: i32) -> Result<(), Errno> {
        self.system.close(descriptor).map_err(errno)
    }

    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        if descriptor == 0 {
            self.flush();
        }
        self.system.read(descriptor, buffer).map_err(errno)
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        if descriptor != STDOUT {
            self.flush();
            return self.system.write(descriptor, bytes).map_err(errno);
        }
        self.stdout.borrow_mut().extend_from_slice(bytes);
        let full = self.stdout.borrow().len() >= STDOUT_CAPACITY;
        if full { self.flush_stdout() } else { Ok(()) }
    }

    fn seek(&self, descriptor: i32, to: SeekFrom) -> Result<u64, Errno> {
        let (by, from) = match to {
            SeekFrom::Start(by) => (by as f64, "start"),
            SeekFrom::Current(by) => (by as f64, "current"),
            SeekFrom::End(by) => (by as f64, "end"),
        };
        self.system.seek(descriptor, by, from).map(|position| position as u64).map_err(errno)
    }

    fn descriptor_metadata(&self, descriptor: i32) -> Result<Metadata, Errno> {
        self.system.descriptor_metadata(descriptor).map(plain_metadata).map_err(errno)
    }

    fn is_terminal(&self, descriptor: i32) -> bool {
        self.system.is_terminal(descriptor)
    }

    fn flush(&self) {
        // No write is waiting to hear of a failure.
        let _ = self.flush_stdout();
    }

    fn is_interrupted(&self) -> bool {
        self.system.is_interrupted()
    }

    fn set_deadline(&self, ms: f64) {
        self.system.set_deadline(ms);
    }

    fn environment(&self) -> Vec<(String, String)> {
        serde_wasm_bindgen::from_value(self.system.environment()).unwrap_or_default()
    }

    fn time(&self) -> f64 {
        PERFORMANCE.with(|clock| clock.time_origin() + clock.now()) / 1000.0
    }

    fn now_ms(&self) -> f64 {
        PERFORMANCE.with(web_sys::Performance::now)
    }

    fn sleep(&self, seconds: f64) {
        self.system.sleep(seconds);
    }
}

//! A [`System`] over a JavaScript object: see `web/js/system.ts`.

use std::cell::{Cell, RefCell};
use std::collections::BinaryHeap;
use std::io::SeekFrom;

use kindling_system::{Change, Errno, Identity, Metadata, OpenMode, Status, Subject, System};
use wasm_bindgen::prelude::*;

use crate::to_js;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "System")]
    pub type JsSystem;
    type SystemError;

    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn read_file(this: &JsSystem, path: &str) -> Result<Vec<u8>, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn status(this: &JsSystem, subject: JsValue) -> Result<JsValue, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn change(this: &JsSystem, subject: JsValue, change: JsValue) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = checkAccess)]
    fn check_access(this: &JsSystem, path: &str, wanted: u32) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = listDirectory)]
    fn list_directory(this: &JsSystem, path: &str) -> Result<Vec<String>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = createDirectory)]
    fn create_directory(this: &JsSystem, path: &str, permissions: u32) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeDirectory)]
    fn remove_directory(this: &JsSystem, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn remove_file(this: &JsSystem, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    fn rename(this: &JsSystem, from: &str, to: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = createLink)]
    fn create_link(
        this: &JsSystem,
        target: &str,
        path: &str,
        is_symbolic: bool,
    ) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = readLink)]
    fn read_link(this: &JsSystem, path: &str) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn real_path(this: &JsSystem, path: &str) -> Result<String, SystemError>;
    #[wasm_bindgen(method)]
    fn inherited(this: &JsSystem) -> Vec<i32>;
    #[wasm_bindgen(method, catch)]
    fn open(
        this: &JsSystem,
        path: &str,
        mode: JsValue,
        permissions: u32,
    ) -> Result<i32, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn close(this: &JsSystem, descriptor: i32) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &JsSystem, descriptor: i32, into: &mut [u8]) -> Result<usize, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn write(this: &JsSystem, descriptor: i32, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    fn seek(this: &JsSystem, descriptor: i32, by: f64, from: &str) -> Result<f64, SystemError>;
    #[wasm_bindgen(method, catch, js_name = writeOutput)]
    fn write_output(this: &JsSystem, bytes: &[u8], until: f64) -> Result<usize, SystemError>;
    #[wasm_bindgen(method, catch)]
    fn sync(this: &JsSystem, descriptor: i32) -> Result<(), SystemError>;
    #[wasm_bindgen(method)]
    fn identity(this: &JsSystem, which: JsValue) -> u32;
    #[wasm_bindgen(method, getter, js_name = hasListener)]
    fn has_listener(this: &JsSystem) -> bool;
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

    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = errno)]
    fn negated_number(this: &SystemError) -> Option<i32>;

    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

const STDOUT: i32 = 1;
const STDOUT_CAPACITY: usize = 64 << 10;
/// After the timeout: how long a write may still wait for room, and how long finished output may
/// wait for its reader.
const WRITE_PATIENCE_MS: f64 = 1000.0;
const DRAIN_PATIENCE_MS: f64 = 10_000.0;

fn errno(error: SystemError) -> Errno {
    match error.code().unwrap_or_default().as_str() {
        "ERR_INVALID_ARG_VALUE" | "ERR_INVALID_ARG_TYPE" | "ERR_OUT_OF_RANGE" => Errno::INVALID,
        // Node gives some errors only a number.
        name => Errno::from_name(name)
            .or(error.negated_number().map(|it| Errno(-it)))
            .unwrap_or(Errno::IO),
    }
}

pub struct WebSystem {
    system: JsSystem,
    /// Standard output is buffered in Rust, so that a small write does not cross into JavaScript.
    stdout: RefCell<Vec<u8>>,
    /// An error in writing standard output that no call has returned yet.
    failure: Cell<Option<Errno>>,
    deadline_ms: Cell<f64>,
    drain_patience_ms: Cell<f64>,
}

impl WebSystem {
    pub fn new(system: JsSystem) -> WebSystem {
        let (stdout, failure) = Default::default();
        let (deadline_ms, drain_patience_ms) = (f64::INFINITY.into(), DRAIN_PATIENCE_MS.into());
        WebSystem { system, stdout, failure, deadline_ms, drain_patience_ms }
    }

    /// Writes as much of standard output as its reader takes before `until_ms`.
    fn send(&self, until_ms: f64) {
        let mut stdout = self.stdout.borrow_mut();
        if !stdout.is_empty() {
            let sent = self.system.write_output(&stdout, until_ms).map_err(errno);
            self.failure.set(self.failure.get().or(sent.err()));
            let gone = sent.unwrap_or(stdout.len());
            stdout.drain(..gone);
        }
    }

    /// Writes all of standard output, or gives up `patience_ms` after the deadline.
    fn send_all(&self, patience_ms: f64) -> Result<(), Errno> {
        self.send(self.deadline_ms.get() + patience_ms);
        if !self.stdout.borrow().is_empty() {
            self.stdout.borrow_mut().clear();
            self.drain_patience_ms.set(patience_ms);
            return Err(Errno::TIMED_OUT);
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    fn is_full(&self) -> bool {
        self.stdout.borrow().len() >= STDOUT_CAPACITY
    }
}

impl System for WebSystem {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        self.system.read_file(path).map_err(errno)
    }

    fn metadata(&self, path: &str) -> Result<Metadata, Errno> {
        self.status(Subject::Path(path)).map(Metadata::from)
    }

    fn status(&self, subject: Subject) -> Result<Status, Errno> {
        let status = self.system.status(to_js(&subject)).map_err(errno)?;
        serde_wasm_bindgen::from_value(status).or(Err(Errno::IO))
    }

    fn change(&self, subject: Subject, change: Change) -> Result<(), Errno> {
        self.system.change(to_js(&subject), to_js(&change)).map_err(errno)
    }

    fn check_access(&self, path: &str, wanted: u32) -> Result<(), Errno> {
        self.system.check_access(path, wanted).map_err(errno)
    }

    fn list_directory(&self, path: &str) -> Result<Vec<String>, Errno> {
        // This sort takes a tenth of the code of the usual one.
        let names = self.system.list_directory(path).map_err(errno)?;
        Ok(BinaryHeap::from(names).into_sorted_vec())
    }

    fn create_directory(&self, path: &str) -> Result<(), Errno> {
        self.create_directory_with(path, 0o777)
    }

    fn create_directory_with(&self, path: &str, permissions: u32) -> Result<(), Errno> {
        self.system.create_directory(path, permissions).map_err(errno)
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

    fn create_link(&self, target: &str, path: &str, is_symbolic: bool) -> Result<(), Errno> {
        self.system.create_link(target, path, is_symbolic).map_err(errno)
    }

    fn read_link(&self, path: &str) -> Result<String, Errno> {
        self.system.read_link(path).map_err(errno)
    }

    fn real_path(&self, path: &str) -> Result<String, Errno> {
        self.system.real_path(path).map_err(errno)
    }

    fn current_directory(&self) -> String {
        self.real_path(".").unwrap_or_else(|_| ".".to_owned())
    }

    fn inherited(&self) -> Vec<i32> {
        self.system.inherited()
    }

    fn open(&self, path: &str, mode: OpenMode) -> Result<i32, Errno> {
        self.open_with(path, mode, 0o666)
    }

    fn open_with(&self, path: &str, mode: OpenMode, permissions: u32) -> Result<i32, Errno> {
        self.system.open(path, to_js(&mode), permissions).map_err(errno)
    }

    fn close(&self, descriptor: i32) -> Result<(), Errno> {
        self.system.close(descriptor).map_err(errno)
    }

    fn read(&self, descriptor: i32, buffer: &mut [u8]) -> Result<usize, Errno> {
        self.system.read(descriptor, buffer).map_err(errno)
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        if descriptor != STDOUT {
            return self.system.write(descriptor, bytes).map_err(errno);
        }
        if self.is_full() {
            self.flush();
        }
        if self.is_full() {
            self.send_all(WRITE_PATIENCE_MS)?;
        }
        self.failure.take().map_or(Ok(()), Err)?;
        self.stdout.borrow_mut().extend_from_slice(bytes);
        Ok(())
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
        self.status(Subject::Descriptor(descriptor)).map(Metadata::from)
    }

    fn has_listener(&self) -> bool {
        self.system.has_listener()
    }

    fn is_terminal(&self, descriptor: i32) -> bool {
        self.system.is_terminal(descriptor)
    }

    fn sync(&self, descriptor: i32) -> Result<(), Errno> {
        self.system.sync(descriptor).map_err(errno)
    }

    fn flush(&self) {
        self.send(0.0);
    }

    fn drain(&self) -> Result<(), Errno> {
        self.send_all(self.drain_patience_ms.get())
    }

    fn identity(&self, which: Identity) -> u32 {
        self.system.identity(to_js(&which))
    }

    fn is_interrupted(&self) -> bool {
        self.system.is_interrupted()
    }

    fn set_deadline(&self, ms: f64) {
        self.deadline_ms.set(ms);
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

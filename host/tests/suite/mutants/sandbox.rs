//! A host for one mutant: it has no file but its own, and a clock that counts work.

use std::cell::{Cell, RefCell};
use std::io::SeekFrom;
use std::rc::Rc;

use kindling::Wasmtime;
use kindling_core::{Engine, Errno, Host, Metadata, OpenMode, Runtime, Stop, System};

pub const MAIN: &str = "mutant.py";
/// In seconds on the sandbox's clock, which moves only when it is looked at. Translation looks far
/// more often than a running program does.
pub const TIMEOUT: f64 = 30.0;
const TRANSLATING_STEP_MS: f64 = 1.0;
const RUNNING_STEP_MS: f64 = 100.0;

#[derive(Default)]
pub struct Sandbox {
    pub source: Vec<u8>,
    /// Whether a valid module is also compiled and run, which costs more than all the rest.
    pub executes: bool,
    pub has_valid_module: Cell<bool>,
    pub stderr: RefCell<Vec<u8>>,
    pub clock_ms: Cell<f64>,
}

impl Runtime for Sandbox {
    fn stack_budget(&self) -> u32 {
        1 << 20
    }

    fn import_stack(&self) -> usize {
        Wasmtime.import_stack()
    }

    fn heap_gauge(&self) -> fn() -> usize {
        Wasmtime.heap_gauge()
    }

    fn needs_poll(&self) -> bool {
        true
    }

    fn instantiate(&self, module: &[u8], host: Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop> {
        let validity = wasmtime::Module::validate(&wasmtime::Engine::default(), module);
        validity.map_err(|error| Stop::Engine(format!("{error:#}")))?;
        self.has_valid_module.set(true);
        if self.executes { Wasmtime.instantiate(module, host) } else { Err(Stop::Exit(0)) }
    }

    fn disassemble(&self, module: &[u8]) -> String {
        Wasmtime.disassemble(module)
    }
}

/// Methods that fail whatever they are given.
macro_rules! refuse {
    ($($name:ident($($param:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $(_: $param),*) -> Result<$result, Errno> { Err(Errno::NOT_FOUND) })*
    };
}

impl System for Sandbox {
    refuse! {
        metadata(&str) -> Metadata;
        list_directory(&str) -> Vec<String>;
        create_directory(&str) -> ();
        remove_directory(&str) -> ();
        remove_file(&str) -> ();
        rename(&str, &str) -> ();
        open(&str, OpenMode) -> i32;
        close(i32) -> ();
        read(i32, &mut [u8]) -> usize;
        seek(i32, SeekFrom) -> u64;
        descriptor_metadata(i32) -> Metadata;
    }

    fn read_file(&self, path: &str) -> Result<Vec<u8>, Errno> {
        if path == MAIN { Ok(self.source.clone()) } else { Err(Errno::NOT_FOUND) }
    }

    fn current_directory(&self) -> String {
        "/".to_owned()
    }

    fn write(&self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        if descriptor == 2 {
            self.stderr.replace(bytes.to_vec());
        }
        Ok(())
    }

    fn is_terminal(&self, _: i32) -> bool {
        false
    }

    fn flush(&self) {}

    fn environment(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn time(&self) -> f64 {
        self.now_ms() / 1000.0
    }

    fn now_ms(&self) -> f64 {
        let step = if self.has_valid_module.get() { RUNNING_STEP_MS } else { TRANSLATING_STEP_MS };
        self.clock_ms.replace(self.clock_ms.get() + step)
    }

    fn sleep(&self, seconds: f64) {
        self.clock_ms.set(self.clock_ms.get() + seconds * 1000.0);
    }
}

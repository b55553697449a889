//! Runs the guest on the JavaScript host's own WebAssembly engine, through `web/js/engine.ts`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use kindling_abi::link;
use kindling_ir::Storage;
use kindling_runtime::{CallStack, Engine, Export, Host, Isolate, Stop, Ticket};
use wasm_bindgen::prelude::*;

use crate::window::{self, Window};

// Numbers cross as 32 bits where they can: a `u64` is a `BigInt`, which is an allocation.
// A slice would allocate a typed array, so the hot calls take a pointer and a length.
#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Engine")]
    pub type JsEngine;

    #[wasm_bindgen(method, catch, js_name = compile)]
    fn try_compile(this: &JsEngine, module: &[u8]) -> Result<JsValue, js_sys::Error>;
    #[wasm_bindgen(method, catch)]
    fn instantiate(
        this: &JsEngine,
        program: &JsValue,
        gate: &[u8],
        own: JsValue,
    ) -> Result<(), js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = openWindow)]
    fn open_window(
        this: &JsEngine,
        module: &[u8],
        table: JsValue,
        load_slot: usize,
        store_slot: usize,
    ) -> Result<(), js_sys::Error>;
    #[wasm_bindgen(method, catch)]
    fn install(this: &JsEngine, module: &[u8], freed: Option<u32>) -> Result<u32, js_sys::Error>;
    #[wasm_bindgen(method)]
    fn release(this: &JsEngine, slot: u32);
    #[wasm_bindgen(method, catch)]
    fn reclaim(this: &JsEngine) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(method)]
    fn call(this: &JsEngine, start: bool, argument: u64) -> u64;
    #[wasm_bindgen(method)]
    fn isolate(this: &JsEngine, work: usize) -> bool;
    #[wasm_bindgen(method, js_name = takeFailure)]
    fn take_failure(this: &JsEngine) -> Option<String>;

    #[wasm_bindgen(method, js_name = callStack)]
    fn call_stack(this: &JsEngine, prefix: &str, limit: usize) -> Vec<u32>;

    #[wasm_bindgen(method, catch)]
    pub fn print(this: &JsEngine, module: &[u8]) -> Result<String, js_sys::Error>;

    #[wasm_bindgen(method, js_name = hasStack)]
    fn has_stack(this: &JsEngine, bytes: u32) -> bool;

    #[wasm_bindgen(method)]
    fn read(this: &JsEngine, address: u32, into: *mut u8, bytes: usize);
    #[wasm_bindgen(method)]
    fn write(this: &JsEngine, address: u32, from: *const u8, bytes: usize);
    #[wasm_bindgen(method)]
    fn copy(this: &JsEngine, to: u32, from: u32, bytes: u32);
}

/// Up to so many bytes, the window is quicker than JavaScript.
const FEW_BYTES: usize = 256;
/// Kept free below the guest's deepest frame, for the JIT's optimizer and emitter.
pub const STACK_RESERVE: u32 = 96 << 10;
const GATE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/gate.wasm"));

/// Of so many free bytes of the engine's stack a quarter is held back, since the guest only estimates
/// the size of its frames.
pub fn stack_budget(free: u32) -> u32 {
    free.saturating_sub(STACK_RESERVE) / 4 * 3
}

impl JsEngine {
    /// Gives a `WebAssembly.Module`.
    pub fn compile(&self, module: &[u8]) -> Result<JsValue, Stop> {
        self.try_compile(module).map_err(engine_error)
    }
}

fn engine_error(error: js_sys::Error) -> Stop {
    Stop::Engine(error.message().into())
}

type Running = (Rc<dyn Host>, Rc<JsGuest>);

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
    /// Why the guest is being unwound.
    static STOP: Cell<Option<Stop>> = const { Cell::new(None) };
}

/// Serves the guest, which calls it through `gate.wat` with no JavaScript in between.
#[wasm_bindgen]
pub fn serve(service: u32, a: u64, b: u64, c: u64, d: u64) -> u64 {
    let (host, guest) = RUNNING.with_borrow(Clone::clone).expect("only an instance can call");
    let mut handle = GuestHandle(guest);
    host.serve(&mut handle, service, [a, b, c, d]).unwrap_or_else(|stop| {
        handle.0.note_stack();
        STOP.set(Some(stop));
        0
    })
}

#[wasm_bindgen]
pub fn stopped() -> bool {
    let stop = STOP.take();
    let stopped = stop.is_some();
    STOP.set(stop);
    stopped
}

/// Runs the work at an address that `JsEngine::isolate` was given.
#[wasm_bindgen]
pub fn isolated(work: usize) {
    // SAFETY: only that method calls this, while its caller holds the closure.
    unsafe { (*std::ptr::with_exposed_provenance_mut::<&mut dyn FnMut()>(work))() }
}

struct JsGuest {
    engine: JsEngine,
    window: Window,
    /// The trace modules that wait to be installed, which they are in this order. The engine compiles
    /// lazily, so handing them over sooner would gain nothing.
    modules: RefCell<VecDeque<Vec<u8>>>,
    /// The guest's call stack at the moment that unwinding began.
    stack: Cell<Option<CallStack>>,
}

impl JsGuest {
    fn call_stack(&self, limit: usize) -> CallStack {
        let numbers = self.engine.call_stack(link::NAME_PREFIX, limit);
        let (pairs, mark) = numbers.as_chunks();
        let places = pairs.iter().map(|&[module, offset]| link::CodePlace { module, offset });
        CallStack { places: places.collect(), is_cut: !mark.is_empty() }
    }

    fn note_stack(&self) {
        let stack = self.stack.take().unwrap_or_else(|| self.call_stack(CallStack::LIMIT));
        self.stack.set(Some(stack));
    }
}

#[derive(Clone)]
pub struct GuestHandle(Rc<JsGuest>);

impl GuestHandle {
    /// Instantiates a program's `WebAssembly.Module`, whose import leads to `host`.
    pub fn new(engine: &JsEngine, module: &JsValue, host: Rc<dyn Host>) -> Result<Self, Stop> {
        engine.instantiate(module, GATE, wasm_bindgen::exports()).map_err(engine_error)?;
        let (window, table) = (Window::new(), wasm_bindgen::function_table());
        engine
            .open_window(window::MODULE, table, window.load as usize, window.store as usize)
            .map_err(engine_error)?;
        let (modules, stack) = Default::default();
        let guest = Rc::new(JsGuest { engine: engine.clone(), window, modules, stack });
        RUNNING.set(Some((host, guest.clone())));
        Ok(GuestHandle(guest))
    }
}

impl Engine for GuestHandle {
    fn read(&mut self, address: u32, into: &mut [u8]) {
        match into.len() {
            ..=FEW_BYTES => self.0.window.read(address, into),
            bytes => self.0.engine.read(address, into.as_mut_ptr(), bytes),
        }
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        match bytes.len() {
            ..=FEW_BYTES => self.0.window.write(address, bytes),
            count => self.0.engine.write(address, bytes.as_ptr(), count),
        }
    }

    fn copy(&mut self, to: u32, from: u32, bytes: u32) {
        self.0.engine.copy(to, from, bytes);
    }

    fn load(&mut self, address: u32, storage: Storage) -> u64 {
        storage.extend((self.0.window.load)(address, storage.size()))
    }

    fn store(&mut self, address: u32, storage: Storage, bits: u64) {
        (self.0.window.store)(address, storage.size(), bits);
    }

    fn call(&mut self, export: Export, argument: u64) -> Result<u64, Stop> {
        let result = self.0.engine.call(export == Export::Start, argument);
        // A call that failed gives 0.
        match (result == 0).then(|| self.0.engine.take_failure()).flatten() {
            Some(message) => Err(STOP.take().unwrap_or(Stop::Engine(message))),
            None => Ok(result),
        }
    }

    fn take_stack(&mut self) -> CallStack {
        self.0.stack.take().unwrap_or_default()
    }

    fn call_stack(&mut self, limit: usize) -> CallStack {
        self.0.call_stack(limit)
    }

    /// A later recursion may have fatter frames, so this leaves more than the reserve.
    fn has_stack(&mut self, bytes: u32) -> bool {
        self.0.engine.has_stack(bytes + STACK_RESERVE * 3 / 2)
    }

    /// A panic is a trap here, which JavaScript can catch. The closure's frame holds `work`, so its
    /// return puts Rust's stack pointer back.
    fn isolation(&self) -> Isolate {
        |mut work| {
            let (_, guest) = RUNNING.with_borrow(Clone::clone).expect("only an instance compiles");
            guest.engine.isolate((&raw mut work).expose_provenance())
        }
    }

    fn compile(&mut self, module: Vec<u8>, _background: bool) -> Ticket {
        self.0.modules.borrow_mut().push_back(module);
        Ticket(0)
    }

    fn is_compiled(&mut self, _: Ticket) -> bool {
        true
    }

    fn install(&mut self, _: Ticket, freed: Option<u32>) -> Result<u32, Stop> {
        let module = self.0.modules.borrow_mut().pop_front().expect("a ticket is installed once");
        self.0.engine.install(&module, freed).map_err(engine_error)
    }

    fn free(&mut self, slot: u32) {
        self.0.engine.release(slot);
    }

    fn reclaim(&mut self) -> Result<(), Stop> {
        self.0.engine.reclaim().map_err(engine_error)
    }
}

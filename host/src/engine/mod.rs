//! Runs the guest on Wasmtime.

mod compiler;
mod generations;
mod memory;
mod unwinding;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use generations::{Exports, Generation};
use kindling_core::{CallStack, Engine, Export, Host, Runtime, Stop, Storage, Ticket};
use memory::GuestMemory;
use wasmtime::{
    AsContextMut, Caller, Config, Module, ProfilingStrategy, WasmBacktrace, WasmBacktraceDetails,
};

use crate::{Interrupter, room};

/// The stack that the guest may count on.
const STACK_BUDGET: usize = 32 << 20;
/// The guest only estimates its frames, and the JIT's own lie between them.
const WASM_STACK: usize = 8 * STACK_BUDGET;
/// The stack of a thread that translates and runs a program. Pages are mapped as they are touched.
pub const THREAD_STACK: usize = WASM_STACK + (64 << 20);

static IS_PROFILED: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("KINDLING_PERF_MAP").is_some());

/// Cranelift-compiled guests, for a thread whose stack has [`THREAD_STACK`] bytes.
///
/// With `KINDLING_PERF_MAP` set, names of generated functions are written where `perf` finds them.
pub struct Wasmtime;

impl Runtime for Wasmtime {
    fn stack_budget(&self) -> u32 {
        room::stack(STACK_BUDGET) as u32
    }

    fn import_stack(&self) -> usize {
        room::stack(WASM_STACK)
    }

    fn heap_gauge(&self) -> fn() -> usize {
        crate::allocator::bytes_in_use
    }

    /// [`NativeSystem`](crate::NativeSystem) flushes from a thread of its own.
    fn needs_poll(&self) -> bool {
        false
    }

    fn instantiate(&self, module: &[u8], host: Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop> {
        start(host, Interrupter::default(), |engine| Module::from_binary(engine, module))
    }

    fn disassemble(&self, module: &[u8]) -> String {
        wasmprinter::print_bytes(module).unwrap_or_else(|error| format!(";; {error}\n"))
    }
}

fn config() -> Config {
    let mut config = Config::new();
    config.wasm_tail_call(true).wasm_branch_hinting(true);
    config.max_wasm_stack(room::stack(WASM_STACK)).async_stack_size(THREAD_STACK);
    // All 32-bit addresses are reserved if there is room, and then no access needs a bounds check.
    config.memory_reservation(room::guest_memory()).memory_may_move(false);
    if room::is_scarce() {
        config.memory_guard_size(64 << 10).parallel_compilation(false);
    }
    // An indirect call needs no test for a slot that is not filled yet.
    config.table_lazy_init(false);
    // The memory is not the store's own.
    config.memory_init_cow(false);
    config.native_unwind_info(cfg!(windows));
    config.wasm_backtrace_max_frames(CallStack::LIMIT.try_into().ok());
    config.wasm_backtrace_details(WasmBacktraceDetails::Disable);
    config.debug_symbols(*IS_PROFILED);
    if *IS_PROFILED {
        config.profiler(ProfilingStrategy::PerfMap);
    }
    config
}

fn engine_error(error: wasmtime::Error) -> Stop {
    Stop::Engine(format!("{error:#}"))
}

/// A program module's machine code, for this kind of processor.
pub fn precompile(module: &[u8]) -> Result<Vec<u8>, String> {
    let code = wasmtime::Engine::new(&config()).and_then(|it| it.precompile_module(module));
    code.map_err(|error| format!("the WebAssembly engine gave up: {error:#}"))
}

/// Takes what [`precompile`] has made of the module, and compiles that anew if this processor or
/// this address space can't use the code.
pub fn load(engine: &wasmtime::Engine, code: &[u8], module: &[u8]) -> wasmtime::Result<Module> {
    // SAFETY: the code is as Wasmtime wrote it, which refuses that of another version or configuration.
    unsafe { Module::deserialize(engine, code) }.or_else(|_| Module::from_binary(engine, module))
}

/// Instantiates the program module that `compile` gives.
pub fn start(
    host: Rc<dyn Host>,
    interrupter: Interrupter,
    compile: impl FnOnce(&wasmtime::Engine) -> wasmtime::Result<Module>,
) -> Result<Box<dyn Engine>, Stop> {
    let memory = Arc::new(GuestMemory::new(config()));
    let engine = wasmtime::Engine::new(config().with_host_memory(memory.clone()));
    let module = engine.and_then(|engine| compile(&engine));
    let guest = module.and_then(|module| generations::first(module, memory, host, interrupter));
    Ok(Box::new(guest.map_err(engine_error)?))
}

fn serve(
    caller: Caller<'_, Generation>,
    service: u32,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> wasmtime::Result<u64> {
    let mut guest = Guest::of(caller);
    let lineage = guest.lineage();
    let answer = lineage.host.serve(&mut guest, service, [a, b, c, d]);
    answer.map_err(|stop| lineage.unwinding.borrow_mut().begin(stop))
}

/// An instance of the program, seen from outside or from within one of its calls to the host.
struct Guest<S> {
    store: S,
    exports: Rc<Exports>,
}

impl<S: AsContextMut<Data = Generation>> Guest<S> {
    fn of(store: S) -> Guest<S> {
        let exports = store.as_context().data().exports.clone();
        Guest { store, exports: exports.expect("only an instance can call") }
    }

    fn memory(&mut self) -> &mut [u8] {
        self.exports.memory.data_mut(self.store.as_context_mut())
    }
}

impl<S: AsContextMut<Data = Generation>> Engine for Guest<S> {
    fn read(&mut self, address: u32, into: &mut [u8]) {
        into.copy_from_slice(&self.memory()[address as usize..][..into.len()]);
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.memory()[address as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn copy(&mut self, to: u32, from: u32, bytes: u32) {
        self.memory().copy_within(from as usize..from as usize + bytes as usize, to as usize);
    }

    fn load(&mut self, address: u32, storage: Storage) -> u64 {
        let memory = &self.memory()[address as usize..];
        // Eight bytes are one instruction, where the exact number is a call.
        let bytes = memory.first_chunk().copied().unwrap_or_else(|| {
            let mut bytes = [0; 8];
            bytes[..memory.len()].copy_from_slice(memory);
            bytes
        });
        storage.extend(u64::from_le_bytes(bytes))
    }

    fn store(&mut self, address: u32, storage: Storage, bits: u64) {
        let (memory, bytes) = (&mut self.memory()[address as usize..], bits.to_le_bytes());
        // A copy of a constant length is one instruction.
        match storage.size() {
            4 => memory[..4].copy_from_slice(&bytes[..4]),
            8 => memory[..8].copy_from_slice(&bytes),
            size => memory[..size as usize].copy_from_slice(&bytes[..size as usize]),
        }
    }

    fn call(&mut self, export: Export, argument: u64) -> Result<u64, Stop> {
        let result = match export {
            Export::Start => self.exports.start.call(&mut self.store, ()),
            Export::Invoke => self.exports.invoke.call(&mut self.store, argument),
        };
        result.map_err(|error| {
            let lineage = self.lineage();
            lineage.unwinding.borrow_mut().arrive(error, &lineage.interrupter)
        })
    }

    fn take_stack(&mut self) -> CallStack {
        self.lineage().unwinding.borrow_mut().stack.take().unwrap_or_default()
    }

    fn call_stack(&mut self, limit: usize) -> CallStack {
        unwinding::call_stack(&WasmBacktrace::force_capture(&self.store), limit)
    }

    fn is_profiled(&self) -> bool {
        *IS_PROFILED
    }

    fn compile(&mut self, module: Vec<u8>, background: bool) -> Ticket {
        let engine = self.store.as_context().engine().clone();
        self.lineage().compiler.borrow_mut().start(engine, module, background)
    }

    fn is_compiled(&mut self, ticket: Ticket) -> bool {
        self.lineage().compiler.borrow().is_compiled(ticket)
    }

    fn install(&mut self, _: Ticket, freed: Option<u32>) -> Result<u32, Stop> {
        let module = self.lineage().compiler.borrow_mut().take()?;
        self.add_trace(module, freed).map_err(engine_error)
    }

    fn free(&mut self, slot: u32) {
        self.remove_trace(slot);
    }

    fn reclaim(&mut self) -> Result<(), Stop> {
        self.renew().map_err(engine_error)
    }
}

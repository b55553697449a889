//! Runs the guest on Wasmtime.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use kindling_core::{CallStack, Engine, Export, Host, Runtime, Stop, Storage, Ticket, exit, link};
use wasmtime::{
    AsContextMut, Caller, Config, Extern, Func, Instance, Memory, Module, ProfilingStrategy, Ref,
    Store, StoreLimits, StoreLimitsBuilder, Table, TypedFunc, WasmBacktrace, WasmBacktraceDetails,
};

use crate::{Interrupter, room};

/// The stack that the guest may count on.
const STACK_BUDGET: usize = 32 << 20;
/// The guest only estimates its frames, and the JIT's own lie between them.
const WASM_STACK: usize = 8 * STACK_BUDGET;
/// The stack of a thread that translates and runs a program. Pages are mapped as they are touched.
pub const THREAD_STACK: usize = WASM_STACK + (64 << 20);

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
    // A module is instantiated once.
    config.memory_init_cow(false);
    config.native_unwind_info(cfg!(windows));
    config.wasm_backtrace_max_frames(CallStack::LIMIT.try_into().ok());
    config.wasm_backtrace_details(WasmBacktraceDetails::Disable);
    let profiled = std::env::var_os("KINDLING_PERF_MAP").is_some();
    config.debug_symbols(profiled);
    if profiled {
        config.profiler(ProfilingStrategy::PerfMap);
    }
    config
}

fn engine_error(error: wasmtime::Error) -> Stop {
    Stop::Engine(format!("{error:#}"))
}

struct State {
    host: Rc<dyn Host>,
    /// Set as soon as the program is instantiated, which runs none of its code.
    program: Option<Rc<Exports>>,
    /// Why the guest is being unwound.
    stop: Option<Stop>,
    /// Where it was when that began.
    stack: Option<CallStack>,
    interrupter: Interrupter,
    limits: StoreLimits,
    compiler: TraceCompiler,
}

impl Drop for State {
    fn drop(&mut self) {
        self.interrupter.release();
    }
}

impl State {
    /// Takes note of a call that has failed.
    fn stopped(&mut self, error: wasmtime::Error) -> Stop {
        let left = self.interrupter.take_place();
        let frames = error.downcast_ref().map_or(&[][..], WasmBacktrace::frames);
        let callers = frames.iter().map(|it| (it.module(), it.module_offset().map(|at| at as u32)));
        let place = |(module, offset): (&Module, Option<u32>)| {
            let module = module.name()?.strip_prefix(link::NAME_PREFIX)?.parse().ok()?;
            Some(link::CodePlace { module, offset: offset? })
        };
        self.stack.get_or_insert_with(|| CallStack {
            places: left.iter().map(|it| (&it.0, it.1)).chain(callers).filter_map(place).collect(),
            is_cut: frames.len() == CallStack::LIMIT,
        });
        let interruption = left.map(|_| Stop::Exit(exit::INTERRUPTED));
        let trap = || Stop::Engine(error.root_cause().to_string());
        self.stop.take().or(interruption).unwrap_or_else(trap)
    }
}

struct Exports {
    instance: Instance,
    memory: Memory,
    start: TypedFunc<(), u64>,
    /// A program without a JIT has no use for these two.
    invoke: Option<TypedFunc<u64, u64>>,
    table: Option<Table>,
}

/// Instantiates the program module that `compile` gives.
pub fn start(
    host: Rc<dyn Host>,
    interrupter: Interrupter,
    compile: impl FnOnce(&wasmtime::Engine) -> wasmtime::Result<Module>,
) -> Result<Box<dyn Engine>, Stop> {
    let module = wasmtime::Engine::new(&config()).and_then(|engine| compile(&engine));
    let guest = module.and_then(|module| instantiate(&module, host, interrupter));
    Ok(Box::new(guest.map_err(engine_error)?))
}

fn instantiate(
    module: &Module,
    host: Rc<dyn Host>,
    interrupter: Interrupter,
) -> wasmtime::Result<Guest<Store<State>>> {
    interrupter.cover(module);
    // The JIT keeps its own budget of modules.
    let limits = StoreLimitsBuilder::new().instances(usize::MAX).tables(usize::MAX).build();
    let state = State {
        host,
        program: None,
        stop: None,
        stack: None,
        interrupter,
        limits,
        compiler: Default::default(),
    };
    let mut store = Store::new(module.engine(), state);
    store.limiter(|state| &mut state.limits);

    let serve = Func::wrap(&mut store, serve);
    let instance = Instance::new(&mut store, module, &[serve.into()])?;
    let memory = instance.get_memory(&mut store, link::MEMORY);
    let program = Rc::new(Exports {
        instance,
        memory: memory.ok_or_else(|| wasmtime::Error::msg("the program exports no memory"))?,
        start: instance.get_typed_func(&mut store, link::START)?,
        invoke: instance.get_typed_func(&mut store, link::INVOKE).ok(),
        table: instance.get_table(&mut store, link::TABLE),
    });
    store.data_mut().program = Some(program.clone());
    Ok(Guest { store, program })
}

fn serve(
    caller: Caller<'_, State>,
    service: u32,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> wasmtime::Result<u64> {
    let host = caller.data().host.clone();
    let program = caller.data().program.clone().expect("only an instance can call");
    let mut guest = Guest { store: caller, program };
    host.serve(&mut guest, service, [a, b, c, d]).map_err(|stop| {
        guest.store.data_mut().stop = Some(stop);
        wasmtime::Error::msg("the run was stopped")
    })
}

/// The program's instance, seen from outside or from within one of its calls to the host.
struct Guest<S> {
    store: S,
    program: Rc<Exports>,
}

impl<S: AsContextMut<Data = State>> Guest<S> {
    fn memory(&mut self) -> &mut [u8] {
        self.program.memory.data_mut(self.store.as_context_mut())
    }

    fn link(&mut self, module: &Module) -> wasmtime::Result<u32> {
        let missing = |name: &str| wasmtime::Error::msg(format!("`{name}` is not exported"));
        let imports = module.imports().map(|import| {
            let export = self.program.instance.get_export(&mut self.store, import.name());
            export.ok_or_else(|| missing(import.name()))
        });
        let imports = imports.collect::<wasmtime::Result<Vec<Extern>>>()?;
        let trace = Instance::new(&mut self.store, module, &imports)?;
        self.store.as_context().data().interrupter.cover(module);
        let entry = trace.get_func(&mut self.store, link::ENTRY);
        let entry = entry.ok_or_else(|| missing(link::ENTRY))?;
        let table = self.program.table.ok_or_else(|| missing(link::TABLE))?;
        Ok(table.grow(&mut self.store, 1, Ref::Func(Some(entry)))? as u32)
    }
}

impl<S: AsContextMut<Data = State>> Engine for Guest<S> {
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

    fn call(&mut self, export: Export, argument: u64) -> Result<u64, Stop> {
        let result = match (export, &self.program.invoke) {
            (Export::Start, _) => self.program.start.call(&mut self.store, ()),
            (Export::Invoke, Some(invoke)) => invoke.call(&mut self.store, argument),
            (Export::Invoke, None) => Err(wasmtime::Error::msg("the program has no JIT")),
        };
        result.map_err(|error| self.store.as_context_mut().data_mut().stopped(error))
    }

    fn take_stack(&mut self) -> CallStack {
        self.store.as_context_mut().data_mut().stack.take().unwrap_or_default()
    }

    fn compile(&mut self, module: Vec<u8>, background: bool) -> Ticket {
        let mut store = self.store.as_context_mut();
        let engine = store.engine().clone();
        store.data_mut().compiler.start(engine, module, background)
    }

    fn is_compiled(&mut self, ticket: Ticket) -> bool {
        self.store.as_context().data().compiler.jobs[&ticket].get().is_some()
    }

    fn install(&mut self, ticket: Ticket) -> Result<u32, Stop> {
        let job = self.store.as_context_mut().data_mut().compiler.jobs.remove(&ticket);
        let module = job.expect("a ticket is installed once").wait().clone()?;
        self.link(&module).map_err(engine_error)
    }
}

type Job = Arc<OnceLock<Result<Module, Stop>>>;

#[derive(Default)]
struct TraceCompiler {
    jobs: HashMap<Ticket, Job>,
    tickets: u32,
    /// Made on first use. Wasmtime spreads its work over the pool that calls it, so a pool of one
    /// thread leaves the guest's core alone.
    thread: std::cell::OnceCell<Option<rayon::ThreadPool>>,
}

impl TraceCompiler {
    fn start(&mut self, engine: wasmtime::Engine, module: Vec<u8>, background: bool) -> Ticket {
        let (ticket, job) = (Ticket(self.tickets), Job::default());
        self.tickets += 1;
        self.jobs.insert(ticket, job.clone());
        let work = move || {
            job.get_or_init(|| Module::from_binary(&engine, &module).map_err(engine_error));
        };
        match background.then(|| self.thread()).flatten() {
            Some(thread) => thread.spawn_fifo(work),
            None => work(),
        }
        ticket
    }

    fn thread(&self) -> Option<&rayon::ThreadPool> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20);
        self.thread.get_or_init(|| builder.thread_name(|_| "compile".into()).build().ok()).as_ref()
    }
}

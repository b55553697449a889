//! Compiles trace modules, on threads of their own if the JIT allows it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use kindling_core::{Stop, Ticket};
use wasmtime::Module;

use super::engine_error;

/// The JIT has only a few modules under way at a time.
const MAX_THREADS: usize = 3;

struct Job {
    engine: wasmtime::Engine,
    /// The thread that takes these compiles them.
    bytes: Mutex<Option<Vec<u8>>>,
    module: OnceLock<Result<Module, Stop>>,
}

impl Job {
    /// Does nothing if another thread has begun.
    fn run(&self) {
        let bytes = self.bytes.lock().expect("taking can't panic").take();
        if let Some(bytes) = bytes {
            let compile = || Module::from_binary(&self.engine, &bytes).map_err(engine_error);
            self.module.get_or_init(compile);
        }
    }
}

#[derive(Default)]
pub struct TraceCompiler {
    /// Oldest first, which is the order in which they are taken.
    jobs: VecDeque<Arc<Job>>,
    taken: u32,
    /// Made on first use. Wasmtime spreads its work over the pool that calls it, so a pool with one
    /// thread less than there are cores leaves the guest's alone.
    threads: std::cell::OnceCell<Option<rayon::ThreadPool>>,
}

impl TraceCompiler {
    pub fn start(&mut self, engine: wasmtime::Engine, module: Vec<u8>, background: bool) -> Ticket {
        let ticket = Ticket(self.taken.wrapping_add(self.jobs.len() as u32));
        let job = Arc::new(Job { engine, bytes: Some(module).into(), module: OnceLock::new() });
        self.jobs.push_back(job.clone());
        match background.then(|| self.threads()).flatten() {
            Some(threads) => threads.spawn_fifo(move || job.run()),
            None => job.run(),
        }
        ticket
    }

    pub fn is_compiled(&self, ticket: Ticket) -> bool {
        self.jobs[ticket.0.wrapping_sub(self.taken) as usize].module.get().is_some()
    }

    /// Gives the oldest module. Rather than wait for it, this thread compiles what no other has begun.
    pub fn take(&mut self) -> Result<Module, Stop> {
        let oldest = self.jobs.pop_front().expect("a ticket is installed once");
        self.taken = self.taken.wrapping_add(1);
        let jobs = std::iter::once(&oldest).chain(&self.jobs);
        jobs.take_while(|_| oldest.module.get().is_none()).for_each(|job| job.run());
        oldest.module.wait().clone()
    }

    fn threads(&self) -> Option<&rayon::ThreadPool> {
        let start = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let builder = rayon::ThreadPoolBuilder::new().stack_size(8 << 20);
            let builder = builder.num_threads((cores - 1).clamp(1, MAX_THREADS));
            builder.thread_name(|_| "compile".into()).build().ok()
        };
        self.threads.get_or_init(start).as_ref()
    }
}

//! Compiles trace modules, on a thread of their own if the JIT allows it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use kindling_core::{Stop, Ticket};
use wasmtime::Module;

use super::engine_error;

type Job = Arc<OnceLock<Result<Module, Stop>>>;

#[derive(Default)]
pub struct TraceCompiler {
    jobs: HashMap<Ticket, Job>,
    tickets: u32,
    /// Made on first use. Wasmtime spreads its work over the pool that calls it, so a pool of one
    /// thread leaves the guest's core alone.
    thread: std::cell::OnceCell<Option<rayon::ThreadPool>>,
}

impl TraceCompiler {
    pub fn start(&mut self, engine: wasmtime::Engine, module: Vec<u8>, background: bool) -> Ticket {
        let (ticket, job) = (Ticket(self.tickets), Job::default());
        self.tickets = self.tickets.wrapping_add(1);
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

    pub fn is_compiled(&self, ticket: Ticket) -> bool {
        self.jobs[&ticket].get().is_some()
    }

    /// Waits for a module, which is given out once.
    pub fn take(&mut self, ticket: Ticket) -> Result<Module, Stop> {
        self.jobs.remove(&ticket).expect("a ticket is installed once").wait().clone()
    }

    fn thread(&self) -> Option<&rayon::ThreadPool> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20);
        self.thread.get_or_init(|| builder.thread_name(|_| "compile".into()).build().ok()).as_ref()
    }
}

//! Why a guest is being unwound and where it was, gathered from each store that the stop passes.

use kindling_core::{CallStack, Stop, exit, link};
use wasmtime::{Module, WasmBacktrace};

use crate::Interrupter;

#[derive(Default)]
pub struct Unwinding {
    stop: Option<Stop>,
    pub stack: Option<CallStack>,
}

impl Unwinding {
    /// Gives the error that carries a stop through the guest's frames.
    pub fn begin(&mut self, stop: Stop) -> wasmtime::Error {
        self.stop = Some(stop);
        wasmtime::Error::msg("the run was stopped")
    }

    /// Takes note of a call that has failed. The first to fail in a store has all of its frames.
    pub fn arrive(&mut self, error: wasmtime::Error, interrupter: &Interrupter) -> Stop {
        let left = interrupter.take_place();
        if self.stack.is_none() {
            let places = left.iter().filter_map(|(module, at)| place(module, *at)).collect();
            self.stack = Some(CallStack { places, is_cut: false });
            error.downcast_ref().into_iter().for_each(|frames| self.add_callers(frames));
        }
        let interruption = left.map(|_| Stop::Exit(exit::INTERRUPTED));
        let trap = || Stop::Engine(error.root_cause().to_string());
        self.stop.take().or(interruption).unwrap_or_else(trap)
    }

    pub fn add_callers(&mut self, callers: &WasmBacktrace) {
        if let Some(stack @ CallStack { is_cut: false, .. }) = &mut self.stack {
            let CallStack { places, is_cut } = call_stack(callers, CallStack::LIMIT);
            stack.places.extend(places);
            stack.is_cut = is_cut;
        }
    }
}

pub fn call_stack(backtrace: &WasmBacktrace, limit: usize) -> CallStack {
    let offset = |frame: &wasmtime::FrameInfo| frame.module_offset().map(|at| at as u32);
    let frames = backtrace.frames().iter().take(limit);
    let places = frames.filter_map(|it| place(it.module(), offset(it))).collect();
    CallStack { places, is_cut: backtrace.frames().len() >= limit }
}

fn place(module: &Module, offset: Option<u32>) -> Option<link::CodePlace> {
    let module = module.name()?.strip_prefix(link::NAME_PREFIX)?.parse().ok()?;
    Some(link::CodePlace { module, offset: offset? })
}

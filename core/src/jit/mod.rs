//! The meta-tracing JIT.

mod log;
mod params;

use std::rc::Rc;

pub use log::{Event, EventKind, LOG_VERSION, LoggedOp, Stats, TraceKind};
pub use params::{Params, Pass, Passes, Settings};

use crate::System;
use crate::ir::{Program, Service};
use crate::runtime::{Engine, Stop};
use crate::source::{Diagnostic, Position, Span};

pub fn split_portals(_program: &mut Program) -> Result<(), Vec<Diagnostic>> {
    Ok(())
}

pub struct JitCodes;

impl JitCodes {
    /// The text of every jitcode, or of those with this name.
    pub fn dump(&self, _program: &Program, _function: Option<&str>) -> String {
        String::new()
    }
}

pub fn link(_program: &mut Program, _enabled: bool) -> Option<JitCodes> {
    None
}

/// Where the log goes.
pub struct Listener {
    pub send: Box<dyn Fn(Event)>,
    pub locate: Box<dyn Fn(Span) -> Option<Position>>,
}

pub struct Jit;

impl Jit {
    /// `program` is the one that was emitted. `params` win over the program's own.
    pub fn new(
        _program: Rc<Program>,
        _codes: Rc<JitCodes>,
        _params: Params,
        _system: Rc<dyn System>,
        _listener: Option<Listener>,
    ) -> Jit {
        Jit
    }

    /// Before the program starts.
    pub fn start(&self, _engine: &mut dyn Engine) {}

    /// After it has ended, however that was.
    pub fn finish(&self, _engine: &mut dyn Engine) {}

    /// For the services that [`Service::is_jit`].
    pub fn serve(
        &self,
        _engine: &mut dyn Engine,
        _service: Service,
        _args: [u64; 4],
    ) -> Result<u64, Stop> {
        Ok(0)
    }

    pub fn stats(&self) -> Stats {
        Stats::default()
    }
}

/// Serves `jit_set_params` in a run with no JIT: it still refuses what is no list of parameters.
pub fn check_params(engine: &mut dyn Engine, text: u32) -> u64 {
    let length = engine.load(text + crate::abi::LENGTH_OFFSET, crate::ir::Storage::U32);
    let mut bytes = vec![0; length as usize];
    engine.read(text + crate::abi::CHARS_OFFSET, &mut bytes);
    String::from_utf8_lossy(&bytes).parse::<Params>().is_err().into()
}

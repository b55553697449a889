//! Finds out why a run has ended badly, and through which calls.

use kindling_abi::cell;
use kindling_built::Executable;
use kindling_ir::{Fault, Origin, Storage};
use kindling_jit::JitPort;
use kindling_runtime::{Engine, INTERRUPTED, Stop};
use kindling_source::Position;

use crate::guest_values::GuestValues;
use crate::traceback::Traceback;

const UNCAUGHT: &str = "uncaught ";

/// Why a call has failed.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RunError {
    /// The cause, as a phrase.
    pub reason: String,
    /// The innermost frame of the traceback.
    pub position: Option<Position>,
    /// The frames and the cause, as they are printed.
    pub traceback: String,
}

impl RunError {
    /// An error with no frames.
    pub fn new(reason: String) -> RunError {
        RunError { traceback: format!("fatal error: {reason}\n"), reason, position: None }
    }

    /// An uncaught exception, in the words for a host that has caught it.
    pub(crate) fn survived(self) -> RunError {
        let ending = RunError::new(self.reason.clone()).traceback;
        let frames = self.traceback.strip_suffix(&ending).unwrap_or_default();
        let reason = self.reason.strip_prefix(UNCAUGHT).unwrap_or(&self.reason).to_owned();
        RunError { traceback: format!("{frames}{reason}\n"), reason, position: self.position }
    }
}

/// What a call that has failed leaves behind.
pub struct Failure<'f> {
    pub engine: &'f mut dyn Engine,
    pub executable: &'f Executable,
    pub jit: &'f dyn JitPort,
    /// In seconds.
    pub timeout: Option<f64>,
}

impl Failure<'_> {
    /// The traceback of what has stopped the guest, or else of the exception that it has left.
    pub fn describe(mut self, stop: Option<&Stop>) -> RunError {
        let (mut traceback, message) = match stop {
            Some(stop) => (self.stack(stop), self.reason(stop)),
            None => self.uncaught(),
        };
        traceback.origins = self.jit.expand(&traceback.origins);
        let (frames, position) =
            traceback.describe(&self.executable.declarations, &self.executable.sources);
        let frames = if stop.is_none() { self.own_frames().unwrap_or(frames) } else { frames };
        let error = RunError::new(message);
        let traceback = match stop {
            Some(Stop::Exit(INTERRUPTED)) if frames.is_empty() => frames,
            Some(Stop::Exit(INTERRUPTED)) => frames + "interrupted\n",
            _ => frames + &error.traceback,
        };
        RunError { position, traceback, ..error }
    }

    /// The name of the class of the exception that the guest has left.
    pub fn exception_class(&mut self) -> String {
        let exception = self.engine.load(cell::EXCEPTION, Storage::Ref) as u32;
        self.values().class_name(exception)
    }

    fn own_frames(&mut self) -> Option<String> {
        let exception = self.engine.load(cell::EXCEPTION, Storage::Ref) as u32;
        self.values().text_member(exception, kindling_ir::message::FRAMES_FIELD)
    }

    fn uncaught(&mut self) -> (Traceback, String) {
        let exception = self.engine.load(cell::EXCEPTION, Storage::Ref) as u32;
        let origins = kindling_runtime::exception_origins(self.engine);
        let is_cut = origins.len() == kindling_abi::TRACEBACK_LIMIT as usize;
        (Traceback { origins, is_cut }, format!("{UNCAUGHT}{}", self.values().exception(exception)))
    }

    fn stack(&mut self, stop: &Stop) -> Traceback {
        let stack = self.engine.take_stack();
        let origin = |place: &kindling_abi::link::CodePlace| match place.module {
            0 => self.executable.origins.at(place.offset),
            _ => self.jit.origin_at(*place),
        };
        let failed: Option<Origin> = match *stop {
            Stop::Fault { origin, .. } => Some(origin),
            Stop::Fatal { origin, .. } => origin,
            _ => None,
        };
        // A check is reported by code with no origin. Else the JIT's machine has failed, whose
        // frames begin with that op.
        let failed = failed.filter(|_| stack.places.first().and_then(origin).is_none());
        let origins = failed.into_iter().chain(stack.places.iter().filter_map(origin)).collect();
        Traceback { origins, is_cut: stack.is_cut }
    }

    fn reason(&mut self, stop: &Stop) -> String {
        let slots = (0..kindling_abi::DETAIL_SLOTS).map(|slot| cell::DETAILS + 8 * slot);
        let details: Vec<_> = slots.map(|slot| self.engine.load(slot, Storage::I64)).collect();
        let (cause, first, second) = (cause(stop, self.timeout), details[0], details[1] as i64);
        match stop {
            Stop::Fault { fault: Fault::IndexOutOfRange, .. } if second >= 0 => {
                format!("{cause}: the index is {}, and the length is {second}", first as i64)
            }
            Stop::Fault { fault: Fault::Assertion, .. } if first != 0 => {
                format!("{cause}: {}", self.values().message(first as u32, &details[1..]))
            }
            _ => cause,
        }
    }

    fn values(&mut self) -> GuestValues<'_> {
        GuestValues { engine: self.engine, program: &self.executable.declarations }
    }
}

/// Why the guest has stopped, in a few words.
pub fn cause(stop: &Stop, timeout: Option<f64>) -> String {
    match stop {
        Stop::Exit(status) => format!("the program exited with status {status}"),
        Stop::Fault { fault, .. } => fault.message().to_owned(),
        Stop::Fatal { message, .. } => message.clone(),
        Stop::Timeout => {
            let seconds = timeout.unwrap_or_default();
            format!("out of time: the timeout is {seconds} s")
        }
        Stop::Engine(message) => format!("the WebAssembly engine gave up: {message}"),
    }
}

//! Calls of a program's exports, and its calls of the host's externs. They nest to any depth.
//!
//! `abi::interface` has the protocol, and `kindling/embed` in the library is its other side. **Only a
//! value of the declared type reaches the guest**, since RPython checks none.

mod values;

use std::cell::{Cell, RefCell};

use kindling_abi::interface::{Interface, NO_VALUE, ValueKind};
use kindling_abi::{CALLED_RELEASE, FIRST_EXPORT, cell, link, shadow};
use kindling_ir::Storage;
use kindling_runtime::{Engine, Export, Stop, read_string};
pub use values::{RawHandle, RawValue};

use crate::failure::{RunError, cause};
use crate::state::{Ending, InstanceState, has_exception, start_deadline};

/// The engine's stack that a host may take between an extern and an export that it calls.
const HOST_BYTES: u32 = 8 << 10;

/// The class of the exception that an extern raises if it fails.
pub const HOST_ERROR: &str = "HostError";

/// The host's functions, in the order of [`Interface::externs`].
pub trait Externs {
    fn call(
        &self,
        caller: Caller<'_>,
        index: usize,
        args: Vec<RawValue>,
    ) -> Result<RawValue, HostFailure>;
}

/// Why an extern has failed. The guest gets it as a `HostError`.
pub struct HostFailure {
    pub message: String,
    pub traceback: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallError {
    /// The arguments don't fit, so the guest was not called.
    Misfit(String),
    /// An exception has left the export. The instance lives on.
    Raised { class: String, error: RunError },
    /// This call has ended the instance.
    Stopped(Ending),
    /// An earlier call has.
    Dead(Ending),
}

impl CallError {
    pub fn message(&self) -> String {
        let reason = |ending: &Ending| match ending {
            Ending::Interrupted(_) => "the call was interrupted".to_owned(),
            Ending::TimedOut(error) | Ending::Failed(error) => error.reason.clone(),
            Ending::Exited(status) => cause(&Stop::Exit(*status), None),
            Ending::Returned(_) => unreachable!("a return ends no instance"),
        };
        match self {
            CallError::Misfit(message) => message.clone(),
            CallError::Raised { error, .. } => error.reason.clone(),
            CallError::Stopped(ending) => reason(ending),
            CallError::Dead(ending) => {
                format!("the VM is dead, since an earlier call has ended it: {}", reason(ending))
            }
        }
    }

    /// Where the guest was, if this call got into it.
    pub fn details(&self) -> Option<&RunError> {
        match self {
            CallError::Raised { error, .. }
            | CallError::Stopped(
                Ending::Interrupted(error) | Ending::TimedOut(error) | Ending::Failed(error),
            ) => Some(error),
            _ => None,
        }
    }
}

/// An instance's share of the calls under way.
pub(crate) struct Embedding {
    externs: Option<Box<dyn Externs>>,
    /// The calls into the guest that have not returned.
    pub depth: Cell<u32>,
    /// The strings that the guest has given for the call that it is about to make, or to end.
    texts: RefCell<Vec<Vec<u8>>>,
}

impl Embedding {
    pub fn new(externs: Option<Box<dyn Externs>>) -> Embedding {
        Embedding { externs, depth: Cell::default(), texts: RefCell::default() }
    }

    pub fn take_text(&self, engine: &mut dyn Engine, string: u64) -> u64 {
        self.texts.borrow_mut().push(read_string(engine, string));
        0
    }
}

/// The way into an instance: from outside, or from within one of its calls of an extern.
pub struct Caller<'c> {
    state: &'c InstanceState,
    engine: &'c mut dyn Engine,
}

impl<'c> Caller<'c> {
    pub fn new(state: &'c InstanceState, engine: &'c mut dyn Engine) -> Caller<'c> {
        Caller { state, engine }
    }

    /// The same, for a shorter time.
    pub fn reborrow(&mut self) -> Caller<'_> {
        Caller::new(self.state, self.engine)
    }

    pub fn interface(&self) -> &'c Interface {
        self.state.interface()
    }

    /// Sets the heap up, which would otherwise wait for the first call.
    pub fn start(&mut self) -> Result<(), CallError> {
        let Some(result) = self.state.set_up(self.engine) else { return Ok(()) };
        Err(CallError::Stopped(self.state.ending(self.engine, result)))
    }

    /// The seconds that each later call from outside may take, its externs included.
    pub fn set_timeout(&mut self, seconds: Option<f64>) {
        self.state.timeout.set(seconds);
    }

    /// Calls one of [`Interface::exports`].
    pub fn call(&mut self, index: usize, mut args: Vec<RawValue>) -> Result<RawValue, CallError> {
        let (state, interface) = (self.state, self.interface());
        state.end().map_or(Ok(()), |end| Err(CallError::Dead(end.clone())))?;
        let export = &interface.exports[index];
        values::fit_arguments(export, &mut args, interface).map_err(CallError::Misfit)?;
        let (services, is_outermost) = (&state.router.services, state.embedding.depth.get() == 0);
        if is_outermost {
            services.begin(Vec::new(), start_deadline(&*state.system, state.timeout.get()));
        }
        let bits = services.with_replies(|| {
            self.send(args);
            self.enter(FIRST_EXPORT + index as u32)
        });
        let result = bits.map(|bits| self.receive(bits, export.result.kind));
        if is_outermost {
            // A host hears of a failure from its own stream.
            let _ = services.flush();
        }
        result
    }

    /// Lets the guest forget the object. The handle must not be used again.
    pub fn release(&mut self, handle: RawHandle) {
        if self.state.end().is_none() {
            if self.state.embedding.depth.get() == 0 {
                self.state.router.services.begin(Vec::new(), None);
            }
            self.send(vec![RawValue::Handle(handle)]);
            // With no memory or stack left its place stays taken, and the next call tells of a stop.
            let _ = self.enter(CALLED_RELEASE);
        }
    }

    fn enter(&mut self, called: u32) -> Result<u64, CallError> {
        const WORDS: u32 = HOST_BYTES / shadow::STACK_RATIO / 4;
        let (state, engine, depth) = (self.state, &mut *self.engine, &self.state.embedding.depth);
        engine.store(cell::CALLED, Storage::I64, called.into());
        let top = (depth.get() > 0).then(|| engine.load(cell::SHADOW_TOP, Storage::U32));
        if let Some(top) = top {
            engine.store(top as u32 + 4 * WORDS, Storage::U32, shadow::skip(WORDS).into());
            engine.store(cell::SHADOW_TOP, Storage::U32, top + u64::from(4 * WORDS + 4));
        }
        depth.update(|depth| depth + 1);
        let result = engine.call(Export::Invoke, link::MAIN_HANDLE);
        depth.update(|depth| depth - 1);
        top.inspect(|&top| engine.store(cell::SHADOW_TOP, Storage::U32, top));
        let class = match result {
            Ok(bits) if !has_exception(engine) => return Ok(bits),
            Ok(_) => Some(state.failure(engine).exception_class()),
            Err(_) => None,
        };
        Err(match (class, state.ending(engine, result)) {
            (Some(class), Ending::Failed(error)) => {
                CallError::Raised { class, error: error.survived() }
            }
            (_, ending) => CallError::Stopped(ending),
        })
    }

    /// Serves `call_extern`.
    pub(crate) fn call_extern(mut self, index: usize) -> Result<u64, Stop> {
        let (state, interface) = (self.state, self.interface());
        let import = &interface.externs[index];
        let Some(externs) = &state.embedding.externs else {
            let message = format!(
                "the program has called the extern `{}`, which only a host that embeds it can supply",
                import.name
            );
            return Err(Stop::Fatal { message, origin: None });
        };
        // From the last, since that is the latest of the strings.
        let mut args = vec![RawValue::None; import.params.len()];
        for (slot, (arg, param)) in args.iter_mut().zip(&import.params).enumerate().rev() {
            let bits = self.engine.load(cell::MAILBOX + 8 * slot as u32, Storage::I64);
            *arg = self.receive(bits, param.1.kind);
        }
        let result = externs.call(Caller::new(state, self.engine), index, args);
        if state.end().is_some() {
            return Err(Stop::Engine("a nested call has ended the instance".into()));
        }
        // The countdown to the next poll knows nothing of the host's time.
        state.router.services.check_time()?;
        let misfit = |message| HostFailure { message, traceback: String::new() };
        let result =
            result.and_then(|it| values::fit_result(import, it, interface).map_err(misfit));
        let has_failed = result.is_err();
        self.send(match result {
            Ok(value) => vec![value],
            Err(it) => [it.message, it.traceback].map(|it| RawValue::Text(it.into())).into(),
        });
        Ok(has_failed.into())
    }

    /// Fills the mailbox with values that fit. The guest takes the latest reply first.
    fn send(&mut self, values: Vec<RawValue>) {
        for (slot, value) in values.into_iter().enumerate().rev() {
            let bits = match value {
                RawValue::Bool(truth) => truth.into(),
                RawValue::Int(number) => number.cast_unsigned(),
                RawValue::Float(number) | RawValue::Number(number) => number.to_bits(),
                RawValue::Text(it) | RawValue::Bytes(it) => self.state.router.services.reply(it),
                RawValue::Handle(RawHandle(bits)) => bits,
                RawValue::None | RawValue::Unfit(_) => NO_VALUE,
            };
            self.engine.store(cell::MAILBOX + 8 * slot as u32, Storage::I64, bits);
        }
    }

    fn receive(&mut self, bits: u64, kind: ValueKind) -> RawValue {
        let text = || self.state.embedding.texts.borrow_mut().pop().unwrap_or_default();
        match kind {
            ValueKind::Bool => RawValue::Bool(bits != 0),
            ValueKind::Int => RawValue::Int(bits.cast_signed()),
            ValueKind::Float => RawValue::Float(f64::from_bits(bits)),
            ValueKind::None => RawValue::None,
            _ if bits == NO_VALUE => RawValue::None,
            ValueKind::Str => RawValue::Text(text()),
            ValueKind::Bytes => RawValue::Bytes(text()),
            ValueKind::Handle(_) => RawValue::Handle(RawHandle(bits)),
        }
    }
}

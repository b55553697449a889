//! A program at work in an application.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::Duration;

use corosensei::stack::DefaultStack;
use kindling_core::Stats;
use kindling_core::embed::{self, Externs, HOST_ERROR, HostFailure, Instance, RawValue};

use super::Prepared;
use super::error::{Error, ErrorKind, Source};
use super::host::{Function, Host};
use super::values::{Arguments, Dropped, FromValue, Value, convert};
use crate::{THREAD_STACK, Wasmtime, engine, room};

/// One instance of a [`Program`](super::Program). Dropping it frees its memory and its code.
///
/// Calls run on the thread that has started it, but on a stack of the VM's own, so a program can
/// recurse as deep as under the command.
pub struct Vm {
    instance: Instance,
    stack: DefaultStack,
    shared: Rc<Shared>,
}

/// What a VM has in common with its imports.
#[derive(Default)]
struct Shared {
    dropped: Dropped,
    /// The latest error of an import, while the program may be passing it on.
    failure: RefCell<Option<Source>>,
    /// An import's panic, which goes on once the program's frames are out of its way.
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

impl Vm {
    pub(super) fn start(program: &Prepared, mut host: Host) -> Result<Vm, Error> {
        let (functions, shared) = (host.link(&program.interface)?, Rc::<Shared>::default());
        let imports = Box::new(Imports { functions, shared: shared.clone() });
        let refusal = |why| Error::new(ErrorKind::Refused, why);
        let stack = DefaultStack::new(room::stack(THREAD_STACK));
        let mut stack = stack.map_err(|error| refusal(format!("no room for a stack: {error}")))?;
        let instance = corosensei::on_stack(&mut stack, || {
            let instantiate = |module: &[u8], host| {
                let load = |it: &_| engine::load(it, &program.machine_code, module);
                engine::start(host, Default::default(), load)
            };
            let setup = host.options.setup(&Wasmtime);
            embed::start(program.parts.borrowed(), setup, host.system, imports, instantiate)
        });
        let mut instance = instance.map_err(refusal)?;
        instance.caller().set_timeout(host.options.timeout);
        Ok(Vm { instance, stack, shared })
    }

    /// Calls an export: `vm.call::<i64>("parse", ("12",))`.
    pub fn call<R: FromValue>(&mut self, name: &str, args: impl Arguments) -> Result<R, Error> {
        let (guest, shared) = (self.instance.caller(), &*self.shared);
        corosensei::on_stack(&mut self.stack, || Caller { guest, shared }.call(name, args))
    }

    /// Changes the limit on each later call.
    pub fn set_timeout(&mut self, limit: Option<Duration>) {
        self.instance.caller().set_timeout(limit.map(|limit| limit.as_secs_f64()));
    }

    /// Whether it can still be called.
    pub fn is_alive(&self) -> bool {
        self.instance.state().end().is_none()
    }

    /// The counts of its JIT and its collector so far.
    pub fn stats(&mut self) -> Stats {
        Stats { jit: self.instance.jit_stats(), gc: self.instance.gc_stats(), ..Stats::default() }
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        // Nobody is left to hear of a failure.
        let _ = self.instance.state().finish_output();
    }
}

/// The VM, as an import sees it while the program waits for its result.
pub struct Caller<'c> {
    guest: embed::Caller<'c>,
    shared: &'c Shared,
}

impl Caller<'_> {
    /// See [`Vm::call`].
    pub fn call<R: FromValue>(&mut self, name: &str, args: impl Arguments) -> Result<R, Error> {
        let (interface, dropped) = (self.guest.interface(), &self.shared.dropped);
        let index = interface.exports.iter().position(|export| export.name == name);
        let index =
            index.ok_or_else(|| Error::usage(format!("the program exports no `{name}`")))?;
        let kind = interface.exports[index].result.kind;
        if !R::accepts(kind) {
            let (kind, wanted) = (interface.name_of(kind), std::any::type_name::<R>());
            return Err(Error::usage(format!("`{name}` returns {kind}, which is no `{wanted}`")));
        }
        self.release_dropped();
        let args = args.into_values().map(|arg| arg.into_raw(dropped)).collect();
        let result = self.guest.call(index, args);
        let failure = self.shared.failure.take();
        if let Some(payload) = self.shared.panic.take() {
            panic::resume_unwind(payload);
        }
        let result = result.map_err(Error::of_call).map_err(|error| {
            let source = failure.filter(|_| error.class.as_deref() == Some(HOST_ERROR));
            Error { source, ..error }
        })?;
        convert(Value::of(result, dropped))
            .map_err(|why| Error::usage(format!("the result of `{name}` {why}")))
    }

    fn release_dropped(&mut self) {
        // A release may run a finalizer, whose import drops more.
        let next = || self.shared.dropped.borrow_mut().pop();
        std::iter::from_fn(next).for_each(|handle| self.guest.release(handle));
    }
}

struct Imports {
    functions: Vec<Function>,
    shared: Rc<Shared>,
}

impl Externs for Imports {
    fn call(
        &self,
        mut guest: embed::Caller<'_>,
        index: usize,
        args: Vec<RawValue>,
    ) -> Result<RawValue, HostFailure> {
        let (shared, dropped) = (&*self.shared, &self.shared.dropped);
        let mut caller = Caller { guest: guest.reborrow(), shared };
        // One long call may hand out any number of handles.
        caller.release_dropped();
        let args = args.into_iter().map(|arg| Value::of(arg, dropped)).collect();
        let call = AssertUnwindSafe(|| self.functions[index](&mut caller, args));
        let result = panic::catch_unwind(call).unwrap_or_else(|payload| {
            shared.panic.set(Some(payload));
            Err("an import has panicked".into())
        });
        result.map(|value| value.into_raw(dropped)).map_err(|error| {
            let traceback = error.downcast_ref().map(|nested: &Error| nested.traceback.clone());
            let (message, traceback) = (error.to_string(), traceback.unwrap_or_default());
            shared.failure.replace(Some(error));
            HostFailure { message, traceback }
        })
    }
}

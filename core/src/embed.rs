//! Starts a finished program for a host that calls its exports.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_system::System;
use kindling_system::process::Process;
pub use kindling_vm::{
    CallError, Caller, Ending, Externs, HOST_ERROR, HostFailure, Instance, RawHandle, RawValue,
    Setup,
};
use kindling_vm::{Executable, Parts, Summary, cause};

use crate::interface::Interface;
use crate::{Engine, Host, Stop};

/// Takes what [`finished`](crate::finished) has given.
pub fn interface(parts: Parts<&[u8]>) -> Result<Interface, String> {
    let summary = Summary::from_base(parts.base).map_err(|refusal| refusal.to_string())?;
    Ok(Interface::clone(&summary.interface))
}

/// An instance whose heap is set up. `instantiate` is as [`Runtime::instantiate`](crate::Runtime).
pub fn start(
    parts: Parts<&[u8]>,
    setup: Setup,
    system: Rc<dyn System>,
    externs: Box<dyn Externs>,
    instantiate: impl FnOnce(&[u8], Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop>,
) -> Result<Instance, String> {
    let executable = Executable::from_parts(parts, true).map_err(|refusal| refusal.to_string())?;
    let (executable, process) = (executable.into(), RefCell::new(Process::new(system)).into());
    let instance =
        Instance::new(executable, process, setup, Default::default(), Some(externs), instantiate);
    let mut instance = instance.map_err(|stop| cause(&stop, None))?;
    instance.caller().start().map_err(|error| error.message())?;
    Ok(instance)
}

//! Puts a program into a Rust application: a [`Program`] is translated once, and each [`Vm`] of it
//! keeps its heap and its traces from one call to the next.
//!
//! **A VM sees only what its [`Host`] gives it.**

mod error;
mod host;
mod sandbox;
mod values;
mod vm;

use std::sync::Arc;

pub use error::{Error, ErrorKind};
pub use host::{Host, Import, ImportResult};
use kindling_core::interface::Interface;
use kindling_core::{Options, Parts, Report, Severity, Target};
pub use sandbox::Sandbox;
pub use values::{Arguments, FromValue, Handle, IntoValue, Value};
pub use vm::{Caller, Vm};

use crate::{Session, engine};

/// A translated program, with its machine code. Clones share it, and any thread may start it.
#[derive(Clone)]
pub struct Program(Arc<Prepared>);

struct Prepared {
    file: Vec<u8>,
    parts: Parts<Vec<u8>>,
    machine_code: Vec<u8>,
    interface: Interface,
    warnings: Vec<Report>,
}

impl Program {
    /// Imports and translates a program, with the process's own files and environment.
    pub fn compile(target: &Target) -> Result<Program, Error> {
        let built = crate::build(target, &Options::default());
        let Ok(file) = built.file else {
            let errors = built.diagnostics.iter().filter(|it| it.severity == Severity::Error);
            let errors: Vec<&str> = errors.map(|error| &*error.rendered).collect();
            return Err(Error::new(ErrorKind::Refused, errors.join("\n")));
        };
        Program::prepare(file, built.diagnostics)
    }

    /// Takes a file that `kindling build` has written.
    pub fn load(file: &[u8]) -> Result<Program, Error> {
        Program::prepare(file.to_vec(), Vec::new())
    }

    fn prepare(file: Vec<u8>, warnings: Vec<Report>) -> Result<Program, Error> {
        let prepared = Session::default().work(None, |_, _| {
            let parts = kindling_core::finished(&file)?;
            let interface = kindling_core::embed::interface(parts.borrowed())?;
            let machine_code = engine::precompile(&parts.module)?;
            Ok(Prepared { file, parts, machine_code, interface, warnings })
        });
        prepared.map(|it| Program(it.into())).map_err(|why| Error::new(ErrorKind::Refused, why))
    }

    /// The file that `kindling build` would write.
    pub fn bytes(&self) -> &[u8] {
        &self.0.file
    }

    /// The warnings about its source. One from [`Program::load`] has none.
    pub fn warnings(&self) -> &[Report] {
        &self.0.warnings
    }

    /// Its exports and externs, with their types.
    pub fn interface(&self) -> &Interface {
        &self.0.interface
    }

    /// A new VM, with the heap that import time left. The host must have an import for each extern.
    pub fn start(&self, host: Host) -> Result<Vm, Error> {
        Vm::start(&self.0, host)
    }
}

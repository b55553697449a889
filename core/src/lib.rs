//! Kindling's core: from RPython source to a running, JIT-compiled virtual machine.
//!
//! Each folder is one stage, and a stage depends only on those before it. The core touches no
//! file, clock or thread: a host lends it a [`System`] and an `Engine`.

pub mod abi;
mod float_text;
pub mod source;
pub mod system;
#[cfg(test)]
mod testing;

pub mod syntax;

pub mod load;

pub mod flow;

pub mod infer;

pub mod ir;

pub mod lower;

pub mod analysis;

pub mod passes;

pub mod backend;

pub mod emit;

pub mod runtime;

pub mod jit;

pub mod coach;

pub mod reference;

mod facade;

pub use abi::link;
pub use coach::{Edit, Finding, FindingKind, Urgency, apply_edits};
pub use facade::*;
pub use ir::Storage;
pub use jit::{Event, EventKind, Watch};
pub use runtime::{Engine, Export, Host, Stop, Ticket};
pub use source::{Report, Severity};
pub use system::{Errno, Metadata, OpenMode, System};

//! Kindling's core: from RPython source to a running, JIT-compiled virtual machine.
//!
//! Each folder is one stage, and a stage depends only on those before it, except that the back end
//! asks the emitter how large a frame will be. The core touches no
//! file, clock or thread: a host lends it a [`System`] and an `Engine`.

// What all stages share.
mod abi;
mod float_text;
mod process;
mod sorting;
mod source;
mod system;
#[cfg(test)]
mod testing;

// The stages, in order. A blank line keeps `rustfmt` from sorting them.
mod syntax;

mod load;

mod flow;

// Public only so that a host can test the emitter on its engine.
#[doc(hidden)]
pub mod ir;

mod infer;

mod lower;

mod built;

mod analysis;

mod passes;

mod shader;

mod backend;

#[doc(hidden)]
pub mod emit;

mod runtime;

mod jit;

mod coach;

mod reference;

mod facade;

pub use abi::link;
pub use coach::{Edit, Finding, FindingKind, Urgency, apply_edits};
pub use facade::*;
pub use ir::{Gc, Storage};
pub use jit::{Event, EventKind, Watch};
pub use runtime::{CallStack, Engine, Export, Host, Stop, Ticket};
pub use source::{Report, Severity};
pub use system::{Change, Errno, Identity, Metadata, OpenMode, Status, Subject, System, names};

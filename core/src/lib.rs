//! Kindling's core: from RPython source to a running, JIT-compiled virtual machine.
//!
//! Each folder is one stage, and a stage depends only on those before it. The core touches no
//! file, clock or thread: a host lends it a [`System`] and an `Engine`.

pub mod source;
pub mod system;

pub mod syntax;

pub mod load;

pub mod flow;

pub mod infer;

pub mod lower;

pub use system::System;

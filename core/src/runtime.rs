//! What a host lends besides its system.

use std::rc::Rc;

use kindling_runtime::{Engine, Host, Stop};

use crate::{ChosenLanguage, Follower};

/// A host's means to run WebAssembly, and the room on its stack.
pub trait Runtime {
    /// The bytes of the engine's stack that the guest may use.
    fn stack_budget(&self) -> u32;
    /// The bytes of Rust's stack that calls at import time may use.
    fn import_stack(&self) -> usize;
    /// How to ask for the bytes of heap that Rust is using.
    fn heap_gauge(&self) -> fn() -> usize;
    /// Whether a run needs regular visits from the guest even without a time limit: to flush its
    /// output, or to let the engine switch to better code.
    fn needs_poll(&self) -> bool;
    /// Compiles and instantiates the program module, whose import leads to `host`.
    fn instantiate(&self, module: &[u8], host: Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop>;
    /// A module in WebAssembly's text format.
    fn disassemble(&self, module: &[u8]) -> String;
    /// What [`language_without_python3`](crate::language_without_python3) has told this host. The
    /// choice is then not made again, so a file that changes meanwhile can't lead to code that is absent.
    fn settled_language(&self) -> Option<ChosenLanguage> {
        None
    }
    /// Who hears how far a translation or a run has got.
    fn follower(&self) -> Option<Rc<dyn Follower>> {
        None
    }
}

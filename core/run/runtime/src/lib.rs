//! The running guest, as Rust sees it: the engine that it runs on, and the services that it calls.
//!
//! In comes a request of the guest: a [`Service`](kindling_ir::Service) and its arguments. Out goes an
//! answer, or a [`Stop`]. **A run ends through a `Result`**, never by unwinding through Rust.

mod engine;
mod services;
pub mod stack;
mod traceback;

pub use engine::{CallStack, Engine, Export, Host, Isolate, Stop, Ticket};
pub use services::{INTERRUPTED, Services, read_string};
pub use traceback::exception_origins;

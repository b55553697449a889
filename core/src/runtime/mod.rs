//! The running guest, as Rust sees it: the engine that it runs on, and the services that it calls.

mod engine;
mod services;

pub use engine::{Engine, Export, Host, Stop, Ticket};
pub use services::Services;

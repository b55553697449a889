//! Python's objects: what import time works on, and what it leaves to the later stages.

pub mod class;
pub mod cycles;
pub mod dict;
pub mod exception;
pub mod frame;
pub mod generator;
pub mod object;
mod table;
pub mod types;
pub mod value;

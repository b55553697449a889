//! From the IR to WebAssembly.

use crate::ir::{Function, Program};

pub fn program_module(_program: &Program, _max_pages: u32) -> Vec<u8> {
    Vec::new()
}

pub fn trace_module(_program: &Program, _functions: &[Function]) -> Vec<u8> {
    Vec::new()
}

/// An estimate of the bytes that a call of the function takes on the engine's stack.
pub fn frame_bytes(_function: &Function) -> u32 {
    0
}

//! What every part of the JIT reads of the translated program.

use kindling_ir::Program;
use kindling_jitcodes::JitCodes;

#[derive(Clone, Copy)]
pub struct JitProgram<'a> {
    /// Its functions are declarations, with no code.
    pub program: &'a Program,
    pub codes: &'a JitCodes,
}

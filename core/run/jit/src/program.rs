//! What every part of the JIT reads of the translated program.

use kindling_ir::Declarations;
use kindling_jitcodes::JitCodes;

#[derive(Clone, Copy)]
pub struct JitProgram<'a> {
    pub program: &'a Declarations,
    pub codes: &'a JitCodes,
}

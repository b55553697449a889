//! Whole-program facts about the IR, for the passes, the back end and the JIT.
//!
//! A [`Program`](kindling_ir::Program) goes in and is left as it is. What comes out stays true, if
//! less sharp, while passes only remove code or move it from callees into callers.

pub mod construction;
mod effects;
pub mod proofs;
pub mod range;
mod referents;
mod summarize;

pub use effects::{Effects, ProgramEffects, Raises};
pub use referents::{Referent, Referents, Sets};

#[cfg(test)]
mod tests;

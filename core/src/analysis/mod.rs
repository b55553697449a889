//! Whole-program facts about the IR, for the passes, the back end and the JIT.

mod effects;

pub use effects::{Effects, ProgramEffects, Raises};

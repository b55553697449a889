//! Makes explicit all that the IR leaves implicit.

pub(crate) mod loops;

use crate::ir::{Origin, Program};
use crate::passes::Observer;
use crate::runtime::Engine;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Count back edges and recursive calls down, and ask the host for `poll` at zero.
    pub poll: bool,
}

pub fn run(_program: &mut Program, _options: &Options, _observer: &mut dyn Observer) {}

/// Where the exception in flight was raised and the calls that it left, innermost first.
pub fn traceback(_program: &Program, _engine: &mut dyn Engine) -> Vec<Origin> {
    Vec::new()
}

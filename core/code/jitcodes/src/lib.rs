//! What translation leaves for the JIT: the functions that it may interpret, how to treat each call,
//! and the [glue] that the program has for it.
//!
//! The codewriter writes all this and the JIT reads it. **Neither knows the other.**

mod calls;
pub mod glue;
mod jitcode;
mod text;

use std::collections::BTreeMap;

pub use calls::{CallClass, CallTable, Residual};
pub use glue::{ARRIVALS_PER_TICK, Glue, HOT, green_bucket, is_tick, record};
pub use jitcode::{CodePoint, JitCode};
use kindling_analysis::Effects;
use kindling_ir::{Block, DriverId, FuncId, LayoutId};

#[derive(Clone, Copy, Debug)]
pub struct Portal {
    pub driver: DriverId,
    pub function: FuncId,
    /// The block that starts with the merge point, whose arguments are its parameters.
    pub header: Block,
}

pub struct JitCodes {
    pub calls: CallTable,
    pub portals: BTreeMap<DriverId, Portal>,
    pub glue: Glue,
}

impl JitCodes {
    pub fn code(&self, function: FuncId) -> &JitCode {
        &self.calls.codes[&function]
    }

    pub fn class(&self, callee: FuncId) -> CallClass {
        self.calls.classes[&callee]
    }

    /// Nothing for a function that no portal reaches.
    pub fn class_if_reached(&self, callee: FuncId) -> Option<CallClass> {
        self.calls.classes.get(&callee).copied()
    }

    pub fn driver_of(&self, portal: FuncId) -> DriverId {
        let CallClass::Recursive(driver) = self.class(portal) else {
            unreachable!("a trace starts in a portal");
        };
        driver
    }

    pub fn text_layout(&self, builtin: FuncId) -> Option<LayoutId> {
        self.calls.texts.get(&builtin).copied()
    }

    pub fn effects(&self, callee: FuncId) -> &Effects {
        &self.calls.effects[callee]
    }
}

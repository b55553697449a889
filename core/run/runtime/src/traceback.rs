//! Reads the record that an exception leaves on its way out.

use kindling_abi::cell;
use kindling_ir::{Origin, Storage};

use crate::Engine;

/// Where the exception in flight was raised and the calls that it left, innermost first.
pub fn exception_origins(engine: &mut dyn Engine) -> Vec<Origin> {
    let mut word = |address| engine.load(address, Storage::Word) as u32;
    let exception = word(cell::EXCEPTION);
    // A trace begins no record when memory or the stack runs out.
    if exception == 0 || word(exception) & 0xffff != word(cell::TRACEBACK_CLASS) {
        return Vec::new();
    }
    (0..word(cell::TRACEBACK_LENGTH).min(kindling_abi::TRACEBACK_LIMIT))
        .map(|index| Origin::from_u32(word(cell::TRACEBACK + 4 * index)))
        .collect()
}

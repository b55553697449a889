//! How deep the guest may recurse.
//!
//! The guest estimates its frames, some five times too high, since an overflow of the engine's own
//! stack can't be caught. A browser's stack is too small to waste like that. So the shadow stack is
//! made larger than is sure to fit, and handed out piece by piece while the engine has room.

use super::Engine;
use crate::abi::{cell, shadow::STACK_RATIO};
use crate::ir::Storage;

/// A stack up to this size is stretched, by this factor.
const SMALL: u32 = 4 << 20;
const STRETCH: u32 = 8;
/// The bytes of the engine's stack that one grant may take, at the most and at the least.
const GRANTS: [u32; 2] = [128 << 10, 16 << 10];

/// Before the guest starts. `sure` is the engine's budget, and `most` what the memory has room for.
pub fn set_budget(engine: &mut dyn Engine, sure: u32, most: u32) {
    let budget = most.min(if sure <= SMALL { sure * STRETCH } else { sure });
    engine.store(cell::STACK_BUDGET, Storage::U32, budget.into());
    let withheld = (budget.saturating_sub(sure) / STACK_RATIO) & !63;
    engine.store(cell::STACK_WITHHELD, Storage::U32, withheld.into());
}

/// Raises the limit of the shadow stack, if the engine has room for that.
pub(super) fn grant(engine: &mut dyn Engine) -> bool {
    let withheld = engine.load(cell::STACK_WITHHELD, Storage::U32);
    let [top, limit] =
        [cell::SHADOW_TOP, cell::SHADOW_LIMIT].map(|cell| engine.load(cell, Storage::U32));
    let Some(bytes) = GRANTS.into_iter().find(|&bytes| withheld > 0 && engine.has_stack(bytes))
    else {
        return false;
    };
    let more = (top + u64::from(bytes / STACK_RATIO)).saturating_sub(limit).min(withheld);
    engine.store(cell::SHADOW_LIMIT, Storage::U32, limit + more);
    engine.store(cell::STACK_WITHHELD, Storage::U32, withheld - more);
    top <= limit + more
}

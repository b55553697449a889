//! How deep the guest may recurse.
//!
//! The guest estimates its frames, some five times too high, since an overflow of the engine's own
//! stack can't be caught. A browser's stack is too small to waste like that. So the shadow stack is
//! made larger than is sure to fit, and handed out piece by piece while the engine has room. A
//! piece was measured for the frames that lay below it. Once those have returned it is taken back,
//! since the next recursion may have frames that come closer to their estimate.

use std::cell::Cell;

use kindling_abi::cell;
use kindling_abi::shadow::STACK_RATIO;
use kindling_ir::Storage;

use crate::Engine;

/// A stack up to this size is stretched, by this factor.
const SMALL: u32 = 4 << 20;
const STRETCH: u32 = 8;
/// The bytes of the engine's stack that one grant may take, at the most and at the least.
const GRANTS: [u32; 2] = [128 << 10, 16 << 10];
/// The bytes of the engine's stack that may be unwound before a grant is taken back.
const LEEWAY: u32 = 16 << 10;
/// The calls and turns of loops between two reviews of a grant.
const REVIEW_COUNTDOWN: u64 = 256;

/// Before the guest starts. `sure` is the engine's budget, and `most` what the memory has room for.
pub fn set_budget(engine: &mut dyn Engine, sure: u32, most: u32) {
    let budget = most.min(if sure <= SMALL { sure * STRETCH } else { sure });
    engine.store(cell::STACK_BUDGET, Storage::U32, budget.into());
    let withheld = (budget.saturating_sub(sure) / STACK_RATIO) & !63;
    engine.store(cell::STACK_WITHHELD, Storage::U32, withheld.into());
}

/// What has been handed out beyond the limit that is sure to fit.
#[derive(Default)]
pub(crate) struct Grants(Cell<Option<Grant>>);

/// Stack beyond the limit that is sure to fit. Both fields are addresses in the shadow stack.
#[derive(Clone, Copy)]
struct Grant {
    sure_limit: u64,
    /// The limit holds while the top stays above this.
    floor: u64,
}

impl Grants {
    /// Raises the limit of the shadow stack, if the engine has room for that.
    pub fn extend(&self, engine: &mut dyn Engine) -> bool {
        let [top, limit, withheld] = cells(engine);
        let Some(bytes) = GRANTS.into_iter().find(|&bytes| withheld > 0 && engine.has_stack(bytes))
        else {
            return false;
        };
        let raised = (top + u64::from(bytes / STACK_RATIO)).clamp(limit, limit + withheld);
        self.set_limit(engine, self.0.get().map_or(limit, |grant| grant.sure_limit), raised);
        top <= raised
    }

    /// At each poll, once the countdown is rewound. Takes back what the guest has left behind.
    pub fn review(&self, engine: &mut dyn Engine) {
        let Some(Grant { sure_limit, floor }) = self.0.get() else { return };
        let top = engine.load(cell::SHADOW_TOP, Storage::U32);
        if top < floor {
            self.set_limit(engine, sure_limit, top.max(sure_limit));
        } else {
            engine.store(cell::COUNTDOWN, Storage::U32, REVIEW_COUNTDOWN);
        }
    }

    fn set_limit(&self, engine: &mut dyn Engine, sure_limit: u64, new: u64) {
        let [top, limit, withheld] = cells(engine);
        engine.store(cell::SHADOW_LIMIT, Storage::U32, new);
        engine.store(cell::STACK_WITHHELD, Storage::U32, withheld + limit - new);
        let floor = top.saturating_sub((LEEWAY / STACK_RATIO).into());
        self.0.set((new > sure_limit).then_some(Grant { sure_limit, floor }));
        // Never a longer countdown, which could put off the next poll for ever.
        let left = engine.load(cell::COUNTDOWN, Storage::U32);
        engine.store(cell::COUNTDOWN, Storage::U32, left.clamp(1, REVIEW_COUNTDOWN));
    }
}

fn cells(engine: &mut dyn Engine) -> [u64; 3] {
    [cell::SHADOW_TOP, cell::SHADOW_LIMIT, cell::STACK_WITHHELD]
        .map(|cell| engine.load(cell, Storage::U32))
}

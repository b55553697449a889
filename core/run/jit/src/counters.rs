//! The JIT's side of the counters by which the interpreter finds what is hot.

use std::cell::Cell;

use kindling_abi::{GREEN_TABLE, GREEN_TABLE_BITS, cell};
use kindling_jitcodes::{ARRIVALS_PER_TICK, HOT, record};

use crate::guest::Guest;
use crate::state::JitState;

/// Counters are halved after so many ticks. A key that has a smaller share of the interpreter's
/// arrivals than about one in 8,000 never gets hot.
const TICKS_PER_DECAY: u32 = 64;
/// If a tick takes less, counting is much of what the interpreter does.
const QUICK_TICK_MS: f64 = 2.0;
/// What the lookups of one tick take, at about 5 ns each. They are too short to time.
const COUNTING_MS: f64 = 0.35;
/// The longest nap of an interpreter that has nothing to gain, in ticks.
const LONGEST_NAP: u32 = 15;
/// The arrivals between two looks at the budget of a JIT that rests.
const REST: u32 = 1 << 12;

/// Decides, at each tick, whether the interpreter counts or naps until the next.
#[derive(Default)]
pub struct Ticker {
    ticks: Cell<u32>,
    /// When the interpreter last woke, unless it is napping.
    woke_ms: Cell<Option<f64>>,
    /// The ticks in a row in which nothing was hot and no code was entered.
    idle: Cell<u32>,
}

impl Ticker {
    pub fn tick(&self, jit: &JitState, guest: &mut Guest) {
        let now_ms = jit.system.now_ms();
        let mut nap = 0;
        if let Some(woke_ms) = self.woke_ms.get() {
            jit.with_budget(|budget| budget.counting_ms += COUNTING_MS.min(now_ms - woke_ms));
            self.ticks.set(self.ticks.get().wrapping_add(1));
            if self.ticks.get().is_multiple_of(TICKS_PER_DECAY) {
                decay(guest);
            }
            let is_idle = guest.word(cell::HAS_ENTERED) == 0 && now_ms - woke_ms < QUICK_TICK_MS;
            let idle =
                if is_idle && jit.is_timed() { self.idle.get().saturating_add(1) } else { 0 };
            self.idle.set(idle);
            nap = (idle / 2).min(LONGEST_NAP) * ARRIVALS_PER_TICK;
        }
        if must_rest(jit) {
            nap = nap.max(REST);
        }
        guest.set_word(cell::HAS_ENTERED, 0);
        match nap {
            0 => {
                self.woke_ms.set(Some(now_ms));
                jit.with_budget(|budget| budget.is_napping = false);
                guest.set_word(cell::ARRIVALS_LEFT, ARRIVALS_PER_TICK);
            }
            _ => self.nap(jit, guest, nap),
        }
    }

    pub fn rest_if_overdrawn(&self, jit: &JitState, guest: &mut Guest) {
        if must_rest(jit) && self.woke_ms.get().is_some() {
            self.nap(jit, guest, REST);
        }
    }

    fn nap(&self, jit: &JitState, guest: &mut Guest, arrivals: u32) {
        jit.with_budget(|budget| budget.is_napping = true);
        self.woke_ms.set(None);
        guest.set_word(cell::ARRIVALS_LEFT, (1 << 31) + arrivals);
    }

    pub fn note_hot(&self) {
        self.idle.set(0);
    }
}

fn must_rest(jit: &JitState) -> bool {
    if jit.with_budget(|budget| budget.starts_rest()) {
        jit.count(|stats| stats.rests += 1);
    }
    jit.budget.get().is_resting
}

/// Tells the interpreter what an arrival adds to a counter. With 0 it looks at no merge point.
pub fn set_increments(jit: &JitState, guest: &mut Guest) {
    let (settings, budget) = (jit.settings.get(), jit.budget.get());
    let has_room = jit.depth.has_room_for_machine() && !guest.is_in_debt();
    for (cell, threshold) in [
        (cell::LOOP_INCREMENT, settings.threshold),
        (cell::ENTRY_INCREMENT, settings.function_threshold),
    ] {
        let increment = match u64::try_from(threshold) {
            Ok(threshold @ 1..) if has_room => {
                u64::from(HOT >> budget.reluctance).div_ceil(threshold) as u32
            }
            _ => 0,
        };
        guest.set_word(cell, increment);
    }
}

fn decay(guest: &mut Guest) {
    let mut buckets = vec![[0; record::BUCKET_SIZE as usize]; 1 << GREEN_TABLE_BITS];
    guest.engine.read(GREEN_TABLE, buckets.as_flattened_mut());
    for bucket in &mut buckets {
        let count = bucket[record::BUCKET_COUNT as usize..].first_chunk_mut().expect("a word");
        *count = (u32::from_le_bytes(*count) / 2).to_le_bytes();
    }
    guest.engine.write(GREEN_TABLE, buckets.as_flattened());
}

//! Keeps the JIT's own time to a share of the run's, so that it never makes a run much slower.
//!
//! The balance starts with an advance, grows as the program gets on, and shrinks with the time of
//! counting, recording, compiling and failing guards. While it is spent nothing new is recorded, and
//! thresholds rise so that the hottest code is first once there is more. If it is overdrawn even so,
//! the JIT rests: the interpreter neither counts nor enters compiled code.

/// What a run may spend before it has earned anything.
const ADVANCE_MS: f64 = 300.0;
/// The most that can be saved up, which bounds how long a burst of compiling holds up an old run.
const MOST_SAVED_MS: f64 = 5000.0;
/// The overdraft at which a rest starts. It lasts until the balance is as far above zero.
const OVERDRAFT_MS: f64 = 10.0;
/// What the interpreter takes for an instruction of a jitcode: 0.2 to 0.5 ns in those that were timed.
const STEP_MS: f64 = 0.3e-6;
/// Thresholds rise by at most this power of two.
const MAX_RELUCTANCE: u32 = 10;

/// Totals since the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub elapsed_ms: f64,
    /// The part of that which the JIT has timed as its own.
    pub own_ms: f64,
    /// The instructions of jitcodes that compiled code has stood in for. They count as the time that
    /// the interpreter would have taken, so a JIT that pays may spend more.
    pub spared_steps: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    balance_ms: f64,
    /// The totals when the balance was last brought up to date.
    settled: Totals,
    /// The interpreter's time at its counters since then, which is the JIT's own too.
    pub counting_ms: f64,
    /// Thresholds are multiplied by two to this power.
    pub reluctance: u32,
    pub is_resting: bool,
}

impl Default for Budget {
    fn default() -> Budget {
        let (settled, counting_ms, reluctance, is_resting) = Default::default();
        Budget { balance_ms: ADVANCE_MS, settled, counting_ms, reluctance, is_resting }
    }
}

impl Budget {
    /// `share` is what the JIT earns of the time that is not its own.
    pub fn settle(&mut self, now: Totals, share: f64) {
        let then = std::mem::replace(&mut self.settled, now);
        let own = now.own_ms - then.own_ms + std::mem::take(&mut self.counting_ms);
        let spared = (now.spared_steps - then.spared_steps) as f64 * STEP_MS;
        let earning = now.elapsed_ms - then.elapsed_ms - own + spared;
        self.balance_ms = (self.balance_ms + earning * share - own).min(MOST_SAVED_MS);
        self.is_resting &= self.balance_ms < OVERDRAFT_MS;
    }

    pub fn has_room(&self) -> bool {
        self.balance_ms > 0.0
    }

    /// Something hot could not be recorded.
    pub fn note_refusal(&mut self) {
        self.reluctance = (self.reluctance + 1).min(MAX_RELUCTANCE);
    }

    /// Starts a rest if the budget is overdrawn, and says whether it did.
    pub fn starts_rest(&mut self) -> bool {
        let starts = !self.is_resting && self.balance_ms < -OVERDRAFT_MS;
        self.is_resting |= starts;
        starts
    }

    /// Lowers the thresholds a step, if the last ones have left time unspent.
    pub fn relax(&mut self) {
        if self.balance_ms > OVERDRAFT_MS {
            self.reluctance = self.reluctance.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(elapsed_ms: f64, own_ms: f64) -> Totals {
        Totals { elapsed_ms, own_ms, spared_steps: 0 }
    }

    #[test]
    fn a_jit_that_always_wants_more_gets_its_share_and_the_advance() {
        let (mut budget, mut own) = (Budget::default(), 0.0);
        for elapsed in 1..=10_000 {
            own += f64::from(budget.has_room());
            budget.settle(times(elapsed.into(), own), 0.5);
        }
        let allowed = ADVANCE_MS + (10_000.0 - own) * 0.5;
        assert!((own - allowed).abs() <= 1.5, "{own} of {allowed}");
    }

    #[test]
    fn a_rest_lasts_until_the_overdraft_is_made_good() {
        let mut budget = Budget::default();
        budget.settle(times(305.0, 305.0), 0.5);
        assert!(!budget.has_room() && !budget.starts_rest());
        budget.settle(times(320.0, 320.0), 0.5);
        assert!(budget.starts_rest() && !budget.starts_rest());
        budget.settle(times(370.0, 320.0), 0.5);
        assert!(budget.is_resting);
        budget.settle(times(390.0, 320.0), 0.5);
        assert!(!budget.is_resting && budget.has_room());
    }

    #[test]
    fn counting_is_charged_and_what_compiled_code_spares_is_earned() {
        let mut budget = Budget { counting_ms: 600.0, ..Budget::default() };
        budget.settle(times(1000.0, 0.0), 0.5);
        assert_eq!(budget.balance_ms, ADVANCE_MS - 600.0 + 200.0);
        assert!(budget.starts_rest());
        budget.settle(Totals { spared_steps: (300.0 / STEP_MS) as u64, ..budget.settled }, 0.5);
        assert!(!budget.is_resting && (budget.balance_ms - 50.0).abs() < 0.01);
    }

    #[test]
    fn thresholds_fall_only_once_there_is_time_to_spare() {
        let mut budget = Budget::default();
        budget.settle(times(400.0, 400.0), 0.5);
        (0..20).for_each(|_| budget.note_refusal());
        budget.relax();
        assert_eq!(budget.reluctance, MAX_RELUCTANCE);
        budget.settle(times(1e9, 400.0), 0.5);
        budget.relax();
        assert_eq!((budget.reluctance, budget.balance_ms), (MAX_RELUCTANCE - 1, MOST_SAVED_MS));
    }
}

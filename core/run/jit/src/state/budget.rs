//! Keeps the JIT's own time to a share of the run's, so that it never makes a run much slower.
//!
//! The balance starts with an advance, grows with the time in which the program gets on, and shrinks
//! with the time of counting, recording, compiling and failing guards. While it is spent nothing new
//! is recorded, and thresholds rise so that the hottest code is first once there is more. If it is
//! overdrawn even so, the JIT rests: the interpreter neither counts nor enters compiled code.

/// What a run may spend before it has earned anything.
const ADVANCE_MS: f64 = 350.0;
/// The most that can be saved up, which bounds how long a burst of compiling holds up an old run.
const MOST_SAVED_MS: f64 = 5000.0;
/// The overdraft at which a rest starts. It lasts until the balance is as far above zero.
const OVERDRAFT_MS: f64 = 10.0;
/// A nap earns this part of the usual share, since even then the interpreter is slower than with no JIT.
const NAP_EARNINGS: f64 = 0.4;
/// Thresholds rise by at most this power of two.
const MAX_RELUCTANCE: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    balance_ms: f64,
    /// The interpreter's time at its counters, which is a part of the JIT's own.
    pub counting_ms: f64,
    /// The run's time and the JIT's own, when the balance was last brought up to date.
    settled: (f64, f64),
    /// Thresholds are multiplied by two to this power.
    pub reluctance: u32,
    pub is_resting: bool,
    pub is_napping: bool,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            balance_ms: ADVANCE_MS,
            counting_ms: 0.0,
            settled: (0.0, 0.0),
            reluctance: 0,
            is_resting: false,
            is_napping: false,
        }
    }
}

impl Budget {
    /// Takes the time since the start, and how much of it was the JIT's. `share` is what the JIT
    /// earns of the rest.
    pub fn settle(&mut self, elapsed_ms: f64, own_ms: f64, share: f64) {
        let own_ms = own_ms + self.counting_ms;
        let share = if self.is_napping { share * NAP_EARNINGS } else { share };
        let (elapsed, own) = (elapsed_ms - self.settled.0, own_ms - self.settled.1);
        self.balance_ms = (self.balance_ms + (elapsed - own) * share - own).min(MOST_SAVED_MS);
        self.settled = (elapsed_ms, own_ms);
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

    #[test]
    fn a_jit_that_always_wants_more_gets_its_share_and_the_advance() {
        let (mut budget, mut own) = (Budget::default(), 0.0);
        for elapsed in 1..=10_000 {
            own += f64::from(budget.has_room());
            budget.settle(elapsed.into(), own, 0.5);
        }
        let allowed = ADVANCE_MS + (10_000.0 - own) * 0.5;
        assert!((own - allowed).abs() <= 1.5, "{own} of {allowed}");
    }

    #[test]
    fn a_rest_lasts_until_the_overdraft_is_made_good() {
        let mut budget = Budget::default();
        budget.settle(355.0, 355.0, 0.5);
        assert!(!budget.has_room() && !budget.starts_rest());
        budget.settle(370.0, 370.0, 0.5);
        assert!(budget.starts_rest() && !budget.starts_rest());
        budget.settle(420.0, 370.0, 0.5);
        assert!(budget.is_resting);
        budget.settle(440.0, 370.0, 0.5);
        assert!(!budget.is_resting && budget.has_room());
    }

    #[test]
    fn counting_is_charged_and_a_nap_earns_less() {
        let mut budget = Budget { counting_ms: 600.0, ..Budget::default() };
        budget.settle(1000.0, 0.0, 0.5);
        assert_eq!(budget.balance_ms, ADVANCE_MS - 600.0 + 200.0);
        assert!(budget.starts_rest());
        budget.is_napping = true;
        budget.settle(1200.0, 0.0, 0.5);
        assert_eq!(budget.balance_ms, -10.0);
    }

    #[test]
    fn thresholds_fall_only_once_there_is_time_to_spare() {
        let mut budget = Budget::default();
        budget.settle(400.0, 400.0, 0.5);
        (0..20).for_each(|_| budget.note_refusal());
        budget.relax();
        assert_eq!(budget.reluctance, MAX_RELUCTANCE);
        budget.settle(1e9, 400.0, 0.5);
        budget.relax();
        assert_eq!((budget.reluctance, budget.balance_ms), (MAX_RELUCTANCE - 1, MOST_SAVED_MS));
    }
}

//! Recording is tried less and less often where it keeps failing.

/// How often a recording is repeated at once, with what it has taught.
const MAX_RETRIES: u32 = 3;

#[derive(Clone, Copy, Default)]
pub struct Backoff {
    failures: u32,
    skips: u32,
    retries: u32,
}

impl Backoff {
    pub fn fail(&mut self) {
        self.failures = (self.failures + 1).min(12);
        self.skips = (1 << (2 * self.failures)) - 4;
    }

    /// Counts a wish to record again at once, and says whether to grant it.
    pub fn allows_retry(&mut self) -> bool {
        self.retries = self.retries.saturating_add(1);
        self.retries <= MAX_RETRIES
    }

    /// Counts one more chance to record, and says whether to take it.
    pub fn allows(&mut self) -> bool {
        let skips = self.skips;
        self.skips = skips.saturating_sub(1);
        skips == 0
    }
}

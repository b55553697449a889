//! Recording is tried less and less often where it keeps failing.

#[derive(Clone, Copy, Default)]
pub struct Backoff {
    failures: u32,
    skips: u32,
}

impl Backoff {
    pub fn fail(&mut self) {
        self.failures = (self.failures + 1).min(12);
        self.skips = (1 << (2 * self.failures)) - 4;
    }

    /// Counts one more chance to record, and says whether to take it.
    pub fn allows(&mut self) -> bool {
        let skips = self.skips;
        self.skips = skips.saturating_sub(1);
        skips == 0
    }
}

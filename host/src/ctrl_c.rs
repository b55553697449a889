//! Hands Ctrl-C to a program that catches `KeyboardInterrupt`.

use std::sync::atomic::{AtomicBool, Ordering};

/// What a handler of signals and a running program share.
#[derive(Default)]
pub struct CtrlC {
    is_caught: AtomicBool,
    is_pending: AtomicBool,
}

impl CtrlC {
    /// Whether the program has asked for Ctrl-C, so that one does not end the run.
    pub fn is_caught(&self) -> bool {
        self.is_caught.load(Ordering::SeqCst)
    }

    /// Leaves a Ctrl-C for the program. False if it does not catch them, or has not taken the last.
    pub fn offer(&self) -> bool {
        let is_accepted = self.is_caught() && !self.is_pending.swap(true, Ordering::SeqCst);
        self.is_caught.store(is_accepted, Ordering::SeqCst);
        is_accepted
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.is_pending.load(Ordering::SeqCst) && self.is_caught()
    }

    pub(crate) fn take(&self) -> bool {
        self.is_caught.store(true, Ordering::SeqCst);
        self.is_pending.swap(false, Ordering::SeqCst)
    }
}

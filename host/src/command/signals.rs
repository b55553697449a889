//! Ends the command quietly on Ctrl-C or a closed pipe, and loses nothing that was printed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Default)]
pub struct Signals {
    /// Set by the handler itself, so before a write to a closed pipe returns.
    arrived: Arc<AtomicBool>,
}

impl Signals {
    pub fn have_arrived(&self) -> bool {
        self.arrived.load(Ordering::SeqCst)
    }

    /// Never returns if a signal has arrived, so that the process ends by that signal.
    pub fn give_way(&self) {
        while self.have_arrived() {
            std::thread::park();
        }
    }

    /// `last_words` runs on another thread, whatever the program is doing.
    #[cfg(unix)]
    pub fn install(&self, last_words: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        use signal_hook::consts::{SIGINT, SIGPIPE, SIGTERM};
        use signal_hook::flag;

        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGPIPE])?;
        std::thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                last_words();
                kindling::flush_stdout();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
        // A flush can block, so a second Ctrl-C ends the process at once.
        flag::register_conditional_default(SIGINT, self.arrived.clone())?;
        for signal in [SIGINT, SIGTERM, SIGPIPE] {
            flag::register(signal, self.arrived.clone())?;
        }
        Ok(())
    }

    #[cfg(not(unix))]
    pub fn install(&self, _: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        Ok(())
    }
}

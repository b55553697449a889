//! Ends the command on a signal, once what was printed is written.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Default)]
pub struct Signals {
    /// Set by the handler itself, so before a write to a closed pipe returns.
    arrived: Arc<AtomicBool>,
    is_ctrl_c: Arc<AtomicBool>,
    pub for_program: Arc<kindling::CtrlC>,
}

impl Signals {
    pub fn have_arrived(&self) -> bool {
        self.arrived.load(Ordering::SeqCst) || self.is_ctrl_c()
    }

    pub fn is_ctrl_c(&self) -> bool {
        self.is_ctrl_c.load(Ordering::SeqCst) && !self.for_program.is_caught()
    }

    /// Never returns if a signal has arrived, so that the process ends by that signal.
    pub fn give_way(&self) {
        while self.have_arrived() {
            std::thread::park();
        }
    }

    /// After a signal, `clean_up` runs on another thread, whatever the program is doing.
    #[cfg(unix)]
    pub fn install(&self, clean_up: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
        use signal_hook::flag;
        use signal_hook::low_level::emulate_default_handler;

        /// Cleaning up is cut short after this, since it may block in a write that nobody reads.
        const CLEAN_UP_LIMIT: std::time::Duration = std::time::Duration::from_secs(2);

        /// One Ctrl-C may come twice: `timeout` sends it to its child, and then to its group.
        const ECHO: std::time::Duration = std::time::Duration::from_millis(100);

        let is_impatient = Arc::new(AtomicBool::new(false));
        // With a handler, a write beyond `ulimit -f` fails like any other, and is reported.
        flag::register(SIGXFSZ, Arc::default())?;
        let mut handled = vec![SIGHUP, SIGINT, SIGTERM, SIGPIPE];
        handled.retain(|&signal| !crate::inheritance::is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(&handled)?;
        let (ends_at_once, for_program) = (is_impatient.clone(), self.for_program.clone());
        std::thread::Builder::new().spawn(move || {
            let ends_the_run = |signal: &i32| *signal != SIGINT || !for_program.offer();
            let Some(signal) = signals.forever().find(ends_the_run) else { return };
            let _ = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(ECHO);
                ends_at_once.store(true, Ordering::SeqCst);
                std::thread::sleep(CLEAN_UP_LIMIT);
                emulate_default_handler(signal)
            });
            clean_up();
            let _ = emulate_default_handler(signal);
        })?;
        if handled.contains(&SIGINT) {
            // A second Ctrl-C ends the process at once.
            flag::register_conditional_default(SIGINT, is_impatient)?;
            flag::register(SIGINT, self.is_ctrl_c.clone())?;
        }
        handled
            .into_iter()
            .filter(|&signal| signal != SIGINT)
            .try_for_each(|signal| flag::register(signal, self.arrived.clone()).map(drop))
    }

    #[cfg(not(unix))]
    pub fn install(&self, _: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        Ok(())
    }
}

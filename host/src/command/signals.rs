//! Ends the command quietly on Ctrl-C or a closed pipe, and loses nothing that was printed.

#[cfg(unix)]
pub fn install() -> std::io::Result<()> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use signal_hook::consts::{SIGINT, SIGPIPE, SIGTERM};
    use signal_hook::flag::register_conditional_default;

    register_conditional_default(SIGPIPE, Arc::new(AtomicBool::new(true)))?;
    // A flush can block, so a second signal ends the process at once.
    let flushing = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        register_conditional_default(signal, flushing.clone())?;
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            flushing.store(true, Ordering::SeqCst);
            kindling::flush_stdout();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn install() -> std::io::Result<()> {
    Ok(())
}

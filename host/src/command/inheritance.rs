//! The signals and descriptors that the command inherits, before Rust's start-up code changes them.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{SIGPIPE, c_int};

/// Recorded before `main`, since Rust's start-up code ignores `SIGPIPE` in every program.
static WAS_SIGPIPE_IGNORED: AtomicBool = AtomicBool::new(false);

#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = before_main;

extern "C" fn before_main() {
    WAS_SIGPIPE_IGNORED.store(is_ignored_now(SIGPIPE), Ordering::SeqCst);
    // Rust would open `/dev/null` for a standard stream that is closed, and output would vanish without
    // an error. This placeholder fails when it is used, and does not count as inherited.
    for (descriptor, useless) in [(0, libc::O_WRONLY), (1, libc::O_RDONLY), (2, libc::O_RDONLY)] {
        // SAFETY: the path ends in a zero, and no other thread runs yet.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), useless | libc::O_CLOEXEC);
            }
        }
    }
}

fn is_ignored_now(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and a null new action changes nothing.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Whether the parent has chosen to ignore a signal. Ask before a handler is installed.
pub fn is_ignored(signal: c_int) -> bool {
    if signal == SIGPIPE {
        WAS_SIGPIPE_IGNORED.load(Ordering::SeqCst)
    } else {
        is_ignored_now(signal)
    }
}

/// Closes an inherited descriptor, so that its other end sees that. Its number stays taken.
pub fn release(descriptor: i32) {
    if let Ok(null) = File::options().read(true).write(true).open("/dev/null") {
        // SAFETY: both descriptors are open, and stay so.
        unsafe { libc::dup2(null.as_raw_fd(), descriptor) };
    }
}

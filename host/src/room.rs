//! How the address space is shared out. Kindling reserves far more of it than it uses, which is free
//! unless `ulimit -v` counts it.

use std::sync::LazyLock;

use crate::THREAD_STACK;
use crate::system::platform;

/// With this much address space, no reservation is scaled down.
const PLENTY: u64 = 8 << 30;
/// The compiler, its threads and a small program fit into this.
const LEAST: u64 = 256 << 20;

static LIMIT: LazyLock<Option<u64>> = LazyLock::new(|| {
    let limit = Some(platform::address_space()).filter(|&bytes| bytes < PLENTY)?;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets an option. Without it, glibc reserves 64 MB for each thread.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    Some(limit)
});

pub fn is_scarce() -> bool {
    LIMIT.is_some()
}

/// Says why Kindling can't work within the process's limit on address space, if it can't.
pub fn check_address_space() -> Result<(), String> {
    match *LIMIT {
        Some(bytes @ ..LEAST) => Err(format!(
            "Kindling needs {} MB of address space, and `ulimit -v` allows {} MB",
            LEAST >> 20,
            bytes >> 20
        )),
        _ => Ok(()),
    }
}

/// Scales a share of [`THREAD_STACK`] down to what the address space allows.
pub fn stack(usual: usize) -> usize {
    let whole = LIMIT.map_or(u64::MAX, |bytes| bytes / 8).min(THREAD_STACK as u64);
    (usual as u64 * whole / THREAD_STACK as u64) as usize & !0xffff
}

/// The most that the guest's memory can grow to.
pub fn guest_memory() -> u64 {
    LIMIT.map_or(u64::MAX, |bytes| bytes.saturating_sub(LEAST / 2) / 2).min(1 << 32) & !0xffff
}

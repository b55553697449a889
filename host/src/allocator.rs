//! A fast allocator that counts bytes, so that `max_memory` also holds at import time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use mimalloc::MiMalloc;

use crate::{exit, room, system};

thread_local! {
    static BALANCE: Cell<isize> = const { Cell::new(0) };
}

/// The bytes that this thread has taken from [`Allocator`] and not given back.
pub fn bytes_in_use() -> usize {
    BALANCE.get().max(0) as usize
}

fn count(bytes: isize) {
    BALANCE.set(BALANCE.get().wrapping_add(bytes));
}

/// Without this as the `#[global_allocator]`, import time checks only each allocation by itself.
///
/// If the address space that `ulimit -v` allows runs out, it ends the process with a message.
pub struct Allocator;

/// `MiMalloc` reserves a gigabyte at a time, so the system's allocator serves where address space is scarce.
macro_rules! chosen {
    ($method:ident $args:tt) => {
        unsafe { if room::is_scarce() { System.$method $args } else { MiMalloc.$method $args } }
    };
}

fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() && room::is_scarce() {
        let message = b"fatal error: out of memory: `ulimit -v` allows no more address space\n";
        let _ = system::write_all(&system::platform::borrow(2), message);
        std::process::exit(exit::FATAL);
    }
    block
}

// SAFETY: every call goes as it came to an allocator that never changes, and nothing here allocates
// or unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        granted(chosen!(alloc(layout)))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        granted(chosen!(alloc_zeroed(layout)))
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        granted(chosen!(realloc(block, layout, size)))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        chosen!(dealloc(block, layout))
    }
}

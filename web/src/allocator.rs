//! Free lists for small blocks, in front of the standard allocator.
//!
//! Most of the compiler runs once and so in the engine's baseline code, where a general allocator
//! takes a tenth of the time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// The unit of small blocks' sizes, and their alignment.
const GRAIN: usize = 16;
const LARGEST: usize = 512;
const CHUNK: Layout = Layout::new::<[u128; 4096]>();

struct FreeLists {
    /// By size in grains: the first free block, which holds the address of the next.
    free: [Cell<*mut u8>; LARGEST / GRAIN + 1],
    /// What is left of the latest chunk.
    next: Cell<*mut u8>,
    left: Cell<usize>,
}

thread_local! {
    static POOL: FreeLists = const {
        FreeLists {
            free: [const { Cell::new(ptr::null_mut()) }; _],
            next: Cell::new(ptr::null_mut()),
            left: Cell::new(0),
        }
    };
}

fn grains(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST && layout.align() <= GRAIN).then(|| layout.size().div_ceil(GRAIN))
}

impl FreeLists {
    fn carve(&self, bytes: usize) -> *mut u8 {
        if self.left.get() < bytes {
            // SAFETY: the layout is not empty.
            let chunk = unsafe { System.alloc(CHUNK) };
            if chunk.is_null() {
                return chunk;
            }
            self.next.set(chunk);
            self.left.set(CHUNK.size());
        }
        self.left.set(self.left.get() - bytes);
        self.next.replace(self.next.get().wrapping_add(bytes))
    }
}

pub struct Allocator;

// SAFETY: a small block is a whole number of grains of a chunk that is never freed, and is either
// handed out or on the one list for its size. All other calls go to `System` as they came.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(grains) = grains(layout) else { return unsafe { System.alloc(layout) } };
        POOL.with(|pool| match pool.free[grains].get() {
            block if block.is_null() => pool.carve(grains * GRAIN),
            block => pool.free[grains].replace(unsafe { block.cast::<*mut u8>().read() }),
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some(grains) = grains(layout) else { return unsafe { System.dealloc(block, layout) } };
        POOL.with(|pool| unsafe {
            block.cast::<*mut u8>().write(pool.free[grains].replace(block))
        });
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (grains(layout), grains(wanted)) {
            (None, None) => unsafe { System.realloc(block, layout, size) },
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

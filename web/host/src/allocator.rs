//! Free lists for small blocks, in front of the standard allocator.
//!
//! Most of the compiler runs once and so in the engine's baseline code, where a general allocator
//! takes a tenth of the time. The memory grows in few steps, since V8 collects its whole heap at each.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// The unit of small blocks' sizes, and their alignment.
const GRAIN: usize = 16;
const LARGEST: usize = 512;
const CHUNK: Layout = Layout::new::<[u128; 4096]>();
const MOST_GROWTH: usize = 512 << 20;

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
    /// The bytes that `System` has given and not got back.
    static TAKEN: Cell<usize> = const { Cell::new(0) };
    /// The size of the memory after the last step.
    static PAGES: Cell<usize> = const { Cell::new(0) };
}

/// Small blocks count for good, since their chunks are never freed.
pub fn bytes_in_use() -> usize {
    TAKEN.get()
}

fn memory_pages() -> usize {
    cfg_select! {
        target_arch = "wasm32" => { std::arch::wasm32::memory_size(0) }
        _ => { 0 }
    }
}

/// Makes a request of `System`, which grows the memory by no more than it lacks. So once it has had
/// to, it gets an ample block to keep.
fn take<const LEAST_GROWTH: usize>(
    old_size: usize,
    new_size: usize,
    request: impl FnOnce() -> *mut u8,
) -> *mut u8 {
    if PAGES.get() != memory_pages() {
        let bytes = (TAKEN.get() / 2).clamp(LEAST_GROWTH, MOST_GROWTH);
        let ample = Layout::array::<u8>(bytes).expect("it is below the limit");
        // SAFETY: the layout is not empty, and is that of the block.
        unsafe {
            let block = std::hint::black_box(System.alloc(ample));
            if !block.is_null() {
                System.dealloc(block, ample);
            }
        }
        PAGES.set(memory_pages());
    }
    let block = request();
    if !block.is_null() {
        TAKEN.set(TAKEN.get() - old_size + new_size);
    }
    block
}

fn grains(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST && layout.align() <= GRAIN).then(|| layout.size().div_ceil(GRAIN))
}

impl FreeLists {
    fn carve<const LEAST_GROWTH: usize>(&self, bytes: usize) -> *mut u8 {
        if self.left.get() < bytes {
            // SAFETY: the layout is not empty.
            let chunk = take::<LEAST_GROWTH>(0, CHUNK.size(), || unsafe { System.alloc(CHUNK) });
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

/// The memory grows by no less than so many bytes. Its pages cost nothing until they are touched.
pub struct Allocator<const LEAST_GROWTH: usize>;

// SAFETY: a small block is a whole number of grains of a chunk that is never freed, and is either
// handed out or on the one list for its size. All other calls go to `System` as they came.
unsafe impl<const LEAST_GROWTH: usize> GlobalAlloc for Allocator<LEAST_GROWTH> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(grains) = grains(layout) else {
            return take::<LEAST_GROWTH>(0, layout.size(), || unsafe { System.alloc(layout) });
        };
        POOL.with(|pool| match pool.free[grains].get() {
            block if block.is_null() => pool.carve::<LEAST_GROWTH>(grains * GRAIN),
            block => pool.free[grains].replace(unsafe { block.cast::<*mut u8>().read() }),
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some(grains) = grains(layout) else {
            TAKEN.set(TAKEN.get() - layout.size());
            return unsafe { System.dealloc(block, layout) };
        };
        POOL.with(|pool| unsafe {
            block.cast::<*mut u8>().write(pool.free[grains].replace(block))
        });
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (grains(layout), grains(wanted)) {
            (None, None) => take::<LEAST_GROWTH>(layout.size(), size, || unsafe {
                System.realloc(block, layout, size)
            }),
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

//! Lets Rust load and store in the guest's memory with no JavaScript in between.
//!
//! A module has only one memory on older engines, so the module of `window.wat` does it. Its two
//! functions go into Rust's table, over two that only hold their slots.

use std::hint::black_box;

pub const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/window.wasm"));

/// Each takes an address and a size of 1, 2, 4 or 8 bytes.
#[derive(Clone, Copy)]
pub struct Window {
    pub load: extern "C" fn(u32, u32) -> u64,
    pub store: extern "C" fn(u32, u32, u64),
}

extern "C" fn load_slot(_: u32, _: u32) -> u64 {
    unreachable!("a load with no guest")
}

extern "C" fn store_slot(_: u32, _: u32, _: u64) {
    unreachable!("a store with no guest")
}

impl Window {
    /// It works once the functions of [`MODULE`] are in its slots.
    pub fn new() -> Window {
        // Rust must call through the table, and assume nothing of what is there.
        black_box(Window { load: load_slot, store: store_slot })
    }

    pub fn read(self, address: u32, into: &mut [u8]) {
        let (words, rest) = into.as_chunks_mut();
        let mut at = address;
        for word in words {
            (*word, at) = ((self.load)(at, 8).to_le_bytes(), at + 8);
        }
        (at..).zip(rest).for_each(|(at, byte)| *byte = (self.load)(at, 1) as u8);
    }

    pub fn write(self, address: u32, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let mut at = address;
        for &word in words {
            (self.store)(at, 8, u64::from_le_bytes(word));
            at += 8;
        }
        (at..).zip(rest).for_each(|(at, &byte)| (self.store)(at, 1, byte.into()));
    }
}

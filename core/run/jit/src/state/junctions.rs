//! Where traces meet again.
//!
//! A bridge would run on to the end of its loop, so each branch of a guest program would copy all
//! that follows it. Once a few bridges have passed a position, that becomes a junction: later
//! bridges end there, and go on in one trace that they share. So code grows with the guest program,
//! and not with the number of its paths.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::trace::KeyId;

/// A hash of a key, and of the keys at which each of the inlined calls around it was made. Two that
/// collide only meet a little sooner.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct GuestPosition(u64);

impl GuestPosition {
    pub fn then(self, key: Option<KeyId>) -> GuestPosition {
        key.map_or(self, |key| GuestPosition(FxBuildHasher.hash_one((self.0, key, 1))))
    }
}

/// For each position, how many valid bridges have come to it.
#[derive(Default)]
pub struct Junctions(FxHashMap<GuestPosition, u32>);

impl Junctions {
    pub fn arrive(&mut self, position: GuestPosition) {
        *self.0.entry(position).or_default() += 1;
    }

    pub fn arrivals(&self, position: GuestPosition) -> u32 {
        self.0.get(&position).copied().unwrap_or(0)
    }

    /// A bridge is gone, and its successor deserves the same chance.
    pub fn withdraw(&mut self, position: GuestPosition) {
        if let Entry::Occupied(mut count) = self.0.entry(position) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

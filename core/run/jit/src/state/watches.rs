//! Which traces depend on which quasi-immutable places.
//!
//! An object with such a dependent has the flag `WATCHED`, and so a write to it tells the JIT.

use std::cell::RefCell;

use kindling_abi::header;
use kindling_ir::Place;
use rustc_hash::FxHashMap;

use crate::guest::Guest;
use crate::trace::TraceId;

/// A place that has thrown code away this often is read like any other.
const MAX_INVALIDATIONS: u32 = 24;

#[derive(Default)]
struct WatchedPlace {
    dependents: Vec<TraceId>,
    invalidations: u32,
}

/// By the address of the object.
#[derive(Default)]
pub struct Watches(RefCell<FxHashMap<u32, FxHashMap<Place, WatchedPlace>>>);

impl Watches {
    /// Makes a trace depend on a place, unless that changes too often.
    pub fn depend(&self, guest: &mut Guest, object: u32, place: Place, trace: TraceId) -> bool {
        let mut objects = self.0.borrow_mut();
        let watched = objects.entry(object).or_default().entry(place).or_default();
        if watched.invalidations >= MAX_INVALIDATIONS {
            return false;
        }
        if watched.dependents.last() != Some(&trace) {
            watched.dependents.push(trace);
            let flags = guest.flags(object);
            guest.set_flags(object, flags | header::WATCHED);
        }
        true
    }

    /// A place is being written. `invalidate` gets its dependents, and gives those that were valid
    /// until now, as this does.
    pub fn write(
        &self,
        guest: &mut Guest,
        (object, place): (u32, Place),
        invalidate: impl FnOnce(&mut Guest, Vec<TraceId>) -> Vec<TraceId>,
    ) -> Vec<TraceId> {
        let mut objects = self.0.borrow_mut();
        let places = objects.entry(object).or_default();
        let watched = places.entry(place).or_default();
        let traces = invalidate(guest, std::mem::take(&mut watched.dependents));
        watched.invalidations += u32::from(!traces.is_empty());
        if places.values().all(|watched| watched.dependents.is_empty()) {
            let flags = guest.flags(object);
            guest.set_flags(object, flags & !header::WATCHED);
        }
        traces
    }

    /// Keeps the objects and the dependents that are still there.
    pub fn forget(&self, is_alive: &mut dyn FnMut(u32) -> bool, exists: impl Fn(TraceId) -> bool) {
        self.0.borrow_mut().retain(|&object, places| {
            places.retain(|_, watched| {
                watched.dependents.retain(|&trace| exists(trace));
                watched.invalidations > 0 || !watched.dependents.is_empty()
            });
            !places.is_empty() && is_alive(object)
        });
    }
}

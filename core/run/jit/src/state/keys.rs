//! The green keys that the JIT has met, and what it has learnt about recording at each.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use kindling_ir::{Const, DriverId, Program};
use kindling_jitcodes::green_bucket;
use rustc_hash::FxHashMap;

use super::backoff::Backoff;
use crate::trace::text::list;
use crate::trace::{ExitId, KeyId, Shape};

/// A driver with values for its greens: a place in the guest program.
#[derive(PartialEq, Eq, Hash)]
pub struct GreenKey {
    pub driver: DriverId,
    pub greens: Vec<Const>,
}

impl GreenKey {
    /// The address of its bucket in the guest's table.
    pub fn bucket(&self) -> u32 {
        let bits: Vec<u64> = self.greens.iter().map(|green| green.bits).collect();
        green_bucket(self.driver, &bits)
    }
}

struct Known {
    key: Rc<GreenKey>,
    /// What `get_printable_location` has said.
    location: Option<String>,
    may_inline: bool,
    backoff: Backoff,
    /// The shapes of the arguments that traces call it with, each with the exit for such calls.
    calls: Vec<(Shape, ExitId)>,
}

#[derive(Default)]
pub struct Keys {
    ids: RefCell<FxHashMap<Rc<GreenKey>, KeyId>>,
    known: RefCell<PrimaryMap<KeyId, Known>>,
}

impl Keys {
    /// Also says whether the key is new.
    pub fn intern(&self, driver: DriverId, greens: Vec<Const>) -> (KeyId, bool) {
        let (key, mut ids) = (GreenKey { driver, greens }, self.ids.borrow_mut());
        if let Some(&id) = ids.get(&key) {
            return (id, false);
        }
        let (key, (location, backoff, calls)) = (Rc::new(key), Default::default());
        let known = Known { key: key.clone(), location, may_inline: true, backoff, calls };
        let id = self.known.borrow_mut().push(known);
        ids.insert(key, id);
        (id, true)
    }

    pub fn get(&self, id: KeyId) -> Rc<GreenKey> {
        self.known.borrow()[id].key.clone()
    }

    /// What `get_printable_location` has said, or else the driver and its greens.
    pub fn location(&self, program: &Program, id: KeyId) -> String {
        let Known { key, location, .. } = &self.known.borrow()[id];
        let plain = || format!("{}({})", program.drivers[key.driver].name, list(&key.greens));
        location.clone().unwrap_or_else(plain)
    }

    pub fn set_location(&self, id: KeyId, location: String) {
        self.known.borrow_mut()[id].location = Some(location);
    }

    pub fn may_inline(&self, id: KeyId) -> bool {
        self.known.borrow()[id].may_inline
    }

    pub fn stop_inlining(&self, id: KeyId) {
        self.known.borrow_mut()[id].may_inline = false;
    }

    pub fn allows_recording(&self, id: KeyId) -> bool {
        self.known.borrow_mut()[id].backoff.allows()
    }

    pub fn back_off(&self, id: KeyId) {
        self.known.borrow_mut()[id].backoff.fail();
    }

    /// The exit for calls with arguments of this shape. `add` makes a new one, unless the key has
    /// `limit` others already.
    pub fn call_exit(
        &self,
        id: KeyId,
        shape: &Shape,
        limit: usize,
        add: impl FnOnce() -> ExitId,
    ) -> Option<ExitId> {
        let calls = &mut self.known.borrow_mut()[id].calls;
        let known = calls.iter().find(|(known, _)| known == shape).map(|call| call.1);
        if known.is_some() || calls.len() >= limit {
            return known;
        }
        let exit = add();
        calls.push((shape.clone(), exit));
        Some(exit)
    }
}

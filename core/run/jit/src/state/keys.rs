//! The green keys that the JIT has met, and what it has learnt about recording at each.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_ir::{Const, DriverId, Program, Type};
use kindling_jitcodes::{green_bucket, record};
use rustc_hash::FxHashMap;

use super::arena::Arena;
use super::backoff::Backoff;
use super::junctions::GuestPosition;
use crate::trace::text::list;
use crate::trace::{ExitId, KeyId, Shape};

/// A driver with values for its greens: a place in the guest program.
#[derive(PartialEq, Eq, Hash)]
pub struct GreenKey {
    pub driver: DriverId,
    pub greens: Vec<Const>,
}

impl GreenKey {
    /// The bytes of its cell in the guest's table.
    pub fn cell_size(&self) -> u32 {
        record::CELL_KEY + 8 + 8 * self.greens.len() as u32
    }

    /// Its driver and its greens, for a driver that does not name its locations.
    pub fn text(&self, program: &Program) -> String {
        format!("{}({})", program.drivers[self.driver].name, list(&self.greens))
    }

    /// The addresses of the greens that are objects.
    pub fn objects(&self) -> impl Iterator<Item = u32> {
        self.greens.iter().filter(|green| green.ty == Type::Ref).map(|green| green.bits as u32)
    }

    /// The address of its bucket in the guest's table.
    pub fn bucket(&self) -> u32 {
        let bits: Vec<u64> = self.greens.iter().map(|green| green.bits).collect();
        green_bucket(self.driver, &bits)
    }
}

/// Whether a recording goes through a call of the guest function at a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    /// Until it is found to be long or recursive.
    Tentative,
    /// Not before its calls have paid for it. It has about so many recorded ops.
    Deferred(usize),
    Earned,
    Never,
}

struct Known {
    key: Rc<GreenKey>,
    /// What `get_printable_location` has said.
    location: Option<String>,
    inlining: Inlining,
    /// A place at which its inlined code has had more paths than `max_versions`.
    multiplied_at: Option<GuestPosition>,
    backoff: Backoff,
    /// When it was last met, on the registry's clock.
    met_at: u64,
    /// The shapes of the arguments that traces call it with, each with the exit for such calls.
    calls: Vec<(Shape, ExitId)>,
}

#[derive(Default)]
pub struct Keys {
    ids: RefCell<FxHashMap<Rc<GreenKey>, KeyId>>,
    known: RefCell<Arena<KeyId, Known>>,
}

impl Keys {
    pub fn keep_history(&self) {
        self.known.borrow_mut().keep_history();
    }

    /// Also says whether the key is new.
    pub fn intern(&self, driver: DriverId, greens: Vec<Const>, met_at: u64) -> (KeyId, bool) {
        let (key, mut ids) = (GreenKey { driver, greens }, self.ids.borrow_mut());
        if let Some(&id) = ids.get(&key) {
            self.known.borrow_mut()[id].met_at = met_at;
            return (id, false);
        }
        let (key, (location, multiplied_at, backoff, calls)) = (Rc::new(key), Default::default());
        let known = Known {
            key: key.clone(),
            location,
            inlining: Inlining::Tentative,
            multiplied_at,
            backoff,
            met_at,
            calls,
        };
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
        location.clone().unwrap_or_else(|| key.text(program))
    }

    pub fn set_location(&self, id: KeyId, location: String) {
        self.known.borrow_mut()[id].location = Some(location);
    }

    pub fn inlining(&self, id: KeyId) -> Inlining {
        self.known.borrow()[id].inlining
    }

    pub fn set_inlining(&self, id: KeyId, inlining: Inlining) {
        self.known.borrow_mut()[id].inlining = inlining;
    }

    /// Its paths have multiplied where it is inlined at `call`. At a second such place it is no longer
    /// inlined, since calls share one copy of them. Says whether that is so from now on.
    pub fn note_multiplying(&self, id: KeyId, call: GuestPosition) -> bool {
        let known = &mut self.known.borrow_mut()[id];
        let stops =
            known.inlining != Inlining::Never && *known.multiplied_at.get_or_insert(call) != call;
        if stops {
            known.inlining = Inlining::Never;
        }
        stops
    }

    pub fn with_backoff<T>(&self, id: KeyId, change: impl FnOnce(&mut Backoff) -> T) -> T {
        change(&mut self.known.borrow_mut()[id].backoff)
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

    /// Removes the keys that `keeps` refuses, given when each was last met, and gives those. The
    /// others keep the exits that `has_exit` finds.
    pub fn forget(
        &self,
        mut keeps: impl FnMut(KeyId, &GreenKey, u64) -> bool,
        has_exit: impl Fn(ExitId) -> bool,
    ) -> Vec<(KeyId, Rc<GreenKey>)> {
        let (mut all, mut gone) = (self.known.borrow_mut(), Vec::new());
        for (id, known) in all.iter_mut() {
            known.calls.retain(|call| has_exit(call.1));
            if !keeps(id, &known.key, known.met_at) {
                gone.push((id, known.key.clone()));
            }
        }
        for (id, key) in &gone {
            all.remove(*id);
            self.ids.borrow_mut().remove(key);
        }
        gone
    }

    pub fn len(&self) -> usize {
        self.known.borrow().len()
    }
}

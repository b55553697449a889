//! The guest's objects that the JIT names by their addresses. They don't move, but they may die:
//! each major collection asks which of them the JIT still needs, and the others are forgotten.

use std::cell::RefCell;

use kindling_ir::Routine;
use kindling_runtime::Stop;
use rustc_hash::FxHashSet;

use crate::guest::Guest;

pub struct Constants {
    /// An object below this address is prebuilt, and never dies.
    image_end: u32,
    pinned: RefCell<FxHashSet<u32>>,
    /// The arrays whose items never change.
    frozen: RefCell<FxHashSet<u32>>,
}

impl Constants {
    pub fn new(image_end: u32) -> Constants {
        Constants { image_end, pinned: RefCell::default(), frozen: RefCell::default() }
    }

    /// Whether the address is null or that of a prebuilt object.
    pub fn is_immortal(&self, object: u32) -> bool {
        object < self.image_end
    }

    pub fn is_pinned(&self, object: u32) -> bool {
        self.is_immortal(object) || self.pinned.borrow().contains(&object)
    }

    /// Keeps an old object where it is.
    pub fn pin(&self, guest: &mut Guest, object: u32) -> Result<(), Stop> {
        if !self.is_pinned(object) {
            guest.run(Routine::Retain, &[object.into()])?;
            self.pinned.borrow_mut().insert(object);
        }
        Ok(())
    }

    pub fn is_frozen(&self, array: u32) -> bool {
        self.frozen.borrow().contains(&array)
    }

    pub fn freeze(&self, array: u32) {
        self.frozen.borrow_mut().insert(array);
    }

    pub fn forget_dead(&self, is_alive: &mut dyn FnMut(u32) -> bool) {
        for objects in [&self.pinned, &self.frozen] {
            objects.borrow_mut().retain(|&object| is_alive(object));
        }
    }
}

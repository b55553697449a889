//! The guest's objects that traces name by their addresses.

use std::cell::RefCell;

use kindling_ir::Routine;
use kindling_runtime::Stop;
use rustc_hash::FxHashSet;

use crate::guest::Guest;

pub struct Constants {
    /// An object below this address is prebuilt, and never dies.
    image_end: u32,
    retained: RefCell<FxHashSet<u32>>,
    /// The arrays whose items never change.
    frozen: RefCell<FxHashSet<u32>>,
}

impl Constants {
    pub fn new(image_end: u32) -> Constants {
        Constants { image_end, retained: RefCell::default(), frozen: RefCell::default() }
    }

    pub fn is_retained(&self, object: u32) -> bool {
        object < self.image_end || self.retained.borrow().contains(&object)
    }

    /// Keeps an old object alive for the rest of the run, as code is.
    pub fn retain(&self, guest: &mut Guest, object: u32) -> Result<(), Stop> {
        if !self.is_retained(object) {
            guest.run(Routine::Retain, &[object.into()])?;
            self.retained.borrow_mut().insert(object);
        }
        Ok(())
    }

    pub fn is_frozen(&self, array: u32) -> bool {
        self.frozen.borrow().contains(&array)
    }

    pub fn freeze(&self, array: u32) {
        self.frozen.borrow_mut().insert(array);
    }
}

//! Generators: a frame that runs a little at a time.

use std::cell::RefCell;
use std::rc::Rc;

use super::cycles::{if_readable, tracked};
use super::frame::PythonFrame;
use crate::eval::Suspension;
use crate::{Interpreter, ObjectId, Result, Value};

pub struct Generator {
    pub id: ObjectId,
    /// None once it has finished. It is borrowed for as long as the generator runs.
    state: RefCell<Option<(Rc<PythonFrame>, Suspension)>>,
}

impl Drop for Generator {
    fn drop(&mut self) {
        self.abandon();
    }
}

impl Generator {
    pub(crate) fn new(frame: Rc<PythonFrame>) -> Rc<Generator> {
        tracked(Rc::new(Generator {
            id: ObjectId::next(),
            state: RefCell::new(Some((frame, Suspension::default()))),
        }))
    }

    /// Drops the frame without running any more of it.
    pub(super) fn abandon(&self) {
        super::object::release(self.state.take());
    }

    pub(super) fn visit_children(&self, visit: &mut dyn FnMut(&Value)) {
        if_readable(&self.state, |state| {
            if let Some((frame, suspension)) = state {
                visit(&Value::Frame(frame.clone()));
                suspension.values().for_each(visit);
            }
        });
    }

    /// Runs to the next `yield`, after the last one has given or raised `incoming`, if there is any.
    #[inline]
    pub(crate) fn resume(
        &self,
        vm: &mut Interpreter,
        incoming: Option<Result>,
    ) -> Result<Option<Value>> {
        let Ok(mut state) = self.state.try_borrow_mut() else {
            raise!(vm, ValueError, "generator already executing")
        };
        let outcome = match (&mut *state, incoming) {
            (Some((frame, suspension)), None | Some(Ok(Value::None))) => {
                vm.resume(frame, suspension)
            }
            (Some((frame, suspension)), incoming) if suspension.has_started() => {
                suspension.incoming = incoming;
                vm.resume(frame, suspension)
            }
            (Some(_), Some(Ok(_))) => {
                raise!(vm, TypeError, "can't send non-None value to a just-started generator")
            }
            (_, incoming) => incoming.transpose().map(|_| None),
        };
        if !matches!(outcome, Ok(Some(_))) {
            *state = None;
        }
        outcome
    }
}

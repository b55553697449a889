//! Generators: a frame that runs a little at a time.

use std::cell::RefCell;
use std::rc::Rc;

use super::cycles::{if_readable, tracked};
use super::frame::PythonFrame;
use crate::eval::{FrameExit, Suspension};
use crate::{Interpreter, ObjectId, Result, Value};

pub struct Generator {
    pub id: ObjectId,
    state: RefCell<GeneratorState>,
}

enum GeneratorState {
    Unstarted(Rc<PythonFrame>),
    Suspended(Rc<PythonFrame>, Suspension),
    Running,
    Finished,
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
            state: RefCell::new(GeneratorState::Unstarted(frame)),
        }))
    }

    /// Drops the frame without running any more of it.
    pub(super) fn abandon(&self) {
        super::object::release(self.state.replace(GeneratorState::Finished));
    }

    pub(super) fn visit_children(&self, visit: &mut dyn FnMut(&Value)) {
        if_readable(&self.state, |state| match state {
            GeneratorState::Unstarted(frame) => visit(&Value::Frame(frame.clone())),
            GeneratorState::Suspended(frame, suspension) => {
                visit(&Value::Frame(frame.clone()));
                suspension.values().for_each(visit);
            }
            GeneratorState::Running | GeneratorState::Finished => {}
        });
    }

    /// Runs to the next `yield`, after the last one has given or raised `incoming`.
    pub(crate) fn resume(&self, vm: &mut Interpreter, incoming: Result) -> Result<Option<Value>> {
        let (frame, mut suspension, incoming) =
            match (self.state.replace(GeneratorState::Running), incoming) {
                (GeneratorState::Running, _) => {
                    raise!(vm, ValueError, "generator already executing")
                }
                (GeneratorState::Suspended(frame, suspension), incoming) => {
                    (frame, suspension, Some(incoming))
                }
                (GeneratorState::Unstarted(frame), Ok(Value::None)) => {
                    (frame, Suspension::default(), None)
                }
                (unstarted @ GeneratorState::Unstarted(_), Ok(_)) => {
                    self.state.replace(unstarted);
                    raise!(vm, TypeError, "can't send non-None value to a just-started generator")
                }
                (_, incoming) => {
                    self.state.replace(GeneratorState::Finished);
                    return incoming.map(|_| None);
                }
            };
        let body = frame.code.as_ref().map_or(&[][..], |code| &code.body);
        let outcome = vm.resume(&frame, body, &mut suspension, incoming);
        if let Ok(FrameExit::Yielded(value)) = outcome {
            self.state.replace(GeneratorState::Suspended(frame, suspension));
            return Ok(Some(value));
        }
        self.state.replace(GeneratorState::Finished);
        outcome.map(|_| None)
    }
}

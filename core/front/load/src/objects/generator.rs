//! Generators: a frame that runs a little at a time.

use std::cell::RefCell;
use std::rc::Rc;

use super::frame::Frame;
use crate::eval::{Outcome, Progress};
use crate::{Interpreter, ObjectId, Result, Value};

pub struct Generator {
    pub id: ObjectId,
    state: RefCell<State>,
}

enum State {
    Unstarted(Rc<Frame>),
    Suspended(Rc<Frame>, Progress),
    Running,
    Finished,
}

impl Drop for Generator {
    fn drop(&mut self) {
        super::object::release(self.state.replace(State::Finished));
    }
}

impl Generator {
    pub(crate) fn new(frame: Rc<Frame>) -> Rc<Generator> {
        Rc::new(Generator { id: ObjectId::next(), state: RefCell::new(State::Unstarted(frame)) })
    }

    /// Runs to the next `yield`, after the last one has given or raised `incoming`.
    pub(crate) fn resume(&self, vm: &mut Interpreter, incoming: Result) -> Result<Option<Value>> {
        let (frame, mut progress, incoming) = match (self.state.replace(State::Running), incoming) {
            (State::Running, _) => raise!(vm, ValueError, "generator already executing"),
            (State::Suspended(frame, progress), incoming) => (frame, progress, Some(incoming)),
            (State::Unstarted(frame), Ok(Value::None)) => (frame, Progress::default(), None),
            (unstarted @ State::Unstarted(_), Ok(_)) => {
                self.state.replace(unstarted);
                raise!(vm, TypeError, "can't send non-None value to a just-started generator")
            }
            (_, incoming) => {
                self.state.replace(State::Finished);
                return incoming.map(|_| None);
            }
        };
        let body = frame.code.as_ref().map_or(&[][..], |code| &code.body);
        let outcome = vm.resume(&frame, body, &mut progress, incoming);
        if let Ok(Outcome::Yielded(value)) = outcome {
            self.state.replace(State::Suspended(frame, progress));
            return Ok(Some(value));
        }
        self.state.replace(State::Finished);
        outcome.map(|_| None)
    }
}

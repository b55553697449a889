//! The walk over the tree.
//!
//! A `yield` unwinds the walk like an exception. On the way out each compound statement notes where
//! it stood, and the next resumption walks back in along those notes. Within the one simple
//! statement that is run again, operands that were finished are taken from a log.

mod expressions;
mod modules;
pub(crate) mod source;
mod statements;
mod variables;

use std::rc::Rc;

use kindling_syntax::ast::{Expr, Stmt};

use crate::objects::frame::Frame;
use crate::{Exception, Interpreter, Result, Value};

/// Why a statement did not run to its end. The value of a `Return` or `Yield` is in the evaluator.
enum Unwind {
    Raise(Exception),
    Return,
    Break,
    Continue,
    Yield,
}

impl From<Exception> for Unwind {
    fn from(exception: Exception) -> Unwind {
        Unwind::Raise(exception)
    }
}

type Flow<T = ()> = std::result::Result<T, Unwind>;

/// Where a block or a compound statement stood when a `yield` left it.
#[derive(Default)]
struct Note {
    /// Which of its parts was running.
    step: usize,
    /// The iterator of a `for`, the `__exit__` of a `with`, or the result held up by a `finally`.
    value: Value,
    /// What a `finally` holds up, or the exception that a handler has caught.
    pending: Option<Unwind>,
}

/// All that a generator keeps between two resumptions, beside its frame.
#[derive(Default)]
pub(crate) struct Progress {
    /// Outermost last. Not empty only while suspended, or on the way back in.
    notes: Vec<Note>,
    /// The finished operands of the current statement.
    log: Vec<(*const Expr, Value)>,
    /// What the suspended `yield` is to give or raise, until the walk reaches it.
    incoming: Option<Result>,
}

pub(crate) enum Outcome {
    Returned(Value),
    Yielded(Value),
}

struct Evaluator<'a> {
    vm: &'a mut Interpreter,
    frame: &'a Frame,
    progress: &'a mut Progress,
    /// Whether a `yield` can occur here.
    logging: bool,
    /// Whether this is in a `try` whose imports the program can do without.
    has_fallback: bool,
    result: Value,
}

impl Interpreter {
    /// Runs code that has no `yield`.
    pub(crate) fn run(&mut self, frame: &Rc<Frame>, body: &[Stmt]) -> Result {
        let (Outcome::Returned(value) | Outcome::Yielded(value)) =
            self.resume(frame, body, &mut Progress::default(), None)?;
        Ok(value)
    }

    pub(crate) fn resume(
        &mut self,
        frame: &Rc<Frame>,
        body: &[Stmt],
        progress: &mut Progress,
        incoming: Option<Result>,
    ) -> Result<Outcome> {
        self.nested(|vm| {
            let handling = vm.stack.push(frame.clone());
            progress.incoming = incoming;
            let logging = frame.code.as_ref().is_some_and(|code| code.scope.is_generator);
            let mut evaluator = Evaluator {
                vm,
                frame,
                progress,
                logging,
                has_fallback: false,
                result: Value::None,
            };
            let outcome = match evaluator.block(body) {
                Err(Unwind::Raise(exception)) => Err(exception),
                Err(Unwind::Yield) => Ok(Outcome::Yielded(evaluator.result)),
                Err(Unwind::Return) => Ok(Outcome::Returned(evaluator.result)),
                _ => Ok(Outcome::Returned(Value::None)),
            };
            vm.stack.pop(handling);
            outcome
        })
    }
}

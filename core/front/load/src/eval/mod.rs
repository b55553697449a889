//! The evaluator, which walks the syntax tree.
//!
//! A `yield` unwinds the walk like an exception. On the way out, each compound statement records a
//! [`ResumePoint`], and the next resumption follows them back in. The simple statement that holds
//! the `yield` runs again, and takes the operands that it had finished from a log.

mod expressions;
mod modules;
pub(crate) mod source;
mod statements;
mod variables;

use std::rc::Rc;

use kindling_syntax::ast::{Expr, Stmt};

use crate::objects::frame::PythonFrame;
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

type Completion<T = ()> = std::result::Result<T, Unwind>;

/// Where a block or a compound statement stood when a `yield` left it.
#[derive(Default)]
struct ResumePoint {
    /// Which part of the statement was running. Each kind of statement numbers its own.
    step: usize,
    /// The iterator of a `for`, the `__exit__` of a `with`, or the result held up by a `finally`.
    value: Value,
    /// The unwinding that a `finally` has interrupted, or the exception that a handler has caught.
    pending: Option<Unwind>,
}

/// All that a generator keeps between two resumptions, beside its frame.
#[derive(Default)]
pub(crate) struct Suspension {
    /// Outermost last. Not empty only while suspended, or on the way back in.
    points: Vec<ResumePoint>,
    /// The finished operands of the current statement.
    log: Vec<(*const Expr, Value)>,
    /// What the suspended `yield` is to give or raise, until the walk reaches it.
    incoming: Option<Result>,
}

impl Suspension {
    /// The iterators and operands that the generator holds outside its variables.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.points.iter().map(|point| &point.value).chain(self.log.iter().map(|(_, value)| value))
    }
}

pub(crate) enum FrameExit {
    Returned(Value),
    Yielded(Value),
}

struct Evaluator<'a> {
    vm: &'a mut Interpreter,
    frame: &'a PythonFrame,
    suspension: &'a mut Suspension,
    /// Whether the expression at hand may be left by a `yield`.
    can_yield: bool,
    /// Whether this is in a `try` whose imports the program can do without.
    has_fallback: bool,
    result: Value,
}

impl Interpreter {
    /// Runs code that has no `yield`.
    pub(crate) fn run(&mut self, frame: &Rc<PythonFrame>, body: &[Stmt]) -> Result {
        let (FrameExit::Returned(value) | FrameExit::Yielded(value)) =
            self.resume(frame, body, &mut Suspension::default(), None)?;
        Ok(value)
    }

    #[inline(always)]
    pub(crate) fn resume(
        &mut self,
        frame: &Rc<PythonFrame>,
        body: &[Stmt],
        suspension: &mut Suspension,
        incoming: Option<Result>,
    ) -> Result<FrameExit> {
        self.nested(
            #[inline(always)]
            |vm| {
                let handling = vm.stack.push(frame.clone());
                suspension.incoming = incoming;
                let mut evaluator = Evaluator {
                    vm,
                    frame,
                    suspension,
                    can_yield: false,
                    has_fallback: false,
                    result: Value::None,
                };
                let outcome = match evaluator.block(body) {
                    Err(Unwind::Raise(exception)) => Err(exception),
                    Err(Unwind::Yield) => Ok(FrameExit::Yielded(evaluator.result)),
                    Err(Unwind::Return) => Ok(FrameExit::Returned(evaluator.result)),
                    _ => Ok(FrameExit::Returned(Value::None)),
                };
                vm.stack.pop(handling);
                outcome
            },
        )
    }
}

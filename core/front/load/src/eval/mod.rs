//! The evaluator, which walks the syntax tree.
//!
//! A `yield` unwinds the walk like an exception. On the way out, each compound statement records its
//! step in the [`Suspension`], and the next resumption follows the steps back in. The simple statement
//! that holds the `yield` runs again, and takes the operands that it had finished from a log.
//!
//! A [`Value`] is three words, and moving one that has just been written stalls the processor. So
//! the common paths read an operand where it was computed, and give a protocol's result as it is.

mod calls;
mod expressions;
mod modules;
pub(crate) mod source;
mod statements;
mod variables;

use std::mem::ManuallyDrop;
use std::rc::Rc;

use kindling_syntax::ast::{Expr, Stmt, StmtKind};

use crate::objects::exception::ErrorDetail;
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
    #[cold]
    fn from(exception: Exception) -> Unwind {
        match exception.detail() {
            ErrorDetail::Yield => Unwind::Yield,
            _ => Unwind::Raise(exception),
        }
    }
}

type Completion<T = ()> = std::result::Result<T, Unwind>;

/// All that a generator keeps between two resumptions, beside its frame.
#[derive(Default)]
pub(crate) struct Suspension {
    /// Which part of each block and compound statement was running, outermost last. Each kind of
    /// statement numbers its own. Not empty only while suspended, or on the way back in.
    steps: Vec<usize>,
    /// The iterator of each `for`, the `__exit__` of each `with`, and the result that each `finally`
    /// holds up.
    held: Vec<Value>,
    /// The unwinding that each `finally` has interrupted, and the exception of each handler.
    pending: Vec<Option<Unwind>>,
    /// The finished operands of the current statement.
    log: Vec<(*const Expr, Value)>,
    /// Whether the walk is on its way back to the suspended `yield`.
    is_resuming: bool,
    /// What that `yield` is to give or raise, if not `None`.
    pub incoming: Option<Result>,
}

impl Suspension {
    pub fn has_started(&self) -> bool {
        !self.steps.is_empty()
    }

    /// The iterators and operands that the generator holds outside its variables.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.held.iter().chain(self.log.iter().map(|(_, value)| value))
    }
}

/// A frame that is running. It is on the call stack until this is dropped.
struct Evaluator<'a> {
    vm: &'a mut Interpreter,
    frame: &'a PythonFrame,
    suspension: &'a mut Suspension,
    /// Whether the expression at hand may be left by a `yield`.
    can_yield: bool,
    /// The list comprehensions of the current statement that the expression at hand is not inside.
    /// With none, nothing can assign to a local variable while an operand borrows it.
    other_comprehensions: u32,
    /// Whether this is in a `try` whose imports the program can do without.
    has_fallback: bool,
    result: Value,
    /// The exception that the caller is handling.
    outer_handling: Option<Exception>,
}

impl<'a> Evaluator<'a> {
    /// It follows a call of [`Interpreter::descend`].
    #[inline(always)]
    fn new(
        vm: &'a mut Interpreter,
        frame: &'a Rc<PythonFrame>,
        suspension: &'a mut Suspension,
    ) -> Evaluator<'a> {
        Evaluator {
            outer_handling: vm.stack.push(frame.clone()),
            vm,
            frame,
            suspension,
            can_yield: false,
            other_comprehensions: 0,
            has_fallback: false,
            result: Value::None,
        }
    }
}

impl Drop for Evaluator<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.vm.stack.pop(self.outer_handling.take());
        self.vm.budget.leave();
    }
}

impl Interpreter {
    /// Runs code that has no `yield`.
    pub(crate) fn run(&mut self, frame: &Rc<PythonFrame>, body: &[Stmt]) -> Result {
        self.descend()?;
        // It stays empty.
        let mut suspension = ManuallyDrop::new(Suspension::default());
        let mut evaluator = Evaluator::new(self, frame, &mut suspension);
        let (body, last) = match body {
            [body @ .., last @ Stmt { kind: StmtKind::Return(Some(value)), .. }] => {
                (body, Some((last, value)))
            }
            _ => (body, None),
        };
        match (if body.is_empty() { Ok(()) } else { evaluator.block(body) }, last) {
            (Ok(()), Some((last, value))) => {
                evaluator.begin(last);
                evaluator.eval(value)
            }
            (Err(Unwind::Raise(exception)), _) => Err(exception),
            (Err(Unwind::Return), _) => Ok(std::mem::take(&mut evaluator.result)),
            _ => Ok(Value::None),
        }
    }

    /// Runs a generator's frame to its next `yield`. None if it ends instead.
    pub(crate) fn resume(
        &mut self,
        frame: &Rc<PythonFrame>,
        suspension: &mut Suspension,
    ) -> Result<Option<Value>> {
        self.descend()?;
        suspension.is_resuming = suspension.has_started();
        let mut evaluator = Evaluator::new(self, frame, suspension);
        match evaluator.block(frame.code.as_ref().map_or(&[], |code| &code.body)) {
            Err(Unwind::Raise(exception)) => Err(exception),
            Err(Unwind::Yield) => Ok(Some(std::mem::take(&mut evaluator.result))),
            _ => Ok(None),
        }
    }
}

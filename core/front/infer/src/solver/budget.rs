//! What keeps inference from running away: limits on the program's size, on time and on memory.

use kindling_flow::Graph;
use kindling_load::{Function, Interpreter};
use kindling_source::{Diagnostic, Span};

/// The limit for all functions and their copies together.
const MAX_OPERATIONS: usize = 2_000_000;

#[derive(Default)]
pub(crate) struct Budget {
    operations: usize,
    visits: usize,
    /// The error for the first limit that was passed.
    exceeded: Option<Diagnostic>,
}

impl Budget {
    pub fn is_exceeded(&self) -> bool {
        self.exceeded.is_some()
    }

    pub fn into_error(self) -> Option<Diagnostic> {
        self.exceeded
    }

    pub fn visits(&self) -> usize {
        self.visits
    }

    /// Accounts for one visit of a block, and tells whether time and memory allow it. `span` is the place to blame.
    pub fn tick(&mut self, interpreter: &mut Interpreter, span: Span) -> bool {
        self.visits += 1;
        if self.exceeded.is_none()
            && let Err(raised) = interpreter.tick()
        {
            let mut error = interpreter.diagnostic(&raised, span);
            if raised.is_timeout() {
                error.message = "the time limit passed during translation".to_owned();
            }
            self.exceeded = Some(error);
        }
        self.exceeded.is_none()
    }

    /// Accounts for one more copy of a function, which is first called at `call`.
    pub fn add_body(&mut self, function: &Function, graph: &Graph, call: Span) {
        self.operations += graph.vars.len() + graph.blocks.len();
        if self.operations > MAX_OPERATIONS && self.exceeded.is_none() {
            let name = function.name();
            let message = format!(
                "this call of `{name}` makes the program longer than {MAX_OPERATIONS} operations"
            );
            self.exceeded =
                Some(Diagnostic::error(call, message).help("specialize or unroll less"));
        }
    }
}

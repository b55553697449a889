//! The calls that each op of a trace was recorded through. A trace has no frames for them, so
//! tracebacks, logs and the coach get them from here.

use std::rc::Rc;

use kindling_ir::{Origin, OriginData, Program};

/// The callers that [`Callers::chain`] gives at the most.
const SHOWN_CALLERS: usize = 8;

/// An origin, and the calls that led to it.
pub struct Call {
    pub origin: Origin,
    pub caller: Chain,
}

pub type Chain = Option<Rc<Call>>;

/// Innermost first.
pub fn origins(chain: &Chain) -> impl Iterator<Item = Origin> {
    std::iter::successors(chain.as_deref(), |call| call.caller.as_deref()).map(|call| call.origin)
}

/// The origins that the last exception has passed. The guest's own record gets them only if the
/// exception leaves the JIT's code.
#[derive(Clone, Default)]
pub struct ExceptionPath {
    /// Otherwise the exception came from the program's code, which has begun the record.
    pub starts_here: bool,
    pub origins: Vec<Origin>,
}

/// What the machine knows at an op, besides the op's own origin.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub calls: Chain,
    pub exception_path: Option<Rc<ExceptionPath>>,
}

/// The surroundings of a recording, from each op on at which they change.
#[derive(Clone, Default)]
pub struct Callers(Vec<(usize, Surroundings)>);

impl Callers {
    pub fn note(&mut self, index: usize, surroundings: Surroundings) {
        self.0.pop_if(|(start, _)| *start == index);
        self.0.push((index, surroundings));
    }

    pub fn at(&self, index: usize) -> Option<&Surroundings> {
        let earlier = &self.0[..self.0.partition_point(|(start, _)| *start <= index)];
        earlier.last().map(|(_, surroundings)| surroundings)
    }

    /// Where the op at `index` comes from, and the calls that led there, inlined or not.
    pub fn chain<'a>(
        &'a self,
        program: &'a Program,
        index: usize,
        origin: Origin,
    ) -> impl Iterator<Item = &'a OriginData> {
        let calls = self.at(index).into_iter().flat_map(|around| origins(&around.calls));
        let origins = std::iter::once(origin).chain(calls.take(SHOWN_CALLERS));
        origins.flat_map(|origin| program.inlining_chain(origin))
    }
}

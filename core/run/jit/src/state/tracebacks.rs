//! What a traceback needs of the JIT. A trace has no frames for the calls that it was recorded
//! through, so each of its ops gets an origin of the JIT's own, which stands for the whole chain.

use std::rc::Rc;

use kindling_ir::{Origin, Program};

use crate::program::JitProgram;
use crate::trace::{Call, Chain, ExceptionPath, origins};

#[derive(Default)]
pub struct Tracebacks {
    /// The JIT's own origins. Their ids go on from the program's.
    chains: Vec<Call>,
    /// The origins that can be given out again.
    free: Vec<Origin>,
    /// The origins of dropped traces that an exception's record still held at the last look.
    released: Vec<Origin>,
    /// While a run stops: the frames of the machine that has just been left.
    pub machine_frames: Vec<Origin>,
    /// The machine's frames in each request that a stop has passed, innermost first.
    pub requests: Vec<Vec<Origin>>,
}

impl Tracebacks {
    /// An origin that stands for another within its calls. A new one is added to `owned`.
    pub fn origin(
        &mut self,
        program: &Program,
        owned: &mut Vec<Origin>,
        origin: Origin,
        caller: &Chain,
    ) -> Origin {
        let Some(call) = caller else { return origin };
        let index = |own: Origin| own.as_u32() as usize - program.origins.len();
        let is_same = |last: &Call| {
            last.origin == origin && last.caller.as_ref().is_some_and(|it| Rc::ptr_eq(it, call))
        };
        if let Some(&last) = owned.last().filter(|&&last| is_same(&self.chains[index(last)])) {
            return last;
        }
        self.new_origin(program, owned, Call { origin, caller: caller.clone() })
    }

    /// Like [`Tracebacks::origin`], but one that nothing else has.
    pub fn new_origin(
        &mut self,
        program: &Program,
        owned: &mut Vec<Origin>,
        chain: Call,
    ) -> Origin {
        let new = Origin::from_u32((program.origins.len() + self.chains.len()) as u32);
        let own = self.free.pop().unwrap_or(new);
        match self.chains.get_mut(own.as_u32() as usize - program.origins.len()) {
            Some(old) => *old = chain,
            None => self.chains.push(chain),
        }
        owned.push(own);
        own
    }

    pub fn origin_of_path(
        &mut self,
        program: &Program,
        owned: &mut Vec<Origin>,
        path: &ExceptionPath,
    ) -> Option<Origin> {
        let (&first, rest) = path.origins.split_first()?;
        let caller =
            rest.iter().rfold(None, |caller, &origin| Some(Rc::new(Call { origin, caller })));
        Some(self.origin(program, owned, first, &caller))
    }

    /// Takes back the origins of dropped traces, but for those that the last exception has passed.
    pub fn release(&mut self, origins: impl Iterator<Item = Origin>, passed: &[Origin]) {
        self.released.extend(origins);
        self.free.extend(self.released.extract_if(.., |origin| !passed.contains(origin)));
    }

    /// Turns the origins of the engine's frames, or those that an exception has passed, into the
    /// program's. Both are innermost first.
    pub fn expand(&self, context: JitProgram, frames: &[Origin]) -> Vec<Origin> {
        let Tracebacks { chains, requests, .. } = self;
        let (mut expanded, mut requests) = (Vec::new(), requests.iter());
        for &frame in frames {
            let own = (frame.as_u32() as usize).checked_sub(context.program.origins.len());
            match own.and_then(|index| chains.get(index)) {
                Some(call) => {
                    expanded.extend([call.origin].into_iter().chain(origins(&call.caller)))
                }
                None if context.codes.glue.requests.contains(&frame) => {
                    expanded.extend(requests.next().into_iter().flatten());
                }
                None => expanded.push(frame),
            }
        }
        expanded
    }
}

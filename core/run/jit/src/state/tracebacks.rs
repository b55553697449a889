//! What a traceback needs of the JIT. A trace has no frames for the calls that it was recorded
//! through, so each of its ops gets an origin of the JIT's own, which stands for the whole chain.

use std::rc::Rc;

use kindling_abi::link::CodePlace;
use kindling_emit::OriginMap;
use kindling_ir::{Origin, Program};

use crate::program::JitProgram;
use crate::trace::{Call, Chain, ExceptionPath, origins};

#[derive(Default)]
pub struct Tracebacks {
    /// The JIT's own origins. Their ids go on from the program's.
    chains: Vec<Call>,
    /// The origins of the code of each module, in the order of their numbers from 1.
    pub modules: Vec<OriginMap>,
    /// While a run stops: the frames of the machine that has just been left.
    pub machine_frames: Vec<Origin>,
    /// The machine's frames in each request that a stop has passed, innermost first.
    pub requests: Vec<Vec<Origin>>,
}

impl Tracebacks {
    pub fn origin(&mut self, program: &Program, origin: Origin, caller: &Chain) -> Origin {
        let Some(call) = caller else { return origin };
        let is_same = |last: &Call| {
            last.origin == origin && last.caller.as_ref().is_some_and(|it| Rc::ptr_eq(it, call))
        };
        if !self.chains.last().is_some_and(is_same) {
            self.chains.push(Call { origin, caller: caller.clone() });
        }
        Origin::from_u32((program.origins.len() + self.chains.len() - 1) as u32)
    }

    pub fn origin_of_path(&mut self, program: &Program, path: &ExceptionPath) -> Option<Origin> {
        let (&first, rest) = path.origins.split_first()?;
        let caller =
            rest.iter().rfold(None, |caller, &origin| Some(Rc::new(Call { origin, caller })));
        Some(self.origin(program, first, &caller))
    }

    /// The origin of the code at a place in one of the JIT's modules.
    pub fn origin_at(&self, place: CodePlace) -> Option<Origin> {
        self.modules.get(place.module.checked_sub(1)? as usize)?.at(place.offset)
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

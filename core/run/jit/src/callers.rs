//! What a traceback needs of the JIT. A trace has no frames for the calls that it was recorded
//! through, so each of its ops gets an origin of the JIT's own, which stands for the whole chain.

use std::rc::Rc;

use kindling_abi::link::CodePlace;
use kindling_emit::OriginMap;
use kindling_ir::{Origin, Program};

use crate::Jit;

/// An origin, and the calls that led to it.
pub struct Call {
    pub origin: Origin,
    pub caller: Chain,
}

pub type Chain = Option<Rc<Call>>;

pub fn origins(chain: &Chain) -> impl Iterator<Item = Origin> {
    std::iter::successors(chain.as_deref(), |call| call.caller.as_deref()).map(|call| call.origin)
}

/// Where the last exception has been. The guest's record gets this only if that leaves the JIT's code.
#[derive(Clone, Default)]
pub struct Way {
    /// Otherwise it came from the program's code, which has begun the record.
    pub starts_here: bool,
    pub origins: Vec<Origin>,
}

/// What the machine knows at an op, besides the op's own origin.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub calls: Chain,
    pub way: Option<Rc<Way>>,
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
}

#[derive(Default)]
pub struct Tracebacks {
    /// The JIT's own origins. Their ids go on from the program's.
    chains: Vec<Call>,
    /// For each module, in the order of their numbers from 1.
    pub modules: Vec<OriginMap>,
    /// While a run stops: the frames of the machine that has just been left.
    pub machine_frames: Vec<Origin>,
    /// Those of each request that a stop has passed, innermost first.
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

    pub fn origin_of_way(&mut self, program: &Program, way: &Way) -> Option<Origin> {
        let (&first, rest) = way.origins.split_first()?;
        let caller =
            rest.iter().rfold(None, |caller, &origin| Some(Rc::new(Call { origin, caller })));
        Some(self.origin(program, first, &caller))
    }
}

impl Jit {
    /// The origin of the code at a place in one of the JIT's modules.
    pub fn origin_at(&self, place: CodePlace) -> Option<Origin> {
        let registry = self.registry.try_borrow().ok()?;
        registry.tracebacks.modules.get(place.module.checked_sub(1)? as usize)?.at(place.offset)
    }

    /// Turns the origins of the engine's frames, or those that an exception has passed, into the
    /// program's. Both are innermost first.
    pub fn expand(&self, frames: &[Origin]) -> Vec<Origin> {
        let Ok(registry) = self.registry.try_borrow() else { return frames.to_vec() };
        let Tracebacks { chains, requests, .. } = &registry.tracebacks;
        let (mut expanded, mut requests) = (Vec::new(), requests.iter());
        for &frame in frames {
            let own = (frame.as_u32() as usize).checked_sub(self.program.origins.len());
            match own.and_then(|index| chains.get(index)) {
                Some(call) => {
                    expanded.extend([call.origin].into_iter().chain(origins(&call.caller)))
                }
                None if self.codes.glue.requests.contains(&frame) => {
                    expanded.extend(requests.next().into_iter().flatten());
                }
                None => expanded.push(frame),
            }
        }
        expanded
    }
}

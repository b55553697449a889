//! What keeps inference from running away: the program's size, its tuples', time and memory.

use kindling_flow::Graph;
use kindling_load::Function;

use crate::types::{Kind, Type};
use crate::{Inference, Outcome};

/// In all functions and their copies together.
const MAX_OPERATIONS: usize = 2_000_000;
/// A type is a tree, which nested tuples can double at each level.
const MAX_TUPLE_ITEMS: usize = 100_000;

impl Inference<'_> {
    /// Whether to go on. Once it is not, [`Self::exceeded`] says why.
    pub(crate) fn within_limits(&mut self) -> bool {
        if self.exceeded.is_none()
            && let Err(raised) = self.interpreter.tick()
        {
            let mut error = self.interpreter.diagnostic(&raised, self.here.span);
            if raised.is_timeout() {
                error.message = "the time limit passed during translation".to_owned();
            }
            self.exceeded = Some(error);
        }
        self.exceeded.is_none()
    }

    /// Accounts for one more function, or copy of one.
    pub(crate) fn count_body(&mut self, function: &Function, graph: &Graph) {
        self.operations += graph.vars.len() + graph.blocks.len();
        if self.operations > MAX_OPERATIONS && self.exceeded.is_none() {
            let error = self.error(format!(
                "this call of `{}` makes the program longer than {MAX_OPERATIONS} operations",
                function.name()
            ));
            self.exceeded = Some(error.help("specialize or unroll less"));
        }
    }

    pub(crate) fn check_tuple_size(&self, parts: impl Iterator<Item = Type>) -> Outcome<()> {
        let mut waiting: Vec<Type> = parts.collect();
        let mut items = waiting.len();
        while let Some(ty) = waiting.pop().filter(|_| items <= MAX_TUPLE_ITEMS) {
            if let Kind::Tuple(parts) = ty.kind {
                let parts = self.types.parts(parts);
                items += parts.len();
                waiting.extend_from_slice(&parts);
            }
        }
        if items <= MAX_TUPLE_ITEMS {
            return Ok(());
        }
        let message = format!("this tuple has more than {MAX_TUPLE_ITEMS} items at all its levels");
        Err(self.error(message).help("use a list or a class").into())
    }
}

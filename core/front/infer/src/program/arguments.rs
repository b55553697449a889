//! The arguments of a call, before they are bound to parameters.

use kindling_syntax::Name;

use crate::typed::{Operand, Operands};

#[derive(Clone, Default)]
pub(crate) struct CallArguments {
    pub positional: Vec<Operand>,
    pub keywords: Vec<(Name, Operand)>,
    /// The callee is an attribute hook, which gets a copy for each name.
    pub is_for_hook: bool,
}
impl From<&[Operand]> for CallArguments {
    fn from(positional: &[Operand]) -> CallArguments {
        CallArguments { positional: positional.into(), ..CallArguments::default() }
    }
}

impl CallArguments {
    /// The arguments with `first` put before them.
    pub fn after(&self, first: Operand) -> CallArguments {
        let positional = std::iter::once(first).chain(self.positional.iter().copied()).collect();
        CallArguments { positional, keywords: self.keywords.clone(), is_for_hook: self.is_for_hook }
    }

    pub fn all(&self) -> Operands {
        let named = self.keywords.iter().map(|&(_, value)| value);
        self.positional.iter().copied().chain(named).collect()
    }
}

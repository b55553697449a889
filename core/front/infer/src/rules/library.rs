//! Calls of the functions of the library.

use crate::errors::RuleResult;
use crate::program::arguments::CallArguments;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{Type, TypeKind};

impl Typer<'_> {
    /// An ordinary call of a function of the library.
    pub(super) fn call_library(&mut self, function: Library, args: &[Operand]) -> RuleResult {
        let function = self.library(function)?;
        self.call_value(&function, &CallArguments::from(args))
    }

    /// A call of a list or dict function whose result a typing rule has given.
    pub(super) fn call_helper(
        &mut self,
        function: Library,
        args: &[Operand],
        result: Type,
    ) -> RuleResult {
        self.may_raise_anything();
        self.here.notes.incomplete |= !self.settled;
        if !self.settled || args.iter().any(|arg| arg.ty.kind == TypeKind::Unknown) {
            return self.steps().emit(Action::Copy, &[], result);
        }
        let function = self.library(function)?;
        let (body, args) =
            self.enter(&self.library_function(&function)?, &CallArguments::from(args), None)?;
        self.steps().emit(Action::Call(body), &args, result)
    }
}

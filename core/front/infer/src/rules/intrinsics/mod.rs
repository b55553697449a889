//! The functions of `kindling.intrinsics`, which that module documents.

mod jit;
mod machine;
mod storage;
mod types;

use kindling_load::rpython::Intrinsic;

use crate::errors::RuleResult;
use crate::program::arguments::CallArguments;
use crate::rules::Typer;
use crate::typed::Operand;
use crate::types::{Type, TypeKind};

impl Typer<'_> {
    pub(super) fn call_intrinsic(&mut self, name: Intrinsic, args: &CallArguments) -> RuleResult {
        if let Intrinsic::JitMergePoint | Intrinsic::CanEnterJit = name {
            return self.driver_call(name, args);
        }
        let args = self.positional(args, name.name())?;
        if args.iter().any(|arg| arg.ty.kind == TypeKind::Unknown) {
            return Ok(Type::UNKNOWN.into());
        }
        let groups = [
            Self::machine_intrinsic,
            Self::type_intrinsic,
            Self::storage_intrinsic,
            Self::jit_intrinsic,
        ];
        for group in groups {
            if let Some(result) = group(self, name, args)? {
                return Ok(result);
            }
        }
        Err(self.error(format!("`{name}` can't take these arguments")).into())
    }

    /// The row of a table that a constant string names.
    fn row<T>(&self, name: Operand, find: impl FnOnce(&str) -> Option<T>) -> RuleResult<T> {
        let found = self.types.known_name(name).and_then(|name| find(&name));
        found.ok_or_else(|| self.error("this needs the constant name of an operation").into())
    }
}

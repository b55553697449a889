//! The intrinsics behind the hints for the JIT.

use kindling_ir::Op;
use kindling_load::Value;
use kindling_load::rpython::Intrinsic;

use crate::errors::conflicts::JoinPoint;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{Type, TypeKind};

impl Typer<'_> {
    pub(super) fn jit_intrinsic(
        &mut self,
        name: Intrinsic,
        args: &[Operand],
    ) -> RuleResult<Option<Operand>> {
        let is_plain = args.first().is_some_and(|value| value.ty.is_known());
        Ok(Some(match (name, args) {
            (Intrinsic::Promote | Intrinsic::Sample, &[value]) if is_plain => value,
            (Intrinsic::Promote | Intrinsic::Sample | Intrinsic::AccessDirectly, &[value]) => {
                let op = match name {
                    Intrinsic::Promote => Op::Promote,
                    Intrinsic::Sample => Op::Sample,
                    _ if self.types.virtualizable_class(value).is_none() => return Ok(Some(value)),
                    _ => Op::AccessDirectly,
                };
                self.steps().emit(Action::Op(op), &[value], value.ty.varying())?
            }
            (Intrinsic::WeAreJitted, []) => {
                self.steps().emit(Action::Op(Op::WeAreJitted), &[], Type::BOOL)?
            }
            (Intrinsic::IsConstant | Intrinsic::IsVirtual, &[value]) => {
                let op = if name == Intrinsic::IsConstant { Op::IsConstant } else { Op::IsVirtual };
                let value =
                    if self.types.storage(value.ty).is_some() { value } else { self.types.int(0) };
                self.steps().emit(Action::Op(op), &[value], Type::BOOL)?
            }
            (Intrinsic::AssertGreen, [_]) if is_plain => Type::NONE.into(),
            (Intrinsic::AssertGreen, [_]) => {
                self.steps().effect(Action::Op(Op::AssertGreen), args)?
            }
            (Intrinsic::RecordExactClass, &[instance, class]) => {
                let args = [self.present(instance)?, self.steps().convert(class, TypeKind::Word)?];
                self.steps().effect(Action::Op(Op::RecordExactClass), &args)?
            }
            (Intrinsic::JitDebug, &[text, ref numbers @ ..]) => {
                let mut args = vec![self.steps().convert(text, TypeKind::Str)?];
                for &number in numbers {
                    args.push(self.integer(number, "an argument of `jit_debug`")?);
                }
                self.steps().effect(Action::Op(Op::JitDebug), &args)?
            }
            (Intrinsic::ForceVirtualizable, &[value]) => {
                match self.types.virtualizable_class(value) {
                    Some(_) => {
                        let value = self.present(value)?;
                        self.steps().effect(Action::Force, &[value])?
                    }
                    None => Type::NONE.into(),
                }
            }
            (Intrinsic::CallIf | Intrinsic::CallIfZero, &[first, callee, ref rest @ ..]) => {
                self.conditional_call(name == Intrinsic::CallIf, first, callee, rest)?
            }
            _ => return Ok(None),
        }))
    }

    fn conditional_call(
        &mut self,
        drops_result: bool,
        first: Operand,
        callee: Operand,
        args: &[Operand],
    ) -> RuleResult {
        let (function, args) = match self.types.value(callee.ty).cloned() {
            Some(Value::Function(function)) => (function, CallArguments::from(args)),
            _ => {
                return Err(self
                    .explain()
                    .wrong_type(callee, "a conditional call needs a constant function")
                    .into());
            }
        };
        if !drops_result && self.types.is_pointer(first) {
            let is_set = self.truth(first)?;
            let call = |this: &mut Self| this.call_function(&function, &args, None);
            return self.conditional(is_set, |_| Ok(first), call);
        }
        let first = if drops_result { self.truth(first)? } else { first };
        let (body, mut args) = self.enter(&function, &args, None)?;
        self.may_raise_anything();
        if drops_result {
            args.insert(0, first);
            return self.steps().effect(Action::CallIf(body), &args);
        }
        // The value and the result must be stored alike.
        let result = self.bodies[body].result;
        self.write(result, first.ty.varying(), JoinPoint::Result(body));
        let ty = self.read(result);
        if self.types.storage(ty).is_none() {
            return self.steps().emit(Action::Call(body), &args, ty);
        }
        if ty.kind == TypeKind::Float {
            return Err(Stuck::from(
                self.explain().wrong_type(first, "this must be an int or a reference"),
            ));
        }
        args.insert(0, first);
        self.steps().emit(Action::CallIfZero(body), &args, ty)
    }
}

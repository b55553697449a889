//! The simplest steps, from which the rules build the others. They call no function and can't fail,
//! and they fold constants.

use kindling_ir::{Op, Prim};
use smallvec::SmallVec;

use crate::block::CurrentBlock;
use crate::errors::{RuleResult, Stuck};
use crate::typed::{Action, Operand, Operands};
use crate::types::{PartsId, Type, TypeKind, Types};

/// Appends steps to the current path of a block.
pub(crate) struct StepWriter<'a> {
    pub here: &'a mut CurrentBlock,
    pub types: &'a mut Types,
}

impl StepWriter<'_> {
    /// Appends a step to the current path. One that gives no value ends the path.
    pub fn emit(&mut self, action: Action, args: &[Operand], ty: Type) -> RuleResult {
        self.types.uses_unicode |= ty.kind.is_unicode();
        let result = self.here.push_step(action, args, ty);
        if ty.is_never() { Err(Stuck::Never) } else { Ok(result) }
    }

    pub fn effect(&mut self, action: Action, args: &[Operand]) -> RuleResult {
        self.emit(action, args, Type::NONE)
    }

    /// A primitive op, done at once on constants.
    pub fn prim(&mut self, prim: Prim, args: &[Operand], ty: Type) -> RuleResult {
        let bits: Option<SmallVec<[u64; 2]>> =
            args.iter().map(|arg| self.types.bits(arg.ty)).collect();
        match bits {
            Some(bits) => {
                let constant = self.types.scalar(ty.kind, prim.eval(&bits));
                Ok(self.here.new_slot(constant.ty))
            }
            None => self.emit(Action::Op(prim.into()), args, ty),
        }
    }

    pub fn prim_with(&mut self, prim: Prim, left: Operand, right: i64, ty: Type) -> RuleResult {
        let right = self.types.int(right);
        self.prim(prim, &[left, right], ty)
    }

    pub fn select(&mut self, test: Operand, yes: Operand, no: Operand, ty: Type) -> RuleResult {
        match self.types.known_bool(test) {
            Some(flag) => Ok(if flag { yes } else { no }),
            None => self.emit(Action::Op(Op::Select), &[test, yes, no], ty),
        }
    }

    /// The value's bits as a number or a character of another type.
    pub fn reinterpret(&mut self, value: Operand, ty: Type) -> RuleResult {
        match self.types.bits(value.ty) {
            Some(bits) => Ok(self.types.scalar(ty.kind, bits)),
            None => self.emit(Action::Copy, &[value], ty),
        }
    }

    /// The value as a number or a string of a wider kind.
    pub fn convert(&mut self, value: Operand, kind: TypeKind) -> RuleResult {
        if value.ty.kind == kind {
            return Ok(value);
        }
        match (value.ty.kind, self.types.bits(value.ty)) {
            (TypeKind::Int(from), Some(bits)) if kind == TypeKind::Float => {
                let number = if from.signed { bits as i64 as f64 } else { bits as f64 };
                Ok(self.types.scalar(kind, number.to_bits()))
            }
            (from, Some(bits)) if from.is_integer() && kind != TypeKind::Float => {
                Ok(self.types.scalar(kind, bits))
            }
            _ => {
                let is_nullable = value.ty.nullable && kind.is_text();
                let ty = Type::of(kind).at(value.ty.origin).nullable(is_nullable);
                let nonneg = ty.nonneg || value.ty.nonneg && kind.is_integer();
                self.emit(Action::Convert, &[value], ty.nonneg(nonneg))
            }
        }
    }

    pub fn pack(
        &mut self,
        kind: impl FnOnce(PartsId) -> TypeKind,
        parts: &[Operand],
    ) -> RuleResult {
        let types: SmallVec<[Type; 4]> = parts.iter().map(|part| part.ty).collect();
        if types.contains(&Type::UNKNOWN) {
            return Ok(Type::UNKNOWN.into());
        }
        let kind = kind(self.types.intern_parts(&types));
        self.emit(Action::Pack, parts, Type::of(kind))
    }

    pub fn part(&mut self, whole: Operand, index: usize) -> RuleResult {
        let Some(parts) = whole.ty.kind.parts() else { return Err(Stuck::Never) };
        let ty = self.types.part(parts, index).at(whole.ty.origin);
        if ty.is_known() {
            return Ok(self.here.new_slot(ty));
        }
        let action = if matches!(whole.ty.kind, TypeKind::Method(..)) {
            Action::Copy
        } else {
            Action::Part(index)
        };
        self.emit(action, &[whole], ty)
    }

    pub fn all_parts(&mut self, whole: Operand) -> RuleResult<Operands> {
        let count = whole.ty.kind.parts().map_or(0, |parts| self.types.parts(parts).len());
        (0..count).map(|index| self.part(whole, index)).collect()
    }
}

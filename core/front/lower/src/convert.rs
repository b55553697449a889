//! Conversions from a type to a wider one.

use kindling_infer::types::{Integer, Type, TypeKind};
use kindling_ir::{Const, Op, Prim, Value};

use crate::ProgramLowering;
use crate::function::{FunctionWriter, SlotValue};

impl ProgramLowering<'_> {
    /// Whether a value of one type is, as it is, a value of the other.
    pub(crate) fn is_compatible(&self, from: Type, to: Type) -> bool {
        self.value_type(from) == self.value_type(to)
            && match (from.kind, to.kind) {
                (TypeKind::Tuple(a), TypeKind::Tuple(b))
                | (TypeKind::Cursor(_, a), TypeKind::Cursor(_, b))
                    if a != b =>
                {
                    let fits = |(&from, &to): (&Type, &Type)| {
                        self.types.storage(from) == self.types.storage(to)
                            && self.is_compatible(from, to)
                    };
                    self.parts(from).iter().zip(&*self.parts(to)).all(fits)
                }
                _ => true,
            }
    }
}

impl FunctionWriter<'_, '_, '_> {
    /// What a slot of one type holds, as a value of another, unless that has no content.
    pub fn convert(&mut self, held: &SlotValue, from: Type, to: Type) -> Option<Value> {
        let (types, wanted) = (self.lowering.types, self.lowering.value_type(to)?);
        if let Some(value) = types.value(from) {
            let keeps_own = from.kind.is_number() || to.kind == TypeKind::Erased;
            let constant = self.lowering.constant(value, if keeps_own { from } else { to })?;
            let value = self.builder.constant(constant);
            return Some(self.change_representation(value, from, wanted));
        }
        let value = match held {
            &SlotValue::One(value) if from.kind != TypeKind::None => value,
            SlotValue::Parts(parts) => {
                return Some(self.record(parts, if to.kind.parts().is_some() { to } else { from }));
            }
            _ => return Some(self.builder.constant(Const::zero(wanted))),
        };
        Some(match (from.kind, to.kind) {
            _ if self.lowering.is_compatible(from, to) => value,
            (TypeKind::Method(..), TypeKind::Method(..)) => self.convert(
                held,
                self.lowering.parts(from)[0].varying(),
                self.lowering.parts(to)[0],
            )?,
            (TypeKind::Tuple(_) | TypeKind::Cursor(..), _) => {
                let parts: Vec<_> = (0..self.lowering.parts(to).len())
                    .map(|index| self.part(held, from, index))
                    .collect();
                self.record(&parts, to)
            }
            _ => self.change_representation(value, from, wanted),
        })
    }

    fn change_representation(
        &mut self,
        value: Value,
        from: Type,
        wanted: kindling_ir::Type,
    ) -> Value {
        use kindling_ir::Type::{Float, Int, Ref, Word};
        let prim = match (self.builder.function.ty(value), wanted) {
            (Word, Int | Float) => Prim::WordToInt,
            (Int, Word) => Prim::IntToWord,
            (Int, Float) if from.kind == TypeKind::Int(Integer::UINT) => Prim::UintToFloat,
            (Int, Float) => Prim::IntToFloat,
            (Int, Ref) => {
                let widen =
                    self.lowering.inferred.widen[usize::from(from.kind == TypeKind::UniChar)];
                let widen =
                    self.lowering.function_id(widen.expect("inference has seen the character"));
                return self.builder.value(Op::Call(widen), &[value], Ref);
            }
            _ => return value,
        };
        let value = match self.builder.function.as_const(value) {
            Some(constant) => self
                .builder
                .constant(Const { ty: prim.result(), bits: prim.eval(&[constant.bits]) }),
            None => self.builder.prim(prim, &[value]),
        };
        self.change_representation(value, from, wanted)
    }

    /// A live value as a constant of a type, unless it is zero or has no content.
    pub fn nonzero_constant(&mut self, value: &kindling_load::Value, ty: Type) -> Option<Value> {
        let constant = self.lowering.constant(value, ty).filter(|constant| constant.bits != 0)?;
        Some(self.builder.constant(constant))
    }
}

//! The intrinsics for primitive ops, services and raw memory.

use kindling_ir::{Fault, Op, Prim, Service, Storage, Vector};
use kindling_load::rpython::Intrinsic;

use crate::errors::RuleResult;
use crate::rules::Typer;
use crate::typed::{Action, Operand, Operands};
use crate::types::{Integer, Type, TypeKind};

fn type_for(ty: kindling_ir::Type) -> Type {
    match ty {
        kindling_ir::Type::Int => Type::INT,
        kindling_ir::Type::Float => Type::FLOAT,
        kindling_ir::Type::Word => Type::BOOL,
        kindling_ir::Type::Ref => Type::of(TypeKind::Erased),
    }
}

impl Typer<'_> {
    fn words(&mut self, values: &[Operand]) -> RuleResult<Operands> {
        let mut word = |&value| {
            self.integer(value, "an address or a size")
                .and_then(|value| self.steps().convert(value, TypeKind::Word))
        };
        values.iter().map(&mut word).collect()
    }

    /// A number or a character as a value of an IR type.
    fn as_machine_value(&mut self, value: Operand, ty: kindling_ir::Type) -> RuleResult {
        match (ty, value.ty.kind) {
            (kindling_ir::Type::Int, TypeKind::Bool) => self.steps().convert(value, Type::INT.kind),
            (kindling_ir::Type::Float, kind) if kind.is_number() => {
                self.steps().convert(value, TypeKind::Float)
            }
            (kindling_ir::Type::Word, TypeKind::Int(_)) => {
                self.steps().convert(value, TypeKind::Word)
            }
            _ if self.types.storage(value.ty).map(Storage::ty) == Some(ty) => Ok(value),
            _ => Err(self
                .explain()
                .wrong_type(value, &format!("this must be {}", self.types.describe(type_for(ty))))
                .into()),
        }
    }

    pub(super) fn machine_intrinsic(
        &mut self,
        name: Intrinsic,
        args: &[Operand],
    ) -> RuleResult<Option<Operand>> {
        let storage = |name: &str| Storage::ALL.into_iter().find(|storage| storage.name() == name);
        let raw = |this: &mut Self, op, args: &[Operand], gives_word: bool| {
            let words = this.words(args)?;
            this.steps().emit(
                Action::Op(op),
                &words,
                if gives_word { Type::WORD } else { Type::NONE },
            )
        };
        Ok(Some(match (name, args) {
            (Intrinsic::Prim, &[prim, ref values @ ..]) => {
                let prim = self.row(prim, |name| {
                    Prim::from_name(name).filter(|prim| prim.params().len() == values.len())
                })?;
                let typed = values.iter().zip(prim.params());
                let values = typed
                    .map(|(&value, &ty)| self.as_machine_value(value, ty))
                    .collect::<RuleResult<Operands>>()?;
                self.steps().prim(prim, &values, type_for(prim.result()))?
            }
            (Intrinsic::Host, &[service, ref values @ ..]) => {
                let service = self.row(service, Service::from_name)?;
                let mut passed = |&value: &Operand| match value.ty.kind {
                    TypeKind::None => Ok(self.types.int(0)),
                    _ => Ok(value),
                };
                let values = values.iter().map(&mut passed).collect::<RuleResult<Operands>>()?;
                self.steps().emit(Action::Op(Op::Host(service)), &values, Type::INT)?
            }
            (Intrinsic::Check, &[fault, condition]) => {
                let fault = self
                    .row(fault, |name| Fault::ALL.into_iter().find(|fault| fault.name() == name))?;
                let condition = self.truth(condition)?;
                self.check(fault, condition)?;
                self.assume(condition, true)?;
                Type::NONE.into()
            }
            (Intrinsic::RawLoad, &[kind, address]) => {
                let (storage, address) = (self.row(kind, storage)?, self.words(&[address])?);
                let storage = if storage == Storage::Ref { Storage::U32 } else { storage };
                let ty = if storage.ty() == kindling_ir::Type::Word {
                    Type::WORD
                } else {
                    type_for(storage.ty())
                };
                let value = self.steps().emit(Action::Op(Op::RawLoad(storage, 0)), &address, ty)?;
                if ty == Type::WORD { self.steps().convert(value, Type::INT.kind)? } else { value }
            }
            (Intrinsic::RawStore, &[kind, address, value]) => {
                let (storage, address) = (self.row(kind, storage)?, self.words(&[address])?[0]);
                let storage = if storage == Storage::Ref { Storage::U32 } else { storage };
                let value = self.as_machine_value(value, storage.ty())?;
                self.steps().effect(Action::Op(Op::RawStore(storage, 0)), &[address, value])?
            }
            (Intrinsic::RawCopy, [_, _, _]) => raw(self, Op::RawCopy, args, false)?,
            (Intrinsic::RawFill, [_, _, _]) => raw(self, Op::RawFill, args, false)?,
            (Intrinsic::Vector, &[vector, ref values @ ..]) => {
                let vector = self.row(vector, |name| {
                    Vector::from_name(name).filter(|vector| vector.arity() == values.len())
                })?;
                let result = raw(self, Op::Vector(vector), values, !vector.writes())?;
                if vector.writes() {
                    result
                } else {
                    self.steps().convert(result, Type::INT.kind)?
                }
            }
            (Intrinsic::MemorySize, []) | (Intrinsic::MemoryGrow, [_]) => {
                let pages = raw(
                    self,
                    if args.is_empty() { Op::MemorySize } else { Op::MemoryGrow },
                    args,
                    true,
                )?;
                let pages = self.steps().convert(pages, Type::INT.kind)?;
                let signed = self.steps().wrap(pages, Integer { bits: 32, signed: true })?;
                self.steps().convert(signed, Type::INT.kind)?
            }
            (Intrinsic::AddressOf, &[object]) => {
                let word = match object.ty.kind {
                    TypeKind::None => return Ok(Some(self.types.int(0))),
                    TypeKind::Choice(_) => self.steps().convert(object, TypeKind::Word)?,
                    _ => {
                        let object = self.as_machine_value(object, kindling_ir::Type::Ref)?;
                        self.steps().emit(Action::Op(Op::AddressOf), &[object], Type::WORD)?
                    }
                };
                self.steps().convert(word, Type::INT.kind)?
            }
            _ => return Ok(None),
        }))
    }
}

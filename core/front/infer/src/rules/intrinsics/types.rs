//! The intrinsics that ask about a type or change one.

use kindling_ir::Storage;
use kindling_load::rpython::Intrinsic;
use kindling_load::{SpecialMethod, name_table};

use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::program::arguments::CallArguments;
use crate::program::attributes::SpecialAttribute;
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{Integer, Type, TypeKind};

name_table! {
    /// The kinds of types that `is_a` tells apart.
    enum TypeCategory {
        None = "none",
        Bool = "bool",
        Int = "int",
        Unsigned = "unsigned",
        Float = "float",
        Char = "char",
        UniChar = "unichar",
        Str = "str",
        Unicode = "unicode",
        ByteArray = "bytearray",
        Tuple = "tuple",
        Array = "array",
        List = "list",
        Dict = "dict",
        RDict = "r_dict",
        WideInteger = "wide_integer",
        Pointer = "pointer",
        Instance = "instance",
        Class = "class",
        Function = "function",
    }
}

impl Typer<'_> {
    fn category(&mut self, ty: Type) -> Option<TypeCategory> {
        Some(match ty.kind {
            TypeKind::None => TypeCategory::None,
            TypeKind::Bool => TypeCategory::Bool,
            TypeKind::Int(integer) if integer.signed => TypeCategory::Int,
            TypeKind::Int(_) => TypeCategory::Unsigned,
            TypeKind::Float => TypeCategory::Float,
            TypeKind::Char => TypeCategory::Char,
            TypeKind::UniChar => TypeCategory::UniChar,
            TypeKind::Str => TypeCategory::Str,
            TypeKind::Unicode => TypeCategory::Unicode,
            TypeKind::ByteArray => TypeCategory::ByteArray,
            TypeKind::Tuple(_) => TypeCategory::Tuple,
            TypeKind::List(list) if self.types.list(list).resized.is_none() => TypeCategory::Array,
            TypeKind::List(_) => TypeCategory::List,
            TypeKind::Dict(dict) if self.types.dict(dict).functions.is_none() => TypeCategory::Dict,
            TypeKind::Dict(_) => TypeCategory::RDict,
            _ if self.types.is_wide_integer(ty.into()) => TypeCategory::WideInteger,
            _ if self.types.is_pointer(ty.into()) => TypeCategory::Pointer,
            TypeKind::Instance(_) => TypeCategory::Instance,
            TypeKind::Choice(_) if self.steps().class_set(ty).is_some() => TypeCategory::Class,
            TypeKind::Choice(_) | TypeKind::Method(..) => TypeCategory::Function,
            _ => return None,
        })
    }

    pub(super) fn type_intrinsic(
        &mut self,
        name: Intrinsic,
        args: &[Operand],
    ) -> RuleResult<Option<Operand>> {
        Ok(Some(match (name, args) {
            (Intrinsic::IsA, &[value, ref kinds @ ..]) => {
                let (own, mut is_among) = (self.category(value.ty), false);
                for &kind in kinds {
                    is_among |= Some(self.row(kind, TypeCategory::from_name)?) == own;
                }
                self.types.bool(is_among)
            }
            (Intrinsic::WeAreTranslated, []) => self.types.bool(true),
            (Intrinsic::IsKnown, &[value]) => self.types.bool(value.ty.is_known()),
            (Intrinsic::Ovfcheck, &[value]) => value,
            (Intrinsic::Intmask, &[value]) if value.ty.kind.is_integer() => {
                self.steps().wrap(value, Integer::INT)?
            }
            (Intrinsic::Intmask, &[value]) if self.types.is_wide_integer(value) => {
                self.call_method_named(value, SpecialMethod::Int, &[])?
            }
            (Intrinsic::Intmask, &[value]) => {
                return Err(self.explain().wrong_type(value, "this must be an integer").into());
            }
            (Intrinsic::WideCharacter, &[code]) => {
                let code = self.integer(code, "the code of a character")?;
                let code = self.steps().wrap(code, Integer { bits: 32, signed: false })?;
                self.steps().reinterpret(code, Type::of(TypeKind::UniChar))?
            }
            (Intrinsic::ClassName, &[value]) => {
                let is_class = self.steps().class_set(value.ty).is_some();
                let class = if is_class { value } else { self.type_of_value(value)? };
                let name = self.get_attr(class, SpecialAttribute::Name.into())?;
                self.steps().convert(name, TypeKind::Str)?
            }
            (Intrinsic::Instantiate, &[class]) => {
                let class = self.present(class)?;
                self.use_each_value(class, DispatchUse::Instantiate, &CallArguments::default())?
            }
            (Intrinsic::Erase | Intrinsic::Unerase, &[key, value]) => {
                let key = self
                    .known_value(key.ty)
                    .ok_or_else(|| self.error("the key of what is erased must be a constant"))?;
                let cell = self.types.erased_cell(&key);
                if name == Intrinsic::Unerase {
                    let ty = self.read(cell);
                    return self
                        .steps()
                        .emit(Action::Copy, &[value], ty.nullable(ty.nullable || value.ty.nullable))
                        .map(Some);
                }
                let ty = Type { kind: value.ty.kind.widened(), ..value.ty.varying() };
                if self.types.storage(ty).is_some_and(|storage| storage != Storage::Ref) {
                    return Err(self
                        .explain()
                        .wrong_type(value, "only a reference can be erased")
                        .into());
                }
                let is_nullable = ty.nullable;
                self.write(cell, ty, JoinPoint::Erased);
                let ty = self.read(cell);
                let value = self.steps().emit(Action::Convert, &[value], ty)?;
                self.steps().emit(
                    Action::Copy,
                    &[value],
                    Type::of(TypeKind::Erased).nullable(is_nullable),
                )?
            }
            _ => return Ok(None),
        }))
    }
}

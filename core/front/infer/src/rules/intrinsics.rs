//! The functions of `kindling.intrinsics`, which that module documents.

use kindling_ir::{Fault, Op, Prim, Service, Storage};
use kindling_load::rpython::Intrinsic;
use kindling_load::{SpecialMethod, Value, name_table};

use crate::errors::conflicts::JoinPoint;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::program::attributes::SpecialAttribute;
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{Action, ContainerField, Operand, Operands};
use crate::types::{ArrayRole, Integer, Type, TypeKind};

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

fn type_for(ty: kindling_ir::Type) -> Type {
    match ty {
        kindling_ir::Type::Int => Type::INT,
        kindling_ir::Type::Float => Type::FLOAT,
        kindling_ir::Type::Word => Type::BOOL,
        kindling_ir::Type::Ref => Type::of(TypeKind::Erased),
    }
}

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

    fn words(&mut self, values: &[Operand]) -> RuleResult<Operands> {
        let mut word = |&value| {
            self.integer(value, "an address or a size")
                .and_then(|value| self.convert(value, TypeKind::Word))
        };
        values.iter().map(&mut word).collect()
    }

    /// A number or a character as a value of an IR type.
    fn as_machine_value(&mut self, value: Operand, ty: kindling_ir::Type) -> RuleResult {
        match (ty, value.ty.kind) {
            (kindling_ir::Type::Int, TypeKind::Bool) => self.convert(value, Type::INT.kind),
            (kindling_ir::Type::Float, kind) if kind.is_number() => {
                self.convert(value, TypeKind::Float)
            }
            (kindling_ir::Type::Word, TypeKind::Int(_)) => self.convert(value, TypeKind::Word),
            _ if self.types.storage(value.ty).map(Storage::ty) == Some(ty) => Ok(value),
            _ => Err(self
                .explain()
                .wrong_type(value, &format!("this must be {}", self.types.describe(type_for(ty))))
                .into()),
        }
    }

    fn machine_intrinsic(
        &mut self,
        name: Intrinsic,
        args: &[Operand],
    ) -> RuleResult<Option<Operand>> {
        let storage = |name: &str| Storage::ALL.into_iter().find(|storage| storage.name() == name);
        let raw = |this: &mut Self, op, args: &[Operand], gives_word: bool| {
            let words = this.words(args)?;
            this.emit(Action::Op(op), &words, if gives_word { Type::WORD } else { Type::NONE })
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
                self.prim(prim, &values, type_for(prim.result()))?
            }
            (Intrinsic::Host, &[service, ref values @ ..]) => {
                let service = self.row(service, Service::from_name)?;
                let mut passed = |&value: &Operand| match value.ty.kind {
                    TypeKind::None => Ok(self.types.int(0)),
                    _ => Ok(value),
                };
                let values = values.iter().map(&mut passed).collect::<RuleResult<Operands>>()?;
                self.emit(Action::Op(Op::Host(service)), &values, Type::INT)?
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
                let value = self.emit(Action::Op(Op::RawLoad(storage, 0)), &address, ty)?;
                if ty == Type::WORD { self.convert(value, Type::INT.kind)? } else { value }
            }
            (Intrinsic::RawStore, &[kind, address, value]) => {
                let (storage, address) = (self.row(kind, storage)?, self.words(&[address])?[0]);
                let storage = if storage == Storage::Ref { Storage::U32 } else { storage };
                let value = self.as_machine_value(value, storage.ty())?;
                self.effect(Action::Op(Op::RawStore(storage, 0)), &[address, value])?
            }
            (Intrinsic::RawCopy, [_, _, _]) => raw(self, Op::RawCopy, args, false)?,
            (Intrinsic::RawFill, [_, _, _]) => raw(self, Op::RawFill, args, false)?,
            (Intrinsic::MemorySize, []) | (Intrinsic::MemoryGrow, [_]) => {
                let pages = raw(
                    self,
                    if args.is_empty() { Op::MemorySize } else { Op::MemoryGrow },
                    args,
                    true,
                )?;
                let pages = self.convert(pages, Type::INT.kind)?;
                let signed = self.wrap(pages, Integer { bits: 32, signed: true })?;
                self.convert(signed, Type::INT.kind)?
            }
            (Intrinsic::AddressOf, &[object]) => {
                let word = match object.ty.kind {
                    TypeKind::None => return Ok(Some(self.types.int(0))),
                    TypeKind::Choice(_) => self.convert(object, TypeKind::Word)?,
                    _ => {
                        let object = self.as_machine_value(object, kindling_ir::Type::Ref)?;
                        self.emit(Action::Op(Op::AddressOf), &[object], Type::WORD)?
                    }
                };
                self.convert(word, Type::INT.kind)?
            }
            _ => return Ok(None),
        }))
    }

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
            TypeKind::Choice(_) if self.class_set(ty).is_some() => TypeCategory::Class,
            TypeKind::Choice(_) | TypeKind::Method(..) => TypeCategory::Function,
            _ => return None,
        })
    }

    fn type_intrinsic(&mut self, name: Intrinsic, args: &[Operand]) -> RuleResult<Option<Operand>> {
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
                self.wrap(value, Integer::INT)?
            }
            (Intrinsic::Intmask, &[value]) if self.types.is_wide_integer(value) => {
                self.call_method_named(value, SpecialMethod::Int, &[])?
            }
            (Intrinsic::Intmask, &[value]) => {
                return Err(self.explain().wrong_type(value, "this must be an integer").into());
            }
            (Intrinsic::WideCharacter, &[code]) => {
                let code = self.integer(code, "the code of a character")?;
                let code = self.wrap(code, Integer { bits: 32, signed: false })?;
                self.reinterpret(code, Type::of(TypeKind::UniChar))?
            }
            (Intrinsic::ClassName, &[value]) => {
                let is_class = self.class_set(value.ty).is_some();
                let class = if is_class { value } else { self.type_of_value(value)? };
                let name = self.get_attr(class, SpecialAttribute::Name.into())?;
                self.convert(name, TypeKind::Str)?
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
                let value = self.emit(Action::Convert, &[value], ty)?;
                self.emit(Action::Copy, &[value], Type::of(TypeKind::Erased).nullable(is_nullable))?
            }
            _ => return Ok(None),
        }))
    }

    fn holds_refs(&mut self, array: Operand) -> bool {
        let TypeKind::List(list) = array.ty.kind else { return false };
        let item = self.read(self.types.list(list).items);
        self.types.storage(item) == Some(Storage::Ref)
    }

    /// Makes two strings or lists store their items alike.
    fn match_items(&mut self, a: Type, b: Type) {
        match (a.kind, b.kind) {
            (TypeKind::List(a), TypeKind::List(b)) => {
                self.merge(self.types.list(a).items, self.types.list(b).items, JoinPoint::Items);
            }
            (TypeKind::List(list), text) | (text, TypeKind::List(list)) => {
                let character = if text.is_unicode() { TypeKind::UniChar } else { TypeKind::Char };
                self.write(self.types.list(list).items, Type::of(character), JoinPoint::Items);
            }
            _ => {}
        }
    }

    fn member_type(&mut self, container: Operand, member: ContainerField) -> RuleResult<Type> {
        let item = match (container.ty.kind, member) {
            (_, ContainerField::Length | ContainerField::Used | ContainerField::Filled) => {
                return Ok(Type::COUNT);
            }
            (TypeKind::List(list), ContainerField::Items) => {
                let def = self.types.list(list);
                return Ok(self.types.array_of(self.types.content(def.items), def.role()));
            }
            (TypeKind::Dict(dict), _) => {
                let def = self.types.dict(dict);
                match (member, def.functions) {
                    (ContainerField::Keys, _) => self.read(def.keys),
                    (ContainerField::Values, _) => self.read(def.values),
                    (ContainerField::Eq, Some([equality, _])) => return Ok(self.read(equality)),
                    (ContainerField::Hash, Some([_, hash])) => return Ok(self.read(hash)),
                    _ => Type::of(TypeKind::Int(Integer::I32)),
                }
            }
            _ => {
                return Err(self
                    .explain()
                    .wrong_type(container, "this must be a list or a dict")
                    .into());
            }
        };
        Ok(self.types.array_of(item, ArrayRole::Plain).nullable(true))
    }

    fn storage_intrinsic(
        &mut self,
        name: Intrinsic,
        args: &[Operand],
    ) -> RuleResult<Option<Operand>> {
        let is_sequence = |value: Operand| {
            matches!(
                value.ty.kind,
                TypeKind::Str | TypeKind::Unicode | TypeKind::ByteArray | TypeKind::List(_)
            )
        };
        Ok(Some(match (name, args) {
            (Intrinsic::NewLike, &[model, length])
                if is_sequence(model) || model.ty.kind.is_character() =>
            {
                let length = self.integer(length, "a length")?;
                self.allocate(Action::NewSequence, &[length], Type::of(model.ty.kind.widened()))?
            }
            (Intrinsic::NewDictLike, &[model]) => {
                self.allocate(Action::NewDict, &[], Type::of(model.ty.kind))?
            }
            (Intrinsic::GetItem, &[sequence, index]) => {
                let index = self.integer(index, "an index")?;
                let item = self.item_at(sequence, index)?;
                match (sequence.ty.kind, item.ty.kind) {
                    (TypeKind::None, _) => return self.fail(Fault::NoneUsed),
                    (TypeKind::List(_), TypeKind::Int(integer)) if integer.bits < 64 => {
                        self.convert(item, Type::INT.kind)?
                    }
                    (TypeKind::List(_), _) => item,
                    _ => self.reinterpret(item, Type::COUNT)?,
                }
            }
            (Intrinsic::SetItem, &[sequence, index, value]) if is_sequence(sequence) => {
                if let TypeKind::List(list) = sequence.ty.kind {
                    let items = self.changing(list, false);
                    self.write(items, value.ty.varying(), JoinPoint::Items);
                }
                let index = self.integer(index, "an index")?;
                self.effect(Action::SetItem, &[sequence, index, value])?
            }
            (Intrinsic::CopyItems, &[source, target, from, to, count])
                if is_sequence(source) && is_sequence(target) =>
            {
                if let TypeKind::List(list) = target.ty.kind {
                    self.changing(list, false);
                }
                self.match_items(source.ty, target.ty);
                let [from, to, count] =
                    [from, to, count].map(|number| self.integer(number, "an index"));
                self.effect(Action::CopyItems, &[source, target, from?, to?, count?])?
            }
            (Intrinsic::ExpectText, &[model, text]) => {
                let is_wide = |value: Operand| value.ty.kind.is_unicode();
                let fits = text.ty.kind.is_text() && is_wide(text) == is_wide(model);
                if !fits && text.ty.kind != TypeKind::None {
                    let wanted = if is_wide(model) { "a unicode string" } else { "a str" };
                    return Err(self
                        .explain()
                        .wrong_type(text, &format!("this needs {wanted}"))
                        .into());
                }
                Type::NONE.into()
            }
            (Intrinsic::HoldsRefs, &[array]) => {
                let holds = self.holds_refs(array);
                self.types.bool(holds)
            }
            (Intrinsic::ClearItem, &[array, index]) => match self.holds_refs(array) {
                true => self.effect(Action::SetItem, &[array, index, Type::NONE.into()])?,
                false => Type::NONE.into(),
            },
            (Intrinsic::GetField, &[container, name]) => {
                let member = self.row(name, ContainerField::from_name)?;
                let ty = self.member_type(container, member)?;
                self.emit(Action::GetMember(member), &[container], ty)?
            }
            (Intrinsic::SetField, &[container, name, value]) => {
                let member = self.row(name, ContainerField::from_name)?;
                self.effect(Action::SetMember(member), &[container, value])?
            }
            _ => return Ok(None),
        }))
    }

    fn jit_intrinsic(&mut self, name: Intrinsic, args: &[Operand]) -> RuleResult<Option<Operand>> {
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
                self.emit(Action::Op(op), &[value], value.ty.varying())?
            }
            (Intrinsic::WeAreJitted, []) => {
                self.emit(Action::Op(Op::WeAreJitted), &[], Type::BOOL)?
            }
            (Intrinsic::IsConstant | Intrinsic::IsVirtual, &[value]) => {
                let op = if name == Intrinsic::IsConstant { Op::IsConstant } else { Op::IsVirtual };
                let value =
                    if self.types.storage(value.ty).is_some() { value } else { self.types.int(0) };
                self.emit(Action::Op(op), &[value], Type::BOOL)?
            }
            (Intrinsic::AssertGreen, [_]) if is_plain => Type::NONE.into(),
            (Intrinsic::AssertGreen, [_]) => self.effect(Action::Op(Op::AssertGreen), args)?,
            (Intrinsic::RecordExactClass, &[instance, class]) => {
                let args = [self.present(instance)?, self.convert(class, TypeKind::Word)?];
                self.effect(Action::Op(Op::RecordExactClass), &args)?
            }
            (Intrinsic::JitDebug, &[text, ref numbers @ ..]) => {
                let mut args = vec![self.convert(text, TypeKind::Str)?];
                for &number in numbers {
                    args.push(self.integer(number, "an argument of `jit_debug`")?);
                }
                self.effect(Action::Op(Op::JitDebug), &args)?
            }
            (Intrinsic::ForceVirtualizable, &[value]) => {
                match self.types.virtualizable_class(value) {
                    Some(_) => {
                        let value = self.present(value)?;
                        self.effect(Action::Force, &[value])?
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
            return self.effect(Action::CallIf(body), &args);
        }
        // The value and the result must be stored alike.
        let result = self.bodies[body].result;
        self.write(result, first.ty.varying(), JoinPoint::Result(body));
        let ty = self.read(result);
        if self.types.storage(ty).is_none() {
            return self.emit(Action::Call(body), &args, ty);
        }
        if ty.kind == TypeKind::Float {
            return Err(Stuck::from(
                self.explain().wrong_type(first, "this must be an int or a reference"),
            ));
        }
        args.insert(0, first);
        self.emit(Action::CallIfZero(body), &args, ty)
    }
}

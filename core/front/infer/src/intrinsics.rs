//! The functions of `kindling.intrinsics`, which that module documents.

use kindling_ir::{Fault, Op, Prim, Service, Storage};
use kindling_load::Value;
use kindling_syntax::Name;

use crate::calls::Arguments;
use crate::errors::Place;
use crate::typed::{Action, Member, Operand, Operands};
use crate::types::{ArrayRole, Integer, Kind, Type};
use crate::{Inference, Outcome, Stop};

fn type_for(ty: kindling_ir::Type) -> Type {
    match ty {
        kindling_ir::Type::Int => Type::INT,
        kindling_ir::Type::Float => Type::FLOAT,
        kindling_ir::Type::Word => Type::BOOL,
        kindling_ir::Type::Ref => Type::of(Kind::Erased),
    }
}

impl Inference<'_> {
    pub(crate) fn call_intrinsic(&mut self, name: &'static str, args: &Arguments) -> Outcome {
        if let "jit_merge_point" | "can_enter_jit" = name {
            return self.driver_call(name, args);
        }
        let args = self.positional(args, name)?;
        if args.iter().any(|arg| arg.ty.kind == Kind::Unknown) {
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
    fn row<T>(&self, name: Operand, find: impl FnOnce(&str) -> Option<T>) -> Outcome<T> {
        let found = self.known_name(name).and_then(|name| find(&name));
        found.ok_or_else(|| self.error("this needs the constant name of an operation").into())
    }

    fn words(&mut self, values: &[Operand]) -> Outcome<Operands> {
        let mut word = |&value| {
            self.integer(value, "an address or a size")
                .and_then(|value| self.convert(value, Kind::Word))
        };
        values.iter().map(&mut word).collect()
    }

    /// A number or a character as a value of an IR type.
    fn as_machine_value(&mut self, value: Operand, ty: kindling_ir::Type) -> Outcome {
        match (ty, value.ty.kind) {
            (kindling_ir::Type::Int, Kind::Bool) => self.convert(value, Type::INT.kind),
            (kindling_ir::Type::Float, kind) if kind.is_number() => {
                self.convert(value, Kind::Float)
            }
            (kindling_ir::Type::Word, Kind::Int(_)) => self.convert(value, Kind::Word),
            _ if self.types.storage(value.ty).map(Storage::ty) == Some(ty) => Ok(value),
            _ => Err(self
                .wrong_type(value, &format!("this must be {}", self.describe(type_for(ty))))
                .into()),
        }
    }

    fn machine_intrinsic(&mut self, name: &str, args: &[Operand]) -> Outcome<Option<Operand>> {
        let storage = |name: &str| Storage::ALL.into_iter().find(|storage| storage.name() == name);
        let raw = |this: &mut Self, op, args: &[Operand], gives_word: bool| {
            let words = this.words(args)?;
            this.emit(Action::Op(op), &words, if gives_word { Type::WORD } else { Type::NONE })
        };
        Ok(Some(match (name, args) {
            ("prim", &[prim, ref values @ ..]) => {
                let prim = self.row(prim, |name| {
                    Prim::from_name(name).filter(|prim| prim.params().len() == values.len())
                })?;
                let typed = values.iter().zip(prim.params());
                let values = typed
                    .map(|(&value, &ty)| self.as_machine_value(value, ty))
                    .collect::<Outcome<Operands>>()?;
                self.prim(prim, &values, type_for(prim.result()))?
            }
            ("host", &[service, ref values @ ..]) => {
                let service = self.row(service, Service::from_name)?;
                let mut passed = |&value: &Operand| match value.ty.kind {
                    Kind::None => Ok(self.int(0)),
                    _ => Ok(value),
                };
                let values = values.iter().map(&mut passed).collect::<Outcome<Operands>>()?;
                self.emit(Action::Op(Op::Host(service)), &values, Type::INT)?
            }
            ("check", &[fault, condition]) => {
                let fault = self
                    .row(fault, |name| Fault::ALL.into_iter().find(|fault| fault.name() == name))?;
                let condition = self.truth(condition)?;
                self.check(fault, condition)?;
                self.assume(condition, true)?;
                Type::NONE.into()
            }
            ("raw_load", &[kind, address]) => {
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
            ("raw_store", &[kind, address, value]) => {
                let (storage, address) = (self.row(kind, storage)?, self.words(&[address])?[0]);
                let storage = if storage == Storage::Ref { Storage::U32 } else { storage };
                let value = self.as_machine_value(value, storage.ty())?;
                self.effect(Action::Op(Op::RawStore(storage, 0)), &[address, value])?
            }
            ("raw_copy", [_, _, _]) => raw(self, Op::RawCopy, args, false)?,
            ("raw_fill", [_, _, _]) => raw(self, Op::RawFill, args, false)?,
            ("memory_size", []) | ("memory_grow", [_]) => {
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
            ("address_of", &[object]) => {
                let word = match object.ty.kind {
                    Kind::None => return Ok(Some(self.int(0))),
                    Kind::Choice(_) => self.convert(object, Kind::Word)?,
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

    /// The name of a type's kind, as `is_a` takes it.
    fn kind_name(&self, ty: Type) -> &'static str {
        match ty.kind {
            Kind::None => "none",
            Kind::Bool => "bool",
            Kind::Int(integer) if integer.signed => "int",
            Kind::Int(_) => "unsigned",
            Kind::Float => "float",
            Kind::Char => "char",
            Kind::UniChar => "unichar",
            Kind::Str => "str",
            Kind::Unicode => "unicode",
            Kind::ByteArray => "bytearray",
            Kind::Tuple(_) => "tuple",
            Kind::List(list) if self.types.list(list).resized.is_none() => "array",
            Kind::List(_) => "list",
            Kind::Dict(dict) if self.types.dict(dict).functions.is_none() => "dict",
            Kind::Dict(_) => "r_dict",
            _ if self.is_wide_integer(ty.into()) => "wide_integer",
            _ if self.is_pointer(ty.into()) => "pointer",
            Kind::Instance(_) => "instance",
            Kind::Choice(_) if self.classes_in(ty).is_some() => "class",
            Kind::Choice(_) | Kind::Method(..) => "function",
            _ => "other",
        }
    }

    fn type_intrinsic(&mut self, name: &str, args: &[Operand]) -> Outcome<Option<Operand>> {
        Ok(Some(match (name, args) {
            ("is_a", &[value, ref kinds @ ..]) => {
                let own = self.kind_name(value.ty);
                self.bool(
                    kinds.iter().any(|&kind| self.known_name(kind).is_some_and(|kind| kind == own)),
                )
            }
            ("we_are_translated", []) => self.bool(true),
            ("is_known", &[value]) => self.bool(value.ty.is_known()),
            ("ovfcheck", &[value]) => value,
            ("intmask", &[value]) if value.ty.kind.is_integer() => {
                self.wrap(value, Integer::INT)?
            }
            ("intmask", &[value]) if self.is_wide_integer(value) => {
                self.call_method_named(value, "__int__", &[])?
            }
            ("intmask", &[value]) => {
                return Err(self.wrong_type(value, "this must be an integer").into());
            }
            ("wide_character", &[code]) => {
                let code = self.integer(code, "the code of a character")?;
                let code = self.wrap(code, Integer { bits: 32, signed: false })?;
                self.reinterpret(code, Type::of(Kind::UniChar))?
            }
            ("class_name", &[value]) => {
                let is_class = self.kind_name(value.ty) == "class";
                let class = if is_class { value } else { self.type_of_value(value)? };
                let name = self.get_attr(class, Name::new("__name__"))?;
                self.convert(name, Kind::Str)?
            }
            ("instantiate", &[class]) => {
                let class = self.present(class)?;
                self.for_each_value(class, &[], |this, one| {
                    match this.classes_in(one.ty).as_deref() {
                        Some(&[class]) => this.new_instance(class),
                        _ => Err(this.wrong_type(class, "`instantiate` needs a class").into()),
                    }
                })?
            }
            ("erase" | "unerase", &[key, value]) => {
                let key = self
                    .known_value(key.ty)
                    .ok_or_else(|| self.error("the key of what is erased must be a constant"))?;
                let cell = self.erased_cell(&key);
                if name == "unerase" {
                    let ty = self.read(cell);
                    return self
                        .emit(Action::Copy, &[value], ty.nullable(ty.nullable || value.ty.nullable))
                        .map(Some);
                }
                let ty = Type { kind: value.ty.kind.widened(), ..value.ty.varying() };
                if self.types.storage(ty).is_some_and(|storage| storage != Storage::Ref) {
                    return Err(self.wrong_type(value, "only a reference can be erased").into());
                }
                let is_nullable = ty.nullable;
                self.write(cell, ty, Place::Erased);
                let ty = self.read(cell);
                let value = self.emit(Action::Convert, &[value], ty)?;
                self.emit(Action::Copy, &[value], Type::of(Kind::Erased).nullable(is_nullable))?
            }
            _ => return Ok(None),
        }))
    }

    fn holds_refs(&mut self, array: Operand) -> bool {
        let Kind::List(list) = array.ty.kind else { return false };
        let item = self.read(self.types.list(list).items);
        self.types.storage(item) == Some(Storage::Ref)
    }

    /// Makes two strings or lists store their items alike.
    fn match_items(&mut self, a: Type, b: Type) {
        match (a.kind, b.kind) {
            (Kind::List(a), Kind::List(b)) => {
                self.merge(self.types.list(a).items, self.types.list(b).items, Place::Items);
            }
            (Kind::List(list), text) | (text, Kind::List(list)) => {
                let character = if text.is_unicode() { Kind::UniChar } else { Kind::Char };
                self.write(self.types.list(list).items, Type::of(character), Place::Items);
            }
            _ => {}
        }
    }

    fn member_type(&mut self, container: Operand, member: Member) -> Outcome<Type> {
        let item = match (container.ty.kind, member) {
            (_, Member::Length | Member::Used | Member::Filled) => return Ok(Type::COUNT),
            (Kind::List(list), Member::Items) => {
                let def = self.types.list(list);
                return Ok(self.array_of(self.types.content(def.items), def.role()));
            }
            (Kind::Dict(dict), _) => {
                let def = self.types.dict(dict);
                match (member, def.functions) {
                    (Member::Keys, _) => self.read(def.keys),
                    (Member::Values, _) => self.read(def.values),
                    (Member::Eq, Some([equality, _])) => return Ok(self.read(equality)),
                    (Member::Hash, Some([_, hash])) => return Ok(self.read(hash)),
                    _ => Type::of(Kind::Int(Integer::I32)),
                }
            }
            _ => return Err(self.wrong_type(container, "this must be a list or a dict").into()),
        };
        Ok(self.array_of(item, ArrayRole::Plain).nullable(true))
    }

    fn storage_intrinsic(&mut self, name: &str, args: &[Operand]) -> Outcome<Option<Operand>> {
        let member = |name: &str| Member::ALL.into_iter().find(|member| member.name() == name);
        let is_sequence = |value: Operand| {
            matches!(value.ty.kind, Kind::Str | Kind::Unicode | Kind::ByteArray | Kind::List(_))
        };
        Ok(Some(match (name, args) {
            ("new_like", &[model, length])
                if is_sequence(model) || model.ty.kind.is_character() =>
            {
                let length = self.integer(length, "a length")?;
                self.allocate(Action::NewSequence, &[length], Type::of(model.ty.kind.widened()))?
            }
            ("new_dict_like", &[model]) => {
                self.allocate(Action::NewDict, &[], Type::of(model.ty.kind))?
            }
            ("get_item", &[sequence, index]) => {
                let index = self.integer(index, "an index")?;
                let item = self.item_at(sequence, index)?;
                match (sequence.ty.kind, item.ty.kind) {
                    (Kind::None, _) => return self.fail(Fault::NoneUsed),
                    (Kind::List(_), Kind::Int(integer)) if integer.bits < 64 => {
                        self.convert(item, Type::INT.kind)?
                    }
                    (Kind::List(_), _) => item,
                    _ => self.reinterpret(item, Type::COUNT)?,
                }
            }
            ("set_item", &[sequence, index, value]) if is_sequence(sequence) => {
                if let Kind::List(list) = sequence.ty.kind {
                    let items = self.changing(list, false);
                    self.write(items, value.ty.varying(), Place::Items);
                }
                let index = self.integer(index, "an index")?;
                self.effect(Action::SetItem, &[sequence, index, value])?
            }
            ("copy_items", &[source, target, from, to, count])
                if is_sequence(source) && is_sequence(target) =>
            {
                if let Kind::List(list) = target.ty.kind {
                    self.changing(list, false);
                }
                self.match_items(source.ty, target.ty);
                let [from, to, count] =
                    [from, to, count].map(|number| self.integer(number, "an index"));
                self.effect(Action::CopyItems, &[source, target, from?, to?, count?])?
            }
            ("expect_text", &[model, text]) => {
                let is_wide = |value: Operand| value.ty.kind.is_unicode();
                let fits = text.ty.kind.is_text() && is_wide(text) == is_wide(model);
                if !fits && text.ty.kind != Kind::None {
                    let wanted = if is_wide(model) { "a unicode string" } else { "a str" };
                    return Err(self.wrong_type(text, &format!("this needs {wanted}")).into());
                }
                Type::NONE.into()
            }
            ("holds_refs", &[array]) => {
                let holds = self.holds_refs(array);
                self.bool(holds)
            }
            ("clear_item", &[array, index]) => match self.holds_refs(array) {
                true => self.effect(Action::SetItem, &[array, index, Type::NONE.into()])?,
                false => Type::NONE.into(),
            },
            ("get_field", &[container, name]) => {
                let member = self.row(name, member)?;
                let ty = self.member_type(container, member)?;
                self.emit(Action::GetMember(member), &[container], ty)?
            }
            ("set_field", &[container, name, value]) => {
                let member = self.row(name, member)?;
                self.effect(Action::SetMember(member), &[container, value])?
            }
            _ => return Ok(None),
        }))
    }

    fn jit_intrinsic(&mut self, name: &str, args: &[Operand]) -> Outcome<Option<Operand>> {
        let is_plain = args.first().is_some_and(|value| value.ty.is_known());
        Ok(Some(match (name, args) {
            ("promote" | "sample", &[value]) if is_plain => value,
            ("promote" | "sample" | "access_directly", &[value]) => {
                let op = match name {
                    "promote" => Op::Promote,
                    "sample" => Op::Sample,
                    _ if self.virtualizable_class(value).is_none() => return Ok(Some(value)),
                    _ => Op::AccessDirectly,
                };
                self.emit(Action::Op(op), &[value], value.ty.varying())?
            }
            ("we_are_jitted", []) => self.emit(Action::Op(Op::WeAreJitted), &[], Type::BOOL)?,
            ("is_constant" | "is_virtual", &[value]) => {
                let op = if name == "is_constant" { Op::IsConstant } else { Op::IsVirtual };
                let value =
                    if self.types.storage(value.ty).is_some() { value } else { self.int(0) };
                self.emit(Action::Op(op), &[value], Type::BOOL)?
            }
            ("assert_green", [_]) if is_plain => Type::NONE.into(),
            ("assert_green", [_]) => self.effect(Action::Op(Op::AssertGreen), args)?,
            ("record_exact_class", &[instance, class]) => {
                let args = [self.present(instance)?, self.convert(class, Kind::Word)?];
                self.effect(Action::Op(Op::RecordExactClass), &args)?
            }
            ("jit_debug", &[text, ref numbers @ ..]) => {
                let mut args = vec![self.convert(text, Kind::Str)?];
                for &number in numbers {
                    args.push(self.integer(number, "an argument of `jit_debug`")?);
                }
                self.effect(Action::Op(Op::JitDebug), &args)?
            }
            ("force_virtualizable", &[value]) => match self.virtualizable_class(value) {
                Some(_) => {
                    let value = self.present(value)?;
                    self.effect(Action::Force, &[value])?
                }
                None => Type::NONE.into(),
            },
            ("call_if" | "call_if_zero", &[first, callee, ref rest @ ..]) => {
                self.conditional_call(name == "call_if", first, callee, rest)?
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
    ) -> Outcome {
        let (function, args) = match self.types.value(callee.ty).cloned() {
            Some(Value::Function(function)) => (function, Arguments::from(args)),
            _ => {
                return Err(self
                    .wrong_type(callee, "a conditional call needs a constant function")
                    .into());
            }
        };
        if !drops_result && self.is_pointer(first) {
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
        self.write(result, first.ty.varying(), Place::Result(body));
        let ty = self.read(result);
        if self.types.storage(ty).is_none() {
            return self.emit(Action::Call(body), &args, ty);
        }
        if ty.kind == Kind::Float {
            return Err(Stop::from(self.wrong_type(first, "this must be an int or a reference")));
        }
        args.insert(0, first);
        self.emit(Action::CallIfZero(body), &args, ty)
    }
}

//! Making exceptions, and what a run that fails can tell: the arguments of an exception, and the
//! message of an `assert`. The program only keeps the values, and the host makes text of them once
//! the run has ended.

use kindling_flow::{Message, Op};
use kindling_ir::message::{Placeholder, ValueKind};
use kindling_ir::{Fault, Storage};
use kindling_load::{BuiltinFunction, Class, Instance, Type as BuiltinClass, Value};
use kindling_syntax::Name;
use kindling_syntax::ast::BinaryOp;

use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::program::arguments::CallArguments;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::rules::format::{FormatPiece, parse_format};
use crate::typed::{Action, Operand};
use crate::types::{Type, TypeKind};

/// The field that keeps the arguments of an exception. A `KeyError` shows even a string as a value.
fn field_for(class: &Class, args: &[Operand]) -> Name {
    let is_text = matches!(args, [only] if only.ty.kind.is_text());
    let is_message = is_text && !class.extends(BuiltinClass::KeyError);
    Name::new(if is_message {
        kindling_ir::message::TEXT_FIELD
    } else {
        kindling_ir::message::ARGUMENTS_FIELD
    })
}

impl Typer<'_> {
    /// A call of a built-in exception class. With constant arguments it allocates nothing.
    pub(super) fn builtin_exception(
        &mut self,
        builtin: BuiltinClass,
        args: &[Operand],
    ) -> RuleResult {
        if args.is_empty() {
            return self.prebuilt_exception(builtin);
        }
        let class = self.interpreter.class(builtin);
        let is_scalar = |ty: Type| ty.kind.is_number() || ty.kind.is_text();
        let constant = |arg: &Operand| self.types.value(arg.ty).filter(|_| is_scalar(arg.ty));
        let Some(values) = args.iter().map(constant).collect::<Option<Vec<_>>>() else {
            let id = self.types.class_id(&class);
            let exception = self.new_instance(id)?;
            return self.keep_arguments(exception, args).map(|()| exception);
        };
        let value = match values[..] {
            [only] if args[0].ty.kind.is_text() => only.clone(),
            _ => Value::tuple(values.into_iter().cloned()),
        };
        let key = (builtin, value.identity());
        if !self.prebuilt.exceptions.contains_key(&key) {
            let (exception, name) = (Instance::new(class.clone(), None), field_for(&class, args));
            let erase = self.library(Library::Erase)?;
            let erased = self.run(|vm| vm.call(&erase, &[value.clone(), value.clone()]))?;
            // The cell would hold a lone character as a number.
            let (cell, kind) =
                (self.types.erased_cell(&value), self.constant(&value)?.ty.kind.widened());
            self.write(cell, Type::of(kind), JoinPoint::Erased);
            exception.dict().set_name(name, erased);
            let root = self.builtin_class(BuiltinClass::BaseException);
            self.add_field(root, name)?;
            self.prebuilt.exceptions.insert(key.clone(), Value::Instance(exception));
        }
        self.constant(&self.prebuilt.exceptions[&key].clone())
    }

    /// What `raise value` raises.
    pub(super) fn exception_from(&mut self, value: Operand) -> RuleResult {
        let mut value = self.present(value)?;
        if self.steps().class_set(value.ty).is_some() {
            value = self.call(value, &CallArguments::default())?;
        }
        match value.ty.kind {
            TypeKind::Instance(class)
                if self.types.classes[class].object.extends(BuiltinClass::BaseException) =>
            {
                Ok(value)
            }
            _ => {
                let error = self.explain().wrong_type(value, "only an exception can be raised");
                Err(error.help("use a class that derives from `Exception`").into())
            }
        }
    }

    /// `BaseException.__init__`.
    pub(super) fn keep_arguments(
        &mut self,
        exception: Operand,
        args: &[Operand],
    ) -> RuleResult<()> {
        let TypeKind::Instance(class) = exception.ty.kind else { return Ok(()) };
        let kept = match *args {
            [] => return Ok(()),
            _ if args.iter().any(|arg| arg.ty.kind == TypeKind::Unknown) => return Ok(()),
            [only] if only.ty.kind.is_text() => {
                self.steps().convert(only, only.ty.kind.widened())?
            }
            [only] if self.types.storage(only.ty) == Some(Storage::Ref) => only,
            _ => self.tuple(args)?,
        };
        let name = field_for(&self.types.classes[class].object, args);
        let root = self.builtin_class(BuiltinClass::BaseException);
        self.add_field(root, name)?;
        let erased = self.steps().emit(Action::Copy, &[kept], Type::of(TypeKind::Erased))?;
        self.assign(exception, name, erased, false).map(drop)
    }

    /// An operation in the message of an `assert`. It is done only if it can neither raise nor
    /// change a type, and else gives `NotImplemented`.
    pub(super) fn glance(&mut self, op: &Op, args: &[Operand]) -> RuleResult {
        use BinaryOp::{Add, And, Mul, RShift, Sub};
        let is_sequence = |kind: TypeKind| kind.is_text() || matches!(kind, TypeKind::List(_));
        let is_harmless = match (op, args[0].ty.kind, args.get(1).map(|arg| arg.ty.kind)) {
            (&Op::GetAttr(name), TypeKind::Instance(class), _) => self.has_field(class, name),
            (Op::GetItem, kind, Some(index)) => is_sequence(kind) && index.is_integer(),
            (Op::Unary(_), kind, _) => kind.is_integer(),
            (Op::Binary(op), left, Some(right)) => match op {
                Add | Sub | Mul if left == TypeKind::Float => right.is_number(),
                Add | Sub | Mul if right == TypeKind::Float => left.is_number(),
                Add | Sub | Mul | And | RShift => left.is_integer() && right.is_integer(),
                _ => false,
            },
            (Op::Call(_), _, Some(kind))
                if self.types.value(args[0].ty).and_then(BuiltinFunction::of)
                    == Some(BuiltinFunction::Ord) =>
            {
                matches!(kind, TypeKind::Char | TypeKind::UniChar)
            }
            (Op::Call(_), _, Some(kind)) => is_sequence(kind) || matches!(kind, TypeKind::Dict(_)),
            _ => false,
        };
        if is_harmless { self.operation(op, args) } else { self.constant(&Value::NotImplemented) }
    }

    /// Stops the program with the message of an `assert`.
    pub(super) fn fail_with(&mut self, message: &Message, values: &[Operand]) -> RuleResult {
        let pieces = parse_format(&message.format)
            .unwrap_or_else(|_| vec![FormatPiece::Text(message.format.clone())]);
        let (mut template, mut details) = (Vec::new(), Vec::new());
        let mut values = values.iter().zip(&message.sources);
        for piece in pieces {
            let (field, (&value, source)) = match piece {
                FormatPiece::Text(text) => {
                    kindling_ir::message::push_text(&mut template, text.into_iter());
                    continue;
                }
                FormatPiece::Field(field) if let Some(next) = values.next() => (field, next),
                FormatPiece::Field(_) => break,
            };
            let kind = match value.ty.kind {
                _ if details.len() + 1 == kindling_abi::DETAIL_SLOTS as usize => None,
                TypeKind::Bool => Some(ValueKind::Bool),
                TypeKind::Int(integer) if integer.signed => Some(ValueKind::Int),
                TypeKind::Int(_) => Some(ValueKind::Unsigned),
                TypeKind::Float => Some(ValueKind::Float),
                TypeKind::Char | TypeKind::UniChar => Some(ValueKind::Character),
                TypeKind::Str | TypeKind::Unicode | TypeKind::Instance(_) | TypeKind::List(_) => {
                    Some(ValueKind::Object)
                }
                _ => None,
            };
            let Some(kind) = kind else {
                let text = if value.ty.kind == TypeKind::None { "None" } else { source };
                kindling_ir::message::push_text(&mut template, text.bytes());
                continue;
            };
            let small = |number: i64| number.min(u8::MAX.into()) as u8;
            let placeholder = Placeholder {
                kind,
                code: field.code.letter(),
                width: small(field.width.unwrap_or(0)),
                pads_with_zeros: field.flags.zero,
                precision: small(field.precision.unwrap_or(6)),
            };
            placeholder.push_to(&mut template);
            details.push(value);
        }
        let args = [&[self.types.bool(false), self.types.text(template)], &details[..]].concat();
        self.steps().emit(Action::Op(kindling_ir::Op::Check(Fault::Assertion)), &args, Type::NEVER)
    }
}

//! What a run that fails can tell: the arguments of an exception, and the message of an `assert`.
//! The program only keeps the values, and the host makes text of them once the run has ended.

use kindling_flow::{Message, Op};
use kindling_ir::message::{self, Placeholder, ValueKind};
use kindling_ir::{Fault, Storage};
use kindling_load::{Instance, Value};
use kindling_syntax::Name;
use kindling_syntax::ast::BinaryOp;

use crate::format::{Piece, parse};
use crate::typed::{Action, Operand};
use crate::types::{Kind, Type};
use crate::{Inference, Outcome};

/// The field that keeps the arguments of an exception. A `KeyError` shows even a string as a value.
fn field_for(class: &kindling_load::Class, args: &[Operand]) -> Name {
    let is_text = matches!(args, [only] if only.ty.kind.is_text());
    let is_message = is_text && !class.extends(kindling_load::Type::KeyError);
    Name::new(if is_message { message::TEXT_FIELD } else { message::ARGUMENTS_FIELD })
}

impl Inference<'_> {
    /// A call of a built-in exception class. With constant arguments it allocates nothing.
    pub(crate) fn builtin_exception(
        &mut self,
        builtin: kindling_load::Type,
        args: &[Operand],
    ) -> Outcome {
        if args.is_empty() {
            return self.prebuilt_exception(builtin);
        }
        let class = self.interpreter.class(builtin);
        let is_scalar = |ty: Type| ty.kind.is_number() || ty.kind.is_text();
        let constant = |arg: &Operand| self.types.value(arg.ty).filter(|_| is_scalar(arg.ty));
        let Some([value]) =
            args.iter().map(constant).collect::<Option<Vec<_>>>().as_deref().map(|values| {
                match values {
                    [only] if args[0].ty.kind.is_text() => [(*only).clone()],
                    _ => [Value::tuple(values.iter().copied().cloned())],
                }
            })
        else {
            let id = self.class_id(&class);
            let exception = self.new_instance(id)?;
            return self.keep_arguments(exception, args).map(|()| exception);
        };
        let key = (builtin, value.identity());
        if !self.exceptions.contains_key(&key) {
            let (exception, name) = (Instance::new(class.clone(), None), field_for(&class, args));
            let erase = self.library("kindling.intrinsics", "erase")?;
            let erased = self.run(|vm| vm.call(&erase, &[value.clone(), value.clone()]))?;
            // The cell would hold a lone character as a number.
            let (cell, kind) = (self.erased_cell(&value), self.constant(&value)?.ty.kind.widened());
            self.write(cell, Type::of(kind), super::errors::Place::Erased);
            exception.dict().set_name(&name, erased);
            let root = self.builtin_class(kindling_load::Type::BaseException);
            self.add_field(root, name)?;
            self.exceptions.insert(key.clone(), Value::Instance(exception));
        }
        self.constant(&self.exceptions[&key].clone())
    }

    /// `BaseException.__init__`.
    pub(crate) fn keep_arguments(&mut self, exception: Operand, args: &[Operand]) -> Outcome<()> {
        let Kind::Instance(class) = exception.ty.kind else { return Ok(()) };
        let kept = match *args {
            [] => return Ok(()),
            _ if args.iter().any(|arg| arg.ty.kind == Kind::Unknown) => return Ok(()),
            [only] if only.ty.kind.is_text() => self.convert(only, only.ty.kind.widened())?,
            [only] if self.types.storage(only.ty) == Some(Storage::Ref) => only,
            _ => self.tuple(args)?,
        };
        let name = field_for(&self.types.classes[class].object, args);
        let root = self.builtin_class(kindling_load::Type::BaseException);
        self.add_field(root, name)?;
        let erased = self.emit(Action::Copy, &[kept], Type::of(Kind::Erased))?;
        self.assign(exception, name, erased, false).map(drop)
    }

    /// An operation in the message of an `assert`. It is done only if it can neither raise nor
    /// change a type, and else gives `NotImplemented`.
    pub(crate) fn glance(&mut self, op: &Op, args: &[Operand]) -> Outcome {
        use BinaryOp::{Add, And, Mul, RShift, Sub};
        let is_sequence = |kind: Kind| kind.is_text() || matches!(kind, Kind::List(_));
        let is_harmless = match (op, args[0].ty.kind, args.get(1).map(|arg| arg.ty.kind)) {
            (&Op::GetAttr(name), Kind::Instance(class), _) => self.has_field(class, name),
            (Op::GetItem, kind, Some(index)) => is_sequence(kind) && index.is_integer(),
            (Op::Unary(_), kind, _) => kind.is_integer(),
            (Op::Binary(op), left, Some(right)) => match op {
                Add | Sub | Mul if left == Kind::Float => right.is_number(),
                Add | Sub | Mul if right == Kind::Float => left.is_number(),
                Add | Sub | Mul | And | RShift => left.is_integer() && right.is_integer(),
                _ => false,
            },
            (Op::Call(_), _, Some(kind)) if self.is_builtin(args[0], "ord") => {
                matches!(kind, Kind::Char | Kind::UniChar)
            }
            (Op::Call(_), _, Some(kind)) => is_sequence(kind) || matches!(kind, Kind::Dict(_)),
            _ => false,
        };
        if is_harmless { self.operation(op, args) } else { self.constant(&Value::NotImplemented) }
    }

    fn is_builtin(&self, callee: Operand, name: &str) -> bool {
        matches!(self.types.value(callee.ty), Some(Value::Builtin(builtin)) if builtin.name == name)
    }

    /// Stops the program with the message of an `assert`.
    pub(crate) fn fail_with(&mut self, message: &Message, values: &[Operand]) -> Outcome {
        let codes: Vec<u32> = message.format.iter().map(|&byte| byte.into()).collect();
        let pieces = parse(&codes).unwrap_or_else(|_| vec![Piece::Literal(codes)]);
        let (mut template, mut details) = (Vec::new(), Vec::new());
        let mut values = values.iter().zip(&message.sources);
        for piece in pieces {
            let (field, (&value, source)) = match piece {
                Piece::Literal(text) => {
                    message::push_text(&mut template, text.iter().map(|&code| code as u8));
                    continue;
                }
                Piece::Field(field) if let Some(next) = values.next() => (field, next),
                Piece::Field(_) => break,
            };
            let kind = match value.ty.kind {
                _ if details.len() + 1 == kindling_abi::DETAIL_SLOTS as usize => None,
                Kind::Bool => Some(ValueKind::Bool),
                Kind::Int(integer) if integer.signed => Some(ValueKind::Int),
                Kind::Int(_) => Some(ValueKind::Unsigned),
                Kind::Float => Some(ValueKind::Float),
                Kind::Char | Kind::UniChar => Some(ValueKind::Character),
                Kind::Str | Kind::Unicode | Kind::Instance(_) | Kind::List(_) => {
                    Some(ValueKind::Object)
                }
                _ => None,
            };
            let Some(kind) = kind else {
                let text = if value.ty.kind == Kind::None { "None" } else { source };
                message::push_text(&mut template, text.bytes());
                continue;
            };
            let small = |number: i64| number.min(u8::MAX.into()) as u8;
            let placeholder = Placeholder {
                kind,
                code: field.code as u8,
                width: small(field.width.unwrap_or(0)),
                pads_with_zeros: field.flags.contains('0'),
                precision: small(field.precision.unwrap_or(6)),
            };
            placeholder.push_to(&mut template);
            details.push(value);
        }
        let args = [&[self.bool(false), self.text(template)], &details[..]].concat();
        self.emit(Action::Op(kindling_ir::Op::Check(Fault::Assertion)), &args, Type::NEVER)
    }
}

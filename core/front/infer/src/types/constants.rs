//! The types of constant numbers and strings, and the constants that types stand for.

use kindling_load::Value;
use kindling_syntax::Name;

use crate::typed::Operand;
use crate::types::{Type, TypeKind, Types};

impl Types {
    pub(crate) fn constant_of(&mut self, kind: TypeKind, value: &Value) -> Type {
        self.uses_unicode |= kind.is_unicode();
        Type { constant: Some(self.intern(value)), ..Type::of(kind) }
    }

    /// The type of one function, class or frozen object.
    pub(crate) fn choice_of(&mut self, value: &Value) -> Type {
        let member = self.intern(value);
        self.choice(&[member])
    }

    /// The constant number or character with these bits.
    pub(crate) fn scalar(&mut self, kind: TypeKind, bits: u64) -> Operand {
        let value = match kind {
            TypeKind::Bool => Value::Bool(bits != 0),
            TypeKind::Float => Value::Float(f64::from_bits(bits)),
            TypeKind::Char => Value::str([bits as u8]),
            TypeKind::UniChar => Value::Unicode([bits as u32].into()),
            _ => Value::Int(bits as i64),
        };
        let ty = self.constant_of(kind, &value);
        ty.nonneg(ty.nonneg || kind.is_integer() && bits as i64 >= 0).into()
    }

    pub(crate) fn int(&mut self, number: i64) -> Operand {
        self.scalar(Type::INT.kind, number as u64)
    }

    pub(crate) fn bool(&mut self, flag: bool) -> Operand {
        self.scalar(TypeKind::Bool, flag.into())
    }

    pub(crate) fn text(&mut self, text: impl AsRef<[u8]>) -> Operand {
        self.constant_of(TypeKind::Str, &Value::str(text)).into()
    }

    /// Turns a constant ASCII str into a unicode, for where it meets one. Other operands stay as they are.
    pub(crate) fn as_unicode(&mut self, operand: Operand) -> Operand {
        match self.value(operand.ty) {
            Some(Value::Str(text)) if text.is_ascii() => {
                let kind = if text.len() == 1 { TypeKind::UniChar } else { TypeKind::Unicode };
                let text = Value::Unicode(text.iter().map(|&byte| byte.into()).collect());
                self.constant_of(kind, &text).at(operand.ty.origin).into()
            }
            _ => operand,
        }
    }
    pub fn value(&self, ty: Type) -> Option<&Value> {
        ty.constant.map(|id| self.constant(id))
    }

    /// The bits of a constant number or character.
    pub fn bits(&self, ty: Type) -> Option<u64> {
        scalar_bits(self.value(ty)?, ty.kind)
    }
    pub(crate) fn known_int(&self, operand: Operand) -> Option<i64> {
        self.bits(operand.ty).filter(|_| operand.ty.kind.is_integer()).map(u64::cast_signed)
    }

    pub(crate) fn known_bool(&self, operand: Operand) -> Option<bool> {
        self.known_int(operand).map(|number| number != 0)
    }

    pub(crate) fn known_name(&self, operand: Operand) -> Option<Name> {
        self.value(operand.ty)?.as_str().map(Name::new)
    }
    /// The value of a constant str or unicode.
    pub(crate) fn known_text(&self, text: Operand) -> Option<Value> {
        let is_immutable = text.ty.kind.is_text() && text.ty.kind != TypeKind::ByteArray;
        self.value(text.ty).filter(|_| is_immutable).cloned()
    }
    pub(crate) fn is_not_implemented(&self, ty: Type) -> bool {
        matches!(self.value(ty), Some(Value::NotImplemented))
    }
}

/// The bits that stand for a live number or character where a value of this kind is stored.
pub fn scalar_bits(value: &Value, kind: TypeKind) -> Option<u64> {
    match (kind, value.plain()) {
        (TypeKind::Float, Value::Float(number)) => Some(number.to_bits()),
        (TypeKind::Float, Value::Long(number)) => {
            num_traits::ToPrimitive::to_f64(&**number).map(f64::to_bits)
        }
        (TypeKind::Float, other) => other.as_int().map(|number| (number as f64).to_bits()),
        (TypeKind::Bool | TypeKind::Int(_) | TypeKind::Word, other) => {
            other.as_wrapped_int().map(i64::cast_unsigned)
        }
        (TypeKind::Char, Value::Str(text)) => text.first().map(|&byte| byte.into()),
        (TypeKind::UniChar, Value::Unicode(text)) => text.first().map(|&code| code.into()),
        _ => None,
    }
}

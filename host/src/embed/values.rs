//! Rust's side of the values that cross to and from a VM.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_core::embed::{RawHandle, RawValue};
use kindling_core::interface::ValueKind;

/// The handles of one VM that have been dropped, which its next call releases.
pub(super) type Dropped = Rc<RefCell<Vec<RawHandle>>>;

/// An object of the program, which stays alive until the last clone of this is dropped.
#[derive(Clone)]
pub struct Handle(Rc<Owned>);

struct Owned {
    raw: RawHandle,
    owner: Dropped,
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.owner.borrow_mut().push(self.raw);
    }
}

impl std::fmt::Debug for Handle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.raw.fmt(f)
    }
}

/// Any value, for a call whose types are known only at run time.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    /// Also a `str` that is not UTF-8.
    Bytes(Vec<u8>),
    Handle(Handle),
}

impl Value {
    pub(super) fn of(raw: RawValue, owner: &Dropped) -> Value {
        match raw {
            RawValue::None | RawValue::Unfit(_) => Value::None,
            RawValue::Bool(it) => Value::Bool(it),
            RawValue::Int(it) => Value::Int(it),
            RawValue::Float(it) | RawValue::Number(it) => Value::Float(it),
            RawValue::Text(it) => {
                String::from_utf8(it).map_or_else(|it| Value::Bytes(it.into_bytes()), Value::Str)
            }
            RawValue::Bytes(it) => Value::Bytes(it),
            RawValue::Handle(raw) => {
                Value::Handle(Handle(Owned { raw, owner: owner.clone() }.into()))
            }
        }
    }

    /// A handle that is dropped here is released only after the guest has taken its object.
    pub(super) fn into_raw(self, owner: &Dropped) -> RawValue {
        match self {
            Value::None => RawValue::None,
            Value::Bool(it) => RawValue::Bool(it),
            Value::Int(it) => RawValue::Int(it),
            Value::Float(it) => RawValue::Float(it),
            Value::Str(it) => RawValue::Text(it.into()),
            Value::Bytes(it) => RawValue::Bytes(it),
            Value::Handle(Handle(it)) if Rc::ptr_eq(&it.owner, owner) => RawValue::Handle(it.raw),
            Value::Handle(_) => RawValue::Unfit("a handle of another VM".into()),
        }
    }
}

/// A type that Rust can pass to a VM.
pub trait IntoValue {
    /// The same as a [`Value`].
    fn into_value(self) -> Value;
}

/// A type that Rust can get from a VM.
pub trait FromValue: Sized {
    /// Whether it is for values that are declared so.
    fn accepts(kind: ValueKind) -> bool;
    /// Fails for `None`, and for text that is not UTF-8, if the type can't hold those.
    fn from_value(value: Value) -> Result<Self, Value>;
}

macro_rules! into_value {
    ($($type:ty => |$it:pat_param| $value:expr,)*) => {$(
        impl IntoValue for $type {
            fn into_value(self) -> Value {
                let $it = self;
                $value
            }
        }
    )*};
}

into_value! {
    Value => |it| it,
    () => |()| Value::None,
    bool => |it| Value::Bool(it),
    i32 => |it| Value::Int(it.into()),
    u32 => |it| Value::Int(it.into()),
    i64 => |it| Value::Int(it),
    f64 => |it| Value::Float(it),
    &str => |it| Value::Str(it.into()),
    &String => |it| Value::Str(it.into()),
    String => |it| Value::Str(it),
    &[u8] => |it| Value::Bytes(it.into()),
    Vec<u8> => |it| Value::Bytes(it),
    &Handle => |it| Value::Handle(it.clone()),
    Handle => |it| Value::Handle(it),
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map_or(Value::None, T::into_value)
    }
}

macro_rules! from_value {
    ($($type:ty: $kinds:pat, $($pattern:pat => $result:expr),*;)*) => {$(
        impl FromValue for $type {
            fn accepts(kind: ValueKind) -> bool {
                matches!(kind, $kinds)
            }

            #[allow(unreachable_patterns)]
            fn from_value(value: Value) -> Result<Self, Value> {
                match value {
                    $($pattern => Ok($result),)*
                    other => Err(other),
                }
            }
        }
    )*};
}

from_value! {
    Value: _, it => it;
    (): _, _ => ();
    bool: ValueKind::Bool, Value::Bool(it) => it;
    i64: ValueKind::Int, Value::Int(it) => it;
    f64: ValueKind::Float, Value::Float(it) => it;
    String: ValueKind::Str, Value::Str(it) => it;
    Vec<u8>: ValueKind::Str | ValueKind::Bytes, Value::Bytes(it) => it, Value::Str(it) => it.into();
    Handle: ValueKind::Handle(_), Value::Handle(it) => it;
}

impl<T: FromValue> FromValue for Option<T> {
    fn accepts(kind: ValueKind) -> bool {
        T::accepts(kind)
    }

    fn from_value(value: Value) -> Result<Self, Value> {
        if matches!(value, Value::None) { Ok(None) } else { T::from_value(value).map(Some) }
    }
}

/// Converts a value of a kind that the type accepts. The error goes on from the value's subject.
pub(super) fn convert<T: FromValue>(value: Value) -> Result<T, &'static str> {
    T::from_value(value).map_err(|value| match value {
        Value::None => "is None: take it as an `Option`",
        _ => "is not UTF-8: take it as a `Vec<u8>`",
    })
}

/// The arguments of a call: a tuple, or a `Vec` of [`Value`]s.
pub trait Arguments {
    /// Each argument, in order.
    fn into_values(self) -> impl Iterator<Item = Value>;
}

impl Arguments for Vec<Value> {
    fn into_values(self) -> impl Iterator<Item = Value> {
        self.into_iter()
    }
}

/// Applies a macro to each list of up to eight types, with a variable for each.
macro_rules! for_each_arity {
    ($apply:ident) => { for_each_arity!($apply: A a B b C c D d E e F f G g H h); };
    ($apply:ident:) => { $apply!(); };
    ($apply:ident: $type:ident $name:ident $($rest:ident)*) => {
        $apply!($type $name $($rest)*);
        for_each_arity!($apply: $($rest)*);
    };
}

pub(super) use for_each_arity;

macro_rules! arguments {
    ($($type:ident $name:ident)*) => {
        impl<$($type: IntoValue),*> Arguments for ($($type,)*) {
            fn into_values(self) -> impl Iterator<Item = Value> {
                let ($($name,)*) = self;
                [$($name.into_value()),*].into_iter()
            }
        }
    };
}

for_each_arity!(arguments);

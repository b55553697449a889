//! The values of import time.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use kindling_syntax::ast::Literal;
use num_bigint::BigInt;

use super::cycles::tracked;
use super::frame::PythonFrame;
use super::generator::Generator;
use super::object::*;
use crate::protocols::iteration::NativeIterator;
use crate::{Builtin, Class, Dict, Type};

/// A Python object. A clone is the same object.
///
/// Its tag is a whole word. With a byte, each move is made of overlapping pieces, which stall the processor.
#[derive(Default)]
#[repr(usize)]
pub enum Value {
    #[default]
    None,
    NotImplemented,
    Ellipsis,
    Bool(bool),
    Int(i64),
    Long(Rc<BigInt>),
    Float(f64),
    Str(Rc<[u8]>),
    /// Code points, which may be surrogates.
    Unicode(Rc<[u32]>),
    ByteArray(Rc<ByteArray>),
    Tuple(Tuple),
    List(Rc<List>),
    Dict(Rc<Dict>),
    /// The members are the keys.
    Set(Rc<Dict>),
    FrozenSet(Rc<Dict>),
    /// An `xrange`.
    Range(Rc<Range>),
    /// Start, stop and step.
    Slice(Rc<[Value; 3]>),
    Function(Rc<Function>),
    /// Bound or unbound. `[].append` is a bound method whose function is a `Builtin`.
    Method(Rc<Method>),
    Builtin(Rc<Builtin>),
    Class(Rc<Class>),
    /// An instance of a class written in Python, of `object` or of an exception class.
    Instance(Rc<Instance>),
    Module(Rc<Module>),
    Property(Rc<Property>),
    StaticMethod(Rc<Wrapper>),
    ClassMethod(Rc<Wrapper>),
    Super(Rc<Super>),
    WeakRef(Rc<WeakRef>),
    Code(Rc<Code>),
    Cell(Rc<Cell>),
    Frame(Rc<PythonFrame>),
    Generator(Rc<Generator>),
    Iterator(Rc<NativeIterator>),
}

impl Clone for Value {
    fn clone(&self) -> Value {
        self.shared()
    }

    /// Writes the words of the clone straight to their place.
    #[inline(never)]
    fn clone_from(&mut self, source: &Value) {
        if !self.is_scalar() {
            *self = Value::None;
        }
        std::mem::forget(std::mem::replace(self, source.shared()));
    }
}

/// A value's identity, as a key for tables: equal for the same mutable object, and for immutable
/// values of the same type and contents. It holds no address, so it is the same in every run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Identity {
    None,
    NotImplemented,
    Ellipsis,
    Bool(bool),
    Int(i64),
    Long(Rc<BigInt>),
    Float(u64),
    Str(Rc<[u8]>),
    Unicode(Rc<[u32]>),
    /// A tuple, a method, a range or a slice, by its parts.
    Compound(Type, Vec<Identity>),
    Object(ObjectId),
}

impl Value {
    /// The body of `clone`, which a derived one would not inline into its variations.
    #[inline(always)]
    fn shared(&self) -> Value {
        macro_rules! cases {
            ($($unit:ident)*; $($variant:ident)*) => {
                match self {
                    $(Value::$unit => Value::$unit,)*
                    $(Value::$variant(it) => Value::$variant(Clone::clone(it)),)*
                }
            };
        }
        cases!(None NotImplemented Ellipsis; Bool Int Long Float Str Unicode ByteArray Tuple List
            Dict Set FrozenSet Range Slice Function Method Builtin Class Instance Module Property
            StaticMethod ClassMethod Super WeakRef Code Cell Frame Generator Iterator)
    }

    /// `wrap(self.clone())`, with the clone written straight into the `Ok` or the `Some`.
    #[inline(never)]
    pub(crate) fn clone_as<T>(&self, wrap: impl FnOnce(Value) -> T) -> T {
        wrap(self.shared())
    }

    /// Whether it is of a common kind that has nothing to drop.
    #[inline(always)]
    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self, Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_))
    }

    pub fn str(text: impl AsRef<[u8]>) -> Value {
        Value::Str(text.as_ref().into())
    }

    /// A string of one byte. They are made once, since programs go through texts by them.
    pub(crate) fn character(byte: u8) -> Value {
        thread_local!(static ALL: [OnceCell<Rc<[u8]>>; 256] = const { [const { OnceCell::new() }; 256] });
        Value::Str(ALL.with(|all| all[usize::from(byte)].get_or_init(|| [byte].into()).clone()))
    }

    /// As `*slot = Some(self.clone())`, but an int takes no call.
    #[inline(always)]
    pub(crate) fn copy_to(&self, slot: &mut Option<Value>) {
        match (self, slot) {
            (Value::Int(new), Some(Value::Int(old))) => *old = *new,
            (Value::Int(new), slot @ None) => *slot = Some(Value::Int(*new)),
            (_, slot) => slot.get_or_insert_default().clone_from(self),
        }
    }

    pub fn long(number: impl Into<BigInt>) -> Value {
        Value::Long(Rc::new(number.into()))
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Tuple(items.into_iter().collect())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        let items = RefCell::new(items.into_iter().collect());
        Value::List(tracked(Rc::new(List { id: ObjectId::next(), items })))
    }

    /// A frame that the program gets hold of, and so can store in the frame's own variables.
    pub(crate) fn frame(frame: &Rc<PythonFrame>) -> Value {
        Value::Frame(tracked(frame.clone()))
    }

    pub fn bytearray(bytes: Vec<u8>) -> Value {
        Value::ByteArray(Rc::new(ByteArray { id: ObjectId::next(), bytes: RefCell::new(bytes) }))
    }

    /// The value of any literal but an imaginary one.
    #[inline]
    pub fn from_literal(literal: &Literal) -> Option<Value> {
        Some(match literal {
            Literal::None => Value::None,
            Literal::Ellipsis => Value::Ellipsis,
            Literal::Int(number) => Value::Int(*number),
            Literal::Long(number) => Value::Long(number.clone()),
            Literal::Float(number) => Value::Float(*number),
            Literal::Imaginary(_) => return None,
            Literal::Str(text) => Value::Str(text.clone()),
            Literal::Unicode(text) => Value::Unicode(text.clone()),
        })
    }

    /// For an instance of a subclass of `long`, `dict` and so on, the built-in value inside it.
    /// For anything else, itself.
    #[inline]
    pub fn plain(&self) -> &Value {
        match self {
            Value::Instance(instance) => instance.base.as_ref().unwrap_or(self),
            _ => self,
        }
    }

    /// Whether the program may have written special methods for it.
    #[inline]
    pub(crate) fn is_overloadable(&self) -> bool {
        match self {
            Value::Instance(_) => true,
            Value::Class(class) => class.metaclass.is_some(),
            _ => false,
        }
    }

    #[inline]
    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    /// A bool, an int or a long that fits, or an instance of a subclass.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self.plain() {
            Value::Bool(flag) => Some(*flag as i64),
            Value::Int(number) => Some(*number),
            Value::Long(number) => i64::try_from(&**number).ok(),
            _ => None,
        }
    }

    /// The low 64 bits of any integer, as `intmask` gives them.
    pub fn as_wrapped_int(&self) -> Option<i64> {
        match self.plain() {
            Value::Long(number) => {
                let low = number.iter_u64_digits().next().unwrap_or(0) as i64;
                Some(if number.sign() == num_bigint::Sign::Minus {
                    low.wrapping_neg()
                } else {
                    low
                })
            }
            other => other.as_int(),
        }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self.plain() {
            Value::Str(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// A `str` that is valid UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    pub fn as_class(&self) -> Option<&Rc<Class>> {
        match self {
            Value::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn as_function(&self) -> Option<&Rc<Function>> {
        match self {
            Value::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The items of a tuple or a list.
    pub fn as_sequence(&self) -> Option<Vec<Value>> {
        match self.plain() {
            Value::Tuple(items) => Some(items.to_vec()),
            Value::List(list) => Some(list.to_vec()),
            _ => None,
        }
    }

    /// Its class if that is built in, else the built-in class that its class extends.
    #[inline]
    pub fn builtin_type(&self) -> Type {
        match self {
            Value::None => Type::NoneType,
            Value::NotImplemented => Type::NotImplementedType,
            Value::Ellipsis => Type::Ellipsis,
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Long(_) => Type::Long,
            Value::Float(_) => Type::Float,
            Value::Str(_) => Type::Str,
            Value::Unicode(_) => Type::Unicode,
            Value::ByteArray(_) => Type::ByteArray,
            Value::Tuple(_) => Type::Tuple,
            Value::List(_) => Type::List,
            Value::Dict(_) => Type::Dict,
            Value::Set(_) => Type::Set,
            Value::FrozenSet(_) => Type::FrozenSet,
            Value::Range(_) => Type::XRange,
            Value::Slice(_) => Type::Slice,
            Value::Function(_) => Type::Function,
            Value::Method(_) => Type::Method,
            Value::Builtin(_) => Type::Builtin,
            Value::Class(_) => Type::Type,
            Value::Instance(instance) => instance.class.borrow().layout,
            Value::Module(_) => Type::Module,
            Value::Property(_) => Type::Property,
            Value::StaticMethod(_) => Type::StaticMethod,
            Value::ClassMethod(_) => Type::ClassMethod,
            Value::Super(_) => Type::Super,
            Value::WeakRef(_) => Type::WeakRef,
            Value::Code(_) => Type::Code,
            Value::Cell(_) => Type::Cell,
            Value::Frame(_) => Type::Frame,
            Value::Generator(_) => Type::Generator,
            Value::Iterator(iterator) => iterator.kind,
        }
    }

    /// The serial number of an object that has an identity of its own.
    pub fn object_id(&self) -> Option<ObjectId> {
        Some(match self {
            Value::ByteArray(object) => object.id,
            Value::List(object) => object.id,
            Value::Dict(object) | Value::Set(object) | Value::FrozenSet(object) => object.id,
            Value::Function(object) => object.id,
            Value::Builtin(object) => object.id,
            Value::Class(object) => object.id,
            Value::Instance(object) => object.id,
            Value::Module(object) => object.id,
            Value::Property(object) => object.id,
            Value::StaticMethod(object) | Value::ClassMethod(object) => object.id,
            Value::Super(object) => object.id,
            Value::WeakRef(object) => object.id,
            Value::Code(object) => object.id,
            Value::Cell(object) => object.id,
            Value::Frame(object) => object.id,
            Value::Generator(object) => object.id,
            Value::Iterator(object) => object.id,
            _ => return None,
        })
    }

    pub fn identity(&self) -> Identity {
        let compound = |parts: &[Value]| {
            Identity::Compound(self.builtin_type(), parts.iter().map(Value::identity).collect())
        };
        match self {
            Value::NotImplemented => Identity::NotImplemented,
            Value::Ellipsis => Identity::Ellipsis,
            Value::Bool(flag) => Identity::Bool(*flag),
            Value::Int(number) => Identity::Int(*number),
            Value::Long(number) => Identity::Long(number.clone()),
            Value::Float(number) => Identity::Float(number.to_bits()),
            Value::Str(text) => Identity::Str(text.clone()),
            Value::Unicode(text) => Identity::Unicode(text.clone()),
            Value::Tuple(items) => compound(items),
            Value::Slice(parts) => compound(&**parts),
            Value::Range(range) => compound(&[range.start, range.step, range.len].map(Value::Int)),
            Value::Method(method) => match &method.receiver {
                Some(receiver) => compound(&[method.function.clone(), receiver.clone()]),
                None => compound(std::slice::from_ref(&method.function)),
            },
            _ => self.object_id().map_or(Identity::None, Identity::Object),
        }
    }

    /// Python's `is`. Numbers and strings are the same if they are equal.
    #[inline]
    pub fn is(&self, other: &Value) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.is_of_its_kind(other)
    }

    fn is_of_its_kind(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::None, Value::None) => true,
            (Value::Class(a), Value::Class(b)) => a == b,
            (Value::Instance(a), Value::Instance(b)) => Rc::ptr_eq(a, b),
            (Value::Str(a), Value::Str(b)) => Rc::ptr_eq(a, b) || a == b,
            (Value::Tuple(a), Value::Tuple(b)) => {
                std::ptr::eq(&**a, &**b) || a.is_empty() && b.is_empty()
            }
            (Value::Method(a), Value::Method(b)) => Rc::ptr_eq(a, b),
            _ => self.identity() == other.identity(),
        }
    }
}

/// A shallow form, since `Debug` can't run `__repr__`: see `Interpreter::repr`.
impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Value::None => f.write_str("None"),
            Value::Bool(flag) => f.write_str(if *flag { "True" } else { "False" }),
            Value::Int(number) => write!(f, "{number}"),
            Value::Long(number) => write!(f, "{number}L"),
            Value::Float(number) => write!(f, "{number:?}"),
            Value::Str(text) => write!(f, "'{}'", text.escape_ascii()),
            Value::Tuple(items) => {
                items.iter().fold(&mut f.debug_tuple(""), |f, item| f.field(item)).finish()
            }
            Value::Function(function) => write!(f, "<function {}>", function.name()),
            Value::Method(method) => write!(f, "<method {:?}>", method.function),
            Value::Builtin(builtin) => write!(f, "<built-in {}>", builtin.qualified_name()),
            Value::Class(class) => write!(f, "<class {}>", class.name()),
            Value::Instance(instance) => write!(f, "<{} object>", instance.class().name()),
            Value::Module(module) => write!(f, "<module {}>", module.name),
            _ => write!(f, "<{}>", self.builtin_type().name()),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Value::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Int(number)
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Value {
        Value::Int(number as i64)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Value {
        Value::Float(number)
    }
}

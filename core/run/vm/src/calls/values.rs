//! The values of a call between a host and its guest, and their check against the declared types.

use kindling_abi::interface::{Interface, Prototype, ValueKind, ValueType};

/// Every integer up to this size is a float, and no larger one rounds to it.
const SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

/// An object that the guest keeps for the host, until that releases it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawHandle(pub u64);

impl RawHandle {
    pub fn new(class: u32, place: u32) -> RawHandle {
        RawHandle(u64::from(class) << 32 | u64::from(place))
    }

    /// The nearest of the object's classes that is in the interface.
    pub fn class(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum RawValue {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// From a host that has one type for ints and floats.
    Number(f64),
    /// The bytes of a string, which need not be UTF-8.
    Text(Vec<u8>),
    Bytes(Vec<u8>),
    Handle(RawHandle),
    /// A value of the host's that can't cross, as a phrase for the error.
    Unfit(String),
}

impl RawValue {
    /// The same value in the variant of the declared type. If there is none, a phrase for what it is.
    pub(super) fn fit(self, ty: ValueType, interface: &Interface) -> Result<RawValue, String> {
        use {RawValue as Value, ValueKind as Kind};
        match (self, ty.kind) {
            (Value::None, kind) if ty.is_optional || kind == Kind::None => Ok(Value::None),
            (value @ Value::Bool(_), Kind::Bool)
            | (value @ Value::Int(_), Kind::Int)
            | (value @ (Value::Text(_) | Value::Bytes(_)), Kind::Str | Kind::Bytes) => Ok(value),
            (Value::Float(it) | Value::Number(it), Kind::Float) => Ok(Value::Float(it)),
            (Value::Int(it), Kind::Float) if it as f64 as i128 == it.into() => {
                Ok(Value::Float(it as f64))
            }
            (Value::Int(it), Kind::Float) => Err(format!("{it}, which no float equals")),
            (Value::Number(it), Kind::Int) if it.fract() == 0.0 => match it.abs() <= SAFE_INTEGER {
                true => Ok(Value::Int(it as i64)),
                false => Err("a number beyond 2^53, which may be rounded: pass a bigint".into()),
            },
            (Value::Handle(it), Kind::Handle(class))
                if interface.is_subclass(it.class(), class) =>
            {
                Ok(Value::Handle(it))
            }
            (value, _) => Err(value.describe(interface)),
        }
    }

    pub fn describe(&self, interface: &Interface) -> String {
        match self {
            RawValue::None => "None".into(),
            RawValue::Bool(_) => "a bool".into(),
            RawValue::Int(_) => "an int".into(),
            RawValue::Float(_) => "a float".into(),
            RawValue::Number(it) if it.fract() == 0.0 => "a number".into(),
            RawValue::Number(_) => "a number that is not whole".into(),
            RawValue::Text(_) => "a string".into(),
            RawValue::Bytes(_) => "bytes".into(),
            RawValue::Handle(it) => {
                format!("a handle to {}", interface.name_of(ValueKind::Handle(it.class())))
            }
            RawValue::Unfit(phrase) => phrase.clone(),
        }
    }
}

/// Makes each argument fit its parameter, or says which does not.
pub(super) fn fit_arguments(
    export: &Prototype,
    args: &mut [RawValue],
    interface: &Interface,
) -> Result<(), String> {
    let Prototype { name, params, .. } = export;
    if args.len() != params.len() {
        let (count, given) = (params.len(), args.len());
        let plural = if count == 1 { "" } else { "s" };
        return Err(format!("`{name}` takes {count} argument{plural}, and was given {given}"));
    }
    for (arg, (param, ty)) in args.iter_mut().zip(params) {
        *arg = std::mem::replace(arg, RawValue::None).fit(*ty, interface).map_err(|found| {
            format!("`{param}` of `{name}` must be {}, not {found}", interface.name_of(ty.kind))
        })?;
    }
    Ok(())
}

pub(super) fn fit_result(
    import: &Prototype,
    result: RawValue,
    interface: &Interface,
) -> Result<RawValue, String> {
    let Prototype { name, result: ty, .. } = import;
    if ty.kind == ValueKind::None {
        return Ok(RawValue::None);
    }
    result.fit(*ty, interface).map_err(|found| {
        format!("the import `{name}` must return {}, not {found}", interface.name_of(ty.kind))
    })
}

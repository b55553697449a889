//! Types as text: in messages, in the names of functions, and for `dump`.

use kindling_load::Value;

use crate::types::{Integer, Type, TypeKind, Types};

/// A short name for a constant.
pub(crate) fn brief(value: &Value) -> String {
    match value {
        Value::Function(function) => function.name().to_string(),
        Value::Builtin(builtin) => builtin.name.into(),
        Value::Class(class) => class.name().to_string(),
        Value::Instance(instance) => instance.class().name().to_string(),
        Value::Module(module) => module.name.to_string(),
        Value::Method(method) => brief(&method.function),
        other => format!("{other:?}").chars().take(24).collect(),
    }
}

impl Types {
    /// `list[int]`, `(str,Node)`.
    pub fn spell(&self, ty: Type) -> String {
        self.spell_within(ty, 3)
    }

    fn spell_within(&self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "...".into() };
        let content = |cell| self.spell_within(self.content(cell), depth);
        let parts = |parts| {
            self.parts(parts)
                .iter()
                .map(|&part| self.spell_within(part, depth))
                .collect::<Vec<_>>()
                .join(",")
        };
        match ty.kind {
            TypeKind::Never => "nothing".into(),
            TypeKind::Unknown => "?".into(),
            TypeKind::None => "None".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Int(Integer::INT) => "int".into(),
            TypeKind::Int(Integer::UINT) => "r_uint".into(),
            TypeKind::Int(Integer { bits, signed }) => {
                format!("r_{}int{bits}", if signed { "" } else { "u" })
            }
            TypeKind::Float => "float".into(),
            TypeKind::Word => "word".into(),
            TypeKind::Char => "char".into(),
            TypeKind::UniChar => "unichar".into(),
            TypeKind::Str => "str".into(),
            TypeKind::Unicode => "unicode".into(),
            TypeKind::ByteArray => "bytearray".into(),
            TypeKind::Erased => "erased".into(),
            TypeKind::Tuple(items) => format!("({})", parts(items)),
            TypeKind::List(list) => {
                let def = self.list(list);
                format!(
                    "{}[{}]",
                    if def.resized.is_some() { "list" } else { "array" },
                    content(def.items)
                )
            }
            TypeKind::Dict(dict) => format!(
                "dict[{},{}]",
                content(self.dict(dict).keys),
                content(self.dict(dict).values)
            ),
            TypeKind::Instance(class) => self.classes[class].object.name().to_string(),
            TypeKind::Choice(set) => match *self.sets.members(set) {
                [only] => brief(self.constant(only)),
                ref members => {
                    format!("{}|+{}", brief(self.constant(members[0])), members.len() - 1)
                }
            },
            TypeKind::Method(name, receiver) => format!("{}.{name}", parts(receiver)),
            TypeKind::Cursor(_, state) | TypeKind::Iterator(_, state) => {
                format!("iterator[{}]", parts(state))
            }
            TypeKind::WeakRef(target) => format!("weakref[{}]", parts(target)),
        }
    }

    /// `an int`, `a list of str`: for the user, who knows no chars or arrays.
    pub(crate) fn describe(&self, ty: Type) -> String {
        let plain = |ty: Type| {
            self.spell(Type { kind: ty.kind.widened(), ..ty }).replace("array[", "list[")
        };
        let noun = match ty.kind {
            TypeKind::None => return "None".into(),
            TypeKind::Int(integer) if integer != Integer::INT => {
                return format!("an {}", plain(ty));
            }
            TypeKind::Unicode | TypeKind::UniChar => "unicode string".into(),
            TypeKind::Instance(_) => format!("instance of `{}`", plain(ty)),
            TypeKind::Tuple(parts) => {
                let count = self.parts(parts).len();
                format!("tuple of {count} item{}", if count == 1 { "" } else { "s" })
            }
            TypeKind::List(list) => match self.content(self.list(list).items) {
                item if matches!(item.kind, TypeKind::Never | TypeKind::Unknown) => "list".into(),
                item => format!("list of {}", plain(item)),
            },
            TypeKind::Dict(dict) if self.dict(dict).functions.is_some() => {
                return "an r_dict".into();
            }
            TypeKind::Dict(_) => "dict".into(),
            _ if matches!(self.value(ty), Some(Value::NotImplemented)) => {
                return "`NotImplemented`".into();
            }
            TypeKind::Choice(set) => {
                let first = self.constant(self.sets.members(set)[0]);
                let category = match first {
                    Value::Class(_) => "class",
                    Value::Module(_) => "module",
                    Value::Instance(_) => "frozen instance of",
                    _ => "function",
                };
                let such_as = if ty.constant.is_some() { "the" } else { "something like the" };
                return format!("{such_as} {category} `{}`", brief(first));
            }
            TypeKind::Method(name, _) => return format!("the bound method `{name}`"),
            TypeKind::Cursor(..) | TypeKind::Iterator(..) => "iterator".into(),
            TypeKind::WeakRef(_) => "weak reference".into(),
            TypeKind::Erased => "erased object".into(),
            _ => plain(ty),
        };
        format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
    }

    /// A type in full: `int >= 0`, `Node or None`, `str = 'ab'`.
    pub fn detail(&self, ty: Type) -> String {
        let name = self.spell(ty);
        match (ty.kind, self.value(ty)) {
            (TypeKind::None, _) | (TypeKind::Choice(_), Some(_)) => name,
            (kind, Some(value)) if kind.is_number() || kind.is_text() => {
                format!("{name} = {}", brief(value))
            }
            (_, Some(_)) => format!("prebuilt {name}"),
            (TypeKind::Int(Integer::INT), _) if ty.nonneg => format!("{name} >= 0"),
            _ if ty.nullable => format!("{name} or None"),
            _ => name,
        }
    }
}

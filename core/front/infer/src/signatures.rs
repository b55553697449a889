//! Declared types: `@enforceargs` and `@signature`. A value is taken as the type that is declared
//! for it, so an int becomes a float at the call, and one that does not fit is refused.

use kindling_load::{Function, Value};

use crate::constants::integer_class;
use crate::errors::Place;
use crate::typed::Operand;
use crate::types::{Kind, Type};
use crate::{Inference, Outcome};

impl Inference<'_> {
    pub(crate) fn enforce_arguments(
        &mut self,
        function: &Function,
        args: &mut [Operand],
    ) -> Outcome<()> {
        let declared = function.dict.get_name("_annenforceargs_").and_then(|it| it.as_sequence());
        let declared = declared.unwrap_or_default();
        for (index, (arg, declared)) in args.iter_mut().zip(declared).enumerate() {
            let subject = || match function.code.params.get(index) {
                Some(param) => format!("`{}` of `{}`", param.name, function.name()),
                None => format!("argument {} of `{}`", index + 1, function.name()),
            };
            *arg = self.enforce(*arg, &declared, &subject)?;
        }
        Ok(())
    }

    pub(crate) fn enforce_result(&mut self, function: &Function, result: Operand) -> Outcome {
        let declared = function.dict.get_name("_annenforceresult_").unwrap_or_default();
        self.enforce(result, &declared, &|| format!("the result of `{}`", function.name()))
    }

    /// A declaration is a class, `[item]` for a list, `{key: value}` for a dict, a tuple of
    /// declarations, a character, or `None` for any type.
    fn enforce(
        &mut self,
        value: Operand,
        declared: &Value,
        subject: &dyn Fn() -> String,
    ) -> Outcome {
        let wanted = match (declared, value.ty.kind) {
            (_, Kind::Unknown)
            | (Value::List(_) | Value::Dict(_) | Value::Tuple(_), Kind::None) => {
                return Ok(value);
            }
            (Value::Tuple(declared), Kind::Tuple(parts))
                if self.types.parts(parts).len() == declared.len() =>
            {
                let mut items = Vec::new();
                for (index, declared) in declared.iter().enumerate() {
                    let index = self.int(index as i64);
                    let item = self.get_item(value, index)?;
                    items.push(self.enforce(item, declared, subject)?);
                }
                return self.tuple(&items);
            }
            (Value::Tuple(declared), _) => format!("a tuple of {}", declared.len()),
            (Value::List(items), Kind::List(list)) => {
                let item = items.items.borrow().first().and_then(|item| self.declared_kind(item));
                let cell = self.types.list(list).items;
                item.inspect(|&item| self.write(cell, Type::of(item), Place::Items));
                return Ok(value);
            }
            (Value::Dict(entries), Kind::Dict(dict)) => {
                let (def, (key, item)) =
                    (self.types.dict(dict), entries.items().pop().unwrap_or_default());
                for (declared, cell, place) in
                    [(key, def.keys, Place::Keys), (item, def.values, Place::Values)]
                {
                    let kind = self.declared_kind(&declared);
                    kind.inspect(|&kind| self.write(cell, Type::of(kind), place));
                }
                return Ok(value);
            }
            (Value::List(_), _) => "a list".to_owned(),
            (Value::Dict(_), _) => "a dict".to_owned(),
            _ => {
                let Some(kind) = self.declared_kind(declared) else { return Ok(value) };
                match self.join(Type::of(kind), value.ty) {
                    Ok(joined) if joined.kind != kind => self.describe(Type::of(kind)),
                    Ok(_) if matches!(kind, Kind::Instance(_)) || value.ty.kind == Kind::None => {
                        return Ok(value);
                    }
                    Ok(_) => return self.convert(value, kind),
                    Err(_) => self.describe(Type::of(kind)),
                }
            }
        };
        Err(self.wrong_type(value, &format!("{} is declared to be {wanted}", subject())).into())
    }

    fn declared_kind(&mut self, declared: &Value) -> Option<Kind> {
        if matches!(declared, Value::Str(text) if text.len() == 1) {
            return Some(Kind::Char);
        }
        let class = declared.as_class()?;
        Some(match (class.builtin, integer_class(class)) {
            (_, Some(integer)) => Kind::Int(integer),
            (Some(kindling_load::Type::Int), _) => Type::INT.kind,
            (Some(kindling_load::Type::NoneType), _) => Kind::None,
            (Some(kindling_load::Type::Bool), _) => Kind::Bool,
            (Some(kindling_load::Type::Float), _) => Kind::Float,
            (Some(kindling_load::Type::Str), _) => Kind::Str,
            (Some(kindling_load::Type::Unicode), _) => Kind::Unicode,
            (Some(_), _) => return None,
            (None, _) => Kind::Instance(self.class_id(class)),
        })
    }
}

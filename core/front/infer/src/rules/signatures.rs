//! Declared types: `@enforceargs` and `@signature`. A value is taken as the type that is declared
//! for it, so an int becomes a float at the call, and one that does not fit is refused.

use kindling_load::rpython::Mark;
use kindling_load::{Function, Type as BuiltinClass, Value};

use crate::classes::declarations::integer_class;
use crate::errors::RuleResult;
use crate::errors::conflicts::JoinPoint;
use crate::rules::Typer;
use crate::typed::Operand;
use crate::types::{Type, TypeKind};

impl Typer<'_> {
    pub(super) fn enforce_arguments(
        &mut self,
        function: &Function,
        args: &mut [Operand],
    ) -> RuleResult<()> {
        let declared = Mark::EnforceArgs.get(&function.dict).and_then(|it| it.as_sequence());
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

    pub(super) fn enforce_result(&mut self, function: &Function, result: Operand) -> RuleResult {
        let declared = Mark::EnforceResult.get(&function.dict).unwrap_or_default();
        self.enforce(result, &declared, &|| format!("the result of `{}`", function.name()))
    }

    /// A declaration is a class, `[item]` for a list, `{key: value}` for a dict, a tuple of
    /// declarations, a character, or `None` for any type.
    fn enforce(
        &mut self,
        value: Operand,
        declared: &Value,
        subject: &dyn Fn() -> String,
    ) -> RuleResult {
        let wanted = match (declared, value.ty.kind) {
            (_, TypeKind::Unknown)
            | (Value::List(_) | Value::Dict(_) | Value::Tuple(_), TypeKind::None) => {
                return Ok(value);
            }
            (Value::Tuple(declared), TypeKind::Tuple(parts))
                if self.types.parts(parts).len() == declared.len() =>
            {
                let mut items = Vec::new();
                for (index, declared) in declared.iter().enumerate() {
                    let index = self.types.int(index as i64);
                    let item = self.get_item(value, index)?;
                    items.push(self.enforce(item, declared, subject)?);
                }
                return self.tuple(&items);
            }
            (Value::Tuple(declared), _) => format!("a tuple of {}", declared.len()),
            (Value::List(items), TypeKind::List(list)) => {
                let item = items.items.borrow().first().and_then(|item| self.declared_kind(item));
                let cell = self.types.list(list).items;
                item.inspect(|&item| self.write(cell, Type::of(item), JoinPoint::Items));
                return Ok(value);
            }
            (Value::Dict(entries), TypeKind::Dict(dict)) => {
                let (def, (key, item)) =
                    (self.types.dict(dict), entries.items().pop().unwrap_or_default());
                for (declared, cell, place) in
                    [(key, def.keys, JoinPoint::Keys), (item, def.values, JoinPoint::Values)]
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
                    Ok(joined) if joined.kind != kind => self.types.describe(Type::of(kind)),
                    Ok(_)
                        if matches!(kind, TypeKind::Instance(_))
                            || value.ty.kind == TypeKind::None =>
                    {
                        return Ok(value);
                    }
                    Ok(_) => return self.steps().convert(value, kind),
                    Err(_) => self.types.describe(Type::of(kind)),
                }
            }
        };
        Err(self
            .explain()
            .wrong_type(value, &format!("{} is declared to be {wanted}", subject()))
            .into())
    }

    fn declared_kind(&mut self, declared: &Value) -> Option<TypeKind> {
        if matches!(declared, Value::Str(text) if text.len() == 1) {
            return Some(TypeKind::Char);
        }
        let class = declared.as_class()?;
        Some(match (class.builtin, integer_class(class)) {
            (_, Some(integer)) => TypeKind::Int(integer),
            (Some(BuiltinClass::Int), _) => Type::INT.kind,
            (Some(BuiltinClass::NoneType), _) => TypeKind::None,
            (Some(BuiltinClass::Bool), _) => TypeKind::Bool,
            (Some(BuiltinClass::Float), _) => TypeKind::Float,
            (Some(BuiltinClass::Str), _) => TypeKind::Str,
            (Some(BuiltinClass::Unicode), _) => TypeKind::Unicode,
            (Some(_), _) => return None,
            (None, _) => TypeKind::Instance(self.types.class_id(class)),
        })
    }
}

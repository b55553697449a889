//! What a class declares of itself: `_attrs_`, `__slots__`, `_immutable_fields_` and the like.

use kindling_load::rpython::Mark;
use kindling_load::{Class, Type as BuiltinClass, Value};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use crate::classes::{Classes, real_bases};
use crate::errors::RuleResult;
use crate::program::attributes::SpecialAttribute;
use crate::types::{ClassId, Integer};

/// How the name starts of a field that the library adds to a program's class, declared or not.
const LIBRARY_FIELD: &str = "_kindling_";

/// What follows a field's name in `_immutable_fields_` or `_virtualizable_`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FieldMarking {
    /// `?`
    pub is_quasi: bool,
    /// `[*]`
    pub covers_items: bool,
}

impl FieldMarking {
    fn parse(suffix: &str) -> Option<FieldMarking> {
        let (after_quasi, before_items) = (suffix.strip_prefix('?'), suffix.strip_suffix("[*]"));
        let marking =
            FieldMarking { is_quasi: after_quasi.is_some(), covers_items: before_items.is_some() };
        matches!(after_quasi.unwrap_or(suffix), "" | "[*]").then_some(marking)
    }
}

/// The integer type that a class such as `r_uint` stands for.
pub(crate) fn integer_class(class: &Class) -> Option<Integer> {
    let mark = Mark::Integer.inherited(class)?.as_sequence()?;
    let [bits, signed] = &mark[..] else { return None };
    Some(Integer { bits: bits.as_int()? as u8, signed: signed.as_int()? != 0 })
}

fn listed_names(declaration: Value) -> Vec<Value> {
    match &declaration {
        Value::Set(names) | Value::FrozenSet(names) | Value::Dict(names) => names.keys(),
        _ => declaration.as_sequence().unwrap_or_else(|| vec![declaration]),
    }
}

/// The names in the class's own `_attrs_` and `__slots__`, if it has either.
fn declared_fields(class: &Class) -> Option<Vec<Value>> {
    let lists = [Mark::Attrs.get(&class.dict), class.dict.get_name(SpecialAttribute::Slots.name())];
    lists.into_iter().flatten().map(listed_names).reduce(|a, b| [a, b].concat())
}

impl Classes {
    /// How the class or a base lists a field in `declaration`.
    pub fn marking(&self, class: ClassId, declaration: Mark, name: Name) -> Option<FieldMarking> {
        let lists = self[class].object.mro().filter_map(|base| declaration.get(&base.dict));
        let mut entries = lists.flat_map(listed_names);
        entries.find_map(|entry| FieldMarking::parse(entry.as_str()?.strip_prefix(name.as_str())?))
    }

    /// Whether `declaration` lists the field with `[*]`.
    pub(crate) fn covers_items(&self, class: ClassId, declaration: Mark, name: Name) -> bool {
        self.marking(class, declaration, name).is_some_and(|marking| marking.covers_items)
    }

    /// The highest of the class and its bases that declares `_virtualizable_`.
    pub fn virtualizable_root(&self, class: ClassId) -> Option<ClassId> {
        let declares =
            |&class: &ClassId| Mark::Virtualizable.inherited(&self[class].object).is_some();
        self.ancestry(class).take_while(declares).last()
    }

    /// Whether the class or a base lists the field in `_attrs_` or `__slots__`.
    pub(crate) fn declares(&self, class: ClassId, name: Name) -> bool {
        let mut names = self[class].object.mro().filter_map(|base| declared_fields(base)).flatten();
        names.any(|entry| entry.as_str() == Some(&name))
    }

    /// Whether `_attrs_` or `__slots__` let the class have the field.
    pub(crate) fn admits(&self, class: ClassId, name: Name) -> bool {
        declared_fields(&self[class].object).is_none()
            || name.starts_with(LIBRARY_FIELD)
            || self.declares(class, name)
    }

    /// Whether the class and each of its bases declare their fields, and `name` is not among them.
    pub(crate) fn rules_out(&self, class: ClassId, name: Name) -> bool {
        let mut own = self.ancestry(class).take_while(|&base| self[base].object.builtin.is_none());
        !self.admits(class, name) && own.all(|base| !self.admits(base, name))
    }
    /// Whether `_attrs_` or `__slots__` close the class and each of its bases to other fields.
    pub(crate) fn is_closed(&self, class: ClassId) -> bool {
        self.rules_out(class, Name::new(""))
    }

    /// Refuses a class that can't have instances at run time. `span` is where one is made.
    pub(crate) fn check_instantiable(&self, class: ClassId, span: Span) -> RuleResult<()> {
        for base in self.ancestry(class) {
            let object = &self[base].object;
            let name = object.name();
            let refuse = |message: String| {
                Diagnostic::error(span, message).label(object.span, "it is defined here")
            };
            if real_bases(object).count() > 1 {
                let help = "mark all but one with `_mixin_ = True`, or use `import_from_mixin`";
                return Err(refuse(format!("`{name}` has more than one base class"))
                    .help(help)
                    .into());
            }
            let is_immutable = |class: &Class| Mark::Immutable.is_set(&class.dict);
            if Mark::Immutable.get(&object.dict).is_some()
                && !is_immutable(object)
                && let Some(base) = object.mro().find(|base| is_immutable(base))
            {
                let base_name = base.name();
                let message =
                    format!("`{name}` can't be mutable, since its base `{base_name}` is not");
                let error = Diagnostic::error(object.span, message);
                let error = error.label(base.span, "this has `_immutable_ = True`");
                let help =
                    format!("list the fields of `{base_name}` in `_immutable_fields_` instead");
                return Err(error.help(help).into());
            }
            if object.layout != BuiltinClass::Object && !object.layout.is_exception() {
                let builtin = object.layout.name();
                let error = refuse(format!("`{name}` derives from the built-in `{builtin}`"));
                return Err(error
                    .help(format!("keep the {builtin} in an attribute instead"))
                    .into());
            }
        }
        Ok(())
    }
}

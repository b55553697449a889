//! The typing rules of dicts. What they do is in `kindling.dicts`.

use kindling_load::rpython::IntrinsicClass;
use kindling_load::{BuiltinMethod, SpecialMethod};
use kindling_syntax::Name;

use crate::errors::conflicts::JoinPoint;
use crate::errors::warnings::Warning;
use crate::errors::{RuleResult, Stuck};
use crate::program::arguments::CallArguments;
use crate::program::attributes::PrebuiltAttribute;
use crate::program::library::Library;
use crate::rules::Typer;
use crate::rules::iteration::IterationState;
use crate::typed::{Action, ContainerField, Operand};
use crate::types::{Course, DictDef, Type, TypeKind};

pub(super) const DICT_METHODS: &[BuiltinMethod] = {
    use kindling_load::BuiltinMethod::*;
    &[
        Clear, Copy, Get, HasKey, Items, IterItems, IterKeys, IterValues, Keys, Pop, PopItem,
        SetDefault, Update, Values,
    ]
};

impl Typer<'_> {
    /// `{}`, or with an equality and a hash an `r_dict`.
    pub(super) fn new_dict(&mut self, functions: Option<[Operand; 2]>) -> RuleResult {
        let kind = self.container_here(|types| TypeKind::Dict(types.new_dict(functions.is_some())));
        let TypeKind::Dict(id) = kind else { return self.new_dict(functions) };
        let dict = self.allocate(Action::NewDict, &[], Type::of(kind))?;
        if let (Some(cells), Some(functions)) = (self.types.dict(id).functions, functions) {
            for (index, member) in
                [ContainerField::Eq, ContainerField::Hash].into_iter().enumerate()
            {
                self.write(cells[index], functions[index].ty.varying(), JoinPoint::KeyFunction);
                self.steps().effect(Action::SetMember(member), &[dict, functions[index]])?;
            }
        }
        Ok(dict)
    }

    /// A call of `r_dict`, whose arguments after the two functions mean nothing.
    pub(super) fn new_custom_dict(&mut self, args: &CallArguments) -> RuleResult {
        let [first, second, ..] = args.all()[..] else {
            return Err(self
                .explain()
                .wrong_argument_count(IntrinsicClass::RDict.name(), args.all().len())
                .into());
        };
        let is_swapped = args.positional.is_empty()
            && PrebuiltAttribute::from_name(&args.keywords[0].0)
                == Some(PrebuiltAttribute::KeyHash);
        self.new_dict(Some(if is_swapped { [second, first] } else { [first, second] }))
    }

    /// The type of a `(key, value)` pair.
    fn entry_type(&mut self, def: DictDef) -> Type {
        let parts = [self.read(def.keys), self.read(def.values)];
        match parts.iter().find(|part| matches!(part.kind, TypeKind::Never | TypeKind::Unknown)) {
            Some(&part) => part,
            None => Type::of(TypeKind::Tuple(self.types.intern_parts(&parts))).at(self.here.span),
        }
    }

    /// Admits a value as a key, and gives it as the dict holds it.
    fn key(&mut self, key: Operand, def: DictDef) -> RuleResult {
        if def.functions.is_none() && !self.types.is_hashable(key.ty) {
            let error = self.explain().wrong_type(key, "a key of a dict must be hashable");
            return Err(error
                .help("use a tuple or a string, or an `r_dict` with a hash function")
                .into());
        }
        if def.functions.is_none() {
            self.warn_if_defined(
                key,
                &[SpecialMethod::Eq, SpecialMethod::Cmp, SpecialMethod::Hash],
                Warning::IgnoredHash,
            );
        }
        self.store(key, def.keys, JoinPoint::Keys)
    }

    /// The cells of a dict that the current operation reads, or also writes.
    fn dict_def(&mut self, dict: Operand, is_written: bool) -> RuleResult<DictDef> {
        let TypeKind::Dict(id) = dict.ty.kind else { return Err(Stuck::Never) };
        if is_written {
            self.types.note_dict_change(id);
        }
        Ok(self.types.dict(id))
    }

    pub(super) fn dict_get_item(&mut self, dict: Operand, key: Operand) -> RuleResult {
        let def = self.dict_def(dict, false)?;
        let (args, value) = ([dict, self.key(key, def)?], self.read(def.values));
        self.call_helper(Library::DictGetItem, &args, value)
    }

    pub(super) fn dict_set_item(
        &mut self,
        dict: Operand,
        key: Operand,
        value: Operand,
    ) -> RuleResult {
        let def = self.dict_def(dict, true)?;
        let args = [dict, self.key(key, def)?, self.store(value, def.values, JoinPoint::Values)?];
        self.call_helper(Library::DictSetItem, &args, Type::NONE)
    }

    pub(super) fn dict_del_item(&mut self, dict: Operand, key: Operand) -> RuleResult {
        let def = self.dict_def(dict, true)?;
        let args = [dict, self.key(key, def)?];
        self.call_helper(Library::DictDelItem, &args, Type::NONE)
    }

    pub(super) fn dict_contains(&mut self, dict: Operand, key: Operand) -> RuleResult {
        let def = self.dict_def(dict, false)?;
        let args = [dict, self.key(key, def)?];
        self.call_helper(Library::DictContains, &args, Type::BOOL)
    }

    /// A method that gives the value for a key, or else `default`.
    fn look_up_or(
        &mut self,
        function: Library,
        def: DictDef,
        [dict, key, default]: [Operand; 3],
    ) -> RuleResult {
        let args = [dict, self.key(key, def)?, self.store(default, def.values, JoinPoint::Values)?];
        let value = self.read(def.values);
        self.call_helper(function, &args, value)
    }

    pub(super) fn dict_method(
        &mut self,
        dict: Operand,
        name: Name,
        args: &[Operand],
    ) -> RuleResult {
        use kindling_load::BuiltinMethod::*;
        // A special method can be called by name only if it was bound at import time.
        let method = match (BuiltinMethod::from_name(&name), SpecialMethod::from_name(&name), args)
        {
            (Some(method), ..) => method,
            (_, Some(SpecialMethod::GetItem), &[key]) => return self.dict_get_item(dict, key),
            (_, Some(SpecialMethod::SetItem), &[key, value]) => {
                return self.dict_set_item(dict, key, value);
            }
            (_, Some(SpecialMethod::DelItem), &[key]) => return self.dict_del_item(dict, key),
            (_, Some(SpecialMethod::Contains), _) => HasKey,
            _ => {
                return Err(self
                    .explain()
                    .wrong_argument_count(&format!("dict.{name}"), args.len())
                    .into());
            }
        };
        let def =
            self.dict_def(dict, matches!(method, Clear | Pop | PopItem | SetDefault | Update))?;
        let iterator = |this: &mut Self, course| {
            let source = IterationState::new(course, &[this.types.int(0), dict]);
            this.iterator(source)
        };
        match (method, args) {
            (HasKey, &[key]) => self.dict_contains(dict, key),
            (Get | SetDefault, &[key]) => self.dict_method(dict, name, &[key, Type::NONE.into()]),
            (Get, &[key, default]) => self.look_up_or(Library::DictGet, def, [dict, key, default]),
            (SetDefault, &[key, default]) => {
                self.look_up_or(Library::DictSetDefault, def, [dict, key, default])
            }
            (Pop, &[key, default]) => {
                self.look_up_or(Library::DictPopDefault, def, [dict, key, default])
            }
            (Pop, &[key]) => {
                let (args, value) = ([dict, self.key(key, def)?], self.read(def.values));
                self.call_helper(Library::DictPop, &args, value)
            }
            (Clear, []) => self.call_helper(Library::DictClear, &[dict], Type::NONE),
            (Copy, []) => self.call_helper(Library::DictCopy, &[dict], dict.ty.varying()),
            (Update, &[other]) => {
                let other = self.present(other)?;
                if !matches!(other.ty.kind, TypeKind::Dict(_)) {
                    return Err(self.explain().wrong_type(other, "`update` needs a dict").into());
                }
                if let Err(conflict) = self.join(dict.ty, other.ty) {
                    self.report_conflict(&conflict, JoinPoint::Values);
                }
                self.call_helper(Library::DictUpdate, &[dict, other], Type::NONE)
            }
            (PopItem, []) => {
                let entry = self.entry_type(def);
                self.call_helper(Library::DictPopItem, &[dict], entry)
            }
            (Keys, []) => {
                let ty = self.list_sharing(def.keys);
                self.call_helper(Library::DictKeys, &[ty.into(), dict], ty)
            }
            (Values, []) => {
                let ty = self.list_sharing(def.values);
                self.call_helper(Library::DictValues, &[ty.into(), dict], ty)
            }
            (Items, []) => {
                let ((ty, items), entry) = (self.list_here(), self.entry_type(def));
                self.write(items, entry, JoinPoint::Items);
                self.call_helper(Library::DictItems, &[ty.into(), dict], ty)
            }
            (IterKeys, []) => iterator(self, Course::Keys),
            (IterValues, []) => iterator(self, Course::Values),
            (IterItems, []) => iterator(self, Course::Items),
            _ => {
                Err(self.explain().wrong_argument_count(&format!("dict.{name}"), args.len()).into())
            }
        }
    }
}

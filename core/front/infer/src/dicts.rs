//! The typing rules of dicts. What they do is in `kindling.dicts`.

use crate::errors::Place;
use crate::iteration::Source;
use crate::typed::{Action, Member, Operand};
use crate::types::{Course, DictDef, Kind, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome, Stop};

pub(crate) const DICTS: &str = "kindling.dicts";

pub(crate) const DICT_METHODS: [&str; 14] = [
    "clear",
    "copy",
    "get",
    "has_key",
    "items",
    "iteritems",
    "iterkeys",
    "itervalues",
    "keys",
    "pop",
    "popitem",
    "setdefault",
    "update",
    "values",
];

const WRITING_METHODS: [&str; 7] =
    ["__delitem__", "__setitem__", "clear", "pop", "popitem", "setdefault", "update"];

impl Inference<'_> {
    /// `{}`, or with an equality and a hash an `r_dict`.
    pub(crate) fn new_dict(&mut self, functions: Option<[Operand; 2]>) -> Outcome {
        let kind = self.container_here(|this| Kind::Dict(this.types.new_dict(functions.is_some())));
        let Kind::Dict(id) = kind else { return self.new_dict(functions) };
        let dict = self.allocate(Action::NewDict, &[], Type::of(kind))?;
        if let (Some(cells), Some(functions)) = (self.types.dict(id).functions, functions) {
            for (index, member) in [Member::Eq, Member::Hash].into_iter().enumerate() {
                self.write(cells[index], functions[index].ty.varying(), Place::KeyFunction);
                self.effect(Action::SetMember(member), &[dict, functions[index]])?;
            }
        }
        Ok(dict)
    }

    /// The type of a `(key, value)` pair.
    fn entry_type(&mut self, def: DictDef) -> Type {
        let parts = [self.read(def.keys), self.read(def.values)];
        match parts.iter().find(|part| matches!(part.kind, Kind::Never | Kind::Unknown)) {
            Some(&part) => part,
            None => Type::of(Kind::Tuple(self.types.intern_parts(&parts))).at(self.here.span),
        }
    }

    fn key(&mut self, key: Operand, def: DictDef) -> Outcome {
        if def.functions.is_none() && !self.is_hashable(key.ty) {
            let error = self.wrong_type(key, "a key of a dict must be hashable");
            return Err(error
                .help("use a tuple or a string, or an `r_dict` with a hash function")
                .into());
        }
        if def.functions.is_none() {
            self.warn_if_defined(key, &["__eq__", "__cmp__", "__hash__"], Warning::IgnoredHash);
        }
        self.store(key, def.keys, Place::Keys)
    }

    fn is_hashable(&self, ty: Type) -> bool {
        match ty.kind {
            Kind::List(_) | Kind::Dict(_) | Kind::ByteArray => false,
            Kind::Tuple(parts) => {
                self.types.parts(parts).iter().all(|&part| self.is_hashable(part))
            }
            _ => true,
        }
    }

    pub(crate) fn dict_method(
        &mut self,
        dict: Operand,
        name: &'static str,
        args: &[Operand],
    ) -> Outcome {
        let Kind::Dict(id) = dict.ty.kind else { return Err(Stop::Never) };
        self.types.dict_mut(id).mutated |= WRITING_METHODS.contains(&name);
        let def = self.types.dict(id);
        match (name, args) {
            ("__getitem__" | "pop", &[key]) => {
                let (args, value) = ([dict, self.key(key, def)?], self.read(def.values));
                self.call_helper(DICTS, name.trim_matches('_'), &args, value)
            }
            ("__delitem__", &[key]) => {
                let args = [dict, self.key(key, def)?];
                self.call_helper(DICTS, "delitem", &args, Type::NONE)
            }
            ("__contains__" | "has_key", &[key]) => {
                let args = [dict, self.key(key, def)?];
                self.call_helper(DICTS, "contains", &args, Type::BOOL)
            }
            ("get" | "setdefault", &[key]) => {
                self.dict_method(dict, name, &[key, Type::NONE.into()])
            }
            ("__setitem__" | "get" | "setdefault" | "pop", &[key, value]) => {
                let args =
                    [dict, self.key(key, def)?, self.store(value, def.values, Place::Values)?];
                let (helper, result) = match name {
                    "__setitem__" => ("setitem", Type::NONE),
                    "pop" => ("pop_default", self.read(def.values)),
                    _ => (name, self.read(def.values)),
                };
                self.call_helper(DICTS, helper, &args, result)
            }
            ("clear", []) => self.call_helper(DICTS, name, &[dict], Type::NONE),
            ("copy", []) => self.call_helper(DICTS, name, &[dict], dict.ty.varying()),
            ("update", &[other]) => {
                let other = self.present(other)?;
                if !matches!(other.ty.kind, Kind::Dict(_)) {
                    return Err(self.wrong_type(other, "`update` needs a dict").into());
                }
                if let Err(conflict) = self.join(dict.ty, other.ty) {
                    self.report_conflict(&conflict, Place::Values);
                }
                self.call_helper(DICTS, name, &[dict, other], Type::NONE)
            }
            ("popitem", []) => {
                let entry = self.entry_type(def);
                self.call_helper(DICTS, name, &[dict], entry)
            }
            ("keys" | "values", []) => {
                let ty = self.list_sharing(if name == "keys" { def.keys } else { def.values });
                self.call_helper(DICTS, name, &[ty.into(), dict], ty)
            }
            ("items", []) => {
                let ((ty, items), entry) = (self.list_here(), self.entry_type(def));
                self.write(items, entry, Place::Items);
                self.call_helper(DICTS, name, &[ty.into(), dict], ty)
            }
            ("iterkeys" | "itervalues" | "iteritems", []) => {
                let course = match name {
                    "iterkeys" => Course::Keys,
                    "itervalues" => Course::Values,
                    _ => Course::Items,
                };
                let source = Source::new(course, &[self.int(0), dict]);
                self.iterator(source)
            }
            _ => Err(self.wrong_argument_count(&format!("dict.{name}"), args.len()).into()),
        }
    }
}

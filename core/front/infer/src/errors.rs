//! Messages, and going on after an error so that one run finds them all.

use cranelift_entity::EntityRef;
use kindling_flow::Graph;
use kindling_load::{Function, closest_name};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;

use crate::join::Conflict;
use crate::typed::{BodyId, Operand, Site, reachable};
use crate::types::{CellId, ClassId, Kind, Type};
use crate::{Inference, Stop, hooks};

/// Where two types meet.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Items,
    Keys,
    Values,
    KeyFunction,
    Erased,
    Attribute(ClassId, Name),
    Result(BodyId),
    Parameter(Site, usize),
    /// The cases of a method call, or of an attribute of several classes.
    Alternatives,
}

/// Why a block could not be typed to its end.
#[derive(Clone)]
pub(crate) struct Failure {
    index: usize,
    span: Span,
    stop: Stop,
}

impl Inference<'_> {
    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.here.span, message)
    }

    fn is_users(&self, span: Span) -> bool {
        !self.interpreter.sources.is_builtin(span)
    }

    /// `an int`, `a list of str`.
    pub(crate) fn describe(&self, ty: Type) -> String {
        self.types.describe(ty)
    }

    pub(crate) fn with_origin(&self, error: Diagnostic, ty: Type) -> Diagnostic {
        error.label(ty.origin, format!("this is {}", self.describe(ty)))
    }

    pub(crate) fn wrong_type(&self, value: Operand, complaint: &str) -> Diagnostic {
        let link = if complaint.contains("can't") { ": it is" } else { ", not" };
        let error = self.error(format!("{complaint}{link} {}", self.describe(value.ty)));
        self.with_origin(error, value.ty)
    }

    pub(crate) fn wrong_operands(&self, symbol: &str, a: Operand, b: Operand) -> Diagnostic {
        let (left, right) = (self.describe(a.ty), self.describe(b.ty));
        let mut error = self.error(format!("`{symbol}` can't take {left} and {right}"));
        let kinds = [a.ty.kind, b.ty.kind];
        if kinds.iter().all(|kind| kind.is_text()) {
            error = error.help("convert one with `encode` or `decode`");
        } else if symbol == "+" && kinds.iter().any(|kind| kind.is_text()) {
            error = error.help("convert the other with `str(...)`, or use `%`");
        }
        self.with_origin(self.with_origin(error, a.ty), b.ty)
    }

    pub(crate) fn wrong_argument_count(&self, callee: &str, count: usize) -> Diagnostic {
        let plural = if count == 1 { "" } else { "s" };
        self.error(format!("`{callee}` can't take {count} argument{plural} at run time"))
    }

    pub(crate) fn needs_constant(
        &self,
        function: &Function,
        index: usize,
        hint: &str,
    ) -> Diagnostic {
        let param = function.code.params.get(index).or(function.code.star.as_ref());
        let (param, name) = (param.map_or("", |param| param.name.as_str()), function.name());
        let error = self.error(format!("the argument `{param}` of `{name}` must be a constant"));
        error.label(function.code.span, format!("`{hint}` asks for that"))
    }

    /// An attribute is used through a class whose `_attrs_` or `__slots__` don't have it.
    pub(crate) fn undeclared_attribute(&self, class: ClassId, name: Name) -> Diagnostic {
        let classes = &self.types.classes;
        let object = &classes[class].object;
        let list = if object.dict.get_name("_attrs_").is_some() { "_attrs_" } else { "__slots__" };
        let error = self.error(format!("`{}` has no attribute `{name}`", object.name()));
        let error = error.label(object.span, format!("its `{list}` does not list `{name}`"));
        match classes.holder(class, name).filter(|&holder| holder != class) {
            Some(holder) => {
                let holder = classes[holder].object.name();
                let error = error.note(format!("only its subclass `{holder}` has it"));
                error.help(format!("test or assert `isinstance(..., {holder})` first"))
            }
            None => error.help(format!("add '{name}' to `{list}`")),
        }
    }

    fn missing_attribute(&self, class: ClassId, name: Name, span: Span) -> Diagnostic {
        let classes = &self.types.classes;
        let owner = classes[class].object.name();
        let mut error = Diagnostic::error(span, format!("`{owner}` has no attribute `{name}`"));
        let relatives = classes.ancestry(class).chain(classes[class].live.iter().copied());
        let names = relatives.flat_map(|class| {
            let def = &classes[class];
            let dicts = def
                .prebuilt
                .first()
                .map(|instance| instance.dict())
                .into_iter()
                .chain([def.object.dict.clone()]);
            let declared = dicts.flat_map(|dict| dict.named_items()).map(|(name, _)| name);
            def.fields.keys().copied().chain(declared).map(Name::as_str)
        });
        error.help = closest_name(&name, names).map(|closest| format!("did you mean `{closest}`?"));
        let has_hook = |&class: &ClassId| {
            [hooks::GET, hooks::SET].iter().any(|hook| classes.lookup(class, hook).is_some())
        };
        if classes[class].live.iter().any(has_hook)
            && self.hooks_are_awake(class)
            && classes.rules_out(class, name)
        {
            return error.note(
                "it is no declared field, and no attribute hook of the class takes this name",
            );
        }
        if classes.lookup(class, hooks::GET).is_some() && !classes.rules_out(class, Name::new("")) {
            error = error.note("`__getattr__` is called only if the class and each of its bases list their fields in `_attrs_` or `__slots__`");
        }
        error.note(format!("nothing that the program reaches assigns `{name}` to such an instance"))
    }

    /// Whether a function that has been reached assigns an attribute of this name.
    fn is_assigned(&self, name: Name) -> bool {
        let blocks = self.bodies.values().flat_map(|body| body.graph.blocks.values());
        blocks
            .flat_map(|block| &block.insts)
            .any(|inst| inst.op == kindling_flow::Op::SetAttr(name))
    }

    /// Widens a cell, or reports that it can't hold the type.
    pub(crate) fn write(&mut self, cell: CellId, ty: Type, place: Place) {
        let ty = if self.is_users(ty.origin) { ty } else { ty.at(self.here.span) };
        if let Err(conflict) = self.grow(cell, ty) {
            self.report_conflict(&conflict, place);
        }
    }

    pub(crate) fn merge(&mut self, a: CellId, b: CellId, place: Place) {
        if let Err(conflict) = self.unite(a, b) {
            self.report_conflict(&conflict, place);
        }
    }

    pub(crate) fn report_conflict(&mut self, &Conflict(old, new): &Conflict, place: Place) {
        let mut span = self.here.span;
        let subject = match place {
            Place::Items => "one list can't hold".into(),
            Place::Keys => "the keys of one dict can't be".into(),
            Place::Values => "the values of one dict can't be".into(),
            Place::KeyFunction => "the functions of an `r_dict` can't be".into(),
            Place::Erased => "one erasing pair can't hold".into(),
            Place::Alternatives => "this can't give".into(),
            Place::Attribute(class, name) => {
                format!(
                    "the attribute `{name}` of `{}` can't hold",
                    self.types.classes[class].object.name()
                )
            }
            Place::Result(body) => format!("`{}` can't return", self.bodies[body].function.name()),
            Place::Parameter(Site { body, block }, index) => {
                let graph = &self.bodies[body].graph;
                let variable = graph.vars[graph.blocks[block].params[index]];
                let is_entry = block == Graph::ENTRY;
                if !is_entry && self.bodies[body].function.code.extent().contains(new.origin) {
                    span = new.origin;
                }
                match variable.name {
                    Some(name) if is_entry => {
                        format!("the parameter `{name}` of `{}` can't take", graph.name)
                    }
                    Some(name) => format!("the variable `{name}` can't hold"),
                    None => "this expression can't give".into(),
                }
            }
        };
        let (first, second) = (self.describe(old), self.describe(new));
        let mut error = Diagnostic::error(span, format!("{subject} both {first} and {second}"));
        error = self.with_origin(self.with_origin(error, old), new);
        if span != new.origin {
            error = error.label(span, "they meet here");
        }
        let is_entry = matches!(place, Place::Parameter(site, _) if site.block == Graph::ENTRY);
        error.help = Some(
            match (old.kind, new.kind) {
                _ if self.is_not_implemented(old) || self.is_not_implemented(new) => {
                    "the operand's type must decide on `NotImplemented`: `assert isinstance(...)` before the operator"
                }
                (Kind::None, Kind::Tuple(_)) | (Kind::Tuple(_), Kind::None) => {
                    "use a small class in place of the tuple"
                }
                (Kind::None, _) | (_, Kind::None) => {
                    "a number can't be None: use a value such as -1, or raise an exception"
                }
                _ if is_entry => {
                    "`@specialize.argtype(...)` makes a copy of a function for each type"
                }
                (Kind::Instance(_), Kind::Instance(_)) => "give the classes a common base class",
                (Kind::Tuple(_), Kind::Tuple(_)) => {
                    "give the tuples the same length, or use a list"
                }
                (Kind::Method(..), Kind::Method(..)) => {
                    "use the functions, `Class.method`, and pass the instance"
                }
                _ => "wrap each in an instance of a class, with one base class for both",
            }
            .into(),
        );
        self.report(error);
    }

    /// Moves an error out of the library, to the call of the user's that led to it.
    pub(crate) fn report(&mut self, error: Diagnostic) {
        self.report_in(self.here.body(), error);
    }

    fn report_in(&mut self, body: Option<BodyId>, mut error: Diagnostic) {
        let first = body.and_then(|body| self.bodies[body].caller.map(|caller| (body, caller)));
        let callers = |&(_, (body, _)): &(BodyId, (BodyId, Span))| {
            self.bodies[body].caller.map(|next| (body, next))
        };
        let mut calls = std::iter::successors(first, callers);
        if !self.is_users(error.span) {
            let origin =
                error.labels.iter().map(|label| label.span).find(|&span| self.is_users(span));
            if let Some((callee, (_, span))) = calls.find(|&(_, (_, span))| self.is_users(span)) {
                let inside = self.interpreter.sources.position(error.span);
                error.span = span;
                let name = self.bodies[callee].function.name();
                let place = inside.map(|inside| format!(" ({}:{})", inside.file, inside.line));
                error.notes.push(format!(
                    "this calls the built-in `{name}`, where that was found{}",
                    place.unwrap_or_default()
                ));
            } else if let Some(origin) = origin {
                error.span = origin;
            }
        }
        let uses = std::iter::successors(first, callers)
            .take_while(|&(body, _)| self.bodies[body].is_hook);
        if let Some((hook, (_, span))) = uses.last().filter(|&(_, (_, span))| span != error.span) {
            error =
                error.label(span, format!("this calls `{}`", self.bodies[hook].function.name()));
        }
        error.labels.retain(|label| self.is_users(label.span));
        error.labels.dedup_by_key(|label| label.span);
        if !self.errors.iter().any(|known| known.span == error.span) {
            self.errors.push(error);
        }
    }

    /// Reports an error that no later type can mend.
    pub(crate) fn give_up(&mut self, stop: Stop) -> Type {
        match stop {
            Stop::Never => {}
            Stop::Error(error) => self.report(*error),
            Stop::Missing(class, name) => {
                self.report(self.missing_attribute(class, name, self.here.span))
            }
        }
        Type::UNKNOWN
    }

    pub(crate) fn failure(&self, stop: Stop) -> Option<Box<Failure>> {
        let (index, span) = (self.here.index, self.here.span);
        (!matches!(stop, Stop::Never)).then(|| Box::new(Failure { index, span, stop }))
    }

    /// Reports what is still wrong now that no type grows, and lets those blocks go on. A missing
    /// attribute waits, since its assignment may lie behind another error.
    pub(crate) fn report_failures(&mut self) -> bool {
        let failure =
            |site: Site| self.progress[site.body].blocks[site.block.index()].failure.clone();
        if self.progress.values().flat_map(|body| &body.blocks).all(|notes| notes.failure.is_none())
        {
            return false;
        }
        let sites = reachable(&self.bodies, &self.roots).into_iter();
        let mut failures: Vec<_> = sites.filter_map(|site| Some((site, failure(site)?))).collect();
        failures.retain(|(site, failure)| !self.excused.contains(&(*site, failure.index)));
        let mut has_woken = false;
        for (_, failure) in &failures {
            has_woken |=
                matches!(failure.stop, Stop::Missing(class, name) if self.wake_hooks(class, name));
        }
        if has_woken {
            return true;
        }
        let patience = |failure: &Failure| match failure.stop {
            Stop::Missing(class, name)
                if self.hooks_are_awake(class) && self.types.classes.rules_out(class, name) =>
            {
                1
            }
            Stop::Missing(_, name) if self.is_assigned(name) => 3,
            Stop::Missing(class, name)
                if self.missing_attribute(class, name, failure.span).help.is_none() =>
            {
                2
            }
            Stop::Missing(..) => 1,
            _ => 0,
        };
        let Some(least) = failures.iter().map(|(_, failure)| patience(failure)).min() else {
            return false;
        };
        failures.retain(|(_, failure)| patience(failure) == least);
        failures.truncate(if least > 1 { 1 } else { usize::MAX });
        for (site, failure) in failures {
            match failure.stop {
                Stop::Error(error) => self.report_in(Some(site.body), *error),
                Stop::Missing(..) if least == 3 && !self.errors.is_empty() => {}
                Stop::Missing(class, name) => {
                    self.report_in(
                        Some(site.body),
                        self.missing_attribute(class, name, failure.span),
                    );
                }
                Stop::Never => {}
            }
            self.excused.insert((site, failure.index));
            self.wake(site);
        }
        true
    }

    /// The JIT relies on the length of a list that is declared as `name[*]`.
    pub(crate) fn check_fixed_lists(&mut self) {
        let classes = &self.types.classes;
        let mut errors = Vec::new();
        for (class, def) in &classes.defs {
            for (&name, &cell) in &def.fields {
                let Kind::List(list) = self.types.content(cell).kind else { continue };
                let Some(span) = self.types.list(list).resized else { continue };
                for declaration in ["_immutable_fields_", "_virtualizable_"] {
                    if classes
                        .marking(class, declaration, name)
                        .is_some_and(|mark| mark.ends_with("[*]"))
                    {
                        let error = Diagnostic::error(
                            span,
                            format!(
                                "this resizes a list that can be `{}.{name}`",
                                def.object.name()
                            ),
                        );
                        let error = error.label(
                            def.object.span,
                            format!("`{declaration}` has `{name}[*]`, so its length is fixed"),
                        );
                        errors.push(error.help(format!("store a copy: `self.{name} = items[:]`")));
                    }
                }
            }
        }
        errors.into_iter().for_each(|error| self.report_in(None, error));
    }
}

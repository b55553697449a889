//! The messages about attributes, and the order in which failures are reported.

use kindling_flow::Inst;
use kindling_load::rpython::Mark;
use kindling_load::{SpecialMethod, closest_name};
use kindling_source::{Diagnostic, Span};
use kindling_syntax::Name;
use rustc_hash::FxHashSet;

use crate::errors::explainer::Explainer;
use crate::errors::{BlockFailure, Stuck};
use crate::program::attributes::SpecialAttribute;
use crate::typed::BlockRef;
use crate::types::{ClassId, TypeKind};

/// How sure it is that a failure is an error of its own, the surest first. A missing attribute may
/// only lack its assignment because that lies behind another error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    WrongType,
    /// The attribute is ruled out, or its name is close to that of another.
    Misspelt,
    NeverAssigned,
    /// Some function assigns an attribute of this name.
    AssignedElsewhere,
}

impl Explainer<'_> {
    /// The failures to report next. Doubtful ones come singly, since going on may mend the others.
    pub fn most_certain(
        &self,
        failures: Vec<(BlockRef, BlockFailure)>,
    ) -> (Certainty, Vec<(BlockRef, BlockFailure)>) {
        let assigned = std::cell::LazyCell::new(|| self.assigned_names());
        let classes = &self.types.classes;
        let certainty = |failure: &BlockFailure| match failure.stuck {
            Stuck::Missing(class, name)
                if self.hooks.are_awake(class, classes) && classes.rules_out(class, name) =>
            {
                Certainty::Misspelt
            }
            Stuck::Missing(_, name) if assigned.contains(&name) => Certainty::AssignedElsewhere,
            Stuck::Missing(class, name) if self.similar_attribute(class, name).is_none() => {
                Certainty::NeverAssigned
            }
            Stuck::Missing(..) => Certainty::Misspelt,
            Stuck::Error(_) | Stuck::Never => Certainty::WrongType,
        };
        let ranked: Vec<_> = failures.into_iter().map(|it| (certainty(&it.1), it)).collect();
        let best = ranked.iter().map(|it| it.0).min().unwrap_or(Certainty::WrongType);
        let count = if best > Certainty::Misspelt { 1 } else { usize::MAX };
        (best, ranked.into_iter().filter(|it| it.0 == best).map(|it| it.1).take(count).collect())
    }

    /// The attributes that the functions reached so far assign.
    fn assigned_names(&self) -> FxHashSet<Name> {
        let blocks = self.bodies.values().flat_map(|body| body.graph.blocks.values());
        let assigned = |inst: &Inst| {
            if let kindling_flow::Op::SetAttr(name) = inst.op { Some(name) } else { None }
        };
        blocks.flat_map(|block| &block.insts).filter_map(assigned).collect()
    }

    /// The error for an attribute that is used through a class whose `_attrs_` or `__slots__` lack it.
    pub(crate) fn undeclared_attribute(&self, class: ClassId, name: Name) -> Diagnostic {
        let classes = &self.types.classes;
        let object = &classes[class].object;
        let list = if Mark::Attrs.get(&object.dict).is_some() {
            Mark::Attrs.name()
        } else {
            SpecialAttribute::Slots.name()
        };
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
    fn similar_attribute(&self, class: ClassId, name: Name) -> Option<String> {
        let classes = &self.types.classes;
        let relatives = classes.ancestry(class).chain(classes.live(class).iter().copied());
        let names = relatives.flat_map(|class| {
            let def = &classes[class];
            let own = def.prebuilt.first().map(|instance| instance.dict());
            let dicts = own.into_iter().chain([def.object.dict.clone()]);
            let declared = dicts.flat_map(|dict| dict.named_items()).map(|(name, _)| name);
            def.fields.keys().copied().chain(declared).map(Name::as_str)
        });
        closest_name(&name, names).map(|closest| closest.to_string())
    }

    pub fn missing_attribute(&self, class: ClassId, name: Name, span: Span) -> Diagnostic {
        let classes = &self.types.classes;
        let owner = classes[class].object.name();
        let mut error = Diagnostic::error(span, format!("`{owner}` has no attribute `{name}`"));
        error.help =
            self.similar_attribute(class, name).map(|closest| format!("did you mean `{closest}`?"));
        let has_hook = |&class: &ClassId| {
            [SpecialMethod::GetAttr, SpecialMethod::SetAttr]
                .iter()
                .any(|hook| classes.lookup(class, hook.name()).is_some())
        };
        if classes.live(class).iter().any(has_hook)
            && self.hooks.are_awake(class, classes)
            && classes.rules_out(class, name)
        {
            return error.note(
                "it is no declared field, and no attribute hook of the class takes this name",
            );
        }
        if classes.lookup(class, SpecialMethod::GetAttr.name()).is_some()
            && !classes.is_closed(class)
        {
            error = error.note("`__getattr__` is called only if the class and each of its bases list their fields in `_attrs_` or `__slots__`");
        }
        error.note(format!("nothing that the program reaches assigns `{name}` to such an instance"))
    }
    /// The errors for resizing a list that is declared as `name[*]`, whose length the JIT relies on.
    pub fn resized_fixed_lists(&self) -> Vec<Diagnostic> {
        let classes = &self.types.classes;
        let mut errors = Vec::new();
        for (class, def) in &classes.defs {
            for (&name, &cell) in &def.fields {
                let TypeKind::List(list) = self.types.content(cell).kind else { continue };
                let Some(span) = self.types.list(list).resized else { continue };
                let mut declarations = [Mark::ImmutableFields, Mark::Virtualizable].into_iter();
                if let Some(mark) =
                    declarations.find(|&mark| classes.covers_items(class, mark, name))
                {
                    let message =
                        format!("this resizes a list that can be `{}.{name}`", def.object.name());
                    let reason = format!("`{mark}` has `{name}[*]`, so its length is fixed");
                    let error = Diagnostic::error(span, message).label(def.object.span, reason);
                    errors.push(error.help(format!("store a copy: `self.{name} = items[:]`")));
                }
            }
        }
        errors
    }
}

//! Turns the hints that would pay into findings, with their text and their edits.

use std::collections::BTreeMap;

use kindling_ir::{FieldId, LayoutId, Mutability};
use kindling_load::rpython::Mark;
use kindling_source::Span;
use rustc_hash::FxHashSet;

use crate::edits::{Edit, list_text};
use crate::gains::{Gain, Gains, MissingHint, Red};
use crate::outline::ListUse;
use crate::{Coach, FindingKind, OpCost};

impl Coach<'_> {
    /// `held` are the fields that a virtualizable is to take.
    pub(crate) fn advise(&mut self, gains: &Gains, held: &FxHashSet<FieldId>) {
        let mut classes = BTreeMap::<LayoutId, (OpCost, Vec<MissingHint>)>::new();
        for (&hint, gain) in &gains.hints {
            let next = self.findings.len();
            match hint {
                MissingHint::Immutable(field)
                | MissingHint::Quasi(field)
                | MissingHint::Frozen(field) => {
                    let is_idle =
                        matches!(hint, MissingHint::Quasi(_)) && !self.matters(&gain.cost);
                    if !held.contains(&field) && !is_idle {
                        let (cost, hints) =
                            classes.entry(self.run.program.fields[field].owner).or_default();
                        cost.merge(&gain.cost);
                        hints.push(hint);
                    }
                }
                _ if !self.matters(&gain.cost) => {}
                MissingHint::Promote(..) | MissingHint::PromoteRed(..) if !gains.favour(hint) => {}
                MissingHint::Promote(span, field) => self.advise_promotion(span, field, gain),
                MissingHint::PromoteRed(red, field) => _ = self.advise_red(red, field, gain),
                MissingHint::Copied(field) => self.advise_copy(field, gain),
                MissingHint::Unsettled(field) => self.advise_settling(field, gain),
                MissingHint::Elidable(definition) => self.advise_elidable(definition, gain),
                MissingHint::UnrollSafe(definition) => self.advise_unrolling(definition, gain),
                MissingHint::Unproved(span) => {
                    let message = "this has the same arguments whenever its trace runs, and is done each time";
                    let fix = "if the result can never change, compute it in an `@elidable` function; if it \
                               seldom does, pass that function a version which a `?` field holds";
                    self.report(
                        FindingKind::Elidable,
                        span,
                        &gain.cost,
                        (message.into(), fix.into()),
                        None,
                    );
                }
            }
            self.fixes.extend(self.fix_at(next).map(|index| (hint, index)));
        }
        for (class, (cost, hints)) in classes {
            if self.matters(&cost) {
                let next = self.findings.len();
                self.advise_fields(class, &cost, &hints, held);
                if let Some(index) = self.fix_at(next) {
                    self.fixes.extend(hints.iter().map(|&hint| (hint, index)));
                }
            }
        }
    }

    /// The `class` statement of a class. None if it makes several classes, since a proof about one
    /// does not cover the others.
    pub(crate) fn class_statement(&self, class: LayoutId) -> Option<Span> {
        let classes = &self.run.outline.classes;
        classes
            .get(&class)
            .copied()
            .filter(|span| classes.values().filter(|it| *it == span).count() == 1)
    }

    /// Lists all that can be proved of the class, and not only what this run would gain by.
    fn advise_fields(
        &mut self,
        class: LayoutId,
        cost: &OpCost,
        hints: &[MissingHint],
        held: &FxHashSet<FieldId>,
    ) {
        let (facts, program) = (&self.facts, self.run.program);
        let (mut entries, mut fixed, mut rare) = (Vec::new(), Vec::new(), Vec::new());
        for &id in &program.layouts[class].fields {
            let field = &program.fields[id];
            let is_free = field.owner == class && !field.virtualizable && !held.contains(&id);
            let Some(content) = facts.content(id).filter(|_| is_free) else { continue };
            let is_frozen =
                content.list == Some(ListUse::Read) || hints.contains(&MissingHint::Frozen(id));
            let is_quasi = match field.mutability {
                Mutability::Mutable if facts.proofs.is_settled(id) => false,
                Mutability::Mutable if hints.contains(&MissingHint::Quasi(id)) => true,
                Mutability::Mutable => continue,
                _ if !hints.contains(&MissingHint::Frozen(id)) => continue,
                declared => declared == Mutability::QuasiImmutable,
            };
            let (mark, items) =
                (if is_quasi { "?" } else { "" }, if is_frozen { "[*]" } else { "" });
            entries.push(format!("{}{mark}{items}", field.name));
            (if is_quasi { &mut rare } else { &mut fixed }).push(format!("`{}`", field.name));
        }
        let clauses = [(fixed, "never written after construction"), (rare, "seldom written")];
        let clauses = clauses.iter().filter(|(names, _)| !names.is_empty()).map(|(names, how)| {
            format!("{} {} {how}", names.join(", "), if names.len() == 1 { "is" } else { "are" })
        });
        let (name, clauses) =
            (&program.layouts[class].name, clauses.collect::<Vec<_>>().join(", and "));
        let message = format!("traces keep reading fields of `{name}`, but {clauses}");
        let fix = format!("declare `_immutable_fields_ = {}`", list_text(&entries));
        let edits = self
            .class_statement(class)
            .and_then(|it| self.editor.declare(it, Mark::ImmutableFields, &entries));
        if let Some(&span) = self.run.outline.classes.get(&class).filter(|_| !entries.is_empty()) {
            self.report(FindingKind::ImmutableField, span, cost, (message, fix), edits);
        }
    }

    fn advise_copy(&mut self, field: FieldId, gain: &Gain) {
        let (facts, name) = (&self.facts, &self.run.program.fields[field].name);
        let stores: Vec<_> =
            facts.proofs.index.stores[field].iter().map(|&at| facts.span(at)).collect();
        let message = format!(
            "`{}` is only read, but a list that can grow is never constant",
            facts.field_name(field)
        );
        let fix = format!(
            "if it is complete here, store a copy with `[:]`, and declare `'{name}[*]'` immutable"
        );
        let is_safe =
            facts.proofs.is_frozen(field) && facts.content(field).is_some_and(|it| !it.nullable);
        let edits: Option<Vec<Edit>> =
            stores.iter().map(|&store| self.editor.store_a_copy(store)).collect();
        if let Some(&span) = stores.first() {
            self.report(
                FindingKind::ImmutableField,
                span,
                &gain.cost,
                (message, fix),
                edits.filter(|_| is_safe),
            );
        }
    }

    fn advise_settling(&mut self, field: FieldId, gain: &Gain) {
        let message = format!(
            "traces read `{}` at constant indexes each time they run: it can't be a constant, since this changes it",
            self.facts.field_name(field)
        );
        let fix = format!(
            "build the list apart, store a copy with `[:]` once it is complete, and declare `'{}[*]'` immutable",
            self.run.program.fields[field].name
        );
        let write = self.facts.writes_through(field).next();
        if let Some(span) = write {
            self.report(FindingKind::ImmutableField, span, &gain.cost, (message, fix), None);
        }
    }

    fn advise_promotion(&mut self, span: Span, field: FieldId, gain: &Gain) {
        let message = format!(
            "`{}` has few different values at each place in a trace, and as a constant it would fold what follows",
            self.facts.field_name(field)
        );
        // `a.b` and `a.b.c` would open with equal edits, so the second waits for the next run.
        let edits = self.editor.promote(span).filter(|edits| {
            let opening = &edits[edits.len() - 2];
            !self.findings.iter().any(|finding| finding.edits.contains(opening))
        });
        self.report(
            FindingKind::Promote,
            span,
            &gain.cost,
            (message, "pass it through `promote`".into()),
            edits,
        );
    }

    fn advise_red(&mut self, red: Red, field: Option<FieldId>, gain: &Gain) -> Option<()> {
        let (name, content) = self.red(red)?;
        let field = field.map(|field| &self.run.program.fields[field]);
        let value = field.map_or(name.to_string(), |field| format!("{name}.{}", field.name));
        let is_safe = content.is_some_and(|content| {
            let has = |field: &kindling_ir::Field| {
                content.class.is_some_and(|it| self.facts.proofs.index.is_subclass(it, field.owner))
            };
            field.is_none_or(|field| !content.nullable && has(field))
        });
        let message = format!(
            "`{value}` is the same each time at each place of the guest program, but traces compute indexes from it"
        );
        let fix = format!("`promote({value})` after the merge point");
        let edits = self.editor.promote_after(red.0, &value).filter(|_| is_safe);
        self.report(FindingKind::Promote, red.0, &gain.cost, (message, fix), edits);
        Some(())
    }

    pub(crate) fn name_of(&self, definition: Span) -> &str {
        self.facts.definitions.get(&definition).map_or("it", |copies| self.facts.name(copies[0]))
    }

    fn advise_elidable(&mut self, definition: Span, gain: &Gain) {
        let message = format!(
            "`{}` writes nothing and reads only what never changes, but traces run it for constant arguments",
            self.name_of(definition)
        );
        let edits = self.editor.decorate(definition, "elidable");
        self.report(
            FindingKind::Elidable,
            definition,
            &gain.cost,
            (message, "mark it `@elidable`".into()),
            edits,
        );
    }

    fn advise_unrolling(&mut self, definition: Span, gain: &Gain) {
        let message = format!(
            "traces call `{}` rather than go through it, because it has a loop, though that runs only a few times",
            self.name_of(definition)
        );
        let edits = self.editor.decorate(definition, "unroll_safe");
        self.report(
            FindingKind::UnrollSafe,
            definition,
            &gain.cost,
            (message, "mark it `@unroll_safe`".into()),
            edits,
        );
    }
}

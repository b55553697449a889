//! Tells whether a function's result depends on its arguments alone, as `elidable` claims.

use cranelift_entity::EntityRef;
use kindling_ir::{FieldId, FuncId, LayoutId, Op, Purity, Type, Value};
use kindling_source::Span;
use rustc_hash::FxHashSet;

use crate::facts::{At, Facts, MAX_CALLS, Root};
use crate::sharing::{Use, library_use};

/// From best to worst.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pure,
    /// Nothing is seen to be wrong, but there is no proof.
    Unproved,
    Reads(String),
    Writes(String),
}

impl Facts<'_> {
    /// Of all the copies of one `def`.
    pub fn verdict(&self, definition: Span) -> Verdict {
        let of_copy = |&id: &FuncId| {
            // Reusing a call would give the same new object twice.
            let gives_object = self.program.functions[id].signature.result == Some(Type::Ref);
            let may_be_new = gives_object && self.effects.functions[id].collects;
            self.verdict_from(id).max(if may_be_new { Verdict::Unproved } else { Verdict::Pure })
        };
        let copies = self.definitions.get(&definition).into_iter().flatten();
        copies.map(of_copy).max().unwrap_or(Verdict::Unproved)
    }

    fn verdict_from(&self, id: FuncId) -> Verdict {
        let (mut worst, mut seen, mut pending) =
            (Verdict::Pure, FxHashSet::from_iter([id]), vec![id]);
        while let Some(id) = pending.pop() {
            for (at, inst) in self.insts(id) {
                let callees = match &inst.op {
                    Op::Call(callee) => std::slice::from_ref(callee),
                    Op::CallIndirect(callees) => &self.program.callees[*callees].functions,
                    _ => {
                        worst = worst.max(self.verdict_of_op(at));
                        continue;
                    }
                };
                for &callee in callees {
                    match self.is_own(callee) {
                        true => pending.extend(seen.insert(callee).then_some(callee)),
                        false => worst = worst.max(self.verdict_of_library(at, callee)),
                    }
                }
            }
        }
        worst
    }

    fn verdict_of_op(&self, at: At) -> Verdict {
        let inst = self.inst(at);
        let container =
            |position: usize, how| self.verdict_of_container(at.function, inst.args[position], how);
        match inst.op {
            Op::GetField(field) if self.content(field).is_some() && !self.never_changes(field) => {
                let changes = Verdict::Reads(format!("`{}`", self.field_name(field)));
                if container(0, Use::Writes) == Verdict::Pure { Verdict::Pure } else { changes }
            }
            Op::GetField(field)
                if self.content(field).is_some() || self.is_declared_fixed(field) =>
            {
                Verdict::Pure
            }
            Op::SetField(_)
                if self.initializes(at)
                    && self.program.functions[at.function].name.contains("__init__") =>
            {
                Verdict::Pure
            }
            Op::SetField(field) if container(0, Use::Writes) != Verdict::Pure => {
                Verdict::Writes(format!("`{}`", self.field_name(field)))
            }
            Op::GetField(_) | Op::GetItem(_) => container(0, Use::Reads),
            Op::SetField(_) | Op::SetItem(_) => container(0, Use::Writes),
            Op::CopyItems(_) => container(0, Use::Reads).max(container(1, Use::Writes)),
            Op::GetFrozenItem(_) | Op::Check(_) | Op::New(_) | Op::NewArray(_) | Op::Promote => {
                Verdict::Pure
            }
            op if op.purity() == Purity::Pure && op != Op::WeAreJitted => Verdict::Pure,
            _ => Verdict::Unproved,
        }
    }

    fn is_declared_fixed(&self, field: FieldId) -> bool {
        self.program.fields[field].mutability == kindling_ir::Mutability::Immutable
    }

    fn verdict_of_container(&self, id: FuncId, container: Value, how: Use) -> Verdict {
        let of_root = |(root, _)| {
            let at = match root {
                Root::Result(at) if self.is_new(at, MAX_CALLS) => return Verdict::Pure,
                Root::Result(at) => at,
                Root::Constant(1..) if how == Use::Writes => {
                    return Verdict::Writes("a prebuilt object".into());
                }
                _ => return Verdict::Unproved,
            };
            let Op::GetField(field) = self.inst(at).op else { return Verdict::Unproved };
            let name = || format!("the contents of `{}`", self.field_name(field));
            match self.content(field) {
                // The array of a list is no deeper than this.
                None if self.program.layouts[self.program.fields[field].owner]
                    .name
                    .starts_with("list<") =>
                {
                    self.verdict_of_container(id, self.inst(at).args[0], how)
                }
                None => Verdict::Unproved,
                Some(_) if how == Use::Writes => Verdict::Writes(name()),
                Some(_) if self.program.fields[field].frozen_items || self.is_frozen(field) => {
                    Verdict::Pure
                }
                Some(_) if self.uses_through(field).any(|it| it == Use::Writes) => {
                    Verdict::Reads(name())
                }
                Some(_) => Verdict::Unproved,
            }
        };
        self.roots(id, container).into_iter().map(of_root).max().unwrap_or(Verdict::Unproved)
    }

    fn verdict_of_library(&self, at: At, callee: FuncId) -> Verdict {
        let (name, effects) = (self.name(callee), &self.effects.functions[callee]);
        let proved = |holds| if holds { Verdict::Pure } else { Verdict::Unproved };
        let args = self.inst(at).args.iter().enumerate();
        let containers = args.filter_map(|(position, &arg)| {
            Some(self.verdict_of_container(at.function, arg, library_use(name, position)?))
        });
        if let Some(verdict) = containers.max() {
            // An `r_dict` calls back, and lists of lists compare their items.
            let full_name = &self.program.functions[callee].name;
            let touched = effects.fields_read.ones().chain(effects.fields_written.ones());
            let calls_back = touched.map(FieldId::new).any(|field| {
                self.content(field).is_some()
                    || matches!(&*self.program.fields[field].name, "eq" | "hash")
            });
            let is_nested = name.starts_with("lists.")
                && full_name.split('[').skip(1).any(|it| !it.contains(']'));
            return verdict.max(proved(!calls_back && !is_nested));
        }
        if effects.external && (name.starts_with("printing.") || !name.contains('.')) {
            return Verdict::Writes(format!("the outside world, through `{name}`"));
        }
        let mut arrays = effects.items_read.ones().chain(effects.items_written.ones());
        let is_text =
            |array| matches!(&*self.program.layouts[LayoutId::new(array)].name, "str" | "unicode");
        let is_plain = !effects.external
            && effects.fields_written.is_clear()
            && effects.fields_read.ones().all(|field| self.is_declared_fixed(FieldId::new(field)))
            && arrays.all(is_text);
        proved(is_plain || self.program.functions[callee].hints.elidable)
    }
}

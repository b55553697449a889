//! Tells whether a function's result depends on its arguments alone, as `elidable` claims.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use kindling_ir::{
    Block, FieldId, FuncId, LayoutId, LayoutKind, Op, Purity, Service, Terminator, Type, Value,
};
use rustc_hash::FxHashSet;

use super::sharing::ContainerUse;
use super::{MAX_CALLS, Proofs, ValueSource};
use crate::construction::At;

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pure,
    /// Nothing is seen to be wrong, but there is no proof.
    Unproved,
    Reads(MutableState),
    Writes(MutableState),
}

/// What an impure function reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutableState {
    Field(FieldId),
    PrebuiltObject,
    /// The items of the list or the dict in this field.
    Contents(FieldId),
    /// Files, streams, the clock and the like, through this function of the library.
    World(FuncId),
}

/// Whether a service does more than compute, end the run, or serve the run time and the JIT.
fn touches_the_world(service: Service) -> bool {
    use Service::{Abort, Collection, ErrorText, Fatal, FormatFloat, MoreStack, Poll, TakeReply};
    let is_internal = matches!(service, Fatal | Abort | Poll | MoreStack | Collection | TakeReply);
    let only_formats = matches!(service, FormatFloat | ErrorText);
    !(service.is_pure() || service.is_jit() || is_internal || only_formats)
}

impl Proofs<'_> {
    /// The verdict on a function of the user's, with all that it calls.
    pub fn purity(&self, id: FuncId) -> Verdict {
        // Reusing a call would give the same new object twice.
        let gives_object = self.program.functions[id].signature.result == Some(Type::Ref);
        let may_be_new = gives_object && self.effects.functions[id].collects;
        let least = if may_be_new { Verdict::Unproved } else { Verdict::Pure };
        self.verdicts(id).into_iter().map(|(_, verdict)| verdict).fold(least, Verdict::max)
    }

    /// The worst that a function does against being `elidable`, apart from two idioms that can't be
    /// proved right. A _cache_ is what only some calls write. A _version_ is a parameter past the
    /// first that the function does not use, and that excuses what it reads.
    pub fn impurity(&self, id: FuncId) -> Option<Verdict> {
        let (verdicts, certain) = (self.verdicts(id), self.certain_blocks(id));
        let is_cache = |state| {
            let mut writes = verdicts.iter().filter(|it| it.1 == Verdict::Writes(state)).peekable();
            !matches!(state, MutableState::World(_))
                && writes.peek().is_some()
                && writes.all(|(at, _)| !certain.contains(&(at.function, at.block)))
        };
        let has_version = self.has_unused_parameter(id);
        let counts = |verdict: &Verdict| match *verdict {
            Verdict::Writes(state) => !is_cache(state),
            Verdict::Reads(state) => !has_version && !is_cache(state),
            Verdict::Pure | Verdict::Unproved => false,
        };
        let distinct: BTreeSet<Verdict> = verdicts.iter().map(|&(_, verdict)| verdict).collect();
        distinct.into_iter().rfind(counts)
    }

    fn has_unused_parameter(&self, id: FuncId) -> bool {
        let in_insts = self.index.insts(id).flat_map(|(_, inst)| &inst.args);
        let in_ends = self.index.terminators(id).flat_map(|(_, end)| {
            end.operands().iter().chain(end.targets().flat_map(|target| &target.args))
        });
        let used: FxHashSet<&Value> = in_insts.chain(in_ends).collect();
        self.program.functions[id].params().iter().skip(1).any(|param| !used.contains(param))
    }

    /// The blocks of the user's code that every call of a function passes, if it returns.
    fn certain_blocks(&self, id: FuncId) -> FxHashSet<(FuncId, Block)> {
        let (mut certain, mut seen, mut pending) =
            (FxHashSet::default(), FxHashSet::default(), vec![id]);
        while let Some(id) = pending.pop() {
            if !self.is_users(id) || !seen.insert(id) {
                continue;
            }
            let dominators = self.program.functions[id].dominators();
            let ends =
                self.index.terminators(id).filter(|it| matches!(it.1, Terminator::Return(_)));
            let ends: Vec<Block> = ends.map(|(at, _)| at.block).collect();
            for (at, inst) in self.index.insts(id) {
                if ends.iter().all(|&end| dominators.dominates(at.block, end)) {
                    certain.insert((id, at.block));
                    pending.extend(if let Op::Call(callee) = inst.op {
                        Some(callee)
                    } else {
                        None
                    });
                }
            }
        }
        certain
    }

    /// The verdict on each instruction of the user's that a call of the function can reach.
    fn verdicts(&self, id: FuncId) -> Vec<(At, Verdict)> {
        let mut verdicts = Vec::new();
        for function in self.index.reached(id, |callee| self.is_users(callee)) {
            for (at, inst) in self.index.insts(function) {
                if !matches!(inst.op, Op::Call(_) | Op::CallIndirect(_)) {
                    verdicts.push((at, self.verdict_of_op(at)));
                }
                for &callee in self.index.callees(inst).iter().filter(|&&it| !self.is_users(it)) {
                    verdicts.push((at, self.verdict_of_library(at, callee)));
                }
            }
        }
        verdicts
    }

    fn verdict_of_op(&self, at: At) -> Verdict {
        let inst = self.index.inst(at);
        let container =
            |position: usize, how| self.verdict_of_container(at.function, inst.args[position], how);
        match inst.op {
            Op::GetField(field) if self.is_users_field(field) && !self.never_changes(field) => {
                let changes = Verdict::Reads(MutableState::Field(field));
                if container(0, ContainerUse::Writes) == Verdict::Pure {
                    Verdict::Pure
                } else {
                    changes
                }
            }
            Op::GetField(field)
                if self.is_users_field(field) || self.is_declared_immutable(field) =>
            {
                Verdict::Pure
            }
            Op::SetField(_)
                if self.initializes(at)
                    && self.program.functions[at.function].hints.constructor =>
            {
                Verdict::Pure
            }
            Op::SetField(field) if container(0, ContainerUse::Writes) != Verdict::Pure => {
                Verdict::Writes(MutableState::Field(field))
            }
            Op::GetField(_) | Op::GetItem(_) => container(0, ContainerUse::Reads),
            Op::SetField(_) | Op::SetItem(_) => container(0, ContainerUse::Writes),
            Op::CopyItems(_) => {
                container(0, ContainerUse::Reads).max(container(1, ContainerUse::Writes))
            }
            Op::GetFrozenItem(_) | Op::Check(_) | Op::New(_) | Op::NewArray(_) | Op::Promote => {
                Verdict::Pure
            }
            op if op.purity() == Purity::Pure && op != Op::WeAreJitted => Verdict::Pure,
            _ => Verdict::Unproved,
        }
    }

    /// The verdict on reading or on writing the contents of `container`.
    fn verdict_of_container(&self, id: FuncId, container: Value, how: ContainerUse) -> Verdict {
        let of_source = |(source, _)| {
            let at = match source {
                ValueSource::Result(at) if self.is_new(at, MAX_CALLS) => return Verdict::Pure,
                ValueSource::Result(at) => at,
                ValueSource::Constant(1..) if how == ContainerUse::Writes => {
                    return Verdict::Writes(MutableState::PrebuiltObject);
                }
                _ => return Verdict::Unproved,
            };
            let Op::GetField(field) = self.index.inst(at).op else { return Verdict::Unproved };
            let data = &self.program.fields[field];
            if self.program.layouts[data.owner].kind == LayoutKind::List {
                // A list's array is a part of the list.
                self.verdict_of_container(id, self.index.inst(at).args[0], how)
            } else if !self.is_users_field(field) {
                Verdict::Unproved
            } else if how == ContainerUse::Writes {
                Verdict::Writes(MutableState::Contents(field))
            } else if data.frozen_items || self.is_frozen(field) {
                Verdict::Pure
            } else if self.writes_through(field).next().is_some() {
                Verdict::Reads(MutableState::Contents(field))
            } else {
                Verdict::Unproved
            }
        };
        self.index
            .sources(id, container)
            .into_iter()
            .map(of_source)
            .max()
            .unwrap_or(Verdict::Unproved)
    }

    fn verdict_of_library(&self, at: At, callee: FuncId) -> Verdict {
        let effects = &self.effects.functions[callee];
        let reached = || self.index.reached(callee, |it| !self.program.functions[it].hints.raw);
        let proved = |holds| if holds { Verdict::Pure } else { Verdict::Unproved };
        let args = self.index.inst(at).args.iter().enumerate();
        let containers = args.filter_map(|(position, &arg)| {
            Some(self.verdict_of_container(at.function, arg, self.library_use(callee, position)?))
        });
        if let Some(verdict) = containers.max() {
            // An `r_dict` or an `__eq__` calls back into the program, and a list of lists compares
            // the contents of its items.
            let reads_further = |&inner: &FuncId| {
                self.is_users(inner)
                    || self.container_operation(inner).is_some_and(|it| it.is_equality)
            };
            let mut touched = effects.fields_read.ones().chain(effects.fields_written.ones());
            let is_shallow = !touched.any(|field| self.is_users_field(FieldId::new(field)))
                && !reached()[1..].iter().any(reads_further);
            return verdict.max(proved(is_shallow));
        }
        let asks_the_host = |function| {
            self.index
                .insts(function)
                .any(|(_, it)| matches!(it.op, Op::Host(it) if touches_the_world(it)))
        };
        if effects.external && reached().into_iter().any(asks_the_host) {
            return Verdict::Writes(MutableState::World(callee));
        }
        let mut arrays = effects.items_read.ones().chain(effects.items_written.ones());
        let is_text = |array| {
            matches!(
                self.program.layouts[LayoutId::new(array)].kind,
                LayoutKind::Str | LayoutKind::Unicode
            )
        };
        let is_plain = !effects.external
            && effects.fields_written.is_clear()
            && effects
                .fields_read
                .ones()
                .all(|field| self.is_declared_immutable(FieldId::new(field)))
            && arrays.all(is_text);
        proved(is_plain || self.program.functions[callee].hints.elidable)
    }
}

//! Proves that only one field holds a list or a dict, and that nothing writes to it there.

use kindling_ir::{FieldId, FuncId, Op, Terminator, Type, Value};
use rustc_hash::FxHashSet;

use super::{MAX_CALLS, Proofs, ValueSource};
use crate::construction::At;

/// What an instruction does with a list or a dict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ContainerUse {
    Reads,
    Writes,
    Returns,
    Stores(FieldId),
    /// Anything else, after which other code may hold it.
    Leaks,
}

impl Proofs<'_> {
    /// Whether the container in a field is filled before it is stored, and only read from then on.
    pub fn is_frozen(&self, field: FieldId) -> bool {
        if let Some(&known) = self.frozen_fields.borrow().get(&field) {
            return known;
        }
        let is_frozen =
            self.uses_through(field).all(|it| it == ContainerUse::Reads) && self.owns(field, true);
        self.frozen_fields.borrow_mut().insert(field, is_frozen);
        is_frozen
    }

    /// Whether the container in a field is reached in no other way.
    pub fn is_private(&self, field: FieldId) -> bool {
        self.uses_through(field).all(|it| matches!(it, ContainerUse::Reads | ContainerUse::Writes))
            && self.owns(field, false)
    }

    /// What a function of the library does with the container at a position of its arguments.
    pub(super) fn library_use(&self, callee: FuncId, position: usize) -> Option<ContainerUse> {
        let operation = self.container_operation(callee)?;
        let writes = operation.writes.contains(&position).then_some(ContainerUse::Writes);
        writes.or(operation.reads.contains(&position).then_some(ContainerUse::Reads))
    }

    fn uses_through(&self, field: FieldId) -> impl Iterator<Item = ContainerUse> {
        self.placed_uses(field).map(|it| it.1)
    }

    /// The instructions that write to the container after loading it from this field.
    pub fn writes_through(&self, field: FieldId) -> impl Iterator<Item = At> {
        self.placed_uses(field).filter(|it| it.1 == ContainerUse::Writes).map(|it| it.0)
    }

    fn placed_uses(&self, field: FieldId) -> impl Iterator<Item = (At, ContainerUse)> {
        let loaded = self.index.loads[field]
            .iter()
            .filter_map(|&at| Some((at.function, self.index.inst(at).result?)));
        loaded.flat_map(|(function, value)| self.uses(function, value, MAX_CALLS))
    }

    /// Whether each store into the field hands over a container that nothing else keeps. With
    /// `lets_read`, the code that made it may go on reading it.
    fn owns(&self, field: FieldId, lets_read: bool) -> bool {
        let is_given = |&store: &At| {
            self.is_given(store, self.index.inst(store).args[1], field, lets_read, MAX_CALLS)
        };
        !self.index.has_prebuilt_instance(self.program.fields[field].owner)
            && self.index.stores[field].iter().all(is_given)
    }

    /// Whether `value` is a new container that is given up at `handover`: the store into the field,
    /// or a call that leads to that store.
    fn is_given(
        &self,
        handover: At,
        value: Value,
        field: FieldId,
        lets_read: bool,
        fuel: u32,
    ) -> bool {
        self.index.sources(handover.function, value).into_iter().all(|(source, value)| {
            let is_kept_apart = || {
                self.uses(handover.function, value, MAX_CALLS).into_iter().all(|(at, how)| {
                    let is_after = self.index.can_precede(handover, at);
                    match how {
                        ContainerUse::Stores(into) => {
                            into == field && at == handover && (lets_read || !is_after)
                        }
                        ContainerUse::Reads => lets_read || !is_after,
                        ContainerUse::Writes => !is_after,
                        ContainerUse::Returns | ContainerUse::Leaks => false,
                    }
                })
            };
            match source {
                ValueSource::Constant(bits) => bits == 0,
                ValueSource::Caught => false,
                ValueSource::Result(at) => self.is_new(at, fuel) && is_kept_apart(),
                ValueSource::Param(position) => {
                    let Some(callers) = self.index.callers(handover.function).filter(|_| fuel > 0)
                    else {
                        return false;
                    };
                    let passes = |&call: &At| {
                        self.is_given(
                            call,
                            self.index.inst(call).args[position],
                            field,
                            lets_read,
                            fuel - 1,
                        )
                    };
                    is_kept_apart() && callers.iter().all(passes)
                }
            }
        })
    }

    /// Whether an instruction gives an object that nothing else holds.
    pub(super) fn is_new(&self, at: At, fuel: u32) -> bool {
        let callee = match self.index.inst(at).op {
            Op::Call(callee) if self.is_users(callee) && fuel > 0 => callee,
            Op::Call(callee) => {
                return self.container_operation(callee).is_some_and(|it| it.gives_new);
            }
            op => return matches!(op, Op::New(_) | Op::NewArray(_)),
        };
        let results = self.index.terminators(callee).filter_map(|(_, end)| match *end {
            Terminator::Return(value) => value,
            _ => None,
        });
        results.flat_map(|value| self.index.sources(callee, value)).all(|(source, value)| {
            let stays = |(_, how): (At, ContainerUse)| {
                matches!(how, ContainerUse::Reads | ContainerUse::Writes | ContainerUse::Returns)
            };
            matches!(source, ValueSource::Result(at) if self.is_new(at, fuel - 1))
                && self.uses(callee, value, MAX_CALLS).into_iter().all(stays)
        })
    }

    /// All that a function and its callees do with a container, or with an array inside it.
    fn uses(&self, id: FuncId, container: Value, fuel: u32) -> Vec<(At, ContainerUse)> {
        let function = &self.program.functions[id];
        let mut flows = self.index.passings(id);
        flows.extend(self.index.insts(id).filter_map(|(_, inst)| {
            let inner = inst.result.filter(|&it| function.ty(it) == Type::Ref)?;
            matches!(inst.op, Op::GetField(_)).then(|| (inner, Some(inst.args[0])))
        }));
        let (mut aliases, mut pending) = (FxHashSet::from_iter([container]), vec![container]);
        while let Some(alias) = pending.pop() {
            let further = flows.iter().filter(|(_, from)| *from == Some(alias)).map(|it| it.0);
            pending.extend(further.filter(|&it| aliases.insert(it)));
        }
        let mut uses = Vec::new();
        for (at, end) in self
            .index
            .terminators(id)
            .filter(|it| it.1.operands().iter().any(|it| aliases.contains(it)))
        {
            uses.push((
                at,
                if matches!(end, Terminator::Return(_)) {
                    ContainerUse::Returns
                } else {
                    ContainerUse::Leaks
                },
            ));
        }
        for (at, inst) in self.index.insts(id) {
            let positions: Vec<_> =
                (0..inst.args.len()).filter(|&it| aliases.contains(&inst.args[it])).collect();
            for &position in &positions {
                let is_null = |&arg: &Value| function.as_const(arg).is_some_and(|it| it.bits == 0);
                let how = match (inst.op, position) {
                    (Op::Prim(_), _) if inst.args.iter().any(is_null) => ContainerUse::Reads,
                    (Op::GetField(_) | Op::GetItem(_) | Op::GetFrozenItem(_) | Op::Length, _) => {
                        ContainerUse::Reads
                    }
                    (Op::CopyItems(_), 0) | (Op::IsConstant | Op::IsVirtual, _) => {
                        ContainerUse::Reads
                    }
                    (Op::SetField(_) | Op::SetItem(_), 0) | (Op::CopyItems(_), 1) => {
                        ContainerUse::Writes
                    }
                    (Op::SetField(field), _) => ContainerUse::Stores(field),
                    (Op::Call(callee), _) if !self.is_users(callee) => {
                        self.library_use(callee, position).unwrap_or(ContainerUse::Leaks)
                    }
                    (Op::Call(callee), _) if fuel > 0 && positions.len() == 1 => {
                        let param = self.program.functions[callee].params()[position];
                        let inner = self.uses(callee, param, fuel - 1).into_iter();
                        uses.extend(inner.map(|(_, how)| {
                            (
                                at,
                                if how == ContainerUse::Returns {
                                    ContainerUse::Leaks
                                } else {
                                    how
                                },
                            )
                        }));
                        continue;
                    }
                    _ => ContainerUse::Leaks,
                };
                uses.push((at, how));
            }
        }
        uses
    }
}

//! Proves that only one field holds a list or a dict, and that nothing writes to it there.
//!
//! The library's functions on containers are known by name, since inside they do what no proof
//! here could follow, such as indexing a dict at its first lookup. One that is not listed is taken
//! to keep its arguments.

use kindling_ir::{FieldId, FuncId, Op, Terminator, Type, Value};
use kindling_source::Span;
use rustc_hash::FxHashSet;

use crate::facts::{At, Facts, MAX_CALLS, Root};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Reads,
    Writes,
    Returns,
    Stores(FieldId),
    Leaks,
}

/// What a function of the library does to the container at a position of its arguments.
pub fn library_use(name: &str, position: usize) -> Option<Use> {
    let (module, name) = name.split_once('.')?;
    match (module, name, position) {
        (
            "dicts",
            "key_at" | "value_at" | "next_entry" | "contains" | "getitem" | "get" | "copy",
            0,
        )
        | ("dicts", "update", 1)
        | ("lists", "contains" | "index" | "count" | "eq", 0)
        | ("lists", "eq" | "slice" | "concat" | "repeat" | "extend", 1)
        | ("lists", "concat", 2) => Some(Use::Reads),
        ("dicts", "setitem" | "setdefault" | "delitem" | "pop" | "pop_default" | "popitem", 0)
        | ("dicts", "clear" | "update", 0)
        | (
            "lists",
            "append" | "insert" | "extend" | "pop_last" | "pop" | "reverse" | "remove",
            0,
        )
        | ("lists", "set_slice" | "del_slice", 0) => Some(Use::Writes),
        _ => None,
    }
}

fn makes_a_container(name: &str) -> bool {
    let makers = ["slice", "concat", "repeat", "filled", "from_text", "from_range"];
    name == "dicts.copy" || name.strip_prefix("lists.").is_some_and(|name| makers.contains(&name))
}

impl Facts<'_> {
    /// Whether the container in a field is filled before it is stored, and only read from then on.
    pub fn is_frozen(&self, field: FieldId) -> bool {
        if let Some(&known) = self.frozen_fields.borrow().get(&field) {
            return known;
        }
        let is_frozen =
            self.uses_through(field).all(|it| it == Use::Reads) && self.owns(field, true);
        self.frozen_fields.borrow_mut().insert(field, is_frozen);
        is_frozen
    }

    /// Whether the container in a field is reached in no other way.
    pub fn is_private(&self, field: FieldId) -> bool {
        self.uses_through(field).all(|it| matches!(it, Use::Reads | Use::Writes))
            && self.owns(field, false)
    }

    pub fn uses_through(&self, field: FieldId) -> impl Iterator<Item = Use> {
        self.placed_uses(field).map(|it| it.1)
    }

    pub fn writes_through(&self, field: FieldId) -> impl Iterator<Item = Span> {
        self.placed_uses(field).filter(|it| it.1 == Use::Writes).map(|it| self.span(it.0))
    }

    fn placed_uses(&self, field: FieldId) -> impl Iterator<Item = (At, Use)> {
        let loaded =
            self.loads[field].iter().filter_map(|&at| Some((at.function, self.inst(at).result?)));
        loaded.flat_map(|(function, value)| self.uses(function, value, MAX_CALLS))
    }

    fn owns(&self, field: FieldId, lets_read: bool) -> bool {
        let is_given = |&store: &At| {
            self.is_given(store, self.inst(store).args[1], field, lets_read, MAX_CALLS)
        };
        !self.has_prebuilt_instance(self.program.fields[field].owner)
            && self.stores[field].iter().all(is_given)
    }

    /// Whether a container is new, and is given up at `gift`, which takes it toward the field.
    fn is_given(&self, gift: At, value: Value, field: FieldId, lets_read: bool, fuel: u32) -> bool {
        self.roots(gift.function, value).into_iter().all(|(root, value)| {
            let is_kept_apart = || {
                self.uses(gift.function, value, MAX_CALLS).into_iter().all(|(at, how)| {
                    let is_after = self.before(at, None)(gift);
                    match how {
                        Use::Stores(into) => {
                            into == field && at == gift && (lets_read || !is_after)
                        }
                        Use::Reads => lets_read || !is_after,
                        Use::Writes => !is_after,
                        Use::Returns | Use::Leaks => false,
                    }
                })
            };
            match root {
                Root::Constant(bits) => bits == 0,
                Root::Caught => false,
                Root::Result(at) => self.is_new(at, fuel) && is_kept_apart(),
                Root::Param(position) => {
                    let Some(callers) = self.callers(gift.function).filter(|_| fuel > 0) else {
                        return false;
                    };
                    let passes = |&call: &At| {
                        self.is_given(
                            call,
                            self.inst(call).args[position],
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
    pub fn is_new(&self, at: At, fuel: u32) -> bool {
        let callee = match self.inst(at).op {
            Op::Call(callee) if self.is_own(callee) && fuel > 0 => callee,
            Op::Call(callee) => {
                return !self.is_own(callee) && makes_a_container(self.name(callee));
            }
            op => return matches!(op, Op::New(_) | Op::NewArray(_)),
        };
        let results = self.terminators(callee).filter_map(|(_, end)| match *end {
            Terminator::Return(value) => value,
            _ => None,
        });
        results.flat_map(|value| self.roots(callee, value)).all(|(root, value)| {
            let stays =
                |(_, how): (At, Use)| matches!(how, Use::Reads | Use::Writes | Use::Returns);
            matches!(root, Root::Result(at) if self.is_new(at, fuel - 1))
                && self.uses(callee, value, MAX_CALLS).into_iter().all(stays)
        })
    }

    /// All that a function and its callees do with a container, or with an array inside it.
    fn uses(&self, id: FuncId, container: Value, fuel: u32) -> Vec<(At, Use)> {
        let function = &self.program.functions[id];
        let mut flows = self.passings(id);
        flows.extend(self.insts(id).filter_map(|(_, inst)| {
            let inner = inst.result.filter(|&it| function.ty(it) == Type::Ref)?;
            matches!(inst.op, Op::GetField(_)).then(|| (inner, Some(inst.args[0])))
        }));
        let (mut names, mut pending) = (FxHashSet::from_iter([container]), vec![container]);
        while let Some(name) = pending.pop() {
            let further = flows.iter().filter(|(_, from)| *from == Some(name)).map(|it| it.0);
            pending.extend(further.filter(|&it| names.insert(it)));
        }
        let mut uses = Vec::new();
        for (at, end) in
            self.terminators(id).filter(|it| it.1.operands().iter().any(|it| names.contains(it)))
        {
            uses.push((
                at,
                if matches!(end, Terminator::Return(_)) { Use::Returns } else { Use::Leaks },
            ));
        }
        for (at, inst) in self.insts(id) {
            let positions: Vec<_> =
                (0..inst.args.len()).filter(|&it| names.contains(&inst.args[it])).collect();
            for &position in &positions {
                let is_null = |&arg: &Value| function.as_const(arg).is_some_and(|it| it.bits == 0);
                let how = match (inst.op, position) {
                    (Op::Prim(_), _) if inst.args.iter().any(is_null) => Use::Reads,
                    (Op::GetField(_) | Op::GetItem(_) | Op::GetFrozenItem(_) | Op::Length, _) => {
                        Use::Reads
                    }
                    (Op::CopyItems(_), 0) | (Op::IsConstant | Op::IsVirtual, _) => Use::Reads,
                    (Op::SetField(_) | Op::SetItem(_), 0) | (Op::CopyItems(_), 1) => Use::Writes,
                    (Op::SetField(field), _) => Use::Stores(field),
                    (Op::Call(callee), _) if !self.is_own(callee) => {
                        library_use(self.name(callee), position).unwrap_or(Use::Leaks)
                    }
                    (Op::Call(callee), _) if fuel > 0 && positions.len() == 1 => {
                        let param = self.program.functions[callee].params()[position];
                        let inner = self.uses(callee, param, fuel - 1).into_iter();
                        uses.extend(inner.map(|(_, how)| {
                            (at, if how == Use::Returns { Use::Leaks } else { how })
                        }));
                        continue;
                    }
                    _ => Use::Leaks,
                };
                uses.push((at, how));
            }
        }
        uses
    }
}

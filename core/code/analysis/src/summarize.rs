//! Works out the effects of one component of the call graph.
//!
//! Its members reach one another, so they share every effect but `raises`, which a `try` can stop.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use kindling_ir::{
    CallGraph, Callee, Cfg, FieldId, Function, LayoutId, Op, Program, Service, Terminator,
};

use crate::{Effects, ProgramEffects, Raises};

pub fn component(
    known: &mut ProgramEffects,
    program: &Program,
    graph: &CallGraph,
    members: &[Callee],
) {
    for &member in members {
        *known.of_callee_mut(member) = Effects::default();
    }
    let mut summary =
        Summary { program, known, effects: Effects::default(), fills: Fills::default() };
    // Pairs of a member and a callee whose exceptions it lets through.
    let mut uncaught = Vec::new();
    let own: Vec<Raises> = members.iter().map(|&m| summary.member(m, &mut uncaught)).collect();
    let Summary { mut effects, fills, .. } = summary;
    // Compiled code can only come to know of a new object if the function runs some.
    effects.forces |= fills.virtualizable && effects.enters_portal;
    effects.invalidates |= fills.quasi_immutable && effects.enters_portal;
    effects.recursive = graph.is_recursive(members[0]);

    let &Effects { collects, recursive, .. } = &effects;
    let least = if recursive { Raises::OnExhaustion } else { Raises::Never };
    let copies = std::iter::repeat_n(effects, members.len());
    for ((&member, own), effects) in members.iter().zip(own).zip(copies) {
        *known.of_callee_mut(member) = match member {
            Callee::Direct(id) if program.functions[id].hints.raw => {
                Effects { collects, recursive, ..Effects::default() }
            }
            Callee::Direct(_) => Effects { raises: own.max(least), ..effects },
            Callee::Indirect(_) => Effects { raises: own, ..effects },
        };
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(member, callee) in &uncaught {
            let raises = known.of_callee(callee).raises;
            if raises > known.of_callee(member).raises {
                known.of_callee_mut(member).raises = raises;
                changed = recursive;
            }
        }
    }
}

/// The kinds of fields that are touched in objects which the function has allocated itself.
#[derive(Default)]
struct Fills {
    virtualizable: bool,
    quasi_immutable: bool,
}

struct Summary<'a> {
    program: &'a Program,
    known: &'a ProgramEffects,
    effects: Effects,
    fills: Fills,
}

impl Summary<'_> {
    /// Gives what the member raises without the help of a callee.
    fn member(&mut self, member: Callee, uncaught: &mut Vec<(Callee, Callee)>) -> Raises {
        match member {
            Callee::Direct(id) if self.program.functions[id].hints.raw => {
                self.raw_function(&self.program.functions[id]);
                Raises::Never
            }
            Callee::Direct(id) => {
                self.function(&self.program.functions[id], |callee| uncaught.push((member, callee)))
            }
            Callee::Indirect(id) => {
                let callees = &self.program.callees[id];
                for callee in callees.functions.iter().copied().map(Callee::Direct) {
                    self.call(callee);
                    uncaught.push((member, callee));
                }
                self.effects.collects |= callees.reaches_traces;
                self.effects.enters_portal |= callees.reaches_traces;
                if callees.reaches_traces { Raises::Anything } else { Raises::Never }
            }
        }
    }

    fn raw_function(&mut self, function: &Function) {
        self.effects.collects |= function.hints.collects;
        for block in Cfg::reachable(function) {
            let block = &function.blocks[block];
            let tail = Callee::of_terminator(&block.terminator);
            self.effects.collects |= tail.is_some_and(|tail| self.known.of_callee(tail).collects)
                || block.insts.iter().any(|&inst| self.known.collects(function.insts[inst].op));
        }
    }

    fn function(&mut self, function: &Function, mut uncaught: impl FnMut(Callee)) -> Raises {
        let mut raises =
            if function.may_be_outlined() { Raises::OnExhaustion } else { Raises::Never };
        let mut fresh = FixedBitSet::new();
        self.effects.collects |= function.hints.collects || function.may_be_outlined();
        for block in Cfg::reachable(function) {
            let block = &function.blocks[block];
            let catches = matches!(block.terminator, Terminator::Try { .. });
            for (index, &inst) in block.insts.iter().enumerate() {
                let inst = &function.insts[inst];
                let escapes = !catches || index + 1 < block.insts.len();
                if let Some(callee) = Callee::of_op(inst.op) {
                    self.call(callee);
                    if escapes {
                        uncaught(callee);
                    }
                    continue;
                }
                if escapes {
                    raises = raises.max(self.known.raises(inst.op));
                }
                if let (Op::New(_) | Op::NewArray(_), Some(object)) = (inst.op, inst.result) {
                    fresh.grow_and_insert(object.index());
                }
                self.op(inst.op, |position| fresh.contains(inst.args[position].index()));
            }
            if let Some(callee) = Callee::of_terminator(&block.terminator) {
                self.call(callee);
                uncaught(callee);
            } else if let Terminator::Raise(_) = block.terminator {
                raises = Raises::Anything;
            }
        }
        raises
    }

    fn op(&mut self, op: Op, is_fresh: impl Fn(usize) -> bool) {
        self.effects.collects |= self.known.collects(op);
        match self.program.invalidated_by(op) {
            Some((_, object)) if is_fresh(object) => self.fills.quasi_immutable = true,
            Some(_) => self.effects.invalidates = true,
            None => {}
        }
        match op {
            Op::GetField(field) => self.field(field, is_fresh(0), false),
            Op::SetField(field) => self.field(field, is_fresh(0), true),
            Op::GetItem(array) | Op::GetFrozenItem(array) => {
                self.effects.items_read.grow_and_insert(array.index());
            }
            Op::SetItem(array) if !is_fresh(0) => {
                self.effects.items_written.grow_and_insert(array.index());
            }
            Op::CopyItems(array) => {
                self.read_any_like(array);
                if !is_fresh(1) {
                    self.effects.items_written.grow_and_insert(array.index());
                }
            }
            Op::RawStore(..) | Op::RawCopy | Op::RawFill | Op::MemoryGrow | Op::Finalize => {
                self.effects.external = true;
            }
            Op::Vector(vector) => self.effects.external |= vector.writes(),
            Op::Host(service) => {
                self.effects.external |= !service.is_pure();
                self.effects.forces |= service == Service::JitForce;
                self.effects.invalidates |= service == Service::JitInvalidate;
                self.effects.enters_portal |= matches!(service, Service::JitHot | Service::JitExit);
            }
            Op::MergePoint(_) => self.effects.enters_portal = true,
            Op::ForceVirtualizable(_) => self.effects.forces = true,
            _ => {}
        }
    }

    fn field(&mut self, id: FieldId, is_fresh: bool, writes: bool) {
        let field = &self.program.fields[id];
        if !writes {
            self.effects.fields_read.grow_and_insert(id.index());
        } else if !is_fresh {
            self.effects.fields_written.grow_and_insert(id.index());
        }
        if is_fresh {
            self.fills.virtualizable |= field.virtualizable;
        } else {
            self.effects.forces |= field.virtualizable;
        }
    }

    /// The source of a copy may be any array with the same storage.
    fn read_any_like(&mut self, array: LayoutId) {
        let storage = self.program.items(array).storage;
        for (id, layout) in &self.program.layouts {
            if layout.items.is_some_and(|items| items.storage == storage) {
                self.effects.items_read.grow_and_insert(id.index());
            }
        }
    }

    fn call(&mut self, callee: Callee) {
        let (effects, callee) = (&mut self.effects, self.known.of_callee(callee));
        effects.fields_read.union_with(&callee.fields_read);
        effects.fields_written.union_with(&callee.fields_written);
        effects.items_read.union_with(&callee.items_read);
        effects.items_written.union_with(&callee.items_written);
        effects.collects |= callee.collects;
        effects.forces |= callee.forces;
        effects.invalidates |= callee.invalidates;
        effects.external |= callee.external;
        effects.enters_portal |= callee.enters_portal;
    }
}

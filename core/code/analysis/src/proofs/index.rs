//! An index of the program for the proofs: who calls, who loads, who stores, and where a value is from.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::{
    CallGraph, Cfg, FieldId, FuncId, InstData, LayoutId, Op, Program, Storage, Terminator, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::construction::At;

/// Where a value can come from, through any number of block parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueSource {
    Constant(u64),
    /// The function's parameter at this position.
    Param(usize),
    Result(At),
    /// An exception that was caught.
    Caught,
}

/// Covers the reachable functions only.
pub struct ProgramIndex<'a> {
    program: &'a Program,
    /// Callees come before their callers.
    pub functions: Vec<FuncId>,
    pub loads: SecondaryMap<FieldId, Vec<At>>,
    pub stores: SecondaryMap<FieldId, Vec<At>>,
    cfgs: FxHashMap<FuncId, Rc<Cfg>>,
    calls: SecondaryMap<FuncId, Vec<At>>,
    /// The functions that something other than a direct call can reach.
    exposed: FxHashSet<FuncId>,
}

impl<'a> ProgramIndex<'a> {
    pub(super) fn new(program: &'a Program, graph: &CallGraph) -> ProgramIndex<'a> {
        let pointees =
            program.callees.values().flat_map(|callees| callees.functions.iter().copied());
        let mut index = ProgramIndex {
            program,
            functions: graph.bottom_up().collect(),
            loads: SecondaryMap::new(),
            stores: SecondaryMap::new(),
            cfgs: graph.bottom_up().map(|id| (id, program.functions[id].cfg())).collect(),
            calls: SecondaryMap::new(),
            exposed: kindling_ir::roots(program).chain(pointees).collect(),
        };
        for id in graph.bottom_up() {
            for (at, inst) in index.insts(id).collect::<Vec<_>>() {
                match inst.op {
                    Op::GetField(field) => index.loads[field].push(at),
                    Op::SetField(field) => index.stores[field].push(at),
                    Op::Call(callee) => index.calls[callee].push(at),
                    op => index.exposed.extend(op.callee()),
                }
            }
        }
        index
    }

    /// The functions that an instruction may call.
    pub(super) fn callees(&self, inst: &'a InstData) -> &'a [FuncId] {
        match &inst.op {
            Op::Call(callee) => std::slice::from_ref(callee),
            Op::CallIndirect(callees) => &self.program.callees[*callees].functions,
            _ => &[],
        }
    }

    /// `id` first, and then all that it calls through functions for which `enters` holds.
    pub(super) fn reached(&self, id: FuncId, enters: impl Fn(FuncId) -> bool) -> Vec<FuncId> {
        let (mut reached, mut seen, mut next) = (vec![id], FxHashSet::from_iter([id]), 0);
        while let Some(&caller) = reached.get(next) {
            let callees = self.insts(caller).flat_map(|(_, inst)| self.callees(inst));
            reached.extend(callees.filter(|&&callee| enters(callee) && seen.insert(callee)));
            next += 1;
        }
        reached
    }

    pub(super) fn cfg(&self, id: FuncId) -> &Cfg {
        &self.cfgs[&id]
    }

    pub fn insts(&self, id: FuncId) -> impl Iterator<Item = (At, &'a InstData)> {
        let function = &self.program.functions[id];
        self.cfg(id).order.iter().flat_map(move |&block| {
            let insts = function.blocks[block].insts.iter().enumerate();
            insts.map(move |(index, &inst)| {
                (At { function: id, block, index }, &function.insts[inst])
            })
        })
    }

    pub fn terminators(&self, id: FuncId) -> impl Iterator<Item = (At, &'a Terminator)> {
        let blocks = &self.program.functions[id].blocks;
        self.cfg(id).order.iter().map(move |&block| {
            (
                At { function: id, block, index: blocks[block].insts.len() },
                &blocks[block].terminator,
            )
        })
    }

    pub fn inst(&self, at: At) -> &'a InstData {
        let function = &self.program.functions[at.function];
        &function.insts[function.blocks[at.block].insts[at.index]]
    }

    /// The calls of a function. None if something other than a direct call can reach it.
    pub(super) fn callers(&self, id: FuncId) -> Option<&[At]> {
        (!self.exposed.contains(&id)).then(|| &self.calls[id][..])
    }

    pub(super) fn has_prebuilt_instance(&self, class: LayoutId) -> bool {
        let image = &self.program.image;
        let mut classes =
            image.objects.iter().filter_map(|&object| image.read(object, Storage::Half));
        classes.any(|bits| self.is_subclass(LayoutId::from_u32(bits as u32), class))
    }

    /// Each block parameter with each value that is passed for it. None stands for a caught
    /// exception.
    pub(super) fn passings(&self, id: FuncId) -> Vec<(Value, Option<Value>)> {
        let (blocks, mut passings) = (&self.program.functions[id].blocks, Vec::new());
        for target in self.terminators(id).flat_map(|(_, terminator)| terminator.targets()) {
            let args = target.args.iter().rev().copied().map(Some).chain([None]);
            passings.extend(blocks[target.block].params.iter().rev().copied().zip(args));
        }
        passings
    }

    /// Each source of a value, with the value that it defines.
    pub fn sources(&self, id: FuncId, value: Value) -> Vec<(ValueSource, Value)> {
        let (function, passings) = (&self.program.functions[id], self.passings(id));
        let (mut sources, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            } else if let Some(constant) = function.as_const(value) {
                sources.push((ValueSource::Constant(constant.bits), value));
            } else if let Some(position) = function.params().iter().position(|&it| it == value) {
                sources.push((ValueSource::Param(position), value));
            } else if let Some((at, _)) = self.insts(id).find(|(_, it)| it.result == Some(value)) {
                sources.push((ValueSource::Result(at), value));
            }
            for (_, passed) in passings.iter().filter(|(param, _)| *param == value) {
                pending.extend(*passed);
                sources.extend(passed.is_none().then_some((ValueSource::Caught, value)));
            }
        }
        sources
    }

    /// Whether `first` can run before `last` in one call of their function.
    pub(super) fn can_precede(&self, first: At, last: At) -> bool {
        let (cfg, mut earlier) = (self.cfg(last.function), FxHashSet::default());
        let mut pending = vec![last.block];
        while let Some(block) = pending.pop() {
            pending.extend(cfg.predecessors(block).iter().filter(|&&it| earlier.insert(it)));
        }
        earlier.contains(&first.block) || first.block == last.block && first.index < last.index
    }

    pub fn is_subclass(&self, class: LayoutId, base: LayoutId) -> bool {
        (base..=self.program.layouts[base].last_subclass).contains(&class)
    }
}

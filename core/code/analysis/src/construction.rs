//! Proves that a store is part of constructing its object: nothing can have read the place before.
//!
//! The proof walks back from the store to the allocation, and on into the callers if the object is a
//! parameter. It fails if the place is read on the way, or if the object is let out while any
//! object's place of that kind is read.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_ir::{
    Block, CallGraph, Callee, CalleesId, Cfg, FuncId, InstData, Op, Place, Program, Terminator,
    Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ProgramEffects;

/// A proof gives up after this many instructions walked back, or this many callers walked out to.
const MAX_STEPS: usize = 5000;
const MAX_CALLS: u32 = 12;

/// The position of an instruction. The index past a block's last one stands for its terminator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct At {
    pub function: FuncId,
    pub block: Block,
    pub index: usize,
}

/// What has happened on the way to a store.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Exposure {
    /// Other code may have the object.
    is_shared: bool,
    /// The stored-to place has been read, in this object or another.
    is_read: bool,
}

impl Exposure {
    const TOTAL: Exposure = Exposure { is_shared: true, is_read: true };

    fn add(&mut self, other: Exposure) {
        self.is_shared |= other.is_shared;
        self.is_read |= other.is_read;
    }
}

/// The control flow of a function, and where it defines each value.
struct Index {
    cfg: Rc<Cfg>,
    definitions: FxHashMap<Value, At>,
}

pub struct Construction<'p> {
    program: &'p Program,
    effects: Rc<ProgramEffects>,
    direct_calls: SecondaryMap<FuncId, Vec<At>>,
    indirect_calls: SecondaryMap<CalleesId, Vec<At>>,
    sets: SecondaryMap<FuncId, Vec<CalleesId>>,
    /// The functions that something other than an instruction calls.
    entries: FxHashSet<FuncId>,
    indexes: FxHashMap<FuncId, Rc<Index>>,
    // The three caches hold the worst answer while the true one is worked out, which ends
    // recursion.
    on_entry: FxHashMap<(FuncId, usize, Place), Exposure>,
    on_return: FxHashMap<(FuncId, Place), Exposure>,
    is_private: FxHashMap<(FuncId, usize, Place), bool>,
    depth: u32,
}

impl<'p> Construction<'p> {
    /// The program has been tidied, so an object passes through no needless block parameter.
    pub fn new(program: &'p Program, graph: &CallGraph, effects: Rc<ProgramEffects>) -> Self {
        let (direct_calls, indirect_calls, sets, indexes, depth) = Default::default();
        let (on_entry, on_return, is_private) = Default::default();
        let entries = kindling_ir::entries(program).collect();
        let mut proof = Construction {
            program,
            effects,
            direct_calls,
            indirect_calls,
            sets,
            entries,
            indexes,
            on_entry,
            on_return,
            is_private,
            depth,
        };
        for (at, inst) in graph.bottom_up().flat_map(|id| instructions(program, id)) {
            match Callee::of_op(inst.op) {
                Some(Callee::Direct(callee)) => proof.direct_calls[callee].push(at),
                Some(Callee::Indirect(callees)) => proof.indirect_calls[callees].push(at),
                None => {}
            }
        }
        for (id, callees) in &program.callees {
            callees.functions.iter().for_each(|&callee| proof.sets[callee].push(id));
        }
        proof
    }

    pub fn initializes(&mut self, store: At) -> bool {
        let inst = self.inst(store);
        Place::written_by(inst.op).is_some_and(|(place, position)| {
            self.exposure(store, inst.args[position], place) != Exposure::TOTAL
        })
    }

    fn inst(&self, at: At) -> &'p InstData {
        let function = &self.program.functions[at.function];
        &function.insts[function.blocks[at.block].insts[at.index]]
    }

    fn index(&mut self, id: FuncId) -> Rc<Index> {
        let program = self.program;
        let index = self.indexes.entry(id).or_insert_with(|| {
            let results = instructions(program, id).filter_map(|(at, it)| Some((it.result?, at)));
            Rc::new(Index { cfg: program.functions[id].cfg(), definitions: results.collect() })
        });
        index.clone()
    }

    /// The value that a hint was given, if this is the hint's result.
    fn unaliased(&self, index: &Index, mut value: Value) -> Value {
        while let Some(inst) = index.definitions.get(&value).map(|&at| self.inst(at))
            && is_alias(inst.op)
        {
            value = inst.args[0];
        }
        value
    }

    /// All that can have happened to an object between its allocation and `last`.
    fn exposure(&mut self, last: At, object: Value, place: Place) -> Exposure {
        if self.depth == MAX_CALLS {
            return Exposure::TOTAL;
        }
        let (index, function) = (self.index(last.function), &self.program.functions[last.function]);
        let object = self.unaliased(&index, object);
        let since = index.definitions.get(&object).copied();
        self.depth += 1;
        let mut exposure = match since.map(|since| self.inst(since).op) {
            Some(Op::New(_) | Op::NewArray(_)) => Exposure::default(),
            Some(Op::Call(callee)) => self.exposure_on_return(callee, place),
            Some(_) => Exposure::TOTAL,
            None => match function.params().iter().position(|&param| param == object) {
                Some(position) => self.exposure_on_entry(last.function, position, place),
                None => Exposure::TOTAL,
            },
        };
        let (mut pending, mut seen) = (vec![(last.block, last.index)], FxHashSet::default());
        let mut steps = 0;
        while let Some((block, end)) = pending.pop().filter(|_| exposure != Exposure::TOTAL) {
            let start = since.filter(|since| since.block == block).map(|since| since.index + 1);
            for &inst in &function.blocks[block].insts[start.unwrap_or(0)..end] {
                exposure.add(self.exposure_by(&index, &function.insts[inst], object, place));
            }
            steps += 1 + end - start.unwrap_or(0);
            if steps > MAX_STEPS {
                exposure = Exposure::TOTAL;
            }
            let earlier = if start.is_some() { &[] } else { index.cfg.predecessors(block) };
            for &from in earlier.iter().filter(|&&from| seen.insert(from)) {
                let data = &function.blocks[from];
                let mut passed = data.terminator.uses();
                exposure.is_shared |= passed.any(|it| self.unaliased(&index, it) == object);
                pending.push((from, data.insts.len()));
            }
        }
        self.depth -= 1;
        exposure
    }

    fn exposure_by(
        &mut self,
        index: &Index,
        inst: &InstData,
        object: Value,
        place: Place,
    ) -> Exposure {
        let is_read = place.is_loaded_by(inst.op)
            || matches!(inst.op, Op::MergePoint(_))
            || self.effects.of_op(inst.op).is_some_and(|effects| effects.reads(place));
        let mut exposure = Exposure { is_shared: false, is_read };
        let uses =
            (0..inst.args.len()).filter(|&at| self.unaliased(index, inst.args[at]) == object);
        for position in uses.collect::<Vec<_>>() {
            exposure.is_shared |= match inst.op {
                op if place.is_loaded_by(op) => true,
                Op::GetField(_) | Op::GetItem(_) | Op::GetFrozenItem(_) | Op::CopyItems(_) => false,
                Op::ClassOf | Op::Length | Op::Prim(_) | Op::KeepAlive => false,
                Op::IsConstant | Op::IsVirtual | Op::ForceVirtualizable(_) => false,
                Op::SetField(_) | Op::SetItem(_) => position > 0,
                Op::Call(callee) => !self.keeps_private(callee, position, place),
                op => !is_alias(op),
            };
        }
        exposure
    }

    /// Whether a function neither lets an argument out nor reads its place.
    fn keeps_private(&mut self, id: FuncId, position: usize, place: Place) -> bool {
        let key = (id, position, place);
        if let Some(&known) =
            self.is_private.get(&key).or((self.depth == MAX_CALLS).then_some(&false))
        {
            return known;
        }
        self.is_private.insert(key, false);
        let (index, program) = (self.index(id), self.program);
        let (function, param) = (&program.functions[id], program.functions[id].params()[position]);
        let mut passed =
            index.cfg.order.iter().flat_map(|&it| function.blocks[it].terminator.uses());
        self.depth += 1;
        let is_private = !passed.any(|value| self.unaliased(&index, value) == param)
            && instructions(program, id)
                .all(|(_, inst)| !self.exposure_by(&index, inst, param, place).is_shared);
        self.depth -= 1;
        self.is_private.insert(key, is_private);
        is_private
    }

    fn exposure_on_entry(&mut self, id: FuncId, position: usize, place: Place) -> Exposure {
        let key = (id, position, place);
        if let Some(&known) = self.on_entry.get(&key) {
            return known;
        }
        self.on_entry.insert(key, Exposure::TOTAL);
        let indirect = self.sets[id].iter().flat_map(|&set| &self.indirect_calls[set]);
        let calls: Vec<At> = self.direct_calls[id].iter().chain(indirect).copied().collect();
        let mut exposure =
            if self.entries.contains(&id) { Exposure::TOTAL } else { <_>::default() };
        for call in calls {
            if exposure == Exposure::TOTAL {
                break;
            }
            let (args, index) = (&self.inst(call).args, self.index(call.function));
            let args = &args[args.len() - self.program.functions[id].params().len()..];
            let object = self.unaliased(&index, args[position]);
            let names = args.iter().filter(|&&arg| self.unaliased(&index, arg) == object).count();
            exposure.is_shared |= names > 1;
            exposure.add(self.exposure(call, object, place));
        }
        self.on_entry.insert(key, exposure);
        exposure
    }

    /// The exposure of a function's result, which must be an object that it has made.
    fn exposure_on_return(&mut self, id: FuncId, place: Place) -> Exposure {
        if let Some(&known) = self.on_return.get(&(id, place)) {
            return known;
        }
        self.on_return.insert((id, place), Exposure::TOTAL);
        let (index, function) = (self.index(id), &self.program.functions[id]);
        let mut exposure = Exposure::default();
        for &block in &index.cfg.order {
            let data = &function.blocks[block];
            let Terminator::Return(Some(result)) = data.terminator else { continue };
            // The caller of a function that gives its argument back has two names for it.
            exposure.is_shared |= function.params().contains(&self.unaliased(&index, result));
            let end = At { function: id, block, index: data.insts.len() };
            exposure.add(self.exposure(end, result, place));
        }
        self.on_return.insert((id, place), exposure);
        exposure
    }
}

fn is_alias(op: Op) -> bool {
    matches!(op, Op::Promote | Op::Sample | Op::AccessDirectly)
}

/// The reachable instructions of a function.
pub fn instructions(program: &Program, id: FuncId) -> impl Iterator<Item = (At, &InstData)> {
    let function = &program.functions[id];
    Cfg::reachable(function).into_iter().flat_map(move |block| {
        let insts = function.blocks[block].insts.iter().enumerate();
        insts.map(move |(index, &inst)| (At { function: id, block, index }, &function.insts[inst]))
    })
}

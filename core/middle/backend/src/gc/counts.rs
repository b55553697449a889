//! Counts the `ref`s in variables, by liveness, once every exception has an edge of its own.
//!
//! A variable owns one count from its definition to its last use. A store, a jump, a `return` and a
//! `raise` take that count over if they are the last use. Arguments and constants are borrowed, and
//! a result is owned. What is loaded is borrowed too if [`anchors`] can show that its slot keeps it.
//! Else it is *lent* until something could free it, so a load that is soon done with costs nothing.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_analysis::Raises;
use kindling_ir::{
    Block, Builder, FuncId, Function, Inst, InstData, Liveness, Op, Storage, Target, Terminator,
    Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors;
use super::cleanups::Cleanups;
use super::refcount::{self, Helpers};
use super::tables::holds_ref_items;
use crate::{Backend, Helper};

pub fn run(context: &mut Backend) {
    let (helpers, raise) = (refcount::helpers(context), context.existing_helper(Helper::Raise));
    context.each_function(|context, _, function| {
        let cfg = function.cfg();
        let mut holds = SecondaryMap::new();
        function.params().iter().for_each(|&param| holds[param] = Hold::Borrowed);
        for &inst in cfg.order.iter().flat_map(|&block| &function.blocks[block].insts) {
            if let InstData { op: Op::LoadConstant(..), result: Some(result), .. } =
                function.insts[inst]
            {
                holds[result] = Hold::Uncounted;
            }
        }
        let liveness = function.liveness();
        anchors::borrow(context, function, &cfg, &liveness, &mut holds);
        let mut cleanups = Cleanups::new(helpers.release, &cfg, &liveness);
        let counter = Counter { context, helpers, raise, liveness, holds };
        cfg.order.iter().for_each(|&block| counter.block(function, block, &mut cleanups));
    });
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Hold {
    #[default]
    Owned,
    /// The caller holds the count, or an object does.
    Borrowed,
    /// Null, a prebuilt object, or no `ref` at all.
    Uncounted,
}

/// A value that has no count yet.
struct Loan {
    value: Value,
    /// The instruction that gave it, while its slot has surely not been written.
    load: Option<Inst>,
}

struct Counter<'a, 'p> {
    context: &'a Backend<'p>,
    helpers: Helpers,
    raise: Option<FuncId>,
    liveness: Rc<Liveness>,
    holds: SecondaryMap<Value, Hold>,
}

impl Counter<'_, '_> {
    fn hold(&self, function: &Function, value: Value) -> Hold {
        let is_counted = function.ty(value) == Type::Ref && function.as_const(value).is_none();
        if is_counted { self.holds[value] } else { Hold::Uncounted }
    }

    fn retain(&self, builder: &mut Builder, value: Value) {
        if self.hold(builder.function, value) != Hold::Uncounted {
            builder.effect(Op::Call(self.helpers.retain), &[value]);
        }
    }

    fn release(&self, builder: &mut Builder, value: Value) {
        builder.effect(Op::Call(self.helpers.release), &[value]);
    }

    /// Each owned value of a block, after how many of its instructions it is dead, in that order.
    /// The values that get as far as the terminator come last.
    fn deaths(&self, function: &Function, block: Block) -> Vec<(usize, Value)> {
        let data = &function.blocks[block];
        let mut ends: FxHashMap<Value, usize> = FxHashMap::default();
        ends.extend(data.params.iter().map(|&param| (param, 0)));
        // An address is good only while its object lives, so the use of one is a use of the other.
        let mut objects: FxHashMap<Value, Value> = FxHashMap::default();
        for (end, inst) in (1..).zip(data.insts.iter().map(|&inst| &function.insts[inst])) {
            let mut addressed = inst.args.iter().filter_map(|arg| objects.get(arg).copied());
            let used = inst.args.iter().copied().chain(addressed.clone());
            ends.extend(used.chain(inst.result).map(|value| (value, end)));
            let object = match inst.op {
                Op::AddressOf => Some(inst.args[0]),
                Op::Prim(_) => addressed.next_back(),
                _ => None,
            };
            objects.extend(inst.result.zip(object));
        }
        let below = data.terminator.targets().flat_map(|it| self.liveness.live_in(it.block));
        ends.extend(below.copied().chain(data.terminator.uses()).map(|it| (it, usize::MAX)));
        let owned = ends.into_iter().filter(|&(it, _)| self.hold(function, it) == Hold::Owned);
        let mut deaths: Vec<_> = owned.map(|(value, end)| (end, value)).collect();
        deaths.sort();
        deaths
    }

    /// The argument of which the instruction keeps a count.
    fn consumed(&self, inst: &InstData) -> Option<Value> {
        let program = &*self.context.program;
        match inst.op {
            Op::SetField(field) => {
                let is_ref = program.fields[field].storage == Storage::Ref;
                (is_ref && !program.is_weak(field)).then(|| inst.args[1])
            }
            Op::SetItem(array) if holds_ref_items(program, array) => Some(inst.args[2]),
            Op::Call(callee) if Some(callee) == self.raise => Some(inst.args[0]),
            _ => None,
        }
    }

    /// Whether the `ref` that an op gives comes with a count. Raw code counts nothing.
    fn gives_count(&self, op: Op) -> bool {
        match op {
            Op::Call(callee) => !self.context.program.functions[callee].hints.raw,
            _ => matches!(op, Op::CallIndirect(_) | Op::RefAt),
        }
    }

    fn block(&self, function: &mut Function, block: Block, cleanups: &mut Cleanups) {
        let deaths = self.deaths(function, block);
        let mut deaths = &deaths[..];
        let mut dying_after = |count: usize| -> Vec<Value> {
            let (dying, rest) = deaths.split_at(deaths.partition_point(|it| it.0 <= count));
            deaths = rest;
            dying.iter().map(|&(_, value)| value).collect()
        };
        let data = &mut function.blocks[block];
        let (insts, origin) = (std::mem::take(&mut data.insts), data.origin);
        let mut terminator = std::mem::take(&mut data.terminator);
        let builder = &mut Builder::at(function, block, 0, origin);
        dying_after(0).into_iter().for_each(|value| self.release(builder, value));
        let mut lent = Vec::new();
        let mut index = 0;
        while let Some(&inst) = insts.get(index) {
            if let Some(taker) = self.taker(builder.function, &insts[index..], &lent) {
                lent.remove(taker);
                index += 2;
                // Only the overwritten value dies here, and it is never loaded.
                dying_after(index);
                continue;
            }
            index += 1;
            self.inst(builder, inst, dying_after(index), &mut lent);
        }
        builder.origin = origin;
        lent.into_iter().for_each(|loan| self.retain(builder, loan.value));

        let owned = dying_after(usize::MAX);
        match &mut terminator {
            Terminator::Return(Some(value)) if owned.is_empty() => self.retain(builder, *value),
            Terminator::Jump(target) => {
                let (gained, lost) = self.changes(builder.function, target, &owned);
                self.recount(builder, &gained, &lost);
            }
            branching => {
                // A call that raises gives null, and the first edge is the one for that.
                let mut calls = insts.iter().rev().map(|&inst| &builder.function.insts[inst]);
                let mut null = calls
                    .find(|inst| self.context.effects.raises(inst.op) != Raises::Never)
                    .and_then(|inst| inst.result);
                for target in branching.targets_mut() {
                    let (gained, mut lost) = self.changes(builder.function, target, &owned);
                    null.take().inspect(|null| lost.retain(|value| value != null));
                    self.split(builder, target, (&gained, lost), cleanups);
                }
            }
        }
        builder.switch_to(block);
        builder.terminate(terminator);
    }

    /// If the instructions start by releasing what a store overwrites: the loan from that very slot.
    /// It takes the slot's count over, as when a value is popped off a stack.
    fn taker(&self, function: &Function, insts: &[Inst], lent: &[Loan]) -> Option<usize> {
        let [load, release] = insts.first_chunk()?.map(|inst| &function.insts[inst]);
        let is_release = release.op == Op::Call(self.helpers.release);
        load.result.filter(|&old| is_release && release.args[0] == old)?;
        let mut sources = lent.iter().map(|loan| loan.load.map(|inst| &function.insts[inst]));
        sources.position(|it| it.is_some_and(|it| it.op == load.op && it.args == load.args))
    }

    fn inst(&self, builder: &mut Builder, id: Inst, mut dying: Vec<Value>, lent: &mut Vec<Loan>) {
        let inst = builder.function.insts[id].clone();
        builder.origin = inst.origin;
        let secure = |builder: &mut Builder, lent: &mut Vec<Loan>| {
            lent.drain(..).for_each(|loan| self.retain(builder, loan.value));
        };
        if inst.op == Op::Call(self.helpers.release) {
            // What a store overwrites was loaded only for this, which takes the slot's count.
            lent.retain(|loan| loan.value != inst.args[0]);
            dying.retain(|&value| value != inst.args[0]);
        }
        if inst.op.is_call() {
            secure(builder, lent);
        }
        if let Some(value) = self.consumed(&inst) {
            lent.iter_mut().for_each(|loan| loan.load = None);
            let is_lent = lent.iter().any(|loan| loan.value == value);
            match dying.iter().position(|&it| it == value && !is_lent) {
                Some(place) => _ = dying.remove(place),
                None => self.retain(builder, value),
            }
        }
        if inst.op != Op::KeepAlive {
            builder.append(id);
        }
        let is_owned = |&result: &Value| self.hold(builder.function, result) == Hold::Owned;
        let loaded = inst.result.filter(is_owned).filter(|_| !self.gives_count(inst.op));
        lent.extend(loaded.map(|value| Loan { value, load: Some(id) }));
        dying.retain(|value| {
            let place = lent.iter().position(|loan| loan.value == *value);
            place.map(|place| lent.remove(place)).is_none()
        });
        if !dying.is_empty() {
            secure(builder, lent);
            dying.into_iter().for_each(|value| self.release(builder, value));
        }
    }

    /// The values that need one more count on an edge, and those that die on it.
    fn changes(
        &self,
        function: &Function,
        target: &Target,
        owned: &[Value],
    ) -> (Vec<Value>, Vec<Value>) {
        let live = self.liveness.live_in(target.block);
        let mut lost = owned.to_vec();
        lost.retain(|value| live.binary_search(value).is_err());
        let mut moved = FxHashSet::default();
        let counted = target.args.iter().filter(|&&it| self.hold(function, it) != Hold::Uncounted);
        let gained = counted.filter(|&arg| lost.binary_search(arg).is_err() || !moved.insert(*arg));
        let gained = gained.copied().collect();
        lost.retain(|value| !moved.contains(value));
        (gained, lost)
    }

    fn recount(&self, builder: &mut Builder, gained: &[Value], lost: &[Value]) {
        gained.iter().for_each(|&value| self.retain(builder, value));
        lost.iter().for_each(|&value| self.release(builder, value));
    }

    /// Puts the code of one edge among several into a block of its own, or into shared ones.
    fn split(
        &self,
        builder: &mut Builder,
        target: &mut Target,
        (gained, lost): (&[Value], Vec<Value>),
        cleanups: &mut Cleanups,
    ) {
        if Cleanups::can_precede(builder.function, target.block) {
            target.block = cleanups.releasing(builder, lost, target.block);
        } else if !gained.is_empty() || !lost.is_empty() {
            let edge = builder.add_block(&[]);
            builder.function.blocks[edge].cold = builder.function.blocks[target.block].cold;
            builder.switch_to(edge);
            self.recount(builder, gained, &lost);
            builder.terminate(Terminator::Jump(std::mem::replace(target, edge.into())));
        }
    }
}

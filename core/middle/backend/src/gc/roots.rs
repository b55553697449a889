//! Keeps each `ref` that outlives a collection on the shadow stack, where the collector updates it.
//!
//! This is spilling, as a register allocator does it. Walking forward, the pass knows of each `ref`
//! whether a variable holds it and whether its slot does. It stores at the first call that needs it,
//! loads at the first use after one, and pushes the frame only on the paths that make such a call.
//! Where paths join, the hot ones decide what holds, and the other edges get code to match.

use cranelift_entity::SecondaryMap;
use kindling_abi::{cell, shadow};
use kindling_emit::frame_bytes;
use kindling_ir::loops::{cold_blocks, make_reducible};
use kindling_ir::{
    Block, Builder, Cfg, Function, Liveness, Prim, Storage, Target, Terminator, Type, Value,
};
use smallvec::{SmallVec, smallvec};

use super::frame::{Safepoint, ShadowFrame};
use crate::Backend;

pub fn run(context: &mut Backend) {
    context.each_function(|context, id, function| {
        let effects = &context.effects.functions[id];
        if !effects.collects && !effects.recursive {
            return;
        }
        let words = || frame_bytes(function).div_ceil(4 * shadow::STACK_RATIO);
        let recursive = effects.recursive.then(words);
        let (cfg, loops) = make_reducible(function);
        let liveness = function.liveness();
        let frame = ShadowFrame::new(function, &cfg, &liveness, &context.effects, recursive);
        if !frame.safepoints.values().any(Safepoint::needs_frame) {
            return;
        }

        let cold = cold_blocks(function, &cfg);
        let mut calls = SecondaryMap::new();
        for &block in &cfg.order {
            let insts = function.blocks[block].insts.iter();
            for safepoint in insts.filter_map(|inst| frame.safepoints.get(inst)) {
                for header in loops.around(block) {
                    let is_usual = !safepoint.live.is_empty() && (!cold[block] || cold[header]);
                    let these = if is_usual { LoopCalls::Usual } else { LoopCalls::Rare };
                    calls[header] = these.max(calls[header]);
                }
            }
        }
        let builder = &mut Builder::at(function, function.entry, 0, function.origin);
        let base = builder.load_cell(Storage::Word, cell::SHADOW_TOP);
        let (entries, exits) = (SecondaryMap::new(), SecondaryMap::new());
        let spiller = Spiller { frame: &frame, base };
        let mut pass = RootsPass {
            function,
            cfg: &cfg,
            liveness: &liveness,
            cold,
            calls,
            spiller,
            entries,
            exits,
        };
        cfg.order.iter().for_each(|&block| pass.block(block));
    });
}

/// How often a loop makes a call that needs its roots on the shadow stack.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum LoopCalls {
    #[default]
    None,
    Rare,
    Usual,
}

/// Whether the function's frame is on the shadow stack. Pushing and popping set the stack's top
/// outright, so either can be repeated.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Pushed {
    #[default]
    No,
    Maybe,
    Yes,
}

#[derive(Clone, Copy)]
struct Root {
    value: Value,
    /// The variable that holds the value now, unless a collection has made that stale.
    name: Option<Value>,
    /// Whether the value's slot on the shadow stack holds it. That needs the frame to be pushed.
    saved: bool,
}

#[derive(Clone, Default)]
struct SpillState {
    pushed: Pushed,
    /// For each group of slots, the mask that is known to be stored above it.
    masks: SmallVec<[Option<u32>; 1]>,
    /// The values that have a slot.
    roots: Vec<Root>,
}

impl SpillState {
    fn root(&self, value: Value) -> Root {
        *self.roots.iter().find(|root| root.value == value).expect("it is live")
    }
}

/// Inserts the loads and stores that take one [`SpillState`] to another.
#[derive(Clone, Copy)]
struct Spiller<'a> {
    frame: &'a ShadowFrame,
    base: Value,
}

impl Spiller<'_> {
    fn define(self, state: &mut SpillState, value: Value) {
        if self.frame.has_slot(value) {
            state.roots.push(Root { value, name: Some(value), saved: false });
        }
    }

    /// A variable that holds the value.
    fn fetch(self, builder: &mut Builder, state: &mut SpillState, value: Value) -> Value {
        if !self.frame.has_slot(value) {
            return value;
        }
        let root = state.roots.iter_mut().find(|root| root.value == value).expect("it is live");
        let load = || builder.load(Storage::Ref, self.base, self.frame.offset(value));
        *root.name.get_or_insert_with(load)
    }

    fn save(self, builder: &mut Builder, root: Root) {
        if let Root { value, name: Some(name), saved: false } = root {
            builder.store(Storage::Ref, self.base, self.frame.offset(value), name);
        }
    }

    fn push(self, builder: &mut Builder, state: &mut SpillState) {
        if std::mem::replace(&mut state.pushed, Pushed::Yes) == Pushed::Yes {
            return;
        }
        let top = builder.prim_with(Prim::WordAdd, self.base, self.frame.bytes().into());
        builder.store_cell(Storage::Word, cell::SHADOW_TOP, top);
        if let Some(hidden) = self.frame.padding.checked_sub(1) {
            let marker = builder.word(shadow::skip(hidden));
            builder.store(Storage::Word, self.base, 4 * hidden, marker);
        }
    }

    fn pop(self, builder: &mut Builder, state: &SpillState) {
        if state.pushed != Pushed::No {
            builder.store_cell(Storage::Word, cell::SHADOW_TOP, self.base);
        }
    }

    fn prepare(self, builder: &mut Builder, state: &mut SpillState, safepoint: &Safepoint) {
        if safepoint.needs_frame() {
            self.push(builder, state);
        }
        if !safepoint.collects {
            return;
        }
        state.roots.retain(|root| safepoint.live.binary_search(&root.value).is_ok());
        for root in &mut state.roots {
            self.save(builder, *root);
            (root.name, root.saved) = (None, true);
        }
        if state.pushed == Pushed::No {
            return;
        }
        for (group, known) in state.masks.iter_mut().enumerate() {
            let (offset, mask) = self.frame.mask(group, &safepoint.live);
            if *known != Some(mask) {
                let mask = builder.word(mask);
                builder.store(Storage::Word, self.base, offset, mask);
            }
            // If the frame is not there after all, the callee writes over it.
            *known = (state.pushed == Pushed::Yes).then_some(mask);
        }
    }
}

/// What holds at the start of a block, and the values that it gets as further parameters.
#[derive(Clone, Default)]
struct BlockEntry {
    state: SpillState,
    params: Vec<Value>,
}

struct RootsPass<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    liveness: &'a Liveness,
    cold: SecondaryMap<Block, bool>,
    calls: SecondaryMap<Block, LoopCalls>,
    spiller: Spiller<'a>,
    entries: SecondaryMap<Block, BlockEntry>,
    exits: SecondaryMap<Block, SpillState>,
}

impl RootsPass<'_> {
    fn block(&mut self, block: Block) {
        let mut sources = SmallVec::<[Block; 4]>::from(self.cfg.predecessors(block));
        sources.retain(|from| !self.cfg.is_back_edge(*from, block));
        sources.sort_unstable();
        sources.dedup();
        let own_params = self.function.blocks[block].params.len();
        self.entries[block] = self.decide(block, &sources);
        sources.iter().for_each(|&from| self.connect(from, |to| to == block));

        let (spiller, mut state) = (self.spiller, self.entries[block].state.clone());
        let data = &mut self.function.blocks[block];
        data.params[..own_params].iter().for_each(|&param| spiller.define(&mut state, param));
        let (insts, origin) = (std::mem::take(&mut data.insts), data.origin);
        let mut terminator = std::mem::take(&mut data.terminator);
        let builder = &mut Builder::at(self.function, block, 0, origin);
        for inst in insts {
            let mut args = std::mem::take(&mut builder.function.insts[inst].args);
            args.iter_mut().for_each(|arg| *arg = spiller.fetch(builder, &mut state, *arg));
            if let Some(safepoint) = spiller.frame.safepoints.get(&inst) {
                spiller.prepare(builder, &mut state, safepoint);
            }
            let data = &mut builder.function.insts[inst];
            data.args = args;
            data.result.into_iter().for_each(|result| spiller.define(&mut state, result));
            builder.append(inst);
        }
        if terminator.targets().next().is_none() && terminator != Terminator::Unreachable {
            terminator.map_uses(|value| spiller.fetch(builder, &mut state, value));
            spiller.pop(builder, &state);
        }
        builder.terminate(terminator);
        self.exits[block] = state;

        let cfg = self.cfg;
        self.connect(block, |to| cfg.is_back_edge(block, to));
    }

    /// Chooses what holds at the start of a block, from the ways into it that are not back edges.
    fn decide(&mut self, block: Block, sources: &[Block]) -> BlockEntry {
        let frame = self.spiller.frame;
        let all = || sources.iter().map(|&from| &self.exits[from]);
        let heeds_cold = self.cold[block] || sources.iter().all(|&from| self.cold[from]);
        let usual = || sources.iter().filter(|&&from| heeds_cold || !self.cold[from]);
        let usual = || usual().map(|&from| &self.exits[from]);
        let calls = self.calls[block];

        let either = |a, b| if a == b { a } else { Pushed::Maybe };
        let pushed = match calls {
            LoopCalls::Usual => Pushed::Yes,
            _ => usual().map(|state| state.pushed).reduce(either).unwrap_or_default(),
        };
        let mut masks = smallvec![None; frame.mask_count()];
        if calls == LoopCalls::None && pushed == Pushed::Yes {
            let known = |group: usize| common(all().map(|state| state.masks[group]));
            masks = (0..masks.len()).map(known).collect();
        }

        let (mut roots, mut params) = (Vec::new(), Vec::new());
        let is_header = self.cfg.is_loop_header(block);
        for &value in self.liveness.live_in(block).iter().filter(|&&value| frame.has_slot(value)) {
            let saved = calls == LoopCalls::Usual || usual().all(|state| state.root(value).saved);
            let mut name = common(all().map(|state| state.root(value).name));
            if calls != LoopCalls::None {
                name = None;
            }
            // A loop that makes no call loads nothing. Elsewhere a load is cheaper than a parameter.
            if name.is_none() && (!saved || is_header && calls == LoopCalls::None) {
                name = Some(self.function.add_param(block, Type::Ref));
                params.push(value);
            }
            roots.push(Root { value, name, saved });
        }
        BlockEntry { state: SpillState { pushed, masks, roots }, params }
    }

    /// Brings each edge of a block, to a target that `is_due`, from one state to the other.
    fn connect(&mut self, from: Block, is_due: impl Fn(Block) -> bool) {
        let data = &mut self.function.blocks[from];
        let (mut terminator, origin) = (std::mem::take(&mut data.terminator), data.origin);
        let is_only_edge = matches!(terminator, Terminator::Jump(_));
        let is_original = |block: Block| (block.as_u32() as usize) < self.cfg.block_count();
        for target in terminator.targets_mut() {
            if !is_original(target.block) || !is_due(target.block) {
                continue;
            }
            let (spiller, mut state) = (self.spiller, self.exits[from].clone());
            let BlockEntry { state: wanted, params } = &self.entries[target.block];
            let start = self.function.blocks[from].insts.len();
            let builder = &mut Builder::at(self.function, from, start, origin);
            target.args.extend(params.iter().copied());
            target.args.iter_mut().for_each(|arg| *arg = spiller.fetch(builder, &mut state, *arg));
            match wanted.pushed {
                Pushed::No => spiller.pop(builder, &state),
                Pushed::Maybe => {}
                Pushed::Yes => spiller.push(builder, &mut state),
            }
            for root in wanted.roots.iter().filter(|root| root.saved) {
                spiller.save(builder, state.root(root.value));
            }
            if !is_only_edge && builder.index() > start {
                let edge = self.function.split_block(from, start);
                let data = &mut self.function.blocks[edge];
                data.cold = self.cold[from] || self.cold[target.block];
                data.terminator = Terminator::Jump(std::mem::replace(target, Target::from(edge)));
            }
        }
        self.function.blocks[from].terminator = terminator;
    }
}

/// The item that all are, if there is one.
fn common<T: PartialEq>(items: impl Iterator<Item = Option<T>>) -> Option<T> {
    items.reduce(|a, b| if a == b { a } else { None }).flatten()
}

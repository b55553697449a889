//! Gives a Wasm local to each value that is not left on the operand stack. Values share locals by
//! liveness, because a baseline compiler's frame grows with the locals declared, and a block's
//! parameter shares with its arguments where it can, so that the edge needs no move.

use cranelift_entity::EntityRef;
use kindling_ir::{Cfg, Function, Value};
use wasm_encoder::ValType;

use crate::trees::Trees;
use crate::{passed_types, value_type};

pub struct Locals {
    /// The type of each local. The function's parameters come first.
    pub types: Vec<ValType>,
    homes: Vec<Option<u32>>,
}

impl Locals {
    /// Colours values in an order of dominance, which in SSA form never has to go back.
    pub fn new(function: &Function, cfg: &Cfg, trees: &Trees) -> Locals {
        let liveness = function.liveness();
        let mut allocator = Allocator {
            locals: Locals { types: Vec::new(), homes: vec![None; function.value_count()] },
            webs: Webs::new(function, cfg, trees),
            pools: Default::default(),
            busy_until: Vec::new(),
            last_uses: vec![0; function.value_count()],
        };
        // Times go up from block to block, so each block starts with every local free.
        let mut start = 1;
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let end = start + data.insts.len() + 1;
            for &inst in &data.insts {
                if let Some(root) = trees.root(inst) {
                    allocator.use_at(function.insts[inst].args.iter().copied(), start + 1 + root);
                }
            }
            allocator.use_at(data.terminator.uses(), end);
            for target in data.terminator.targets() {
                allocator.use_at(liveness.live_in(target.block).iter().copied(), end);
            }

            liveness.live_in(block).iter().for_each(|&value| allocator.occupy(value));
            if block == function.entry {
                for ty in passed_types(data.params.iter().map(|&param| function.ty(param))) {
                    allocator.add(ty, true);
                }
                for (passed, &param) in (0..).zip(&data.params) {
                    let ty = value_type(function.ty(param));
                    let is_widened = allocator.locals.types[passed as usize] != ty;
                    let local = if is_widened { allocator.add(ty, true) } else { passed };
                    allocator.settle(param, local);
                }
            } else {
                // Parameters whose web already has a local go first, before another value takes
                // that local.
                let used = data.params.iter().copied().filter(|&param| trees.is_used(param));
                let rest: Vec<Value> = used.filter(|&p| !allocator.join_web(p, start)).collect();
                rest.into_iter().for_each(|param| allocator.place(function, param, start));
            }
            for (now, &inst) in (start + 1..).zip(&data.insts) {
                let result = function.insts[inst].result;
                if let Some(value) =
                    result.filter(|&v| trees.is_used(v) && trees.nested(v).is_none())
                    && !allocator.join_web(value, now)
                {
                    allocator.place(function, value, now);
                }
            }
            start = end;
        }
        allocator.locals
    }

    pub fn home(&self, value: Value) -> Option<u32> {
        self.homes[value.index()]
    }
}

struct Allocator {
    locals: Locals,
    webs: Webs,
    /// The locals to reuse: a pool for each Wasm type, and another for the webs of that type. They
    /// are apart so that a short-lived value never takes a local that a web needs again.
    pools: [Vec<u32>; 6],
    busy_until: Vec<usize>,
    last_uses: Vec<usize>,
}

impl Allocator {
    fn use_at(&mut self, values: impl Iterator<Item = Value>, time: usize) {
        for value in values {
            let last = &mut self.last_uses[value.index()];
            *last = time.max(*last);
        }
    }

    fn pool(ty: ValType, for_webs: bool) -> usize {
        let kind = match ty {
            ValType::I32 => 0,
            ValType::I64 => 1,
            _ => 2,
        };
        2 * kind + usize::from(for_webs)
    }

    fn add(&mut self, ty: ValType, for_webs: bool) -> u32 {
        let local = self.locals.types.len() as u32;
        self.locals.types.push(ty);
        self.busy_until.push(0);
        self.pools[Self::pool(ty, for_webs)].push(local);
        local
    }

    fn occupy(&mut self, value: Value) {
        if let Some(local) = self.locals.home(value) {
            self.busy_until[local as usize] = self.last_uses[value.index()];
        }
    }

    fn settle(&mut self, value: Value, local: u32) {
        self.locals.homes[value.index()] = Some(local);
        self.occupy(value);
        if let Some(web) = self.webs.find(value) {
            self.webs.homes[web].get_or_insert(local);
        }
    }

    fn join_web(&mut self, value: Value, now: usize) -> bool {
        let wanted = self.webs.find(value).and_then(|web| self.webs.homes[web]);
        let free = wanted.filter(|&local| self.busy_until[local as usize] <= now);
        free.inspect(|&local| self.settle(value, local)).is_some()
    }

    fn place(&mut self, function: &Function, value: Value, now: usize) {
        let (ty, in_web) = (value_type(function.ty(value)), self.webs.find(value).is_some());
        let mut pool = self.pools[Self::pool(ty, in_web)].iter().copied();
        let free = pool.find(|&local| self.busy_until[local as usize] <= now);
        let local = free.unwrap_or_else(|| self.add(ty, in_web));
        self.settle(value, local);
    }
}

/// The sets of values that edges join, as a union-find forest.
struct Webs {
    parents: Vec<Option<u32>>,
    homes: Vec<Option<u32>>,
}

impl Webs {
    fn new(function: &Function, cfg: &Cfg, trees: &Trees) -> Webs {
        let count = function.value_count();
        let mut webs = Webs { parents: vec![None; count], homes: vec![None; count] };
        for target in cfg.order.iter().flat_map(|&b| function.blocks[b].terminator.targets()) {
            // A cold block can afford moves, and a shared exit would tie all its sources together.
            if function.blocks[target.block].cold {
                continue;
            }
            for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
                let web = webs.find(param).unwrap_or(param.index());
                webs.parents[web] = Some(web as u32);
                if function.as_const(arg).is_none() && trees.nested(arg).is_none() {
                    let other = webs.find(arg).unwrap_or(arg.index());
                    webs.parents[other] = Some(web as u32);
                }
            }
        }
        webs
    }

    fn find(&mut self, value: Value) -> Option<usize> {
        let mut at = value.index();
        loop {
            let parent = self.parents[at]? as usize;
            if parent == at {
                return Some(at);
            }
            self.parents[at] = self.parents[parent];
            at = parent;
        }
    }
}

//! Copies callees into a caller.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};
use kindling_analysis::{ProgramEffects, Raises};
use kindling_ir::{
    Block, Cfg, Function, Inst, InstData, Origin, OriginData, Program, Target, Terminator, Value,
    ValueDef,
};
use rustc_hash::FxHashMap;

use crate::graph::{CutCall, cut_call};

/// Replaces each of the `calls`, which are sorted, by a copy of its callee.
pub fn inline_all(
    caller: &mut Function,
    program: &mut Program,
    effects: &ProgramEffects,
    calls: &[Inst],
) {
    let is_chosen = |inst: &Inst| calls.binary_search(inst).is_ok();
    for block in Cfg::reachable(caller) {
        // From the end, so that no instruction moves twice.
        while let Some(index) = caller.blocks[block].insts.iter().rposition(is_chosen) {
            let CutCall { call, rest, handler } = cut_call(caller, block, index);
            let callee = &program.functions[call.op.callee().expect("only calls are chosen")];
            let mut splice = Splice {
                caller,
                callee,
                effects,
                origins: Origins {
                    all: &mut program.origins,
                    call: call.origin,
                    copies: FxHashMap::default(),
                },
                values: vec![None.into(); callee.value_count()],
                blocks: vec![None.into(); callee.blocks.len()],
                rest,
                handler,
            };
            splice.run(block, &call.args);
        }
    }
}

struct Splice<'a> {
    caller: &'a mut Function,
    callee: &'a Function,
    effects: &'a ProgramEffects,
    origins: Origins<'a>,
    /// The caller's counterparts of the callee's values and blocks.
    values: Vec<PackedOption<Value>>,
    blocks: Vec<PackedOption<Block>>,
    /// Where the callee returns to.
    rest: Block,
    /// Where its exceptions go, if the call was tried.
    handler: Option<Target>,
}

impl Splice<'_> {
    fn run(&mut self, into: Block, args: &[Value]) {
        let callee = self.callee;
        for (param, &arg) in callee.params().iter().zip(args) {
            self.values[param.index()] = arg.into();
        }
        let blocks = Cfg::reachable(callee);
        self.blocks[callee.entry.index()] = into.into();
        for &block in &blocks[1..] {
            let params = callee.blocks[block].params.iter().map(|&it| self.value(it)).collect();
            let copy = self.caller.add_block(&[]);
            self.caller.blocks[copy].params = params;
            self.caller.blocks[copy].cold =
                callee.blocks[block].cold || self.caller.blocks[into].cold;
            self.blocks[block.index()] = copy.into();
        }
        blocks.into_iter().for_each(|block| self.copy_block(block));
        if !callee.variable_names.is_empty() {
            self.copy_names();
        }
    }

    fn copy_names(&mut self) {
        for (index, copy) in self.values.iter().enumerate() {
            if let Some(copy) = copy.expand().filter(|&it| self.caller.as_const(it).is_none())
                && let Some(name) = self.callee.variable_names.get(&Value::new(index))
            {
                self.caller.variable_names.entry(copy).or_insert_with(|| name.clone());
            }
        }
    }

    fn copy_block(&mut self, block: Block) {
        let data = &self.callee.blocks[block];
        let mut copy = self.blocks[block.index()].unwrap();
        let catches_last = matches!(data.terminator, Terminator::Try { .. });
        for (index, &inst) in data.insts.iter().enumerate() {
            let InstData { op, ref args, result, origin } = self.callee.insts[inst];
            let args = args.iter().map(|&arg| self.value(arg)).collect();
            let (result, origin) = (result.map(|it| self.value(it)), self.origins.inlined(origin));
            let inst = self.caller.insts.push(InstData { op, args, result, origin });
            self.caller.blocks[copy].insts.push(inst);
            if let Some(handler) = &self.handler
                && self.effects.raises(op) != Raises::Never
                && !(catches_last && index + 1 == data.insts.len())
            {
                let next = self.caller.split_block(copy, self.caller.blocks[copy].insts.len());
                let tried = &mut self.caller.blocks[std::mem::replace(&mut copy, next)];
                tried.terminator =
                    Terminator::Try { normal: next.into(), handler: handler.clone() };
                tried.origin = origin;
            }
        }
        self.caller.blocks[copy].terminator = self.terminator(&data.terminator);
        self.caller.blocks[copy].origin = self.origins.inlined(data.origin);
    }

    fn terminator(&mut self, original: &Terminator) -> Terminator {
        let mut terminator = original.clone();
        terminator.map_uses(|value| self.value(value));
        terminator.targets_mut().for_each(|it| it.block = self.blocks[it.block.index()].unwrap());
        match (terminator, &self.handler) {
            (Terminator::Return(result), _) => {
                let result = result.filter(|_| !self.caller.blocks[self.rest].params.is_empty());
                Terminator::Jump(Target::new(self.rest, result.as_slice()))
            }
            (Terminator::Raise(exception), Some(handler)) => {
                let mut handler = handler.clone();
                handler.args.insert(0, exception);
                Terminator::Jump(handler)
            }
            (terminator, _) => terminator,
        }
    }

    fn value(&mut self, value: Value) -> Value {
        let copy = &mut self.values[value.index()];
        if copy.is_none() {
            *copy = PackedOption::from(match self.callee.def(value) {
                ValueDef::Const(constant) => self.caller.constant(constant),
                ValueDef::Variable(ty) => self.caller.add_variable(ty),
            });
        }
        copy.unwrap()
    }
}

struct Origins<'a> {
    all: &'a mut PrimaryMap<Origin, OriginData>,
    call: Origin,
    copies: FxHashMap<Origin, Origin>,
}

impl Origins<'_> {
    /// An origin of the callee, with the inlined call at the outer end of its chain.
    fn inlined(&mut self, origin: Origin) -> Origin {
        if let Some(&copy) = self.copies.get(&origin) {
            return copy;
        }
        let outward = |&origin: &Origin| self.all[origin].caller;
        let chain = std::iter::successors(Some(origin), outward);
        let new: smallvec::SmallVec<[Origin; 8]> =
            chain.take_while(|it| !self.copies.contains_key(it)).collect();
        let known = new.last().and_then(outward).map(|outer| self.copies[&outer]);
        new.into_iter().rev().fold(known.unwrap_or(self.call), |caller, origin| {
            let copy =
                self.all.push(OriginData { caller: Some(caller), ..self.all[origin].clone() });
            self.copies.insert(origin, copy);
            copy
        })
    }
}

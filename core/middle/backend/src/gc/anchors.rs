//! Finds the loaded `ref`s that need no count, since the object that they came from holds them.
//!
//! A release changes no object that lives. So such a value is safe for as long as the first object
//! on the way to it lives, and no place on that way is written.

use cranelift_entity::{EntitySet, SecondaryMap};
use kindling_ir::{Block, Cfg, Function, InstData, Liveness, Op, Place, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::counts::Hold;
use crate::Backend;

/// A longer way is seldom, and each of its places is compared with each write.
const LONGEST_WAY: usize = 4;

#[derive(Clone)]
struct Anchor {
    object: Value,
    way: SmallVec<[Place; LONGEST_WAY]>,
}

/// Marks each anchored value as borrowed.
pub fn borrow(
    context: &Backend,
    function: &Function,
    cfg: &Cfg,
    liveness: &Liveness,
    holds: &mut SecondaryMap<Value, Hold>,
) {
    let ranges = Ranges::new(function, cfg, liveness);
    let mut anchors: FxHashMap<Value, Anchor> = FxHashMap::default();
    for &block in &cfg.order {
        for (index, &inst) in function.blocks[block].insts.iter().enumerate() {
            let inst = &function.insts[inst];
            let Some((value, place)) = strong_load(context, function, inst) else { continue };
            let direct = || Anchor { object: inst.args[0], way: SmallVec::new() };
            let mut anchor = anchors.get(&inst.args[0]).cloned().unwrap_or_else(direct);
            anchor.way.push(place);
            let can_die =
                holds[anchor.object] == Hold::Owned && function.as_const(anchor.object).is_none();
            let breaks = |op| anchor.way.iter().any(|&place| may_write(context, op, place));
            let is_safe = anchor.way.len() <= LONGEST_WAY
                && !ranges.addressed.contains(value)
                && (!can_die || ranges.outlives(anchor.object, value))
                && !ranges.writers_during(value, block, index).any(breaks);
            if is_safe {
                holds[value] = Hold::Borrowed;
                anchors.insert(value, anchor);
            }
        }
    }
}

/// The result and the place of a load whose slot has a count.
fn strong_load(context: &Backend, function: &Function, inst: &InstData) -> Option<(Value, Place)> {
    let program = &*context.program;
    let place = match inst.op {
        Op::GetField(id) if !program.is_weak(id) => Place::Field(id),
        Op::GetItem(array) | Op::GetFrozenItem(array) => Place::Items(array),
        _ => return None,
    };
    inst.result.filter(|&value| function.ty(value) == Type::Ref).map(|value| (value, place))
}

fn may_write(context: &Backend, op: Op, place: Place) -> bool {
    match (op, context.effects.of_op(op)) {
        (Op::Host(service), _) => service.reenters(),
        (_, Some(effects)) => {
            let finalizes = effects.external && context.has_finalizers;
            finalizes || effects.writes(place)
        }
        _ => Place::written_by(op).is_some_and(|(written, _)| written == place),
    }
}

/// Where each `ref` is live.
struct Ranges<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    /// The blocks that use it, each with the index of its last use there.
    uses: SecondaryMap<Value, SmallVec<[(Block, usize); 2]>>,
    /// The blocks that it is live into.
    entered: SecondaryMap<Value, Vec<Block>>,
    /// The stores and calls of each block, by index.
    writers: SecondaryMap<Block, Vec<(usize, Op)>>,
    /// An address can be used after the last use of its object.
    addressed: EntitySet<Value>,
}

impl<'a> Ranges<'a> {
    fn new(function: &'a Function, cfg: &Cfg, liveness: &'a Liveness) -> Ranges<'a> {
        let (uses, entered, writers, addressed) = Default::default();
        let mut ranges = Ranges { function, liveness, uses, entered, writers, addressed };
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let live = liveness.live_in(block).iter().filter(|&&it| function.ty(it) == Type::Ref);
            live.for_each(|&value| ranges.entered[value].push(block));
            for (index, inst) in data.insts.iter().map(|&inst| &function.insts[inst]).enumerate() {
                inst.args.iter().for_each(|&arg| ranges.note_use(arg, block, index));
                let op = inst.op;
                if op == Op::AddressOf {
                    ranges.addressed.insert(inst.args[0]);
                } else if op.is_call()
                    || matches!(op, Op::Host(_))
                    || Place::written_by(op).is_some()
                {
                    ranges.writers[block].push((index, op));
                }
            }
            data.terminator.uses().for_each(|it| ranges.note_use(it, block, data.insts.len()));
        }
        // `end` searches these.
        ranges.uses.values_mut().for_each(|uses| uses.sort_unstable());
        ranges
    }

    fn note_use(&mut self, value: Value, block: Block, index: usize) {
        if self.function.ty(value) == Type::Ref {
            let uses = &mut self.uses[value];
            match uses.last_mut() {
                Some(last) if last.0 == block => last.1 = index,
                _ => uses.push((block, index)),
            }
        }
    }

    /// The index of the last instruction of a block that needs the value.
    fn end(&self, value: Value, block: Block) -> Option<usize> {
        let mut targets = self.function.blocks[block].terminator.targets();
        if targets.any(|it| self.liveness.live_in(it.block).binary_search(&value).is_ok()) {
            return Some(usize::MAX);
        }
        let uses = &self.uses[value];
        uses.binary_search_by_key(&block, |it| it.0).ok().map(|at| uses[at].1)
    }

    fn outlives(&self, object: Value, value: Value) -> bool {
        self.uses[value].iter().all(|&(block, index)| self.end(object, block) >= Some(index))
    }

    /// The stores and calls from a value's definition to its last uses, those included.
    fn writers_during(&self, value: Value, block: Block, index: usize) -> impl Iterator<Item = Op> {
        let starts = self.entered[value].iter().map(|&block| (block, 0));
        starts.chain([(block, index)]).flat_map(move |(block, start)| {
            let (writers, end) = (&self.writers[block], self.end(value, block));
            let later = &writers[writers.partition_point(|it| it.0 < start)..];
            later.iter().take_while(move |it| Some(it.0) <= end).map(|it| it.1)
        })
    }
}

//! A function's frame on the shadow stack: which `ref`s need a slot, and where the slots lie.

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use kindling_abi::shadow;
use kindling_analysis::ProgramEffects;
use kindling_ir::{Cfg, Function, Inst, Liveness, Op, Type, Value};
use rustc_hash::FxHashMap;

/// How many slots one marker can hide.
const GROUP: u32 = 30;

/// A call during which the frame matters.
pub struct Safepoint {
    pub collects: bool,
    /// It may lead back to the function, so the frame must be there to measure the depth.
    pub recurses: bool,
    /// The `ref`s that are used after a call that collects.
    pub live: Vec<Value>,
}

impl Safepoint {
    pub fn needs_frame(&self) -> bool {
        self.recurses || !self.live.is_empty()
    }
}

/// A function's frame on the shadow stack. From the bottom: padding under a marker that skips it,
/// then groups of slots, each under a mask.
pub struct ShadowFrame {
    pub safepoints: FxHashMap<Inst, Safepoint>,
    slots: SecondaryMap<Value, Option<u32>>,
    slot_count: u32,
    /// The words of padding, its marker included.
    pub padding: u32,
    /// Whether some slot ever has to be hidden.
    has_masks: bool,
}

impl ShadowFrame {
    /// The frame of a `recursive` function takes at least so many words.
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        liveness: &Liveness,
        effects: &ProgramEffects,
        recursive: Option<u32>,
    ) -> ShadowFrame {
        let safepoints = safepoints(function, cfg, liveness, effects, recursive.is_some());
        let (slots, mut slot_count) = assign_slots(&safepoints);
        let mut padding = recursive.map_or(0, |words| words.saturating_sub(slot_count));
        if padding > 0 && slot_count + padding <= GROUP {
            slot_count += std::mem::take(&mut padding);
        }
        let has_masks =
            safepoints.iter().any(|(_, it)| it.collects && it.live.len() < slot_count as usize);
        ShadowFrame {
            safepoints: safepoints.into_iter().collect(),
            slots,
            slot_count,
            padding,
            has_masks,
        }
    }

    pub fn has_slot(&self, value: Value) -> bool {
        self.slots[value].is_some()
    }

    pub fn mask_count(&self) -> usize {
        if self.has_masks { self.slot_count.div_ceil(GROUP) as usize } else { 0 }
    }

    pub fn bytes(&self) -> u32 {
        4 * (self.padding + self.slot_count + self.mask_count() as u32)
    }

    pub fn offset(&self, value: Value) -> u32 {
        let slot = self.slots[value].expect("it lives across a collection");
        4 * (self.padding + slot + if self.has_masks { slot / GROUP } else { 0 })
    }

    /// The offset of a group's marker, and the marker that shows just these values.
    pub fn mask(&self, group: usize, live: &[Value]) -> (u32, u32) {
        let start = group as u32 * GROUP;
        let end = self.slot_count.min(start + GROUP);
        let slots = live.iter().filter_map(|&value| self.slots[value]);
        let shown: u32 =
            slots.filter(|s| (start..end).contains(s)).map(|s| 1 << (end - 1 - s)).sum();
        (4 * (self.padding + end + group as u32), shadow::mask((1 << (end - start)) - 1 - shown))
    }
}

fn safepoints(
    function: &Function,
    cfg: &Cfg,
    liveness: &Liveness,
    effects: &ProgramEffects,
    recursive: bool,
) -> Vec<(Inst, Safepoint)> {
    let recurses = |op: Op| match (op, effects.of_op(op)) {
        (_, Some(callee)) => recursive && (callee.recursive || callee.enters_portal),
        (Op::Host(service), _) => recursive && service.reenters(),
        _ => false,
    };
    let matters = |inst: &Inst| {
        let op = function.insts[*inst].op;
        effects.collects(op) || recurses(op)
    };
    let add = |live: &mut Vec<Value>, value: Value| {
        if function.ty(value) == Type::Ref
            && function.as_const(value).is_none()
            && let Err(place) = live.binary_search(&value)
        {
            live.insert(place, value);
        }
    };
    let mut found = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let Some(first) = data.insts.iter().position(matters) else { continue };
        let mut live = Vec::new();
        let below = data.terminator.targets().flat_map(|target| liveness.live_in(target.block));
        below.copied().chain(data.terminator.uses()).for_each(|value| add(&mut live, value));
        for id in data.insts[first..].iter().rev() {
            let inst = &function.insts[*id];
            if let Some(Ok(place)) = inst.result.map(|result| live.binary_search(&result)) {
                live.remove(place);
            }
            if matters(id) {
                let collects = effects.collects(inst.op);
                let live = if collects { live.clone() } else { Vec::new() };
                found.push((*id, Safepoint { collects, recurses: recurses(inst.op), live }));
            }
            inst.args.iter().for_each(|&arg| add(&mut live, arg));
        }
    }
    found
}

/// Two values share a slot unless a safepoint has both. The longest-lived choose first.
fn assign_slots(safepoints: &[(Inst, Safepoint)]) -> (SecondaryMap<Value, Option<u32>>, u32) {
    let mut pairs = Vec::new();
    for (index, (_, safepoint)) in safepoints.iter().enumerate() {
        pairs.extend(safepoint.live.iter().map(|&value| (value, index)));
    }
    pairs.sort_unstable();
    let mut values: Vec<_> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
    values.sort_by_key(|places| std::cmp::Reverse(places.len()));

    let mut taken = vec![FixedBitSet::new(); safepoints.len()];
    let (mut slots, mut count) = (SecondaryMap::new(), 0);
    for places in values {
        let is_free = |slot: &usize| places.iter().all(|&(_, at)| !taken[at].contains(*slot));
        let slot = (0..count).find(is_free).unwrap_or(count);
        places.iter().for_each(|&(_, at)| taken[at].grow_and_insert(slot));
        slots[places[0].0] = Some(slot as u32);
        count = count.max(slot + 1);
    }
    (slots, count as u32)
}

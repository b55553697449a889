//! Replaces objects that never leave a function by variables, one for each field or item.
//!
//! An object qualifies if it is only loaded from and stored to. Objects of one shape may also meet
//! in a block parameter, as tuples that are returned from two places do, if they are filled before
//! that: nothing can then tell them from copies.

use kindling_ir::{
    Block, Cfg, Const, Function, InstData, LayoutId, Op, Program, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::aliases::Aliases;
use crate::graph::{argument, drop_handler};
use crate::ssa::{self, Variables};

const MAX_ITEMS: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    layout: LayoutId,
    length: u64,
}

impl Shape {
    /// The type of each field, then of each item.
    fn slots(self, program: &Program) -> impl Iterator<Item = (usize, Type)> {
        let layout = &program.layouts[self.layout];
        let fields = layout.fields.iter().map(|&field| program.fields[field].storage.ty());
        let item = layout.items.map(|items| items.storage.ty());
        fields.chain((0..self.length).filter_map(move |_| item)).enumerate()
    }

    /// The slot that a load or a store names, if it is one of this shape's.
    fn slot(self, inst: &InstData, function: &Function, program: &Program) -> Option<usize> {
        let fields = &program.layouts[self.layout].fields;
        match inst.op {
            Op::GetField(field) | Op::SetField(field) => fields.iter().position(|&it| it == field),
            Op::GetItem(array) | Op::GetFrozenItem(array) | Op::SetItem(array) => {
                let index = function.as_const(inst.args[1])?.bits;
                (array == self.layout && index < self.length).then(|| fields.len() + index as usize)
            }
            _ => None,
        }
    }
}

type Objects = FxHashMap<Value, Shape>;

/// Replaces the objects that never escape by their fields. Says whether there were any.
pub fn dissolve_objects(function: &mut Function, program: &Program) -> bool {
    let objects = confined_objects(function, program);
    if !objects.is_empty() {
        let cfg = function.cfg();
        let (variables, aliases) = (Variables::new(&cfg), Aliases::default());
        Dissolver { function, program, objects: &objects, variables, aliases }.run(&cfg);
    }
    !objects.is_empty()
}

fn allocated(inst: &InstData, function: &Function, program: &Program) -> Option<Shape> {
    let (layout, length) = match inst.op {
        Op::New(layout) => (layout, 0),
        Op::NewArray(layout) => (layout, function.as_const(inst.args[0])?.bits),
        _ => return None,
    };
    let is_plain = !program.layouts[layout].needs_registration() && length <= MAX_ITEMS;
    is_plain.then_some(Shape { layout, length })
}

fn confined_objects(function: &Function, program: &Program) -> Objects {
    let blocks = Cfg::reachable(function);
    let mut objects = Objects::default();
    // Where each allocation may be filled, if it is passed to a parameter.
    let mut nurseries = FxHashMap::default();
    for &block in &blocks {
        let data = &function.blocks[block];
        for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
            if let Some((object, shape)) = inst.result.zip(allocated(inst, function, program)) {
                objects.insert(object, shape);
                nurseries.insert(object, block);
            }
        }
        if let Terminator::Try { normal, .. } = &data.terminator
            && let Some(object) = data.insts.last().and_then(|&inst| function.insts[inst].result)
            && normal.args.is_empty()
        {
            nurseries.entry(object).and_modify(|nursery| *nursery = normal.block);
        }
    }
    if objects.is_empty() {
        return objects;
    }
    let links = links(function, &blocks);
    let mut escaped = spread_shapes(&mut objects, &links);
    for &block in &blocks {
        let data = &function.blocks[block];
        for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
            for (position, arg) in inst.args.iter().enumerate() {
                let Some(shape) = objects.get(arg) else { continue };
                let stores = matches!(inst.op, Op::SetField(_) | Op::SetItem(_));
                let is_shared = links.contains_key(arg) && nurseries.get(arg) != Some(&block);
                let is_access = matches!(inst.op, Op::ClassOf | Op::Length)
                    || shape.slot(inst, function, program).is_some()
                    // Nothing can see the death of an object that holds no other.
                    || inst.op == Op::KeepAlive && shape.slots(program).all(|it| it.1 != Type::Ref);
                if position > 0 || !is_access || (stores && is_shared) {
                    escaped.push(*arg);
                }
            }
        }
        escaped.extend(data.terminator.operands());
        if let Terminator::Try { handler, .. } = &data.terminator {
            escaped.push(function.blocks[handler.block].params[0]);
        }
    }
    while let Some(value) = escaped.pop() {
        if objects.remove(&value).is_some() {
            escaped.extend(links.get(&value).into_iter().flatten().map(|link| link.other));
        }
    }
    objects
}

/// Ties a `ref` parameter and one of its arguments.
struct Link {
    other: Value,
    other_is_param: bool,
}

fn links(function: &Function, blocks: &[Block]) -> FxHashMap<Value, Vec<Link>> {
    let mut links = FxHashMap::<Value, Vec<Link>>::default();
    for edge in blocks.iter().flat_map(|&block| function.blocks[block].terminator.targets()) {
        let pairs = function.blocks[edge.block].params.iter().rev().zip(edge.args.iter().rev());
        for (&param, &arg) in pairs.filter(|&(&param, _)| function.ty(param) == Type::Ref) {
            links.entry(arg).or_default().push(Link { other: param, other_is_param: true });
            links.entry(param).or_default().push(Link { other: arg, other_is_param: false });
        }
    }
    links
}

/// Adds the parameters that objects flow into, and gives the values that meet another shape.
fn spread_shapes(objects: &mut Objects, links: &FxHashMap<Value, Vec<Link>>) -> Vec<Value> {
    let links_of = |value: Value| links.get(&value).into_iter().flatten();
    let mut pending: Vec<Value> = objects.keys().copied().collect();
    while let Some(value) = pending.pop() {
        for link in links_of(value).filter(|link| link.other_is_param) {
            if !objects.contains_key(&link.other) {
                objects.insert(link.other, objects[&value]);
                pending.push(link.other);
            }
        }
    }
    let is_mixed =
        |value: &Value| links_of(*value).any(|it| objects.get(&it.other) != objects.get(value));
    objects.keys().copied().filter(is_mixed).collect()
}

struct Dissolver<'a> {
    function: &'a mut Function,
    program: &'a Program,
    objects: &'a Objects,
    /// The SSA variable of each slot of each object.
    variables: Variables<'a, (Value, usize)>,
    aliases: Aliases,
}

impl Dissolver<'_> {
    fn run(mut self, cfg: &Cfg) {
        // For each block: where an object stands among its parameters, and where its slots start.
        let mut spread = FxHashMap::<Block, Vec<(usize, usize)>>::default();
        for &block in &cfg.order {
            for position in 0..self.function.blocks[block].params.len() {
                let params = &self.function.blocks[block].params;
                let object = params[position];
                let Some(shape) = self.objects.get(&object) else { continue };
                spread.entry(block).or_default().push((position, params.len()));
                for (slot, ty) in shape.slots(self.program) {
                    let param = ssa::add_param(self.function, cfg, block, ty);
                    self.assign(object, slot, block, param);
                }
            }
            self.block(block);
        }
        for &from in &cfg.order {
            let targets = self.function.blocks[from].terminator.targets().map(|it| it.block);
            let edges: Vec<_> =
                targets.enumerate().filter(|it| spread.contains_key(&it.1)).collect();
            for (edge, to) in edges {
                spread[&to].iter().for_each(|&(at, slots)| self.pass_slots(from, edge, at, slots));
            }
        }
        self.variables.finish(self.function);
        // Only now, since the edges to handlers were needed for their arguments.
        for &block in &cfg.order {
            let data = &mut self.function.blocks[block];
            let last = data.insts.last().copied();
            data.insts.retain(|&inst| subject(&self.function.insts[inst], self.objects).is_none());
            if data.insts.last().copied() != last {
                drop_handler(&mut data.terminator);
            }
        }
        let null = self.function.constant(Const::NULL);
        self.objects.keys().for_each(|&object| self.aliases.set(object, null));
        self.aliases.apply(self.function, &cfg.order);
    }

    fn assign(&mut self, object: Value, slot: usize, block: Block, value: Value) {
        self.variables.assign((object, slot), block, value);
        if let Some(&field) = self.program.layouts[self.objects[&object].layout].fields.get(slot) {
            self.function.name_part(object, &self.program.fields[field].name, value);
        }
    }

    fn block(&mut self, block: Block) {
        for index in 0..self.function.blocks[block].insts.len() {
            let inst = &self.function.insts[self.function.blocks[block].insts[index]];
            let Some(object) = subject(inst, self.objects) else { continue };
            let shape = self.objects[&object];
            let slot = shape.slot(inst, self.function, self.program);
            let value = match (inst.op, slot, inst.result) {
                (_, Some(slot), None) => {
                    self.assign(object, slot, block, inst.args[inst.args.len() - 1]);
                    continue;
                }
                (_, Some(slot), Some(result)) => {
                    let ty = self.function.ty(result);
                    (result, self.variables.read(self.function, (object, slot), block, ty))
                }
                (Op::KeepAlive, ..) => continue,
                (Op::ClassOf, _, Some(result)) => {
                    (result, self.function.constant(Const::word(shape.layout.as_u32())))
                }
                (Op::Length, _, Some(result)) => {
                    (result, self.function.constant(Const::int(shape.length as i64)))
                }
                _ => {
                    for (slot, ty) in shape.slots(self.program) {
                        let zero = self.function.constant(Const::zero(ty));
                        self.variables.assign((object, slot), block, zero);
                    }
                    continue;
                }
            };
            self.aliases.set(value.0, value.1);
        }
    }

    /// Gives the slots of the object at `position` to the parameters from `first_slot` on.
    fn pass_slots(&mut self, from: Block, edge: usize, position: usize, first_slot: usize) {
        let target =
            self.function.blocks[from].terminator.targets().nth(edge).expect("it is an edge");
        let object = argument(self.function, target, position).expect("exceptions escape");
        let implicit = self.function.blocks[target.block].params.len() - target.args.len();
        for (slot, ty) in self.objects[&object].slots(self.program) {
            let value = self.variables.read(self.function, (object, slot), from, ty);
            let target = self.function.blocks[from].terminator.targets_mut().nth(edge);
            target.expect("it is an edge").args[first_slot + slot - implicit] = value;
        }
    }
}

/// The object that an instruction makes or accesses.
fn subject(inst: &InstData, objects: &Objects) -> Option<Value> {
    let subject = if matches!(inst.op, Op::New(_) | Op::NewArray(_)) {
        inst.result
    } else {
        inst.args.first().copied()
    };
    subject.filter(|subject| objects.contains_key(subject))
}

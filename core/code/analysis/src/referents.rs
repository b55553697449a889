//! Which objects each `ref` can be, and which numbers each `word`.
//!
//! Prebuilt objects are told apart. Those that are made at run time go by their layout, and all
//! that is stored in one field, of whichever object, is taken together.

use cranelift_entity::{EntityRef, SecondaryMap};
use kindling_ir::{
    CallGraph, Cfg, FieldId, FuncId, Function, InstData, LayoutId, Op, Prim, Program, Storage,
    Terminator, Type, Value,
};

use crate::Effects;

/// A set of more referents than this becomes `Unknown`, which bounds the work for each op.
const CAPACITY: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Referent {
    Unknown,
    /// A word, null, or the address of a prebuilt object.
    Known(u32),
    /// An object that the program allocates, with its length if that is a constant (0 without
    /// items).
    New(LayoutId, Option<u32>),
}

impl Referent {
    /// The layout and the length, if it is an object.
    pub fn shape(self, program: &Program) -> Option<(LayoutId, Option<u32>)> {
        match self {
            Referent::Known(address) => program.prebuilt(address).map(|it| (it.0, Some(it.1))),
            Referent::New(layout, length) => Some((layout, length)),
            Referent::Unknown => None,
        }
    }
}

/// The referents of a value: sorted, and either just `Unknown` or without it.
type Set = Vec<Referent>;
pub type Sets = SecondaryMap<Value, Set>;

fn add(set: &mut Set, more: &[Referent]) -> bool {
    let mut grew = false;
    for &referent in more {
        if set.first() == Some(&Referent::Unknown) {
            break;
        } else if let Err(at) = set.binary_search(&referent) {
            set.insert(at, referent);
            if referent == Referent::Unknown || set.len() > CAPACITY {
                *set = vec![Referent::Unknown];
            }
            grew = true;
        }
    }
    grew
}

#[derive(Default)]
pub struct Referents {
    /// All that may be written in a prebuilt object.
    pub changes: Effects,
    fields: SecondaryMap<FieldId, Set>,
    items: SecondaryMap<LayoutId, Set>,
    params: SecondaryMap<FuncId, Vec<Set>>,
    results: SecondaryMap<FuncId, Set>,
}

impl Referents {
    /// Analyses the code that `graph` reaches from `roots`, whose arguments are unknown.
    pub fn new(
        program: &Program,
        graph: &CallGraph,
        roots: &[FuncId],
        changes: Effects,
    ) -> Referents {
        let mut referents = Referents { changes, ..Referents::default() };
        for &root in roots {
            referents.params[root] =
                vec![vec![Referent::Unknown]; program.functions[root].params().len()];
        }
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for id in graph.bottom_up().rev() {
                grew |= referents.learn_from(program, id);
            }
        }
        referents
    }

    fn learn_from(&mut self, program: &Program, id: FuncId) -> bool {
        let function = &program.functions[id];
        let sets = self.within(program, id, function);
        let mut grew = false;
        for block in Cfg::reachable(function) {
            let data = &function.blocks[block];
            for InstData { op, args, .. } in data.insts.iter().map(|&it| &function.insts[it]) {
                grew |= match *op {
                    Op::SetField(field) => add(&mut self.fields[field], &sets[args[1]]),
                    Op::SetItem(array) => add(&mut self.items[array], &sets[args[2]]),
                    Op::CopyItems(array) if is_tracked(program.items(array).storage.ty()) => {
                        let copied = self.load(program, Op::GetItem(array), &sets[args[0]], None);
                        add(&mut self.items[array], &copied)
                    }
                    _ => false,
                };
                let args = &args[usize::from(matches!(op, Op::CallIndirect(_)))..];
                for &callee in callees(program, op) {
                    self.params[callee].resize(args.len(), Set::new());
                    for (param, &arg) in self.params[callee].iter_mut().zip(args) {
                        grew |= add(param, &sets[arg]);
                    }
                }
            }
            if let Terminator::Return(Some(result)) = data.terminator {
                grew |= add(&mut self.results[id], &sets[result]);
            }
        }
        grew
    }

    /// The sets of a function's values. It may have had calls inlined since the analysis.
    pub fn within(&self, program: &Program, id: FuncId, function: &Function) -> Sets {
        let mut sets = Sets::with_capacity(function.value_count());
        for value in (0..function.value_count()).map(Value::new) {
            if let Some(constant) = function.as_const(value).filter(|it| is_tracked(it.ty)) {
                sets[value] = vec![Referent::Known(constant.bits as u32)];
            }
        }
        for (&param, set) in function.params().iter().zip(&self.params[id]) {
            sets[param] = set.clone();
        }
        let cfg = function.cfg();
        let mut again = true;
        while std::mem::take(&mut again) {
            for &block in &cfg.order {
                let data = &function.blocks[block];
                for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                    if let Some(result) = inst.result.filter(|&it| is_tracked(function.ty(it))) {
                        let set = self.result(program, function, inst, &sets);
                        add(&mut sets[result], &set);
                    }
                }
                for edge in data.terminator.targets() {
                    let mut given: Vec<Set> =
                        edge.args.iter().map(|&it| sets[it].clone()).collect();
                    for &param in function.blocks[edge.block].params.iter().rev() {
                        let set = given.pop().unwrap_or_else(|| vec![Referent::Unknown]);
                        again |= add(&mut sets[param], &set) && cfg.is_back_edge(block, edge.block);
                    }
                }
            }
        }
        sets
    }

    fn result(&self, program: &Program, function: &Function, inst: &InstData, sets: &Sets) -> Set {
        let of = |position: usize| &sets[inst.args[position]];
        let bits = |position: usize| Some(function.as_const(*inst.args.get(position)?)?.bits);
        let map = |change: &dyn Fn(Referent) -> Option<u64>| {
            let changed = |&referent: &Referent| match referent {
                Referent::Unknown => Some(referent),
                _ => change(referent).map(|bits| Referent::Known(bits as u32)),
            };
            of(0).iter().filter_map(changed).collect()
        };
        let word = |referent| if let Referent::Known(word) = referent { Some(word) } else { None };
        match inst.op {
            Op::New(layout) => vec![Referent::New(layout, Some(0))],
            Op::NewArray(layout) => vec![Referent::New(layout, bits(0).map(|it| it as u32))],
            Op::Select => [&of(1)[..], of(2)].concat(),
            Op::ClassOf => map(&|object| Some(object.shape(program)?.0.as_u32().into())),
            Op::GetField(_) | Op::GetItem(_) | Op::GetFrozenItem(_) => {
                self.load(program, inst.op, of(0), bits(1))
            }
            Op::LoadConstant(storage, offset) => {
                map(&|key| program.image.read(word(key)?.checked_add(offset)?, storage))
            }
            Op::Prim(Prim::WordShl) if let Some(shift) = bits(1) => {
                map(&|key| Some(Prim::WordShl.eval(&[word(key)?.into(), shift])))
            }
            Op::Prim(prim) if prim.gives_bool() => vec![Referent::Known(0), Referent::Known(1)],
            Op::Call(_) | Op::CallIndirect(_) => {
                let results = callees(program, &inst.op).iter().map(|&id| &self.results[id]);
                results.flatten().copied().collect()
            }
            _ => vec![Referent::Unknown],
        }
    }

    /// What a load can give. Its index may be unknown.
    fn load(&self, program: &Program, op: Op, objects: &[Referent], index: Option<u64>) -> Set {
        let mut set = Set::new();
        for &object in objects {
            let Some((layout, length)) = object.shape(program) else {
                add(&mut set, &[object][..usize::from(object == Referent::Unknown)]);
                continue;
            };
            let stored = match op {
                Op::GetField(field) if program.has_field(layout, field) => &self.fields[field],
                Op::GetField(_) => continue,
                _ => &self.items[layout],
            };
            let Referent::Known(address) = object else {
                add(&mut set, stored);
                add(&mut set, &[Referent::Known(0)]);
                continue;
            };
            if self.can_change(op, layout) {
                add(&mut set, stored);
            }
            for index in index.map_or(0..u64::from(length.unwrap_or(0).max(1)), |it| it..it + 1) {
                let first = first_contents(program, op, address, index);
                add(&mut set, first.map(|bits| Referent::Known(bits as u32)).as_slice());
            }
        }
        set
    }

    /// Whether a load from a prebuilt object of this layout can give other than it does at first.
    pub fn can_change(&self, load: Op, layout: LayoutId) -> bool {
        match load {
            Op::GetField(field) => self.changes.writes_field(field),
            _ => self.changes.writes_items(layout),
        }
    }

    /// What a load from an object always gives, if that is known.
    pub fn constant(
        &self,
        program: &Program,
        load: Op,
        object: Referent,
        index: u64,
    ) -> Option<u64> {
        let Referent::Known(address) = object else { return None };
        let is_fixed = !self.can_change(load, program.prebuilt(address)?.0);
        first_contents(program, load, address, index).filter(|_| is_fixed)
    }
}

fn first_contents(program: &Program, load: Op, address: u32, index: u64) -> Option<u64> {
    let (layout, length) = program.prebuilt(address)?;
    let (offset, storage): (u32, Storage) = match load {
        Op::GetField(field) => (program.fields[field].offset, program.fields[field].storage),
        _ => {
            let items = program.layouts[layout].items.filter(|_| index < length.into())?;
            (items.offset + index as u32 * items.storage.size(), items.storage)
        }
    };
    program.image.read(address + offset, storage)
}

fn is_tracked(ty: Type) -> bool {
    matches!(ty, Type::Ref | Type::Word)
}

fn callees<'p>(program: &'p Program, op: &'p Op) -> &'p [FuncId] {
    match op {
        Op::Call(callee) => std::slice::from_ref(callee),
        Op::CallIndirect(callees) => &program.callees[*callees].functions,
        _ => &[],
    }
}

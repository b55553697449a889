//! An index of the program before inlining, for the proofs: who calls, who loads, who stores.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_analysis::ProgramEffects;
pub use kindling_analysis::construction::At;
use kindling_analysis::construction::Construction;
use kindling_ir::{
    CallGraph, Cfg, DriverId, FieldId, FuncId, InstData, LayoutId, Op, Program, Storage,
    Terminator, Value,
};
use kindling_source::{Sources, Span};
use kindling_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::{Content, Outline};
use crate::sharing::{Use, library_use};

/// How many calls a proof follows before it gives up.
pub const MAX_CALLS: u32 = 6;

/// Where a value can come from, whatever blocks it has passed since.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Constant(u64),
    Param(usize),
    Result(At),
    /// An exception that was caught.
    Caught,
}

pub struct Facts<'a> {
    pub program: &'a Program,
    pub outline: &'a Outline,
    pub effects: Rc<ProgramEffects>,
    pub loads: SecondaryMap<FieldId, Vec<At>>,
    pub stores: SecondaryMap<FieldId, Vec<At>>,
    pub merge_points: FxHashMap<Span, (DriverId, At)>,
    /// The reachable functions of the user's, by the span of their `def`.
    pub definitions: std::collections::BTreeMap<Span, Vec<FuncId>>,
    /// The `def` that each of the user's instructions stands in.
    pub definition_around: FxHashMap<Span, Span>,
    /// The user's calls of the library that write to a list or a dict.
    pub container_writes: FxHashSet<Span>,
    pub(crate) construction: RefCell<Construction<'a>>,
    pub(crate) settled_fields: RefCell<FxHashMap<FieldId, bool>>,
    pub(crate) frozen_fields: RefCell<FxHashMap<FieldId, bool>>,
    sources: &'a Sources,
    cfgs: FxHashMap<FuncId, Rc<Cfg>>,
    calls: SecondaryMap<FuncId, Vec<At>>,
    /// Something other than a plain call can reach them.
    exposed: FxHashSet<FuncId>,
}

impl<'a> Facts<'a> {
    pub fn new(program: &'a Program, outline: &'a Outline, sources: &'a Sources) -> Facts<'a> {
        let graph = CallGraph::new(program);
        let pointees =
            program.callees.values().flat_map(|callees| callees.functions.iter().copied());
        let effects = Rc::new(ProgramEffects::within(program, &graph));
        let mut facts = Facts {
            program,
            outline,
            loads: SecondaryMap::new(),
            stores: SecondaryMap::new(),
            merge_points: <_>::default(),
            definitions: <_>::default(),
            definition_around: <_>::default(),
            container_writes: <_>::default(),
            construction: Construction::new(program, &graph, effects.clone()).into(),
            effects,
            settled_fields: <_>::default(),
            frozen_fields: <_>::default(),
            sources,
            cfgs: graph.bottom_up().map(|id| (id, program.functions[id].cfg())).collect(),
            calls: SecondaryMap::new(),
            exposed: kindling_ir::roots(program).chain(pointees).collect(),
        };
        graph.bottom_up().for_each(|id| facts.index(id));
        facts
    }

    fn index(&mut self, id: FuncId) {
        let definition = self.is_own(id).then(|| self.definition(id));
        definition.inspect(|&span| self.definitions.entry(span).or_default().push(id));
        for (at, inst) in self.insts(id).collect::<Vec<_>>() {
            self.definition_around.extend(definition.map(|definition| (self.span(at), definition)));
            match inst.op {
                Op::GetField(field) => self.loads[field].push(at),
                Op::SetField(field) => self.stores[field].push(at),
                Op::Call(callee) => {
                    self.calls[callee].push(at);
                    if library_use(self.name(callee), 0) == Some(Use::Writes) {
                        self.container_writes.insert(self.span(at));
                    }
                }
                Op::MergePoint(driver) => _ = self.merge_points.insert(self.span(at), (driver, at)),
                op => self.exposed.extend(op.callee()),
            }
        }
    }

    pub fn cfg(&self, id: FuncId) -> &Cfg {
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

    pub fn span(&self, at: At) -> Span {
        self.program.origins[self.inst(at).origin].span
    }

    pub fn definition(&self, id: FuncId) -> Span {
        self.program.origins[self.program.functions[id].origin].span
    }

    /// As the source has it: `Frame.push`, `dicts.get`.
    pub fn name(&self, id: FuncId) -> &'a str {
        &self.program.origins[self.program.functions[id].origin].function
    }

    pub fn field_name(&self, id: FieldId) -> String {
        let field = &self.program.fields[id];
        format!("{}.{}", self.program.layouts[field.owner].name, field.name)
    }

    pub fn is_own(&self, id: FuncId) -> bool {
        !self.sources.is_builtin(self.definition(id))
    }

    /// Nothing for a field of the library's.
    pub fn content(&self, id: FieldId) -> Option<Content> {
        let field = &self.program.fields[id];
        self.outline.fields.get(&(field.owner, Name::new(&field.name))).copied()
    }

    /// All the calls of a function, if all are known.
    pub fn callers(&self, id: FuncId) -> Option<&[At]> {
        (!self.exposed.contains(&id)).then(|| &self.calls[id][..])
    }

    pub fn is_subclass(&self, class: LayoutId, base: LayoutId) -> bool {
        (base..=self.program.layouts[base].last_subclass).contains(&class)
    }

    pub fn has_prebuilt_instance(&self, class: LayoutId) -> bool {
        let image = &self.program.image;
        let mut classes =
            image.objects.iter().filter_map(|&object| image.read(object, Storage::Half));
        classes.any(|bits| self.is_subclass(LayoutId::from_u32(bits as u32), class))
    }

    /// Each parameter of a block with each value that is passed for it, or nothing for an exception.
    pub fn passings(&self, id: FuncId) -> Vec<(Value, Option<Value>)> {
        let (blocks, mut passings) = (&self.program.functions[id].blocks, Vec::new());
        for target in self.terminators(id).flat_map(|(_, terminator)| terminator.targets()) {
            let args = target.args.iter().rev().copied().map(Some).chain([None]);
            passings.extend(blocks[target.block].params.iter().rev().copied().zip(args));
        }
        passings
    }

    pub fn roots(&self, id: FuncId, value: Value) -> Vec<(Root, Value)> {
        let (function, passings) = (&self.program.functions[id], self.passings(id));
        let (mut roots, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            } else if let Some(constant) = function.as_const(value) {
                roots.push((Root::Constant(constant.bits), value));
            } else if let Some(position) = function.params().iter().position(|&it| it == value) {
                roots.push((Root::Param(position), value));
            } else if let Some((at, _)) = self.insts(id).find(|(_, it)| it.result == Some(value)) {
                roots.push((Root::Result(at), value));
            }
            for (_, passed) in passings.iter().filter(|(param, _)| *param == value) {
                pending.extend(*passed);
                roots.extend(passed.is_none().then_some((Root::Caught, value)));
            }
        }
        roots
    }

    /// Tells what can run before `last`, in the same call and since the latest run of `since`.
    pub fn before(&self, last: At, since: Option<At>) -> impl Fn(At) -> bool + use<> {
        let (cfg, start) = (self.cfg(last.function), since.map(|since| since.block));
        let mut whole = FxHashSet::default();
        let mut pending = vec![last.block];
        while let Some(block) = pending.pop() {
            if Some(block) != start {
                pending.extend(cfg.predecessors(block).iter().filter(|&&it| whole.insert(it)));
            }
        }
        move |at| {
            let is_earlier =
                whole.contains(&at.block) || at.block == last.block && at.index < last.index;
            is_earlier
                && since.is_none_or(|since| at.block != since.block || at.index > since.index)
        }
    }
}

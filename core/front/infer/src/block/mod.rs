//! The state of the block being typed: its values, the steps so far, and what tests have shown.

mod conditions;
pub(crate) mod facts;
pub(crate) mod numbers;
pub(crate) mod origins;
pub(crate) mod steps;
pub(crate) mod uses;

use cranelift_entity::EntityRef;
use kindling_flow::{BlockData, Catches, Graph, Inst, Var};
use kindling_load::{Function, ObjectId};
use kindling_source::Span;
use rustc_hash::FxHashMap;

use crate::block::facts::TestFact;
use crate::block::origins::Assignments;
use crate::block::uses::SoleUses;
use crate::solver::notes::VisitNotes;
use crate::typed::{Action, BlockRef, Bodies, BodyId, Operand, Slot, SpecialCall, TypedStep};
use crate::types::{Type, TypeKind};

/// What the current path knows of the value in one slot.
#[derive(Clone, Copy)]
struct SlotState {
    /// A finer type than the slot's own.
    narrowed: Option<Type>,
    /// The slot holds `type(x)`, and this is `x`.
    class_of: Option<Operand>,
    /// No fact before this index is about the slot, so a search for one can start here.
    first_fact: usize,
}

/// A point in the making of a path, to which [`CurrentBlock::forget_narrowing`] can return.
#[derive(Clone, Copy)]
pub(crate) struct PathStart {
    pub steps: usize,
    narrowed: usize,
}

pub(crate) struct CurrentBlock {
    /// None while roots and prebuilt objects are typed.
    pub at: Option<BlockRef>,
    /// The place of the current instruction or exit.
    pub span: Span,
    /// The result of the current instruction.
    pub var: Option<Var>,
    /// The index of the current instruction, or the number of them at the exit.
    pub index: usize,
    pub catches: Catches,
    pub steps: Vec<TypedStep>,
    /// The join of what the steps can raise.
    pub raised: Type,
    pub notes: VisitNotes,
    pub special_calls: Vec<SpecialCall>,
    /// How many lists and dicts the current instruction has made.
    containers: u32,
    slots: Vec<SlotState>,
    facts: Vec<TestFact>,
    /// The slots that have been narrowed, each with what it was before, the latest last.
    trail: Vec<(Slot, Option<Type>)>,
    /// The value of each of the graph's variables.
    values: Vec<Operand>,
}

impl CurrentBlock {
    /// The state for typing something that is no block, as if it stood at `span` of block `at`.
    pub fn new(at: Option<BlockRef>, span: Span) -> CurrentBlock {
        CurrentBlock {
            at,
            span,
            var: None,
            index: 0,
            catches: Catches::default(),
            steps: Vec::new(),
            raised: Type::NEVER,
            notes: VisitNotes::default(),
            special_calls: Vec::new(),
            containers: 0,
            slots: Vec::new(),
            facts: Vec::new(),
            trail: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Starts on a block. The buffers of the last one are used again.
    pub fn begin_block(
        &mut self,
        at: BlockRef,
        graph: &Graph,
        params: &[Type],
        facts: &[TestFact],
    ) {
        self.at = Some(at);
        self.values.resize(self.values.len().max(graph.vars.len()), Type::NEVER.into());
        self.slots.clear();
        self.trail.clear();
        self.facts.clear();
        for (&var, &ty) in graph.blocks[at.block].params.iter().zip(params) {
            let value = self.new_slot(ty);
            self.define(var, value);
        }
        self.facts.extend_from_slice(facts);
    }

    pub fn begin_instruction(&mut self, index: usize, inst: &Inst) {
        (self.index, self.span, self.var) = (index, inst.span, Some(inst.result));
        (self.catches, self.containers) = (inst.catches, 0);
    }

    pub fn begin_exit(&mut self, data: &BlockData) {
        (self.index, self.span, self.var) = (data.insts.len(), data.span, None);
        (self.catches, self.containers) = (Catches::default(), 0);
    }

    pub fn body(&self) -> Option<BodyId> {
        self.at.map(|at| at.body)
    }

    /// Names the next list or dict that the current instruction makes, alike at each visit.
    pub fn next_container(&mut self) -> ContainerOrigin {
        self.containers += 1;
        ContainerOrigin(self.body(), self.var, self.containers)
    }

    pub fn new_slot(&mut self, ty: Type) -> Operand {
        let slot = Slot(self.slots.len() as u32);
        self.slots.push(SlotState { narrowed: None, class_of: None, first_fact: self.facts.len() });
        Operand { slot: Some(slot), ty }
    }

    pub fn push_step(&mut self, action: Action, args: &[Operand], ty: Type) -> Operand {
        let (result, span) = (Slot(self.slots.len() as u32), self.span);
        self.steps.push(TypedStep { action, args: args.into(), result, ty, span });
        self.new_slot(ty)
    }

    pub fn define(&mut self, var: Var, value: Operand) {
        self.values[var.index()] = value;
    }

    pub fn variable(&self, var: Var) -> Operand {
        self.refined(self.values[var.index()])
    }

    fn state(&self, operand: Operand) -> Option<&SlotState> {
        self.slots.get(operand.slot?.0 as usize)
    }

    /// The operand with all that the current path has learnt of it.
    pub fn refined(&self, operand: Operand) -> Operand {
        match self.state(operand).and_then(|state| state.narrowed) {
            Some(ty) => Operand { ty: ty.at(operand.ty.origin), ..operand },
            None => operand,
        }
    }

    /// Gives the operand a finer type for the rest of the path.
    pub fn narrow(&mut self, operand: Operand, ty: Type) {
        if let Some(slot) = operand.slot {
            self.trail.push((slot, self.slots[slot.0 as usize].narrowed.replace(ty)));
        }
    }

    pub fn path_start(&self) -> PathStart {
        PathStart { steps: self.steps.len(), narrowed: self.trail.len() }
    }

    pub fn forget_narrowing(&mut self, since: PathStart) {
        for (slot, before) in self.trail.drain(since.narrowed..).rev() {
            self.slots[slot.0 as usize].narrowed = before;
        }
    }

    /// Notes that `class` is `type(instance)`, so that a test of the one narrows the other.
    pub fn note_class_of(&mut self, class: Operand, instance: Operand) {
        if let Some(slot) = class.slot {
            self.slots[slot.0 as usize].class_of.get_or_insert(instance);
        }
    }

    /// The `x` of an operand that holds `type(x)`.
    pub fn instance_behind(&self, class: Operand) -> Option<Operand> {
        self.state(class)?.class_of
    }
}

/// An expression that makes a list or a dict: its body, its result, and which of its containers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ContainerOrigin(Option<BodyId>, Option<Var>, u32);

/// What is worked out once for a function or an expression, and holds at every visit of its blocks.
#[derive(Default)]
pub(crate) struct BodyCaches {
    assignments: FxHashMap<ObjectId, Assignments>,
    uses: FxHashMap<BodyId, SoleUses>,
    /// The list or dict that each expression makes.
    pub containers: FxHashMap<ContainerOrigin, TypeKind>,
}

impl BodyCaches {
    pub fn assignments(&mut self, function: &Function) -> &Assignments {
        self.assignments.entry(function.id).or_insert_with(|| Assignments::of(&function.code))
    }

    pub fn uses(&mut self, body: BodyId, bodies: &Bodies) -> &SoleUses {
        self.uses.entry(body).or_insert_with(|| SoleUses::of(&bodies[body].graph))
    }
}

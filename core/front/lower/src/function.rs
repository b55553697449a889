//! The code of one function: its blocks, paths and calls.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use kindling_infer::typed::{
    Action, BodyId, Operand, PathEnd, Slot, TryPaths, TypedBody, TypedPath, TypedStep,
};
use kindling_infer::types::{Type, TypeKind};
use kindling_ir::{Args, Block, Builder, Const, Function, Op, Target, Terminator, Value};
use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ProgramLowering;

/// The IR values that stand for a slot of the typed block.
#[derive(Clone, Default)]
pub(crate) enum SlotValue {
    /// A value with no content, or one that its type tells.
    #[default]
    Nothing,
    One(Value),
    /// A tuple or a cursor that is allocated only where something needs the object.
    Parts(Rc<[(SlotValue, Type)]>),
}

impl From<Option<Value>> for SlotValue {
    fn from(value: Option<Value>) -> SlotValue {
        value.map_or(SlotValue::Nothing, SlotValue::One)
    }
}

/// Where the value of a path goes.
#[derive(Clone, Copy)]
enum YieldTarget {
    Block(Block, Type),
    Caller,
}

/// Writes the IR of one function.
pub(crate) struct FunctionWriter<'l, 'a, 'f> {
    pub lowering: &'l mut ProgramLowering<'a>,
    pub builder: Builder<'f>,
    slots: Vec<SlotValue>,
    /// The slots of an adapter, which uses a few of the many that the cases of its dispatch have.
    sparse_slots: FxHashMap<u32, SlotValue>,
    body: Option<&'a TypedBody>,
    result: Type,
    /// How many edges lead to each block of the graph.
    edges: Vec<u32>,
    /// The IR block of each block that several edges lead to, once one has been lowered.
    joins: Vec<Option<Block>>,
    /// Blocks to lower, each with where its code goes and what its parameters hold.
    waiting: Vec<(kindling_flow::Block, Block, Vec<SlotValue>)>,
    destination: YieldTarget,
    /// Inside a `try`: the handler's block, once something can reach it.
    handler: Option<Option<Block>>,
    name: Rc<str>,
    span: Span,
    /// If names are kept: the variable that each expression is assigned to.
    assigned: FxHashMap<Span, Name>,
}

pub(crate) fn lower_body<'a>(
    lowering: &mut ProgramLowering<'a>,
    function: &mut Function,
    body: &'a TypedBody,
) {
    let result = lowering.types.content(body.result);
    let keeps_names =
        lowering.keeps_names && !lowering.interpreter.sources.is_builtin(body.graph.span);
    let mut writer = FunctionWriter::new(lowering, function, result);
    if keeps_names {
        let insts = body.graph.blocks.values().flat_map(|block| &block.insts);
        let results = insts.map(|inst| body.graph.vars[inst.result]);
        writer.assigned.extend(results.filter_map(|var| Some((var.span, var.name?))));
    }
    let count = body.blocks.len();
    (writer.body, writer.edges, writer.joins) = (Some(body), vec![0; count], vec![None; count]);
    for edge in body.graph.blocks.values().flat_map(|block| block.exit.edges()) {
        writer.edges[edge.block.index()] += 1;
    }
    let mut values = writer.builder.function.params().iter().copied();
    let param = |&ty: &Type| writer.lowering.value_type(ty).and_then(|_| values.next()).into();
    let params = body.params().iter().map(param).collect();
    writer.waiting.push((kindling_flow::Graph::ENTRY, writer.builder.block(), params));
    while let Some((block, target, params)) = writer.waiting.pop() {
        writer.builder.switch_to(target);
        writer.slots = params;
        writer.path(&body.blocks[block.index()].path);
        if body.is_portal || keeps_names {
            writer.name_variables(body, block);
        }
    }
}

impl<'l, 'a, 'f> FunctionWriter<'l, 'a, 'f> {
    pub fn new(
        lowering: &'l mut ProgramLowering<'a>,
        function: &'f mut Function,
        result: Type,
    ) -> Self {
        let name = lowering.program.origins[function.origin].function.clone();
        FunctionWriter {
            lowering,
            builder: Builder::new(function),
            slots: Vec::new(),
            sparse_slots: FxHashMap::default(),
            body: None,
            result,
            edges: Vec::new(),
            joins: Vec::new(),
            waiting: Vec::new(),
            destination: YieldTarget::Caller,
            handler: None,
            name,
            span: Span::NONE,
            assigned: FxHashMap::default(),
        }
    }

    fn name_variables(&mut self, body: &TypedBody, block: kindling_flow::Block) {
        for (var, held) in body.graph.blocks[block].params.iter().zip(&self.slots) {
            if let (Some(name), &SlotValue::One(value)) = (body.graph.vars[*var].name, held) {
                let names = &mut self.builder.function.variable_names;
                names.entry(value).or_insert_with(|| name.as_str().into());
            }
        }
    }

    /// The types of the values that carry a variable along an edge.
    fn edge_types(&self, ty: Type, types: &mut Vec<kindling_ir::Type>) {
        match ty.kind {
            _ if ty.is_known() => {}
            TypeKind::Cursor(..) => {
                self.lowering.parts(ty).iter().for_each(|&part| self.edge_types(part, types))
            }
            _ => types.extend(self.lowering.value_type(ty)),
        }
    }

    fn receive(&self, ty: Type, values: &mut impl Iterator<Item = Value>) -> SlotValue {
        match ty.kind {
            _ if ty.is_known() => SlotValue::Nothing,
            TypeKind::Cursor(..) => SlotValue::Parts(
                self.lowering
                    .parts(ty)
                    .iter()
                    .map(|&part| (self.receive(part, values), part))
                    .collect(),
            ),
            _ => self.lowering.value_type(ty).and_then(|_| values.next()).into(),
        }
    }

    fn send(&mut self, held: &SlotValue, from: Type, to: Type, args: &mut Args) {
        match to.kind {
            _ if to.is_known() => {}
            TypeKind::Cursor(..) => {
                for (index, &part) in self.lowering.parts(to).iter().enumerate() {
                    let (held, ty) = self.part(held, from, index);
                    self.send(&held, ty, part, args);
                }
            }
            _ => args.extend(self.convert(held, from, to)),
        }
    }

    pub fn held(&self, operand: Operand) -> SlotValue {
        let find =
            |Slot(slot)| self.slots.get(slot as usize).or_else(|| self.sparse_slots.get(&slot));
        operand.slot.and_then(find).cloned().unwrap_or_default()
    }

    pub fn hold(&mut self, slot: u32, held: SlotValue) {
        if self.body.is_none() {
            self.sparse_slots.insert(slot, held);
            return;
        }
        if self.slots.len() <= slot as usize {
            self.slots.resize(slot as usize + 1, SlotValue::Nothing);
        }
        self.slots[slot as usize] = held;
    }

    /// An operand as a value of some type.
    pub fn value_as(&mut self, operand: Operand, ty: Type) -> Option<Value> {
        self.convert(&self.held(operand), operand.ty, ty)
    }

    /// An operand that has content.
    pub fn value(&mut self, operand: Operand) -> Value {
        let ty =
            if self.lowering.value_type(operand.ty).is_some() { operand.ty } else { Type::WORD };
        self.value_as(operand, ty).expect("the type has content")
    }

    pub fn values(&mut self, operands: &[Operand]) -> Args {
        operands.iter().filter_map(|&operand| self.value_as(operand, operand.ty)).collect()
    }

    fn set_span(&mut self, span: Span) {
        if span != self.span && self.body.is_some() {
            self.span = span;
            self.builder.origin = self.lowering.origin(span, &self.name);
        }
    }

    fn steps(&mut self, steps: &'a [TypedStep]) {
        for (index, step) in steps.iter().enumerate() {
            if !matches!(step.action, Action::Copy) {
                self.set_span(step.span);
            }
            let held = self.step(step);
            // The last step of an expression gives its value.
            if let (SlotValue::One(value), Some(name)) = (&held, self.assigned.get(&step.span))
                && steps.get(index + 1).is_none_or(|next| next.span != step.span)
            {
                self.builder.function.variable_names.entry(*value).or_insert(name.as_str().into());
            }
            self.hold(step.result.0, held);
        }
    }

    pub fn path(&mut self, path: &'a TypedPath) {
        self.steps(&path.steps);
        self.set_span(path.span);
        match &path.end {
            PathEnd::Jump(block, args) => self.jump(*block, args),
            PathEnd::Branch(test, paths) => self.branch(*test, paths),
            PathEnd::Try(parts) => self.guarded(parts),
            PathEnd::Yield(value) | PathEnd::Return(value) => match (&path.end, self.destination) {
                (PathEnd::Yield(_), YieldTarget::Block(block, ty)) => {
                    let mut args = Args::new();
                    self.send(&self.held(*value), value.ty, ty, &mut args);
                    self.builder.jump(block, &args);
                }
                _ => {
                    let value = self.value_as(*value, self.result);
                    self.builder.terminate(Terminator::Return(value));
                }
            },
            PathEnd::Raise(exception) => {
                let exception = self.value(*exception);
                self.mark_cold();
                match self.handler_block() {
                    Some(handler) => self.builder.jump(handler, &[exception]),
                    None => self.builder.terminate(Terminator::Raise(exception)),
                }
            }
            PathEnd::Unreachable => {
                self.mark_cold();
                self.builder.terminate(Terminator::Unreachable);
            }
        }
    }

    fn mark_cold(&mut self) {
        let block = self.builder.block();
        self.builder.function.blocks[block].cold |= block != self.builder.function.entry;
    }

    fn jump(&mut self, block: kindling_flow::Block, operands: &[Operand]) {
        let Some(body) = self.body else { return };
        let params = body.blocks[block.index()].params.as_deref().unwrap_or_default();
        if self.edges[block.index()] == 1 {
            // The block just goes on from here, with the values as they are.
            let pass = |(&operand, &param): (&Operand, &Type)| match self.held(operand) {
                held if operand.ty == param => held,
                _ => self.value_as(operand, param).into(),
            };
            let held = operands.iter().zip(params).map(pass).collect();
            return self.waiting.push((block, self.builder.block(), held));
        }
        let mut args = Args::new();
        for (&operand, &param) in operands.iter().zip(params) {
            self.send(&self.held(operand), operand.ty, param, &mut args);
        }
        let target = self.joins[block.index()].unwrap_or_else(|| {
            let mut types = Vec::new();
            params.iter().for_each(|&param| self.edge_types(param, &mut types));
            let target = self.builder.add_block(&types);
            let mut values = self.builder.function.blocks[target].params.iter().copied();
            let held = params.iter().map(|&param| self.receive(param, &mut values)).collect();
            self.waiting.push((block, target, held));
            target
        });
        self.joins[block.index()] = Some(target);
        self.builder.jump(target, &args);
    }

    fn branch(&mut self, test: Operand, paths: &'a [TypedPath; 2]) {
        let (condition, blocks) = (self.value(test), [(); 2].map(|()| self.builder.add_block(&[])));
        self.builder.branch(condition, blocks[0], blocks[1]);
        for (block, path) in blocks.into_iter().zip(paths) {
            self.builder.switch_to(block);
            self.path(path);
        }
    }

    fn guarded(&mut self, parts: &'a TryPaths) {
        let outer = self.handler.replace(None);
        self.steps(&parts.guarded);
        let handler = std::mem::replace(&mut self.handler, outer).flatten();
        self.path(&parts.normal);
        if let Some(handler) = handler {
            self.builder.switch_to(handler);
            self.hold(parts.exception.0, SlotValue::One(self.builder.param(handler, 0)));
            self.path(&parts.handler);
        }
    }

    fn handler_block(&mut self) -> Option<Block> {
        let builder = &mut self.builder;
        self.handler
            .as_mut()
            .map(|block| *block.get_or_insert_with(|| builder.add_block(&[kindling_ir::Type::Ref])))
    }

    /// Inserts an instruction that may raise.
    pub fn risky(
        &mut self,
        op: Op,
        args: &[Value],
        result: Option<kindling_ir::Type>,
    ) -> Option<Value> {
        let result = self.builder.insert(op, args, result);
        if let Some(handler) = self.handler_block() {
            let normal = self.builder.add_block(&[]);
            self.builder.terminate(Terminator::Try {
                normal: normal.into(),
                handler: Target::from(handler),
            });
            self.builder.switch_to(normal);
        }
        result
    }

    /// The value of one of two paths.
    fn conditional(&mut self, test: Operand, paths: &'a [TypedPath; 2], ty: Type) -> SlotValue {
        let mut types = Vec::new();
        self.edge_types(ty, &mut types);
        let after = self.builder.add_block(&types);
        let outer = std::mem::replace(&mut self.destination, YieldTarget::Block(after, ty));
        self.branch(test, paths);
        self.destination = outer;
        self.builder.switch_to(after);
        self.receive(ty, &mut self.builder.function.blocks[after].params.clone().into_iter())
    }

    /// The arguments of a call, as the callee takes them.
    pub fn arguments(&mut self, callee: BodyId, operands: &[Operand]) -> Args {
        let params = self.lowering.inferred.bodies[callee].params();
        operands
            .iter()
            .zip(params)
            .filter_map(|(&operand, &param)| self.value_as(operand, param))
            .collect()
    }

    fn call(&mut self, step: &TypedStep, callee: BodyId) -> SlotValue {
        let function = self.lowering.function_id(callee);
        let result = self.lowering.types.content(self.lowering.inferred.bodies[callee].result);
        let (op, first) = match step.action {
            Action::CallIf(_) => (Op::CallIf(function), Some(self.value(step.args[0]))),
            Action::CallIfZero(_) => {
                (Op::CallIfZero(function), self.value_as(step.args[0], result))
            }
            _ => (Op::Call(function), None),
        };
        let mut args: SmallVec<_> =
            self.arguments(callee, &step.args[usize::from(first.is_some())..]);
        args.insert_many(0, first);
        let gives = self.lowering.value_type(result).filter(|_| !matches!(op, Op::CallIf(_)));
        let value = self.risky(op, &args, gives);
        if step.ty.is_known() {
            SlotValue::Nothing
        } else {
            self.convert(&value.into(), result, step.ty).into()
        }
    }

    fn step(&mut self, step: &'a TypedStep) -> SlotValue {
        let (args, ty) = (&step.args[..], step.ty);
        let gives = self.lowering.value_type(ty);
        match step.action {
            Action::Op(Op::ClassOf) if gives.is_none() => SlotValue::Nothing,
            Action::Op(op) => {
                let values = self.values(args);
                self.builder.insert(op, &values, gives).into()
            }
            Action::Copy => match (args.first(), gives) {
                (_, None) => SlotValue::Nothing,
                (Some(&source), _) if self.lowering.value_type(source.ty).is_some() => {
                    SlotValue::One(self.value(source))
                }
                (_, Some(gives)) => SlotValue::One(self.builder.constant(Const::zero(gives))),
            },
            Action::Convert => self.value_as(args[0], ty).into(),
            Action::If(ref paths) => self.conditional(args[0], paths, ty),
            Action::Call(callee) | Action::CallIf(callee) | Action::CallIfZero(callee) => {
                self.call(step, callee)
            }
            Action::Dispatch(ref cases) => self.dispatch(args[0], &args[1..], cases, ty).into(),
            Action::Shared(id) => self.shared_dispatch(id, args, ty).into(),
            Action::IsSubclass => SlotValue::One(self.is_subclass(args[0], args[1])),
            Action::MergePoint(ref point) => self.merge_point(point, args),
            Action::LoopHeader(driver) => self.loop_header(driver, args),
            _ => self.object_step(step),
        }
    }
}

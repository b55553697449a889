//! Cuts a function into parts if an engine might refuse it. V8, SpiderMonkey, JavaScriptCore and
//! Wasmtime all stop at 50,000 locals, and the first three at 7,654,321 bytes of code.
//!
//! Each value that outlives its block moves into one of two arrays. A part runs until it comes to a
//! block of another, and gives that block's *label*. What is left of the function calls the parts.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use kindling_analysis::Raises;
use kindling_ir::{
    Block, Builder, Cfg, FuncId, Function, LayoutId, Op, Prim, Program, Signature, Storage, Target,
    Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::WholeProgram;

/// Sizes count instructions, parameters, edges and their arguments.
const MAX_SIZE: usize = 40_000;
const PART_SIZE: usize = 4000;

/// The arrays for numbers and for `ref`s, and the label to start at.
const PART_PARAMS: [Type; 3] = [Type::Ref, Type::Ref, Type::Int];

pub fn run(program: &mut Program, context: &mut WholeProgram) {
    let mut arrays = None;
    for id in context.graph.bottom_up() {
        let (function, effects) = (&program.functions[id], &context.effects.functions[id]);
        // Its callers, compiled traces too, must already allow for the arrays.
        let may_allocate = effects.collects && effects.raises != Raises::Never;
        if !function.may_be_outlined() || !may_allocate {
            continue;
        }
        let chunks = chunks(function);
        if chunks.iter().map(|chunk| chunk.size).sum::<usize>() > MAX_SIZE {
            let arrays = *arrays.get_or_insert_with(|| {
                [Storage::I64, Storage::Ref].map(|items| program.add_array_layout("frame", items))
            });
            let whole = program.functions[id].clone();
            program.functions[id] = Outliner::new(&whole, chunks, arrays).write(program);
        }
    }
}

/// Some instructions of a block, and its terminator if they are the last.
struct Chunk {
    block: Block,
    insts: Range<usize>,
    size: usize,
    part: usize,
}

fn chunks(function: &Function) -> Vec<Chunk> {
    let (mut chunks, mut part, mut room) = (Vec::new(), 0, PART_SIZE);
    for block in Cfg::reverse_postorder(function) {
        let data = &function.blocks[block];
        for start in (0..data.insts.len().max(1)).step_by(PART_SIZE / 4) {
            let insts = start..data.insts.len().min(start + PART_SIZE / 4);
            let edges = data.terminator.targets().filter(|_| insts.end == data.insts.len());
            let params = if start == 0 { data.params.len() } else { 0 };
            let size = insts.len() + params + edges.map(|edge| 1 + edge.args.len()).sum::<usize>();
            if size > room && !chunks.is_empty() {
                (part, room) = (part + 1, PART_SIZE);
            }
            room = room.saturating_sub(size);
            chunks.push(Chunk { block, insts, size, part });
        }
    }
    chunks
}

struct Outliner<'f> {
    whole: &'f Function,
    chunks: Vec<Chunk>,
    first_chunks: SecondaryMap<Block, usize>,
    /// The chunks at which a part can be entered. Entering at any other would make its loops irreducible.
    entries: BTreeSet<usize>,
    layouts: [LayoutId; 2],
    /// An index into the array for the value's type. That of a parameter is followed by the slot
    /// that edges write, since an edge may swap two parameters.
    slots: FxHashMap<Value, i64>,
    lengths: [i64; 2],
    result: Option<(Type, i64)>,
    /// The tail calls, which only what is left of the function can make. They are numbered as parts.
    tail_calls: Vec<Block>,
}

/// The function that is being written.
struct PartWriter<'b> {
    builder: Builder<'b>,
    arrays: [Value; 2],
    /// The values of the current chunk.
    values: FxHashMap<Value, Value>,
    /// The block that goes on at each chunk.
    starts: FxHashMap<usize, Block>,
}

impl<'f> Outliner<'f> {
    fn new(whole: &'f Function, chunks: Vec<Chunk>, layouts: [LayoutId; 2]) -> Outliner<'f> {
        let (first_chunks, slots, lengths, result, tail_calls) = Default::default();
        let mut outliner = Outliner {
            whole,
            chunks: Vec::new(),
            first_chunks,
            entries: BTreeSet::from([0]),
            layouts,
            slots,
            lengths,
            result,
            tail_calls,
        };
        outliner.result = whole.signature.result.map(|ty| (ty, outliner.reserve(ty, 1)));
        let mut homes = FxHashMap::default();
        for (number, chunk) in chunks.iter().enumerate() {
            let data = &whole.blocks[chunk.block];
            if chunk.insts.start == 0 {
                outliner.first_chunks[chunk.block] = number;
                data.params.iter().for_each(|&param| outliner.give_slot(param, 2));
            }
            let insts = data.insts[chunk.insts.clone()].iter().map(|&inst| &whole.insts[inst]);
            homes.extend(insts.clone().filter_map(|inst| Some((inst.result?, number))));
            let is_last = chunk.insts.end == data.insts.len();
            let is_tail_call =
                is_last && kindling_ir::Callee::of_terminator(&data.terminator).is_some();
            outliner.tail_calls.extend(is_tail_call.then_some(chunk.block));
            let uses = insts.flat_map(|inst| inst.args.iter().copied());
            for value in uses.chain(data.terminator.uses().filter(|_| is_last)) {
                if whole.as_const(value).is_none()
                    && (is_tail_call || homes.get(&value) != Some(&number))
                {
                    outliner.give_slot(value, 1);
                }
            }
        }
        for (number, chunk) in chunks.iter().enumerate() {
            let data = &whole.blocks[chunk.block];
            let successors: Vec<usize> = match chunk.insts.end < data.insts.len() {
                true => vec![number + 1],
                false => {
                    data.terminator.targets().map(|it| outliner.first_chunks[it.block]).collect()
                }
            };
            outliner
                .entries
                .extend(successors.into_iter().filter(|&it| chunks[it].part != chunk.part));
        }
        Outliner { chunks, ..outliner }
    }

    fn reserve(&mut self, ty: Type, count: i64) -> i64 {
        let length = &mut self.lengths[usize::from(ty == Type::Ref)];
        std::mem::replace(length, *length + count)
    }

    fn give_slot(&mut self, value: Value, count: i64) {
        if !self.slots.contains_key(&value) {
            let slot = self.reserve(self.whole.ty(value), count);
            self.slots.insert(value, slot);
        }
    }

    fn load(&self, writer: &mut PartWriter, ty: Type, slot: i64) -> Value {
        let (which, index) = (usize::from(ty == Type::Ref), writer.builder.int(slot));
        let (op, stored) = (Op::GetItem(self.layouts[which]), [Type::Int, Type::Ref][which]);
        let item = writer.builder.value(op, &[writer.arrays[which], index], stored);
        if ty == stored { item } else { writer.builder.decode_bits(item, ty) }
    }

    fn store(&self, writer: &mut PartWriter, slot: i64, value: Value) {
        let which = usize::from(writer.builder.function.ty(value) == Type::Ref);
        let item = if which == 0 { writer.builder.encode_bits(value) } else { value };
        let args = [writer.arrays[which], writer.builder.int(slot), item];
        writer.builder.effect(Op::SetItem(self.layouts[which]), &args);
    }

    /// A value of the whole function, as the part has it.
    fn fetch(&self, writer: &mut PartWriter, value: Value) -> Value {
        match (self.whole.as_const(value), writer.values.get(&value)) {
            (Some(constant), _) => writer.builder.constant(constant),
            (_, Some(&local)) => local,
            _ => self.load(writer, self.whole.ty(value), self.slots[&value]),
        }
    }

    fn keep(&self, writer: &mut PartWriter, value: Option<Value>) {
        if let Some((value, &slot)) = value.and_then(|value| Some((value, self.slots.get(&value)?)))
        {
            self.store(writer, slot, writer.values[&value]);
        }
    }

    fn part_count(&self) -> usize {
        self.chunks.last().map_or(0, |last| last.part + 1)
    }

    fn leave(writer: &mut PartWriter, part: usize, chunk: usize) {
        let label = writer.builder.int((part as i64) << 32 | chunk as i64);
        writer.builder.terminate(Terminator::Return(Some(label)));
    }

    fn go_to(&self, writer: &mut PartWriter, chunk: usize) {
        match writer.starts.get(&chunk) {
            Some(&block) => writer.builder.jump(block, &[]),
            None => Self::leave(writer, self.chunks[chunk].part, chunk),
        }
    }

    /// Gives what is left of the function.
    fn write(&self, program: &mut Program) -> Function {
        let mut parts = Vec::new();
        let mut first = 0;
        for chunks in self.chunks.chunk_by(|a, b| a.part == b.part) {
            parts.push(program.functions.push(self.write_part(first..first + chunks.len())));
            first += chunks.len();
        }
        let origin = program.synthetic_origin(&self.whole.name);
        let mut function =
            Function::new(self.whole.name.clone(), self.whole.signature.clone(), origin);
        function.hints = self.whole.hints.clone();
        self.write_caller(Builder::new(&mut function), &parts);
        function
    }

    fn write_part(&self, chunks: Range<usize>) -> Function {
        let name = format!("{}.part{}", self.whole.name, self.chunks[chunks.start].part);
        let signature = Signature { params: PART_PARAMS.into(), result: Some(Type::Int) };
        let mut function = Function::new(name, signature, self.whole.origin);
        let &[numbers, refs, label] = function.params() else { unreachable!("a part has three") };
        let mut builder = Builder::new(&mut function);
        let starts: FxHashMap<_, _> =
            chunks.clone().map(|it| (it, builder.add_block(&[]))).collect();
        let entries = self.entries.range(chunks.clone());
        let cases = entries.map(|&chunk| (chunk as i64, starts[&chunk].into())).collect();
        let (value, default) =
            (builder.prim_with(Prim::IntAnd, label, u32::MAX.into()), builder.add_cold_block(&[]));
        builder.terminate(Terminator::Switch { value, cases, default: default.into() });
        let writer =
            &mut PartWriter { builder, arrays: [numbers, refs], values: <_>::default(), starts };
        chunks.for_each(|chunk| self.write_chunk(writer, chunk));
        function
    }

    fn write_chunk(&self, writer: &mut PartWriter, number: usize) {
        let chunk = &self.chunks[number];
        let data = &self.whole.blocks[chunk.block];
        writer.values.clear();
        writer.builder.switch_to(writer.starts[&number]);
        for &param in data.params.iter().filter(|_| chunk.insts.start == 0) {
            let passed = self.load(writer, self.whole.ty(param), self.slots[&param] + 1);
            self.store(writer, self.slots[&param], passed);
        }
        // The result of a tried instruction exists only on the normal edge.
        let mut tried = None;
        for index in chunk.insts.clone() {
            let inst = &self.whole.insts[data.insts[index]];
            writer.builder.origin = inst.origin;
            let args: Vec<Value> = inst.args.iter().map(|&arg| self.fetch(writer, arg)).collect();
            let result =
                writer.builder.insert(inst.op, &args, inst.result.map(|it| self.whole.ty(it)));
            writer.values.extend(inst.result.zip(result));
            match data.terminator {
                Terminator::Try { .. } if index + 1 == data.insts.len() => tried = inst.result,
                _ => self.keep(writer, inst.result),
            }
        }
        if chunk.insts.end < data.insts.len() {
            return self.go_to(writer, number + 1);
        }
        writer.builder.origin = data.origin;
        if let Some(position) = self.tail_calls.iter().position(|&block| block == chunk.block) {
            return Self::leave(writer, self.part_count() + 1 + position, 0);
        }
        if let Terminator::Return(result) = data.terminator {
            if let Some((result, (_, slot))) = result.zip(self.result) {
                let result = self.fetch(writer, result);
                self.store(writer, slot, result);
            }
            return Self::leave(writer, self.part_count(), 0);
        }
        let (mut terminator, end) = (data.terminator.clone(), writer.builder.block());
        for (position, target) in terminator.targets_mut().enumerate() {
            let edge = self.write_edge(writer, target, tried.filter(|_| position == 0));
            *target = edge.into();
        }
        writer.builder.switch_to(end);
        terminator.map_uses(|value| self.fetch(writer, value));
        writer.builder.terminate(terminator);
    }

    fn write_edge(&self, writer: &mut PartWriter, target: &Target, tried: Option<Value>) -> Block {
        let params = &self.whole.blocks[target.block].params;
        let (exception, params) = params.split_at(params.len() - target.args.len());
        let edge = writer.builder.add_block(&[Type::Ref][..exception.len()]);
        writer.builder.switch_to(edge);
        self.keep(writer, tried);
        if let [exception] = exception {
            self.store(writer, self.slots[exception] + 1, writer.builder.param(edge, 0));
        }
        for (param, &arg) in params.iter().zip(&target.args) {
            let arg = self.fetch(writer, arg);
            self.store(writer, self.slots[param] + 1, arg);
        }
        self.go_to(writer, self.first_chunks[target.block]);
        edge
    }

    fn write_caller(&self, mut builder: Builder, parts: &[FuncId]) {
        let arrays = [0, 1].map(|which| {
            let length = builder.int(self.lengths[which]);
            builder.value(Op::NewArray(self.layouts[which]), &[length], Type::Ref)
        });
        let (values, starts) = Default::default();
        let writer = &mut PartWriter { builder, arrays, values, starts };
        for (param, given) in
            self.whole.params().iter().zip(writer.builder.function.params().to_vec())
        {
            self.store(writer, self.slots[param] + 1, given);
        }
        let (dispatch, start) = (writer.builder.add_block(&[Type::Int]), writer.builder.int(0));
        writer.builder.jump(dispatch, &[start]);
        let label = writer.builder.param(dispatch, 0);
        let mut cases = Vec::new();
        for number in 0..=parts.len() + self.tail_calls.len() {
            let case = writer.builder.add_block(&[]);
            cases.push((number as i64, case.into()));
            writer.builder.switch_to(case);
            let terminator = match number.checked_sub(parts.len()) {
                None => {
                    let args = [arrays[0], arrays[1], label];
                    let next = writer.builder.value(Op::Call(parts[number]), &args, Type::Int);
                    Terminator::Jump(Target::new(dispatch, &[next]))
                }
                Some(0) => {
                    Terminator::Return(self.result.map(|(ty, slot)| self.load(writer, ty, slot)))
                }
                Some(after) => {
                    let mut call = self.whole.blocks[self.tail_calls[after - 1]].terminator.clone();
                    call.map_uses(|value| self.fetch(writer, value));
                    call
                }
            };
            writer.builder.terminate(terminator);
        }
        writer.builder.switch_to(dispatch);
        let value = writer.builder.prim_with(Prim::UintShr, label, 32);
        let default = writer.builder.add_cold_block(&[]).into();
        writer.builder.terminate(Terminator::Switch { value, cases, default });
    }
}

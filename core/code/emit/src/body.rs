//! Writes one function: its labels, its branches and the moves on its edges.

use cranelift_entity::SecondaryMap;
use kindling_ir::loops::make_reducible;
use kindling_ir::{
    Block, Const, Function, Inst, InstData, Op, Origin, Prim, Target, Terminator, Type, Value,
};
use smallvec::SmallVec;
use wasm_encoder::{BlockType, BranchHint, InstructionSink, ValType};

use crate::locals::Locals;
use crate::module::Linker;
use crate::order::{Label, Order};
use crate::passed_types;
use crate::trees::Trees;

/// What a stretch of code computes: an instruction, or the terminator of a block. The origin is here
/// because they may belong to a copy of the function, which was made reducible.
#[derive(Clone, Copy)]
pub enum Emitted {
    Inst(Inst, Origin),
    End(Block, Origin),
}

/// Rising offsets, each with what the code from there on computes.
pub type EmittedAt = Vec<(u32, Option<Emitted>)>;

pub struct Body {
    /// The offsets count from the start of the code.
    pub sites: EmittedAt,
    pub code: wasm_encoder::Function,
    pub hints: Vec<BranchHint>,
}

pub fn emit(function: &Function, linker: &mut Linker) -> Body {
    let cfg = function.cfg();
    let Ok(loops) = function.loops() else {
        let mut function = function.clone();
        make_reducible(&mut function);
        return emit(&function, linker);
    };
    let order = Order::new(function, &cfg, &loops);
    let trees = Trees::new(function, &cfg);
    let mut emitter = Emitter {
        function,
        sites: EmittedAt::new(),
        linker,
        locals: Locals::new(function, &cfg, &trees),
        trees: &trees,
        cold: &order.cold,
        bytes: Vec::with_capacity(8 * function.insts.len()),
        hints: Vec::new(),
        depth: 0,
        labels: SecondaryMap::with_capacity(function.blocks.len()),
        last_set: None,
        scratch: None,
    };
    emitter.blocks(&order);
    emitter.finish()
}

pub struct Emitter<'a, 'p> {
    pub function: &'a Function,
    pub linker: &'a mut Linker<'p>,
    pub trees: &'a Trees,
    locals: Locals,
    cold: &'a SecondaryMap<Block, bool>,
    bytes: Vec<u8>,
    hints: Vec<BranchHint>,
    /// How many labels are open. The fatal block, if there is one, is the first.
    pub depth: u32,
    /// The depth inside the label that a branch to each block takes now.
    labels: SecondaryMap<Block, u32>,
    /// The latest `local.set`: its local, and where it starts and ends.
    last_set: Option<(u32, usize, usize)>,
    scratch: Option<u32>,
    sites: EmittedAt,
}

impl<'a> Emitter<'a, '_> {
    pub fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    /// Notes that the code for something starts here, and gives what the code so far was for.
    fn begin(&mut self, site: Option<Emitted>) -> Option<Emitted> {
        let sites = &mut self.sites;
        let before = sites.last().and_then(|last| last.1);
        sites.push((self.bytes.len() as u32, site));
        before
    }

    fn blocks(&mut self, order: &Order) {
        let function = self.function;
        for (passed, &param) in (0..).zip(function.params()) {
            if let Some(home) = self.locals.home(param).filter(|&home| home != passed) {
                self.code().local_get(passed).i32_wrap_i64().local_set(home);
            }
        }
        let mut insts = order.steps.iter().flat_map(|step| &function.blocks[step.block].insts);
        let has_checks = insts.any(|&inst| matches!(function.insts[inst].op, Op::Check(_)));
        if has_checks {
            self.code().block(BlockType::Result(ValType::I32));
            self.depth += 1;
        }
        for (position, step) in order.steps.iter().enumerate() {
            for &label in step.opens.iter().rev() {
                let (Label::Loop(block) | Label::Before(block)) = label;
                match label {
                    Label::Loop(_) => self.code().loop_(BlockType::Empty),
                    Label::Before(_) => self.code().block(BlockType::Empty),
                };
                self.depth += 1;
                self.labels[block] = self.depth;
            }
            let data = &function.blocks[step.block];
            for (index, &inst) in data.insts.iter().enumerate() {
                if self.trees.root(inst) == Some(index) {
                    self.begin(Some(Emitted::Inst(inst, function.insts[inst].origin)));
                    self.statement(&function.insts[inst]);
                }
            }
            self.begin(Some(Emitted::End(step.block, data.origin)));
            self.terminator(&data.terminator, order.steps.get(position + 1).map(|next| next.block));
            self.begin(None);
            (0..step.ends).for_each(|_| self.end());
        }
        self.code().unreachable();
        if has_checks {
            let fatal = self.linker.fatal();
            self.code().end().call(fatal).unreachable();
        }
        self.code().end();
    }

    fn finish(mut self) -> Body {
        let declared = self.locals.types.drain(self.function.params().len()..);
        let mut code = wasm_encoder::Function::new_with_locals_types(declared);
        self.hints.iter_mut().for_each(|hint| hint.branch_func_offset += code.byte_len() as u32);
        let mut sites = self.sites;
        sites.iter_mut().for_each(|site| site.0 += code.byte_len() as u32);
        code.raw(self.bytes);
        Body { code, sites, hints: self.hints }
    }

    fn statement(&mut self, inst: &InstData) {
        if self.operation(inst) {
            match inst.result.and_then(|value| self.locals.home(value)) {
                Some(local) => self.set(local),
                None => _ = self.code().drop(),
            }
        }
    }

    fn set(&mut self, local: u32) {
        let start = self.bytes.len();
        self.code().local_set(local);
        self.last_set = Some((local, start, self.bytes.len()));
    }

    /// An `i64` local for use within one primitive, after its operands are computed.
    pub fn scratch(&mut self) -> u32 {
        *self.scratch.get_or_insert_with(|| {
            self.locals.types.push(ValType::I64);
            self.locals.types.len() as u32 - 1
        })
    }

    /// The instruction that stands for a value which has no local.
    pub fn nested(&self, value: Value) -> Option<&'a InstData> {
        self.trees.nested(value).map(|inst| &self.function.insts[inst])
    }

    pub fn push(&mut self, value: Value) {
        if let Some(Const { ty, bits }) = self.function.as_const(value) {
            match ty {
                Type::Int => self.code().i64_const(bits as i64),
                Type::Float => self.code().f64_const(f64::from_bits(bits).into()),
                Type::Ref | Type::Word => self.code().i32_const(bits as i32),
            };
        } else if let Some(inst) = self.trees.nested(value) {
            let outer = self.begin(Some(Emitted::Inst(inst, self.function.insts[inst].origin)));
            self.operation(&self.function.insts[inst]);
            self.begin(outer);
        } else {
            let local = self.locals.home(value);
            let local =
                local.unwrap_or_else(|| panic!("{}: {value} is undefined", self.function.name));
            match self.last_set.take() {
                Some((set, start, end)) if set == local && end == self.bytes.len() => {
                    self.bytes.truncate(start);
                    self.code().local_tee(local)
                }
                _ => self.code().local_get(local),
            };
        }
    }

    pub fn push_all(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.push(value));
    }

    /// Pushes the arguments of a call.
    pub fn push_arguments(&mut self, values: &[Value]) {
        let function = self.function;
        let passed = passed_types(values.iter().map(|&value| function.ty(value)));
        for (&value, ty) in values.iter().zip(passed) {
            if ty == ValType::I64 { self.push_bits(value) } else { self.push(value) }
        }
    }

    /// Pushes a word that is not zero just if the condition's truth is `wanted`.
    pub fn push_condition(&mut self, condition: Value, wanted: bool) {
        let (condition, wanted) = self.bare_condition(condition, wanted);
        if let Some(&InstData { op: Op::Prim(prim), ref args, .. }) = self.nested(condition)
            && let Some((opposite, swapped)) = prim.negation().filter(|_| !wanted)
        {
            return self.prim(opposite, &[args[swapped as usize], args[!swapped as usize]]);
        }
        self.push(condition);
        if !wanted {
            self.code().i32_eqz();
        }
    }

    /// Looks through negations and comparisons with zero.
    fn bare_condition(&self, condition: Value, wanted: bool) -> (Value, bool) {
        let Some(&InstData { op: Op::Prim(prim), ref args, .. }) = self.nested(condition) else {
            return (condition, wanted);
        };
        let with_zero = || self.bits(args[1]) == Some(0);
        match prim {
            Prim::Not => self.bare_condition(args[0], !wanted),
            Prim::WordEq | Prim::RefEq if with_zero() => self.bare_condition(args[0], !wanted),
            Prim::WordNe | Prim::RefNe if with_zero() => self.bare_condition(args[0], wanted),
            _ => (condition, wanted),
        }
    }

    /// Whether a test would negate an ordering of floats. Cranelift then makes a value of it first.
    fn negates_floats(&self, condition: Value, wanted: bool) -> bool {
        let (condition, wanted) = self.bare_condition(condition, wanted);
        let orders_floats = |inst: &InstData| {
            matches!(inst.op, Op::Prim(Prim::FloatLt | Prim::FloatLe | Prim::MulOverflows))
        };
        !wanted && self.nested(condition).is_some_and(orders_floats)
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        self.function.as_const(value).map(|constant| constant.bits)
    }

    /// Says whether the `if` or `br_if` that comes next is usually taken.
    pub fn hint(&mut self, taken: bool) {
        let branch_func_offset = self.bytes.len() as u32;
        self.hints.push(BranchHint { branch_func_offset, branch_hint_value: taken.into() });
    }

    pub fn begin_if(&mut self) {
        self.code().if_(BlockType::Empty);
        self.depth += 1;
    }

    pub fn end(&mut self) {
        self.code().end();
        self.depth -= 1;
    }

    /// The depth inside the label that leads to a block.
    pub fn label(&self, block: Block) -> u32 {
        self.labels[block]
    }

    fn terminator(&mut self, terminator: &'a Terminator, next: Option<Block>) {
        match terminator {
            Terminator::Jump(target) => self.jump(target, next),
            Terminator::Branch { condition, yes, no } => {
                // The edge that is taken last can fall through, and its moves need no `if`.
                let merit = |target: &Target| {
                    (Some(target.block) == next, !self.cold[target.block], self.has_moves(target))
                };
                let wanted = merit(no) >= merit(yes);
                let (first, last) = if wanted { (yes, no) } else { (no, yes) };
                let (first_cold, last_cold) = (self.cold[first.block], self.cold[last.block]);
                let taken = (first_cold || last_cold).then_some(!first_cold);
                // After an `if` that is usually taken, Cranelift would not take the other way for cold.
                let avoids_usual_if = taken == Some(true) && self.has_moves(first);
                if avoids_usual_if || self.negates_floats(*condition, wanted) {
                    self.jump_unless(*condition, !wanted, first, taken.map(|taken| !taken));
                } else {
                    self.jump_if(*condition, wanted, first, taken);
                }
                self.jump(last, next);
            }
            Terminator::Switch { value, cases, default } => self.switch(*value, cases, default),
            Terminator::Return(value) => {
                self.push_all(value.as_slice());
                self.code().return_();
            }
            Terminator::TailCall { callee, args } => {
                self.push_arguments(args);
                let index = self.linker.function(*callee);
                self.code().return_call(index);
            }
            Terminator::TailCallIndirect { callees, args } => {
                let ty = self.push_indirect(*callees, args);
                self.code().return_call_indirect(0, ty);
            }
            Terminator::Unreachable => _ = self.code().unreachable(),
            Terminator::Try { .. } | Terminator::Raise(_) => {
                unreachable!("{} has implicit exceptions", self.function.name)
            }
        }
    }

    fn moves(&self, target: &Target) -> impl Iterator<Item = (u32, Value)> {
        let pairs = self.function.blocks[target.block].params.iter().zip(&target.args);
        pairs
            .filter_map(|(&param, &arg)| Some((self.locals.home(param)?, arg)))
            .filter(|&(local, arg)| self.locals.home(arg) != Some(local))
    }

    pub fn has_moves(&self, target: &Target) -> bool {
        self.moves(target).next().is_some()
    }

    pub fn jump(&mut self, target: &Target, next: Option<Block>) {
        // The moves are parallel: all sources are read before any local is written.
        let moves: SmallVec<[(u32, Value); 8]> = self.moves(target).collect();
        moves.iter().for_each(|&(_, arg)| self.push(arg));
        moves.iter().rev().for_each(|&(local, _)| self.set(local));
        if next != Some(target.block) {
            let distance = self.depth - self.label(target.block);
            self.code().br(distance);
        }
    }

    fn jump_unless(
        &mut self,
        condition: Value,
        wanted: bool,
        target: &Target,
        skipped: Option<bool>,
    ) {
        self.code().block(BlockType::Empty);
        self.depth += 1;
        let depth = self.depth;
        self.push_test(condition, wanted, skipped);
        let distance = self.depth - depth;
        self.code().br_if(distance);
        (depth..self.depth).for_each(|_| self.end());
        self.jump(target, None);
        self.end();
    }

    /// Pushes the condition of a branch. It may open an `if` that leaves out where that can't hold.
    fn push_test(&mut self, condition: Value, wanted: bool, holds: Option<bool>) {
        let (condition, wanted) = self.bare_condition(condition, wanted);
        if let Some(InstData { op: Op::Prim(Prim::MulOverflows), args, .. }) =
            self.nested(condition)
            && wanted
            && args.iter().all(|&arg| self.bits(arg).is_none())
        {
            self.either_is_wide(args[0], args[1]);
            self.hint(false);
            self.begin_if();
        }
        self.push_condition(condition, wanted);
        if let Some(holds) = holds {
            self.hint(holds);
        }
    }

    fn jump_if(&mut self, condition: Value, wanted: bool, target: &Target, taken: Option<bool>) {
        let depth = self.depth;
        self.push_test(condition, wanted, taken);
        if self.has_moves(target) {
            self.begin_if();
            self.jump(target, None);
        } else {
            let distance = self.depth - self.label(target.block);
            self.code().br_if(distance);
        }
        (depth..self.depth).for_each(|_| self.end());
    }
}

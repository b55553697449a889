//! Folds one instruction.

use cranelift_entity::EntityRef;
use kindling_analysis::range::Range;
use kindling_ir::{Args, CalleesId, Const, Inst, InstData, Op, Purity, Type, Value};
use smallvec::SmallVec;

use super::facts::{KEY_ARGUMENTS, key};
use super::memory::Cell;
use super::{Folded, Folder, image};

impl Folder<'_> {
    /// Whether the instruction stays.
    pub(super) fn inst(&mut self, inst: Inst) -> bool {
        let InstData { mut op, ref mut args, result, .. } = self.function.insts[inst];
        let mut args = std::mem::take(args);
        args.iter_mut().for_each(|arg| *arg = self.current(*arg));
        let outcome = loop {
            match self.op(op, &args) {
                Folded::Becomes(simpler, operands) => (op, args) = (simpler, operands),
                outcome => break outcome,
            }
        };
        let range = match (outcome, result) {
            (Folded::Is(value), Some(result)) => return self.replace(result, value),
            (Folded::Gives(range), _) => range,
            _ => return false,
        };
        if self.program.purity(op) == Purity::Pure
            && args.len() <= KEY_ARGUMENTS
            && let Some(result) = result
        {
            if let Some(bits) = range.single() {
                let constant = Const { ty: self.function.ty(result), bits: bits as u64 };
                let constant = self.function.constant(constant);
                return self.replace(result, constant);
            }
            let key = key(op, &args);
            if let Some(Some(earlier)) = self.facts.earlier(&key) {
                self.facts.narrow(self.function, earlier, range);
                return self.replace(result, earlier);
            }
            self.facts.record(key, Some(result));
        }
        if let Some(result) = result {
            self.define(result, range);
            if let Some(cell) = Cell::of(op, &args) {
                self.memory.insert(cell, result);
            }
        }
        let data = &mut self.function.insts[inst];
        (data.op, data.args) = (op, args);
        true
    }

    fn replace(&mut self, result: Value, value: Value) -> bool {
        self.aliases.set(result, value);
        false
    }

    pub(super) fn constant(&mut self, constant: Const) -> Folded {
        Folded::Is(self.function.constant(constant))
    }

    fn op(&mut self, op: Op, args: &[Value]) -> Folded {
        match op {
            Op::Prim(prim) => self.prim(prim, args),
            Op::Select => self.select(args[0], args[1], args[2]),
            Op::Check(_) if self.range(args[0]).truth() == Some(true) => Folded::Vanishes,
            Op::Check(_) => {
                self.stops = self.range(args[0]).truth() == Some(false);
                self.assume(args[0], true);
                Folded::Gives(Range::ALL)
            }
            Op::New(_) | Op::NewArray(_) => Folded::Gives(Range::NON_ZERO),
            Op::ClassOf
            | Op::Length
            | Op::LoadConstant(..)
            | Op::GetField(_)
            | Op::GetItem(_)
            | Op::GetFrozenItem(_) => self.load(op, args),
            Op::SetField(_) | Op::SetItem(_) => self.store(op, args),
            Op::RawLoad(storage, _) => Folded::Gives(Range::of_storage(storage)),
            Op::WeAreJitted | Op::IsConstant | Op::IsVirtual => Folded::Gives(Range::BOOL),
            Op::Promote if self.function.as_const(args[0]).is_some() => Folded::Is(args[0]),
            Op::Promote | Op::AccessDirectly => Folded::Gives(self.range(args[0])),
            Op::ForceVirtualizable(_) if self.is_forced(op, args[0]) => Folded::Vanishes,
            Op::CallIndirect(callees) if let Some(call) = self.direct_call(callees, args) => call,
            _ => {
                self.memory.pass(op, self.function, &self.context.effects);
                Folded::Gives(Range::ALL)
            }
        }
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Folded {
        let (of_condition, of_yes, of_no) =
            (self.range(condition), self.range(yes), self.range(no));
        let is_same_bool = self.function.ty(yes) == Type::Word
            && (of_condition, of_yes.single(), of_no.single()) == (Range::BOOL, Some(1), Some(0));
        match of_condition.truth() {
            Some(truth) => Folded::Is(if truth { yes } else { no }),
            None if yes == no => Folded::Is(yes),
            None if is_same_bool => Folded::Is(condition),
            None => Folded::Gives(of_yes.join(of_no)),
        }
    }

    fn load(&mut self, op: Op, args: &[Value]) -> Folded {
        let (program, fields) = (self.program, &self.context.constant_fields);
        let bits = args.iter().map(|&arg| self.function.as_const(arg).map(|it| it.bits));
        let bits: Option<SmallVec<[u64; 2]>> = bits.collect();
        if let Some(constant) = bits.and_then(|bits| image::load(program, fields, op, &bits)) {
            return self.constant(constant);
        }
        if let Some(value) = Cell::of(op, args).and_then(|cell| self.memory.get(cell)) {
            return Folded::Is(value);
        }
        let source = self.definitions.of(self.function, args[0]);
        match (op, source.map(|inst| (inst.op, &inst.args[..]))) {
            (Op::ClassOf, Some((Op::New(layout) | Op::NewArray(layout), _))) => {
                self.constant(Const::word(layout.as_u32()))
            }
            (Op::ClassOf, _) => Folded::Gives(Range::new(1, u16::MAX.into())),
            (Op::Length, Some((Op::NewArray(_), &[length]))) => {
                self.learn(length, Range::WORD, 0);
                Folded::Is(length)
            }
            (Op::GetField(field), _) => {
                Folded::Gives(Range::of_storage(program.fields[field].storage))
            }
            (Op::GetItem(array) | Op::GetFrozenItem(array), _) => {
                Folded::Gives(Range::of_storage(program.items(array).storage))
            }
            (Op::LoadConstant(storage, _), _) => Folded::Gives(Range::of_storage(storage)),
            _ => Folded::Gives(Range::WORD),
        }
    }

    fn store(&mut self, op: Op, args: &[Value]) -> Folded {
        let (cell, value) = (Cell::of(op, args).expect("it is a store"), args[args.len() - 1]);
        if self.memory.get(cell) == Some(value) {
            return Folded::Vanishes;
        }
        let mut memory = std::mem::take(&mut self.memory);
        memory.forget(|other| other.kind == cell.kind && !self.are_apart(cell, other));
        memory.insert(cell, value);
        self.memory = memory;
        Folded::Gives(Range::ALL)
    }

    fn are_apart(&self, a: Cell, b: Cell) -> bool {
        let differ =
            |(i, j): (Value, Value)| match (self.function.as_const(i), self.function.as_const(j)) {
                (Some(i), Some(j)) => i != j,
                _ => {
                    let ((i, after_i), (j, after_j)) = (self.as_sum(i), self.as_sum(j));
                    i == j && after_i != after_j
                }
            };
        self.are_distinct_objects(a.object, b.object) || a.index.zip(b.index).is_some_and(differ)
    }

    /// Two different constants are distinct, and a new object differs from any value that was there
    /// before it.
    pub(super) fn are_distinct_objects(&self, a: Value, b: Value) -> bool {
        let age = |value: Value| self.birthdays.get(value.index()).copied().unwrap_or(0);
        let younger = if age(a) > age(b) { a } else { b };
        let source = self.definitions.of(self.function, younger).map(|inst| inst.op);
        let is_new = matches!(source, Some(Op::New(_) | Op::NewArray(_)));
        a != b && (is_new || [a, b].iter().all(|&it| self.function.as_const(it).is_some()))
    }

    /// Whether no suspended trace can hold the virtualizable. From here on none does.
    fn is_forced(&mut self, force: Op, object: Value) -> bool {
        let source = self.definitions.of(self.function, object).map(|inst| inst.op);
        let key = key(force, &[object]);
        let is_forced = matches!(source, Some(Op::New(_) | Op::AccessDirectly))
            || self.facts.earlier(&key).is_some();
        if !is_forced {
            self.facts.record(key, None);
        }
        is_forced
    }

    fn direct_call(&self, callees: CalleesId, args: &[Value]) -> Option<Folded> {
        let callees = Some(&self.program.callees[callees]).filter(|it| !it.reaches_traces)?;
        let callee = match (&callees.functions[..], self.function.as_const(args[0])) {
            (&[only], _) => only,
            (all, pointer) => {
                self.program.pointee(pointer?.bits as u32).filter(|it| all.contains(it))?
            }
        };
        Some(Folded::Becomes(Op::Call(callee), Args::from(&args[1..])))
    }
}

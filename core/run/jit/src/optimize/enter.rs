//! Jumps into the body of a peeled loop, by bringing about all that its label assumes.
//!
//! Another trace computes and guards what is missing. The body itself must have it all for free:
//! whatever it lacks is a [`Mismatch`], by which the label is weakened.

use kindling_ir::{Const, Op, Prim, Type};
use rustc_hash::FxHashMap;

use super::{Contradiction, Optimizer};
use crate::knowledge::{Location, Range};
use crate::trace::{Expr, Label, Operand, Part, PieceId, Snapshot, TraceOp, ValueInfo, Var};

/// Where a part stands in a label's shape.
#[derive(Clone, Copy, Debug)]
pub(super) enum Position {
    Root(usize),
    Slot(usize, usize),
    Store(usize),
}

#[derive(Debug)]
pub(super) enum Mismatch {
    /// Only this is known of what arrives there.
    Part(Position, Type, ValueInfo),
    Info(Var, ValueInfo),
    Fact(usize),
    /// A fact whose result is not the constant that the label has.
    Result(usize, ValueInfo),
    Store(usize),
}

pub(super) struct LabelArrival {
    pub values: FxHashMap<Var, Operand>,
    pub mismatches: Vec<Mismatch>,
}

struct LabelEntry<'a, 'c> {
    optimizer: &'a mut Optimizer<'c>,
    label: &'a Label,
    /// The loop body and the state that guards need. Without them, only allocations and stores may
    /// be emitted.
    guards: Option<(PieceId, &'a Snapshot)>,
    arrival: LabelArrival,
    objects: Vec<Option<(Operand, Position)>>,
    leaves: Vec<(Var, Operand)>,
}

impl Optimizer<'_> {
    /// Gives the arguments of the jump.
    pub(super) fn enter(
        &mut self,
        body: PieceId,
        label: &Label,
        reds: &[Operand],
        snapshot: &Snapshot,
    ) -> Result<Vec<Operand>, Contradiction> {
        let arrival = LabelEntry::new(self, label, Some((body, snapshot))).run(reds)?;
        Ok(label.inputs.iter().map(|var| self.knowledge.resolve(arrival.values[var])).collect())
    }

    /// Comes round to the label from the end of the body.
    pub(super) fn come_round(&mut self, label: &Label, reds: &[Operand]) -> LabelArrival {
        LabelEntry::new(self, label, None)
            .run(reds)
            .expect("with no guards, a mismatch is only noted")
    }
}

impl<'a, 'c> LabelEntry<'a, 'c> {
    fn new(
        optimizer: &'a mut Optimizer<'c>,
        label: &'a Label,
        guards: Option<(PieceId, &'a Snapshot)>,
    ) -> Self {
        let arrival = LabelArrival { values: FxHashMap::default(), mismatches: Vec::new() };
        let objects = vec![None; label.shape.objects.len()];
        LabelEntry { optimizer, label, guards, arrival, objects, leaves: Vec::new() }
    }

    fn run(mut self, reds: &[Operand]) -> Result<LabelArrival, Contradiction> {
        let Label { shape, facts, .. } = self.label;
        for (index, (&part, &red)) in shape.roots.iter().zip(reds).enumerate() {
            self.bind(Position::Root(index), part, red)?;
        }
        self.settle_leaves()?;
        // A store's object may be the result of a fact, and a fact about the value of a store.
        let mut stores: Vec<usize> = (0..shape.stores.len()).collect();
        let mut open: Vec<usize> = (0..facts.results.len()).collect();
        let mut covered = Vec::new();
        loop {
            let waiting = stores.len() + open.len();
            for index in std::mem::take(&mut open) {
                let (expr, _) = &facts.results[index];
                match expr.args.iter().map(|&arg| self.value(arg)).collect::<Option<Vec<_>>>() {
                    Some(args) => self.fact(index, Expr::new(expr.kind, &args))?,
                    None => open.push(index),
                }
            }
            for index in std::mem::take(&mut stores) {
                match self.value(shape.stores[index].object) {
                    Some(object) => covered.extend(self.store(index, object)?),
                    None => stores.push(index),
                }
            }
            self.settle_leaves()?;
            if stores.len() + open.len() == waiting {
                break;
            }
        }
        let unreached = stores.into_iter().map(Mismatch::Store);
        for mismatch in unreached.chain(open.into_iter().map(Mismatch::Fact)) {
            self.refuse(mismatch)?;
        }
        self.optimizer.flush_where(|this, store| !covered.contains(&this.location(store)));
        for (object, position) in std::mem::take(&mut self.objects).into_iter().flatten() {
            if !self.optimizer.is_virtual(object) {
                self.refuse_part(position, object)?;
            }
        }
        Ok(self.arrival)
    }

    fn refuse(&mut self, mismatch: Mismatch) -> Result<(), Contradiction> {
        self.arrival.mismatches.push(mismatch);
        if self.guards.is_some() { Err(Contradiction) } else { Ok(()) }
    }

    fn refuse_part(&mut self, position: Position, value: Operand) -> Result<(), Contradiction> {
        self.refuse(Mismatch::Part(position, value.ty(), self.optimizer.knowledge.info(value)))
    }

    fn value(&self, operand: Operand) -> Option<Operand> {
        let value = operand.var().map_or(Some(&operand), |var| self.arrival.values.get(&var))?;
        Some(self.optimizer.knowledge.resolve(*value))
    }

    fn bind(
        &mut self,
        position: Position,
        part: Part,
        value: Operand,
    ) -> Result<(), Contradiction> {
        let mut pending = vec![(position, part, value)];
        while let Some((position, part, value)) = pending.pop() {
            let value = self.optimizer.knowledge.resolve(value);
            match part {
                Part::Value(Operand::Var(var)) => self.leaves.push((var, value)),
                Part::Value(constant) if constant == value => {}
                Part::Value(constant) if self.guards.is_some() => {
                    self.require_equal(value, constant)?
                }
                Part::Value(_) => self.refuse_part(position, value)?,
                Part::Object(index) => {
                    let index = index as usize;
                    let wanted = &self.label.shape.objects[index];
                    let bound = self.objects.iter().position(|o| o.is_some_and(|o| o.0 == value));
                    let found = value.var().and_then(|var| self.optimizer.virtuals.get(&var));
                    let found = found.filter(|found| {
                        (found.made, found.parts.len()) == (wanted.made, wanted.parts.len())
                            && bound.is_none()
                            && self.objects[index].is_none()
                    });
                    match found {
                        _ if bound == Some(index) => {}
                        None => self.refuse_part(position, value)?,
                        Some(found) => {
                            self.objects[index] = Some((value, position));
                            let slots = wanted.parts.iter().zip(&found.parts).enumerate();
                            pending.extend(slots.map(|(at, (&part, &value))| {
                                (Position::Slot(index, at), part, value)
                            }));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn settle_leaves(&mut self) -> Result<(), Contradiction> {
        std::mem::take(&mut self.leaves)
            .into_iter()
            .try_for_each(|(var, value)| self.define(var, value))
    }

    fn define(&mut self, var: Var, value: Operand) -> Result<(), Contradiction> {
        let value = self.optimizer.force(value);
        self.arrival.values.insert(var, value);
        let wanted = self.label.info(var);
        let mut known = self.optimizer.knowledge.info(value);
        if wanted.class.is_some() && known.non_zero && value.bits().is_some() {
            let class = self.optimizer.known(&Expr::new(Op::ClassOf, &[value]));
            known.class = class.and_then(|(class, _)| class.bits()).map(layout_id);
        }
        let common = super::peel::widen(wanted, known);
        if common == wanted {
            return Ok(());
        }
        if self.guards.is_none() || wanted.private.is_some() && common.private.is_none() {
            return self.refuse(Mismatch::Info(var, common));
        }
        if wanted.non_zero && value.ty() == Type::Ref {
            self.require(Prim::RefNe, value, Operand::NULL)?;
        } else if wanted.non_zero {
            self.require(Prim::WordNe, value, Operand::bool(false))?;
        }
        if let Some(class) = wanted.class {
            let actual = self.optimizer.compute(Expr::new(Op::ClassOf, &[value]), Type::Word);
            self.require_equal(actual, Const::word(class.as_u32()).into())?;
        }
        if wanted.range != Range::ALL {
            self.require(Prim::IntLe, Operand::int(wanted.range.low), value)?;
            self.require(Prim::IntLe, value, Operand::int(wanted.range.high))?;
        }
        Ok(())
    }

    fn require(&mut self, prim: Prim, a: Operand, b: Operand) -> Result<(), Contradiction> {
        let (body, snapshot) = self.guards.ok_or(Contradiction)?;
        let condition = self.optimizer.prim(prim, &[a, b]);
        self.optimizer.guard(condition, true, snapshot, Some(body))
    }

    fn require_equal(&mut self, value: Operand, constant: Operand) -> Result<(), Contradiction> {
        if value.ty() != Type::Float {
            return self.require(Prim::equality(value.ty()), value, constant);
        }
        let [a, b] =
            [value, constant].map(|float| self.optimizer.prim(Prim::FloatToBits, &[float]));
        self.require(Prim::IntEq, a, b)
    }

    /// The result of an op that costs nothing here.
    fn free(&self, expr: &Expr) -> Option<Operand> {
        let optimizer = &self.optimizer;
        match (Location::of(expr), expr.kind) {
            (Some(location), _) => optimizer.peek(location, expr).map(|(value, _)| value),
            (_, TraceOp::Ir(Op::ForceVirtualizable(_))) => optimizer.knowledge.lookup(expr),
            (_, kind) if kind.callee().is_some() => {
                optimizer.knowledge.lookup(expr).filter(|&it| !optimizer.knowledge.is_absent(it))
            }
            _ => optimizer.known(expr).map(|(value, _)| value),
        }
    }

    /// The result of an op, or `None` if it must not run.
    fn replay(&mut self, expr: Expr, ty: Type) -> Result<Option<Operand>, Contradiction> {
        let free = self.free(&expr);
        // A call might fail on arguments that the program would never pass.
        if self.guards.is_none() || expr.kind.callee().is_some() {
            return Ok(free);
        }
        if let TraceOp::Ir(Op::ForceVirtualizable(token)) = expr.kind {
            self.optimizer.force_virtualizable(expr.args[0], token);
            return Ok(Some(Operand::bool(true)));
        }
        if free.is_none() {
            self.make_safe(&expr)?;
        }
        let args: Vec<_> =
            expr.args.iter().map(|&arg| self.optimizer.knowledge.resolve(arg)).collect();
        Ok(Some(self.optimizer.compute(Expr::new(expr.kind, &args), ty)))
    }

    /// Guards what the checks and guards before an op made sure of where it came from.
    fn make_safe(&mut self, expr: &Expr) -> Result<(), Contradiction> {
        use Prim::*;
        let program = self.optimizer.context.program;
        match (expr.kind, &expr.args[..]) {
            (TraceOp::Ir(Op::GetField(field)), &[object]) => {
                let owner = program.fields[field].owner;
                let (first, last) = (owner.as_u32(), program.layouts[owner].last_subclass.as_u32());
                // Address 0 holds class 0, which is no object's.
                let class = self.optimizer.compute(Expr::new(Op::ClassOf, &[object]), Type::Word);
                let offset = self.optimizer.prim(WordSub, &[class, Const::word(first).into()]);
                self.require(WordLe, offset, Const::word(last - first).into())
            }
            (TraceOp::Ir(Op::GetItem(_) | Op::GetFrozenItem(_)), &[array, index]) => {
                let length = self.optimizer.compute(Expr::new(Op::Length, &[array]), Type::Int);
                self.require(UintLt, index, length)
            }
            (
                TraceOp::Ir(Op::Prim(IntDiv | IntRem | IntFloorDiv | IntMod | UintDiv | UintRem)),
                &[_, by],
            ) => self.require(IntNe, by, Operand::int(0)),
            _ => Ok(()),
        }
    }

    fn fact(&mut self, index: usize, expr: Expr) -> Result<(), Contradiction> {
        let wanted = self.label.facts.results[index].1;
        match (self.replay(expr, wanted.ty())?, wanted) {
            (None, _) => self.refuse(Mismatch::Fact(index)),
            (Some(value), Operand::Var(var)) => self.define(var, value),
            (Some(value), constant) if value == constant => Ok(()),
            (Some(value), constant) if self.guards.is_some() => self.require_equal(value, constant),
            (Some(value), _) => {
                self.refuse(Mismatch::Result(index, self.optimizer.knowledge.info(value)))
            }
        }
    }

    /// Gives the location whose store the body takes over.
    fn store(&mut self, index: usize, object: Operand) -> Result<Option<Location>, Contradiction> {
        let store = self.label.shape.stores[index];
        let location = Location::new(object, store.slot);
        let ty = store.slot.place(self.optimizer.context.program).1.ty();
        let Some(value) = self.replay(location.load(), ty)? else {
            return self.refuse(Mismatch::Store(index)).map(|()| None);
        };
        self.bind(Position::Store(index), store.value, value)?;
        Ok(Some(self.optimizer.knowledge.resolve_location(location)))
    }
}

fn layout_id(bits: u64) -> kindling_ir::LayoutId {
    kindling_ir::LayoutId::from_u32(bits as u32)
}

//! Between the optimizer's state and a [`Shape`], in both directions.

use kindling_ir::{Op, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Optimizer;
use super::calls::LastCall;
use crate::trace::{Made, Operand, Part, Resume, Shape, Snapshot, Store, TraceOp, Var, Virtual};

pub(super) struct Describer<'o, 'c> {
    optimizer: &'o Optimizer<'c>,
    shape: Shape,
    /// The variable of each object, in the shape's order.
    objects: Vec<Var>,
    indexes: FxHashMap<Var, u32>,
    /// Objects that forcing has built, in the order of the holder.
    fetched: &'o [Var],
    /// Values that are known, or of no use, once the guard has failed.
    replaced: SmallVec<[(Operand, Operand); 2]>,
}

impl<'o, 'c> Describer<'o, 'c> {
    pub fn new(optimizer: &'o Optimizer<'c>) -> Self {
        let (shape, objects, indexes, replaced) = Default::default();
        Describer { optimizer, shape, objects, indexes, fetched: &[], replaced }
    }

    pub fn fetching(mut self, holder: Operand, built: &'o [Var]) -> Self {
        (self.shape.holder, self.fetched) = (holder.var(), built);
        self
    }

    fn part(&mut self, operand: Operand) -> Part {
        let operand = self.optimizer.knowledge.resolve(operand);
        match operand.var().filter(|_| self.optimizer.is_virtual(operand)) {
            Some(var) => Part::Object(*self.indexes.entry(var).or_insert_with(|| {
                self.objects.push(var);
                self.objects.len() as u32 - 1
            })),
            None => {
                let replacement = self.replaced.iter().find(|(value, _)| *value == operand);
                Part::Value(replacement.map_or(operand, |(_, new)| *new))
            }
        }
    }

    pub fn roots(&mut self, values: impl Iterator<Item = Operand>) {
        for value in values {
            let part = self.part(value);
            self.shape.roots.push(part);
        }
    }

    pub fn stores(&mut self, wanted: impl Fn(&Store<Operand>) -> bool) {
        let optimizer = self.optimizer;
        for store in optimizer.delayed.iter().filter(|store| wanted(store)) {
            let (object, value) =
                (optimizer.knowledge.resolve(store.object), self.part(store.value));
            self.shape.stores.push(Store { object, slot: store.slot, value });
        }
    }

    /// The shape, and the variable of each of its objects.
    pub fn finish(mut self) -> (Shape, Vec<Var>) {
        while let Some(&var) = self.objects.get(self.shape.objects.len()) {
            let object = match self.fetched.iter().position(|&built| built == var) {
                Some(index) => Virtual { made: Made::Fetched(index as u32), parts: Vec::new() },
                None => {
                    let object = &self.optimizer.virtuals[&var];
                    let parts = object.parts.iter().map(|&part| self.part(part)).collect();
                    Virtual { made: object.made, parts }
                }
            };
            self.shape.objects.push(object);
        }
        (self.shape, self.objects)
    }

    /// The shape, with the portal's virtualizable marked.
    pub fn finish_with_virtualizable(self) -> Shape {
        let optimizer = self.optimizer;
        let (mut shape, objects) = self.finish();
        if let Some((object, token)) = optimizer.virtualizable {
            let object = optimizer.knowledge.resolve(object);
            let index = objects.iter().position(|&var| object == var.into());
            let is_present = shape.roots.contains(&Part::Value(object))
                || shape.stores.iter().any(|store| store.object == object);
            let real = is_present.then_some(Part::Value(object));
            let part = index.map(|index| Part::Object(index as u32)).or(real);
            shape.virtualizable = part.map(|part| (part, token));
        }
        shape
    }

    pub fn resume(mut self, snapshot: &Snapshot) -> Resume {
        let (optimizer, frames) = (self.optimizer, snapshot.frames());
        let values = frames.iter().flat_map(|frame| &frame.values);
        let values = values.map(|&value| optimizer.operand(value));
        self.roots(values.clone());
        let private = |(value, &part)| Some((part, optimizer.knowledge.info(value).private?));
        let arrays = values.zip(&self.shape.roots).filter_map(private).collect();
        let shape = self.finish_with_virtualizable();
        let mut inputs = shape.vars();
        if !optimizer.carried.is_empty() {
            inputs.extend(&optimizer.carried);
            inputs.sort_unstable();
            inputs.dedup();
        }
        let frames = frames.iter().map(|frame| frame.activation).collect();
        Resume { frames, after_call: snapshot.after_call, shape, inputs, arrays, refused_by: None }
    }
}

impl Optimizer<'_> {
    /// The state when `condition` turns out not to be `expected`.
    pub(super) fn resume(&self, snapshot: &Snapshot, condition: Operand, expected: bool) -> Resume {
        let mut describer = Describer::new(self);
        if expected || self.knowledge.is_boolean(condition) {
            describer.replaced.push((condition, Operand::bool(!expected)));
        }
        let raised = self.knowledge.def(condition).is_some_and(|def| def.kind == TraceOp::Raised);
        if let (LastCall::Made(Some(result)), true) = (self.last_call, raised && !expected) {
            describer.replaced.push((result.into(), Operand::zero(result.ty)));
        }
        describer.stores(|_| true);
        describer.resume(snapshot)
    }

    /// Takes on a shape whose variables are this piece's own. Gives its objects.
    pub(super) fn materialize(&mut self, shape: &Shape) -> Vec<Operand> {
        let objects: Vec<Var> = shape.objects.iter().map(|_| self.fresh(Type::Ref)).collect();
        let operand = |part: Part| match part {
            Part::Value(value) => value,
            Part::Object(index) => objects[index as usize].into(),
        };
        for (&var, object) in objects.iter().zip(&shape.objects) {
            if let (Made::Fetched(index), Some(holder)) = (object.made, shape.holder) {
                let fetch = Op::GetItem(self.context.codes.glue.holder).into();
                self.emit(fetch, &[holder.into(), Operand::int(index.into())], Some(var));
                continue;
            }
            let parts = object.parts.iter().map(|&part| operand(part)).collect();
            self.add_virtual(var, Virtual { made: object.made, parts });
        }
        for &Store { object, slot, value } in &shape.stores {
            self.delayed.push(Store { object, slot, value: operand(value) });
        }
        self.virtualizable = shape.virtualizable.map(|(part, token)| (operand(part), token));
        objects.into_iter().map(Operand::Var).collect()
    }
}

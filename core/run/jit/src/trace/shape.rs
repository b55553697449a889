//! Describes values of which some are objects that don't exist yet, and stores not yet made.
//!
//! One form serves resume data, the label of a peeled loop, the arguments of a portal call and the
//! record that forcing reads.

use kindling_ir::{FieldId, FuncId, LayoutId, Program, Storage};

use super::{Operand, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Value(Operand),
    /// An index into [`Shape::objects`].
    Object(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Field(FieldId),
    Item(LayoutId, u32),
}

impl Slot {
    /// The slot at `position` in an object: its fields come first, then its items.
    pub fn at(program: &Program, layout: LayoutId, position: usize) -> Slot {
        let fields = &program.layouts[layout].fields;
        let item = || Slot::Item(layout, (position - fields.len()) as u32);
        fields.get(position).map_or_else(item, |&field| Slot::Field(field))
    }

    /// Its offset in an object, and its storage.
    pub fn place(self, program: &Program) -> (u32, Storage) {
        match self {
            Slot::Field(field) => (program.fields[field].offset, program.fields[field].storage),
            Slot::Item(array, index) => {
                let items = program.items(array);
                (items.offset + index * items.storage.size(), items.storage)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Made {
    /// Allocated, with the parts in its slots.
    New(LayoutId),
    /// A string: what this pure function gives for the parts.
    Call(FuncId),
    /// Built already by forcing, and at this index of [`Shape::holder`].
    Fetched(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Virtual<P = Part> {
    pub made: Made,
    pub parts: Vec<P>,
}

impl<P> Virtual<P> {
    /// The number of items, for an object that is [`Made::New`].
    pub fn length(&self, program: &Program, layout: LayoutId) -> u32 {
        (self.parts.len() - program.layouts[layout].fields.len()) as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Store<P = Part> {
    pub object: Operand,
    pub slot: Slot,
    pub value: P,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub roots: Vec<Part>,
    pub objects: Vec<Virtual>,
    pub stores: Vec<Store>,
    pub holder: Option<Var>,
    /// The portal's virtualizable, if it is among the above, and its token.
    pub virtualizable: Option<(Part, FieldId)>,
}

impl Shape {
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let objects = self.objects.iter().flat_map(|object| &object.parts);
        let parts = self.roots.iter().chain(objects).chain(self.stores.iter().map(|s| &s.value));
        let values = parts.filter_map(|part| match part {
            Part::Value(operand) => Some(*operand),
            Part::Object(_) => None,
        });
        values.chain(self.stores.iter().map(|store| store.object))
    }

    /// Oldest first, so that the exits of a trace agree on a long prefix.
    pub fn vars(&self) -> Vec<Var> {
        let vars = self.operands().filter_map(Operand::var);
        let mut vars: Vec<Var> = vars.chain(self.holder).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        let objects = self.objects.iter_mut().flat_map(|object| &mut object.parts);
        self.roots.iter_mut().chain(objects).chain(self.stores.iter_mut().map(|s| &mut s.value))
    }
}

//! Builds the objects and makes the stores that a [`Shape`] describes.

use kindling_ir::{Storage, Type, first_word};
use kindling_runtime::Stop;

use crate::guest::{Guest, out_of_memory};
use crate::trace::{Made, Operand, Part, Shape, Slot, Var, Virtual};

pub struct Rebuilt<'s> {
    shape: &'s Shape,
    inputs: &'s [Var],
    bits: Vec<u64>,
    /// The inputs that are `ref`s, then the objects, then one more for the caller.
    refs: Vec<u32>,
}

impl<'s> Rebuilt<'s> {
    /// `inputs` are sorted, and `bits` are their values. `extra` is one more `ref` to keep.
    pub fn new(
        guest: &mut Guest,
        shape: &'s Shape,
        inputs: &'s [Var],
        bits: Vec<u64>,
        extra: u32,
    ) -> Result<Rebuilt<'s>, Stop> {
        let as_ref = |(var, &bits): (&Var, &u64)| if var.ty == Type::Ref { bits as u32 } else { 0 };
        let mut refs: Vec<u32> = inputs.iter().zip(&bits).map(as_ref).collect();
        refs.resize(inputs.len() + shape.objects.len(), 0);
        refs.push(extra);
        let mut rebuilt = Rebuilt { shape, inputs, bits, refs };
        if rebuilt.build_at_once(guest).is_none() {
            rebuilt.allocate(guest)?;
            rebuilt.fill(guest)?;
        }
        // Strings are made of filled objects, and other objects hold strings.
        if shape.objects.iter().any(|object| matches!(object.made, Made::Call(_))) {
            (0..shape.objects.len()).try_for_each(|index| rebuilt.make_string(guest, index))?;
            rebuilt.fill(guest)?;
        }
        for store in &shape.stores {
            let object = rebuilt.part(Part::Value(store.object)) as u32;
            store_slot(guest, object, store.slot, rebuilt.part(store.value))?;
        }
        Ok(rebuilt)
    }

    pub fn part(&self, part: Part) -> u64 {
        match part {
            Part::Value(Operand::Const(constant)) => constant.bits,
            Part::Value(Operand::Var(var)) => {
                let index =
                    self.inputs.binary_search(&var).expect("a shape's variables are inputs");
                if var.ty == Type::Ref { self.refs[index].into() } else { self.bits[index] }
            }
            Part::Object(index) => self.refs[self.inputs.len() + index as usize].into(),
        }
    }

    pub fn extra(&self) -> u32 {
        self.refs[self.refs.len() - 1]
    }

    /// Lays all the objects out here and writes them in one piece, if the nursery can take them.
    fn build_at_once(&mut self, guest: &mut Guest) -> Option<()> {
        let (program, first) = (guest.context.program, self.inputs.len());
        let layout = |object: &Virtual| match object.made {
            Made::New(id) if !program.layouts[id].needs_registration() => Some(id),
            _ => None,
        };
        let size = |object: &Virtual| {
            let id = layout(object)?;
            Some(program.layouts[id].size(object.length(program, id).into()) as u32)
        };
        let total: u32 = self.shape.objects.iter().map(size).sum::<Option<_>>()?;
        if total == 0 {
            return Some(());
        }
        let start = guest.bump(total)?;
        let mut next = start;
        for (address, object) in self.refs[first..].iter_mut().zip(&self.shape.objects) {
            (*address, next) = (next, next + size(object)?);
        }
        // A slot is aligned, so it lies within one word.
        let mut words = vec![[0; 8]; total as usize / 8];
        let mut put = |address: u32, bits: u64| {
            let word = &mut words[(address - start) as usize / 8];
            *word = (u64::from_le_bytes(*word) | bits << (address % 8 * 8)).to_le_bytes();
        };
        for (&address, object) in self.refs[first..].iter().zip(&self.shape.objects) {
            let id = layout(object)?;
            put(address, first_word(id, object.length(program, id).into()));
            for (position, &part) in object.parts.iter().enumerate() {
                let (offset, storage) = Slot::at(program, id, position).place(program);
                put(address + offset, self.part(part) & u64::MAX >> (64 - 8 * storage.size()));
            }
        }
        guest.engine.write(start, words.as_flattened());
        Some(())
    }

    fn allocate(&mut self, guest: &mut Guest) -> Result<(), Stop> {
        let program = guest.context.program;
        for (index, object) in self.shape.objects.iter().enumerate() {
            let address = match (object.made, self.shape.holder) {
                (Made::New(layout), _) => {
                    let length = object.length(program, layout).into();
                    let slowly = |guest: &mut Guest| {
                        guest.without_fail(|guest| guest.allocate(layout, length))
                    };
                    match guest.allocate_quickly(layout, length) {
                        Some(address) => address,
                        None => non_null(guest.with_roots(&mut self.refs, slowly)?.into())?,
                    }
                }
                (Made::Fetched(at), Some(holder)) => {
                    let slot = Slot::Item(guest.context.codes.glue.holder, at);
                    guest.word(self.part(Part::Value(holder.into())) as u32 + slot.place(program).0)
                }
                _ => continue,
            };
            self.refs[self.inputs.len() + index] = address;
        }
        Ok(())
    }

    fn fill(&mut self, guest: &mut Guest) -> Result<(), Stop> {
        for (index, object) in (0..).zip(&self.shape.objects) {
            let Made::New(layout) = object.made else { continue };
            let address = self.part(Part::Object(index)) as u32;
            for (position, &part) in object.parts.iter().enumerate() {
                if let bits @ 1.. = self.part(part) {
                    store_slot(
                        guest,
                        address,
                        Slot::at(guest.context.program, layout, position),
                        bits,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn make_string(&mut self, guest: &mut Guest, index: usize) -> Result<(), Stop> {
        let object = &self.shape.objects[index];
        let (Made::Call(callee), 0) = (object.made, self.refs[self.inputs.len() + index]) else {
            return Ok(());
        };
        for &part in &object.parts {
            if let Part::Object(inner) = part {
                self.make_string(guest, inner as usize)?;
            }
        }
        let args: Vec<u64> = object.parts.iter().map(|&part| self.part(part)).collect();
        let call = |guest: &mut Guest| guest.without_fail(|guest| guest.call(callee, &args));
        let string = guest.with_roots(&mut self.refs, call)?;
        let string = if guest.take_exception().is_some() { 0 } else { string };
        self.refs[self.inputs.len() + index] = non_null(string)?;
        Ok(())
    }
}

fn non_null(bits: u64) -> Result<u32, Stop> {
    if bits == 0 { Err(out_of_memory()) } else { Ok(bits as u32) }
}

fn store_slot(guest: &mut Guest, object: u32, slot: Slot, bits: u64) -> Result<(), Stop> {
    let index = if let Slot::Item(_, index) = slot { Some(index.into()) } else { None };
    let place: (u32, Storage) = slot.place(guest.context.program);
    guest.store(object, place, index, bits)
}

//! The guest's memory, and a heap in it that only grows.

use cranelift_entity::EntityRef;
use kindling_abi::cell;
use kindling_ir::{FieldId, LayoutId, Program, Storage, Vector};
use kindling_runtime::{Engine, Export, Stop, Ticket};

use crate::{Abrupt, undefined};

const PAGE: usize = 1 << 16;
const MAX_PAGES: usize = 8 << 10;
const STACK_BUDGET: u64 = 4 << 20;

pub struct Memory<'p> {
    program: &'p Program,
    bytes: Vec<u8>,
    /// Where the next object goes.
    top: usize,
}

impl<'p> Memory<'p> {
    pub fn new(program: &'p Program) -> Memory<'p> {
        let top = program.image.end() as usize;
        let mut memory = Memory { program, bytes: vec![0; top.next_multiple_of(PAGE)], top };
        memory.write(kindling_abi::IMAGE, &program.image.bytes);
        memory.store(cell::STACK_BUDGET, Storage::U32, STACK_BUDGET);
        memory.store(cell::MAX_PAGES, Storage::U32, MAX_PAGES as u64);
        memory
    }

    /// After the back end, a function raises by leaving the exception in its cell.
    pub fn outcome(&mut self, result: u64) -> Result<u64, Abrupt> {
        match self.load(cell::EXCEPTION, Storage::Ref) {
            0 => Ok(result),
            exception => Err(Abrupt::Raise(exception)),
        }
    }

    pub fn pages(&self) -> u64 {
        (self.bytes.len() / PAGE) as u64
    }

    /// Grows the memory, and gives the old number of pages.
    pub fn grow(&mut self, pages: u64) -> Option<u64> {
        let old = Some(self.pages()).filter(|old| old + pages <= MAX_PAGES as u64)?;
        self.bytes.resize((old + pages) as usize * PAGE, 0);
        Some(old)
    }

    pub fn span(&mut self, address: u64, size: u64) -> Result<&mut [u8], Stop> {
        if address + size > self.bytes.len() as u64 {
            return Err(undefined(format!("an access at {address:#x}, outside memory")));
        }
        Ok(&mut self.bytes[address as usize..][..size as usize])
    }

    pub fn get(&mut self, (address, storage): (u64, Storage)) -> Result<u64, Stop> {
        self.span(address, storage.size().into())?;
        Ok(self.load(address as u32, storage))
    }

    pub fn set(&mut self, (address, storage): (u64, Storage), bits: u64) -> Result<(), Stop> {
        self.span(address, storage.size().into())?;
        self.store(address as u32, storage, bits);
        Ok(())
    }

    pub fn copy_span(&mut self, to: u64, from: u64, size: u64) -> Result<(), Stop> {
        self.span(to.max(from), size)?;
        self.copy(to as u32, from as u32, size as u32);
        Ok(())
    }

    pub fn vector(&mut self, vector: Vector, args: &[u64]) -> Result<u64, Stop> {
        vector.eval(&mut self.bytes, args).ok_or_else(|| undefined("a vector op outside memory"))
    }

    pub fn allocate(&mut self, id: LayoutId, length: u64) -> Result<u64, Abrupt> {
        let layout = &self.program.layouts[id];
        let end = u32::try_from(length).map(|_| self.top as u64 + layout.size(length));
        let end = end.ok().filter(|end| {
            self.grow(end.div_ceil(PAGE as u64).saturating_sub(self.pages())).is_some()
        });
        let end = end.ok_or(Abrupt::Raise(self.program.memory_error.into()))?;
        let object = std::mem::replace(&mut self.top, end as usize) as u32;
        self.store(object, Storage::Half, id.as_u32().into());
        if layout.items.is_some() {
            self.store(object + kindling_abi::LENGTH_OFFSET, Storage::U32, length);
        }
        Ok(object.into())
    }

    pub fn layout_of(&mut self, object: u64) -> Result<LayoutId, Stop> {
        let id = LayoutId::new(self.get((object, Storage::Half))? as usize);
        let is_object = object >= kindling_abi::IMAGE.into()
            && id.index() > 0
            && self.program.layouts.is_valid(id);
        if is_object { Ok(id) } else { Err(undefined(format!("{object:#x} used as an object"))) }
    }

    pub fn length(&mut self, array: u64) -> Result<u64, Stop> {
        let layout = &self.program.layouts[self.layout_of(array)?];
        layout.items.ok_or_else(|| undefined(format!("a {} used as an array", layout.name)))?;
        self.get((array + u64::from(kindling_abi::LENGTH_OFFSET), Storage::U32))
    }

    pub fn field(&mut self, object: u64, id: FieldId) -> Result<(u64, Storage), Stop> {
        let (layout, field) =
            (&self.program.layouts[self.layout_of(object)?], &self.program.fields[id]);
        if !layout.fields.contains(&id) {
            return Err(undefined(format!("the field {} of a {}", field.name, layout.name)));
        }
        Ok((object + u64::from(field.offset), field.storage))
    }

    /// The first of `count` items. The passes rely on an op's naming the array's own layout.
    pub fn items(
        &mut self,
        array: u64,
        named: Option<LayoutId>,
        index: u64,
        count: u64,
    ) -> Result<(u64, Storage), Stop> {
        let (length, layout) = (self.length(array)?, self.layout_of(array)?);
        let name = |id| &self.program.layouts[id].name;
        if let Some(named) = named.filter(|&named| named != layout) {
            return Err(undefined(format!("a {} used as a {}", name(layout), name(named))));
        } else if index.checked_add(count).is_none_or(|end| end > length) {
            return Err(undefined(format!(
                "item {} of {length} in a {}",
                index as i64,
                name(layout)
            )));
        }
        let items = self.program.items(layout);
        Ok((
            array + u64::from(items.offset) + index * u64::from(items.storage.size()),
            items.storage,
        ))
    }
}

/// As much of an engine as the services need. The JIT's are never asked for.
impl Engine for Memory<'_> {
    fn read(&mut self, address: u32, into: &mut [u8]) {
        into.copy_from_slice(&self.bytes[address as usize..][..into.len()]);
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.bytes[address as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn copy(&mut self, to: u32, from: u32, bytes: u32) {
        self.bytes.copy_within(from as usize..(from + bytes) as usize, to as usize);
    }

    fn call(&mut self, _: Export, _: u64) -> Result<u64, Stop> {
        Err(no_jit())
    }

    fn compile(&mut self, _: Vec<u8>, _: bool) -> Ticket {
        Ticket(0)
    }

    fn is_compiled(&mut self, _: Ticket) -> bool {
        true
    }

    fn install(&mut self, _: Ticket, _: Option<u32>) -> Result<u32, Stop> {
        Err(no_jit())
    }

    fn free(&mut self, _: u32) {}
}

fn no_jit() -> Stop {
    Stop::Engine("the reference interpreter runs no JIT".into())
}

//! The guest's heap and functions, as the JIT uses them.
//!
//! **A `ref` in Rust is stale after anything that can collect**, unless it was passed to
//! [`Guest::with_roots`] around it or is on the shadow stack.

use kindling_abi::{cell, header};
use kindling_ir::{FuncId, LayoutId, Routine, Storage, first_word};
use kindling_jitcodes::record;
use kindling_runtime::{Engine, Export, Stop};

use crate::program::JitProgram;

pub struct Guest<'a> {
    pub engine: &'a mut dyn Engine,
    pub context: JitProgram<'a>,
}

pub fn out_of_memory() -> Stop {
    Stop::Fatal { message: "out of memory while leaving compiled code".into(), origin: None }
}

/// The memory outside the heap in which the JIT keeps records that compiled code reads.
pub trait Records {
    fn word(&mut self, address: u32) -> u32;
    fn set_word(&mut self, address: u32, value: u32);
    /// Gives the address of so many zeroed bytes, which are never freed, or 0.
    fn allocate_raw(&mut self, bytes: u32) -> Result<u32, Stop>;
}

impl Records for Guest<'_> {
    fn word(&mut self, address: u32) -> u32 {
        Guest::word(self, address)
    }

    fn set_word(&mut self, address: u32, value: u32) {
        Guest::set_word(self, address, value);
    }

    fn allocate_raw(&mut self, bytes: u32) -> Result<u32, Stop> {
        Ok(self.run(Routine::AllocateRaw, &[bytes.into()])? as u32)
    }
}

impl Guest<'_> {
    pub fn word(&mut self, address: u32) -> u32 {
        self.engine.load(address, Storage::Word) as u32
    }

    pub fn set_word(&mut self, address: u32, value: u32) {
        self.engine.store(address, Storage::Word, value.into());
    }

    /// A store with the write barrier.
    pub fn store(
        &mut self,
        object: u32,
        (offset, storage): (u32, Storage),
        index: Option<u64>,
        bits: u64,
    ) -> Result<(), Stop> {
        if storage == Storage::Ref && bits != 0 {
            self.barrier(object, index.map(|index| (index, 1)))?;
        }
        self.engine.store(object + offset, storage, bits);
        Ok(())
    }

    /// Before a store into an object, or into so many items from an index.
    pub fn barrier(&mut self, object: u32, items: Option<(u64, u64)>) -> Result<(), Stop> {
        if self.flags(object) & header::NEEDS_BARRIER != 0 {
            match items {
                Some((index, count)) => {
                    self.run(Routine::RememberItems, &[object.into(), index, count])
                }
                None => self.run(Routine::Remember, &[object.into()]),
            }?;
        }
        Ok(())
    }

    pub fn flags(&mut self, object: u32) -> u32 {
        self.engine.load(object + header::FLAGS_OFFSET, Storage::Half) as u32
    }

    pub fn set_flags(&mut self, object: u32, flags: u32) {
        self.engine.store(object + header::FLAGS_OFFSET, Storage::Half, flags.into());
    }

    pub fn is_young(&mut self, object: u32) -> bool {
        let bounds = self.engine.load(cell::NURSERY_START, Storage::I64);
        object.wrapping_sub(bounds as u32) < (bounds >> 32) as u32
    }

    pub fn is_in_debt(&mut self) -> bool {
        self.word(cell::IN_DEBT) != 0
    }

    pub fn has_finalizers_due(&mut self) -> bool {
        self.context.codes.glue.finalizes && self.word(cell::FINALIZERS_DUE) != 0
    }

    /// Allocates where the program can't be told that memory has run out.
    pub fn without_fail<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        self.set_word(cell::MUST_ALLOCATE, 1);
        let result = action(self);
        self.set_word(cell::MUST_ALLOCATE, 0);
        result
    }

    /// Leaves any exception in its cell.
    pub fn call(&mut self, function: FuncId, args: &[u64]) -> Result<u64, Stop> {
        self.write_slots(record::ARGUMENTS, args.iter().copied());
        self.engine.call(Export::Invoke, self.context.codes.glue.handles[&function])
    }

    pub fn run(&mut self, routine: Routine, args: &[u64]) -> Result<u64, Stop> {
        self.call(self.context.program.routine(routine), args)
    }

    pub fn take_exception(&mut self) -> Option<u32> {
        let exception = Some(self.word(cell::EXCEPTION)).filter(|&exception| exception != 0)?;
        self.set_word(cell::EXCEPTION, 0);
        Some(exception)
    }

    pub fn write_slots(&mut self, address: u32, values: impl Iterator<Item = u64>) {
        let slots: smallvec::SmallVec<[[u8; 8]; 16]> = values.map(u64::to_le_bytes).collect();
        self.engine.write(address, slots.as_flattened());
    }

    /// The first values in the transfer buffer.
    pub fn transferred(&mut self, storages: impl ExactSizeIterator<Item = Storage>) -> Vec<u64> {
        let mut slots = vec![[0; 8]; storages.len()];
        self.engine.read(kindling_abi::TRANSFER, slots.as_flattened_mut());
        let value = |(slot, storage): ([u8; 8], Storage)| storage.extend(u64::from_le_bytes(slot));
        slots.into_iter().zip(storages).map(value).collect()
    }

    /// Keeps objects alive, and their addresses right, while something collects.
    pub fn with_roots<T>(
        &mut self,
        roots: &mut [u32],
        action: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let mut words: Vec<[u8; 4]> = roots.iter().map(|root| root.to_le_bytes()).collect();
        let bytes = words.as_flattened_mut();
        let top = self.word(cell::SHADOW_TOP);
        self.place_roots(top, bytes)?;
        let result = action(self)?;
        self.set_word(cell::SHADOW_TOP, top);
        self.engine.read(top, bytes);
        for (root, moved) in roots.iter_mut().zip(words) {
            *root = u32::from_le_bytes(moved);
        }
        Ok(result)
    }

    /// Makes these words, at this address, the top of the shadow stack.
    pub fn place_roots(&mut self, address: u32, words: &[u8]) -> Result<(), Stop> {
        let top = address + words.len() as u32;
        if top > self.word(cell::SHADOW_LIMIT) + kindling_abi::shadow::SLACK / 2 {
            let message = "the stack overflowed while leaving compiled code".into();
            return Err(Stop::Fatal { message, origin: None });
        }
        self.engine.write(address, words);
        self.set_word(cell::SHADOW_TOP, top);
        Ok(())
    }

    /// The words of the shadow stack that no marker hides.
    pub fn stack_roots(&mut self) -> Vec<u32> {
        let bottom = self.word(cell::IMAGE_END).next_multiple_of(4);
        let mut words = vec![[0; 4]; (self.word(cell::SHADOW_TOP) - bottom) as usize / 4];
        self.engine.read(bottom, words.as_flattened_mut());
        kindling_abi::shadow::visible(words.into_iter().rev().map(u32::from_le_bytes))
    }

    /// Takes so many bytes of the nursery, if it has them. They must be written before it collects.
    pub fn bump(&mut self, size: u32) -> Option<u32> {
        let nursery = self.engine.load(cell::NURSERY_TOP, Storage::I64);
        let (top, end) = (nursery as u32, (nursery >> 32) as u32);
        (size <= end.saturating_sub(top)).then(|| {
            self.set_word(cell::NURSERY_TOP, top + size);
            top
        })
    }

    /// A zeroed object, if that takes no collection.
    pub fn allocate_quickly(&mut self, id: LayoutId, length: u64) -> Option<u32> {
        const LARGEST: usize = 512;
        let layout = &self.context.program.layouts[id];
        let small = length <= LARGEST as u64 && !layout.needs_registration();
        let size = small.then(|| layout.size(length) as usize).filter(|&size| size <= LARGEST)?;
        let object = self.bump(size as u32)?;
        let mut bytes = [0; LARGEST];
        bytes[..8].copy_from_slice(&first_word(id, length).to_le_bytes());
        self.engine.write(object, &bytes[..size]);
        Some(object)
    }

    /// Null if memory has run out.
    pub fn allocate(&mut self, layout: LayoutId, length: u64) -> Result<u32, Stop> {
        Ok(self.run(Routine::Allocate, &[layout.as_u32().into(), length])? as u32)
    }
}

pub fn read_string(engine: &mut dyn Engine, string: u32) -> String {
    String::from_utf8_lossy(&kindling_runtime::read_string(engine, string.into())).into_owned()
}

// Pairs of cells that are read with one load.
const _: () = assert!(cell::NURSERY_END == cell::NURSERY_TOP + 4);
const _: () = assert!(cell::NURSERY_SIZE == cell::NURSERY_START + 4);

//! One linear memory for all the stores of a guest. Each gets a view of it, with a size of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wasmtime::{Config, LinearMemory, Memory, MemoryCreator, MemoryType, Store};

/// The memory belongs to a store that runs no code, so Wasmtime maps and guards it as any other.
struct Owner {
    memory: Mutex<(Store<()>, Memory)>,
    base: usize,
    bytes: AtomicUsize,
}

impl Owner {
    fn new(config: &Config, ty: MemoryType) -> wasmtime::Result<Owner> {
        let mut store = Store::new(&wasmtime::Engine::new(config)?, ());
        let memory = Memory::new(&mut store, ty)?;
        let (base, bytes) = (memory.data_ptr(&store).expose_provenance(), memory.data_size(&store));
        Ok(Owner { memory: Mutex::new((store, memory)), base, bytes: bytes.into() })
    }
}

pub struct GuestMemory {
    /// It must reserve and guard as the stores' own configuration does, and never move a memory.
    config: Config,
    owner: OnceLock<Result<Arc<Owner>, String>>,
}

impl GuestMemory {
    pub fn new(config: Config) -> GuestMemory {
        GuestMemory { config, owner: OnceLock::new() }
    }

    /// The size of the largest view.
    pub fn bytes(&self) -> usize {
        let owner = self.owner.get().and_then(|owner| owner.as_ref().ok());
        owner.map_or(0, |owner| owner.bytes.load(Ordering::Relaxed))
    }
}

// SAFETY: the owner has the reservation and the guards that are asked for, since it is made from the
// same configuration. The views are used by one thread, and by one store at a time.
unsafe impl MemoryCreator for GuestMemory {
    fn new_memory(
        &self,
        ty: MemoryType,
        bytes: usize,
        _maximum: Option<usize>,
        reserved: Option<usize>,
        _guard: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        let make = || Owner::new(&self.config, ty).map(Arc::new).map_err(|it| format!("{it:#}"));
        let owner = self.owner.get_or_init(make).clone()?;
        Ok(Box::new(View { owner, bytes, capacity: reserved.unwrap_or(0).max(bytes) }))
    }
}

struct View {
    owner: Arc<Owner>,
    bytes: usize,
    capacity: usize,
}

// SAFETY: the view keeps its owner alive, whose memory never moves and is at least as large.
unsafe impl LinearMemory for View {
    fn byte_size(&self) -> usize {
        self.bytes
    }

    fn byte_capacity(&self) -> usize {
        self.capacity
    }

    fn grow_to(&mut self, bytes: usize) -> wasmtime::Result<()> {
        let (store, memory) =
            &mut *self.owner.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = bytes.saturating_sub(memory.data_size(&*store)) as u64;
        let page = memory.page_size(&*store);
        memory.grow(&mut *store, missing.div_ceil(page))?;
        self.owner.bytes.fetch_max(bytes, Ordering::Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    fn as_ptr(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.owner.base)
    }
}

//! Frees trace modules, which Wasmtime does only with their store.
//!
//! A _generation_ is a store with an instance of the program and of each live trace module. All of
//! the guest's state is in its memory, which generations share, so any of them can go on with the
//! run. Once enough code is dead, a new one takes over. Each slot of the old one's table becomes a
//! _forwarder_ into the newest, and it lives on only for the frames that it has on the stack.
//!
//! **Calls go only from older generations to the newest**, so each is entered once at a time. The
//! first generation has the frame of `main`, and lasts as long as the guest.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use kindling_abi::cell;
use kindling_core::{Engine, Host, Storage, link};
use wasmtime::{
    AsContextMut, Caller, Extern, Func, Instance, Memory, Module, Ref, Store, StoreContextMut,
    StoreLimits, StoreLimitsBuilder, Table, TypedFunc, WasmBacktrace,
};

use super::compiler::TraceCompiler;
use super::memory::GuestMemory;
use super::unwinding::Unwinding;
use super::{Guest, serve};
use crate::Interrupter;

/// What all generations of a guest have in common.
pub struct Lineage {
    pub host: Rc<dyn Host>,
    pub interrupter: Interrupter,
    pub unwinding: RefCell<Unwinding>,
    pub compiler: RefCell<TraceCompiler>,
    program: Module,
    memory: Arc<GuestMemory>,
    /// The live trace modules, by their slots past the program's own.
    traces: RefCell<Vec<Option<Module>>>,
    /// The number of the newest generation, and its store unless it is the first.
    newest_number: Cell<u32>,
    newest: RefCell<Option<Rc<RefCell<Store<Generation>>>>>,
    /// The slot that an old generation has tail-called from its last frame.
    onward: Cell<Option<usize>>,
}

/// The data of a store.
pub struct Generation {
    pub lineage: Rc<Lineage>,
    /// Set as soon as the program is instantiated, which runs none of its code.
    pub exports: Option<Rc<Exports>>,
    number: u32,
    limits: StoreLimits,
    /// The entry of each trace module, by its slot past the program's own.
    entries: Vec<Option<TypedFunc<(), u64>>>,
    /// How many of those slots hold forwarders.
    forwarders: usize,
    /// The top of the shadow stack when a forwarder last entered it.
    entered_at: Option<u64>,
}

impl Drop for Generation {
    fn drop(&mut self) {
        self.lineage.interrupter.uncover(self.number);
        if self.number == 0 {
            self.lineage.newest.take();
            self.lineage.interrupter.release();
        }
    }
}

pub struct Exports {
    instance: Instance,
    pub memory: Memory,
    pub start: TypedFunc<(), u64>,
    pub invoke: TypedFunc<u64, u64>,
    table: Table,
    /// The slots that the program fills itself.
    own_slots: usize,
}

fn missing(name: &str) -> wasmtime::Error {
    wasmtime::Error::msg(format!("`{name}` is not exported"))
}

pub fn first(
    program: Module,
    memory: Arc<GuestMemory>,
    host: Rc<dyn Host>,
    interrupter: Interrupter,
) -> wasmtime::Result<Guest<Store<Generation>>> {
    let (unwinding, compiler, traces, newest_number, newest, onward) = Default::default();
    let lineage = Lineage {
        host,
        interrupter,
        unwinding,
        compiler,
        program,
        memory,
        traces,
        newest_number,
        newest,
        onward,
    };
    instantiate(&Rc::new(lineage), 0)
}

fn instantiate(lineage: &Rc<Lineage>, number: u32) -> wasmtime::Result<Guest<Store<Generation>>> {
    lineage.interrupter.cover(number, &lineage.program);
    // The JIT keeps its own count of modules.
    let limits = StoreLimitsBuilder::new().instances(usize::MAX).tables(usize::MAX).build();
    let (exports, entries, forwarders, entered_at) = Default::default();
    let lineage = lineage.clone();
    let generation = Generation {
        lineage: lineage.clone(),
        exports,
        number,
        limits,
        entries,
        forwarders,
        entered_at,
    };
    let mut store = Store::new(lineage.program.engine(), generation);
    store.limiter(|generation| &mut generation.limits);

    let serve = Func::wrap(&mut store, serve);
    let instance = Instance::new(&mut store, &lineage.program, &[serve.into()])?;
    let table = instance.get_table(&mut store, link::TABLE).ok_or_else(|| missing(link::TABLE))?;
    let memory = instance.get_memory(&mut store, link::MEMORY);
    let exports = Rc::new(Exports {
        instance,
        memory: memory.ok_or_else(|| missing(link::MEMORY))?,
        start: instance.get_typed_func(&mut store, link::START)?,
        invoke: instance.get_typed_func(&mut store, link::INVOKE)?,
        table,
        own_slots: table.size(&store) as usize,
    });
    store.data_mut().exports = Some(exports.clone());
    Ok(Guest { store, exports })
}

impl<S: AsContextMut<Data = Generation>> Guest<S> {
    pub fn lineage(&self) -> Rc<Lineage> {
        self.store.as_context().data().lineage.clone()
    }

    fn is_newest(&self) -> bool {
        let generation = self.store.as_context().data();
        generation.number == generation.lineage.newest_number.get()
    }

    fn in_newest<T>(&mut self, work: impl FnOnce(Guest<StoreContextMut<Generation>>) -> T) -> T {
        let newest = (!self.is_newest()).then(|| self.lineage().newest.borrow().clone());
        match newest.flatten() {
            Some(newest) => work(Guest::of(newest.borrow_mut().as_context_mut())),
            None => work(Guest::of(self.store.as_context_mut())),
        }
    }

    /// Gives the slot that the module's entry is in.
    pub fn add_trace(&mut self, module: Module, freed: Option<u32>) -> wasmtime::Result<u32> {
        let (lineage, own_slots) = (self.lineage(), self.exports.own_slots);
        let count = lineage.traces.borrow().len();
        let index = freed.map_or(count, |slot| slot as usize - own_slots);
        self.in_newest(|mut newest| newest.link(&module, index))?;
        lineage.traces.borrow_mut().resize(count.max(index + 1), None);
        lineage.traces.borrow_mut()[index] = Some(module);
        self.catch_up()?;
        Ok((own_slots + index) as u32)
    }

    /// The module's code is freed with the last generation that has linked it.
    pub fn remove_trace(&mut self, slot: u32) {
        self.lineage().traces.borrow_mut()[slot as usize - self.exports.own_slots] = None;
    }

    fn link(&mut self, module: &Module, index: usize) -> wasmtime::Result<()> {
        let imports = module.imports().map(|import| {
            let export = self.exports.instance.get_export(&mut self.store, import.name());
            export.ok_or_else(|| missing(import.name()))
        });
        let imports = imports.collect::<wasmtime::Result<Vec<Extern>>>()?;
        let trace = Instance::new(&mut self.store, module, &imports)?;
        let entry = trace.get_typed_func(&mut self.store, link::ENTRY)?;
        self.fill(index, *entry.func())?;
        let mut store = self.store.as_context_mut();
        let Generation { lineage, number, entries, .. } = store.data_mut();
        lineage.interrupter.cover(*number, module);
        entries.resize(entries.len().max(index + 1), None);
        entries[index] = Some(entry);
        Ok(())
    }

    fn fill(&mut self, index: usize, function: Func) -> wasmtime::Result<()> {
        let (table, slot) = (self.exports.table, (self.exports.own_slots + index) as u64);
        let lacking = (slot + 1).saturating_sub(table.size(&self.store));
        table.grow(&mut self.store, lacking, Ref::Func(None))?;
        table.set(&mut self.store, slot, Ref::Func(Some(function)))
    }

    /// Lets a new generation take over. If that fails, nothing has changed.
    pub fn renew(&mut self) -> wasmtime::Result<()> {
        let lineage = self.lineage();
        let number = lineage.newest_number.get() + 1;
        // An instance starts by writing the prebuilt objects, over what the run has made of them.
        let ty = self.exports.memory.ty(&self.store);
        let prebuilt = self.memory()[..(ty.minimum() * ty.page_size()) as usize].to_vec();
        let successor = instantiate(&lineage, number);
        self.write(0, &prebuilt);
        let mut successor = successor?;
        for (index, module) in lineage.traces.borrow().iter().enumerate() {
            module.iter().try_for_each(|module| successor.link(module, index))?;
        }
        lineage.newest_number.set(number);
        lineage.newest.replace(Some(Rc::new(RefCell::new(successor.store))));
        self.catch_up()
    }

    /// Takes in what other generations have done: grown the memory, and added slots.
    fn catch_up(&mut self) -> wasmtime::Result<()> {
        let (lineage, memory) = (self.lineage(), self.exports.memory);
        if let lacking @ 1.. = (lineage.memory.bytes() - memory.data_size(&self.store)) as u64 {
            let page = memory.page_size(&self.store);
            memory.grow(&mut self.store, lacking / page)?;
        }
        if !self.is_newest() {
            let count = lineage.traces.borrow().len();
            for index in self.generation(|generation| generation.forwarders)..count {
                let forward = move |caller: Caller<Generation>| Guest::of(caller).forward(index);
                let forwarder = Func::wrap(&mut self.store, forward);
                self.fill(index, forwarder)?;
            }
            self.generation(|generation| generation.forwarders = count);
        }
        Ok(())
    }

    fn generation<T>(&mut self, work: impl FnOnce(&mut Generation) -> T) -> T {
        work(self.store.as_context_mut().data_mut())
    }

    /// Serves the call of a slot in an old generation.
    fn forward(&mut self, mut index: usize) -> wasmtime::Result<u64> {
        let lineage = self.lineage();
        let top = Some(self.load(cell::SHADOW_TOP, Storage::Word));
        // With no frame left, the forwarder below makes the call, and this generation ends.
        if self.generation(|generation| generation.entered_at) == top
            && WasmBacktrace::force_capture(&self.store).frames().is_empty()
        {
            lineage.onward.set(Some(index));
            return Ok(0);
        }
        let result = loop {
            let result = self.in_newest(|mut newest| {
                newest.catch_up()?;
                newest.generation(|generation| generation.entered_at = top);
                let entry = newest.generation(|generation| generation.entries[index].clone());
                entry.ok_or_else(|| missing(link::ENTRY))?.call(&mut newest.store, ())
            });
            match lineage.onward.take() {
                Some(next) => index = next,
                None => break result,
            }
        };
        self.catch_up()?;
        result.map_err(|error| {
            let mut unwinding = lineage.unwinding.borrow_mut();
            let stop = unwinding.arrive(error, &lineage.interrupter);
            unwinding.add_callers(&WasmBacktrace::force_capture(&self.store));
            unwinding.begin(stop)
        })
    }
}

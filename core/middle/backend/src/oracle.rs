//! Random programs do the same after the back end as before it, under a collector that moves every
//! young object at every allocation and trusts nothing but the roots and the barrier.
//! Under reference counting they also leave each count equal to the references that there are.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use kindling_abi::{cell, header};
use kindling_ir::text::{Printer, testing};
use kindling_ir::{Builder, Cfg, Gc, LayoutId, Op, Program, Routine, Service, Storage, Terminator};
use kindling_reference::random_ir;
use kindling_runtime::{Engine, Host, Stop};
use rustc_hash::FxHashMap;

use crate::{Options, run};

const STACK: u32 = 1 << 20;
const HEAP: u32 = 2 << 20;

/// Each routine asks the host, by a service that the programs don't use.
fn routines(gc: Gc) -> String {
    let routine = |(index, routine): (usize, &Routine)| {
        let params = ["a", "b", "c", "d", "e"].map(|name| format!("{name}: int"));
        let params = params[..routine.arity()].join(", ");
        let args = [", a", ", b"][..routine.arity().min(2)].concat();
        let grow = if *routine == Routine::Setup { "old = memory_grow 48w" } else { "" };
        let body = format!("{grow}\n r = host exit, {index}{args}\n return r");
        format!("fn {}({params}) -> int raw {{\n {body}\n }}\n", routine.name())
    };
    let all = Routine::ALL.iter().enumerate();
    all.filter(|(_, it)| gc.routines().contains(it)).map(routine).collect()
}

/// No address is used twice, so an object that is left behind stays spoilt.
struct Mover<'p> {
    program: &'p Program,
    nursery: Cell<u32>,
    remembered: RefCell<Vec<u32>>,
    requests: RefCell<Vec<[u64; 4]>>,
}

fn word(engine: &mut dyn Engine, address: u32) -> u32 {
    engine.load(address, Storage::Word) as u32
}

impl Mover<'_> {
    fn roots(engine: &mut dyn Engine) -> Vec<u32> {
        let (mut slots, mut hidden) = (vec![cell::EXCEPTION], 0);
        let mut slot = word(engine, cell::SHADOW_TOP);
        while slot > STACK {
            slot -= 4;
            let (is_hidden, word) = (hidden & 1 != 0, word(engine, slot));
            hidden >>= 1;
            match word & 3 {
                _ if is_hidden => {}
                3 => hidden = word >> 2,
                1 => slot -= word - 1,
                _ => slots.push(slot),
            }
        }
        slots
    }

    /// Makes an object old, and gives the addresses of its `ref`s.
    fn settle(&self, engine: &mut dyn Engine, object: u32) -> Vec<u32> {
        engine.store(object + header::FLAGS_OFFSET, Storage::Half, header::NEEDS_BARRIER.into());
        let layout = &self.program.layouts[LayoutId::from_u32(word(engine, object) & 0xffff)];
        let fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
        fields.filter(|it| it.storage == Storage::Ref).map(|it| object + it.offset).collect()
    }

    fn collect(&self, engine: &mut dyn Engine, bytes: u32) -> u32 {
        let young = self.nursery.get()..word(engine, cell::NURSERY_TOP);
        let (mut free, mut moved) = (young.end, FxHashMap::default());
        let mut slots = Mover::roots(engine);
        self.remembered.take().into_iter().for_each(|it| slots.extend(self.settle(engine, it)));
        while let Some(slot) = slots.pop() {
            let object = word(engine, slot);
            assert!(object < young.end || (young.end..free).contains(&object), "{object:#x}");
            if young.contains(&object) {
                let copy = *moved.entry(object).or_insert_with(|| {
                    let layout = LayoutId::from_u32(word(engine, object) & 0xffff);
                    let length = word(engine, object + kindling_abi::LENGTH_OFFSET);
                    let (copy, size) = (free, self.program.layouts[layout].size(length.into()));
                    free += size as u32;
                    engine.copy(copy, object, size as u32);
                    slots.extend(self.settle(engine, copy));
                    copy
                });
                engine.store(slot, Storage::Word, copy.into());
            }
        }
        engine.write(young.start, &vec![0xdc; young.len()]);
        engine.write(free, &vec![0xdc; bytes as usize]);
        self.nursery.set(free);
        engine.store(cell::NURSERY_TOP, Storage::Word, free.into());
        engine.store(cell::NURSERY_END, Storage::Word, (free + bytes).into());
        free
    }
}

impl Host for Mover<'_> {
    fn serve(&self, engine: &mut dyn Engine, service: u32, args: [u64; 4]) -> Result<u64, Stop> {
        let mut set = |cell, value: u32| engine.store(cell, Storage::Word, value.into());
        match (Service::ALL[service as usize], Routine::ALL.get(args[0] as usize)) {
            (Service::MoreStack, _) => {}
            (Service::Poll, _) => set(cell::COUNTDOWN, 3),
            (Service::Exit, Some(Routine::Setup)) => {
                set(cell::SHADOW_TOP, STACK);
                set(cell::SHADOW_LIMIT, HEAP);
                set(cell::NURSERY_TOP, HEAP);
            }
            (Service::Exit, Some(Routine::Reserve)) => _ = self.collect(engine, args[1] as u32),
            (Service::Exit, Some(Routine::Allocate)) => {
                let size = self.program.layouts[LayoutId::from_u32(args[1] as u32)].size(args[2]);
                let object = self.collect(engine, size as u32);
                engine.write(object, &vec![0; size as usize]);
                engine.store(object, Storage::I64, args[1] | args[2] << 32);
                engine.store(cell::NURSERY_TOP, Storage::Word, u64::from(object) + size);
                return Ok(object.into());
            }
            (Service::Exit, _) => {
                engine.store(args[1] as u32 + header::FLAGS_OFFSET, Storage::Half, 0);
                self.remembered.borrow_mut().push(args[1] as u32);
            }
            _ => {
                self.requests.borrow_mut().push(args);
                return Ok(args[0]);
            }
        }
        Ok(1)
    }
}

fn behaviour(program: &Program) -> (kindling_reference::Ending, Vec<[u64; 4]>) {
    let (remembered, requests) = Default::default();
    let mover = Mover { program, nursery: HEAP.into(), remembered, requests };
    (kindling_reference::run(program, &mover), mover.requests.into_inner())
}

/// Frees for good and spoils what it frees. The last request, `NextToFinalize`, is for an audit.
struct Auditor<'p> {
    program: &'p Program,
    top: Cell<u32>,
    /// The size of each live object, by its address.
    alive: RefCell<BTreeMap<u32, u32>>,
    requests: RefCell<Vec<[u64; 4]>>,
}

impl Auditor<'_> {
    /// The objects of the heap that an object refers to.
    fn targets(&self, engine: &mut dyn Engine, object: u32) -> Vec<u32> {
        let layout = &self.program.layouts[LayoutId::from_u32(word(engine, object) & 0xffff)];
        let fields = layout.fields.iter().map(|&field| &self.program.fields[field]);
        let refs = fields.filter(|field| field.storage == Storage::Ref);
        refs.map(|field| word(engine, object + field.offset)).filter(|&it| it >= HEAP).collect()
    }

    fn free(&self, engine: &mut dyn Engine, object: u32) {
        let size = self.alive.borrow_mut().remove(&object).expect("it is freed once");
        let targets = self.targets(engine, object);
        engine.write(object, &vec![0xdc; size as usize]);
        for target in targets {
            let count = word(engine, target - kindling_abi::COUNT_PREFIX) - 1;
            engine.store(target - kindling_abi::COUNT_PREFIX, Storage::Word, count.into());
            if count == 0 {
                self.free(engine, target);
            }
        }
    }

    fn audit(&self, engine: &mut dyn Engine) {
        let alive = self.alive.borrow();
        let mut held = vec![word(engine, cell::EXCEPTION)];
        for &object in alive.keys().chain(&self.program.image.objects) {
            held.extend(self.targets(engine, object));
        }
        assert!(held.iter().all(|object| *object < HEAP || alive.contains_key(object)));
        for &object in alive.keys() {
            let references = held.iter().filter(|&&it| it == object).count() as u32;
            assert_eq!(word(engine, object - kindling_abi::COUNT_PREFIX), references);
            assert_ne!(references, 0);
        }
    }
}

impl Host for Auditor<'_> {
    fn serve(&self, engine: &mut dyn Engine, service: u32, args: [u64; 4]) -> Result<u64, Stop> {
        let mut set = |cell, value: u32| engine.store(cell, Storage::Word, value.into());
        match (Service::ALL[service as usize], Routine::ALL.get(args[0] as usize)) {
            (Service::MoreStack, _) => {}
            (Service::Poll, _) => set(cell::COUNTDOWN, 3),
            (Service::Exit, Some(Routine::Setup)) => {}
            (Service::Exit, Some(Routine::Allocate)) => {
                let size = self.program.layouts[LayoutId::from_u32(args[1] as u32)].size(args[2]);
                let object = self.top.get() + kindling_abi::COUNT_PREFIX;
                self.top.set(object + size as u32);
                self.alive.borrow_mut().insert(object, size as u32);
                set(object - kindling_abi::COUNT_PREFIX, 1);
                engine.store(object, Storage::I64, args[1] | args[2] << 32);
                return Ok(object.into());
            }
            (Service::Exit, Some(Routine::Free)) => self.free(engine, args[1] as u32),
            (Service::Exit, _) => self.audit(engine),
            _ => {
                self.requests.borrow_mut().push(args);
                return Ok(args[0]);
            }
        }
        Ok(1)
    }
}

fn audited_behaviour(program: &mut Program) -> (kindling_reference::Ending, Vec<[u64; 4]>) {
    let audit = program.routine(Routine::NextToFinalize);
    let invoke = &mut program.functions[program.invoke.unwrap()];
    for block in Cfg::reachable(invoke) {
        if let Terminator::Return(_) = invoke.blocks[block].terminator {
            let (end, origin) = (invoke.blocks[block].insts.len(), invoke.origin);
            Builder::at(invoke, block, end, origin).effect(Op::Call(audit), &[]);
        }
    }
    let (alive, requests) = Default::default();
    let auditor = Auditor { program, top: HEAP.into(), alive, requests };
    (kindling_reference::run(program, &auditor), auditor.requests.into_inner())
}

/// `KINDLING_SEEDS=100000` tries more.
fn check_random_programs(gc: Gc) {
    let count = std::env::var("KINDLING_SEEDS").map_or(80, |count| count.parse().unwrap());
    for seed in 0..count {
        let mut program = testing::program(&(random_ir::program(seed) + &routines(gc)));
        let routines = gc.routines().iter().map(|&it| (it, testing::find(&program, it.name())));
        program.routines = routines.collect();
        if seed % 2 == 0 {
            kindling_passes::run(&mut program, kindling_passes::Phase::Program, &mut ());
        }
        let expected = behaviour(&program);
        run(&mut program, &Options { poll: seed % 3 == 0, sample: false }, &mut ());
        let actual = match gc {
            Gc::Generational => behaviour(&program),
            Gc::Refcount => audited_behaviour(&mut program),
        };
        assert!(actual == expected, "{seed}:\n{}", Printer::new(&program).program());
        let module = kindling_emit::program_module(&program).0;
        wasmparser::validate(&module).unwrap_or_else(|error| panic!("{seed}: {error}"));
    }
}

#[test]
fn the_back_end_keeps_what_a_random_program_does() {
    check_random_programs(Gc::Generational);
}

#[test]
fn a_random_program_counts_each_reference_once() {
    check_random_programs(Gc::Refcount);
}

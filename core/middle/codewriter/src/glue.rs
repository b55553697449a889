//! The program's side of the JIT: counters at merge points, and the ways into and out of traces.
//!
//! Every trace, and every function that continues one, is `() -> int`: values come in the transfer
//! buffer, and the portal's result leaves as its bits. So each can tail-call any other, and Rust
//! answers the guest with the pointer of the one that goes on.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use kindling_abi::cell;
use kindling_ir::{
    Builder, Callback, Callees, CalleesId, DriverId, Fault, FuncId, Function, Op, Origin, Prim,
    Program, Routine, Service, Signature, Storage, Terminator, Type, Value,
};
use kindling_jitcodes::Portal;
use kindling_jitcodes::glue::{Glue, record};
use rustc_hash::FxHashMap;

use crate::calls::Calls;
use crate::lookup;

pub fn build(program: &mut Program, portals: &BTreeMap<DriverId, Portal>, calls: &Calls) -> Glue {
    let signature = Signature { params: Vec::new(), result: Some(Type::Int) };
    let callees = Callees { signature, functions: Vec::new(), reaches_traces: true };
    let continuations = program.callees.push(callees);
    let mut writer = GlueWriter { program, continuations, requests: Vec::new() };

    let (_, finish) = writer.continuation("jit.finish", |builder| {
        let bits = builder.load_cell(Storage::I64, kindling_abi::TRANSFER);
        builder.terminate(Terminator::Return(Some(bits)));
    });
    let leave = writer.leave();
    writer.program.exports.insert(leave);
    let poll = writer.function("jit.poll", &[], Type::Int, |builder, _| {
        let answer = builder.value(Op::Host(Service::Poll), &[], Type::Int);
        builder.terminate(Terminator::Return(Some(answer)));
    });

    let mut invoked = vec![(poll, poll)];
    let (mut resume, mut interpreters) = (BTreeMap::new(), Vec::new());
    for portal in portals.values() {
        let interpreter = writer.interpreter(portal);
        let entry = writer.resume(portal.driver, interpreter);
        writer.program.exports.extend([entry.0, portal.function]);
        resume.insert(portal.driver, entry);
        invoked.push((portal.function, interpreter));
        interpreters.push(interpreter);
    }

    let requests = writer.requests;
    let for_traces =
        [Routine::Reserve, Routine::Allocate, Routine::Remember, Routine::RememberItems];
    let for_rust = [Routine::CollectMinor, Routine::Retain, Routine::AllocateRaw];
    let routines = for_traces.iter().chain(&for_rust).map(|&routine| program.routine(routine));
    let drivers = portals.keys().map(|&driver| &program.drivers[driver]);
    let callbacks = drivers.flat_map(|driver| driver.callbacks).flatten();
    let exports: Vec<FuncId> = for_traces.iter().map(|&routine| program.routine(routine)).collect();
    let called = called_by_program(program);
    let lengthy = calls.lengthy.iter().copied().filter(|function| called.contains(function));
    let callable = routines.chain(callbacks).chain(calls.residual.iter().copied()).chain(lengthy);
    invoked.extend(callable.map(|function| (function, function)));
    program.exports.extend(exports.iter().chain(&calls.residual));
    let handles = GlueWriter { program, continuations, requests: Vec::new() }.invoke(&invoked);

    let holder = program.add_array_layout("forced", Storage::Ref);
    Glue {
        leave,
        poll,
        finish,
        resume,
        interpreters,
        handles,
        holder,
        requests,
        finalizes: program.has_finalizers(),
    }
}

/// The functions that the program calls with `we_are_jitted()` false: those that are compiled anyway.
fn called_by_program(program: &Program) -> rustc_hash::FxHashSet<FuncId> {
    let mut called: rustc_hash::FxHashSet<FuncId> = program.table.iter().copied().collect();
    for function in program.functions.values() {
        let mut seen = vec![false; function.blocks.len()];
        let mut pending = vec![function.entry];
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut seen[block.as_u32() as usize], true) {
                continue;
            }
            let data = &function.blocks[block];
            called.extend(data.insts.iter().filter_map(|&inst| function.insts[inst].op.callee()));
            match &data.terminator {
                Terminator::Branch { condition, no, .. }
                    if function.as_const(*condition).is_some_and(|known| known.bits == 0) =>
                {
                    pending.push(no.block);
                }
                terminator => pending.extend(terminator.targets().map(|target| target.block)),
            }
        }
    }
    called
}

/// The address of a merge point's value in the transfer buffer. The reds come first, since a trace
/// needs only those.
fn transfer_slot(position: usize, greens: usize, count: usize) -> u32 {
    kindling_abi::TRANSFER + ((position + count - greens) % count) as u32 * 8
}

struct GlueWriter<'p> {
    program: &'p mut Program,
    continuations: CalleesId,
    requests: Vec<Origin>,
}

impl GlueWriter<'_> {
    fn function(
        &mut self,
        name: &str,
        params: &[Type],
        result: Type,
        body: impl FnOnce(&mut Builder, &[Value]),
    ) -> FuncId {
        let signature = Signature { params: params.to_vec(), result: Some(result) };
        let mut function = Function::new(name, signature, self.program.synthetic_origin(name));
        function.hints.dont_inline = true;
        let params = function.params().to_vec();
        body(&mut Builder::new(&mut function), &params);
        self.program.functions.push(function)
    }

    fn continuation(&mut self, name: &str, body: impl FnOnce(&mut Builder)) -> (FuncId, u32) {
        let function = self.function(name, &[], Type::Int, |builder, _| body(builder));
        self.program.callees[self.continuations].functions.push(function);
        (function, self.program.function_pointer(function))
    }

    fn leave(&mut self) -> FuncId {
        let (callees, words) = (self.continuations, [Type::Word; 2]);
        let to_rust = self.function("jit.exit", &words, Type::Int, |builder, params| {
            ask_rust(builder, callees, Service::JitExit, params);
        });
        self.requests.push(self.program.functions[to_rust].origin);
        let leave = self.function("jit.leave", &words, Type::Int, |builder, params| {
            let (exit, account) = (params[0], params[1]);
            let count = builder.load(Storage::Word, exit, record::EXIT_COUNT);
            let count = builder.prim_with(Prim::WordAdd, count, 1);
            builder.store(Storage::Word, exit, record::EXIT_COUNT, count);
            let steps = builder.load(Storage::U32, exit, record::EXIT_STEPS);
            let spared = builder.load_cell(Storage::I64, cell::SPARED_STEPS);
            let spared = builder.prim(Prim::IntAdd, &[spared, steps]);
            builder.store_cell(Storage::I64, cell::SPARED_STEPS, spared);
            let left = builder.load(Storage::Word, account, record::ACCOUNT_LEFT);
            let fewer = builder.prim_with(Prim::WordSub, left, 1);
            builder.store(Storage::Word, account, record::ACCOUNT_LEFT, fewer);
            let slot = builder.load(Storage::Word, exit, record::EXIT_SLOT);
            let slow = builder.add_cold_block(&[]);
            for needed in [left, slot] {
                let next = builder.add_block(&[]);
                builder.branch(needed, next, slow);
                builder.switch_to(next);
            }
            builder.terminate(Terminator::TailCallIndirect { callees, args: [slot][..].into() });
            builder.switch_to(slow);
            builder.terminate(Terminator::TailCall { callee: to_rust, args: params.into() });
        });
        // It has no frame to charge, and whatever it goes on to checks the stack itself.
        self.program.functions[leave].hints.raw = true;
        leave
    }

    /// The pointer of the function that tells Rust of a hot key.
    fn hot(&mut self, driver: DriverId) -> u32 {
        let name = self.program.drivers[driver].name.clone();
        let callees = self.continuations;
        let (request, hot) = self.continuation(&format!("jit.hot.{name}"), |builder| {
            let driver = builder.word(driver.as_u32());
            ask_rust(builder, callees, Service::JitHot, &[driver]);
        });
        self.requests.push(self.program.functions[request].origin);
        hot
    }

    /// Moves the portal's body into a function that gives bits, so that it can tail-call a trace.
    fn interpreter(&mut self, portal: &Portal) -> FuncId {
        let hot = self.hot(portal.driver);
        let greens = self.program.drivers[portal.driver].greens.len();
        let id = self.program.functions.next_key();
        let name = format!("{}.entry", self.program.functions[portal.function].name);
        let origin = self.program.synthetic_origin(&name);
        let old = &mut self.program.functions[portal.function];
        let entry = Function::new(name, old.signature.clone(), origin);
        let mut body = std::mem::replace(old, entry);

        let (params, result) = (old.params().to_vec(), old.signature.result);
        let mut builder = Builder::new(old);
        let increment = builder.load_cell(Storage::Word, cell::ENTRY_INCREMENT);
        builder.store_cell(Storage::Word, cell::LOOP_HEADER, increment);
        let bits = builder.value(Op::Call(id), &params, Type::Int);
        let result = result.map(|ty| builder.decode_bits(bits, ty));
        builder.terminate(Terminator::Return(result));

        body.signature.result = Some(Type::Int);
        body.hints.dont_inline = true;
        for &block in &body.cfg().order {
            if let Terminator::Return(result) = body.blocks[block].terminator {
                let (end, origin) = (body.blocks[block].insts.len(), body.blocks[block].origin);
                let mut builder = Builder::at(&mut body, block, end, origin);
                let bits = result.map(|value| builder.encode_bits(value));
                let bits = bits.unwrap_or_else(|| builder.int(0));
                builder.terminate(Terminator::Return(Some(bits)));
            }
        }

        let merge_point = body.blocks[portal.header].insts.remove(0);
        let (values, origin) =
            (body.insts[merge_point].args.clone(), body.insts[merge_point].origin);
        let dispatch = body.split_block(portal.header, 0);
        let mut builder = Builder::at(&mut body, portal.header, 0, origin);
        let arriving = builder.add_block(&[]);
        let (counting, leaving) =
            (builder.add_cold_block(&[]), builder.add_cold_block(&[Type::Word]));
        let increment = builder.load_cell(Storage::Word, cell::LOOP_HEADER);
        builder.branch(increment, arriving, dispatch);
        builder.switch_to(arriving);
        let zero = builder.word(0);
        builder.store_cell(Storage::Word, cell::LOOP_HEADER, zero);
        let is_awake = lookup::count_arrival(&mut builder);
        builder.branch(is_awake, counting, dispatch);
        builder.switch_to(counting);
        if let Some(confirm) = self.program.drivers[portal.driver].callback(Callback::ConfirmEntry)
        {
            let (agrees, agreed) = (
                builder.value(Op::Call(confirm), &values, Type::Word),
                builder.add_cold_block(&[]),
            );
            builder.branch(agrees, agreed, dispatch);
            builder.switch_to(agreed);
        }
        let ways = lookup::Ways { hot, leave: leaving, stay: dispatch };
        lookup::write(&mut builder, portal.driver, increment, &values[..greens], ways);
        builder.switch_to(leaving);
        for (position, &value) in values.iter().enumerate() {
            let storage = builder.function.ty(value).storage();
            builder.store_cell(storage, transfer_slot(position, greens, values.len()), value);
        }
        let (callees, args) = (self.continuations, [builder.param(leaving, 0)][..].into());
        builder.terminate(Terminator::TailCallIndirect { callees, args });
        self.program.functions.push(body)
    }

    fn resume(&mut self, driver: DriverId, interpreter: FuncId) -> (FuncId, u32) {
        let types = self.program.functions[interpreter].signature.params.clone();
        let driver = &self.program.drivers[driver];
        let greens = driver.greens.len();
        self.continuation(&format!("jit.resume.{}", driver.name), |builder| {
            let load = |(position, ty): (usize, &Type)| {
                builder.load_cell(ty.storage(), transfer_slot(position, greens, types.len()))
            };
            let args = types.iter().enumerate().map(load).collect();
            builder.terminate(Terminator::TailCall { callee: interpreter, args });
        })
    }

    /// Builds `invoke`, with a case for each signature. Takes each function that Rust will name,
    /// with the one that answers to that name.
    fn invoke(&mut self, invoked: &[(FuncId, FuncId)]) -> FxHashMap<FuncId, u64> {
        let mut families: IndexMap<Signature, Vec<FuncId>> = IndexMap::new();
        let mut handles = FxHashMap::default();
        for &(name, function) in invoked {
            let family = families.entry(self.program.functions[function].signature.clone());
            let case = family.index() as u64;
            family.or_default().push(function);
            handles.insert(name, case << 32 | u64::from(self.program.function_pointer(function)));
        }
        let declare = |(signature, functions): (Signature, Vec<FuncId>)| {
            let callees = Callees { signature: signature.clone(), functions, reaches_traces: true };
            (self.program.callees.push(callees), signature)
        };
        let families: Vec<_> = families.into_iter().map(declare).collect();
        let invoke = self.function("jit.invoke", &[Type::Int], Type::Int, |builder, params| {
            let pointer = builder.prim(Prim::IntToWord, params);
            let value = builder.prim_with(Prim::UintShr, params[0], 32);
            let blocks: Vec<_> = families.iter().map(|_| builder.add_block(&[])).collect();
            let default = builder.add_cold_block(&[]);
            let cases = (0..).zip(blocks.iter().map(|&block| block.into())).collect();
            builder.terminate(Terminator::Switch { value, cases, default: default.into() });
            for (block, (callees, signature)) in blocks.into_iter().zip(&families) {
                builder.switch_to(block);
                let mut args = vec![pointer];
                for (slot, ty) in (0..).zip(&signature.params) {
                    args.push(builder.load_cell(ty.storage(), record::ARGUMENTS + slot * 8));
                }
                let result = builder.insert(Op::CallIndirect(*callees), &args, signature.result);
                let bits = result.map(|value| builder.encode_bits(value));
                let bits = bits.unwrap_or_else(|| builder.int(0));
                builder.terminate(Terminator::Return(Some(bits)));
            }
            builder.switch_to(default);
            let never = builder.word(0);
            builder.check(Fault::Unreachable, never);
        });
        // Rust charges the stack for its own entries, and the collector must run on a full one.
        self.program.functions[invoke].hints.raw = true;
        self.program.invoke = Some(invoke);
        handles
    }
}

fn ask_rust(builder: &mut Builder, callees: CalleesId, service: Service, args: &[Value]) {
    let answer = builder.value(Op::Host(service), args, Type::Int);
    let pointer = builder.prim(Prim::IntToWord, &[answer]);
    builder.terminate(Terminator::TailCallIndirect { callees, args: [pointer][..].into() });
}

//! Emitted code, run on Wasmtime, agrees with the meaning of the IR.

use std::collections::HashMap;

use fastrand::Rng;
use kindling_emit as emit;
use kindling_ir::{
    Block, Builder, Const, Fault, FuncId, Function, Op, Origin, Prim, Program, Service, Signature,
    Storage, Target, Terminator, Type, Value, Vector, text,
};
use wasmtime::{Caller, Config, Engine, Func, Instance, Module, Store};

fn compile(engine: &Engine, module: &[u8]) -> Module {
    Module::from_binary(engine, module).unwrap()
}

/// A program's instance. Its host records each request, and refuses it.
struct Guest {
    store: Store<Vec<[u64; 3]>>,
    instance: Instance,
}

impl Guest {
    fn new(program: &Program) -> Guest {
        let engine = Engine::new(Config::new().wasm_branch_hinting(true)).unwrap();
        let module = compile(&engine, &emit::program_module(program).0);
        let mut store = Store::new(&engine, Vec::new());
        let refuse = |mut caller: Caller<Vec<[u64; 3]>>, service: u32, a, b, _: u64, _: u64| {
            caller.data_mut().push([service.into(), a, b]);
            Err::<u64, _>(wasmtime::Error::msg("refused"))
        };
        let host = Func::wrap(&mut store, refuse);
        let instance = Instance::new(&mut store, &module, &[host.into()]).unwrap();
        Guest { store, instance }
    }

    fn call(&mut self, function: FuncId, a: u64, b: u64) -> Option<u64> {
        let function = self.instance.get_typed_func(&mut self.store, &function.to_string());
        function.unwrap().call(&mut self.store, (a, b)).ok()
    }
}

/// Exports a new function of two `int`s.
fn define(program: &mut Program, build: impl FnOnce(&mut Builder, [Value; 2])) -> FuncId {
    let signature = Signature { params: vec![Type::Int; 2], result: Some(Type::Int) };
    let mut function = Function::new("f", signature, program.synthetic_origin("f"));
    let params = function.params().try_into().unwrap();
    build(&mut Builder::new(&mut function), params);
    let id = program.functions.push(function);
    program.exports.insert(id);
    id
}

fn samples(ty: Type) -> Vec<u64> {
    let (max, wide) = (i64::MAX, 1 << 32);
    let ints = [0, 1, 2, 3, 7, 64, 1 << 31, 3_037_000_500, wide, max / 3, max / 2 + 1, max];
    let floats = [0.0, 0.1, 2.5, 1e19, 1e300, f64::INFINITY];
    match ty {
        Type::Int => ints.iter().flat_map(|&n| [n, -n]).chain([!max]).map(|n| n as u64).collect(),
        Type::Float => floats.iter().flat_map(|&x| [x, -x]).map(f64::to_bits).collect(),
        Type::Word | Type::Ref => vec![0, 1, 33, 1 << 31, u32::MAX.into()],
    }
}

#[test]
fn primitives_agree_with_their_table() {
    let mut program = Program::default();
    let mut cases = Vec::new();
    for &prim in Prim::ALL {
        // The emitter has sequences of its own for constant operands, and for use in a branch.
        let mut fixings = vec![None];
        if ["overflows", "div", "rem", "mod"].iter().any(|end| prim.name().ends_with(end)) {
            let constants = samples(prim.params()[0]);
            fixings.extend(constants.iter().map(|&bits| Some((1, bits))));
            fixings.extend(constants.iter().step_by(6).map(|&bits| Some((0, bits))));
        }
        for fixed in fixings {
            let is_test = prim.result() == Type::Word;
            for cold_side in [None, Some(0), Some(1)].into_iter().take(if is_test { 3 } else { 1 })
            {
                let id = define(&mut program, |builder, params| {
                    apply(builder, prim, params, fixed, cold_side);
                });
                cases.push((prim, fixed, cold_side.is_some(), id));
            }
        }
    }
    let mut guest = Guest::new(&program);
    for (prim, fixed, branches, id) in cases {
        let types = prim.params();
        let choices = |at: usize| match fixed {
            Some((place, bits)) if place == at => vec![bits],
            _ => types.get(at).map_or(vec![0], |&ty| samples(ty)),
        };
        for (a, b) in
            choices(0).into_iter().flat_map(|a| choices(1).into_iter().map(move |b| (a, b)))
        {
            let actual = guest.call(id, a, b).expect("no primitive traps");
            let mut expected = prim.eval(&[a, b][..types.len()]);
            if branches {
                expected = (expected != 0).into();
            }
            let is_nan = |bits| prim.result() == Type::Float && f64::from_bits(bits).is_nan();
            let is_arbitrary = prim == Prim::UintDiv && b == 0;
            assert!(
                actual == expected || is_nan(actual) && is_nan(expected) || is_arbitrary,
                "{} of {a:#x}, {b:#x} with {fixed:?} gave {actual:#x}",
                prim.name()
            );
        }
    }
}

fn apply(
    builder: &mut Builder,
    prim: Prim,
    params: [Value; 2],
    fixed: Option<(usize, u64)>,
    cold_side: Option<usize>,
) {
    let operand = |(at, &ty): (usize, &Type)| match fixed {
        Some((place, bits)) if place == at => builder.constant(Const { ty, bits }),
        _ => builder.decode_bits(params[at], ty),
    };
    let args: Vec<Value> = prim.params().iter().enumerate().map(operand).collect();
    let result = builder.prim(prim, &args);
    let Some(cold_side) = cold_side else {
        let bits = builder.encode_bits(result);
        return builder.terminate(Terminator::Return(Some(bits)));
    };
    let sides = [(); 2].map(|()| builder.add_block(&[]));
    builder.function.blocks[sides[cold_side]].cold = true;
    builder.branch(result, sides[1], sides[0]);
    for (truth, side) in (0..).zip(sides) {
        builder.switch_to(side);
        let truth = builder.int(truth);
        builder.terminate(Terminator::Return(Some(truth)));
    }
}

/// Any graph at all, most of them irreducible. Each block has a parameter for the steps left.
fn random_graph(builder: &mut Builder, params: [Value; 2], rng: &mut Rng) {
    let exit = builder.add_block(&[Type::Int; 2]);
    let mut blocks = vec![builder.block()];
    blocks.extend(
        (0..rng.usize(1..16)).map(|_| builder.add_block(&vec![Type::Int; rng.usize(1..5)])),
    );
    let mut bodies = HashMap::new();
    for &block in &blocks {
        let body = builder.add_block(&[]);
        builder.function.blocks[body].cold = rng.u8(..5) == 0;
        builder.switch_to(block);
        builder.branch(params[0], body, exit);
        builder.switch_to(body);
        let mut anywhere = || Target::from(blocks[rng.usize(1..blocks.len())]);
        let (yes, no, stride) =
            (anywhere(), anywhere(), [1, 3, 1 << 40][block.as_u32() as usize % 3]);
        let cases = (-2..block.as_u32().into()).map(|case| (case * stride, anywhere())).collect();
        builder.terminate(match rng.u8(..5) {
            0 | 1 => Terminator::Jump(yes),
            2 | 3 => Terminator::Branch { condition: params[0], yes, no },
            _ => Terminator::Switch { value: params[0], cases, default: no },
        });
        bodies.insert(block, (body, stride));
    }

    // With the shape settled, a block can use the values of all that dominate it.
    let cfg = builder.function.cfg();
    let dominators = builder.function.dominators();
    let mut values: Vec<(Block, Value)> = Vec::new();
    for &block in cfg.order.iter().filter(|block| bodies.contains_key(block)) {
        let (body, stride) = bodies[&block];
        values.extend(builder.function.blocks[block].params.iter().map(|&param| (block, param)));
        let visible = values.iter().filter(|&&(home, _)| dominators.dominates(home, block));
        let mut visible: Vec<Value> = visible.map(|&(_, value)| value).collect();
        let pick = |rng: &mut Rng, values: &[Value]| values[rng.usize(..values.len())];
        builder.switch_to(block);
        for _ in 0..rng.usize(1..5) {
            let prim =
                rng.choice([Prim::IntAdd, Prim::IntSub, Prim::IntMul, Prim::IntXor]).unwrap();
            let value = builder.prim(prim, &[pick(rng, &visible), pick(rng, &visible)]);
            let value = builder.prim_with(Prim::IntAdd, value, rng.u64(..));
            visible.push(value);
            values.push((block, value));
        }
        let steps = builder.param(block, 0);
        let goes_on = builder.prim_with(Prim::IntNe, steps, 0);
        builder.branch(
            goes_on,
            body,
            Target::new(exit, &[pick(rng, &visible), visible[visible.len() - 1]]),
        );

        builder.switch_to(body);
        let steps = builder.prim_with(Prim::IntSub, steps, 1);
        let mut terminator = builder.function.blocks[body].terminator.clone();
        let choice = builder.prim_with(Prim::IntShr, pick(rng, &visible), 59);
        match &mut terminator {
            Terminator::Branch { condition, .. } => {
                *condition = builder.prim_with(Prim::IntLt, choice, 0)
            }
            Terminator::Switch { value, .. } => {
                *value = builder.prim_with(Prim::IntMul, choice, stride as u64)
            }
            _ => {}
        }
        for target in terminator.targets_mut() {
            let others = builder.function.blocks[target.block].params[1..].iter();
            target.args = [steps].into_iter().chain(others.map(|_| pick(rng, &visible))).collect();
        }
        builder.terminate(terminator);
    }
    builder.switch_to(exit);
    let result = builder.prim(Prim::IntSub, &[builder.param(exit, 0), builder.param(exit, 1)]);
    builder.terminate(Terminator::Return(Some(result)));
}

fn evaluate(function: &Function, args: [u64; 2]) -> u64 {
    let (mut block, mut args, mut values) = (function.entry, args.to_vec(), HashMap::new());
    let get = |values: &HashMap<Value, u64>, value| {
        function.as_const(value).map_or_else(|| values[&value], |constant| constant.bits)
    };
    loop {
        let data = &function.blocks[block];
        values.extend(data.params.iter().copied().zip(args));
        for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
            let Op::Prim(prim) = inst.op else { unreachable!() };
            let args: Vec<u64> = inst.args.iter().map(|&arg| get(&values, arg)).collect();
            values.insert(inst.result.unwrap(), prim.eval(&args));
        }
        let operand = data.terminator.operands().first().map_or(0, |&value| get(&values, value));
        let target = match &data.terminator {
            Terminator::Jump(target) => target,
            Terminator::Branch { yes, no, .. } => [no, yes][usize::from(operand != 0)],
            Terminator::Switch { cases, default, .. } => {
                cases.iter().find(|case| case.0 == operand as i64).map_or(default, |case| &case.1)
            }
            _ => return operand,
        };
        (block, args) = (target.block, target.args.iter().map(|&arg| get(&values, arg)).collect());
    }
}

#[test]
fn any_control_flow_keeps_its_meaning() {
    let (mut program, mut rng) = (Program::default(), Rng::with_seed(1));
    for _ in 0..300 {
        define(&mut program, |builder, params| random_graph(builder, params, &mut rng));
    }
    let mut guest = Guest::new(&program);
    for (id, function) in &program.functions {
        for steps in [1, 5, 20, 60] {
            let seed = rng.u64(..);
            let text = || text::Printer::new(&program).function(function);
            assert_eq!(
                guest.call(id, steps, seed),
                Some(evaluate(function, [steps, seed])),
                "{}",
                text()
            );
        }
    }
}

#[test]
fn a_failed_check_tells_the_host_where_and_why() {
    let mut program = Program::default();
    let (first, second) = (program.synthetic_origin("a"), program.synthetic_origin("b"));
    let id = define(&mut program, |builder, params| {
        for ((origin, fault), param) in
            [(first, Fault::BadSlice), (second, Fault::Unreachable)].into_iter().zip(params)
        {
            builder.origin = origin;
            let holds = builder.prim_with(Prim::IntLt, param, 5);
            builder.check(fault, holds);
        }
        builder.terminate(Terminator::Return(Some(params[0])));
    });
    let mut guest = Guest::new(&program);
    assert_eq!([(3, 4), (5, 5), (0, 5)].map(|(a, b)| guest.call(id, a, b)), [Some(3), None, None]);
    let report =
        |origin: Origin, fault| [Service::Fatal as u64, origin.as_u32().into(), fault as u64];
    assert_eq!(
        *guest.store.data(),
        [report(first, Fault::BadSlice), report(second, Fault::Unreachable)]
    );
}

#[test]
fn a_trace_links_to_the_program_and_to_its_own_functions() {
    let mut program = text::parse(
        "layout Ints [i64]
         object primes = Ints [2, 3, 5]
         fn double(n: int) -> int {
             twice = int_add n, n
             return twice
         }
         fn entry() -> int {
             prime = get_item Ints, @primes, 2
             tail_call bridge, prime
         }
         fn bridge(n: int) -> int {
             is_small = int_lt n, 6
             check assert, is_small
             result = call double, n
             return result
         }",
    )
    .unwrap();
    let functions: Vec<Function> = program.functions.values().cloned().collect();
    program.functions = functions[..1].iter().cloned().collect();
    program.exports.truncate(1);

    let Guest { mut store, instance } = Guest::new(&program);
    let module = compile(store.engine(), &emit::trace_module(&program, &functions[1..], 1).0);
    let imports =
        module.imports().map(|import| instance.get_export(&mut store, import.name()).unwrap());
    let imports: Vec<_> = imports.collect();
    let trace = Instance::new(&mut store, &module, &imports).unwrap();
    let entry = trace.get_typed_func::<(), u64>(&mut store, "entry").unwrap();
    assert_eq!(entry.call(&mut store, ()).unwrap(), 10);
}

#[test]
fn a_copy_of_any_length_may_overlap() {
    let program = text::parse(
        "layout Bytes [u8]
         fn shift(to: int, count: int) -> int {
             copy_items Bytes, @100, @100, 20, to, count
             return 0
         }",
    )
    .unwrap();
    let mut guest = Guest::new(&program);
    let memory = guest.instance.get_memory(&mut guest.store, "memory").unwrap();
    for (to, count) in (0..64).flat_map(|to| (0..140).map(move |count| (to, count))) {
        let mut expected: Vec<u8> = (0..=255).collect();
        memory.write(&mut guest.store, 0x108, &expected).unwrap();
        guest.call(FuncId::from_u32(0), to as u64, count as u64).unwrap();
        expected.copy_within(20..20 + count, to);
        assert_eq!(memory.data(&guest.store)[0x108..][..256], expected, "{count} to {to}");
    }
}

#[test]
fn vector_ops_agree_with_their_table() {
    const BYTES: [u8; 12] = [0, 0, 0, 1, 26, b'a', b'z', b'{', 0x7f, 0x80, 0x81, 0xff];
    let (mut program, mut rng) = (Program::default(), Rng::with_seed(1));
    let mut cases = Vec::new();
    for vector in Vector::ALL.iter().flat_map(|&vector| [vector; 40]) {
        let mut args = vec![0x100 + rng.u64(..16), 0x180 + rng.u64(..16)];
        args.truncate(if matches!(vector, Vector::Equal | Vector::Among | Vector::Wide) {
            1
        } else {
            2
        });
        args.resize_with(vector.arity(), || rng.choice(BYTES).unwrap().into());
        let id = define(&mut program, |builder, [first, _]| {
            let mut words: Vec<Value> = args.iter().map(|&it| builder.word(it as u32)).collect();
            words[0] = builder.prim(Prim::IntToWord, &[first]);
            let mut result = builder.word(0);
            if !vector.writes() {
                result = builder.value(Op::Vector(vector), &words, Type::Word);
            } else {
                builder.effect(Op::Vector(vector), &words);
            }
            let result = builder.prim(Prim::WordToInt, &[result]);
            builder.terminate(Terminator::Return(Some(result)));
        });
        cases.push((vector, args, id));
    }
    let mut guest = Guest::new(&program);
    let memory = guest.instance.get_memory(&mut guest.store, "memory").unwrap();
    for (vector, args, id) in cases {
        let rarity = rng.choice([1, 4, 50]).unwrap();
        let byte = |_| if rng.u8(..rarity) == 0 { rng.choice(BYTES).unwrap() } else { 0 };
        let mut expected: Vec<u8> = (0..0x200).map(byte).collect();
        memory.write(&mut guest.store, 0, &expected).unwrap();
        let result = guest.call(id, args[0], 0);
        assert_eq!(result, vector.eval(&mut expected, &args), "{vector:?} of {args:?}");
        assert_eq!(memory.data(&guest.store)[..0x200], expected, "{vector:?} of {args:?}");
    }
}

#[test]
fn odd_names_floats_and_data_give_a_valid_module() {
    let mut program = Program::default();
    let address = program.image.reserve(256);
    program.image.write_bytes(address, &(0..=255).collect::<Vec<u8>>());
    for value in [f64::NAN, -f64::from_bits(0x7ff0_0000_0000_0001), f64::MIN_POSITIVE / 3.0] {
        let id = define(&mut program, |builder, [address, _]| {
            let address = builder.prim(Prim::IntToWord, &[address]);
            let constant = builder.constant(Const { ty: Type::Float, bits: value.to_bits() });
            builder.store(Storage::F64, address, 8, constant);
            for storage in Storage::ALL {
                let loaded = builder.load(storage, address, 0);
                builder.store(storage, address, 16, loaded);
            }
            let pages = builder.value(Op::MemorySize, &[], Type::Word);
            let old = builder.value(Op::MemoryGrow, &[pages], Type::Word);
            builder.effect(Op::RawFill, &[address, old, pages]);
        });
        program.functions[id].name = format!("f<(\"é\", {id})>").into();
        program.function_pointer(id);
    }
    let module = emit::program_module(&program).0;
    Module::validate(&Engine::default(), &module).unwrap();
}

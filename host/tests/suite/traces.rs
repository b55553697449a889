//! The shapes of compiled loops: a right answer from a bad trace is a failure.

use std::fs;

use crate::common::{root, run_expecting_output};

const BF: &str = "bench/corpus/bf.py";
const VM: &str = "bench/corpus/vm.py";
const NBODY: &str = "bench/corpus/vm/nbody.vm";

struct Op {
    text: String,
    /// The line of the interpreter that it comes from.
    source: String,
}

impl Op {
    fn name(&self) -> &str {
        let operation = self.text.split_once(" = ").map_or(&*self.text, |(_, rest)| rest);
        operation.split(['(', ' ']).next().unwrap()
    }

    fn is_call(&self) -> bool {
        self.name().contains("call") || self.name() == "host"
    }
}

/// The peeled body of each loop that a run ends with.
fn loops(argv: &[&str]) -> Vec<Vec<Op>> {
    loops_with("background=0", argv)
}

fn loops_with(params: &str, argv: &[&str]) -> Vec<Vec<Op>> {
    let source = fs::read_to_string(root().join(argv[0])).unwrap();
    let lines: Vec<&str> = source.lines().collect();
    let op = |op: &serde_json::Value| {
        let line = op["position"]["line"].as_u64().filter(|_| op["position"]["file"] == argv[0]);
        let source = line.map_or("", |line| lines[line as usize - 1]).trim().to_owned();
        Op { text: op["text"].as_str().unwrap().to_owned(), source }
    };
    let events = run_expecting_output(&["--jit", params], "--jit-log", argv);
    let is_dropped =
        |trace| events.iter().any(|it| it["event"] == "dropped" && it["trace"] == trace);
    let kept = events.iter().filter(|it| it["kind"] == "loop" && !is_dropped(it["trace"].clone()));
    let bodies = kept.map(|event| {
        let mut ops: Vec<Op> = event["optimized"].as_array().unwrap().iter().map(op).collect();
        ops.split_off(ops.iter().rposition(|op| op.name() == "label").unwrap())
    });
    let bodies: Vec<_> = bodies.collect();
    assert!(!bodies.is_empty(), "no loop was compiled");
    bodies
}

#[track_caller]
fn assert_none(ops: &[Op], is_wrong: impl Fn(&Op) -> bool) {
    let wrong: Vec<_> = ops.iter().filter(|op| is_wrong(op)).map(|op| &op.text).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_inner_loop_of_bf_has_no_call_and_no_dispatch() {
    let dispatches = |op: &Op| op.source.contains("program.") || op.source.contains(" op == ");
    for workload in ["bench/corpus/bf/factorial.bf", "bench/corpus/bf/primes.bf"] {
        let loops = loops(&[BF, workload]);
        let innermost = &loops[0];
        assert!(innermost.iter().any(|op| op.name() == "set_item" && op.source.contains("tape")));
        assert_none(innermost, Op::is_call);
        loops.iter().for_each(|body| assert_none(body, dispatches));
    }
}

#[test]
fn an_integer_loop_keeps_all_its_values_out_of_the_heap() {
    let body = &loops(&[VM, "bench/corpus/vm/intloop.vm"])[0];
    assert!(body.iter().any(|op| op.name() == "int_xor"));
    let touches_the_heap = |op: &Op| {
        ["new", "get_", "set_", "force_"].iter().any(|start| op.name().starts_with(start))
    };
    assert_none(body, |op| op.is_call() || touches_the_heap(op));
}

#[test]
fn a_call_of_a_function_with_a_loop_leaves_the_callers_frame_as_it_is() {
    let loops = loops(&[VM, "bench/corpus/vm/strings.vm"]);
    assert!(loops.iter().flatten().any(|op| op.name() == "call_portal"));
    loops.iter().for_each(|body| assert_none(body, |op| op.text.contains("get_field Frame.top")));
}

#[test]
fn float_loops_call_nothing_but_sqrt() {
    let loops = loops_with("background=0,inline_threshold=0", &[VM, NBODY]);
    assert!(loops.iter().flatten().any(|op| op.text.contains("sqrt")));
    for body in &loops {
        assert_none(body, |op| op.is_call() && !op.text.contains("sqrt"));
    }
}

#[test]
fn a_long_function_is_called_until_its_calls_have_paid_for_inlining() {
    assert!(loops(&[VM, NBODY]).iter().flatten().any(|op| op.text.contains("sqrt")));
    let unpaid = loops_with("background=0,inline_threshold=1000000", &[VM, NBODY]);
    let ops = || unpaid.iter().flatten();
    assert!(ops().any(|op| op.name() == "call_portal"));
    // The short `drift` is inlined at once.
    assert!(ops().any(|op| op.name() == "float_mul"));
    assert!(!ops().any(|op| op.text.contains("sqrt")));
}

#[test]
fn a_short_inner_loop_is_compiled_alone_at_whichever_turn_it_gets_hot() {
    for threshold in 20..25 {
        let params = format!("background=0,threshold={threshold}");
        let body = &loops_with(&params, &["tests/programs/in_traces/short_inner_loop.py"])[0];
        assert!(body.iter().any(|op| op.name() == "int_mul"));
        assert_none(body, |op| op.name() == "int_xor");
    }
}

#[test]
fn hooks_and_operators_leave_no_call_and_no_allocation() {
    let body = &loops(&["tests/programs/in_traces/vectors_in_a_loop.py"])[0];
    let count = |name| body.iter().filter(|op| op.name() == name).count();
    assert_eq!((count("float_mul"), count("int_to_float")), (8, 1));
    assert_none(body, |op| {
        op.is_call() || op.name().starts_with("new") || op.name() == "set_field"
    });
}

#[test]
fn a_policy_keeps_the_jit_out_of_a_function() {
    let body = &loops(&["tests/command/policy.py"])[0];
    let calls: Vec<_> = body.iter().filter(|op| op.is_call()).map(|op| &op.text).collect();
    assert!(matches!(calls[..], [call] if call.contains("opaque")), "{calls:?}");
}

#[test]
fn raw_memory_is_loads_stores_and_arithmetic() {
    let body = &loops(&["tests/programs/in_traces/raw_memory_in_a_loop.py"])[0];
    assert_eq!(body.iter().filter(|op| op.name() == "set_item").count(), 3);
    assert_none(body, |op| op.is_call() || op.name().starts_with("new"));
}

#[test]
fn an_index_that_has_not_been_negative_is_guarded_and_not_wrapped() {
    let body = &loops(&["tests/programs/in_traces/indexes_of_either_sign.py"])[0];
    assert!(body.iter().any(|op| op.name() == "get_frozen_item"));
    assert_none(body, |op| op.name() == "select");
}

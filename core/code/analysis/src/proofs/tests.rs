use std::rc::Rc;

use kindling_ir::Program;
use kindling_ir::text::testing::{find, program};

use super::{ContainerOperation, FunctionRole, MutableState, Proofs, SourceFacts, Verdict};

/// The functions whose names start with `lib_` stand for the library.
const PROGRAM: &str = "
layout Box { fixed: i64, counter: i64, table: ref, log: ref }
layout Ints [i64]
fn make() -> ref {
    b = new Box
    set_field Box.fixed, b, 1
    table = new_array Ints, 4
    set_item Ints, table, 0, 1
    set_field Box.table, b, table
    log = new_array Ints, 4
    set_field Box.log, b, log
    return b
}
fn bump(b: ref) {
    n = get_field Box.counter, b
    set_field Box.counter, b, n
    return
}
fn count(b: ref) -> int {
    n = get_field Box.counter, b
    return n
}
fn look_up(b: ref) -> int {
    i = get_field Box.fixed, b
    table = get_field Box.table, b
    n = get_item Ints, table, i
    return n
}
fn forget(b: ref) {
    log = get_field Box.log, b
    call lib_clear, log
    return
}
fn now() -> int {
    n = call lib_time
    return n
}
fn spin(unused: int, n: int) {
    jump head(0)
head(i: int):
    again = int_lt i, n
    branch again, body, done
body:
    next = int_add i, 1
    jump head(next)
done:
    return
}
fn lib_clear(items: ref) {
    return
}
fn lib_time() -> int {
    n = host time
    return n
}";

fn proofs(program: &Program) -> Proofs<'_> {
    let mut facts = SourceFacts::default();
    for (id, _) in program.functions.iter().filter(|(_, it)| !it.name.starts_with("lib_")) {
        facts.functions[id] = FunctionRole::User;
    }
    let clear = ContainerOperation { writes: vec![0], ..ContainerOperation::default() };
    facts.functions[find(program, "lib_clear")] = FunctionRole::Container(Rc::new(clear));
    facts.user_fields.extend(program.fields.keys());
    Proofs::new(program, facts)
}

fn fields(program: &Program) -> [kindling_ir::FieldId; 4] {
    program.fields.keys().collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn a_field_is_settled_if_only_construction_writes_it() {
    let program = program(PROGRAM);
    let proofs = proofs(&program);
    assert_eq!(fields(&program).map(|field| proofs.is_settled(field)), [true, false, true, true]);
}

#[test]
fn a_container_is_frozen_unless_it_is_written_after_it_is_stored() {
    let program = program(PROGRAM);
    let (proofs, [_, _, table, log]) = (proofs(&program), fields(&program));
    assert!(proofs.is_frozen(table));
    assert!(!proofs.is_frozen(log) && proofs.is_private(log));
}

#[test]
fn a_verdict_names_what_makes_a_function_impure() {
    let program = program(PROGRAM);
    let (proofs, [_, counter, _, log]) = (proofs(&program), fields(&program));
    for (name, verdict) in [
        ("look_up", Verdict::Pure),
        ("make", Verdict::Unproved),
        ("count", Verdict::Reads(MutableState::Field(counter))),
        ("bump", Verdict::Writes(MutableState::Field(counter))),
        ("forget", Verdict::Writes(MutableState::Contents(log))),
        ("now", Verdict::Writes(MutableState::World(find(&program, "lib_time")))),
    ] {
        assert_eq!(proofs.purity(find(&program, name)), verdict, "{name}");
    }
}

#[test]
fn a_loop_is_bounded_by_the_parameters_that_its_test_uses() {
    let program = program(PROGRAM);
    assert_eq!(proofs(&program).loop_bounds(find(&program, "spin")), Some(vec![1]));
}

use kindling_ir::text::testing::{find, program};
use kindling_ir::{CallGraph, FieldId, LayoutId};

use crate::{Effects, ProgramEffects, Raises};

const PROGRAM: &str = "
layout Box { x: i64, version: i64 quasi }
layout Chars [u8]
layout Text { hash: u32 } [u8]
callees methods(ref) = write, fail
fn main() -> int {
    call even, null
    return 0
}
fn write(b: ref) {
    set_field Box.version, b, 1
    return
}
fn fail(b: ref) {
    raise b
}
fn fill() {
    b = new Box
    set_field Box.version, b, 1
    r = host math, 0, 1.0
    return
}
fn copy(a: ref, b: ref) {
    copy_items Chars, a, b, 0, 0, 1
    return
}
fn even(b: ref) {
    call odd, b
    try done, caught
done:
    return
caught(e: ref):
    return
}
fn odd(b: ref) {
    call even, b
    tail_call_indirect methods, 1w, b
}
fn sweep() raw collects {
    raw_store word 0, 8w, 0w
    return
}
fn reserve() raw {
    call sweep
    return
}";

fn effects_in(text: &str, name: &str) -> Effects {
    let program = program(text);
    ProgramEffects::of(&program).functions[find(&program, name)].clone()
}

fn effects(name: &str) -> Effects {
    effects_in(PROGRAM, name)
}

const VERSION: u32 = 1;

#[test]
fn a_cycle_shares_its_effects_but_a_handler_stops_a_raise() {
    for (name, raises) in [("even", Raises::OnExhaustion), ("odd", Raises::Anything)] {
        let effects = effects(name);
        assert!(effects.writes_field(FieldId::from_u32(VERSION)));
        assert!(effects.recursive && effects.invalidates && !effects.collects);
        assert_eq!(effects.raises, raises);
    }
    assert!(!effects("main").recursive);
}

#[test]
fn filling_a_new_object_and_pure_services_are_no_effects() {
    let only_allocates =
        Effects { raises: Raises::OnExhaustion, collects: true, ..Effects::default() };
    assert_eq!(effects("fill"), only_allocates);
}

#[test]
fn a_copy_reads_every_array_of_its_storage() {
    let (effects, text) = (effects("copy"), LayoutId::from_u32(3));
    assert!(effects.reads_items(text) && !effects.writes_items(text));
}

#[test]
fn raw_code_only_collects() {
    assert_eq!(effects("reserve"), Effects { collects: true, ..Effects::default() });
}

#[test]
fn the_graph_lists_what_the_roots_reach_with_callees_first() {
    let program = program(PROGRAM);
    let graph = CallGraph::new(&program);
    let names: Vec<&str> = graph.bottom_up().map(|id| &*program.functions[id].name).collect();
    assert_eq!(names, ["write", "fail", "odd", "even", "main"]);
    assert_eq!(graph.call_sites(find(&program, "even")), 2);
}

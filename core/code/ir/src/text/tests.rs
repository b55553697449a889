use super::testing::program;
use super::{Printer, parse};

const EVERYTHING: &str = r#"layout Point { x: i64 immutable, next: ref quasi virtualizable }
layout "Pixel (lit)" : Point { color: u8 } finalizer drop
layout Ints [i64]
driver loop greens(pc: int) reds(p: ref)
callees callees0(ref) traces = drop

fn drop(v0: ref) dont_inline oopspec str.hash {
    tail_call_indirect callees0, 1w, v0
}

fn f(v0: int, v1: ref) -> float elidable {
    jump block1(v0, v1)
block1(v2: int, v3: ref):
    merge_point loop, v2, v3
    v4 = get_field "Pixel (lit).color", v3
    v5 = raw_load word 8, v3
    check index, v5
    v6 = new_array Ints, v4
    try block2, block5(-1)
block2:
    switch v4, -1: block3, 7: block1(1, null), block4
block3:
    v7 = select v5, 1e300, -inf
    return v7
block4:
    unreachable
block5(v8: ref, v9: int) cold:
    v10 = host exit, v9
    raise v8
}
"#;

#[test]
fn a_printed_program_parses_back() {
    assert_eq!(Printer::new(&program(EVERYTHING)).program(), EVERYTHING);
}

#[test]
fn constant_objects_are_described() {
    let program = program(
        "layout str { hash: u32 } [u8]
         object greeting = str [104, 105, 10]
         fn f() -> ref {
             return @greeting
         }",
    );
    assert!(Printer::new(&program).program().contains("return @30000  ; 'hi\\n'"));
}

#[test]
fn a_graph_has_an_edge_for_each_target() {
    let program = program(EVERYTHING);
    let dot = Printer::new(&program).dot(program.functions.last().unwrap().1);
    assert_eq!(dot.lines().filter(|line| line.contains(" -> block")).count(), 6);
}

#[test]
fn errors_name_the_line() {
    let error = |text| parse(text).err().unwrap().to_string();
    assert_eq!(error("fn f() {\n frob\n}"), "line 2: `frob` is no op");
    assert_eq!(error("fn f() {\n jump b\n}"), "line 2: expected a block, found `b`");
    assert_eq!(error("\nlayout A { x }"), "line 2: expected `:`, found `}`");
    assert_eq!(error("fn f() {\n memory_size\n}"), "line 2: the last block has no terminator");
}

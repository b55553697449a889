use kindling_infer::infer;
use kindling_ir::{Function, Layout, Mutability, Op, Program, Terminator};
use kindling_load::testing::import;
use kindling_passes::Phase;

use crate::lower;

fn lowered(source: &str) -> Program {
    let (mut interpreter, module) = import(source);
    let entry =
        kindling_load::rpython::target::entry_point(&mut interpreter, &module, &[]).unwrap();
    let inferred = infer(&mut interpreter, entry, Default::default())
        .unwrap_or_else(|errors| panic!("{errors:#?}"));
    let program = lower(&mut interpreter, inferred).unwrap();
    kindling_ir::verify::program(&program).unwrap();
    program
}

fn function<'p>(program: &'p Program, name: &str) -> &'p Function {
    program.functions.values().find(|function| &*function.name == name).unwrap()
}

fn layout<'p>(program: &'p Program, name: &str) -> &'p Layout {
    program.layouts.values().find(|layout| &*layout.name == name).unwrap()
}

/// The names of a function's ops, in order.
fn ops(program: &Program, name: &str) -> String {
    let function = function(program, name);
    let insts =
        function.cfg().order.clone().into_iter().flat_map(|block| &function.blocks[block].insts);
    insts.map(|&inst| function.insts[inst].op.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_for_is_a_counter_even_inside_a_try() {
    let program = lowered(
        "
def total(text):
    n = 0
    try:
        for i, c in enumerate(text):
            for j in range(i):
                n += ord(c)
    except ValueError:
        pass
    return n
def main(argv):
    return total(argv[0])",
    );
    let expected = "length int_lt get_frozen_item int_add int_add int_lt int_add int_add";
    assert_eq!(ops(&program, "total"), expected);
    let mut ends = function(&program, "total").blocks.values().map(|block| &block.terminator);
    assert!(!ends.any(|end| matches!(end, Terminator::Try { .. })));
}

#[test]
fn checks_stand_only_where_the_types_leave_a_doubt() {
    let program = lowered(
        "
def signed(items, i): return items[i]
def counted(items, i): return items[i]
def maybe(text): return len(text) + len(text)
def main(argv):
    items = [1, len(argv)]
    items[0] = signed(items, 1 - len(argv)) + counted(items, len(argv))
    return maybe(argv[0] if argv else None)",
    );
    assert_eq!(ops(&program, "signed"), "length int_lt int_add select uint_lt check get_item");
    assert_eq!(ops(&program, "counted"), "length uint_lt check get_item");
    assert_eq!(ops(&program, "maybe"), "ref_ne check length length int_add");
}

const SHAPES: &str = "
class Shape(object):
    _immutable_fields_ = ['size', 'cache?', 'corners[*]']
    def __init__(self, size):
        self.size = size
        self.cache = str(size)
        self.corners = [size]
        self.is_big = size > 9
        self.always = 7
    def area(self): return 0
    def half(self): return self.size // 2
class Square(Shape):
    sides = 4
    def area(self): return self.size * self.size
class Cube(Square):
    sides = 6
def area(shape): return shape.area()
def half(shape): return shape.half()
def sides(square): return square.sides
def is_square(shape): return isinstance(shape, Square)
def is_cube(shape): return isinstance(shape, Cube)
def main(argv):
    for shape in [Shape(len(argv)), Square(2), Cube(3)]:
        print area(shape), half(shape), is_square(shape), is_cube(shape)
    return sides(Square(1)) + sides(Cube(1))";

#[test]
fn dispatch_is_by_table_only_where_classes_differ() {
    let program = lowered(SHAPES);
    assert_eq!(ops(&program, "area"), "class_of word_shl load_constant call_indirect");
    assert_eq!(ops(&program, "half"), "call");
    assert_eq!(ops(&program, "sides"), "class_of word_shl load_constant");
    assert_eq!(ops(&program, "is_square"), "class_of word_sub word_le");
    assert_eq!(ops(&program, "is_cube"), "class_of word_eq");
    assert!(program.functions.values().all(|function| !function.name.contains("adapter")));
}

#[test]
fn fields_are_packed_and_marked() {
    let program = lowered(SHAPES);
    let fields = layout(&program, "Shape").fields.iter().map(|&field| &program.fields[field]);
    let fields: Vec<_> = fields
        .map(|field| (&*field.name, field.offset, field.mutability, field.frozen_items))
        .collect();
    let expected = [
        ("size", 8, Mutability::Immutable, false),
        ("cache", 4, Mutability::QuasiImmutable, false),
        ("corners", 16, Mutability::Immutable, true),
        ("is_big", 20, Mutability::Mutable, false),
    ];
    assert_eq!(fields, expected);
}

#[test]
fn a_merge_point_has_the_drivers_order_and_keeps_constants() {
    let program = lowered(
        "
from rpython.rlib import jit
driver = jit.JitDriver(greens=['code', 'limit'], reds=['nothing', 'total', 'frame'], virtualizables=['frame'])
class Frame(object):
    _virtualizable_ = ['top']
def run(code, limit, frame, nothing):
    total = 0.0
    while frame.top < limit:
        driver.jit_merge_point(total=total, frame=frame, limit=limit, code=code, nothing=nothing)
        frame.top += len(code)
def main(argv):
    frame = Frame()
    frame.top = 0
    run(argv[0], 9, frame, None)",
    );
    let driver = program.drivers.values().next().unwrap();
    let names: Vec<_> = driver.greens.iter().chain(&driver.reds).map(|(name, _)| &**name).collect();
    assert_eq!(names, ["code", "limit", "total", "frame"]);
    assert_eq!(driver.virtualizable.map(|(red, _)| red), Some(1));
    let insts = function(&program, "run").insts.values();
    assert_eq!(insts.filter(|inst| matches!(inst.op, Op::ForceVirtualizable(_))).count(), 3);
}

#[test]
fn equal_prebuilt_strings_are_one_object() {
    let program = lowered(
        "WORDS = ['shared-' + end for end in ['text', 'text']]\ndef main(argv):\n print WORDS[len(argv)], 'shared-text'",
    );
    assert_eq!(program.image.bytes.windows(11).filter(|&bytes| bytes == b"shared-text").count(), 1);
}

/// The sorted ops of a function with the statements in a loop, after all passes.
fn optimized(statements: &str) -> Vec<String> {
    let vector = include_str!("../../infer/src/tests/vector.py");
    let mut program = lowered(&format!(
        "{vector}
def f(n, a):
    total = 0.0
    for i in range(n):
        v = V(total, a)
        {statements}
    return total
f._dont_inline_ = True
def main(argv):
    print f(len(argv), len(argv) * 0.5)"
    ));
    kindling_passes::run(&mut program, Phase::Shared, &mut ());
    kindling_passes::run(&mut program, Phase::Program, &mut ());
    let mut names: Vec<_> = ops(&program, "f").split(' ').map(str::to_owned).collect();
    names.sort();
    names
}

#[test]
fn after_inlining_overloaded_operators_are_the_arithmetic_that_one_would_write() {
    for (sugared, plain) in [
        (
            "u = v.yx * i + v; total = u.x * u.y",
            "k = float(i); total = (a * k + total) * (total * k + a)",
        ),
        ("v.yx = -v; total = v.x / v.y", "total = -a / -total"),
        ("v *= v; total = v.size", "total = total * total + a * a"),
    ] {
        assert_eq!(optimized(sugared), optimized(plain), "{sugared}");
    }
}

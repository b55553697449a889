use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::*;

const PRELUDE: &str = "\
from rpython.rlib.objectmodel import we_are_translated
from rpython.rlib.rarithmetic import ovfcheck, r_uint
from rpython.rlib.unroll import unrolling_iterable
";

/// The functions of a module whose names start with `f`.
fn load(source: &str) -> (Interpreter, Vec<Value>) {
    let (vm, module) = kindling_load::testing::import(&format!("{PRELUDE}{source}"));
    let globals = module.dict.named_items().into_iter();
    let functions = globals
        .filter(|(name, value)| name.starts_with('f') && matches!(value, Value::Function(_)));
    (vm, functions.map(|(_, function)| function).collect())
}

/// Also checks that each block is closed, and that each edge fits its target.
fn build_checked(vm: &mut Interpreter, function: &Value) -> Graph {
    let mut graph = build(vm, function, &[], &<_>::default());
    let mut all = FxHashSet::default();
    for block in graph.blocks.keys() {
        let own: FxHashSet<Var> = graph.blocks[block].definitions().collect();
        assert!(own.iter().all(|&var| all.insert(var)), "{block} defines a variable again");
        graph.blocks[block].for_each_use(|var| assert!(own.contains(var), "{block} borrows {var}"));
        for edge in graph.blocks[block].exit.edges() {
            assert_ne!(edge.block, Graph::ENTRY);
            assert_eq!(edge.args.len(), graph.blocks[edge.block].params.len());
        }
    }
    graph
}

fn graphs(source: &str) -> String {
    let (mut vm, functions) = load(source);
    functions
        .iter()
        .map(|function| build_checked(&mut vm, function).to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn constants_fold() {
    let text = graphs(
        "
class Frozen(object):
    size = 3
    def _freeze_(self): return True
class Mutable(object):
    size = 3
FROZEN, MUTABLE, COUNTS, NAMES = Frozen(), Mutable(), [0], ['size']
def f_attributes():
    import math
    return FROZEN.size * Mutable.size, MUTABLE.size, math.pi > 3
def f_dead_branch(x):
    if not we_are_translated() or len('ab'.upper()) != 2:
        return undefined
    return x
def f_mutable_containers(x):
    COUNTS[0] += 1
    if COUNTS:
        return getattr(x, 'max_' + NAMES[0])
def f_left_for_run_time():
    return 1 // 0, 9223372036854775807 + 1, 'a' * 10 ** 9
def make(n):
    return lambda x: x + n
f_closure = make(2)
",
    );
    insta::assert_snapshot!(text);
}

#[test]
fn conditions_are_control_flow() {
    let text = graphs(
        "
def f_narrowing(x, y):
    if x is not None and not isinstance(y, (int, str)):
        return x.a
    assert y
def f_values(a, b):
    return (a is None or b) and a < b < 3
def f_membership(c):
    return 1 if c not in ('a', 'b') else c in 'xy'
def f_flag(items):
    for item in items:
        found = True
        break
    else:
        found = False
    if not found:
        return 0
    return item
def f_unused_variables_never_meet(a):
    if a: x = 1
    else: x = 'one'
    return a
",
    );
    insta::assert_snapshot!(text);
}

#[test]
fn loops() {
    let text = graphs(
        "
FIELDS = unrolling_iterable(enumerate(['a', 'b']))
def f_while(n):
    total, step = 0, 2
    while n:
        if n == 5: break
        total += step
        n -= 1
    else:
        return -1
    return total
def f_comprehension(pairs):
    return [a for a, b in pairs if b]
def f_unrolled(x, n):
    for i, name in FIELDS:
        if n != i: continue
        setattr(x, name, i)
        break
    else:
        x.other()
def f_forever():
    while True: pass
",
    );
    insta::assert_snapshot!(text);
}

#[test]
fn exceptions() {
    let text = graphs(
        "
def f_except(a, i):
    try:
        return ovfcheck(a[i] + 1)
    except (LookupError, OverflowError):
        raise
def f_finally(a):
    try:
        if a[0]: return 1
    finally:
        a()
def f_with(manager):
    with manager as x:
        raise ValueError, 'no'
def f_optional_import():
    try:
        import missing
    except ImportError:
        return 0
",
    );
    insta::assert_snapshot!(text);
}

#[test]
fn calls_and_text() {
    let text = graphs(
        "
import sys
class A(object):
    def m(self, x): pass
class B(A):
    def m(self, x): return super().m(x=x)
f_super = B.m.im_func
def f_arguments(g, (a, b), *rest):
    return g(a, *(1, 2)), g(k=b, *rest)
def f_print(x):
    print True, x,
    print >>sys.stderr, x, '%'
    print(x, 1, sep='-', end='')
    sys.stdout.write(x)
    sys.stdout.flush()
def f_fields(x, w):
    return f'{x}% {x!r} {x:05d} {x:*^{w}.2f}'
",
    );
    insta::assert_snapshot!(text);
}

#[test]
fn a_generator_is_a_class_with_a_state_machine() {
    let (mut vm, functions) =
        load("def f(items, unused):\n  for item in items:\n    yield item\n  yield 0");
    let constructor = build_checked(&mut vm, &functions[0]);
    let class = constructor.blocks[Graph::ENTRY].insts[0].args[0].as_const().unwrap();
    let next = class.as_class().unwrap().lookup("next").unwrap();
    let text = format!("{constructor}\n{}", build_checked(&mut vm, &next));
    insta::assert_snapshot!(text);
}

#[test]
fn known_arguments_fold() {
    let (mut vm, functions) = load("def f(x, name):\n  return getattr(x, 'op_' + name)");
    let graph = build(&mut vm, &functions[0], &[None, Some(Value::str("add"))], &<_>::default());
    assert_eq!(graph.params().len(), 2);
    assert_eq!(graph.blocks[Graph::ENTRY].insts[0].op, Op::GetAttr("op_add".into()));
}

#[test]
fn refusals() {
    let bodies = [
        "G += 1",
        "global G\n  G = 1",
        "C.count = 1",
        "return lambda: a",
        "class D: pass",
        "return sum(b for b in a)",
        "return {a}",
        "return a(**a)",
        "return a[::-1]",
        "exec a",
        "raise",
        "return ovfcheck(a)",
        "return f'{a:,}'",
        "print >>a, 1",
        "return lenn(a)",
        "return C.cont",
        "try: a()\n  except AssertionError: pass",
        "for i in MANY:\n    for j in MANY: pass",
    ];
    let mut source =
        "G = 0\nMANY = unrolling_iterable(range(1000))\nclass C: count = 0\n".to_owned();
    bodies
        .iter()
        .enumerate()
        .for_each(|(index, body)| _ = writeln!(source, "def f{index}(a):\n  {body}"));
    let (mut vm, functions) = load(&source);
    let mut text = String::new();
    for (function, body) in functions.iter().zip(bodies) {
        let graph = build_checked(&mut vm, function);
        let error = graph.blocks.values().find_map(|block| match &block.exit {
            Exit::Refuse(error) => Some(error),
            _ => None,
        });
        let error = error.unwrap_or_else(|| panic!("{graph}"));
        let bytes = &vm.sources.file(error.span.file).unwrap().bytes;
        let marked = bytes[error.span.start as usize..error.span.end as usize].escape_ascii();
        _ = writeln!(
            text,
            "{body:?}\n  at `{marked}`: {}\n  help: {}",
            error.message,
            error.help.as_deref().unwrap_or("-")
        );
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_long_dispatch_takes_two_blocks_a_branch() {
    let branches: String =
        (0..2000).map(|case| format!("  elif op == {case}: x = x + {case}\n")).collect();
    let (mut vm, functions) =
        load(&format!("def f(op, x):\n  if x: pass\n{branches}  return x{}", " + x".repeat(5000)));
    assert_eq!(build_checked(&mut vm, &functions[0]).blocks.len(), 4002);
}

/// The functions that `value` is or holds, if they are written in the file of `module`.
fn own_functions(value: &Value, module: &kindling_load::Module) -> Vec<Value> {
    match value {
        Value::Function(function) if function.globals.id == module.dict.id => vec![value.clone()],
        Value::Class(class) => {
            let methods =
                class.dict.values().into_iter().filter(|value| value.as_class().is_none());
            methods.flat_map(|method| own_functions(&method, module)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_function_of_the_corpus_gives_a_closed_graph() {
    let mut count = 0;
    for folder in ["tests/corpus/lang", "tests/corpus/jit", "bench/corpus"] {
        for source in kindling_system::testing::python_files(folder) {
            let (mut vm, module) =
                kindling_load::testing::import(&String::from_utf8_lossy(&source));
            for function in
                module.dict.values().iter().flat_map(|value| own_functions(value, &module))
            {
                build_checked(&mut vm, &function);
                count += 1;
            }
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn the_deepest_nesting_builds() {
    let depth = kindling_syntax::MAX_NESTING as usize - 10;
    let indented = |line: &str| {
        (1..=depth).map(|level| " ".repeat(level) + line).collect::<String>()
            + &" ".repeat(depth + 1)
            + "a()"
    };
    let bodies = [
        indented("for a in a:\n"),
        indented("with a:\n"),
        format!(" return {}a", "not ".repeat(depth)),
    ];
    for body in bodies {
        let (mut vm, functions) = load(&format!("def f(a):\n{body}"));
        assert!(build_checked(&mut vm, &functions[0]).vars.len() > depth);
    }
}

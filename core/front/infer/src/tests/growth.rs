//! The work of inference grows in step with the program. `npm run bench:growth` measures its time.

use super::{errors, inferred, signatures};
use crate::typed::Action;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn table(name: &str, count: usize, item: impl Fn(usize) -> String) -> String {
    format!("{name} = [\n{}]\n", lines(count, |n| item(n) + ","))
}

/// A `main` that runs each statement in a function of its own.
fn main_with(count: usize, statement: impl Fn(usize) -> String) -> String {
    let functions = lines(count, |n| format!("def use{n}(x):\n {}\n return x", statement(n)));
    format!(
        "{functions}def main(argv):\n x = len(argv)\n{}",
        lines(count, |n| format!(" use{n}(x)"))
    )
}

fn functions(size: usize) -> String {
    lines(size, |n| format!("def f{n}(x): return x + {n}"))
}

fn class_table(size: usize) -> String {
    let class = |n| {
        format!(
            "class C{n}(Base):\n weight = {n}\n def get(self, x): return x + {n}\n __add__ = get"
        )
    };
    format!(
        "class Base(object): pass\n{}{}",
        lines(size, class),
        table("ALL", size, |n| format!("C{n}()"))
    )
}

/// The visits of blocks, the members of all sets, and the cases of all dispatches.
fn work(source: &str) -> [usize; 3] {
    let inferred = inferred(source);
    let own = inferred.bodies.values().flat_map(|body| &body.blocks).map(|block| &block.path);
    let shared = inferred.bodies.dispatches.values().filter_map(|it| Some(&it.typed.as_ref()?.1));
    let mut cases = 0;
    for path in own.chain(shared) {
        path.visit(&mut |steps, _| {
            for step in steps {
                if let Action::Dispatch(own) = &step.action {
                    cases += own.len();
                }
            }
        });
    }
    [inferred.visits, inferred.types.sets.total_size(), cases]
}

/// What every program costs is taken out, by comparing the growth over two doublings.
#[track_caller]
fn assert_linear(program: impl Fn(usize) -> String) {
    let [small, middle, large] = [80, 160, 320].map(|size| work(&program(size)));
    for (at, what) in ["visits of blocks", "members of sets", "cases"].into_iter().enumerate() {
        let (first, second) = (middle[at] - small[at], large[at] - middle[at]);
        assert!(second <= first * 9 / 4, "{what}: {} {} {}", small[at], middle[at], large[at]);
    }
}

#[test]
fn many_calls_of_a_table_of_functions_are_linear() {
    assert_linear(|size| {
        let calls = main_with(size, |_| "x = TABLE[x](x)".into());
        functions(size) + &table("TABLE", size, |n| format!("f{n}")) + &calls
    });
}

#[test]
fn functions_that_are_registered_at_run_time_are_linear() {
    assert_linear(|size| {
        functions(size)
            + "TABLE = []\n"
            + &main_with(size, |n| format!("TABLE.append(f{n}); TABLE[x](x)"))
    });
}

#[test]
fn functions_that_turn_up_one_by_one_are_linear() {
    assert_linear(|size| {
        let step = |n| format!("def f{n}(x):\n NEXT[0] = f{}\n NEXT[0](x)", (n + 1) % size);
        lines(size, step) + "NEXT = [f0]\ndef main(argv):\n NEXT[0](1)"
    });
}

#[test]
fn a_table_that_meets_another_function_at_each_call_is_linear() {
    assert_linear(|size| {
        let calls = main_with(size, |n| format!("x = (TABLE[x] if x else f{})(x)", size + n));
        functions(2 * size) + &table("TABLE", size, |n| format!("f{n}")) + &calls
    });
}

#[test]
fn calls_of_specialized_functions_are_linear() {
    assert_linear(|size| {
        let calls = main_with(size, |n| format!("TABLE[x]({})", ["x", "0.5"][n % 2]));
        let specialize = "for f in TABLE: f._annspecialcase_ = 'specialize:argtype(0)'\n";
        functions(size) + &table("TABLE", size, |n| format!("f{n}")) + specialize + &calls
    });
}

#[test]
fn uses_of_many_classes_are_linear() {
    let uses = [
        "ALL[x].get(ALL[x].weight)",
        "type(ALL[x]).weight",
        "ALL[x] + x",
        "type(ALL[x])().get(x)",
        "isinstance(ALL[0], type(ALL[x]))",
        "issubclass(type(ALL[x]), C1) or type(ALL[x]) is C2",
    ];
    assert_linear(|size| class_table(size) + &main_with(size, |n| uses[n % uses.len()].into()));
}

#[test]
fn raising_one_of_many_exception_classes_is_linear() {
    assert_linear(|size| {
        let raises = main_with(size, |_| "if x: raise ERRORS[x]('no')".into());
        lines(size, |n| format!("class E{n}(Exception): pass"))
            + &table("ERRORS", size, |n| format!("E{n}"))
            + &raises
    });
}

#[test]
fn classes_that_turn_up_one_by_one_are_linear() {
    assert_linear(|size| {
        let class = |n| {
            let uses = "if other and isinstance(other, Base): other.kind = type(other)";
            format!(
                "class C{n}(Base):\n def next(self, other):\n  {uses}\n  return C{}()",
                (n + 1) % size
            )
        };
        let main = "def main(argv):\n it = C0()\n while argv: it = it.next(it)";
        format!("class Base(object): pass\n{}{main}", lines(size, class))
    });
}

#[test]
fn uses_of_many_frozen_objects_are_linear() {
    const FROZEN: &str = "
class Frozen(object):
    def __init__(self, weight): self.weight = weight
    def _freeze_(self): return True
    def get(self, x): return x + self.weight
def double(frozen): return 2 * frozen.weight
double._annspecialcase_ = 'specialize:memo'
";
    let uses =
        ["ALL[x].get(x)", "double(ALL[x])", "hasattr(ALL[x], 'get')", "isinstance(ALL[x], Frozen)"];
    assert_linear(|size| {
        let all = table("ALL", size, |n| format!("Frozen({n})"));
        format!("{FROZEN}{all}{}", main_with(size, |n| uses[n % uses.len()].into()))
    });
}

#[test]
fn a_prebuilt_table_is_not_widened_by_what_it_meets() {
    let source = functions(100)
        + &table("TABLE", 100, |n| format!("f{n}"))
        + "def other(x): return x\ndef half(x): return TABLE[x](0.5)\n"
        + "def main(argv):\n half(len(argv))\n (TABLE[len(argv)] if argv else other)(1)";
    assert_eq!(signatures(&source, "other"), ["other -> int = 1"]);
}

#[test]
fn a_family_that_would_make_an_int_a_float_is_kept_apart() {
    let source = functions(100)
        + "TABLE = []\ndef other(x): return x\n"
        + &main_with(100, |n| format!("TABLE.append(f{n})"))
        + " TABLE[x](0.5)\n other(1)\n print (TABLE[x] if argv else other) is other";
    assert_eq!(signatures(&source, "other"), ["other -> int = 1"]);
}

#[test]
fn a_family_that_would_cause_an_error_is_kept_apart() {
    let source = functions(100)
        + "TABLE = []\ndef pair(x, y): return x + y\n"
        + &main_with(100, |n| format!("TABLE.append(f{n})"))
        + " TABLE[x](x)\n print (TABLE[x] if argv else pair) is pair";
    assert!(!inferred(&source).types.sets.has_families());
    let found = errors(&(source + "\n TABLE.append(pair)"));
    assert!(matches!(&found[..], [error] if error.contains("lacks the argument `y`")), "{found:?}");
}

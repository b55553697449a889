//! Attribute hooks and operators: the source, and then what it becomes.

use super::{attempt, errors, inferred};

const VECTOR: &str = include_str!("vector.py");

/// The line on which the statements of [`program`] start.
const FIRST_LINE: usize = 31;

fn program(statements: &str) -> String {
    let main = "def main(argv):\n return int(f(len(argv), len(argv) * 0.5))";
    format!("{VECTOR}def f(n, a):\n v = V(a, a + 1)\n {statements}\n return 0\n{main}")
}

#[track_caller]
fn assert_calls(statements: &str, expected: &[&str]) {
    let (inferred, _interpreter) = attempt(&program(statements));
    let text = inferred.unwrap().dump(Some("f"), false, true);
    let calls: Vec<_> =
        text.lines().filter_map(|line| line.trim().strip_prefix("-> call ")).collect();
    assert_eq!(calls, expected, "{text}");
}

#[test]
fn each_assignment_and_a_name_that_the_class_lacks_go_to_a_hook() {
    assert_calls("v.x = v.y + v.limit + v.size", &["V.__setattr__<V,'x',float>(V, 'x', float)"]);
    assert_calls(
        "v.xy = getattr(v, 'yx')",
        &["V.__getattr__<V,'yx'>(V, 'yx')", "V.__setattr__<V,'xy',V>(V, 'xy', V)"],
    );
    assert_calls(
        "[v, W(a, a)][n].yx",
        &["V.__getattr__<V,'yx'>(V, 'yx')", "W.__getattr__<W,'yx'>(W, 'yx')"],
    );
}

#[test]
fn an_operator_calls_the_first_method_that_answers() {
    assert_calls("v * v; a * v", &["V.__mul__<V>(V, V)", "V.__mul__<float>(V, float)"]);
    assert_calls("-v; a > v", &["V.__neg__(V)", "V.__lt__<float>(V, float)"]);
    assert_calls("v * M()", &["V.__mul__<M>(V, M)", "M.__rmul__<V>(M, V)"]);
    assert_calls("u = [v, W(a, a)][n]; u += v", &["V.__add__<V>(V, V)", "W.__iadd__<V>(W, V)"]);
}

#[test]
fn each_kind_of_number_has_its_own_copy() {
    assert_calls("v < n; v < a", &["V.__lt__<int>(V, int)", "V.__lt__<float>(V, float)"]);
}

#[test]
fn an_int_that_is_declined_is_offered_as_a_float() {
    assert_calls("v * n", &["V.__mul__<int>(V, int)"]);
    let [int, float] = ["M.__div__<int>(M, int)", "M.__div__<float>(M, float)"];
    assert_calls("M() / n; M() / a", &[int, float, float]);
    assert_calls("M() / a; M() / n", &[float, int, float]);
}

#[test]
fn what_no_method_takes_is_an_error_at_its_use() {
    for (statement, message) in [
        ("v.xyz", "`V` has no attribute `xyz`"),
        ("v - v", "`-` can't take an instance of `V` and an instance of `V`"),
        ("v * 'text'", "`*` can't take an instance of `V` and a str"),
        ("v.limit = 1", "`V` has no attribute `limit`"),
    ] {
        let found = errors(&program(statement));
        let start = format!("{FIRST_LINE}: {message}");
        assert!(matches!(&found[..], [error] if error.starts_with(&start)), "{found:?}");
    }
}

#[test]
fn an_error_inside_a_hook_points_at_the_use_too() {
    let found = errors(&program("v.zx = v"));
    assert_eq!(found, [format!("11: `V` has no attribute `z` [2, {FIRST_LINE}]")]);
}

#[test]
fn not_implemented_must_follow_from_the_types() {
    let found = errors(&program("v * (v if n else None)"));
    assert!(found[0].contains("can't return both") && found[0].contains("`NotImplemented`"));
}

#[test]
fn a_program_that_needs_no_hook_calls_none() {
    let source = "
class Base(object):
    _attrs_ = ['size']
    def __getattr__(self, name): return sorted({name})
    def __setattr__(self, name, value): self.__dict__.update({name: value})
class Named(Base):
    name = 'late'
def late(): return Named()
def main(argv):
    item = Base()
    item.size = 1
    for _ in argv:
        print item.name if item.size > 1 else ''
        named = late()
        named.size = named.undeclared = 2
        item = named";
    let inferred = inferred(source);
    assert!(inferred.bodies.values().all(|body| !body.is_hook));
    assert!(inferred.warnings[0].message.contains("calls no `__getattr__` or `__setattr__`"));
}

#[test]
fn a_hook_that_takes_no_field_still_serves_other_names() {
    let source = program("v.yx = v").replace("if len(name) == 1:", "if False:");
    let (inferred, _interpreter) = attempt(&source);
    let inferred = inferred.unwrap();
    assert!(inferred.dump(Some("f"), false, true).contains("V.__setattr__<V,'yx',V>"));
    assert!(inferred.warnings[0].message.contains("calls no `__getattr__` or `__setattr__`"));
}

#[test]
fn a_name_that_is_a_property_in_only_some_classes_is_no_field_of_the_others() {
    let source = "
class Base(object): pass
class Sub(Base):
    size = property(None, lambda self, size: None)
def main(argv):
    [Base(), Sub()][len(argv)].size = 1";
    assert!(errors(source)[0].contains("`size` is both a method of `Sub` and an attribute"));
}

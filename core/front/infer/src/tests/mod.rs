mod growth;
mod library;
mod rewriting;

use kindling_load::testing::import;
use kindling_source::Diagnostic;

use crate::{Inferred, infer};

fn attempt(source: &str) -> (Result<Inferred, Vec<Diagnostic>>, kindling_load::Interpreter) {
    let (mut interpreter, module) = import(source);
    let entry =
        kindling_load::rpython::target::entry_point(&mut interpreter, &module, &[]).unwrap();
    (infer(&mut interpreter, entry, Default::default()), interpreter)
}

fn inferred(source: &str) -> Inferred {
    attempt(source).0.unwrap_or_else(|errors| panic!("{errors:#?}"))
}

/// The first line of each copy of a function, which has its result.
fn signatures(source: &str, function: &str) -> Vec<String> {
    let (inferred, _interpreter) = attempt(source);
    let text = inferred.unwrap().dump(Some(function), false, true);
    let mut lines: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("function ")).map(String::from).collect();
    lines.sort();
    lines
}

/// Each error as its line and its message, then the lines of its labels.
fn errors(source: &str) -> Vec<String> {
    let (result, interpreter) = attempt(source);
    let line = |span| interpreter.sources.position(span).unwrap().line;
    let summary = |error: &Diagnostic| {
        let labels: Vec<_> = error.labels.iter().map(|label| line(label.span)).collect();
        format!("{}: {} {labels:?}", line(error.span), error.message)
    };
    result.err().expect("the program is refused").iter().map(summary).collect()
}

#[test]
fn a_result_is_the_least_type_above_all_that_is_returned() {
    for (first, second, result) in [
        ("1", "1", "int = 1"),
        ("1", "len(argv)", "int >= 0"),
        ("True", "-1", "int"),
        ("1", "0.5", "float"),
        ("'a'", "'b'", "char"),
        ("'a'", "None", "str or None"),
        ("(1, 'a')", "(2.0, 'bc')", "(float,str)"),
        ("[]", "[1]", "array[int]"),
        ("KeyError()", "IndexError()", "LookupError"),
    ] {
        let source = format!(
            "def f(argv):\n if argv: return {first}\n return {second}\ndef main(argv):\n f(argv)"
        );
        assert_eq!(signatures(&source, "f"), [format!("f -> {result}")]);
    }
}

#[test]
fn the_order_of_calls_does_not_change_the_types() {
    let calls = ["keep(A())", "keep(B())", "keep(None)", "BOX.items.append(keep(B()))"];
    let dump = |order: [usize; 4]| {
        let body = order.map(|index| calls[index]).join("\n ");
        let source = format!(
            "class A(object): pass\nclass B(A): pass\nclass Box(object): pass\nBOX = Box()\nBOX.items = []\n\
             def keep(x):\n BOX.last = x\n return x\ndef read(): return BOX.last, BOX.items\n\
             def main(argv):\n {body}\n read()"
        );
        [signatures(&source, "keep"), signatures(&source, "read")].concat()
    };
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [2, 3, 0, 1]] {
        assert_eq!(dump(order), ["keep -> A or None", "read -> (A,list[A])"]);
    }
}

#[test]
fn each_specialized_copy_types_only_its_own_branch() {
    let source = "
from rpython.rlib.objectmodel import specialize
@specialize.argtype(0)
def twice(x):
    if isinstance(x, str): return x.upper() + x
    return x * 2
def main(argv):
    twice(argv[0]); twice(-len(argv)); twice(3)";
    assert_eq!(signatures(source, "twice"), ["twice<int> -> int", "twice<str> -> str"]);
}

#[test]
fn lists_that_are_stored_alike_share_their_functions() {
    let source = "def main(argv):\n a = []; b = [2]; c = []\n a.insert(0, 1); b.insert(0, -1); c.insert(0, 'x')";
    let copies = signatures(source, "lists.insert");
    assert_eq!(
        copies,
        ["lists.insert<list[char],int,char> -> None", "lists.insert<list[int],int,int> -> None"]
    );
}

#[test]
fn only_attributes_that_may_be_unassigned_are_checked() {
    let source = "
class Base(object):
    def __init__(self, text):
        self.inherited = text
class A(Base):
    def __init__(self, text):
        Base.__init__(self, text)
        if text:
            self.both = text
            self.sometimes = text
        else:
            self.both = 'none'
        self.helper(text)
        KEPT.append(self)
        self.late = text
    def helper(self, text):
        for c in text: pass
        self.helped = text
KEPT = []
def main(argv):
    A(argv[0])";
    let inferred = inferred(source);
    let mut names: Vec<_> = inferred.unassigned.iter().map(|(_, name)| name.as_str()).collect();
    names.sort();
    assert_eq!(names, ["late", "sometimes"]);
}

#[test]
fn independent_errors_come_in_one_run_without_their_symptoms() {
    let source = "
class A(object):
    def __init__(self):
        self.count = 'a' + 1
        self.name = 'a'
def main(argv):
    a = A()
    print a.count + 1, a.name
    print a.nmae
    argv.apend(a.count)";
    assert_eq!(
        errors(source),
        [
            "4: `+` can't take a str and an int [4]",
            "9: `A` has no attribute `nmae` []",
            "10: a list of str has no attribute `apend` []",
        ]
    );
}

#[test]
fn a_conflict_shows_where_both_constants_were_assigned() {
    let source = "def main(argv):\n x = None\n if argv:\n  x = 5\n print x";
    let [error] = &errors(source)[..] else { panic!() };
    assert_eq!(error, "2: the variable `x` can't hold both an int and None [4, 2]");
}

#[test]
fn an_error_inside_the_library_is_at_the_users_call() {
    let found = errors("def main(argv):\n print 1\n argv[0].split(3)");
    assert!(matches!(&found[..], [error] if error.starts_with("3: ")), "{found:?}");
}

#[test]
fn types_that_grow_without_end_are_refused() {
    let found = errors("def f(*args):\n f(1, *args)\ndef main(argv):\n f()");
    assert_eq!(found, ["2: this call has more than 255 arguments for `*` []"]);
}

#[test]
fn what_differs_from_python_gets_a_warning() {
    let source = "
class A(object):
    def __eq__(self, other): return True
    def __len__(self): return 0
def main(argv):
    print len(argv) / 2, len(argv) // 2, len(argv) / 2.0
    print A() == A(), bool(A())";
    let starts: Vec<_> = inferred(source)
        .warnings
        .into_iter()
        .map(|warning| warning.message[..13].to_owned())
        .collect();
    assert_eq!(starts, ["`/` on two in", "this compares", "this only tes"]);
}

#[test]
fn many_calls_of_a_method_of_many_classes_share_one_dispatch() {
    use crate::typed::Action;
    let mut source = String::from("class Base(object):\n def __add__(self, x): return x\n");
    for n in 0..40 {
        source +=
            &format!("class C{n}(Base):\n def get(self, x): return x + {n}\n __add__ = get\n");
    }
    let instances: Vec<_> = (0..40).map(|n| format!("C{n}()")).collect();
    source += &format!("ALL = [{}]\ndef main(argv):\n x = len(argv)\n", instances.join(", "));
    source += &" x = ALL[x % 40].get(x)\n x = ALL[x % 40] + x\n".repeat(15);
    let (mut shared, mut cases) = (0, 0);
    for block in inferred(&source).bodies.values().flat_map(|body| &body.blocks) {
        block.path.visit(&mut |steps, _| {
            for step in steps {
                match &step.action {
                    Action::Shared(_) => shared += 1,
                    Action::Dispatch(own) => cases += own.len(),
                    _ => {}
                }
            }
        });
    }
    assert_eq!((shared, cases), (30, 0));
    let wrong = source + " ALL[x].get(1, 2)";
    assert!(errors(&wrong)[0].contains("`get` takes 1 argument, but gets 2"));
}

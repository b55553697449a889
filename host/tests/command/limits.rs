//! Limits of size, which are the core's and so the same on every host. `web/tests/limits.test.js`
//! has those of time, memory and stack.

use crate::support::Folder;

#[track_caller]
fn assert_refused(source: &str, message: &str) {
    let prelude = "from rpython.rlib.objectmodel import specialize\n";
    let ended = Folder::with(&[("a.py", &format!("{prelude}{source}"))]).run("kindling run a.py");
    assert_eq!(ended.status, Some(65), "{ended:?}");
    assert!(ended.stderr.contains(message) && ended.stderr.contains("a.py:"), "{ended:?}");
}

#[test]
fn a_source_has_a_size() {
    assert_refused(&"x = 1\n".repeat(3 << 20), "longer than the limit of 16 MB");
    assert_refused("exec ' ' * (17 << 20)", "longer than the limit of 16 MB");
}

#[test]
fn a_function_has_255_parameters() {
    let function = |count| {
        let params: Vec<_> = (0..count).map(|index| format!("p{index}")).collect();
        format!("def f({}): pass\n", params.join(", "))
    };
    assert_refused(&function(255), "no entry point");
    assert_refused(&function(256), "at most 255 parameters");
}

#[test]
fn tuples_cannot_double_without_end() {
    for source in [
        format!("def main(argv):\n    x = argv\n{}    return 0", "    x = x, x\n".repeat(40)),
        "@specialize.argtype(0)\ndef f(x): return f((x, x))\ndef main(argv): return f(argv)".into(),
        "T = (1,) * 1000\nT = (T,) * 1000\ndef f(x): return 0\ndef main(argv): return f(T)".into(),
    ] {
        assert_refused(&source, "more than 100000 items");
    }
}

#[test]
fn an_unfinished_line_is_not_held_back_without_end() {
    let folder = Folder::with(&[("a.py", "def main():\n    while True:\n        print 'ab',\n")]);
    let printed = folder.output("kindling run --timeout 60 a.py | head -c 300000");
    assert!(printed == "ab ".repeat(100_000));
}

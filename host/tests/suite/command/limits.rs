//! Limits of size, which are the core's and so the same on every host. `web/tests/limits.test.js`
//! has those of time, memory and stack.

use super::support::Folder;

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

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_gives_a_run_or_a_reason() {
    let hoard = "def main(argv):\n    kept = []\n    try:\n        while True:\n            \
                 kept.append([0] * 100000)\n    except MemoryError:\n        print 'full'\n";
    let folder = Folder::with(&[("a.py", hoard), ("b.py", "kept = ' ' * (900 << 20)\n")]);
    for kilobytes in [270_000, 1_200_000] {
        assert_eq!(folder.output(&format!("ulimit -v {kilobytes}; kindling run a.py")), "full\n");
    }
    for line in
        ["ulimit -v 200000; kindling run a.py", "ulimit -v 500000; kindling run --python 2 b.py"]
    {
        let ended = folder.run(line);
        assert!(ended.status == Some(70) && ended.stderr.contains("`ulimit -v`"), "{ended:?}");
    }
}

//! Python 3 on the command: which language a file is, what is refused, and how a run ends.

use super::support::Folder;

fn is_python3(folder: &Folder, arguments: &str) -> bool {
    let ended = folder.run(&format!("kindling dump --stage rewrite {arguments}"));
    !ended.stderr.contains("only Python 3 has")
}

#[test]
fn the_source_says_which_language_it_is() {
    let folder = Folder::with(&[
        ("script.py", "print(1 / 2)\n"),
        ("calls_main.py", "def main():\n    pass\n\nif __name__ == '__main__':\n    main()\n"),
        ("variable.py", "target = 5\nmain = 6\n"),
        ("in_text.py", "'''\nimport rpython\n'''\n"),
        ("unused_main.py", "def main(argv):\n    return 0\n"),
        ("target.py", "def target(driver, args):\n    pass\n"),
        ("statement.py", "print 1\n"),
        ("indirect.py", "import package.hints\n"),
        ("package/__init__.py", ""),
        ("package/hints.py", "def f():\n    from rpython.rlib import jit\n"),
    ]);
    for name in ["script", "calls_main", "variable", "in_text"] {
        assert!(is_python3(&folder, &format!("{name}.py")), "{name}");
        assert!(!is_python3(&folder, &format!("--python 2 {name}.py")), "{name}");
    }
    for name in ["unused_main", "target", "statement", "indirect"] {
        assert!(!is_python3(&folder, &format!("{name}.py")), "{name}");
        assert!(is_python3(&folder, &format!("--python 3 {name}.py")), "{name}");
    }
}

#[test]
fn all_that_is_unsupported_is_refused_in_one_round() {
    let source = "\
import threading, os, absent
print('never printed', eval('1'))
async def waits(): pass
class Dropped:
    def __del__(self): locals()
os.fork()
def lenient(text):
    if text:
        return eval(text)
";
    let ended = Folder::with(&[("main.py", source)]).run("kindling run main.py");
    assert_eq!((ended.status, &*ended.stdout), (Some(65), ""), "{ended:?}");
    let errors: Vec<_> = ended.stderr.lines().filter_map(|it| it.strip_prefix("error: ")).collect();
    let expected = [
        "the module `threading` is not supported",
        "no module named `absent`",
        "the builtin `eval` is not supported",
        "`async` is not supported",
        "`__del__` is not supported",
        "the builtin `locals` is not supported",
        "`os.fork` is not supported",
    ];
    assert_eq!(errors, expected);
    assert!(ended.stderr.contains("main.py:6:4") && ended.stderr.contains("help: "), "{ended:?}");
}

#[test]
fn bad_source_is_an_error_at_its_place() {
    let deep = format!("x = {}1\n", "-".repeat(100_000));
    for (source, expected) in [
        ("def f(:\n    pass\nx = = 1\n".as_bytes(), "main.py:3:"),
        (b"def f():\n    nonlocal x\n", "no binding for nonlocal `x` found"),
        (b"for x in y:\n    pass\nelse:\n    break\n", "`break` outside loop"),
        (b"x = '\xff'\n", "this is not UTF-8"),
        (deep.as_bytes(), "nested too deeply"),
    ] {
        let folder = Folder::with(&[]);
        folder.write("main.py", source);
        let ended = folder.run("kindling check --python 3 main.py");
        assert!(ended.status == Some(65) && ended.stderr.contains(expected), "{ended:?}");
    }
}

#[test]
fn an_uncaught_exception_is_printed_as_cpython_prints_it() {
    let source = "\u{feff}def ratio(rows):\r\n    return [a / b for a, b in rows]\r\n\r\nprint('''é\r\n''')\r\nratio([(1, 0)])\r\n";
    let folder = Folder::with(&[("main.py", source)]);
    let path = folder.path("main.py").canonicalize().unwrap();
    let expected = r#"Traceback (most recent call last):
  File "PATH", line 6, in <module>
    ratio([(1, 0)])
  File "PATH", line 2, in ratio
    return [a / b for a, b in rows]
           ^^^^^^^^^^^^^^^^^^^^^^^^
  File "PATH", line 2, in <listcomp>
    return [a / b for a, b in rows]
            ~~^~~
ZeroDivisionError: division by zero
"#;
    for line in ["kindling run main.py", "kindling build main.py -o built && kindling run built"] {
        let ended = folder.run(line);
        assert_eq!((ended.status, &*ended.stdout), (Some(1), "é\n\n"));
        assert!(
            ended.stderr.ends_with(&expected.replace("PATH", path.to_str().unwrap())),
            "{ended:?}"
        );
    }
}

#[test]
fn a_module_runs_within_its_package() {
    let main = "import sys\nfrom . import NAME\nprint(__name__, __package__, NAME, sys.argv[1:], input())\nsys.exit(3)\n";
    let folder =
        Folder::with(&[("tool/__init__.py", "NAME = 'tool'\n"), ("tool/__main__.py", main)]);
    let ended = folder.run("echo typed | kindling run -m tool -x");
    assert_eq!((ended.status, &*ended.stdout), (Some(3), "__main__ tool tool ['-x'] typed\n"));
    assert!(
        folder.run("kindling run -m tool.absent").stderr.contains("no module named `tool.absent`")
    );
}

#[test]
fn an_encoding_may_come_from_outside() {
    let main = "import sys\nprint(open('data', encoding=sys.argv[1]).read())\n";
    let folder = Folder::with(&[("main.py", main)]);
    folder.write("data", b"\xe9");
    assert_eq!(folder.output("kindling run main.py latin-1"), "é\n");
}

#[test]
fn ctrl_c_is_a_keyboard_interrupt_in_a_loop_a_read_and_a_sleep() {
    let source = "\
import time
def spin():
    while True:
        pass
for wait in (spin, input, lambda: time.sleep(600)):
    try:
        print('waiting', flush=True)
        wait()
    except KeyboardInterrupt:
        print('caught')
";
    let folder = Folder::with(&[("main.py", source)]);
    let mut running = folder.start("kindling run main.py");
    for _ in 0..3 {
        assert_eq!(running.next_line().unwrap(), "waiting");
        running.signal("INT");
        assert_eq!(running.next_line().unwrap(), "caught");
    }
    assert!(running.child.wait().unwrap().success());
}

//! What the examples claim: each step of the tutorial gains, and Lox is tight and reports errors.

use crate::common::{kindling, run_expecting_output};

const LOX: &str = "examples/lox/lox.py";

/// The operations of the peeled loop whose location starts with `location`, without comments.
fn loop_body(argv: &[&str], location: &str) -> Vec<String> {
    let events = run_expecting_output(&["--jit", "background=0"], "--jit-log", argv);
    let trace = events.iter().find(|event| {
        event["kind"] == "loop" && event["location"].as_str().unwrap().starts_with(location)
    });
    let ops = trace.expect("a loop")["optimized"].as_array().unwrap().iter().rev();
    ops.map(|op| op["text"].as_str().unwrap().to_owned())
        .take_while(|text| !text.starts_with("label"))
        .filter(|text| !text.starts_with('#'))
        .collect()
}

fn assert_tight(body: &[String]) {
    let is_dear =
        |op: &String| ["new", "call", "get_", "set_"].iter().any(|word| op.contains(word));
    assert!(body.len() < 20 && !body.iter().any(is_dear), "{body:#?}");
}

#[test]
fn each_step_of_the_tutorial_shortens_the_loop() {
    let guest = "examples/tutorial/pi.stack";
    let stats = run_expecting_output(&[], "--stats", &["examples/tutorial/step1.py", guest]);
    assert_eq!(stats[0]["jit"]["loops"], 0);

    let bodies = [2, 3, 4, 5]
        .map(|step| loop_body(&[&format!("examples/tutorial/step{step}.py"), guest], ""));
    let lengths = bodies.each_ref().map(Vec::len);
    assert!(lengths.is_sorted_by(|before, after| before > after), "{lengths:?}");
    assert_tight(&bodies[3]);
}

#[test]
fn lox_does_arithmetic_in_registers() {
    assert_tight(&loop_body(&[LOX, "examples/lox/mandelbrot.lox"], "escapeTime"));
}

#[test]
fn lox_looks_up_no_field_or_method() {
    let body = loop_body(&[LOX, "examples/lox/orbit.lox"], "script");
    assert!(!body.iter().any(|op| op.contains("call")), "{body:#?}");
}

#[test]
fn lox_reports_errors() {
    for (source, status, message) in [
        ("print 1 +;", 65, "[line 1] Error at ';': Expect expression.\n"),
        ("\nprint this;", 65, "[line 2] Error at 'this': Can't use 'this' outside of a class.\n"),
        ("class A {}\nA().size;", 70, "Undefined property 'size'.\n[line 2]\n"),
        ("fun f() { f(); }\nf();", 70, "Stack overflow.\n[line 1]\n"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), source).unwrap();
        let output = kindling().args(["run", LOX]).arg(file.path()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), message);
        assert_eq!(output.status.code(), Some(status));
    }
}

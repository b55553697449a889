//! Follows the coach as a user would, and judges it by executed ops.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Low, so that a short run is not all warm-up.
const THRESHOLDS: &str = "threshold=30,function_threshold=40,trace_eagerness=10";

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

struct Explained {
    output: String,
    ops: u64,
    advice: String,
}

/// A copy of an interpreter, with a guest program.
struct Workspace {
    folder: TempDir,
    jit: String,
}

impl Workspace {
    fn new(interpreter: &str, guest: &str) -> Workspace {
        let workspace = Workspace { folder: TempDir::new().unwrap(), jit: THRESHOLDS.to_owned() };
        fs::write(workspace.main(), interpreter).unwrap();
        fs::write(workspace.folder.path().join("guest"), guest).unwrap();
        workspace
    }

    fn main(&self) -> PathBuf {
        self.folder.path().join("main.py")
    }

    fn source(&self) -> String {
        fs::read_to_string(self.main()).unwrap()
    }

    fn explain(&self, options: &[&str]) -> Explained {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kindling"));
        command.current_dir(&self.folder).args(["explain", "--jit", &self.jit]).args(options);
        let result = command.args(["main.py", "guest"]).output().unwrap();
        assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
        let stdout = String::from_utf8(result.stdout).unwrap();
        let (output, rest) = stdout.split_once("\nExecuted ops: ").unwrap();
        let (ops, advice) = rest.split_once(';').unwrap();
        Explained { output: output.into(), ops: ops.parse().unwrap(), advice: advice.into() }
    }

    /// Applies every edit until there are none, and gives the first run and the last.
    fn follow(&self) -> (Explained, Explained) {
        let first = self.explain(&["--apply"]);
        for _ in 0..8 {
            let before = self.source();
            let run = self.explain(&["--apply"]);
            assert_eq!(run.output, first.output, "{before}");
            if self.source() == before {
                return (first, run);
            }
        }
        panic!("the coach does not settle:\n{}", self.source());
    }
}

/// Keeps the driver.
fn without_hints(source: &str) -> String {
    let mut in_list = false;
    let kept = source.lines().filter(|line| {
        let line = line.trim();
        let is_list = in_list
            || line.starts_with("_immutable_fields_")
            || line.starts_with("_virtualizable_");
        in_list = is_list && !line.ends_with(']');
        !is_list && !line.starts_with("@jit.") && !line.contains("jit.hint(")
    });
    let text = kept.map(|line| format!("{line}\n")).collect::<String>();
    text.replace("jit.promote", "").replace("virtualizables=['frame'],", "")
}

fn assert_within(factor: u64, hinted: &str, plain: &str, guest: &str) -> String {
    let (goal, workspace) =
        (Workspace::new(hinted, guest).explain(&[]), Workspace::new(plain, guest));
    let (first, last) = workspace.follow();
    assert_eq!(last.output, goal.output);
    assert!(first.ops > factor * goal.ops, "{} ops at first, {} with hints", first.ops, goal.ops);
    assert!(last.ops <= factor * goal.ops, "{} ops, not {}:{}", last.ops, goal.ops, last.advice);
    workspace.source()
}

#[test]
fn it_takes_the_tutorial_from_its_driver_to_its_last_step() {
    let step = |number| read(&format!("examples/tutorial/step{number}.py"));
    let guest = read("examples/tutorial/pi.stack").replace("1000000", "20000");
    let source = assert_within(2, &step(5), &step(2), &guest);
    for hint in
        ["'code[*]'", "@jit.elidable", "@jit.unroll_safe", "jit.promote(frame.top)", "'stack[*]'"]
    {
        assert!(source.contains(hint), "{hint} is not in:\n{source}");
    }
}

#[test]
fn its_first_fix_names_those_that_it_needs() {
    let guest = read("examples/tutorial/pi.stack").replace("1000000", "5000");
    let workspace = Workspace::new(&read("examples/tutorial/step2.py"), &guest);
    let advice = workspace.explain(&["--traces", "0"]).advice;
    let first: Vec<_> = advice.lines().skip_while(|line| !line.starts_with("main.py")).collect();
    assert!(first[0].contains("`Program.slot_of`"), "{advice}");
    let line_of =
        |text| workspace.source().lines().position(|it| it.starts_with(text)).unwrap() + 1;
    for class in ["class Program", "class Instruction"] {
        assert!(first[2].contains(&format!("main.py:{}:1", line_of(class))), "{advice}");
    }
}

#[test]
fn it_gives_the_vm_its_hints_back() {
    let hinted = read("bench/corpus/vm.py");
    let source = assert_within(3, &hinted, &without_hints(&hinted), &read("tests/coach/shapes.vm"));
    assert!(source.contains("map = jit.promote(") && source.contains("'slots[*]'"), "{source}");
}

#[test]
fn it_gives_the_scheme_its_hints_back() {
    let hinted = read("bench/corpus/lisp.py");
    assert_within(3, &hinted, &without_hints(&hinted), &read("tests/coach/count.scm"));
}

#[test]
fn it_makes_no_edit_that_it_cannot_prove() {
    let workspace = Workspace::new(&read("tests/coach/unsafe.py"), "");
    workspace.follow();
    let source = workspace.source();
    assert!(source.contains("'table'"), "{source}");
    for hint in ["'value'", "[*]", "elidable", "_virtualizable_"] {
        assert!(!source.contains(hint), "{hint} is in:\n{source}");
    }
}

#[test]
fn it_says_what_keeps_the_guest_code_from_being_constant() {
    let advice =
        Workspace::new(&read("tests/messages/coach_resizable_code.py"), "").explain(&[]).advice;
    let first = advice.lines().find(|line| line.starts_with("main.py:")).unwrap();
    assert!(first.starts_with("main.py:10:") && first.contains("read `Program.code`"), "{advice}");
}

#[test]
fn it_adds_imports_and_keeps_the_line_endings() {
    let source = read("examples/tutorial/step2.py").replace("jit.JitDriver", "JitDriver");
    let source =
        source.replace("from rpython.rlib import jit", "from rpython.rlib.jit import JitDriver");
    let guest = read("examples/tutorial/pi.stack").replace("1000000", "2000");
    let workspace = Workspace::new(&source.replace('\n', "\r\n"), &guest);
    workspace.follow();
    let source = workspace.source();
    let import = source.lines().find(|line| line.contains("import JitDriver")).unwrap();
    assert_eq!(["elidable", "unroll_safe", "promote"].map(|it| import.matches(it).count()), [1; 3]);
    assert_eq!(source.matches('\n').count(), source.matches("\r\n").count());
}

#[test]
fn it_names_each_trouble_at_its_line() {
    let source = read("tests/coach/troubles.py");
    let workspace =
        Workspace { jit: format!("{THRESHOLDS},trace_limit=300"), ..Workspace::new(&source, "") };
    let advice = workspace.explain(&["--apply"]).advice;
    for (code, message) in [
        ("def scaled", "is elidable, but it reads `State.scale`"),
        ("def counted", "is elidable, but it writes to `State.calls`"),
        ("promote(i % 50)", "this promotion keeps failing"),
        ("print_rarely(i)", "because it is stored in `State.last`"),
        ("number = number * 3", "the trace is too long"),
        ("for i in range(count)", "the JIT never sees it"),
    ] {
        let place =
            format!("main.py:{}:", source.lines().position(|it| it.contains(code)).unwrap() + 1);
        let is_there =
            advice.lines().any(|line| line.starts_with(&place) && line.contains(message));
        assert!(is_there, "no `{message}` at {place}{advice}");
    }
    assert!(workspace.source().contains("total += (i % 50)"));
}

#[test]
fn it_leaves_the_usual_idioms_and_the_library_alone() {
    let workspace = Workspace::new(&read("tests/coach/idioms.py"), "");
    let advice = workspace.explain(&["--traces", "0"]).advice;
    assert!(advice.contains("aborts: 0") && !advice.contains("loops: 0"), "{advice}");
    for unwanted in ["warning", "unroll_safe", "rstring.py"] {
        assert!(!advice.contains(unwanted), "{advice}");
    }
}

#[test]
fn it_names_the_branch_that_many_bridges_start_at() {
    let advice = Workspace::new(&read("tests/coach/branches.py"), "").explain(&[]).advice;
    let is_there =
        |line: &str| line.starts_with("main.py:11:") && line.contains("bridges start here");
    assert!(advice.lines().any(is_there), "{advice}");
}

/// The npm package's `applyEdits` is tested with the same cases.
#[test]
fn edits_are_applied_or_refused_as_the_shared_cases_say() {
    #[derive(serde::Deserialize)]
    struct EditCase {
        name: String,
        text: String,
        edits: Vec<(u32, u32, String)>,
        result: Option<String>,
    }
    let cases = serde_json::from_str::<Vec<_>>(include_str!("../../../tests/coach/edits.json"));
    for EditCase { name, text, edits, result } in cases.unwrap() {
        let edit = |(start, end, text)| kindling::Edit { file: "a.py".into(), start, end, text };
        let edits: Vec<_> = edits.into_iter().map(edit).collect();
        let edited = kindling::apply_edits(text.as_bytes(), &edits).ok();
        assert_eq!(edited, result.map(String::into_bytes), "{name}");
    }
}

//! The limits of memory and of the stack under both GC policies, what reference counting leaves, and
//! the record that an uncaught exception leaves.

use std::path::Path;
use std::process::{Command, Output};

/// Runs a program of `tests/programs/memory`.
fn run(options: &[&str], argv: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kindling"));
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/programs/memory"));
    command.args(["run", "--timeout", "600"]).args(options).args(argv).output().unwrap()
}

fn stdout(output: Output) -> String {
    assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn gc_stats(options: &[&str], argv: &[&str]) -> serde_json::Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    stdout(run(&[options, &["--stats", file.path().to_str().unwrap()]].concat(), argv));
    serde_json::from_reader::<_, serde_json::Value>(file).unwrap()["gc"].take()
}

#[test]
fn a_program_goes_on_after_memory_runs_out() {
    for (limit, gc) in [("12M", "generational"), ("64M", "generational"), ("12M", "refcount")] {
        let output = run(&["--max-memory", limit, "--gc", gc], &["exhaustion.py"]);
        assert_eq!(stdout(output), "-1 4194304\n".repeat(8));
    }
}

#[test]
fn a_handler_inside_a_compiled_loop_sees_that_memory_has_run_out() {
    for jit in ["off", "background=0", "background=0,enable_opts=heap"] {
        let output = run(&["--max-memory", "12M", "--jit", jit], &["exhaustion_in_traces.py"]);
        assert_eq!(stdout(output), "nodes 1\nstrings 1\ndoubling 1\ntree 1\n".repeat(2), "{jit}");
    }
}

#[test]
fn memory_follows_what_is_alive() {
    for gc in ["generational", "refcount"] {
        assert_eq!(stdout(run(&["--max-memory", "32M", "--gc", gc], &["churn.py", "8"])), "done\n");
    }
}

#[test]
fn reference_counting_leaves_cycles_and_counts_their_objects() {
    let live_objects = |gc, argv| gc_stats(&["--gc", gc], argv)["live_objects"].as_u64();
    assert_eq!(live_objects("refcount", &["cycles.py"]), Some(0));
    assert_eq!(live_objects("refcount", &["cycles.py", "a", "b", "c"]), Some(6));
    assert_eq!(live_objects("generational", &["cycles.py"]), None);
}

#[test]
fn a_heap_that_cycles_have_filled_is_not_walked_for_each_scrap() {
    let gc = gc_stats(&["--gc", "refcount", "--max-memory", "32M"], &["leaking.py"]);
    assert!(gc["live_objects"].as_u64() > Some(100_000), "{gc}");
    assert!((1..200).contains(&gc["heap_walks"].as_u64().unwrap()), "{gc}");
}

#[test]
fn endless_recursion_can_be_caught() {
    for options in [&[][..], &["--max-memory", "8M"]] {
        assert_eq!(stdout(run(options, &["recursion.py"])), "too deep\n".repeat(4));
    }
}

fn assert_shows_marked_lines(output: Output, source: &str) {
    assert_eq!(output.status.code(), Some(70));
    let stderr = String::from_utf8(output.stderr).unwrap();
    for line in source.lines().filter(|line| line.contains("  # ")) {
        assert_eq!(stderr.contains(line.trim()), line.ends_with("# shown"), "{line}\n{stderr}");
    }
}

#[test]
fn an_uncaught_exception_shows_where_it_came_from() {
    let output = run(&[], &["uncaught.py"]);
    assert_eq!(output, run(&["--gc", "refcount"], &["uncaught.py"]));
    assert_shows_marked_lines(output, include_str!("../../../tests/programs/memory/uncaught.py"));
}

#[test]
fn leaving_a_trace_loses_no_frame_of_a_traceback() {
    for way in ["inside", "outside"] {
        let argv = ["uncaught_in_a_loop.py", "50", way];
        let output = run(&["--jit", "threshold=3,background=0"], &argv);
        assert_eq!(output, run(&["--jit", "off"], &argv));
        let source = include_str!("../../../tests/programs/memory/uncaught_in_a_loop.py");
        assert_shows_marked_lines(output, source);
    }
}

//! The limits of memory and of the stack under both GC policies, how the collector lasts, what
//! reference counting leaves, and the record that an uncaught exception leaves.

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

fn stdout_and_stats(options: &[&str], argv: &[&str]) -> (String, serde_json::Value) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = stdout(run(&[options, &["--stats", file.path().to_str().unwrap()]].concat(), argv));
    (text, serde_json::from_reader(file).unwrap())
}

fn gc_stats(options: &[&str], argv: &[&str]) -> serde_json::Value {
    stdout_and_stats(options, argv).1["gc"].take()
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
fn finalizers_keep_up_with_allocation() {
    for (kind, count, made) in [
        ("plain", 1_000_000, 1_000_000),
        ("traced", 1_000_000, 1_000_000),
        ("weak", 500_000, 500_000),
        ("queue", 500_000, 500_000),
        ("breeding", 300_000, 600_000),
        ("nested", 200_000, 800_000),
        ("heavy", 20_000, 20_000),
        ("huge", 100, 100),
    ] {
        let argv = ["finalizer_churn.py", kind, &count.to_string()];
        let (text, stats) = stdout_and_stats(&["--max-memory", "16M"], &argv);
        assert_eq!(text, format!("0 of {made} are left\n"), "{kind}");
        assert_eq!(stats["jit"]["loops"].as_u64() > Some(0), kind == "traced");
    }
    for kind in ["traced", "weak", "queue"] {
        let output = run(&["--gc-stress", "1"], &["finalizer_churn.py", kind, "5000"]);
        assert_eq!(stdout(output), "0 of 5000 are left\n", "{kind}");
    }
}

#[test]
fn a_fragmented_heap_serves_a_large_allocation() {
    for (options, argv) in [
        (&["--max-memory", "32M"][..], ["fragmentation.py", "4000", "20000"]),
        (&["--max-memory", "32M", "--gc-stress", "1"], ["fragmentation.py", "200", "20000"]),
    ] {
        let (text, stats) = stdout_and_stats(options, &argv);
        assert_eq!(text, "20000 KB\n0 damaged, 0\n");
        assert!(stats["gc"]["compactions"].as_u64() > Some(0), "{stats}");
        assert!(stats["jit"]["loops"].as_u64() > Some(0), "{stats}");
    }
}

#[test]
fn memory_grows_geometrically() {
    for gc in ["generational", "refcount"] {
        let growths = stdout(run(&["--gc", gc], &["heap_growth.py", "100"]));
        assert!((1..12).contains(&growths.trim().parse::<u32>().unwrap()), "{growths}");
    }
}

#[test]
fn a_large_heap_is_collected_in_steps() {
    for shape in ["trees", "lists", "array", "appended", "strings"] {
        let (text, stats) = stdout_and_stats(&[], &["live_heap.py", shape, "24", "2"]);
        assert_eq!(text, "0 lost\n", "{shape}");
        let stat = |key: &str| stats["gc"][key].as_f64().unwrap();
        assert!(stat("major") >= 2.0 && stat("compactions") == 0.0, "{stats}");
        assert!(stat("pauses") - stat("minor") > 5.0 * stat("major"), "{stats}");
        assert!(stat("allocated_bytes") / stat("minor") < f64::from(5 << 20), "{stats}");
        assert!(0.0 < stat("longest_pause_ms"), "{stats}");
        assert!(stat("longest_pause_ms") < stat("total_pause_ms"), "{stats}");
    }
}

#[test]
fn marking_in_steps_misses_nothing_that_the_program_moves() {
    for (options, argv) in [
        (&["--max-memory", "16M"][..], ["rewiring.py", "30000", "500000"]),
        (&["--gc-stress", "5"], ["rewiring.py", "3000", "40000"]),
    ] {
        let (text, stats) =
            stdout_and_stats(&[options, &["--jit", "background=0"]].concat(), &argv);
        assert_eq!(text, "0 damaged\n");
        assert!(stats["gc"]["major"].as_u64() > Some(2), "{stats}");
        assert!(stats["jit"]["loops"].as_u64() > Some(5), "{stats}");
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

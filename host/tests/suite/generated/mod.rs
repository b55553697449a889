//! Random RPython programs must print the same on the reference interpreter after every pass, in
//! Wasm, with a collection at every allocation, and with the JIT.
//!
//! `KINDLING_SEEDS=500` tries more than a few, and `KINDLING_SEEDS=120..121` one again.

mod expressions;
mod statements;

use std::ops::Range;
use std::path::Path;
use std::process::Command;

fn seeds() -> Range<u64> {
    let seeds = std::env::var("KINDLING_SEEDS").unwrap_or_else(|_| "6".into());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

fn kindling(command: &str, options: &[&str], file: &Path) -> String {
    let mut process = Command::new(env!("CARGO_BIN_EXE_kindling"));
    let output = process.arg(command).args(options).arg(file).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command} {options:?} {}:\n{errors}", file.display());
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_same(expected: &str, actual: &str, what: &str, file: &Path) {
    let difference = expected.lines().zip(actual.lines()).find(|(a, b)| a != b);
    assert!(expected == actual, "{} differs {what}: {difference:?}", file.display());
}

/// A program's file is left behind if its test fails.
fn for_each_program(name: &str, test: impl Fn(&Path)) {
    for seed in seeds() {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}_{seed}.py"));
        std::fs::write(&file, statements::program(seed)).unwrap();
        test(&file);
        std::fs::remove_file(file).unwrap();
    }
}

#[test]
fn every_stage_and_wasm_agree() {
    for_each_program("stages", |file| {
        let report = kindling("interpret", &[], file);
        let stages: Vec<_> = report.split("=== ").filter_map(|it| it.split_once('\n')).collect();
        assert!(stages.len() > 2, "{report}");
        for (stage, output) in &stages {
            assert_same(stages[0].1, output, &format!("after {stage}"), file);
        }
        let output = kindling("run", &["--jit", "off", "--gc-stress", "1"], file);
        assert_same(stages[0].1, &(output + "--- status 0\n"), "in Wasm", file);
        let output = kindling("run", &["--gc", "refcount", "--gc-stress", "1"], file);
        assert_same(stages[0].1, &(output + "--- status 0\n"), "with counted references", file);
    });
}

#[test]
fn the_jit_agrees() {
    let eager = "threshold=3,function_threshold=3,trace_eagerness=2,background=0";
    for_each_program("jit", |file| {
        let expected = kindling("run", &["--jit", "off"], file);
        for options in [&["--jit", eager][..], &["--jit", eager, "--gc-stress", "1"]] {
            let output = kindling("run", options, file);
            assert_same(&expected, &output, &format!("with {options:?}"), file);
        }
    });
}

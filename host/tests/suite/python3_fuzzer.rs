//! Generated Python 3 programs do what they do under CPython 3.11. The generator is `tests/python3_fuzzer`.

use std::process::Command;

use crate::common::root;

#[test]
fn generated_programs_do_what_cpython_does() {
    let version = Command::new("python3").arg("--version").output();
    if !version.is_ok_and(|it| it.stdout.starts_with(b"Python 3.11.")) {
        return println!("skipped: the `python3` on the PATH is not 3.11");
    }
    // The odd seed runs under the JIT.
    let output = Command::new("python3")
        .args([
            "-B",
            "-m",
            "tests.python3_fuzzer",
            "--seed",
            "0",
            "--programs",
            "2",
            "--cases",
            "60",
        ])
        .args(["--command", env!("CARGO_BIN_EXE_kindling"), "--finds", env!("CARGO_TARGET_TMPDIR")])
        .current_dir(root())
        .output()
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{stdout}{stderr}");
}

//! Runs the built command on the repository's programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The programs of these folders may write files, so each runs in an empty folder.
const WRITERS: [&str; 2] = ["tests/programs/files/", "tests/programs/results/"];

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The command, in the repository's root.
pub fn kindling() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kindling"));
    command.current_dir(root()).env_remove("PYTHONPATH");
    command
}

/// Runs `argv`, asserts that it prints the `.out` beside its last file, and gives what it wrote to
/// the file of the option `report`.
pub fn run_expecting_output(options: &[&str], report: &str, argv: &[&str]) -> Vec<Value> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut command = kindling();
    command.args(["run", "--timeout", "600", report]).arg(file.path()).args(options);
    let empty = tempfile::tempdir().unwrap();
    if WRITERS.iter().any(|folder| argv[0].starts_with(folder)) {
        command.current_dir(&empty).arg(root().join(argv[0])).args(&argv[1..]);
    } else {
        command.args(argv);
    }
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(0), "{stderr}");

    let last = argv[argv.len() - 1];
    let beside = |path: &str| root().join(path).with_extension("out");
    let expected = fs::read(beside(last.trim_end_matches("/main.py"))).unwrap();
    let lines = |bytes: &[u8]| -> Vec<String> {
        bytes.split(|&byte| byte == b'\n').map(|line| line.escape_ascii().to_string()).collect()
    };
    let (actual, expected) = (lines(&output.stdout), lines(&expected));
    for (index, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
        assert_eq!(actual, expected, "line {} of the output", index + 1);
    }
    assert_eq!(actual.len(), expected.len(), "lines of output");

    let values = serde_json::Deserializer::from_reader(std::io::BufReader::new(file)).into_iter();
    values.collect::<Result<_, _>>().unwrap()
}

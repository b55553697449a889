//! The differential fuzzer: generated interpreters with random hints run random guests, and must
//! print the same with the JIT as without. Each guest runs at random settings of its own.
//!
//! | variable | meaning |
//! |---|---|
//! | `KINDLING_FUZZ_SEED` | the first seed |
//! | `KINDLING_FUZZ_SECONDS` | go on for so long, with more guests to each interpreter |
//! | `KINDLING_FUZZ_SHRINK` | shrink what is found, before saving it |
//! | `KINDLING_FUZZ_FINDS` | the folder to save it in |
//! | `KINDLING_FUZZ_COMMAND` | another build of `kindling`, such as an optimized one |

mod case;
mod grammar;
mod shrink;

use std::env::var;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use case::Case;

const QUICK_SEEDS: u64 = 3;
const QUICK_GUESTS: u32 = 12;
const GUESTS: u32 = 80;

enum Verdict {
    Agrees {
        traces: u64,
    },
    /// The grammar now and then nests past the language's limit.
    TooDeep,
    /// The case itself is wrong, or Kindling is without its JIT.
    FailsWithoutJit(String),
    Differs(String),
}

fn complaint(output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    format!("{}: {}", output.status, stderr.trim().lines().take(12).collect::<Vec<_>>().join("\n"))
}

fn judge(case: &Case) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let (file, stats) = (folder.path().join("case.py"), folder.path().join("stats.json"));
    fs::write(&file, case.source()).unwrap();
    let run = |options: &[&str]| {
        let command = var("KINDLING_FUZZ_COMMAND");
        let mut command =
            Command::new(command.as_deref().unwrap_or(env!("CARGO_BIN_EXE_kindling")));
        command.args(["run", "--timeout", "200", "--stats"]).arg(&stats);
        command.args(options).arg(&file).output().unwrap()
    };
    let expected = run(&["--jit", "off"]);
    if complaint(&expected).contains("levels deep") {
        return Verdict::TooDeep;
    }
    if !expected.status.success() {
        return Verdict::FailsWithoutJit(complaint(&expected));
    }
    let actual = match case.gc_stress {
        Some(period) => run(&["--gc-stress", &period.to_string()]),
        None => run(&[]),
    };
    if !actual.status.success() {
        return Verdict::Differs(complaint(&actual));
    }
    let [expected, actual] = [expected, actual].map(|it| String::from_utf8(it.stdout).unwrap());
    if expected != actual {
        let lines = expected.lines().zip(actual.lines()).find(|(a, b)| a != b);
        return Verdict::Differs(format!("the output differs: {lines:?}"));
    }
    let stats: serde_json::Value = serde_json::from_slice(&fs::read(stats).unwrap()).unwrap();
    let count = |name| stats["jit"][name].as_u64().unwrap();
    Verdict::Agrees { traces: count("loops") + count("bridges") }
}

fn save(seed: u64, case: &Case) -> PathBuf {
    let folder = var("KINDLING_FUZZ_FINDS").unwrap_or(env!("CARGO_TARGET_TMPDIR").to_owned());
    let file = PathBuf::from(folder).join(format!("find_{seed}.py"));
    let options = case.gc_stress.map(|period| format!("# Run with --gc-stress {period}\n"));
    fs::write(&file, options.unwrap_or_default() + &case.source()).unwrap();
    file
}

#[test]
fn the_jit_changes_no_result() {
    let number = |name| var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let first = number("KINDLING_FUZZ_SEED").unwrap_or(0);
    let end = number("KINDLING_FUZZ_SECONDS").map(|it| Instant::now() + Duration::from_secs(it));
    let guests = if end.is_some() { GUESTS } else { QUICK_GUESTS };
    let (mut finds, mut all_traces) = (Vec::new(), 0);
    for seed in first.. {
        let mut case = Case::new(seed, guests);
        match judge(&case) {
            Verdict::Agrees { traces } => {
                println!("seed {seed}: {guests} guests agree, with {traces} traces");
                all_traces += traces;
            }
            Verdict::TooDeep => println!("seed {seed}: nested too deeply, and skipped"),
            Verdict::FailsWithoutJit(why) | Verdict::Differs(why) => {
                if var("KINDLING_FUZZ_SHRINK").is_ok() {
                    case = shrink::shrink(case, |case| matches!(judge(case), Verdict::Differs(_)));
                }
                println!("seed {seed}: FOUND {}: {why}", save(seed, &case).display());
                finds.push(seed);
            }
        }
        if end.map_or(seed + 1 == first + QUICK_SEEDS, |end| Instant::now() >= end) {
            break;
        }
    }
    assert!(finds.is_empty(), "these seeds fail: {finds:?}");
    assert!(all_traces > 0, "nothing was compiled");
}

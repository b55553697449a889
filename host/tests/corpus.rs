//! Each program of the corpus, under each of its settings, as a test of its own.

mod common;

use std::fs;

use common::{kindling, root, run_expecting_output};
use libtest_mimic::{Arguments, Trial};

/// With compilation in the background, a short program may end before its traces ever run.
const EAGER: &str = "threshold=3,function_threshold=4,trace_eagerness=2,background=0";

/// Under stress, reference counting overwrites what it frees.
const COUNTED: &[&str] = &["--gc", "refcount", "--gc-stress", "1"];

/// An interpreter, with the folder and the extension of its guest programs.
const EXAMPLES: [(&str, &str, &str); 4] = [
    ("examples/lox/lox.py", "examples/lox", ".lox"),
    ("examples/vm.py", "examples/vm", ".vm"),
    ("examples/lisp.py", "examples/lisp", ".scm"),
    ("examples/regex.py", "examples/regex", ".re"),
];

fn main() -> std::process::ExitCode {
    let mut trials = Vec::new();
    let folders = std::iter::once("tests/corpus/lang".to_owned()).chain(entries("tests/programs"));
    for program in folders.flat_map(|folder| programs(&folder)) {
        // A collection at every allocation is too slow with a large heap or a deep stack.
        let is_large = program.contains("/gc_") || program.contains("/overflow_");
        let stress = if is_large { "997" } else { "1" };
        // Some have no sign of RPython, and would be read as Python 3.
        trials.push(prints(&[&program], &["--python", "2"], &[]));
        trials.push(prints(&[&program], &["--python", "2", "--gc-stress", stress], &[]));
    }
    // The objects of that one form cycles.
    let acyclic = |program: &String| !program.ends_with("/weak_references.py");
    for program in programs("tests/corpus/lang").into_iter().filter(acyclic) {
        trials.push(prints(&[&program], COUNTED, &[]));
    }
    trials.extend(programs("tests/refcount").into_iter().map(leaves_nothing));
    for program in programs("tests/programs/in_traces") {
        trials.push(prints(&[&program], &["--jit", "background=0"], &[]));
        trials.push(prints(&[&program], &["--jit", EAGER], &[]));
    }
    for program in programs("tests/corpus/jit") {
        trials.push(prints(&[&program], &["--jit", "off"], &[]));
        for options in [&[][..], &["--jit", EAGER], &["--gc-stress", "997"]] {
            trials.push(prints(&[&program], options, &["loops"]));
        }
    }
    for interpreter in entries("bench/corpus").iter().filter(|path| path.ends_with(".py")) {
        let workloads = entries(interpreter.trim_end_matches(".py"));
        for workload in workloads.iter().filter(|path| !path.ends_with(".out")) {
            // With no JIT the others take up to a minute each. The benchmark checks their outputs.
            if workload.ends_with("/primes.bf") {
                trials.push(prints(&[interpreter, workload], &["--jit", "off"], &[]));
            }
            trials.push(prints(&[interpreter, workload], &[], &["loops"]));
        }
    }
    for (interpreter, folder, extension) in EXAMPLES {
        for guest in entries(folder).iter().filter(|path| path.ends_with(extension)) {
            trials.push(prints(&[interpreter, guest], &[], &[]));
            trials.push(prints(&[interpreter, guest], &["--jit", EAGER], &["loops"]));
        }
    }
    trials.extend(python3_trials());
    trials.extend(entries("tests/corpus/errors").into_iter().map(is_refused));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn python3_trials() -> Vec<Trial> {
    let folders =
        std::iter::once("tests/corpus/python3".to_owned()).chain(entries("tests/python3"));
    let all = folders.flat_map(|folder| programs(&folder));
    // The collector must find all that the run time holds.
    let mut trials: Vec<_> = all.map(|it| prints(&[&it], &["--gc-stress", "997"], &[])).collect();
    for program in programs("tests/python3/hints") {
        trials.push(prints(&[&program], &["--jit", "background=0"], &["loops", "invalidations"]));
        trials.push(prints(&[&program], &["--jit", EAGER], &["loops"]));
    }
    trials.push(prints(&["tests/python3/language/control.py"], COUNTED, &[]));
    for interpreter in entries("bench/python3").iter().filter(|path| path.ends_with(".py")) {
        let workloads = entries(interpreter.trim_end_matches(".py"));
        for workload in workloads.iter().filter(|path| !path.ends_with(".out")) {
            trials.push(prints(&[interpreter, workload], &[], &[]));
        }
    }
    trials
}

/// The paths in a folder, from the repository's root.
fn entries(folder: &str) -> Vec<String> {
    let names = fs::read_dir(root().join(folder)).into_iter().flatten();
    let mut paths: Vec<_> =
        names.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display())).collect();
    paths.sort();
    paths
}

/// `NAME.py` or `NAME/main.py`, for each `NAME.out`.
fn programs(folder: &str) -> Vec<String> {
    let program = |name: &str| match root().join(name).is_dir() {
        true => format!("{name}/main.py"),
        false => format!("{name}.py"),
    };
    entries(folder).iter().filter_map(|path| path.strip_suffix(".out").map(program)).collect()
}

/// The program prints what it should, and each of the JIT's `counters` is above zero.
fn prints(argv: &[&str], options: &[&'static str], counters: &'static [&str]) -> Trial {
    let name = [&argv[argv.len() - 1..], options].concat().join(" ");
    let argv: Vec<String> = argv.iter().map(|&arg| arg.to_owned()).collect();
    let options = options.to_vec();
    Trial::test(name, move || {
        let argv: Vec<&str> = argv.iter().map(String::as_str).collect();
        let jit = &run_expecting_output(&options, "--stats", &argv)[0]["jit"];
        for &counter in counters {
            assert!(jit[counter].as_u64() > Some(0), "no {counter} in {jit}");
        }
        if options.contains(&"off") || options.contains(&"refcount") {
            assert_eq!(jit["loops"], 0);
        }
        Ok(())
    })
}

/// Under reference counting, the program prints what it should and frees all that it allocates.
fn leaves_nothing(program: String) -> Trial {
    Trial::test(program.clone(), move || {
        let gc = &run_expecting_output(COUNTED, "--stats", &[&program])[0]["gc"];
        assert!(gc["allocated_bytes"].as_u64() > Some(0), "{gc}");
        assert_eq!(gc["live_objects"], 0);
        Ok(())
    })
}

/// The first message points at a line marked `# error`, and all of them match their snapshot.
fn is_refused(program: String) -> Trial {
    Trial::test(program.clone(), move || {
        let output = kindling().args(["check", &program]).output()?;
        let stderr = String::from_utf8(output.stderr)?;
        assert_eq!(output.status.code(), Some(kindling::exit::REFUSED), "{stderr}");

        let position = stderr.split_once(&format!("--> {program}:")).expect(&stderr).1;
        let line: usize = position.split(':').next().unwrap().parse()?;
        let source = fs::read_to_string(root().join(&program))?;
        assert!(source.lines().nth(line - 1).unwrap().contains("# error"), "{stderr}");

        let name = program.rsplit('/').next().unwrap().trim_end_matches(".py");
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, stderr);
        });
        Ok(())
    })
}

//! The library's steps and memory grow in step with its job. The programs check their own counts.

use std::rc::Rc;

use kindling_core::{Options, Target};

use crate::common::root;
use crate::mutants::sandbox::{MAIN, Sandbox};

/// Runs a program of `tests/growth` where the clock counts steps.
fn assert_succeeds(name: &str, max_memory: u64) {
    let source = std::fs::read(root().join("tests/growth").join(name)).unwrap();
    let run = move || {
        let sandbox = Rc::new(Sandbox { source, executes: true, ..Sandbox::default() });
        let options =
            Options { timeout: Some(1e6), max_memory: Some(max_memory), ..Options::default() };
        let target = Target::new(MAIN);
        let outcome = kindling_core::run(&target, &options, sandbox.clone(), &*sandbox, None);
        let last_words = String::from_utf8_lossy(&sandbox.stderr.borrow()).into_owned();
        assert_eq!(outcome.exit_code, 0, "{last_words} {:?}", outcome.diagnostics);
    };
    let thread = std::thread::Builder::new().stack_size(kindling::THREAD_STACK).spawn(run);
    thread.unwrap().join().unwrap();
}

#[test]
fn unfriendly_input_takes_a_linear_number_of_steps() {
    assert_succeeds("steps.py", 256 << 20);
}

#[test]
fn long_matches_and_shrunk_dicts_fit_a_small_heap() {
    assert_succeeds("memory.py", 32 << 20);
}

//! Programs made by mutating the corpus at random are each refused with a message or run: there is
//! no panic, no invalid module and no hang. `docs/development.md` says how to try more.

mod mutate;
pub mod sandbox;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use kindling::{Options, Target, exit};
use sandbox::Sandbox;

const HANG: Duration = Duration::from_secs(120);
const EAGER: &str = "threshold=3,function_threshold=4,trace_eagerness=2,background=0";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Refused,
    Validated,
    Ran,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

/// The programs of one file each.
fn corpus() -> Vec<String> {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests");
    let folders = entries(&tests.join("corpus")).chain(entries(&tests.join("programs")));
    let files = folders.filter(|path| path.is_dir()).flat_map(|folder| entries(&folder));
    let mut paths: Vec<_> =
        files.filter(|it| it.extension().is_some_and(|it| it == "py")).collect();
    paths.sort();
    paths.iter().filter_map(|path| fs::read_to_string(path).ok()).collect()
}

fn try_out(source: Vec<u8>, executes: bool) -> Result<Fate, String> {
    let sandbox = Rc::new(Sandbox { source, executes, ..Sandbox::default() });
    let options = Options {
        jit: EAGER.parse()?,
        timeout: Some(sandbox::TIMEOUT),
        max_memory: Some(64 << 20),
        ..Options::default()
    };
    let target = Target::new(sandbox::MAIN);
    let outcome = kindling_core::run(&target, &options, sandbox.clone(), &*sandbox, None);
    let last_words = String::from_utf8_lossy(&sandbox.stderr.borrow()).into_owned();
    match (sandbox.has_valid_module.get(), outcome.diagnostics.first()) {
        _ if last_words.contains("engine gave up") => Err(last_words),
        (true, _) => Ok(if executes { Fate::Ran } else { Fate::Validated }),
        (false, Some(report))
            if [exit::REFUSED, exit::FATAL].contains(&outcome.exit_code)
                && !report.message.is_empty() =>
        {
            Ok(Fate::Refused)
        }
        _ => Err(format!("status {} with no message", outcome.exit_code)),
    }
}

fn try_on_thread(source: Vec<u8>, executes: bool) -> Result<Fate, String> {
    let (sender, receiver) = mpsc::channel();
    let builder = std::thread::Builder::new().stack_size(kindling::THREAD_STACK);
    builder.spawn(move || sender.send(try_out(source, executes))).unwrap();
    receiver.recv_timeout(HANG).unwrap_or_else(|error| match error {
        RecvTimeoutError::Timeout => Err("a hang".to_owned()),
        RecvTimeoutError::Disconnected => Err("a panic".to_owned()),
    })
}

#[test]
fn mutants_are_refused_or_run() {
    let (first, count) = (setting("KINDLING_FUZZ_SEED", 0), setting("KINDLING_MUTANTS", 100));
    let run_every = setting("KINDLING_MUTANTS_RUN_EVERY", 1);
    let (corpus, folder) = (corpus(), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let (mut fates, mut finds) = (BTreeMap::<Fate, u64>::new(), Vec::new());
    for seed in first..first + count {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [source, donor] = [(); 2].map(|()| &corpus[rng.usize(..corpus.len())]);
        let mutant = mutate::mutate(rng, source, donor);
        // Saved first, since a find may take the process with it.
        let path = folder.join(format!("mutant_{seed}.py"));
        fs::write(&path, &mutant).unwrap();
        match try_on_thread(mutant, seed % run_every == 0) {
            Ok(fate) => {
                *fates.entry(fate).or_default() += 1;
                fs::remove_file(path).unwrap();
            }
            Err(what) => {
                finds.push(format!("{}: {what}", path.display()));
                eprintln!("{}", finds[finds.len() - 1]);
            }
        }
    }
    println!("{fates:?}");
    assert!(finds.is_empty(), "{}", finds.join("\n"));
    // Otherwise the mutations, or the sandbox, have stopped being of use.
    let refused = fates.get(&Fate::Refused).copied().unwrap_or_default();
    assert!(count < 50 || (count / 10..count * 9 / 10).contains(&refused), "{fates:?}");
}

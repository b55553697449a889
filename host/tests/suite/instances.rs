//! A finished program is stored, and its instance lives from one call to the next.

use std::cell::RefCell;
use std::rc::Rc;

use kindling::{JitMode, NativeSystem, Options, THREAD_STACK, Target, Wasmtime};
use kindling_core::Runtime;
use kindling_system::process::Process;
use kindling_vm::{Ending, Executable, Instance, Invocation, Parts, Setup};

const COUNTER: &str = "
import os
from rpython.rlib.jit import JitDriver

class Link(object):
    def __init__(self, value, next):
        self.value, self.next = value, next

class State(object):
    _immutable_fields_ = ['step?']
    step, links = 1, None

state = State()
driver = JitDriver(greens=[], reds='auto')

def main(argv):
    if argv[1] == 'raise':
        raise ValueError
    elif argv[1] == 'exit':
        os._exit(7)
    elif argv[1] == 'step':
        state.step = 10
    count, total = int(argv[2]), 0
    while count > 0:
        driver.jit_merge_point()
        state.links = Link(state.step, state.links)
        count -= 1
    link = state.links
    while link is not None:
        total, link = total + link.value, link.next
    return total
";

/// Translates the program, stores it, and lends an instance of what was stored.
fn with_stored(jit: JitMode, test: impl FnOnce(&mut Instance) + Send) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counter.py");
    std::fs::write(&path, COUNTER).unwrap();
    let work = || {
        let target = Target::new(path.to_str().unwrap());
        let (options, system) =
            (Options { jit, ..Options::default() }, Rc::new(NativeSystem::default()));
        let compiled = kindling_core::compile(&target, &options, system.clone(), &Wasmtime);
        let bytes = compiled.unwrap().to_parts().to_bytes();
        std::fs::remove_file(&path).unwrap();

        let parts = Parts::from_bytes(&bytes).unwrap();
        let executable = Rc::new(Executable::from_parts(parts, true).unwrap());
        // Only the JIT needs the functions, so without it they are not stored.
        assert!(executable.jitcodes.is_none() || executable.to_parts().to_bytes() == bytes);
        assert!(Parts::from_bytes(&bytes[..bytes.len() - 1]).is_err());
        let jit = "threshold=10,background=0".parse().unwrap();
        let setup = Setup { stack_budget: Wasmtime.stack_budget(), jit, ..Setup::default() };
        let process = Rc::new(RefCell::new(Process::new(system)));
        let instantiate = |module: &[u8], host| Wasmtime.instantiate(module, host);
        let instance =
            Instance::new(executable, process, setup, Default::default(), None, instantiate);
        test(&mut instance.unwrap());
    };
    let thread = std::thread::Builder::new().stack_size(THREAD_STACK);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap());
}

fn run(instance: &mut Instance, command: &str, count: &str) -> Ending {
    let argv = ["counter", command, count].map(Vec::from).into();
    instance.run_main(Invocation { argv, ..Invocation::default() }).ending
}

#[test]
fn a_stored_program_runs_twice_through_one_instance() {
    for (jit, loops) in [(JitMode::Auto, 1), (JitMode::Off, 0)] {
        with_stored(jit, |instance| {
            assert_eq!(run(instance, "add", "1000000"), Ending::Returned(1_000_000));
            assert_eq!(instance.jit_stats().loops, loops);
            assert!(instance.gc_stats().minor > 0);

            // The second call finds the objects and the trace of the first.
            assert_eq!(run(instance, "add", "1000000"), Ending::Returned(2_000_000));
            assert_eq!(instance.jit_stats().loops, loops);

            assert_eq!(run(instance, "step", "100"), Ending::Returned(2_001_000));
            assert_eq!(instance.jit_stats().invalidations, loops);
        });
    }
}

#[test]
fn an_instance_outlives_an_exception_but_not_an_exit() {
    with_stored(JitMode::Auto, |instance| {
        assert_eq!(run(instance, "add", "3"), Ending::Returned(3));
        let Ending::Failed(error) = run(instance, "raise", "0") else { panic!() };
        assert_eq!((&*error.reason, error.position.unwrap().line), ("uncaught ValueError", 18));
        let traceback = error.traceback;
        assert!(traceback.contains("counter.py:18:"), "{traceback}");
        assert!(traceback.ends_with("uncaught ValueError\n"), "{traceback}");
        assert_eq!(run(instance, "add", "3"), Ending::Returned(6));
        assert_eq!(run(instance, "exit", "0"), Ending::Exited(7));
        assert_eq!(run(instance, "add", "3"), Ending::Exited(7));
    });
}

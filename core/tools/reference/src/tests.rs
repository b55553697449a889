use std::cell::RefCell;

use kindling_ir::text::{Printer, testing};
use kindling_ir::{Fault, Program, Service};
use kindling_passes::{Observer, Phase};
use kindling_runtime::{Engine, Host, Stop};

use crate::{Ending, random_ir, run};

/// Notes what the guest asks, and answers with the first argument.
#[derive(Default)]
struct Echo(RefCell<Vec<[u64; 4]>>);

impl Host for Echo {
    fn serve(&self, _: &mut dyn Engine, service: u32, args: [u64; 4]) -> Result<u64, Stop> {
        if service != Service::Poll as u32 {
            self.0.borrow_mut().push(args);
        }
        Ok(args[0])
    }
}

type Behaviour = (Ending, Vec<[u64; 4]>);

fn behaviour(program: &Program) -> Behaviour {
    let echo = Echo::default();
    (run(program, &echo), echo.0.into_inner())
}

fn ending(main: &str) -> Ending {
    let text = "layout Error { code: i64 } / layout Ints [i64] / layout Overflow
        object memory_error = Error { code = 7 } / object stack_overflow = Overflow";
    let text = format!("{text} / fn main() -> int {{ / {main} / }}").replace(" / ", "\n");
    behaviour(&testing::program(&text)).0
}

#[test]
fn exhaustion_raises_what_a_program_can_catch() {
    let caught = "a = new_array Ints, -1 / try ok, no / ok: / return 0 / no(e: ref):";
    let code = format!("{caught} / code = get_field Error.code, e / return code");
    assert_eq!(ending(&code), Ending::Returned(7));
    assert_eq!(ending("r = call main / return r"), Ending::Raised("Overflow".into()));
}

#[test]
fn a_failed_check_and_what_is_undefined_stop_the_run() {
    let failed = ending("check index, 0w / return 0");
    assert!(matches!(failed, Ending::Stopped(Stop::Fault { fault: Fault::IndexOutOfRange, .. })));
    let stopped = |why: &str| Ending::Stopped(Stop::Engine(format!("undefined: {why}")));
    assert_eq!(
        ending("x = get_field Error.code, null / return x"),
        stopped("0x0 used as an object")
    );
    let outside = "a = new_array Ints, 2 / x = get_item Ints, a, 2 / return x";
    assert_eq!(ending(outside), stopped("item 2 of 2 in a Ints"));
}

struct Comparer {
    seed: u64,
    expected: Behaviour,
    before: Program,
}

impl Observer for Comparer {
    fn after(&mut self, pass: &'static str, program: &Program) {
        let text = |program| Printer::new(program).program();
        let Comparer { seed, expected, before } = &*self;
        let is_same = behaviour(program) == *expected;
        assert!(is_same, "seed {seed}: {pass} turned\n{}\ninto\n{}", text(before), text(program));
        self.before = program.clone();
    }
}

/// `KINDLING_SEEDS=100000` tries more.
#[test]
fn no_pass_changes_what_a_random_program_does() {
    let count = std::env::var("KINDLING_SEEDS").map_or(150, |count| count.parse().unwrap());
    for seed in 0..count {
        let mut program = testing::program(&random_ir::program(seed));
        let expected = behaviour(&program);
        assert!(!matches!(expected.0, Ending::Stopped(_)), "seed {seed}: {:?}", expected.0);
        let mut comparer = Comparer { seed, expected, before: program.clone() };
        kindling_passes::run(&mut program, Phase::Shared, &mut comparer);
        kindling_passes::run(&mut program, Phase::Program, &mut comparer);
    }
}

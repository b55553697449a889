//! Each file here holds cases of one pass. A case is `=== what it shows`, a program, and then
//! `--- passes` with the functions that those passes change. What stands before the first case is
//! part of every program.

use kindling_ir::text::testing::{assert_becomes, find, program};

use crate::{PASSES, WholeProgram};

fn check(file: &str) {
    let mut cases = file.split("\n=== ");
    let prelude = cases.next().unwrap();
    for case in cases {
        let (title, texts) = case.split_once('\n').unwrap();
        let (before, after) = texts.split_once("\n--- ").unwrap();
        let (names, after) = after.split_once('\n').unwrap_or((after, ""));
        println!("{title}");
        let run = |program: &mut _| {
            for name in names.split(' ') {
                let (phase, _, pass) = PASSES.iter().find(|pass| pass.1 == name).unwrap();
                let mut context = WholeProgram::new(program, *phase);
                pass.run(program, &mut context);
            }
        };
        assert_becomes(&format!("{prelude}\n{before}"), run, after);
    }
}

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!(stringify!($name), ".ir")));
        }
    )*};
}

files!(tidy fold memory thread inline escape switches merge_points hot);

#[test]
fn an_inlined_op_remembers_the_calls_that_it_came_through() {
    let text = "fn inner(c: word) { / check assert, c / return / }
        fn middle(c: word) { / call inner, c / return / }
        fn outer(c: word) { / call middle, c / return / }";
    let mut program = program(&text.replace(" / ", "\n"));
    super::run(&mut program, super::Phase::Shared, &mut ());
    let outer = &program.functions[find(&program, "outer")];
    let check = &outer.insts[outer.blocks[outer.entry].insts[0]];
    let chain: Vec<&str> = program.inlining_chain(check.origin).map(|it| &*it.function).collect();
    assert_eq!(chain, ["inner", "middle", "outer"]);
}

#[test]
fn a_function_that_has_moved_into_its_caller_is_freed() {
    let text = "fn inner(c: word) { / check assert, c / return / }
        fn main(c: word) { / call inner, c / return / }";
    let mut program = program(&text.replace(" / ", "\n"));
    super::run(&mut program, super::Phase::Shared, &mut ());
    assert!(program.functions[find(&program, "inner")].insts.is_empty());
    let main = &program.functions[find(&program, "main")];
    assert_eq!(main.blocks[main.entry].insts.len(), 1);
}

#[test]
fn the_parts_of_an_outlined_function_keep_their_loops_reducible() {
    const LOOPS: usize = 7000;
    let mut text = "layout Box\nfn long(c: word) -> ref {\njump head0\n".to_owned();
    for n in 0..LOOPS {
        let checks = "check assert, c\n".repeat(3);
        text += &format!("head{n}:\nbranch c, body{n}, head{}\n", n + 1);
        text += &format!("body{n}:\n{checks}jump head{n}\n");
    }
    let mut program = program(&format!("{text}head{LOOPS}:\nbox = new Box\nreturn box\n}}"));
    let mut whole = WholeProgram::new(&program, super::Phase::Program);
    crate::outline::run(&mut program, &mut whole);
    assert!(program.functions.len() > 10);
    assert!(program.functions.values().all(|part| part.loops().is_ok()));
}

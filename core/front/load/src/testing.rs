//! Imports a program for the tests of later stages.

use std::rc::Rc;

use kindling_system::testing::Files;

use crate::{Config, Interpreter, Module};

const PATH: &str = "main.py";

/// Imports `source`, with no other file in reach.
pub fn import(source: &str) -> (Interpreter, Rc<Module>) {
    let mut vm = Interpreter::new(Files::new(&[(PATH, source)]), Config::default());
    let module = vm.run_main(PATH).unwrap_or_else(|error| panic!("{}", vm.describe(&error)));
    (vm, module)
}

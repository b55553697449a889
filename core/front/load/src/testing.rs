//! Imports a program for the tests of later stages.

use std::rc::Rc;

use kindling_system::testing::Files;

use crate::rpython::RPythonLibrary;
use crate::{ImportOptions, Interpreter, Module};

const PATH: &str = "main.py";

/// Imports `source`, with no other file in reach.
pub fn import(source: &str) -> (Interpreter, Rc<Module>) {
    let library = Rc::new(RPythonLibrary::default());
    let mut vm = Interpreter::new(Files::new(&[(PATH, source)]), library, ImportOptions::default());
    let module = vm.importer().run_main(PATH, source.into());
    let module = module.unwrap_or_else(|error| panic!("{}", vm.describe(&error)));
    (vm, module)
}

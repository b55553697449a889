//! What later stages ask of the interpreter.
#![allow(unused)]

use std::rc::Rc;

use super::*;
use crate::System;
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::Name;
use crate::syntax::ast::{BinaryOp, CompareOp, UnaryOp};

pub mod frame {
    pub struct Frame {
        pub id: super::ObjectId,
    }
}
pub mod generator {
    pub struct Generator {
        pub id: super::ObjectId,
    }
}
pub mod iteration {
    pub struct NativeIterator {
        pub id: super::ObjectId,
        pub kind: super::Type,
    }
}

/// A function written in Rust. Built-in classes (`int`, `list`, `xrange`, `enumerate`, `reversed`,
/// `type`, `super`, `weakref.ref`) are `Value::Class` instead.
pub struct Builtin {
    pub id: ObjectId,
    /// `len`, `join`, `sqrt`.
    pub name: &'static str,
    /// The class that it is a method of.
    pub owner: Option<Type>,
    /// `__builtin__`, `sys` or `_host`.
    pub module: &'static str,
}

impl Builtin {
    /// `len`, `str.join`, `_host.sqrt`.
    pub fn qualified_name(&self) -> String {
        todo!()
    }
}

/// A raised Python exception, with its traceback.
#[derive(Clone, Debug)]
pub struct Exception(Rc<Value>);

impl Exception {
    /// The instance that was raised.
    pub fn value(&self) -> &Value {
        &self.0
    }
    pub fn class(&self) -> Rc<Class> {
        todo!()
    }
    pub fn is(&self, builtin: Type) -> bool {
        todo!()
    }
    /// The deadline has passed. Nothing may swallow this one.
    pub fn is_timeout(&self) -> bool {
        todo!()
    }
}

#[derive(Clone, Debug)]
pub struct Config {
    /// Import roots, after the target's folder.
    pub path: Vec<String>,
    /// `sys.argv`.
    pub argv: Vec<String>,
    /// The most Python calls in progress, whatever `sys.setrecursionlimit` asks for.
    pub max_depth: usize,
    /// The native stack that Python calls may use. Leave some hundreds of KB beyond it.
    pub stack_bytes: usize,
    /// On `System::now_ms`.
    pub deadline_ms: Option<f64>,
    /// In bytes: limits each allocation, and with `allocated` their sum.
    pub max_memory: usize,
    /// The bytes in use, if the host counts them.
    pub allocated: Option<fn() -> usize>,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            path: Vec::new(),
            argv: Vec::new(),
            max_depth: 100_000,
            stack_bytes: 700 << 10,
            deadline_ms: None,
            max_memory: 1 << 30,
            allocated: None,
        }
    }
}

pub struct Interpreter {
    pub sources: Sources,
    /// From parsing the user's files.
    pub warnings: Vec<Diagnostic>,
}

impl Interpreter {
    pub fn new(system: Rc<dyn System>, config: Config) -> Interpreter {
        todo!()
    }
    /// Runs the target file as a module named after it (not `__main__`).
    pub fn run_main(&mut self, path: &str) -> Result<Rc<Module>> {
        todo!()
    }
    /// What `target(driver, args)` returns, or else `entry_point` or `main`.
    pub fn entry_point(&mut self, module: &Module, target_args: &[String]) -> Result {
        todo!()
    }
    /// Imports by absolute dotted name, and gives the last module of the path.
    pub fn import(&mut self, name: &str) -> Result {
        todo!()
    }
    /// `from module import name`.
    pub fn import_name(&mut self, module: &str, name: &str) -> Result {
        todo!()
    }
    /// An import statement that stands in code with these globals; gives the last module.
    pub fn import_relative(&mut self, globals: &Dict, level: u32, path: &[Name]) -> Result {
        todo!()
    }
    /// An attribute of a module, or else its submodule.
    pub fn import_from(&mut self, module: &Value, name: &str) -> Result {
        todo!()
    }
    /// A global or a builtin, or a `NameError` with a suggestion.
    pub fn global(&mut self, globals: &Dict, name: &str) -> Result {
        todo!()
    }
    /// Points at the innermost line of the user's in the traceback, or else at `fallback`.
    pub fn diagnostic(&mut self, exception: &Exception, fallback: Span) -> Diagnostic {
        todo!()
    }
    /// `KeyError: 'x'`
    pub fn describe(&mut self, exception: &Exception) -> String {
        todo!()
    }

    pub fn class(&self, builtin: Type) -> Rc<Class> {
        todo!()
    }
    pub fn class_of(&self, value: &Value) -> Rc<Class> {
        todo!()
    }
    /// `classes` is a class or a tuple, as for `isinstance`.
    pub fn is_instance(&mut self, value: &Value, classes: &Value) -> Result<bool> {
        todo!()
    }
    pub fn is_subclass(&mut self, class: &Value, classes: &Value) -> Result<bool> {
        todo!()
    }

    pub fn get_attr(&mut self, value: &Value, name: &str) -> Result {
        todo!()
    }
    /// None in place of an `AttributeError`.
    pub fn find_attr(&mut self, value: &Value, name: &str) -> Result<Option<Value>> {
        todo!()
    }
    pub fn set_attr(&mut self, value: &Value, name: &str, new: Value) -> Result<()> {
        todo!()
    }
    pub fn call(&mut self, callee: &Value, args: &[Value]) -> Result {
        todo!()
    }
    pub fn call_with_keywords(
        &mut self,
        callee: &Value,
        args: &[Value],
        keywords: &[(Name, Value)],
    ) -> Result {
        todo!()
    }
    pub fn call_method(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Result {
        todo!()
    }
    pub fn unary(&mut self, op: UnaryOp, value: &Value) -> Result {
        todo!()
    }
    pub fn binary(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Result {
        todo!()
    }
    pub fn compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> Result {
        todo!()
    }
    pub fn same_or_equal(&mut self, left: &Value, right: &Value) -> Result<bool> {
        todo!()
    }
    pub fn truth(&mut self, value: &Value) -> Result<bool> {
        todo!()
    }
    pub fn hash(&mut self, value: &Value) -> Result<i64> {
        todo!()
    }
    pub fn len(&mut self, value: &Value) -> Result<usize> {
        todo!()
    }
    /// The index may be a `Value::Slice`.
    pub fn get_item(&mut self, value: &Value, index: &Value) -> Result {
        todo!()
    }
    /// All that iterating over it gives.
    pub fn collect(&mut self, iterable: &Value) -> Result<Vec<Value>> {
        todo!()
    }
    pub fn repr(&mut self, value: &Value) -> Result<Vec<u8>> {
        todo!()
    }
    pub fn str(&mut self, value: &Value) -> Result<Vec<u8>> {
        todo!()
    }
}

/// The candidate that `wrong` is most likely a misspelling of.
pub fn closest_name<S: AsRef<str>>(
    wrong: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    todo!()
}

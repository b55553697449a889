//! Reads, binds and deletes a name.

use kindling_source::Diagnostic;
use ruff_python_ast::Expr;
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::{Ranged, TextRange};

use super::writer::{Code, Writer};
use super::{literals, module_name};
use crate::Wanted;
use crate::scopes::{Binding, VariableId};

const NO_SOURCE_AT_RUN_TIME: &str = "Kindling compiles a program before it runs: write the code out, or look a function up in a dict";

fn advice(builtin: &str) -> &'static str {
    match builtin {
        "eval" | "exec" | "compile" => NO_SOURCE_AT_RUN_TIME,
        "locals" => "write a dict of the variables that are needed",
        "__import__" => "write an `import` statement",
        _ => "do without it",
    }
}

impl Writer<'_, '_> {
    /// The RPython local of a variable of this function.
    pub fn local(&self, variable: VariableId) -> String {
        let name = &self.scopes().variables[variable].name;
        format!(
            "v{}_{}",
            variable.as_u32(),
            name.replace(|it: char| !it.is_ascii_alphanumeric(), "_")
        )
    }

    /// What a closure takes of a variable: the `Variable` if it is shared, and else its value.
    pub fn carrier(&self, variable: VariableId) -> String {
        let host = &self.scopes().scopes[self.scopes().scopes[self.scope].host];
        match host.captured.get_index_of(&variable) {
            None => self.local(variable),
            Some(index) if self.scopes().variables[variable].is_shared() => {
                format!("shared(callee, {index})")
            }
            Some(index) => format!("callee.captured[{index}]"),
        }
    }

    fn place(&self, variable: VariableId) -> String {
        let suffix = if self.scopes().variables[variable].is_shared() { ".value" } else { "" };
        self.carrier(variable) + suffix
    }

    pub fn is_bound(&self, variable: VariableId) -> bool {
        !self.scopes().variables[variable].is_deleted
            && self.bound.as_ref().is_none_or(|bound| bound.contains(&variable))
    }

    pub fn load_variable(&mut self, id: VariableId, range: TextRange) -> Code {
        let (variable, place) = (&self.scopes().variables[id], self.place(id));
        if self.is_bound(id) {
            return Code { text: place, is_stable: variable.never_changes() };
        }
        let is_free = variable.scope != self.scope;
        let check = if is_free { "bound_outside" } else { "bound" };
        format!("{check}({}, {place}, {})", self.site(range), literals::text(&variable.name)).into()
    }

    pub fn store_variable(&mut self, variable: VariableId, value: &Code) {
        self.line(format!("{} = {value}", self.place(variable)));
        if let Some(bound) = &mut self.bound {
            bound.insert(variable);
        }
    }

    /// Starts the variables of the current scope as unbound, but for those that have a value.
    pub fn start_variables(&mut self, parameters: &[VariableId]) {
        for &id in self.scopes().scopes[self.scope].variables.values() {
            let (local, is_parameter) = (self.local(id), parameters.contains(&id));
            let value = if is_parameter { &local } else { "None" };
            if self.scopes().variables[id].is_shared() {
                self.line(format!("{local} = Variable({value})"));
            } else if !is_parameter {
                self.line(format!("{local} = None"));
            }
            for bound in self.bound.iter_mut() {
                if is_parameter {
                    bound.insert(id)
                } else {
                    bound.remove(&id)
                };
            }
        }
    }

    pub fn global(&mut self, name: &str) -> Code {
        self.output
            .pool
            .add('G', format!("global_of({}, {})", module_name(self.module), literals::text(name)))
    }

    /// Whether a global can only be the builtin of that name.
    fn is_builtin(&self, name: &str) -> bool {
        is_python_builtin(name, 11, false)
            && !name.starts_with("__")
            && !self.output.reach.may_bind(self.output.modules, self.module.id, name)
    }

    /// Whether nothing can come between the module and its builtins.
    fn has_fixed_builtins(&self) -> bool {
        !self.scopes().reads_global("globals") && !self.output.reach.changes_builtins
    }

    /// The builtin that an expression is sure to be.
    pub fn builtin_named<'e>(&mut self, expression: &'e Expr) -> Option<&'e str> {
        let name = expression.as_name_expr()?.id.as_str();
        let is_special = matches!(name, "super" | "globals" | "locals" | "vars" | "dir");
        let is_sure = self.scopes().binding(self.scope, name) == Binding::Global
            && self.is_builtin(name)
            && (is_special || self.has_fixed_builtins());
        is_sure
            .then(|| self.output.fixed_builtins.insert((self.module.id, name.to_owned())))
            .map(|_| name)
    }

    fn load_global(&mut self, name: &str, range: TextRange) -> Code {
        let is_builtin = self.is_builtin(name);
        if is_builtin && matches!(name, "eval" | "exec" | "compile") && self.is_in_function_branch()
        {
            let message = format!("`{name}` is not supported, and ends a run that comes here");
            self.output
                .warnings
                .push(Diagnostic::warning(self.module.span(range), message).help(advice(name)));
            return self.output.pool.constant(format!("without_compiler('{name}')"));
        }
        if is_builtin || name == "__import__" {
            let message = format!("the builtin `{name}` is not supported");
            let refusal = Diagnostic::error(self.module.span(range), message).help(advice(name));
            self.output.wanted.push(Wanted {
                module: "builtins".into(),
                name: name.into(),
                refusal,
            });
        }
        if is_builtin && self.has_fixed_builtins() {
            self.output.fixed_builtins.insert((self.module.id, name.to_owned()));
            return self.output.pool.constant(format!("builtin({})", literals::text(name)));
        }
        if name == "__debug__" {
            return Code::stable("TRUE");
        }
        format!("load_global({}, {})", self.site(range), self.global(name)).into()
    }

    pub fn load_name(&mut self, name: &str, range: TextRange) -> Code {
        let name = self.scopes().mangled(self.scope, name);
        match self.scopes().binding(self.scope, &name) {
            Binding::Variable(variable) => self.load_variable(variable, range),
            Binding::Global => self.load_global(&name, range),
            Binding::Member => {
                let (site, key, global) =
                    (self.site(range), self.output.pool.string(&name), self.global(&name));
                format!("load_member({site}, namespace, {key}, {global})").into()
            }
        }
    }

    pub fn store_name(&mut self, name: &str, node: impl Ranged, value: &Code) {
        let name = self.scopes().mangled(self.scope, name);
        let line = match self.scopes().binding(self.scope, &name) {
            Binding::Variable(variable) => return self.store_variable(variable, value),
            Binding::Global => format!("store_global({}, {value})", self.global(&name)),
            Binding::Member => {
                if name == "__del__" {
                    let help = "call a `close` method, or use `with`: nothing runs when an object is dropped";
                    self.refuse(node.range(), "`__del__` is not supported", help);
                }
                format!(
                    "store_member({}, namespace, {}, {value})",
                    self.site(node),
                    self.output.pool.string(&name)
                )
            }
        };
        self.line(line);
    }

    /// `must_be_bound` is false at the end of an `except`.
    pub fn delete_name(&mut self, name: &str, range: TextRange, must_be_bound: bool) {
        let name = self.scopes().mangled(self.scope, name);
        let (site, must) = (self.site(range), literals::truth(must_be_bound));
        let line = match self.scopes().binding(self.scope, &name) {
            Binding::Variable(variable) => {
                if must_be_bound {
                    let check = self.load_variable(variable, range);
                    self.line(check.text);
                }
                format!("{} = None", self.place(variable))
            }
            Binding::Global => format!("delete_global({site}, {}, {must})", self.global(&name)),
            Binding::Member => {
                format!(
                    "delete_member({site}, namespace, {}, {must})",
                    self.output.pool.string(&name)
                )
            }
        };
        self.line(line);
    }
}

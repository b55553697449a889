//! Imports, and the refusal of what the library lacks.

use kindling_source::Diagnostic;
use ruff_python_ast as ast;
use ruff_python_stdlib::sys::is_known_standard_library;
use ruff_text_size::{Ranged, TextRange};

use super::writer::{Code, Writer};
use super::{literals, module_name};
use crate::Wanted;
use crate::modules::{Home, Missing, Module};
use crate::scopes::bound_name;

/// CPython lacks these too on other systems, so programs have another way.
const OF_WINDOWS: &[&str] = &["_winapi", "msvcrt", "nt", "winreg", "winsound"];

/// The attributes that show how CPython runs a program.
const INTERNALS: &[&str] = &[
    "__basicsize__",
    "__builtins__",
    "__closure__",
    "__flags__",
    "__globals__",
    "__sizeof__",
    "__text_signature__",
    "co_cellvars",
    "co_code",
    "co_consts",
    "co_filename",
    "co_firstlineno",
    "co_flags",
    "co_freevars",
    "co_names",
    "co_nlocals",
    "co_varnames",
    "gi_code",
    "gi_frame",
    "tb_frame",
    "tb_lasti",
];

fn advice(module: &str) -> &'static str {
    match module {
        "threading" | "_thread" | "concurrent" | "multiprocessing" => {
            "a program has one thread; for deep recursion, `sys.setrecursionlimit` is enough"
        }
        "asyncio" => "use generators",
        "ctypes" => "there are no C extensions; use `struct`, or an extern of `kindling.embed`",
        "importlib" | "runpy" => "write an `import` statement",
        _ => "do without it, or import it in a `try` that catches `ImportError`",
    }
}

impl<'a> Writer<'_, 'a> {
    /// Imports what the node was linked to. Where that is missing, the import raises.
    fn imported(
        &mut self,
        statement: TextRange,
        node: TextRange,
        blamed: TextRange,
    ) -> Option<(&'a Module, Code)> {
        let site = self.site(statement);
        let missing = match &self.output.reach.imports[&(self.module.id, node.start())] {
            Ok(id) => {
                let module = self.output.modules.all[*id];
                return Some((
                    module,
                    self.hold(format!("import_module({site}, {})", module_name(module))),
                ));
            }
            Err(missing) => missing,
        };
        let (kind, argument, message, help) = match missing {
            Missing::Package(message) => {
                ("no_package", *message, (*message).to_owned(), "run it with `-m`")
            }
            Missing::Module(name)
                if is_known_standard_library(11, name.split('.').next().unwrap_or(name)) =>
            {
                if !self.is_guarded && !OF_WINDOWS.contains(&name.as_str()) {
                    let refusal =
                        self.gap(blamed, &format!("the module `{name}`"), advice(name), None);
                    self.output.report(refusal);
                }
                self.line(format!("fail_no_module({site}, {})", literals::text(name)));
                return None;
            }
            Missing::Module(name) => {
                let help = "give its folder with `--path`; it must be written in Python, and changes to `sys.path` come too late";
                ("no_module", name.as_str(), format!("no module named `{name}`"), help)
            }
        };
        let span = self.module.span(blamed);
        if self.is_unconditional {
            self.output.errors.push(Diagnostic::error(span, message).help(help));
        } else if !self.is_guarded {
            self.output.warnings.push(Diagnostic::warning(span, message).help(help));
        }
        self.line(format!("fail_{kind}({site}, {})", literals::text(argument)));
        None
    }

    pub fn import(&mut self, statement: &'a ast::StmtImport) {
        for alias in statement
            .names
            .iter()
            .filter(|it| !self.output.reach.is_dropped(self.module, it))
            .collect::<Vec<_>>()
        {
            let Some((mut module, mut value)) =
                self.imported(statement.range, alias.range, alias.name.range)
            else {
                continue;
            };
            while let (None, Some(package)) = (&alias.asname, module.package) {
                module = self.output.modules.all[package];
                value = format!("import_module(0, {})", module_name(module)).into();
            }
            self.store_name(bound_name(alias), alias, &value);
        }
    }

    pub fn import_from(&mut self, statement: &'a ast::StmtImportFrom) {
        let kept: Vec<_> = statement
            .names
            .iter()
            .filter(|it| !self.output.reach.is_dropped(self.module, it))
            .collect();
        if kept.is_empty() || statement.module.as_deref() == Some("__future__") {
            return;
        }
        let blamed = statement.module.as_ref().map_or(statement.range, Ranged::range);
        let Some((module, value)) = self.imported(statement.range, statement.range, blamed) else {
            return;
        };
        let site = self.site(statement);
        for alias in kept {
            if &alias.name == "*" {
                self.line(format!("import_all({site}, {value}, {})", module_name(self.module)));
                continue;
            }
            let submodule = self
                .output
                .reach
                .imports
                .get(&(self.module.id, alias.start()))
                .and_then(|it| it.as_ref().ok());
            if submodule.is_none() {
                self.check_member(module, &alias.name);
            }
            let submodule =
                submodule.map_or("None".into(), |&it| module_name(self.output.modules.all[it]));
            let member = format!(
                "import_name({site}, {value}, {}, {submodule})",
                self.output.pool.attribute(&alias.name)
            );
            self.store_name(bound_name(alias), alias, &member.into());
        }
    }

    /// Refuses a name that the library's version of a standard module lacks.
    fn check_member(&mut self, module: &Module, name: &ast::Identifier) {
        if !self.module.is_users()
            || module.is_users()
            || self.is_guarded
            || name.starts_with("__") && name.ends_with("__")
        {
            return;
        }
        let (reach, modules) = (self.output.reach, self.output.modules);
        let is_submodule = self
            .output
            .linked()
            .any(|it| it.package == Some(module.id) && it.name.rsplit('.').next() == Some(name));
        let sources = reach.with_star_sources(module.id);
        if is_submodule || sources.iter().any(|&it| modules.all[it].scopes.binds_global(name)) {
            return;
        }
        let built_in =
            sources.iter().map(|&it| modules.all[it]).find(|it| it.home == Home::BuiltIn);
        let lacks = built_in
            .map(|it| format!("lacks('{}', {})", it.name, literals::bytes(name.as_bytes())));
        let what = format!("`{}.{name}`", module.name);
        let refusal = self.gap(name.range, &what, "check its spelling, or do without it", lacks);
        match built_in {
            Some(it) => self.output.wanted.push(Wanted {
                module: it.name.clone(),
                name: name.to_string(),
                refusal,
            }),
            None => self.output.report(refusal),
        }
    }

    /// What to say of a gap in the library. Code that a run may well never reach gets a warning, and
    /// ends the run if it is reached and the `condition` holds.
    fn gap(
        &mut self,
        range: TextRange,
        what: &str,
        help: &str,
        condition: Option<String>,
    ) -> Diagnostic {
        let span = self.module.span(range);
        if !self.is_in_function_branch() && !self.is_in_method() {
            return Diagnostic::error(span, format!("{what} is not supported")).help(help);
        }
        let condition = condition.unwrap_or("True".into());
        self.block(format!("if {condition}"), |this| {
            this.line(format!("py.unsupported({})", literals::text(what)))
        });
        Diagnostic::warning(
            span,
            format!("{what} is not supported, and ends a run that comes here"),
        )
        .help(help)
    }

    /// Refuses an attribute that CPython has and Kindling lacks.
    pub fn check_attribute(&mut self, attribute: &ast::ExprAttribute) {
        let (name, mentions) = (attribute.attr.as_str(), &self.output.reach.mentions);
        // The program may ask `hasattr` first, or have such an attribute itself.
        if mentions.provided_for.contains(name) || mentions.members.contains(name) {
            return;
        }
        if INTERNALS.contains(&name) && self.module.is_users() && !self.is_guarded {
            let help =
                "a compiled program has no frames and no bytecode; `traceback` has its places";
            let refusal = self.gap(attribute.attr.range, &format!("`{name}`"), help, None);
            self.output.report(refusal);
        }
        let Some(name) =
            attribute.value.as_name_expr().filter(|it| !self.scopes().is_variable_read(it.start()))
        else {
            return;
        };
        let Some(&module) = self.output.reach.aliases.get(&(self.module.id, name.id.to_string()))
        else {
            return;
        };
        self.check_member(self.output.modules.all[module], &attribute.attr);
    }
}

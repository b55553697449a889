//! Calls, and the builtins whose calls the run time has a shorter way for.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::module_name;
use super::writer::{Code, Operands, Writer, joined};
use crate::scopes::{Binding, CLASS_CELL, MODULE_SCOPE};

/// The run time's `MOST_DIRECT`: a function of more parameters takes them in a list.
pub const MOST_DIRECT: usize = 5;

fn is_plain(arguments: &ast::Arguments) -> bool {
    arguments.keywords.is_empty() && !arguments.args.iter().any(Expr::is_starred_expr)
}

impl<'a> Writer<'_, 'a> {
    pub fn is_instance_call(&mut self, call: &ast::ExprCall) -> bool {
        is_plain(&call.arguments)
            && call.arguments.len() == 2
            && self.builtin_named(&call.func) == Some("isinstance")
    }

    pub fn call(&mut self, call: &'a ast::ExprCall) -> Code {
        if let Some(hint) = self.hint_call(call) {
            return hint;
        }
        let arguments = &call.arguments;
        if is_plain(arguments) {
            if let Some(code) = self.builtin_call(call) {
                return code;
            }
            if let (Expr::Attribute(method), true) = (&*call.func, arguments.len() < MOST_DIRECT) {
                return self.method_call(call, method);
            }
        }
        let site = match &*call.func {
            Expr::Attribute(method) => self.attribute_site(method, call.range()),
            _ => self.site(call),
        };
        let is_spread = arguments.args.iter().any(Expr::is_starred_expr)
            || arguments.keywords.iter().any(|it| it.arg.is_none());
        if is_spread {
            return self.spread_call(call, site);
        }
        let named = arguments.keywords.iter().map(|keyword| &keyword.value);
        let codes = self.values(std::iter::once(&*call.func).chain(&*arguments.args).chain(named));
        if arguments.keywords.is_empty() && arguments.len() <= MOST_DIRECT {
            let name =
                call.func.as_name_expr().filter(|it| !self.scopes().is_variable_read(it.start()));
            let direct =
                name.and_then(|it| self.output.likely.caller(false, &it.id, arguments.len()));
            return format!("{}({site}, {})", direct.unwrap_or("call".into()), joined(&codes))
                .into();
        }
        let keywords: Vec<_> = arguments
            .keywords
            .iter()
            .flat_map(|it| &it.arg)
            .map(|it| self.output.pool.string(it))
            .collect();
        let keywords = match keywords[..] {
            [] => Code::stable("None"),
            // A list of defaults must not share this one, whose items are typed as strings.
            _ => self.output.pool.constant(format!("list([{}])", joined(&keywords))),
        };
        format!("call_list({site}, {}, [{}], {keywords})", codes[0], joined(&codes[1..])).into()
    }

    fn spread_call(&mut self, call: &'a ast::ExprCall, site: usize) -> Code {
        if let ([Expr::Starred(only)], []) = (&*call.arguments.args, &*call.arguments.keywords) {
            return self.operate("call_spread", site, [&*call.func, &only.value]);
        }
        let callee = self.held(&call.func);
        let alone = match &*call.arguments.args {
            [Expr::Starred(only)] => Some(&*only.value),
            _ => None,
        };
        let mut positional = match alone {
            Some(iterable) => self.held(iterable),
            None => {
                let list = self.fixed_items(&call.arguments.args);
                self.hold(list)
            }
        };
        let named = self.named_arguments(&call.arguments.keywords, &callee.text, site);
        // CPython spreads a lone `*iterable` only after it has evaluated the keywords.
        if alone.is_some() {
            positional = self.hold(format!("spread_alone({site}, {positional}, {callee})"));
        }
        format!("call_named({site}, {callee}, {positional}, {named})").into()
    }

    /// A `Dict` of the keyword arguments, or `None`.
    pub fn named_arguments(
        &mut self,
        keywords: &'a [ast::Keyword],
        callee: &str,
        site: usize,
    ) -> Code {
        if keywords.is_empty() {
            return Code::stable("None");
        }
        let named = self.hold("py.Dict()".to_owned());
        for keyword in keywords {
            let value = self.value(&keyword.value);
            let line = match &keyword.arg {
                Some(name) => format!(
                    "add_named({site}, {named}, {}, {value}, {callee})",
                    self.output.pool.string(name)
                ),
                None => format!("spread_named({site}, {named}, {value}, {callee})"),
            };
            self.line(line);
        }
        named
    }

    /// Whether evaluating an argument can neither fail nor have an effect.
    fn is_inert(&mut self, argument: &'a Expr) -> bool {
        match argument {
            Expr::Name(name) => match self
                .scopes()
                .binding(self.scope, &self.scopes().mangled(self.scope, &name.id))
            {
                Binding::Variable(variable) => self.is_bound(variable),
                _ => false,
            },
            _ => self.constant(argument).is_some(),
        }
    }

    /// `object.name(...)`, with no bound method in between.
    fn method_call(&mut self, call: &'a ast::ExprCall, method: &'a ast::ExprAttribute) -> Code {
        self.check_attribute(method);
        let (arguments, name) = (&*call.arguments.args, self.attribute_name(&method.attr));
        let site = self.attribute_site(method, call.range());
        let lookup_site = self.attribute_site(method, method.range);
        let direct = self.output.likely.caller(true, &method.attr, arguments.len() + 1);
        let mut operands = Operands::default();
        let implicit = method.value.as_call_expr().and_then(|it| self.implicit_super(it));
        let (found, object) = match implicit {
            Some((class, object)) => {
                (format!("find_inherited({lookup_site}, {class}, {object}, {name})"), object)
            }
            None if direct.is_none() && arguments.iter().all(|it| self.is_inert(it)) => {
                let mut codes = self.values(std::iter::once(&*method.value).chain(arguments));
                codes.insert(1, name);
                return format!("call_attr({site}, {lookup_site}, {})", joined(&codes)).into();
            }
            None => {
                let object = self.held(&method.value);
                (format!("find_method({lookup_site}, {object}, {name})"), object)
            }
        };
        self.push_operand(&mut operands, found.into());
        self.push_operand(&mut operands, object);
        self.add_values(&mut operands, arguments);
        format!(
            "{}({site}, {})",
            direct.unwrap_or("call_method".into()),
            joined(&self.finish_operands(operands))
        )
        .into()
    }

    /// The class and the object of a `super()` that has no arguments.
    fn implicit_super(&mut self, call: &ast::ExprCall) -> Option<(Code, Code)> {
        if !call.arguments.is_empty() || self.builtin_named(&call.func) != Some("super") {
            return None;
        }
        let Binding::Variable(class) = self.scopes().binding(self.scope, CLASS_CELL) else {
            return None;
        };
        let object = self.load_variable(self.receiver?, call.range());
        Some((self.load_variable(class, call.range()), self.hold(object)))
    }

    fn builtin_call(&mut self, call: &'a ast::ExprCall) -> Option<Code> {
        let arguments = &*call.arguments.args;
        let function = match (self.builtin_named(&call.func)?, arguments.len()) {
            ("len", 1) => "length",
            ("type", 1) => return Some(format!("type_of({})", self.value(&arguments[0])).into()),
            ("isinstance", 2) => {
                let site = self.site(call);
                return Some(
                    format!("boolean({})", self.operate("is_instance", site, arguments)).into(),
                );
            }
            ("super", 0) => {
                let (class, object) = self.implicit_super(call)?;
                let function = self.value(&call.func);
                return Some(
                    format!("call({}, {function}, {class}, {object})", self.site(call)).into(),
                );
            }
            (name @ ("globals" | "locals" | "vars"), 0)
                if name == "globals" || self.scope == MODULE_SCOPE =>
            {
                return Some(format!("{}.as_dict()", module_name(self.module)).into());
            }
            (name @ ("vars" | "dir"), 0) => {
                let message = format!("`{name}()` without an argument is not supported");
                return Some(self.refuse(
                    call,
                    &message,
                    "write out the variables that are needed",
                ));
            }
            _ => return None,
        };
        let site = self.site(call);
        Some(self.operate(function, site, arguments))
    }
}

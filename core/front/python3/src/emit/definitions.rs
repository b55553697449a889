//! Functions, classes and the bodies of modules.

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::calls::MOST_DIRECT;
use super::writer::{Code, Frame, Line, Operands, Writer, joined};
use super::{literals, module_name};
use crate::modules::Module;
use crate::scopes::{Binding, CLASS_CELL, ScopeKind};

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Def(&'a ast::StmtFunctionDef),
    Expression(&'a Expr),
    Generator(&'a ast::ExprGenerator),
    Class(&'a [Stmt]),
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub range: TextRange,
    pub parameters: Option<&'a ast::Parameters>,
    pub body: Body<'a>,
}

/// A function that has been written.
pub struct Written {
    /// Its RPython function, and its `Code`.
    pub entry: String,
    pub constant: String,
    /// The list of what it captures, or `None`.
    pub captured: String,
}

/// A library's docstrings are left out.
pub fn docstring(module: &Module, body: &[Stmt]) -> String {
    let first = body.first().and_then(Stmt::as_expr_stmt).filter(|_| module.is_users());
    let text = first.and_then(|it| it.value.as_string_literal_expr());
    text.map_or("None".into(), |it| literals::text(it.value.to_str()))
}

/// In the order in which a function takes them.
fn parameter_names(parameters: &ast::Parameters) -> impl Iterator<Item = &str> {
    let gathering =
        [&parameters.vararg, &parameters.kwarg].into_iter().flatten().map(|it| it.name.as_str());
    parameters.iter_non_variadic_params().map(|it| it.name().as_str()).chain(gathering)
}

impl<'a> Writer<'_, 'a> {
    pub fn add_to_output(&mut self, text: String) {
        self.output.lines.push(Line { indent: 0, text, span: self.span });
    }

    /// Moves the lines into the output, as the body of a function.
    fn finish_function(&mut self, head: String) {
        self.add_to_output(format!("def {head}:"));
        self.output.lines.append(&mut self.lines);
    }

    pub fn module_body(mut self) {
        let module = module_name(self.module);
        self.start_annotations();
        self.statements(&self.module.body);
        self.line("return");
        self.finish_function(format!("body_of_{module}()"));
        self.add_to_output(format!("set_body({module}, body_of_{module})"));
    }

    /// The `__qualname__` of a definition that stands at the current place.
    fn qualified(&self, name: &str) -> String {
        let is_global = !name.starts_with('<')
            && self.scopes().binding(self.scope, &self.scopes().mangled(self.scope, name))
                == Binding::Global;
        if is_global { name.to_owned() } else { format!("{}{name}", self.frame.prefix) }
    }

    fn signature(&self, definition: Definition<'_>, scope: crate::scopes::ScopeId) -> String {
        let Some(all) = definition.parameters else {
            let takes_one = matches!(definition.body, Body::Generator(_) | Body::Class(_));
            return if takes_one {
                "[u'.0'], 1, 1, False, False"
            } else {
                "[], 0, 0, False, False"
            }
            .into();
        };
        let names = all
            .iter_non_variadic_params()
            .map(|it| Code::stable(literals::text(&self.scopes().mangled(scope, it.name()))));
        let (only, positional) = (all.posonlyargs.len(), all.posonlyargs.len() + all.args.len());
        let [rest, named] = [&all.vararg, &all.kwarg].map(|it| literals::truth(it.is_some()));
        let starred = parameter_names(all).skip(positional + all.kwonlyargs.len());
        let starred: Vec<_> = starred.map(|it| Code::stable(literals::text(it))).collect();
        let (names, starred) = (joined(&names.collect::<Vec<_>>()), joined(&starred));
        format!("[{names}], {only}, {positional}, {rest}, {named}, [{starred}]")
    }

    /// Writes the function of a definition.
    pub fn code_of(&mut self, definition: Definition<'a>) -> Written {
        let Definition { name, range, body, .. } = definition;
        let is_class = matches!(body, Body::Class(_));
        let scope = self
            .scopes()
            .opened_by(range, if is_class { ScopeKind::Class } else { ScopeKind::Function });
        let qualified = self.qualified(name);
        let prefix = if is_class || name == "<genexpr>" {
            format!("{qualified}.")
        } else {
            format!("{qualified}.<locals>.")
        };
        self.output.function_count += 1;
        let [entry, constant] =
            ['f', 'C'].map(|prefix| format!("{prefix}{}", self.output.function_count));
        let (runs_once, is_unconditional) =
            (is_class && self.runs_once, is_class && self.is_unconditional);
        let mut inner = self.nested(scope, Frame { name: name.into(), prefix, outer_site: 0 });
        (inner.runs_once, inner.is_unconditional) = (runs_once, is_unconditional);
        inner.function(&entry, definition);
        if let Body::Def(def) = body {
            self.mark_function(&entry, def);
        }

        let doc = match body {
            Body::Def(def) => docstring(self.module, &def.body),
            Body::Class(body) => docstring(self.module, body),
            _ => "None".into(),
        };
        let names = [name, &qualified].map(literals::text).join(", ");
        let (signature, module) = (self.signature(definition, scope), module_name(self.module));
        self.add_to_output(format!(
            "{constant} = code({entry}, {names}, Signature({signature}), {module}, {doc})"
        ));
        let captured: Vec<_> =
            self.scopes().scopes[scope].captured.iter().map(|&it| self.carrier(it)).collect();
        let captured =
            if captured.is_empty() { "None".into() } else { format!("[{}]", captured.join(", ")) };
        Written { entry, constant, captured }
    }

    fn function(
        &mut self,
        entry: &str,
        Definition { parameters, body, range, .. }: Definition<'a>,
    ) {
        let scope = &self.scopes().scopes[self.scope];
        let names = parameters.into_iter().flat_map(parameter_names);
        let variables: Vec<_> =
            names.map(|name| scope.variables[&*self.scopes().mangled(self.scope, name)]).collect();
        let is_positional = parameters.is_some_and(|it| it.posonlyargs.len() + it.args.len() > 0);
        self.receiver = variables.first().copied().filter(|_| is_positional);
        let mut locals: Vec<_> = variables.iter().map(|&it| self.local(it)).collect();
        match body {
            Body::Generator(_) => locals.push("iterator".into()),
            Body::Class(_) => locals.push("namespace".into()),
            _ if locals.len() > MOST_DIRECT => {
                for (index, local) in
                    std::mem::replace(&mut locals, vec!["values".into()]).iter().enumerate()
                {
                    self.line(format!("{local} = values[{index}]"));
                }
            }
            _ => {}
        }
        let span = self.span;
        self.start_variables(&variables);
        match body {
            Body::Def(def) => self.statements(&def.body),
            Body::Expression(value) => {
                let value = self.value(value);
                self.give(&value);
            }
            Body::Generator(it) => {
                self.clauses(range, &it.generators, Code::stable("iterator"), |this| {
                    let item = this.value(&it.elt);
                    this.line(format!("yield as_object({item})"));
                    let site = this.site(range);
                    this.line(format!("receive({site}, generator)"));
                })
            }
            Body::Class(body) => self.class_body(range, body),
        }
        self.span = span;
        self.give(&Code::stable("NONE"));
        let parameters =
            std::iter::once("callee".to_owned()).chain(locals).collect::<Vec<_>>().join(", ");
        if scope.is_generator {
            // Its `yield`s may all have stood in dead branches.
            self.line("yield NONE");
            self.finish_function(format!("{entry}_steps(generator, {parameters})"));
            self.line(format!("return start_generator({entry}_steps, {parameters})"));
        }
        self.finish_function(format!("{entry}({parameters})"));
    }

    fn class_body(&mut self, range: TextRange, body: &'a [Stmt]) {
        let site = self.site(range);
        self.line(format!("begin_class({site}, namespace, callee)"));
        self.start_annotations();
        self.statements(body);
        let cell = self.scopes().scopes[self.scope].variables[CLASS_CELL];
        if self.scopes().variables[cell].is_shared() {
            let key = self.output.pool.string("__classcell__");
            self.line(format!("store_member({site}, namespace, {key}, {})", self.local(cell)));
        }
    }

    /// A list with an item for each named parameter, or `None`.
    fn defaults(&mut self, parameters: Option<&'a ast::Parameters>) -> Code {
        let all = || parameters.into_iter().flat_map(ast::Parameters::iter_non_variadic_params);
        if all().all(|it| it.default.is_none()) {
            return Code::stable("None");
        }
        let constants =
            all().map(|it| it.default().map_or(Some(Code::stable("None")), |it| self.constant(it)));
        if let Some(constants) = constants.collect::<Option<Vec<_>>>() {
            return self.output.pool.constant(format!("[{}]", joined(&constants)));
        }
        let mut operands = Operands::default();
        for parameter in all() {
            let code = parameter.default().map_or(Code::stable("None"), |it| self.value(it));
            self.push_operand(&mut operands, code);
        }
        format!("[{}]", joined(&self.finish_operands(operands))).into()
    }

    pub fn function_value(&mut self, definition: Definition<'a>, defaults: &Code) -> Code {
        let Written { entry, constant, captured } = self.code_of(definition);
        let made = format!("Function({constant}, {captured}, {defaults})");
        if !self.runs_once || captured != "None" || !defaults.is_stable {
            return made.into();
        }
        let prebuilt = entry.to_uppercase();
        self.add_to_output(format!("{prebuilt} = {made}"));
        if let Body::Def(def) = definition.body
            && let Some((caller, is_method)) = self.output.likely.defined_by(self.module, def)
        {
            let is_method = literals::truth(is_method);
            self.add_to_output(format!("{caller} = direct_call({prebuilt}, {entry}, {is_method})"));
        }
        Code::stable(prebuilt)
    }

    pub fn lambda(&mut self, lambda: &'a ast::ExprLambda) -> Code {
        let (parameters, body) = (lambda.parameters.as_deref(), Body::Expression(&lambda.body));
        let defaults = self.defaults(parameters);
        self.function_value(
            Definition { name: "<lambda>", range: lambda.range, parameters, body },
            &defaults,
        )
    }

    /// Evaluates the decorators, makes the object, decorates it and binds it.
    fn decorated(
        &mut self,
        name: &'a ast::Identifier,
        decorators: &'a [ast::Decorator],
        def: Option<&'a ast::StmtFunctionDef>,
        make: impl FnOnce(&mut Self) -> Code,
    ) {
        let functions: Vec<_> = decorators.iter().map(|it| self.held(&it.expression)).collect();
        let mut value = make(self);
        for (decorator, function) in decorators.iter().zip(functions).rev() {
            if let Some(embedded) =
                def.and_then(|def| self.embedded(&decorator.expression, def, &value))
            {
                value = embedded;
                continue;
            }
            let site = self.site(&decorator.expression);
            value = self.hold(format!("call({site}, {function}, {value})"));
        }
        self.store_name(name, name, &value);
    }

    pub fn function_definition(&mut self, def: &'a ast::StmtFunctionDef) {
        if def.is_async {
            self.refuse_async(&def.name);
        }
        self.locate(&def.name);
        self.decorated(&def.name, &def.decorator_list, Some(def), |this| {
            let (parameters, body) = (Some(&*def.parameters), Body::Def(def));
            let defaults = this.defaults(parameters);
            let defaults =
                if defaults.is_stable { defaults } else { Code::from(this.hold(defaults).text) };
            this.generic(def.range, def.type_params.as_deref(), |this, _| {
                let annotations = this.function_annotations(def);
                let function = this.function_value(
                    Definition { name: &def.name, range: def.range, parameters, body },
                    &defaults,
                );
                match annotations {
                    Some(annotations) => {
                        format!("with_annotations({function}, {annotations})").into()
                    }
                    None => function,
                }
            })
        });
    }

    pub fn class_definition(&mut self, class: &'a ast::StmtClassDef) {
        self.locate(&class.name);
        self.decorated(&class.name, &class.decorator_list, None, |this| {
            this.generic(class.range, class.type_params.as_deref(), |this, parameters| {
                let site = this.site(TextRange::new(this.keyword_before(&class.name), class.end()));
                let bases = format!("Tuple({})", this.fixed_items(class.bases()));
                let bases = match parameters {
                    Some(parameters) => {
                        this.type_helper("with_generic_base", &[bases.into(), parameters])
                    }
                    None => bases.into(),
                };
                let bases = this.hold(bases);
                let named = this.named_arguments(class.keywords(), "None", site);
                let definition = Definition {
                    name: &class.name,
                    range: class.range,
                    parameters: None,
                    body: Body::Class(&class.body),
                };
                let body = this.function_value(definition, &Code::stable("None"));
                format!("build_class({site}, {body}, {bases}, {named})").into()
            })
        });
    }

    /// The start of the `class` before a name. The statement itself starts at its decorators.
    fn keyword_before(&self, name: &ast::Identifier) -> ruff_text_size::TextSize {
        let before = &self.module.text[..name.start().to_usize()];
        ruff_text_size::TextSize::of(&before[..before.rfind("class").unwrap_or_default()])
    }
}

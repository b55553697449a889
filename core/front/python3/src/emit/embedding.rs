//! The decorators of `kindling.embed`, which are read from the source.

use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::writer::{Code, Writer};
use super::{literals, module_name};
use crate::modules::{MAIN, Module};
use crate::reach::EMBEDDING;

const CAN_CROSS: &str =
    "declare int, float, bool, str, bytes, None or a class at the top level of a module";

impl<'a> Writer<'_, 'a> {
    /// What a decorator makes of a function, if it is `export` or `extern`.
    pub fn embedded(
        &mut self,
        decorator: &'a Expr,
        def: &'a ast::StmtFunctionDef,
        function: &Code,
    ) -> Option<Code> {
        let arguments = decorator.as_call_expr().map(|it| &it.arguments);
        let callee = decorator.as_call_expr().map_or(decorator, |it| &it.func);
        let role =
            self.output.reach.member_named(self.output.modules, self.module, callee, EMBEDDING);
        let role = role.filter(|&it| it == "export" || it == "extern")?;
        let all = &def.parameters;
        if all.vararg.is_some()
            || all.kwarg.is_some()
            || !all.kwonlyargs.is_empty()
            || !self.runs_once
        {
            let message = format!("an {role} is defined once, and has only positional parameters");
            return Some(self.refuse(
                &def.name,
                &message,
                "wrap it in such a function, at the top level",
            ));
        }
        let keyword = |name| Some(&arguments?.find_keyword(name)?.value);
        let (types, result): (Vec<_>, _) = match arguments
            .filter(|it| !it.args.is_empty() || keyword("result").is_some())
        {
            Some(given) => {
                (given.args.iter().map(|it| (it.range(), Some(it))).collect(), keyword("result"))
            }
            None => (
                all.iter().map(|it| (it.range(), it.annotation())).collect(),
                def.returns.as_deref(),
            ),
        };
        if types.len() != all.len() {
            let message = format!(
                "`{}` has {} parameters, and this declares the types of {}",
                def.name,
                all.len(),
                types.len()
            );
            return Some(self.refuse(
                decorator,
                &message,
                "give one type for each, or none and annotate them",
            ));
        }
        let types: String =
            types.into_iter().map(|(range, it)| self.crossing(range, it) + ", ").collect();
        let result = result.map_or("NOTHING".into(), |it| self.crossing(it.range(), Some(it)));
        let name = keyword("name")
            .and_then(Expr::as_string_literal_expr)
            .map_or(def.name.as_str(), |it| it.value.to_str());
        let names: String =
            all.iter().map(|it| literals::bytes(it.name().as_bytes()) + ", ").collect();
        let is_export = role == "export";
        let is_wanted = |it: &&Module| if is_export { it.id == MAIN } else { it.name == EMBEDDING };
        let module = module_name(self.output.linked().find(is_wanted)?);
        if !self.output.interface.insert((is_export, name.to_owned())) {
            return Some(self.refuse(
                decorator,
                &format!("there is already an {role} `{name}`"),
                "give this one a `name=`",
            ));
        }
        let maker = format!(
            "declare_{role}({}, [{names}], [{types}], {result}, {module})",
            literals::bytes(name.as_bytes())
        );
        let declared = self.output.pool.add('E', maker);
        if !is_export {
            return Some(declared);
        }
        let function = self.hold(function.clone());
        self.line(format!("{declared}.value = {function}"));
        Some(function)
    }

    /// The run time's description of a type that crosses to the host.
    fn crossing(&mut self, range: TextRange, declared: Option<&'a Expr>) -> String {
        let Some(declared) = declared else {
            self.refuse(range, "this parameter has no type", CAN_CROSS);
            return "NOTHING".into();
        };
        self.crossing_of(declared).unwrap_or_else(|| {
            self.refuse(
                range,
                &format!("`{}` can't cross to the host", &self.module.text[range]),
                CAN_CROSS,
            );
            "NOTHING".into()
        })
    }

    fn crossing_of(&mut self, declared: &'a Expr) -> Option<String> {
        let optional = match declared {
            Expr::NoneLiteral(_) => return Some("NOTHING".into()),
            Expr::Name(name) => return self.named_crossing(&name.id),
            Expr::Attribute(it) => return self.handle_type(&it.attr, 0),
            Expr::StringLiteral(it) => return self.named_crossing(it.value.to_str()),
            Expr::BinOp(it) if it.op == Operator::BitOr && it.right.is_none_literal_expr() => {
                &*it.left
            }
            Expr::Subscript(it) if self.module.text[it.value.range()].ends_with("Optional") => {
                &it.slice
            }
            Expr::Call(it) if self.module.text[it.func.range()].ends_with("optional") => {
                it.arguments.args.first()?
            }
            _ => return None,
        };
        let plain = self.crossing_of(optional)?;
        (!["INT", "FLOAT", "BOOL", "NOTHING"].contains(&&*plain))
            .then(|| format!("or_none({plain})"))
    }

    fn named_crossing(&mut self, name: &str) -> Option<String> {
        match name {
            "int" | "float" | "bool" | "str" | "bytes" => Some(name.to_uppercase()),
            _ => self.handle_type(name, 0),
        }
    }

    /// The type of the handles of one of the user's classes, which this module's own comes first among.
    fn handle_type(&mut self, name: &str, depth: usize) -> Option<String> {
        const MOST_ANCESTORS: usize = 100;
        let modules =
            std::iter::once(self.module).chain(self.output.linked().filter(|it| it.is_users()));
        let mut classes = modules.flat_map(|module| {
            module.body.iter().filter_map(Stmt::as_class_def_stmt).map(move |it| (module, it))
        });
        let (module, class) =
            classes.find(|(_, class)| &class.name == name).filter(|_| depth < MOST_ANCESTORS)?;
        let bases = class.bases().iter().filter_map(Expr::as_name_expr).filter(|it| it.id != name);
        let parent = bases
            .into_iter()
            .find_map(|base| self.handle_type(&base.id, depth + 1))
            .unwrap_or("None".into());
        let maker = format!(
            "handle_type(global_of({}, {}), {parent})",
            module_name(module),
            literals::text(name)
        );
        Some(self.output.pool.add('E', maker).text)
    }
}

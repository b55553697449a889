//! Follows a name back through imports, to see whether it is one of Kindling's own.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::Reach;
use crate::modules::{Module, ModuleId, Modules};

/// A `JitDriver(...)` that is assigned to a name.
pub struct Driver {
    pub module: ModuleId,
    pub name: String,
    /// `None` unless they are written out.
    pub greens: Option<Vec<String>>,
    pub has_location: bool,
}

/// The last name of `name` or `owner.name`.
pub fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(it) => Some(&it.attr),
        _ => None,
    }
}

impl Driver {
    pub fn assigned(module: &Module, target: &Expr, value: &Expr) -> Option<Driver> {
        let call: &ast::ExprCall =
            value.as_call_expr().filter(|it| last_name(&it.func) == Some("JitDriver"))?;
        let greens = match call.arguments.find_argument_value("greens", 0) {
            Some(
                Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }),
            ) => {
                elts.iter().map(|it| Some(it.as_string_literal_expr()?.value.to_string())).collect()
            }
            _ => None,
        };
        let has_location = call.arguments.find_keyword("get_printable_location").is_some();
        Some(Driver {
            module: module.id,
            name: last_name(target)?.to_owned(),
            greens,
            has_location,
        })
    }
}

impl Reach {
    /// The driver that a merge point is called on: that of its name, or the program's only one.
    pub fn driver(&self, module: &Module, receiver: &Expr) -> Option<&Driver> {
        let named =
            || self.drivers.iter().filter(|it| Some(it.name.as_str()) == last_name(receiver));
        let only = self.drivers.first().filter(|_| self.drivers.len() == 1);
        named().find(|it| it.module == module.id).or_else(|| named().next()).or(only)
    }

    /// The name in the library's module `home` that an expression stands for.
    pub fn member_named<'e>(
        &'e self,
        modules: &Modules<'_>,
        module: &Module,
        expression: &'e Expr,
        home: &str,
    ) -> Option<&'e str> {
        let is_home = |id: ModuleId| !modules.all[id].is_users() && modules.all[id].name == home;
        if let Expr::Attribute(it) = expression {
            let is_dotted =
                module.text[it.value.range()] == *home && self.linked.iter().any(|&id| is_home(id));
            let alias = it
                .value
                .as_name_expr()
                .and_then(|it| self.aliases.get(&(module.id, it.id.to_string())));
            return (is_dotted || alias.is_some_and(|&id| is_home(id))).then_some(it.attr.as_str());
        }
        let name =
            expression.as_name_expr().filter(|it| !module.scopes.is_variable_read(it.start()))?;
        let imported = |(id, name): &(ModuleId, &'e str)| {
            let direct = self
                .imported_names
                .get(&(*id, (*name).to_owned()))
                .map(|(id, name)| (*id, name.as_str()));
            let starred = || {
                self.with_star_sources(*id)
                    .into_iter()
                    .skip(1)
                    .find(|&it| modules.all[it].scopes.binds_global(name))
            };
            direct.or_else(|| {
                Some((starred().filter(|_| !modules.all[*id].scopes.binds_global(name))?, *name))
            })
        };
        // Modules may import a name from each other in a cycle.
        let mut steps = std::iter::successors(Some((module.id, name.id.as_str())), imported)
            .take(self.linked.len() + 1);
        steps.find(|&(id, _)| is_home(id) && id != module.id).map(|(_, name)| name)
    }
}

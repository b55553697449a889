//! Guesses callees by name. A call that finds the guessed function calls it directly.

use ruff_python_ast::{self as ast, Stmt};
use rustc_hash::FxHashMap;

use super::calls::MOST_DIRECT;
use crate::modules::{Module, ModuleId, Modules};
use crate::reach::Reach;

struct Definition {
    module: ModuleId,
    start: u32,
    parameters: usize,
}

impl Definition {
    fn caller(&self) -> String {
        format!("call_{}_{}", self.module.as_u32(), self.start)
    }
}

/// The user's functions, and with `true` methods, by name. `None` if several have the name.
pub struct LikelyCallees(FxHashMap<(bool, String), Option<Definition>>);

/// Whether the function is prebuilt, and has an entry for its positional arguments.
fn is_plain(module: &Module, def: &ast::StmtFunctionDef) -> bool {
    let all = &def.parameters;
    let scope = module.scopes.opened_by(def.range, crate::scopes::ScopeKind::Function);
    def.decorator_list.is_empty()
        && module.scopes.scopes[scope].captured.is_empty()
        && all.len() == all.posonlyargs.len() + all.args.len()
        && all.len() <= MOST_DIRECT
        && all
            .iter_non_variadic_params()
            .all(|it| it.default().is_none_or(|it| it.is_literal_expr()))
}

impl LikelyCallees {
    pub fn of(modules: &Modules<'_>, reach: &Reach) -> LikelyCallees {
        let mut found = FxHashMap::default();
        for module in reach.linked.iter().map(|&id| modules.all[id]).filter(|it| it.is_users()) {
            let classes = module.body.iter().filter_map(Stmt::as_class_def_stmt);
            let members = classes.flat_map(|class| &class.body).map(|it| (true, it));
            for (is_method, statement) in module.body.iter().map(|it| (false, it)).chain(members) {
                let Stmt::FunctionDef(def) = statement else { continue };
                let (start, parameters) = (def.range.start().into(), def.parameters.len());
                let definition = is_plain(module, def).then_some(Definition {
                    module: module.id,
                    start,
                    parameters,
                });
                found
                    .entry((is_method, def.name.to_string()))
                    .and_modify(|it| *it = None)
                    .or_insert(definition);
            }
        }
        LikelyCallees(found)
    }

    /// The RPython function to call in place of `call` or `call_method`.
    pub fn caller(&self, is_method: bool, name: &str, arguments: usize) -> Option<String> {
        let definition = self.0.get(&(is_method, name.to_owned()))?.as_ref()?;
        (definition.parameters == arguments).then(|| definition.caller())
    }

    /// The caller that a `def` must define, and whether it is a method's.
    pub fn defined_by(
        &self,
        module: &Module,
        def: &ast::StmtFunctionDef,
    ) -> Option<(String, bool)> {
        [false, true].into_iter().find_map(|is_method| {
            let definition = self.0.get(&(is_method, def.name.to_string()))?.as_ref()?;
            let is_it =
                definition.module == module.id && definition.start == u32::from(def.range.start());
            is_it.then(|| (definition.caller(), is_method))
        })
    }
}

//! The conditions that are decided before the program runs. Their dead branches are never linked.

use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use rustc_hash::FxHashSet;

use crate::modules::{MAIN, Module};

/// `user_words` has each name, attribute, keyword and string of the user's code.
pub fn known_truth(test: &Expr, module: &Module, user_words: &FxHashSet<String>) -> Option<bool> {
    let of = |test| known_truth(test, module, user_words);
    match test {
        Expr::BooleanLiteral(literal) => Some(literal.value),
        Expr::NumberLiteral(number) => number.value.as_int().map(|it| *it != 0),
        Expr::Name(name) if name.id == "TYPE_CHECKING" => {
            (!module.is_users() || module.scopes.is_imported(&name.id)).then_some(false)
        }
        Expr::Attribute(it) if &it.attr == "TYPE_CHECKING" => {
            it.value.as_name_expr().filter(|it| module.scopes.is_imported(&it.id)).map(|_| false)
        }
        Expr::UnaryOp(it) if it.op.is_not() => of(&it.operand).map(|truth| !truth),
        Expr::BoolOp(it) => {
            let decisive = it.op.is_or();
            it.values
                .iter()
                .map(of)
                .find(|&truth| truth != Some(!decisive))
                .unwrap_or(Some(!decisive))
        }
        Expr::Compare(it) => (module.id != MAIN && is_main_test(it, module)).then_some(false),
        Expr::Call(call) if !module.is_users() => {
            call.func.as_name_expr().filter(|it| it.id == "is_mentioned")?;
            Some(
                user_words.contains(
                    call.arguments.args.first()?.as_string_literal_expr()?.value.to_str(),
                ),
            )
        }
        _ => None,
    }
}

/// `__name__ == "__main__"`, where nothing else sets that name. It can be false in the main module
/// too, which a call of an export imports.
fn is_main_test(test: &ast::ExprCompare, module: &Module) -> bool {
    let (Expr::Name(name), [CmpOp::Eq], [Expr::StringLiteral(text)]) =
        (&*test.left, &*test.ops, &*test.comparators)
    else {
        return false;
    };
    name.id == "__name__"
        && text.value == *"__main__"
        && !module.scopes.binds_global("__name__")
        && !module.scopes.is_variable_read(name.range.start())
}

/// The clauses of an `if` that can run. Only the last can lack a test.
pub fn live_clauses<'a>(
    statement: &'a ast::StmtIf,
    module: &Module,
    user_words: &FxHashSet<String>,
) -> Vec<(Option<&'a Expr>, &'a [Stmt])> {
    let others = statement.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
    let mut live = Vec::new();
    for (test, body) in std::iter::once((Some(&*statement.test), &statement.body[..])).chain(others)
    {
        match test.map_or(Some(true), |test| known_truth(test, module, user_words)) {
            Some(false) => {}
            None => live.push((test, body)),
            Some(true) => {
                live.push((None, body));
                break;
            }
        }
    }
    live
}

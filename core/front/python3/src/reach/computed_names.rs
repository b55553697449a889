//! Foresees the attributes that a program reaches without writing `.name`.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{self as ast, Expr, InterpolatedStringElement, Operator, Stmt};
use ruff_python_stdlib::identifiers::is_identifier;

use super::scanner::Scanner;

/// A string may be a name for `getattr`, a path for `attrgetter`, or a format with `{0.real}`.
pub fn in_text(scanner: &mut Scanner<'_, '_, '_>, text: &str) {
    if is_identifier(text) {
        scanner.mention(text);
    } else if scanner.module.is_users() && (text.contains('{') || !text.contains(' ')) {
        for part in
            text.split('.').skip(usize::from(text.contains('{'))).filter(|_| text.contains('.'))
        {
            let name = part.split(|it: char| !it.is_alphanumeric() && it != '_').next();
            name.filter(|it| is_identifier(it)).into_iter().for_each(|it| scanner.mention(it));
        }
    }
}

pub fn in_expression(scanner: &mut Scanner<'_, '_, '_>, expression: &Expr) {
    let (function, arguments) = match expression {
        Expr::Attribute(it) if &it.attr == "__dict__" => return all_of(scanner, &it.value),
        Expr::Call(call) => (&*call.func, &*call.arguments.args),
        _ => return,
    };
    if has_computed_encoding(expression) && scanner.module.is_users() {
        // This keeps all the codecs, and binary files.
        scanner.mention("encode");
    }
    let function = match function {
        Expr::Name(name) => name.id.as_str(),
        Expr::Attribute(it) => it.attr.as_str(),
        _ => return,
    };
    match (function, arguments) {
        ("vars" | "dir", [object]) => all_of(scanner, object),
        ("getattr" | "hasattr", [object, name, ..]) => computed(scanner, Some(object), name),
        ("attrgetter" | "methodcaller", [name, ..]) => computed(scanner, None, name),
        _ => {}
    }
}

/// Whether a call's encoding, or the mode of an `open`, is not written out.
fn has_computed_encoding(call: &Expr) -> bool {
    let Some(call) = call.as_call_expr() else { return false };
    let opens = super::last_name(&call.func) == Some("open");
    let mode = call.arguments.find_argument_value("mode", 1).filter(|_| opens);
    let encoding = call.arguments.find_keyword("encoding").map(|it| &it.value);
    mode.into_iter().chain(encoding).any(|it| !it.is_literal_expr())
}

fn all_of(scanner: &mut Scanner<'_, '_, '_>, object: &Expr) {
    let module = scanner.module_named(object);
    scanner.mentions().whole_modules.extend(module);
}

fn computed(scanner: &mut Scanner<'_, '_, '_>, object: Option<&Expr>, name: &Expr) {
    let name = scanner.function.and_then(|function| only_value(function, name)).unwrap_or(name);
    if name.is_string_literal_expr() {
        return;
    }
    let affixes = (affix(name, false), affix(name, true));
    let is_anything = affixes.0.is_empty() && affixes.1.is_empty();
    // What a visitor looks up in itself, the user has defined.
    let is_own =
        object.and_then(Expr::as_name_expr).is_some_and(|it| it.id == "self" || it.id == "cls");
    match object {
        Some(object) if scanner.module_named(object).is_some() => all_of(scanner, object),
        _ if is_anything && (is_own || !scanner.module.is_users()) => {}
        _ => drop(scanner.mentions().affixes.insert(affixes)),
    }
}

/// The constant text at the start or the end of a string.
fn affix(text: &Expr, is_end: bool) -> String {
    let around = |format: &Expr, opener: char, closer: fn(&str) -> Option<usize>| {
        let format = format.as_string_literal_expr()?.value.to_str();
        let (start, rest) = format.split_once(opener)?;
        let last = rest.rsplit(opener).next()?;
        Some(if is_end { last.get(closer(last)? + 1..)? } else { start }.to_owned())
    };
    let found = match text {
        Expr::StringLiteral(it) => Some(it.value.to_string()),
        Expr::BinOp(it) if it.op == Operator::Add => {
            Some(affix(if is_end { &it.right } else { &it.left }, is_end))
        }
        Expr::BinOp(it) if it.op == Operator::Mod => {
            around(&it.left, '%', |it| it.find(char::is_alphabetic))
        }
        Expr::Call(call) => call
            .func
            .as_attribute_expr()
            .filter(|it| &it.attr == "format")
            .and_then(|it| around(&it.value, '{', |it| it.find('}'))),
        Expr::FString(it) if !it.value.is_implicit_concatenated() => {
            let mut elements = it.value.elements();
            let element = if is_end { elements.last() } else { elements.next() };
            element.and_then(InterpolatedStringElement::as_literal).map(|it| it.value.to_string())
        }
        _ => None,
    };
    found.unwrap_or_default()
}

/// What a local is assigned, if one plain assignment is all that binds it.
fn only_value<'a>(function: &'a ast::StmtFunctionDef, name: &Expr) -> Option<&'a Expr> {
    struct Assignments<'a, 'n>(&'n str, Vec<Option<&'a Expr>>);

    impl<'a> StatementVisitor<'a> for Assignments<'a, '_> {
        fn visit_stmt(&mut self, statement: &'a Stmt) {
            let is_it = |target: &Expr| target.as_name_expr().is_some_and(|it| it.id == self.0);
            match statement {
                Stmt::Assign(it) if it.targets.iter().any(is_it) => self.1.push(Some(&it.value)),
                Stmt::AnnAssign(it) if is_it(&it.target) => self.1.push(it.value.as_deref()),
                Stmt::AugAssign(it) if is_it(&it.target) => self.1.push(None),
                _ => statement_visitor::walk_stmt(self, statement),
            }
        }
    }

    let name = &name.as_name_expr().filter(|it| !function.parameters.includes(&it.id))?.id;
    let mut found = Assignments(name, Vec::new());
    found.visit_body(&function.body);
    if let [only] = found.1[..] { only } else { None }
}

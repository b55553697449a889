//! What the source proves of each name and literal in a program's own files, for an editor to show.
//!
//! All values have one type at run time, so inference has nothing to say of them.

mod occurrences;

use kindling_source::{Sources, Span};
use occurrences::{Definition, Occurrences, Symbol};
use ruff_python_ast::{self as ast, Expr, Number};
use ruff_python_stdlib::builtins::is_python_builtin;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use crate::Request;
use crate::modules::{ModuleId, Modules};
use crate::scopes::ScopeId;

/// The builtins whose call gives an instance of the class of that name.
const BUILTIN_CLASSES: &str =
    "bool bytearray bytes complex dict float frozenset int list object range set str tuple";
/// Modules may import a name from each other in a circle.
const MOST_IMPORTS_FOLLOWED: u32 = 8;

/// A line of text for each name and literal. Adds each file that it reads to `sources`.
#[inline(never)]
pub fn describe(request: Request<'_>, sources: &mut Sources) -> Vec<(Span, String)> {
    let arena = Arena::new();
    // With no library, only the program's own files are read.
    let mut modules = Modules::new(Request { library: &[], ..request }, sources, &arena);
    let mut files = FxHashMap::default();
    while let Some(&module) = modules.all.get(ModuleId::from_u32(files.len() as u32)) {
        files.insert(module.id, Occurrences::of(module, &mut modules));
    }
    let describer = Describer { files: &files };
    let mut found = Vec::new();
    for file in files.values() {
        let names = file.names.iter().map(|(range, it)| (*range, describer.symbol(file, it)));
        let literals = file.literals.iter().map(|&(range, it)| (range, Some(it.to_owned())));
        let all = names.chain(literals);
        found.extend(all.filter_map(|(range, text)| Some((file.module.span(range), text?))));
    }
    found.sort();
    found
}

/// The class of a literal, a display or a comprehension.
fn literal_type(expression: &Expr) -> Option<&'static str> {
    Some(match expression {
        Expr::NumberLiteral(number) => match number.value {
            Number::Int(_) => "int",
            Number::Float(_) => "float",
            Number::Complex { .. } => "complex",
        },
        Expr::UnaryOp(it) if it.op.is_u_sub() && it.operand.is_number_literal_expr() => {
            literal_type(&it.operand)?
        }
        Expr::StringLiteral(_) | Expr::FString(_) => "str",
        Expr::BytesLiteral(_) => "bytes",
        Expr::BooleanLiteral(_) => "bool",
        Expr::NoneLiteral(_) => "None",
        Expr::List(_) | Expr::ListComp(_) => "list",
        Expr::Dict(_) | Expr::DictComp(_) => "dict",
        Expr::Set(_) | Expr::SetComp(_) => "set",
        Expr::Tuple(_) => "tuple",
        Expr::Generator(_) => "generator",
        Expr::Lambda(_) => "function",
        _ => return None,
    })
}

type File<'a> = Occurrences<'a>;

struct Describer<'a> {
    files: &'a FxHashMap<ModuleId, File<'a>>,
}

impl<'a> Describer<'a> {
    fn symbol(&self, file: &'a File<'a>, symbol: &Symbol) -> Option<String> {
        let (kind, name) = match symbol {
            Symbol::Variable(id) => ("local", &file.module.scopes.variables[*id].name),
            Symbol::Member(_, name) => ("class attribute", name),
            Symbol::Global(name) => ("global", name),
        };
        let Some(definitions) = file.definitions.get(symbol) else {
            return match symbol {
                Symbol::Global(_) => is_builtin(file, name).then(|| format!("(builtin) {name}")),
                _ => Some(format!("({kind}) {name}")),
            };
        };
        if let Some(Definition::Parameter(range)) = definitions.first() {
            return Some(format!("(parameter) {}", one_line(file, *range)));
        }
        Some(match self.only_definition(file, symbol, MOST_IMPORTS_FOLLOWED) {
            Some((home, Definition::Function(def))) => signature(home, def),
            Some((home, Definition::Class(class))) => {
                let bases = class.arguments.as_ref().map(|it| one_line(home, it.range()));
                format!("class {}{}", class.name, bases.unwrap_or_default())
            }
            Some((_, Definition::Module(path))) => format!("(module) {path}"),
            Some((_, Definition::Imported { from, .. })) => format!("({kind}) {name}, from {from}"),
            Some((home, &Definition::Value(value, scope))) => {
                let class = self.type_of(home, value, scope).map(|it| format!(": {it}"));
                format!("({kind}) {name}{}", class.unwrap_or_default())
            }
            _ => format!("({kind}) {name}"),
        })
    }

    /// What binds a name that is bound once, and the file where that is.
    fn only_definition(
        &self,
        file: &'a File<'a>,
        symbol: &Symbol,
        imports_left: u32,
    ) -> Option<(&'a File<'a>, &'a Definition<'a>)> {
        let [definition] = &file.definitions.get(symbol)?[..] else { return None };
        if let Definition::Imported { module: Some(module), name, .. } = definition
            && let Some(left) = imports_left.checked_sub(1)
        {
            let symbol = Symbol::Global((*name).to_owned());
            let followed = self.only_definition(&self.files[module], &symbol, left);
            return followed.or(Some((file, definition)));
        }
        Some((file, definition))
    }

    fn type_of(&self, file: &'a File<'a>, value: &'a Expr, scope: ScopeId) -> Option<&'a str> {
        let Expr::Call(call) = value else { return literal_type(value) };
        let name = call.func.as_name_expr()?.id.as_str();
        let symbol = Symbol::of(file.module, scope, name);
        if let Some((_, Definition::Class(class))) =
            self.only_definition(file, &symbol, MOST_IMPORTS_FOLLOWED)
        {
            return Some(&class.name);
        }
        let is_class = BUILTIN_CLASSES.split(' ').any(|it| it == name);
        (is_class && matches!(symbol, Symbol::Global(_)) && is_builtin(file, name)).then_some(name)
    }
}

fn is_builtin(file: &File<'_>, name: &str) -> bool {
    let scopes = &file.module.scopes;
    is_python_builtin(name, 11, false) && !scopes.binds_global(name) && !scopes.has_star_import
}

fn signature(file: &File<'_>, def: &ast::StmtFunctionDef) -> String {
    let result = def.returns.as_ref().map(|it| format!(" -> {}", one_line(file, it.range())));
    let parameters = one_line(file, def.parameters.range());
    format!("def {}{parameters}{}", def.name, result.unwrap_or_default())
}

/// Text with a comment keeps its line ends.
fn one_line(file: &File<'_>, range: TextRange) -> String {
    let text = &file.module.text[range];
    if text.contains('#') || !text.contains('\n') {
        return text.to_owned();
    }
    let joined = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    joined.replace("( ", "(").replace(", )", ")").replace(" )", ")")
}

//! Writes the RPython. Each function, class body and module body becomes one RPython function,
//! whose operations are calls of `kindling.python3.compiled`.
//!
//! **Operands are evaluated in Python's order.** An expression may need statements before it, and then
//! the operands to its left go into temporaries first.
//!
//! | prefix of a name | what it is                       | prefix | what it is              |
//! | ---------------- | -------------------------------- | ------ | ----------------------- |
//! | `v`              | a variable of the source         | `K`    | a constant              |
//! | `t`              | a temporary                      | `N`    | an attribute's name     |
//! | `f`, `C`         | a function's body and its `Code` | `G`, `M` | a global and a module |

mod annotations;
mod assignments;
mod calls;
mod comprehensions;
mod conditions;
mod definitions;
mod embedding;
mod exceptions;
mod expressions;
mod hints;
mod imports;
mod likely;
mod literals;
mod names;
mod patterns;
mod pool;
mod sites;
mod statements;
mod writer;

use std::fmt::Write;

use kindling_source::{Diagnostic, Span};
use pool::Pool;
use sites::Sites;
use writer::{Line, Writer};

use crate::modules::{Home, MAIN, Module, Modules};
use crate::reach::Reach;
use crate::{Rewritten, Wanted};

/// What the functions of a program share.
struct Output<'a> {
    modules: &'a Modules<'a>,
    reach: &'a Reach,
    pool: Pool,
    likely: likely::LikelyCallees,
    sites: Sites,
    /// The functions, each with its `Code`.
    lines: Vec<Line>,
    function_count: u32,
    /// The builtins that each module's code uses directly.
    fixed_builtins: indexmap::IndexSet<(crate::modules::ModuleId, String)>,
    /// The names of the exports, with `true`, and of the externs.
    interface: rustc_hash::FxHashSet<(bool, String)>,
    wanted: Vec<Wanted>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

fn module_name(module: &Module) -> String {
    format!("M{}", module.id.as_u32())
}

fn words<'w>(words: impl IntoIterator<Item = &'w String>) -> String {
    let ascii = words.into_iter().filter(|word| word.is_ascii());
    format!("'{}'", ascii.map(String::as_str).collect::<Vec<_>>().join(" "))
}

impl<'a> Output<'a> {
    fn report(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == kindling_source::Severity::Error;
        if is_error { &mut self.errors } else { &mut self.warnings }.push(diagnostic);
    }

    fn linked(&self) -> impl Iterator<Item = &'a Module> + use<'a> {
        let modules = self.modules;
        self.reach.linked.iter().map(move |&id| modules.all[id])
    }

    /// Tells the run time what to keep, before any of it is imported.
    fn mentions(&self) -> String {
        let mentions = &self.reach.mentions;
        let quoted = |text: &str| literals::bytes(text.as_bytes());
        let affixes = mentions
            .affixes
            .iter()
            .map(|(start, end)| format!("({}, {}), ", quoted(start), quoted(end)));
        let whole = mentions.whole_modules.iter().map(|&id| &self.modules.all[id].name);
        format!(
            "from kindling.python3.model.names import mention\nmention({},\n    {},\n    [{}], {}, {})\n",
            words(&mentions.attributes),
            words(&mentions.builtins),
            affixes.collect::<String>(),
            words(whole),
            literals::truth(self.linked().any(|it| it.name == "builtins")),
        )
    }

    fn module_table(&self) -> String {
        let mut text = String::new();
        let mut modules: Vec<_> = self.linked().collect();
        // Each package comes before its modules.
        modules.sort_by_key(|module| (module.id == MAIN, module.id));
        for module in modules {
            let (variable, name) = (module_name(module), literals::text(&module.name));
            if module.home == Home::BuiltIn {
                writeln!(text, "{variable} = builtin_module({name})").ok();
                continue;
            }
            let path = if module.is_users() { literals::text(&module.path) } else { "None".into() };
            let package =
                module.package.map_or("None".into(), |it| module_name(self.modules.all[it]));
            let is_package = literals::truth(module.folders.is_some());
            let doc = definitions::docstring(module, &module.body);
            let fixed = self.fixed_builtins.iter().filter(|it| it.0 == module.id).map(|it| &it.1);
            let (fixed, left_out) = (words(fixed), self.reach.left_out.get(&module.id));
            let left_out = words(left_out.into_iter().flatten().filter(|it| !it.starts_with('_')));
            writeln!(
                text,
                "{variable} = module({name}, {path}, {package}, {is_package}, {doc}, {fixed}, {left_out})"
            )
            .ok();
        }
        text
    }

    fn finish(mut self) -> Rewritten {
        for diagnostics in [&mut self.errors, &mut self.warnings] {
            diagnostics.sort_by_key(|it| it.span);
            diagnostics.dedup();
        }
        let at_exit =
            self.linked().find(|it| it.name == "atexit").map_or("None".into(), module_name);
        let embedding = if self.interface.is_empty() {
            ""
        } else {
            "from kindling.python3.compiled.embedding import *\n"
        };
        let is_module = literals::truth(self.modules.runs_a_module);
        let head = format!(
            "{}from kindling.python3.compiled import *\n_unchecked_ = True\n{embedding}{}{}{}entry_point = starter({}, {is_module}, {at_exit})\n",
            self.mentions(),
            self.module_table(),
            self.pool.definitions(),
            self.sites.table(self.modules.sources()),
            module_name(self.modules.all[MAIN]),
        );
        let mut line_spans = vec![Span::NONE; head.lines().count()];
        let mut text = head;
        for line in &self.lines {
            writeln!(text, "{:indent$}{}", "", line.text, indent = 4 * line.indent).ok();
            line_spans.push(line.span);
        }
        let Output { wanted, errors, warnings, .. } = self;
        Rewritten { text, line_spans, wanted, errors, warnings }
    }
}

pub fn program<'a>(modules: &'a Modules<'a>, reach: &'a Reach) -> Rewritten {
    let (pool, sites, lines, function_count, fixed_builtins, interface, wanted, errors, warnings) =
        Default::default();
    let mut output = Output {
        modules,
        reach,
        pool,
        likely: likely::LikelyCallees::of(modules, reach),
        sites,
        lines,
        function_count,
        fixed_builtins,
        interface,
        wanted,
        errors,
        warnings,
    };
    for module in output.linked().filter(|module| module.home != Home::BuiltIn) {
        Writer::of_module(&mut output, module).module_body();
    }
    output.finish()
}

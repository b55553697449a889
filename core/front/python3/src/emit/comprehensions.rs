//! Comprehensions, whose loops stand in the function around them, and generator expressions.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{Ranged, TextRange};

use super::definitions::{Body, Definition};
use super::writer::{Code, Frame, Writer, joined};
use crate::scopes::ScopeKind;

impl<'a> Writer<'_, 'a> {
    pub fn open_endless_loop(&mut self, site: usize) {
        self.open("while True");
        if self.module.is_users()
            && self.output.reach.mentions.builtins.contains("KeyboardInterrupt")
        {
            self.line(format!("heed_ctrl_c({site})"));
        }
    }

    /// Opens a loop over an iterator, and binds its target. `at_end` runs before the loop is left.
    pub fn open_loop(
        &mut self,
        iterator: &Code,
        target: &'a Expr,
        site: usize,
        at_end: Option<&str>,
    ) {
        self.open_endless_loop(site);
        let item = self.hold(format!("next_item({site}, {iterator})"));
        self.block(format!("if {item} is None"), |this| {
            at_end.into_iter().for_each(|line| this.line(line));
            this.line("break");
        });
        self.assign(target, item);
    }

    pub fn iterator_of(&mut self, iterable: &'a Expr, site: usize) -> Code {
        let iterable = self.value(iterable);
        self.hold(format!("iterate({site}, {iterable})"))
    }

    /// Writes the loops and the filters. The first loop's iterator is given.
    pub fn clauses(
        &mut self,
        node: TextRange,
        clauses: &'a [ast::Comprehension],
        first: Code,
        innermost: impl FnOnce(&mut Self),
    ) {
        let (indent, bound, site) = (self.indent, self.bound.clone(), self.site(node));
        let runs_once = std::mem::take(&mut self.runs_once);
        let mut first = Some(first);
        for clause in clauses {
            if clause.is_async {
                self.refuse_async(clause);
            }
            let iterator = first.take().unwrap_or_else(|| self.iterator_of(&clause.iter, site));
            self.open_loop(&iterator, &clause.target, site, None);
            for filter in &clause.ifs {
                let test = self.test(filter);
                self.block(format!("if not {test}"), |this| this.line("continue"));
            }
        }
        innermost(self);
        (self.indent, self.bound, self.runs_once) = (indent, bound, runs_once);
    }

    pub fn comprehension(&mut self, node: &'a Expr) -> Code {
        let (name, empty, clauses, parts) = match node {
            Expr::ListComp(it) => ("<listcomp>", "[]", &it.generators, vec![&*it.elt]),
            Expr::SetComp(it) => ("<setcomp>", "py.Set()", &it.generators, vec![&*it.elt]),
            Expr::DictComp(it) => (
                "<dictcomp>",
                "py.Dict()",
                &it.generators,
                it.key.as_deref().into_iter().chain([&*it.value]).collect(),
            ),
            _ => unreachable!("the caller has a comprehension"),
        };
        let outer_site = self.site(node);
        let first = self.iterator_of(&clauses[0].iter, outer_site);
        let result = self.hold(empty.to_owned());
        let frame = Frame {
            name: name.into(),
            prefix: format!("{}{name}.", self.frame.prefix),
            outer_site,
        };
        let scope = self.scopes().opened_by(node.range(), ScopeKind::Comprehension);
        let outer =
            (std::mem::replace(&mut self.scope, scope), std::mem::replace(&mut self.frame, frame));
        self.start_variables(&[]);
        self.clauses(node.range(), clauses, first, |this| {
            let (values, site) = (joined(&this.values(parts)), this.site(node));
            this.line(match node {
                Expr::ListComp(_) => format!("{result}.append({values})"),
                Expr::SetComp(_) => format!("add_to_set({site}, {result}, {values})"),
                _ => format!("add_to_dict({site}, {result}, {values})"),
            });
        });
        (self.scope, self.frame) = outer;
        if node.is_list_comp_expr() { format!("List({result})").into() } else { result }
    }

    pub fn generator_expression(&mut self, generator: &'a ast::ExprGenerator) -> Code {
        let site = self.site(generator);
        let first = self.iterator_of(&generator.generators[0].iter, site);
        let body = Body::Generator(generator);
        let code = self.code_of(Definition {
            name: "<genexpr>",
            range: generator.range,
            parameters: None,
            body,
        });
        format!("{}(Function({}, {}), {first})", code.entry, code.constant, code.captured).into()
    }
}

//! Says what a GPU can't do, at the line of the user's that asks for it.

use kindling_analysis::Referents;
use kindling_ir::{Cfg, Function, InstData, Op, Origin, Program, Service, Terminator};
use kindling_passes::Definitions;
use kindling_source::{Diagnostic, Sources, Span};

use crate::flatten::instructions;
use crate::library::{LibraryTopic, NO_STRINGS};
use crate::{Refusable, marks, resolve};

const SHOWN_CALLERS: usize = 2;

const MOVE_IT: &str = "do this at import time or in `animate`, and keep the result in an attribute";

#[derive(Clone, Copy)]
pub struct Refusals<'r> {
    pub program: &'r Program,
    pub sources: &'r Sources,
}

impl Refusals<'_> {
    /// The places in the user's files that an op was inlined through, innermost first.
    fn spans(&self, origin: Origin) -> Vec<Span> {
        let spans = self.program.inlining_chain(origin).map(|frame| frame.span);
        spans.filter(|&span| !self.sources.is_builtin(span)).collect()
    }

    pub fn at(&self, origin: Origin, message: &str, help: &str) -> Box<Diagnostic> {
        let spans = self.spans(origin);
        let mut error = Diagnostic::error(spans.first().copied().unwrap_or(Span::NONE), message);
        for &span in &spans {
            let is_new = span != error.span && error.labels.iter().all(|it| it.span != span);
            if is_new && error.labels.len() < SHOWN_CALLERS {
                error = error.label(span, "called from here");
            }
        }
        Box::new(if help.is_empty() { error } else { error.help(help) })
    }

    /// The place that stands most often in an op's chain of calls, and how often.
    fn most_repeated(&self, origin: Origin) -> Option<(usize, Span)> {
        let spans = self.spans(origin);
        let counted =
            spans.iter().map(|&span| (spans.iter().filter(|&&it| it == span).count(), span));
        counted.rev().max_by_key(|&(count, _)| count)
    }

    pub fn repeats(&self, origin: Origin) -> usize {
        self.most_repeated(origin).map_or(0, |(count, _)| count)
    }

    pub fn of_recursion(&self, origin: Origin) -> Box<Diagnostic> {
        let span = self.most_repeated(origin).map_or(Span::NONE, |(_, span)| span);
        let error = Diagnostic::error(span, "this call is recursive, and a GPU has no stack");
        Box::new(error.help("write a loop, or let constants end the recursion within 16 levels"))
    }

    /// Blames the outermost line of the user's that the most code stems from.
    pub fn of_whole(&self, function: &Function, message: String) -> Box<Diagnostic> {
        let mut counts: Vec<(Span, usize)> = Vec::new();
        for inst in instructions(function) {
            let Some(&span) = self.spans(function.insts[inst].origin).last() else { continue };
            match counts.iter_mut().find(|count| count.0 == span) {
                Some(count) => count.1 += 1,
                None => counts.push((span, 1)),
            }
        }
        let largest = counts.into_iter().max_by_key(|count| count.1);
        Box::new(Diagnostic::error(largest.map_or(Span::NONE, |count| count.0), message))
    }

    pub fn of_size(&self, function: &Function) -> Box<Diagnostic> {
        let error =
            self.of_whole(function, "the shader is too large once every call is inlined".into());
        Box::new(error.help("make the calls of a large function from one place, in a loop"))
    }

    /// Refuses any op that GLSL has no form for. Objections are ranked, so that a cause is reported
    /// before its symptoms.
    pub fn of_leftovers(&self, function: &Function, referents: &Referents) -> Refusable<()> {
        let order = Cfg::reverse_postorder(function);
        let definitions = Definitions::new(function, &order);
        let mut found = Vec::new();
        let mut returns = false;
        for data in order.iter().map(|&block| &function.blocks[block]) {
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                if !resolve::reads_table(function, self.program, referents, inst) {
                    found.extend(
                        self.objection(function, &definitions, inst).map(|it| (it, inst.origin)),
                    );
                }
            }
            if let Terminator::Raise(_) = data.terminator {
                let help = "catch it within the shader, or use `assert`, which a GPU skips";
                // A raise in the library ranks below the operation that led to it, which explains
                // more.
                let rank = if self.sources.is_builtin(self.program.origins[data.origin].span) {
                    3
                } else {
                    0
                };
                found.push(((rank, "a GPU has no exceptions", help), data.origin));
            }
            returns |= matches!(data.terminator, Terminator::Return(_));
        }
        if let Some(&last) = order.last().filter(|_| !returns) {
            found.push(((9, "this loop never ends", ""), function.blocks[last].origin));
        }
        match found.into_iter().min_by_key(|((rank, ..), _)| *rank) {
            Some(((_, message, help), origin)) => Err(self.at(origin, message, help)),
            None => Ok(()),
        }
    }

    fn objection(
        &self,
        function: &Function,
        definitions: &Definitions,
        inst: &InstData,
    ) -> Option<(u8, &str, &str)> {
        let program = self.program;
        let is_fine = matches!(
            inst.op,
            Op::Prim(_) | Op::Select | Op::Host(Service::Math | Service::RoundFloat)
        );
        if is_fine || marks::operation(program, inst.op).is_some() {
            return None;
        }
        let callee = inst.op.callee().map(|callee| program.functions[callee].origin);
        let frames = std::iter::successors(Some(inst.origin), |&it| program.origins[it].caller);
        let modules = callee
            .into_iter()
            .chain(frames)
            .filter_map(|it| LibraryTopic::of(program, self.sources, it));
        if let Some((topic, why)) = modules.filter_map(|it| Some((it, it.objection()?))).last() {
            return Some((1 + u8::from(topic == LibraryTopic::Strings), why, MOVE_IT));
        }
        let is_load = |op| matches!(op, Op::GetField(_) | Op::GetItem(_) | Op::GetFrozenItem(_));
        let is_prebuilt = |mut object| {
            while let Some(load) = definitions.of(function, object).filter(|it| is_load(it.op)) {
                object = load.args[0];
            }
            function.as_const(object).is_some()
        };
        let is_new =
            |object| definitions.of(function, object).is_some_and(|it| matches!(it.op, Op::New(_)));
        Some(match inst.op {
            Op::GetItem(array)
            | Op::GetFrozenItem(array)
            | Op::SetItem(array)
            | Op::NewArray(array)
                if !marks::is_list_storage(program, array) =>
            {
                (2, NO_STRINGS, MOVE_IT)
            }
            Op::Host(_) | Op::Call(_) => (3, "a GPU can't do this", MOVE_IT),
            Op::SetField(_) | Op::SetItem(_) if is_prebuilt(inst.args[0]) => {
                if inst.args.last().is_some_and(|&value| is_new(value)) {
                    let message = "a new object escapes here, and a GPU has no heap to keep it in";
                    (4, message, "keep it in a local variable, or return it")
                } else {
                    let message =
                        "this changes an object that all pixels share, which only `animate` can do";
                    (4, message, "change a copy, such as `vec3(v)`")
                }
            }
            Op::SetField(_) | Op::SetItem(_)
                if definitions.of(function, inst.args[0]).is_none() =>
            {
                let message = "a GPU can't tell which object this changes, or who else sees it";
                (5, message, "make a new object instead, or change a copy, such as `vec3(v)`")
            }
            Op::NewArray(_) | Op::CopyItems(_) => {
                let help = "a list that a shader makes has a constant length of at most 16";
                (6, "this list needs a heap, which a GPU does not have", help)
            }
            Op::AddressOf => {
                (6, "a GPU can't use `is` on objects that the shader makes", "compare an attribute")
            }
            Op::New(_) => {
                let help =
                    "objects can't be linked into chains, or be changed while they go by two names";
                (7, "this object escapes, and a GPU has no heap to keep it in", help)
            }
            _ => (8, "a GPU can't tell which object this is", MOVE_IT),
        })
    }
}

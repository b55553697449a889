//! The state of the one function that is being written: its lines, temporaries and bound variables.

use std::fmt;

use kindling_source::{Diagnostic, Span};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::Output;
use super::sites::Site;
use crate::modules::Module;
use crate::scopes::{MODULE_SCOPE, ScopeId, ScopeKind, Scopes, VariableId};

pub struct Line {
    pub indent: usize,
    pub text: String,
    pub span: Span,
}

/// An RPython expression.
#[derive(Clone)]
pub struct Code {
    pub text: String,
    /// Whether it has no effect and always the same value, so that it may be used late and often.
    pub is_stable: bool,
}

impl Code {
    pub fn stable(text: impl Into<String>) -> Code {
        Code { text: text.into(), is_stable: true }
    }
}

impl From<String> for Code {
    fn from(text: String) -> Code {
        Code { text, is_stable: false }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn joined(codes: &[Code]) -> String {
    codes.iter().map(|code| code.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// Operands so far, each with the number of lines that there were once it was written.
#[derive(Default)]
pub struct Operands(Vec<(Code, usize)>);

/// The variables that are sure to have a value. `None` where the code can't be reached.
pub type Bound = Option<FxHashSet<VariableId>>;

pub fn common(first: Bound, second: Bound) -> Bound {
    match (first, second) {
        (Some(first), Some(second)) => Some(&first & &second),
        (first, second) => first.or(second),
    }
}

/// The frame that a traceback shows for the current code.
#[derive(Clone)]
pub struct Frame {
    pub name: String,
    /// What the `__qualname__` of a definition in it starts with.
    pub prefix: String,
    pub outer_site: usize,
}

pub struct Writer<'o, 'a> {
    pub output: &'o mut Output<'a>,
    pub module: &'a Module,
    pub scope: ScopeId,
    pub frame: Frame,
    pub lines: Vec<Line>,
    pub indent: usize,
    /// The source of the lines that are written now.
    pub span: Span,
    pub bound: Bound,
    /// Whether the current code runs at most once, so that what it makes can be prebuilt.
    pub runs_once: bool,
    /// Whether it is sure to run, unless an exception comes first.
    pub is_unconditional: bool,
    /// Whether it stands in a branch of an `if`, a `match` or a `try`'s handlers.
    pub is_in_branch: bool,
    /// Whether a `try` around it may catch the failure of an import or of an attribute.
    pub is_guarded: bool,
    /// The first parameter, which `super()` takes.
    pub receiver: Option<VariableId>,
    pub expression_depth: u32,
    temporaries: u32,
}

impl<'o, 'a> Writer<'o, 'a> {
    pub fn of_module(output: &'o mut Output<'a>, module: &'a Module) -> Self {
        Writer {
            output,
            module,
            scope: MODULE_SCOPE,
            frame: Frame { name: "<module>".into(), prefix: String::new(), outer_site: 0 },
            lines: Vec::new(),
            indent: 1,
            span: module.span(TextRange::default()),
            bound: Some(FxHashSet::default()),
            runs_once: true,
            is_unconditional: true,
            is_in_branch: false,
            is_guarded: false,
            receiver: None,
            expression_depth: 0,
            temporaries: 0,
        }
    }

    /// A writer for a function that is defined at the current place.
    pub fn nested(&mut self, scope: ScopeId, frame: Frame) -> Writer<'_, 'a> {
        let (span, bound) = (self.span, Some(self.bound.clone().unwrap_or_default()));
        let (runs_once, is_unconditional) = (false, false);
        Writer {
            scope,
            frame,
            span,
            bound,
            runs_once,
            is_unconditional,
            ..Writer::of_module(self.output, self.module)
        }
    }

    pub fn scopes(&self) -> &'a Scopes {
        &self.module.scopes
    }

    pub fn is_in_function_branch(&self) -> bool {
        let scopes = &self.scopes().scopes;
        self.is_in_branch && scopes[scopes[self.scope].host].kind == ScopeKind::Function
    }

    pub fn is_in_method(&self) -> bool {
        let scopes = &self.scopes().scopes;
        let mut around =
            std::iter::successors(scopes[scopes[self.scope].host].parent, |&it| scopes[it].parent);
        around.any(|it| scopes[it].kind == ScopeKind::Class)
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.lines.push(Line { indent: self.indent, text: text.into(), span: self.span });
    }

    /// Writes a line that ends the block: a `return`, a `raise` or a jump.
    pub fn last_line(&mut self, text: impl Into<String>) {
        self.line(text);
        self.bound = None;
    }

    /// Writes `head` and starts its block, which lasts until the caller restores `indent`.
    pub fn open(&mut self, head: impl fmt::Display) {
        self.line(format!("{head}:"));
        self.indent += 1;
    }

    pub fn block<T>(&mut self, head: impl fmt::Display, body: impl FnOnce(&mut Self) -> T) -> T {
        let (indent, span) = (self.indent, self.span);
        self.open(head);
        let start = self.lines.len();
        let result = body(self);
        if self.lines.len() == start {
            self.line("pass");
        }
        (self.indent, self.span) = (indent, span);
        result
    }

    /// Writes code that may not run, one level further in, and gives its lines instead of adding them.
    pub fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<Line>, T) {
        let (lines, indent, bound) =
            (std::mem::take(&mut self.lines), self.indent, self.bound.clone());
        self.indent += 1;
        let result = write(self);
        (self.indent, self.bound) = (indent, bound);
        (std::mem::replace(&mut self.lines, lines), result)
    }

    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("t{}", self.temporaries)
    }

    /// Evaluates the code now.
    pub fn hold(&mut self, code: impl Into<Code>) -> Code {
        let code = code.into();
        if code.is_stable {
            return code;
        }
        let temporary = self.temporary();
        self.line(format!("{temporary} = {code}"));
        Code::stable(temporary)
    }

    pub fn push_operand(&self, operands: &mut Operands, code: Code) {
        operands.0.push((code, self.lines.len()));
    }

    /// The operands, of which those that statements have come after are now temporaries.
    pub fn finish_operands(&mut self, mut operands: Operands) -> Vec<Code> {
        let end = self.lines.len();
        for (code, at) in
            operands.0.iter_mut().rev().filter(|(code, at)| *at < end && !code.is_stable)
        {
            let temporary = self.temporary();
            let text = format!("{temporary} = {code}");
            self.lines.insert(*at, Line { indent: self.indent, text, span: self.span });
            *code = Code::stable(temporary);
        }
        operands.0.into_iter().map(|(code, _)| code).collect()
    }

    /// The number that an operation passes along for tracebacks.
    pub fn site(&mut self, node: impl Ranged) -> usize {
        self.anchored_site(node.range(), None)
    }

    pub fn anchored_site(&mut self, range: TextRange, anchor: Option<TextRange>) -> usize {
        if !self.module.is_users() {
            return 0;
        }
        let (span, anchor) = (self.module.span(range), anchor.map(|it| self.module.span(it)));
        let (function, outer) = (self.frame.name.clone(), self.frame.outer_site);
        self.output.sites.number(Site { span, anchor, function, outer })
    }

    /// Refuses the program, and gives code to go on with, so that all errors come in one round.
    pub fn refuse(&mut self, node: impl Ranged, message: &str, help: &str) -> Code {
        self.output.errors.push(Diagnostic::error(self.module.span(node), message).help(help));
        Code::stable("NONE")
    }

    pub fn refuse_async(&mut self, node: impl Ranged) -> Code {
        self.refuse(
            node,
            "`async` is not supported",
            "use a generator, with `yield from` in place of `await`",
        )
    }
}

//! Writes hints into the source, in its own style. Where the text is not as expected, there is no edit.
//!
//! The edits of different findings never overlap unless they are equal, so any of them can be
//! applied together.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_load::rpython::Mark;
use kindling_source::{FileId, SourceFile, Sources, Span};
use kindling_syntax::ast::{Call, Expr, ExprKind, Literal, Module, Stmt, StmtKind};
use kindling_syntax::{Mode, Name};
use kindling_system::System;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::syntax::SyntaxNodes;

/// Replaces the bytes of a file from `start` up to `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Edit {
    pub file: String,
    pub start: u32,
    pub end: u32,
    pub text: String,
}

/// Edits overlap, or lie beyond the end of their file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditMisfit;

impl std::fmt::Display for EditMisfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the edits don't fit the file")
    }
}

impl std::error::Error for EditMisfit {}

/// A file's text with edits of it from one run. An edit that is given twice is made once.
///
/// The npm package has its own `applyEdits`. The cases of `tests/coach/edits.json` test both.
pub fn apply_edits<'e>(
    text: &[u8],
    edits: impl IntoIterator<Item = &'e Edit>,
) -> Result<Vec<u8>, EditMisfit> {
    let distinct =
        edits.into_iter().map(|edit| (edit.start as usize, edit.end as usize, &edit.text));
    let mut distinct: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = distinct.collect();
    distinct.sort_by_key(|&(start, end, _)| (start, end));
    let (mut edited, mut done) = (Vec::new(), 0);
    for (start, end, replacement) in distinct {
        text.get(start..end).ok_or(EditMisfit)?;
        edited.extend(text.get(done..start).ok_or(EditMisfit)?);
        edited.extend(replacement.as_bytes());
        done = end;
    }
    edited.extend(&text[done..]);
    Ok(edited)
}

fn quoted(entries: &[String]) -> String {
    entries.iter().map(|entry| format!("'{entry}'")).collect::<Vec<_>>().join(", ")
}

pub fn list_text(entries: &[String]) -> String {
    format!("[{}]", quoted(entries))
}

pub struct Editor<'a> {
    sources: &'a Sources,
    system: &'a dyn System,
    trees: RefCell<FxHashMap<FileId, Option<Rc<Module>>>>,
}

struct ParsedFile<'t> {
    source: &'t SourceFile,
    module: &'t Module,
    nodes: SyntaxNodes<'t>,
}

fn name_of(value: &Expr) -> Option<Name> {
    match &value.kind {
        ExprKind::Variable(variable) => Some(variable.name),
        ExprKind::Attribute(_, name) => Some(*name),
        _ => None,
    }
}

fn call_in(value: &Expr) -> Option<&Call> {
    if let ExprKind::Call(call) = &value.kind { Some(call) } else { None }
}

/// The value that the statement assigns to a variable of this name.
fn assigned<'t>(statement: &'t Stmt, name: &str) -> Option<&'t Expr> {
    let StmtKind::Assign { targets, value } = &statement.kind else { return None };
    matches!(&targets[..], [Expr { kind: ExprKind::Variable(it), .. }] if it.name == name)
        .then_some(value)
}

fn is_docstring(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Literal(_), .. }))
}

impl<'a> Editor<'a> {
    pub fn new(sources: &'a Sources, system: &'a dyn System) -> Editor<'a> {
        Editor { sources, system, trees: RefCell::default() }
    }

    fn in_file<T>(&self, span: Span, edit: impl FnOnce(&ParsedFile) -> Option<T>) -> Option<T> {
        let source = self.sources.file(span.file).filter(|file| !file.builtin)?;
        // Text that was given to `exec` is in no file, and one in another encoding has other offsets.
        let parse = || {
            let is_real = self.system.read_file(&source.path).is_ok_and(|it| *it == *source.bytes);
            kindling_syntax::parse(span.file, &source.bytes, Mode::Module)
                .ok()
                .filter(|_| is_real)
                .map(Rc::new)
        };
        let module = self.trees.borrow_mut().entry(span.file).or_insert_with(parse).clone()?;
        edit(&ParsedFile { source, module: &module, nodes: SyntaxNodes::of(&module.body) })
    }

    /// Adds a decorator below any others, so that it marks the function itself.
    pub fn decorate(&self, definition: Span, hint: &str) -> Option<Vec<Edit>> {
        self.in_file(definition, |file| {
            let indent = file
                .indent_at(definition.start)
                .filter(|_| file.text(definition).starts_with(b"def"))?;
            let (name, import) = file.spell(hint, definition)?;
            let line = file.insert(definition.start, format!("@{name}{}{indent}", file.newline()));
            Some(import.into_iter().chain([line]).collect())
        })
    }

    /// Adds entries to a list such as `_immutable_fields_`, in place of any for the same fields.
    pub fn declare(&self, class: Span, list: Mark, entries: &[String]) -> Option<Vec<Edit>> {
        self.in_file(class, |file| {
            let body = file.nodes.values.iter().find_map(|value| match &value.kind {
                ExprKind::Class { class: it, .. } if it.span == class => Some(&it.body),
                _ => None,
            })?;
            let Some(declared) = body.iter().rev().find_map(|statement| assigned(statement, list.name())) else {
                let first = body.first()?;
                let indent = file.line_indent(first.span.start);
                let after = if is_docstring(first) { first.span.end } else { class.end };
                let at = file.line_end(after, !is_docstring(first))?;
                let line = format!("{}{indent}{list} = {}", file.newline(), list_text(entries));
                return Some(vec![file.insert(at, line)]);
            };
            let ExprKind::List(items) = &declared.kind else { return None };
            let field = |entry: &[u8]| entry.split(|byte| b"?[".contains(byte)).next().map(<[u8]>::to_vec);
            let (mut edits, mut added) = (Vec::new(), Vec::new());
            for entry in entries {
                let is_same = |item: &&Expr| {
                    matches!(&item.kind, ExprKind::Literal(Literal::Str(it)) if field(it) == field(entry.as_bytes()))
                };
                match items.iter().find(is_same) {
                    Some(item) => edits.push(file.replace(item.span.start, item.span.end, format!("'{entry}'"))),
                    None => added.push(entry.clone()),
                }
            }
            edits.extend((!added.is_empty()).then(|| match items.last() {
                Some(last) => file.insert(last.span.end, format!(", {}", quoted(&added))),
                None => file.insert(declared.span.start + 1, quoted(&added)),
            }));
            Some(edits)
        })
    }

    /// Adds `virtualizables=[red]` to the `JitDriver(...)` of a merge point.
    pub fn name_virtualizable(&self, merge_point: Span, red: Name) -> Option<Edit> {
        self.in_file(merge_point, |file| {
            let ExprKind::Attribute(driver, _) = &file.call_at(merge_point)?.callee.kind else {
                return None;
            };
            let driver = name_of(driver).filter(|&name| file.is_bound(name, 1))?;
            let made =
                file.nodes.statements.iter().find_map(|statement| assigned(statement, &driver));
            let call = made
                .and_then(call_in)
                .filter(|it| name_of(&it.callee).is_some_and(|it| it == "JitDriver"))?;
            let keyword = |name: &str| call.keywords.iter().find(|it| it.0 == name).map(|it| &it.1);
            match keyword("virtualizables") {
                Some(empty) => {
                    Some(file.replace(empty.span.start, empty.span.end, format!("['{red}']")))
                }
                None => {
                    let reds =
                        keyword("reds").filter(|reds| matches!(reds.kind, ExprKind::List(_)))?;
                    Some(file.insert(reds.span.end, format!(", virtualizables=['{red}']")))
                }
            }
        })
    }

    pub fn promote(&self, attribute: Span) -> Option<Vec<Edit>> {
        self.in_file(attribute, |file| {
            let is_it = |value: &&Expr| {
                value.span == attribute && matches!(value.kind, ExprKind::Attribute(..))
            };
            let (name, import) =
                file.spell("promote", attribute).filter(|_| file.nodes.values.iter().any(is_it))?;
            let around = [
                file.insert(attribute.start, format!("{name}(")),
                file.insert(attribute.end, ")".into()),
            ];
            Some(import.into_iter().chain(around).collect())
        })
    }

    /// Adds `promote(value)` as a statement after the merge point.
    pub fn promote_after(&self, merge_point: Span, value: &str) -> Option<Vec<Edit>> {
        self.in_file(merge_point, |file| {
            let (indent, at) =
                (file.indent_at(merge_point.start)?, file.line_end(merge_point.end, false)?);
            let (name, import) = file.spell("promote", merge_point)?;
            let result = if value.contains('.') { String::new() } else { format!("{value} = ") };
            let line =
                file.insert(at, format!("{}{indent}{result}{name}({value})", file.newline()));
            Some(import.into_iter().chain([line]).collect())
        })
    }

    pub fn unpromote(&self, call: Span) -> Option<Vec<Edit>> {
        self.in_file(call, |file| {
            let found = file
                .call_at(call)
                .filter(|it| name_of(&it.callee).is_some_and(|it| it == "promote"))?;
            let [argument] = &found.args[..] else { return None };
            let is_one_line = !file.text(call).contains(&b'\n');
            Some(match argument.kind {
                ExprKind::Variable(_)
                | ExprKind::Attribute(..)
                | ExprKind::Subscript(..)
                | ExprKind::Call(_)
                    if is_one_line
                        && file.text(call).iter().filter(|&&byte| byte == b'(').count() == 1 =>
                {
                    vec![
                        file.replace(call.start, argument.span.start, String::new()),
                        file.replace(argument.span.end, call.end, String::new()),
                    ]
                }
                _ => vec![file.replace(
                    found.callee.span.start,
                    found.callee.span.end,
                    String::new(),
                )],
            })
        })
    }

    /// Turns `self.field = name` into `self.field = name[:]`.
    pub fn store_a_copy(&self, target: Span) -> Option<Edit> {
        self.in_file(target, |file| {
            file.nodes.statements.iter().find_map(|statement| match &statement.kind {
                StmtKind::Assign { targets, value: Expr { kind: ExprKind::Variable(_), span } }
                    if targets.len() == 1
                        && (targets[0].span == target || statement.span == target) =>
                {
                    Some(file.insert(span.end, "[:]".into()))
                }
                _ => None,
            })
        })
    }
}

impl ParsedFile<'_> {
    fn text(&self, span: Span) -> &[u8] {
        &self.source.bytes[span.start as usize..span.end as usize]
    }

    fn replace(&self, start: u32, end: u32, text: String) -> Edit {
        Edit { file: self.source.path.clone(), start, end, text }
    }

    fn insert(&self, at: u32, text: String) -> Edit {
        self.replace(at, at, text)
    }

    fn newline(&self) -> &'static str {
        if self.source.bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" }
    }

    fn line_before(&self, offset: u32) -> &[u8] {
        self.source.bytes[..offset as usize]
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
    }

    fn line_indent(&self, offset: u32) -> String {
        self.line_before(offset)
            .iter()
            .take_while(|byte| b" \t".contains(byte))
            .map(|&byte| byte as char)
            .collect()
    }

    /// The indentation of a line, if nothing else stands before the offset on it.
    fn indent_at(&self, offset: u32) -> Option<String> {
        Some(self.line_indent(offset))
            .filter(|indent| indent.len() == self.line_before(offset).len())
    }

    /// The end of the line, if only a comment follows the offset. In a header, the closing `:` or
    /// `):` may follow too.
    fn line_end(&self, offset: u32, is_header: bool) -> Option<u32> {
        let rest =
            self.source.bytes[offset as usize..].split(|byte| b"\r\n".contains(byte)).next()?;
        let code = rest.split(|&byte| byte == b'#').next()?.trim_ascii();
        let is_last = if is_header { matches!(code, b":" | b"):") } else { code.is_empty() };
        is_last.then_some(offset + rest.len() as u32)
    }

    fn call_at(&self, span: Span) -> Option<&Call> {
        self.nodes.values.iter().filter(|value| value.span == span).find_map(|value| call_in(value))
    }

    fn is_bound(&self, name: Name, times: usize) -> bool {
        self.nodes.bound.iter().filter(|&&it| it == name).count() == times
    }

    /// How code at a place can name a function of `rpython.rlib.jit`, and the import that this takes.
    fn spell(&self, hint: &str, place: Span) -> Option<(String, Option<Edit>)> {
        let is_path = |path: &[Name], wanted: &[&str]| {
            path.iter().map(|it| it.as_str()).eq(wanted.iter().copied())
        };
        let mut last_imported = None;
        for statement in self.module.body.iter().take_while(|it| it.span.end <= place.start) {
            let StmtKind::ImportFrom { level: 0, path, names } = &statement.kind else { continue };
            let is_jit = is_path(path, &["rpython", "rlib", "jit"]);
            for imported in names.iter().filter(|it| self.is_bound(it.target.name, 1)) {
                if is_jit && imported.name == hint {
                    return Some((imported.target.name.to_string(), None));
                } else if is_path(path, &["rpython", "rlib"]) && imported.name == "jit" {
                    return Some((format!("{}.{hint}", imported.target.name), None));
                } else if is_jit && imported.name == imported.target.name {
                    last_imported = Some(imported.span.end);
                }
            }
        }
        let has_star =
            self.nodes.statements.iter().any(|it| matches!(it.kind, StmtKind::ImportStar { .. }));
        if has_star || !self.is_bound(Name::new(hint), 0) {
            return None;
        }
        let import = match last_imported {
            Some(end) => self.insert(end, format!(", {hint}")),
            None => {
                let is_preamble = |it: &&Stmt| {
                    is_docstring(it)
                        || matches!(it.kind, StmtKind::Import { .. } | StmtKind::ImportFrom { .. })
                };
                let last = self.module.body.iter().take_while(is_preamble).last()?;
                let line = format!("{}from rpython.rlib.jit import {hint}", self.newline());
                self.insert(self.line_end(last.span.end, false)?, line)
            }
        };
        Some((hint.to_owned(), Some(import)))
    }
}

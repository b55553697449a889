//! Resolves each variable to a slot, a cell or a global, and checks what only a scope can tell.

use std::mem::{replace, take};
use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexSet;
use kindling_source::{Diagnostic, Span};
use rustc_hash::FxBuildHasher;

use crate::ast::*;
use crate::{Name, Result, name};

type Names = IndexSet<Name, FxBuildHasher>;

/// With `returns`, the module's body may be a `return`, as that of an `eval` is.
pub fn resolve(module: &mut Module, returns: bool) -> Result<()> {
    let contents = ScopeContents::of(&mut module.body, returns)?;
    contents.forbid_yield()?;
    for child in contents.children {
        resolve_child(child, None, module.future, &mut module.global_uses)?;
    }
    for (variable, stores) in contents.uses {
        module.global_uses.push((variable.name, stores));
        if contents.globals.contains(&variable.name) {
            variable.binding = Binding::Global;
        }
    }
    Ok(())
}

/// The variables that the enclosing scopes make visible, as a list from the innermost.
struct EnclosingScope<'a> {
    bound: &'a Names,
    globals: &'a Names,
    outer: Option<&'a EnclosingScope<'a>>,
}

fn is_offered(enclosing: Option<&EnclosingScope>, name: Name) -> bool {
    std::iter::successors(enclosing, |scope| scope.outer)
        .take_while(|scope| !scope.globals.contains(&name))
        .any(|scope| scope.bound.contains(&name))
}

enum Child<'a> {
    Function(&'a mut Function),
    Class(&'a mut Class),
}

/// Leaves [`FreeVariable::outer`] for the caller to fill in.
fn resolve_child<'a>(
    child: Child<'a>,
    outer: Option<&EnclosingScope>,
    future: Future,
    global_uses: &mut Vec<(Name, bool)>,
) -> Result<&'a mut Scope> {
    let mut bound = Names::default();
    let (body, scope, class_cell) = match child {
        Child::Function(function) => {
            let params = function.params.iter().chain(&function.star).chain(&function.double_star);
            bound.extend(params.map(|param| param.name));
            (&mut function.body, &mut function.scope, None)
        }
        Child::Class(class) => (&mut class.body, &mut class.scope, Some(&mut class.class_cell)),
    };
    let (is_class, param_count) = (class_cell.is_some(), bound.len());
    let contents = ScopeContents::of(body, !is_class)?;
    if is_class {
        contents.forbid_yield()?;
    } else if let (Some(yielded), Some(returned)) = (contents.yielded, contents.returned_value) {
        let error = Diagnostic::error(returned, "in Python 2, a generator can't return a value");
        return Err(error.label(yielded, "this makes the function a generator").into());
    }
    let ScopeContents { uses, children, globals, loops, .. } = contents;
    let stored = uses.iter().filter(|(_, stores)| *stores).map(|(variable, _)| variable.name);
    bound.extend(stored.filter(|name| !globals.contains(name)));

    // A class's variables are hidden from its methods, which see only its `__class__`.
    let (itself, nothing): (Names, Names) =
        (is_class.then(|| name!("__class__")).into_iter().collect(), Names::default());
    let enclosing = match is_class {
        true => EnclosingScope { bound: &itself, globals: &nothing, outer },
        false => EnclosingScope { bound: &bound, globals: &globals, outer },
    };
    let children = children
        .into_iter()
        .map(|child| resolve_child(child, Some(&enclosing), future, global_uses));
    let children = children.collect::<Result<Vec<_>>>()?;
    let captured = children.iter().flat_map(|child| &child.free).map(|free| free.name);
    let (cells, mut free): (Names, Names) =
        captured.partition(|name| enclosing.bound.contains(name));
    let mut cell_of = |name| {
        cells.get_index_of(&name).unwrap_or_else(|| cells.len() + free.insert_full(name).0) as u32
    };
    for inner in children.into_iter().flat_map(|child| &mut child.free) {
        inner.outer = cell_of(inner.name);
    }

    let is_dynamic = is_class || contents.has_dynamic_names;
    let mut slots_stored = Vec::with_capacity(uses.len());
    for (variable, stores) in uses {
        let name = variable.name;
        variable.binding = match bound.get_index_of(&name) {
            Some(_) if is_class => Binding::Dynamic,
            Some(_) if cells.contains(&name) => Binding::Cell(cell_of(name)),
            Some(slot) => Binding::Local(slot as u32),
            None if globals.contains(&name) => Binding::Global,
            None if is_offered(outer, name) => Binding::Cell(cell_of(name)),
            None if is_dynamic => Binding::Dynamic,
            None => Binding::Global,
        };
        if variable.binding == Binding::Global || variable.binding == Binding::Dynamic && !stores {
            global_uses.push((name, stores));
        }
        slots_stored.push(match variable.binding {
            Binding::Local(slot) if stores => Some(slot),
            _ => None,
        });
    }

    let param =
        |name| bound.get_index_of(&name).filter(|&slot| slot < param_count).map(|slot| slot as u32);
    let assigned_in = |uses: Range<usize>| {
        let mut slots: Vec<u32> = slots_stored[uses].iter().flatten().copied().collect();
        slots.sort();
        slots.dedup();
        slots
    };
    *scope = Scope {
        cells: cells.iter().map(|&name| CellVariable { name, param: param(name) }).collect(),
        free: free.into_iter().map(|name| FreeVariable { name, outer: 0 }).collect(),
        locals: if is_class { Vec::new() } else { bound.into_iter().collect() },
        assigned_in_loops: loops.into_iter().map(|(key, uses)| (key, assigned_in(uses))).collect(),
        is_generator: contents.yielded.is_some(),
        future,
    };
    if let Some(class_cell) = class_cell {
        *class_cell = (!cells.is_empty()).then_some(0);
    }
    Ok(scope)
}

/// The variables and nested scopes of one body, without those of the nested scopes themselves.
#[derive(Default)]
struct ScopeContents<'a> {
    /// Each mention of a variable, and whether it assigns or deletes.
    uses: Vec<(&'a mut Variable, bool)>,
    children: Vec<Child<'a>>,
    globals: Names,
    /// The key of each loop in [`Scope::assigned_in_loops`], and its part of `uses`.
    loops: Vec<(u32, Range<usize>)>,
    yielded: Option<Span>,
    /// The counts for the current statement.
    yields: u32,
    list_comprehensions: u32,
    returned_value: Option<Span>,
    has_dynamic_names: bool,
    may_return: bool,
    open_loops: u32,
}

fn unshared<T>(node: &mut Rc<T>) -> &mut T {
    Rc::get_mut(node).expect("the parser shares no node")
}

impl<'a> ScopeContents<'a> {
    fn of(body: &'a mut [Stmt], may_return: bool) -> Result<Self> {
        let mut contents = ScopeContents { may_return, ..Default::default() };
        contents.block(body)?;
        Ok(contents)
    }

    fn forbid_yield(&self) -> Result<()> {
        match self.yielded {
            Some(span) => Err(Diagnostic::error(span, "`yield` is outside a function").into()),
            None => Ok(()),
        }
    }

    fn block(&mut self, body: &'a mut [Stmt]) -> Result<()> {
        for Stmt { kind, span, yields, list_comprehensions } in body {
            let outer = (take(&mut self.yields), take(&mut self.list_comprehensions));
            self.stmt(kind, *span)?;
            *yields = replace(&mut self.yields, outer.0);
            *list_comprehensions = replace(&mut self.list_comprehensions, outer.1);
        }
        Ok(())
    }

    fn loop_body(&mut self, key: u32, first_use: usize, body: &'a mut [Stmt]) -> Result<()> {
        self.open_loops += 1;
        self.block(body)?;
        self.open_loops -= 1;
        self.loops.push((key, first_use..self.uses.len()));
        Ok(())
    }

    fn stmt(&mut self, kind: &'a mut StmtKind, span: Span) -> Result<()> {
        let first_use = self.uses.len();
        let misplaced = |message| Err(Diagnostic::error(span, message).into());
        match kind {
            StmtKind::Expr(value) => self.expr(value),
            StmtKind::Assign { targets, value } => {
                self.expr(value);
                targets.iter_mut().for_each(|target| self.target(target));
            }
            StmtKind::AugAssign { target, value, .. } => {
                self.target(target);
                self.expr(value);
            }
            StmtKind::Delete(targets) => targets.iter_mut().for_each(|target| self.target(target)),
            StmtKind::Print { dest, values, .. } => {
                self.exprs(dest.as_deref_mut().into_iter().chain(values))
            }
            StmtKind::Break if self.open_loops == 0 => {
                return misplaced("`break` is outside a loop");
            }
            StmtKind::Continue if self.open_loops == 0 => {
                return misplaced("`continue` is outside a loop");
            }
            StmtKind::Pass | StmtKind::Break | StmtKind::Continue => {}
            StmtKind::Return(_) if !self.may_return => {
                return misplaced("`return` is outside a function");
            }
            StmtKind::Return(value) => {
                self.returned_value = self.returned_value.or(value.is_some().then_some(span));
                self.exprs(value);
            }
            StmtKind::Raise(parts) => self.exprs(parts),
            StmtKind::Assert { test, message } => {
                self.expr(test);
                self.exprs(message.as_deref_mut());
            }
            StmtKind::If { branches, orelse } => {
                for (test, body) in branches {
                    self.expr(test);
                    self.block(body)?;
                }
                self.block(orelse)?;
            }
            StmtKind::While { test, body, orelse } => {
                self.expr(test);
                self.loop_body(span.start, first_use, body)?;
                self.block(orelse)?;
            }
            StmtKind::For { target, iterable, body, orelse } => {
                self.expr(iterable);
                self.target(target);
                self.loop_body(span.start, first_use, body)?;
                self.block(orelse)?;
            }
            StmtKind::TryExcept { body, handlers, orelse } => {
                self.block(body)?;
                for handler in handlers {
                    self.exprs(&mut handler.class);
                    handler.target.iter_mut().for_each(|target| self.target(target));
                    self.block(&mut handler.body)?;
                }
                self.block(orelse)?;
            }
            StmtKind::TryFinally { body, finally } => {
                self.block(body)?;
                self.block(finally)?;
            }
            StmtKind::With { manager, target, body } => {
                self.expr(manager);
                target.iter_mut().for_each(|target| self.target(target));
                self.block(body)?;
            }
            StmtKind::Import { target, .. } => self.uses.push((target, true)),
            StmtKind::ImportFrom { names, .. } => {
                self.uses.extend(names.iter_mut().map(|imported| (&mut imported.target, true)));
            }
            StmtKind::ImportStar { .. } => self.has_dynamic_names = true,
            StmtKind::Exec { code, globals, locals } => {
                self.has_dynamic_names |= globals.is_none();
                self.expr(code);
                self.exprs(globals.as_deref_mut().into_iter().chain(locals.as_deref_mut()));
            }
            StmtKind::Global(names) => self.globals.extend(names.iter().copied()),
        }
        Ok(())
    }

    fn target(&mut self, target: &'a mut Expr) {
        match target {
            Expr { kind: ExprKind::Variable(variable), .. } => self.uses.push((variable, true)),
            Expr { kind: ExprKind::Tuple(items) | ExprKind::List(items), .. } => {
                items.iter_mut().for_each(|item| self.target(item));
            }
            _ => self.expr(target),
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a mut Expr) {
        use ExprKind::*;
        match &mut expr.kind {
            Literal(_) => {}
            Variable(variable) => self.uses.push((variable, false)),
            Attribute(value, _) | Unary(_, value) | Not(value) | Repr(value) => self.expr(value),
            Subscript(object, index) => self.exprs([&mut **object, index]),
            Slice(slice) => self
                .exprs([&mut slice.start, &mut slice.stop, &mut slice.step].into_iter().flatten()),
            Call(call) => {
                self.expr(&mut call.callee);
                self.exprs(&mut call.args);
                self.exprs(call.keywords.iter_mut().map(|(_, value)| value));
                self.exprs(call.star.iter_mut().chain(&mut call.double_star));
            }
            Binary(first, rest) => {
                self.expr(first);
                self.exprs(rest.iter_mut().map(|(_, operand)| operand));
            }
            Compare(first, rest) => {
                self.expr(first);
                self.exprs(rest.iter_mut().map(|(_, operand)| operand));
            }
            And(items) | Or(items) | Tuple(items) | List(items) | Set(items) => self.exprs(items),
            Conditional { test, then, orelse } => self.exprs([&mut **test, then, orelse]),
            Dict(entries) => self.exprs(entries.iter_mut().flat_map(|(key, value)| [key, value])),
            ListComprehension(element, clauses) => {
                self.list_comprehensions += 1;
                let mut starts = Vec::new();
                for Clause { target, iterable, conditions } in clauses {
                    self.expr(iterable);
                    starts.push((target.span.start, self.uses.len()));
                    self.target(target);
                    self.exprs(conditions);
                }
                self.expr(element);
                self.loops
                    .extend(starts.into_iter().map(|(key, first)| (key, first..self.uses.len())));
            }
            Comprehension { function, iterable, .. } => {
                self.expr(iterable);
                self.children.push(Child::Function(unshared(function)));
            }
            Function { function, defaults } => {
                self.exprs(defaults);
                self.children.push(Child::Function(unshared(function)));
            }
            Class { class, bases } => {
                self.exprs(bases);
                self.children.push(Child::Class(unshared(class)));
            }
            Yield(value) => {
                self.yielded.get_or_insert(expr.span);
                self.yields += 1;
                self.exprs(value.as_deref_mut());
            }
            Format(parts) => self.format_parts(parts),
        }
    }

    fn format_parts(&mut self, parts: &'a mut [FormatPart]) {
        for part in parts {
            if let FormatPart::Field { value, spec, .. } = part {
                self.expr(value);
                self.format_parts(spec);
            }
        }
    }
}

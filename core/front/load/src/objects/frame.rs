//! The variables of a running function, class body or module.

use std::cell::{self, OnceCell, RefCell};
use std::rc::Rc;

use kindling_source::Span;
use kindling_syntax::{Name, ast};

use crate::{Cell, Dict, Function, ObjectId, Value};

/// How many frames a function keeps. Calls of one function nest in recursion and in arguments.
pub(super) const SPARE_FRAMES: usize = 4;

pub struct PythonFrame {
    pub id: ObjectId,
    pub(crate) name: Name,
    pub(crate) code: Option<Rc<ast::Function>>,
    pub(crate) globals: Rc<Dict>,
    /// Where `Binding::Dynamic` looks first. A function has none until something asks for it.
    pub(crate) dynamic: OnceCell<Rc<Dict>>,
    pub(crate) slots: RefCell<Vec<Option<Value>>>,
    pub(crate) cells: Vec<Rc<Cell>>,
    pub(crate) future: ast::Future,
    /// The statement that is running.
    pub(crate) position: cell::Cell<Span>,
}

fn cells_of(scope: &ast::Scope, closure: &[Rc<Cell>]) -> Vec<Rc<Cell>> {
    let mut cells = Vec::with_capacity(scope.cells.len() + closure.len());
    cells.resize_with(scope.cells.len(), || Cell::new(None));
    cells.extend_from_slice(closure);
    cells
}

impl Function {
    /// A frame for a call, with every variable unbound.
    #[inline]
    pub(crate) fn take_frame(&self) -> Rc<PythonFrame> {
        self.spare_frames.borrow_mut().pop().unwrap_or_else(|| PythonFrame::of_function(self))
    }

    /// Keeps the frame of a finished call for the next one, unless the program can still reach a
    /// part of it.
    #[inline]
    pub(crate) fn recycle(&self, mut frame: Rc<PythonFrame>) {
        let mut spare = self.spare_frames.borrow_mut();
        if spare.len() < SPARE_FRAMES
            && self.code.scope.cells.is_empty()
            && let Some(unshared) = Rc::get_mut(&mut frame)
            && unshared.dynamic.get().is_none()
        {
            for slot in unshared.slots.get_mut() {
                match slot {
                    Some(value) if value.is_scalar() => std::mem::forget(slot.take()),
                    _ => *slot = None,
                }
            }
            unshared.id = ObjectId::next();
            spare.push(frame);
        }
    }
}

impl PythonFrame {
    fn of_function(function: &Function) -> Rc<PythonFrame> {
        let code = &function.code;
        Rc::new(PythonFrame {
            id: ObjectId::next(),
            name: code.name,
            code: Some(code.clone()),
            globals: function.globals.clone(),
            dynamic: OnceCell::new(),
            cells: cells_of(&code.scope, &function.closure),
            slots: RefCell::new(code.scope.locals.iter().map(|_| None).collect()),
            future: code.scope.future,
            position: code.span.into(),
        })
    }

    pub(crate) fn of_class(class: &ast::Class, outer: &PythonFrame) -> Rc<PythonFrame> {
        Rc::new(PythonFrame {
            name: class.name,
            slots: RefCell::new(vec![None; class.scope.locals.len()]),
            cells: cells_of(&class.scope, &outer.closure_for(&class.scope)),
            ..PythonFrame::of_module(outer.globals.clone(), Dict::new(), outer.future)
        })
    }

    pub(crate) fn of_module(
        globals: Rc<Dict>,
        locals: Rc<Dict>,
        future: ast::Future,
    ) -> PythonFrame {
        PythonFrame {
            id: ObjectId::next(),
            name: kindling_syntax::name!("<module>"),
            code: None,
            globals,
            dynamic: locals.into(),
            slots: RefCell::default(),
            cells: Vec::new(),
            future,
            position: Span::NONE.into(),
        }
    }

    /// Gives their values to the parameters that inner scopes use.
    #[inline]
    pub(crate) fn share_parameters(&self, scope: &ast::Scope) {
        for (variable, cell) in scope.cells.iter().zip(&self.cells) {
            if let Some(slot) = variable.param {
                cell.replace(self.slots.borrow()[slot as usize].clone());
            }
        }
    }

    pub(crate) fn closure_for(&self, inner: &ast::Scope) -> Vec<Rc<Cell>> {
        inner.free.iter().map(|free| self.cells[free.outer as usize].clone()).collect()
    }

    /// `locals()`: for a function, a copy of its variables as they are now.
    pub(crate) fn locals(&self) -> Rc<Dict> {
        let locals = self.dynamic.get_or_init(Dict::new);
        if let Some(code) = &self.code {
            let scope = &code.scope;
            let slots = scope.locals.iter().copied().zip(self.slots.borrow().clone());
            let names = scope.cells.iter().map(|c| c.name).chain(scope.free.iter().map(|f| f.name));
            for (name, value) in slots.chain(names.zip(self.cells.iter().map(|cell| cell.get()))) {
                match value {
                    Some(value) => locals.set_name(name, value),
                    None => drop(locals.remove_name(name)),
                }
            }
        }
        locals.clone()
    }

    /// Copies into the slots what an `exec` or an `import *` has stored in [`PythonFrame::locals`].
    pub(crate) fn reload_locals(&self) {
        if let (Some(code), Some(locals)) = (&self.code, self.dynamic.get()) {
            self.slots
                .replace(code.scope.locals.iter().map(|&name| locals.get_name(name)).collect());
        }
    }
}

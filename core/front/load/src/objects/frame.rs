//! The variables of a running function, class body or module.

use std::cell::{self, OnceCell, RefCell};
use std::rc::Rc;

use kindling_source::Span;
use kindling_syntax::{Name, ast};

use crate::{Cell, Dict, Function, ObjectId, Value};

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

fn cells_of(scope: &ast::Scope, slots: &[Option<Value>], closure: &[Rc<Cell>]) -> Vec<Rc<Cell>> {
    if scope.cells.is_empty() {
        return closure.to_vec();
    }
    let initial = |cell: &ast::CellVariable| slots[cell.param? as usize].clone();
    scope.cells.iter().map(|cell| Cell::new(initial(cell))).chain(closure.iter().cloned()).collect()
}

impl PythonFrame {
    #[inline]
    pub(crate) fn of_function(function: &Function, slots: Vec<Option<Value>>) -> Rc<PythonFrame> {
        let code = &function.code;
        Rc::new(PythonFrame {
            id: ObjectId::next(),
            name: code.name,
            code: Some(code.clone()),
            globals: function.globals.clone(),
            dynamic: OnceCell::new(),
            cells: cells_of(&code.scope, &slots, &function.closure),
            slots: RefCell::new(slots),
            future: code.scope.future,
            position: code.span.into(),
        })
    }

    pub(crate) fn of_class(class: &ast::Class, outer: &PythonFrame) -> Rc<PythonFrame> {
        Rc::new(PythonFrame {
            name: class.name,
            slots: RefCell::new(vec![None; class.scope.locals.len()]),
            cells: cells_of(&class.scope, &[], &outer.closure_for(&class.scope)),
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
                .replace(code.scope.locals.iter().map(|name| locals.get_name(name)).collect());
        }
    }
}

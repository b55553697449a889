//! Reading, assigning and deleting variables and other targets.

use std::rc::Rc;

use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, Binding, Expr, ExprKind, Variable};

use super::Evaluator;
use crate::objects::exception::ErrorDetail;
use crate::objects::frame::PythonFrame;
use crate::{Dict, Interpreter, Result, Type, Value};

impl Interpreter {
    /// A global or a builtin, or a `NameError` with a suggestion.
    pub fn global(&mut self, globals: &Rc<Dict>, name: impl Into<Name>) -> Result {
        self.global_near(globals, name.into(), None)
    }

    #[inline]
    fn global_near(
        &mut self,
        globals: &Rc<Dict>,
        name: Name,
        near: Option<&PythonFrame>,
    ) -> Result {
        if let Some(value) =
            globals.read_name(name).or_else(|| self.modules.builtins.dict.read_name(name))
        {
            return value.clone_as(Ok);
        }
        self.missing_global(globals, name, near)
    }

    #[cold]
    fn missing_global(
        &mut self,
        globals: &Rc<Dict>,
        name: Name,
        near: Option<&PythonFrame>,
    ) -> Result {
        let builtins = self.modules.builtins.clone();
        if let Some(value) = self.importer().lazy_attribute(&builtins, &name)? {
            return Ok(value);
        }
        let locals = near.and_then(|frame| Some(frame.code.as_ref()?.scope.locals.clone()));
        let detail = ErrorDetail::NoName(
            Value::Dict(globals.clone()),
            locals.unwrap_or_default(),
            name.to_string(),
        );
        Err(self.classes.detailed_error(
            Type::NameError,
            &format!("name '{name}' is not defined"),
            detail,
        ))
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn load(&mut self, &Variable { name, binding }: &Variable) -> Result {
        let frame = self.frame;
        let value = match binding {
            Binding::Local(slot) => frame.slots.borrow()[slot as usize].clone(),
            Binding::Cell(cell) => frame.cells[cell as usize].get(),
            Binding::Dynamic
                if let Some(value) = frame.dynamic.get().and_then(|it| it.read_name(name)) =>
            {
                return value.clone_as(Ok);
            }
            Binding::Dynamic | Binding::Global => {
                return self.vm.global_near(&frame.globals, name, Some(frame));
            }
        };
        value.ok_or_else(|| self.vm.classes.unbound_local(name))
    }

    pub(super) fn store(&mut self, Variable { name, binding }: Variable, value: &Value) {
        match binding {
            Binding::Local(slot) => {
                value.copy_to(&mut self.frame.slots.borrow_mut()[slot as usize])
            }
            Binding::Cell(cell) => {
                drop(self.frame.cells[cell as usize].replace(Some(value.clone())))
            }
            Binding::Dynamic => self.frame.dynamic.get_or_init(Dict::new).store_named(name, value),
            Binding::Global => self.frame.globals.store_named(name, value),
        }
    }

    fn unbind(&mut self, Variable { name, binding }: Variable) -> Result<()> {
        let old = match binding {
            Binding::Local(slot) => self.frame.slots.borrow_mut()[slot as usize].take(),
            Binding::Cell(cell) => self.frame.cells[cell as usize].replace(None),
            Binding::Dynamic => self.frame.dynamic.get().and_then(|dict| dict.remove_name(name)),
            Binding::Global => self.frame.globals.remove_name(name),
        };
        if old.is_none() {
            raise!(self.vm, NameError, "name '{name}' is not defined");
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Expr, value: &Value) -> Result<()> {
        let ExprKind::Variable(Variable { binding: Binding::Local(slot), .. }) = target.kind else {
            return self.assign_any(target, value);
        };
        value.copy_to(&mut self.frame.slots.borrow_mut()[slot as usize]);
        Ok(())
    }

    /// Assigns the iterator's next item. False if it has none.
    #[inline(always)]
    pub(super) fn assign_next(&mut self, target: &Expr, iterator: &Value) -> Result<bool> {
        match &self.vm.next(iterator) {
            Ok(Some(item)) => self.assign(target, item).map(|()| true),
            Ok(None) => Ok(false),
            Err(exception) => Err(exception.clone()),
        }
    }

    fn assign_any(&mut self, target: &Expr, value: &Value) -> Result<()> {
        match &target.kind {
            ExprKind::Variable(variable) => self.store(*variable, value),
            ExprKind::Attribute(object, name) => {
                self.with_value(object, |this, it| this.vm.change_attr(it, *name, Some(value)))?;
            }
            ExprKind::Subscript(object, index) => {
                self.with_values([object, index], |this, object, index| {
                    this.vm.change_item(object, index, Some(value))
                })?;
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                for (target, item) in targets.iter().zip(&*self.vm.unpack(value, targets.len())?) {
                    self.assign(target, item)?;
                }
            }
            _ => unreachable!("the parser checks targets"),
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, target: &Expr) -> Result<()> {
        match &target.kind {
            ExprKind::Variable(variable) => self.unbind(*variable)?,
            ExprKind::Attribute(object, name) => {
                let object = self.eval(object)?;
                self.vm.change_attr(&object, *name, None)?;
            }
            ExprKind::Subscript(object, index) => {
                let (object, index) = (self.eval(object)?, self.eval(index)?);
                self.vm.change_item(&object, &index, None)?;
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                targets.iter().try_for_each(|target| self.delete(target))?;
            }
            _ => unreachable!("the parser checks targets"),
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn augment(&mut self, target: &Expr, op: BinaryOp, operand: &Expr) -> Result<()> {
        let update = |this: &mut Self, old: &Value| {
            this.with_value(operand, |this, operand| this.vm.in_place(op, old, operand))
        };
        match &target.kind {
            ExprKind::Attribute(object, name) => self.with_value(object, |this, object| {
                let old = this.once(target, |this| this.vm.get_attr(object, *name))?;
                let new = update(this, &old)?;
                this.vm.change_attr(object, *name, Some(&new))
            }),
            ExprKind::Subscript(object, index) => {
                self.with_values([object, index], |this, object, index| {
                    let old = this.once(target, |this| this.vm.get_item(object, index))?;
                    let new = update(this, &old)?;
                    this.vm.change_item(object, index, Some(&new))
                })
            }
            _ => match &self.with_value(target, update) {
                Ok(new) => self.assign(target, new),
                Err(exception) => Err(exception.clone()),
            },
        }
    }
}

//! Reading, assigning and deleting variables and other targets.

use std::rc::Rc;

use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, Binding, Expr, ExprKind, Variable};

use super::{Completion, Evaluator};
use crate::objects::exception::ErrorDetail;
use crate::{Dict, Interpreter, Result, Type, Value};

impl Interpreter {
    /// A global or a builtin, or a `NameError` with a suggestion.
    pub fn global(&mut self, globals: &Rc<Dict>, name: impl Into<Name>) -> Result {
        self.global_near(globals, name.into(), &[])
    }

    fn global_near(&mut self, globals: &Rc<Dict>, name: Name, locals: &[Name]) -> Result {
        if let Some(value) =
            globals.get_name(name).or_else(|| self.modules.builtins.dict.get_name(name))
        {
            return Ok(value);
        }
        let builtins = self.modules.builtins.clone();
        if let Some(value) = self.importer().lazy_attribute(&builtins, &name)? {
            return Ok(value);
        }
        let detail =
            ErrorDetail::NoName(Value::Dict(globals.clone()), locals.to_vec(), name.to_string());
        Err(self.classes.detailed_error(
            Type::NameError,
            &format!("name '{name}' is not defined"),
            detail,
        ))
    }
}

impl Evaluator<'_> {
    pub(super) fn load(&mut self, Variable { name, binding }: Variable) -> Result {
        let frame = self.frame;
        let value = match binding {
            Binding::Local(slot) => frame.slots.borrow()[slot as usize].clone(),
            Binding::Cell(cell) => frame.cells[cell as usize].get(),
            Binding::Dynamic => frame.dynamic.get().and_then(|locals| locals.get_name(name)),
            Binding::Global => None,
        };
        match (value, binding) {
            (Some(value), _) => Ok(value),
            (None, Binding::Global | Binding::Dynamic) => {
                let locals = frame.code.as_ref().map_or(&[][..], |code| &code.scope.locals);
                self.vm.global_near(&frame.globals, name, locals)
            }
            _ => raise!(
                self.vm,
                UnboundLocalError,
                "local variable '{name}' referenced before assignment"
            ),
        }
    }

    #[inline]
    pub(super) fn store(&mut self, Variable { name, binding }: Variable, value: Value) {
        match binding {
            Binding::Local(slot) => self.frame.slots.borrow_mut()[slot as usize] = Some(value),
            Binding::Cell(cell) => drop(self.frame.cells[cell as usize].replace(Some(value))),
            Binding::Dynamic => self.frame.dynamic.get_or_init(Dict::new).set_name(name, value),
            Binding::Global => self.frame.globals.set_name(name, value),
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

    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Completion {
        match &target.kind {
            ExprKind::Variable(variable) => self.store(*variable, value),
            ExprKind::Attribute(object, name) => {
                let object = self.eval(object)?;
                self.vm.set_attr(&object, *name, value)?;
            }
            ExprKind::Subscript(object, index) => {
                let (object, index) = (self.eval(object)?, self.eval(index)?);
                self.vm.set_item(&object, &index, value)?;
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets)
                if let Value::Tuple(items) = &value
                    && items.len() == targets.len() =>
            {
                for (target, item) in targets.iter().zip(items.iter()) {
                    self.assign(target, item.clone())?;
                }
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                for (target, item) in targets.iter().zip(self.vm.unpack(&value, targets.len())?) {
                    self.assign(target, item)?;
                }
            }
            _ => unreachable!("the parser checks targets"),
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, target: &Expr) -> Completion {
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

    pub(super) fn augment(&mut self, target: &Expr, op: BinaryOp, operand: &Expr) -> Completion {
        let update = |this: &mut Self, old: Value| -> Completion<Value> {
            let operand = this.eval(operand)?;
            Ok(this.vm.in_place(op, &old, &operand)?)
        };
        match &target.kind {
            ExprKind::Attribute(object, name) => {
                let object = self.eval(object)?;
                let old = self.once(target, |this| Ok(this.vm.get_attr(&object, *name)?))?;
                let new = update(self, old)?;
                Ok(self.vm.set_attr(&object, *name, new)?)
            }
            ExprKind::Subscript(object, index) => {
                let (object, index) = (self.eval(object)?, self.eval(index)?);
                let old = self.once(target, |this| Ok(this.vm.get_item(&object, &index)?))?;
                let new = update(self, old)?;
                Ok(self.vm.set_item(&object, &index, new)?)
            }
            _ => {
                let old = self.eval(target)?;
                let new = update(self, old)?;
                self.assign(target, new)
            }
        }
    }
}

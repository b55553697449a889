//! Call expressions.

use kindling_syntax::Name;
use kindling_syntax::ast::{Call, Expr, ExprKind};
use smallvec::SmallVec;

use super::Evaluator;
use crate::{Function, Result, Type, Value};

/// On a function with `*args`: what it is passed for an argument that is written `bytes`.
const FOR_BYTES: &str = "_for_bytes_";

impl Evaluator<'_> {
    /// A method is called as its function and its receiver, which spares an object.
    #[inline(never)]
    pub(super) fn call(&mut self, call: &Call) -> Result {
        let (ExprKind::Attribute(object, name), false) = (&call.callee.kind, self.can_yield) else {
            return self.with_value(&call.callee, |this, callee| this.apply(callee, None, call));
        };
        self.with_value(object, |this, object| match &this.vm.plain_method(object, *name) {
            Some(function) => this.apply(function, Some(object), call),
            None => match &this.vm.get_attr(object, *name) {
                Ok(callee) => this.apply(callee, None, call),
                Err(exception) => Err(this.leaving(&call.callee, exception)),
            },
        })
    }

    #[inline(always)]
    fn apply(&mut self, callee: &Value, receiver: Option<&Value>, call: &Call) -> Result {
        let count = usize::from(receiver.is_some()) + call.args.len();
        match callee {
            _ if call.star.is_some() || call.double_star.is_some() => {
                self.call_with_any(callee, receiver, call)
            }
            Value::Function(function)
                if count <= function.code.params.len()
                    && function.code.star.is_none()
                    && function.shortcut.get().is_none() =>
            {
                self.call_in_frame(function, receiver, call)
            }
            Value::Function(function)
                if function.code.star.is_some()
                    && let Some(for_bytes) = function.dict.get_name(FOR_BYTES) =>
            {
                self.call_with_types(callee, &for_bytes, call)
            }
            _ if call.keywords.is_empty() => self.call_with_few(callee, receiver, call),
            _ => self.call_with_any(callee, receiver, call),
        }
    }

    /// Evaluates the positional arguments straight into the callee's frame.
    #[inline(never)]
    fn call_in_frame(
        &mut self,
        function: &Function,
        receiver: Option<&Value>,
        call: &Call,
    ) -> Result {
        let (frame, mut given) = (function.take_frame(), 0);
        let mut slots = frame.slots.borrow_mut();
        if let Some(receiver) = receiver {
            receiver.copy_to(&mut slots[0]);
            given = 1;
        }
        for arg in &call.args {
            self.with_value(arg, |_, value| {
                value.copy_to(&mut slots[given]);
                Ok(())
            })?;
            given += 1;
        }
        drop(slots);
        if call.keywords.is_empty() {
            return self.vm.enter(function, frame, given, &[]);
        }
        let mut keywords = SmallVec::new();
        self.eval_keywords(call, &mut keywords)?;
        self.vm.enter(function, frame, given, &keywords)
    }

    #[inline(never)]
    fn call_with_few(&mut self, callee: &Value, receiver: Option<&Value>, call: &Call) -> Result {
        let args: &[Value] = match (receiver, &call.args[..]) {
            (None, [a]) => {
                return self.with_value(a, |this, a| this.vm.call(callee, std::slice::from_ref(a)));
            }
            (None, [a, b]) => &[self.eval(a)?, self.eval(b)?],
            (None, [a, b, c]) => &[self.eval(a)?, self.eval(b)?, self.eval(c)?],
            (Some(receiver), []) => std::slice::from_ref(receiver),
            (Some(receiver), [a]) => &[receiver.clone(), self.eval(a)?],
            (Some(receiver), [a, b]) => &[receiver.clone(), self.eval(a)?, self.eval(b)?],
            _ => return self.call_with_any(callee, receiver, call),
        };
        self.vm.call(callee, args)
    }

    #[inline(never)]
    fn call_with_any(&mut self, callee: &Value, receiver: Option<&Value>, call: &Call) -> Result {
        let mut args = SmallVec::<[Value; 8]>::new();
        if let Some(receiver) = receiver {
            args.push(receiver.clone());
        }
        for arg in &call.args {
            args.push(self.eval(arg)?);
        }
        let mut keywords = SmallVec::new();
        self.eval_keywords(call, &mut keywords)?;
        if let Some(star) = &call.star {
            args.extend(self.with_value(star, |this, star| this.vm.collect(star))?);
        }
        if let Some(mapping) = &call.double_star {
            keywords.extend(self.with_value(mapping, |this, it| this.vm.keywords_of(it))?);
        }
        self.vm.call_with_keywords(callee, &args, &keywords)
    }

    /// `bytes` is `str` in Python 2, so only the source tells which of them a declaration means.
    #[inline(never)]
    fn call_with_types(&mut self, callee: &Value, for_bytes: &Value, call: &Call) -> Result {
        let mut eval = |arg: &Expr| {
            let value = self.eval(arg)?;
            let is_str = value.as_class().is_some_and(|class| class.builtin == Some(Type::Str));
            let is_bytes = matches!(&arg.kind, ExprKind::Variable(it) if &*it.name == "bytes");
            Ok(if is_str && is_bytes { for_bytes.clone() } else { value })
        };
        let args = call.args.iter().map(&mut eval).collect::<Result<Vec<_>>>()?;
        let keywords = call.keywords.iter().map(|(name, arg)| Ok((*name, eval(arg)?)));
        let keywords = keywords.collect::<Result<Vec<_>>>()?;
        self.vm.call_with_keywords(callee, &args, &keywords)
    }

    fn eval_keywords(
        &mut self,
        call: &Call,
        into: &mut SmallVec<[(Name, Value); 3]>,
    ) -> Result<()> {
        for (name, arg) in &call.keywords {
            into.push((*name, self.eval(arg)?));
        }
        Ok(())
    }
}

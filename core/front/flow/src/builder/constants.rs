//! Constant folding: the operations on live objects that are done while the graph is built.
//!
//! An operation that fails here is left in the graph, to fail when and if it runs.

use kindling_load::Class;
use kindling_syntax::ast::{BinaryOp, CompareOp, Expr, ExprKind, UnaryOp};

use super::*;

/// The largest sequence length, exponent or shift count that is folded.
const MAX_REPEAT: i64 = 4096;

pub fn is_unrolling(class: &Class) -> bool {
    IntrinsicClass::of(class) == Some(IntrinsicClass::UnrollingIterable)
}

/// Whether the function's result depends on its arguments alone, and can be a constant.
fn is_pure_function(function: BuiltinFunction) -> bool {
    use BuiltinFunction::*;
    matches!(function, Abs | Cmp | DivMod | Max | Min | Callable | IsSubclass | Len)
        || matches!(function, Bin | Hex | Oct | Repr | Chr | UniChr | Ord)
}

/// Whether programs build or test attribute names with this string method, so that it must fold.
fn is_folded_method(method: BuiltinMethod) -> bool {
    use BuiltinMethod::*;
    matches!(method, Capitalize | Lower | Upper | Strip | LStrip | RStrip)
        || matches!(method, Decode | Join | Replace | StartsWith | EndsWith)
}

/// The leaves of nested tuples.
pub fn flatten(value: &Value) -> Vec<Value> {
    let (mut leaves, mut pending) = (Vec::new(), vec![value.clone()]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Tuple(items) => pending.extend(items.iter().rev().cloned()),
            leaf => leaves.push(leaf),
        }
    }
    leaves
}

/// A prebuilt list of the items, if they are all numbers or all strings.
pub fn as_uniform_list(items: &[Operand]) -> Option<Value> {
    let values = all_constant(items)?;
    let kind = values.first()?.builtin_type();
    let is_uniform = values
        .iter()
        .all(|value| !matches!(value, Value::Instance(_)) && value.builtin_type() == kind);
    (is_uniform && matches!(kind, Type::Int | Type::Float | Type::Str)).then(|| Value::list(values))
}

fn all_constant(operands: &[Operand]) -> Option<Vec<Value>> {
    operands.iter().map(|operand| operand.as_const().cloned()).collect()
}

/// A number or a string, of a built-in class or of one such as `r_uint`.
fn is_scalar(value: &Value) -> bool {
    use Value::*;
    matches!(value.plain(), None | Bool(_) | Int(_) | Long(_) | Float(_) | Str(_) | Unicode(_))
}

/// Whether ints gave a `long`. That result can't be folded, since a machine integer would wrap
/// around.
fn overflowed(args: &[&Value], result: &Value) -> bool {
    matches!(result, Value::Long(_)) && !args.iter().any(|arg| matches!(arg, Value::Long(_)))
}

/// Truncates a `long` mask such as `(1 << 64) - 1` to its low word, for a bitwise operation.
fn as_mask(op: BinaryOp, operand: Operand) -> Operand {
    match (op, &operand) {
        (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, Operand::Const(long @ Value::Long(_))) => {
            long.as_wrapped_int().map_or(operand.clone(), |low| Operand::Const(Value::Int(low)))
        }
        _ => operand,
    }
}

fn would_be_huge(op: BinaryOp, left: &Value, right: &Value) -> bool {
    let is_large = |count: &Value| match count.plain() {
        Value::Long(_) | Value::Int(_) => count.as_int().is_none_or(|count| count > MAX_REPEAT),
        _ => false,
    };
    let length = |value: &Value| match value.plain() {
        Value::Str(text) => Some(text.len()),
        Value::Unicode(text) => Some(text.len()),
        Value::Tuple(items) => Some(items.len()),
        _ => None,
    };
    let repeats = |sequence, count: &Value| {
        length(sequence).is_some_and(|length| {
            count.as_int().unwrap_or(0).saturating_mul(length as i64) > MAX_REPEAT
        })
    };
    match op {
        BinaryOp::Pow | BinaryOp::LShift => is_large(right),
        BinaryOp::Mul => repeats(left, right) || repeats(right, left),
        _ => false,
    }
}

impl GraphBuilder<'_> {
    pub(super) fn is_frozen(&mut self, value: &Value) -> bool {
        matches!(value, Value::Instance(instance) if Mark::Freeze.inherited(&instance.class()).is_some())
            && matches!(self.vm.call_method(value, Mark::Freeze.name(), &[]), Ok(Value::Bool(true)))
    }

    pub(super) fn has_constant_attributes(&mut self, value: &Value) -> bool {
        matches!(value, Value::Module(_) | Value::Class(_) | Value::Function(_))
            || self.is_frozen(value)
    }

    /// Whether the value, and all that it holds, stays the same at run time.
    fn is_immutable(&mut self, value: &Value) -> bool {
        match value {
            Value::Tuple(_) => flatten(value).iter().all(|leaf| self.is_immutable(leaf)),
            Value::Builtin(_) | Value::Method(_) | Value::FrozenSet(_) => true,
            _ => is_scalar(value) || self.has_constant_attributes(value),
        }
    }

    fn immutable<'o>(&mut self, operand: &'o Operand) -> Option<&'o Value> {
        operand.as_const().filter(|value| self.is_immutable(value))
    }

    /// The value of a constant variable, attribute or tuple of them, found without emitting
    /// anything.
    pub(super) fn peek(&mut self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Variable(variable) => {
                match self.slot_of(*variable).map(|slot| &self.slots[slot]) {
                    Some(SlotState::Bound(value)) => value.as_const().cloned(),
                    Some(_) => None,
                    None => self.outer_variable(*variable)?.ok(),
                }
            }
            ExprKind::Attribute(object, name) => {
                let object =
                    self.peek(object).filter(|object| self.has_constant_attributes(object))?;
                self.vm.get_attr(&object, *name).ok()
            }
            ExprKind::Tuple(items) => {
                items.iter().map(|item| self.peek(item)).collect::<Option<_>>().map(Value::Tuple)
            }
            _ => None,
        }
    }

    /// The operand's value for a use that needs a constant, such as the name in `getattr`. There,
    /// as in RPython, an item of a prebuilt list or dict counts as it was at import time.
    pub(super) fn import_time_value(&self, operand: &Operand) -> Option<Value> {
        match operand {
            Operand::Const(value) => Some(value.clone()),
            Operand::Var(var) => self.import_time_values.get(var).cloned(),
        }
    }

    fn remember(&mut self, result: Operand, at_import_time: Option<Value>) -> Operand {
        self.import_time_values.extend(result.as_var().zip(at_import_time));
        result
    }

    pub(super) fn constant_truth(&mut self, value: &Value) -> Option<bool> {
        match value {
            Value::Tuple(items) => Some(!items.is_empty()),
            _ if self.is_immutable(value) => self.vm.truth(value).ok(),
            Value::Instance(instance) if instance.base.is_none() => {
                let class = instance.class();
                class
                    .special(SpecialMethod::Len)
                    .or_else(|| class.special(SpecialMethod::NonZero))
                    .is_none()
                    .then_some(true)
            }
            _ => None,
        }
    }

    pub(super) fn not(&mut self, value: Operand, span: Span) -> Operand {
        match value.as_const().and_then(|constant| self.constant_truth(constant)) {
            Some(truth) => Operand::Const(Value::Bool(!truth)),
            None => self.emit(Op::Not, [value], span),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, value: Operand, span: Span) -> Operand {
        if let Some(constant) = self.immutable(&value)
            && let Ok(result) = self.vm.unary(op, constant)
            && !overflowed(&[constant], &result)
        {
            return Operand::Const(result);
        }
        self.emit(Op::Unary(op), [value], span)
    }

    /// `kind` is [`Op::Binary`] or [`Op::InPlace`].
    pub(super) fn binary(
        &mut self,
        kind: fn(BinaryOp) -> Op,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Operand {
        let folded = self.fold_binary(op, &left, &right);
        match folded {
            Some(result) if left.as_const().and(right.as_const()).is_some() => {
                Operand::Const(result)
            }
            _ => {
                let args = [left, right].map(|operand| as_mask(op, operand));
                let result = self.emit(kind(op), args, span);
                self.remember(result, folded)
            }
        }
    }

    fn fold_binary(&mut self, op: BinaryOp, left: &Operand, right: &Operand) -> Option<Value> {
        let (left, right) = (self.import_time_value(left)?, self.import_time_value(right)?);
        if !self.is_immutable(&left)
            || !self.is_immutable(&right)
            || would_be_huge(op, &left, &right)
        {
            return None;
        }
        let result = self.vm.binary(op, &left, &right).ok()?;
        // `1 << 64` and `2 ** 64` are how masks are written, on their way to `r_uint` or `intmask`.
        (matches!(op, BinaryOp::LShift | BinaryOp::Pow) || !overflowed(&[&left, &right], &result))
            .then_some(result)
    }

    pub(super) fn compare(
        &mut self,
        op: CompareOp,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Operand {
        // RPython leaves the identity of instances to inference, so `print` shows it as a number.
        let mut is_instance = |operand: &Operand| match operand {
            Operand::Const(value @ Value::Instance(_)) => !self.is_frozen(value),
            _ => false,
        };
        let are_instances = is_instance(&left) && is_instance(&right);
        match (op, &left, &right) {
            (CompareOp::Is, Operand::Const(left), Operand::Const(right)) if !are_instances => {
                return Operand::Const(left.is(right).into());
            }
            (CompareOp::Is, Operand::Const(_), _) => {
                return self.emit(Op::Compare(op), [right, left], span);
            }
            _ => {}
        }
        if let (Some(a), Some(b)) = (self.immutable(&left), self.immutable(&right))
            && let Ok(result @ Value::Bool(_)) = self.vm.compare(op, a, b)
        {
            return Operand::Const(result);
        }
        self.emit(Op::Compare(op), [left, right], span)
    }

    pub(super) fn is_instance(&mut self, value: Operand, class: Operand, span: Span) -> Operand {
        if let (Operand::Const(value), Operand::Const(class)) = (&value, &class)
            && let Ok(result) = self.vm.is_instance(value, class)
        {
            return Operand::Const(result.into());
        }
        self.emit(Op::IsInstance, [value, class], span)
    }

    pub(super) fn tuple(&mut self, items: Vec<Operand>, span: Span) -> Operand {
        match all_constant(&items) {
            Some(values) => Operand::Const(Value::tuple(values)),
            None => self.emit(Op::Tuple, items, span),
        }
    }

    pub(super) fn get_attr(&mut self, object: Operand, name: Name, span: Span) -> Flow {
        let constant = match &object {
            Operand::Const(Value::Module(module)) if module.name == "sys" && name == "argv" => {
                let help = "take the arguments from the entry point's parameter: `def main(argv):`";
                return self.refuse_with_help(span, "`sys.argv` can't be used at run time", help);
            }
            Operand::Const(constant) if self.has_constant_attributes(constant) => constant,
            _ => return Ok(self.emit(Op::GetAttr(name), [object], span)),
        };
        let found = self.vm.get_attr(constant, name);
        Ok(Operand::Const(match self.require(found, span)? {
            Value::Method(unbound) if unbound.receiver.is_none() => unbound.function.clone(),
            value => value,
        }))
    }

    pub(super) fn get_item(&mut self, object: Operand, index: Operand, span: Span) -> Operand {
        let item = self.import_time_value(&object).zip(self.import_time_value(&index)).and_then(
            |(object, index)| {
                let is_container =
                    matches!(object, Value::Tuple(_) | Value::List(_) | Value::Dict(_));
                let is_known =
                    (is_container || self.is_immutable(&object)) && self.is_immutable(&index);
                if is_known && matches!(object, Value::List(_) | Value::Dict(_)) {
                    let table = Some(object.identity());
                    self.tables_read.push(table.filter(|it| !self.written_tables.contains(it))?);
                }
                is_known.then(|| self.vm.get_item(&object, &index).ok())?
            },
        );
        match (&object, &index, item) {
            (Operand::Const(container), Operand::Const(_), Some(item))
                if self.is_settled(container, &item) =>
            {
                if matches!(container, Value::List(_) | Value::Dict(_)) {
                    self.graph.folded_tables.push(container.identity());
                }
                Operand::Const(item)
            }
            (.., item) => {
                let result = self.emit(Op::GetItem, [object, index], span);
                self.remember(result, item)
            }
        }
    }

    /// Whether to assume that `item` stays in `container`. A wrong assumption makes inference start
    /// over, so it is made only for what could hardly be typed otherwise: tables of code, and mixtures.
    fn is_settled(&mut self, container: &Value, item: &Value) -> bool {
        let kind = |value: &Value| match value.builtin_type() {
            Type::Bool | Type::Int | Type::Long | Type::Float => Some(Type::Int),
            Type::NoneType => None,
            Type::Method | Type::Builtin => Some(Type::Function),
            _ if matches!(value, Value::Instance(_)) => Some(Type::Object),
            other => Some(other),
        };
        let is_mixture = |values: &[Value]| {
            let mut kinds = values.iter().filter_map(kind);
            kinds.next().is_some_and(|first| kinds.any(|other| other != first))
        };
        match container {
            Value::List(list) => {
                is_mixture(&list.items.borrow()) || self.has_constant_attributes(item)
            }
            Value::Dict(dict) => is_mixture(&dict.values()) || self.has_constant_attributes(item),
            _ => true,
        }
    }

    pub(super) fn get_slice(&mut self, parts: [Operand; 3], span: Span) -> Operand {
        if let Some([object @ (Value::Str(_) | Value::Unicode(_) | Value::Tuple(_)), start, stop]) =
            all_constant(&parts).as_deref()
            && let Ok(slice) = self.vm.get_item(
                object,
                &Value::Slice(Rc::new([start.clone(), stop.clone(), Value::None])),
            )
        {
            return Operand::Const(slice);
        }
        self.emit(Op::GetSlice, parts, span)
    }

    pub(super) fn fold_call(&mut self, callee: &Value, args: &[Operand]) -> Option<Value> {
        let is_pure = match callee {
            Value::Builtin(builtin)
                if builtin.owner == Some(Type::Object)
                    && builtin.special_method() == Some(SpecialMethod::Init) =>
            {
                return (args.len() == 1).then_some(Value::None);
            }
            Value::Builtin(builtin) => match (builtin.function?, args) {
                (BuiltinFunction::Len, [Operand::Const(Value::Tuple(items))]) => {
                    return Some(items.len().into());
                }
                (function, _) => is_pure_function(function),
            },
            Value::Class(class) => match (class.builtin, args) {
                (Some(Type::Type), [Operand::Const(object)]) => {
                    return Some(Value::Class(self.vm.class_of(object)));
                }
                (Some(builtin), _) => {
                    use Type::{Bool, Float, Int, Long, Str, Unicode};
                    matches!(builtin, Bool | Int | Long | Float | Str | Unicode)
                }
                (None, _) => Mark::Integer.inherited(class).is_some() || is_unrolling(class),
            },
            _ => Intrinsic::of_value(callee) == Some(Intrinsic::Intmask),
        };
        let args = is_pure.then(|| self.all_immutable(args))??;
        let result = self.vm.call(callee, &args).ok()?;
        let wants_long = callee.as_class().is_some_and(|class| class.builtin == Some(Type::Long));
        (wants_long || !overflowed(&args.iter().collect::<Vec<_>>(), &result)).then_some(result)
    }

    pub(super) fn fold_string_method(
        &mut self,
        text: &Operand,
        name: Name,
        args: &[Operand],
    ) -> Option<Value> {
        let args = is_folded_method(BuiltinMethod::from_name(&name)?)
            .then(|| self.all_immutable(args))??;
        self.vm.call_method(text.as_const()?, &name, &args).ok()
    }

    fn all_immutable(&mut self, operands: &[Operand]) -> Option<Vec<Value>> {
        operands.iter().map(|operand| self.immutable(operand).cloned()).collect()
    }
}

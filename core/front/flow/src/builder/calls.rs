//! Calls, with the few builtins and intrinsics that are handled before types are known.

use kindling_load::rpython::OperatorFunction;
use kindling_syntax::ast::{BinaryOp, Call, Expr, ExprKind, UnaryOp};

use super::statements::Lvalue;
use super::*;

kindling_load::name_table! {
    /// The methods that `sys.stdout` and `sys.stderr` have at run time.
    enum StreamMethod {
        Write = "write",
        Flush = "flush",
    }
}

pub struct CallArguments {
    pub positional: Vec<Operand>,
    pub keywords: Vec<(Name, Operand)>,
    pub star: Option<Operand>,
}

impl CallArguments {
    fn only_positional(&self) -> Option<&[Operand]> {
        (self.keywords.is_empty() && self.star.is_none()).then_some(&self.positional)
    }
}

impl GraphBuilder<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Flow {
        if self.is_isinstance(call) {
            return self.isinstance_value(call, span);
        }
        let callee = match &call.callee.kind {
            ExprKind::Attribute(object, name) => match self.as_super(object) {
                Some(arguments) => return self.super_call(arguments, *name, call, span),
                None => match self.expr(object)? {
                    text @ Operand::Const(Value::Str(_)) => {
                        return self.string_method(text, *name, call, span);
                    }
                    Operand::Const(file)
                        if matches!(
                            (StreamMethod::from_name(name), call.args.len()),
                            (Some(StreamMethod::Write), 1) | (Some(StreamMethod::Flush), 0)
                        ) && let Some(descriptor) = self.standard_stream(&file) =>
                    {
                        return self.stream_method(descriptor, call.args.first(), span);
                    }
                    object => self.get_attr(object, *name, call.callee.span)?,
                },
            },
            _ => self.expr(&call.callee)?,
        };
        if let ([value], [], None, None) =
            (&call.args[..], &call.keywords[..], &call.star, &call.double_star)
            && callee.as_const().is_some_and(|callee| callee.is(&self.builtin_class(Type::Str)))
        {
            return self.each_way(value, span, &|builder, value| {
                let positional = vec![value];
                let arguments = CallArguments { positional, keywords: Vec::new(), star: None };
                builder.apply(callee.clone(), arguments, span)
            });
        }
        let arguments = self.arguments(call)?;
        self.apply(callee, arguments, span)
    }

    fn arguments(&mut self, call: &Call) -> Flow<CallArguments> {
        let mut positional = self.exprs(&call.args)?;
        let keywords = call.keywords.iter().map(|(name, value)| Ok((*name, self.expr(value)?)));
        let keywords = keywords.collect::<Flow<_>>()?;
        let star = match call.star.as_ref().map(|star| self.expr(star)).transpose()? {
            Some(Operand::Const(Value::Tuple(items))) => {
                positional.extend(items.iter().cloned().map(Operand::Const));
                None
            }
            star => star,
        };
        match &call.double_star {
            Some(extra) => self.refuse_with_help(
                extra.span,
                "`**` can't be used in a call at run time",
                "pass each argument by name",
            ),
            None => Ok(CallArguments { positional, keywords, star }),
        }
    }

    fn apply(&mut self, callee: Operand, arguments: CallArguments, span: Span) -> Flow {
        let callee = self.run_time_callee(&callee).map_or(callee, Operand::Const);
        if let Operand::Const(callee) = &callee {
            if BuiltinFunction::of(callee) == Some(BuiltinFunction::Print) {
                return self.print_function(arguments, span).map(|()| NONE);
            }
            if let Some(args) = arguments.only_positional()
                && let Some(result) = self.special_call(callee, args, span)?
            {
                return Ok(result);
            }
        }
        let (keywords, values): (Vec<Name>, Vec<Operand>) = arguments.keywords.into_iter().unzip();
        let shape = CallShape { keywords, star: arguments.star.is_some() };
        let args =
            [callee].into_iter().chain(arguments.positional).chain(values).chain(arguments.star);
        Ok(self.emit(Op::Call(shape), args, span))
    }

    /// A class that exists only at import time may name the function that a call of it stands for.
    fn run_time_callee(&mut self, callee: &Operand) -> Option<Value> {
        let place = Mark::RunTimeCall.get(&callee.as_const()?.as_class()?.dict)?;
        let [module, name] = &place.as_sequence()?[..] else { return None };
        self.vm.import_name(module.as_str()?, name.as_str()?).ok()
    }

    /// Replaces a call of a known function by an operation or a constant. None if it stays a call.
    fn special_call(
        &mut self,
        callee: &Value,
        args: &[Operand],
        span: Span,
    ) -> Flow<Option<Operand>> {
        use BuiltinFunction::{Eval, GetAttr, Globals, HasAttr, Locals, SetAttr, Vars};
        match (Intrinsic::of_value(callee), args) {
            (Some(Intrinsic::WeAreTranslated), []) => {
                return Ok(Some(Operand::Const(Value::Bool(true))));
            }
            (Some(Intrinsic::Ovfcheck), [result]) => {
                return self.check_overflow(result, span).map(Some);
            }
            _ => {}
        }
        if let Some(result) = self.operator(callee, args, span) {
            return Ok(Some(result));
        }
        let name = args.get(1).and_then(|name| self.import_time_value(name));
        let name = name.and_then(|name| name.as_bytes().map(Name::from_bytes));
        let function = BuiltinFunction::of(callee);
        let names_attribute = matches!(function, Some(GetAttr | SetAttr | HasAttr));
        if names_attribute && name.is_some() && args[1].as_var().is_some() {
            self.graph.folded_tables.append(&mut self.tables_read);
        }
        Ok(Some(match (function, args, name) {
            (Some(GetAttr), [object, _], Some(name)) => {
                self.get_attr(object.clone(), name, span)?
            }
            (Some(SetAttr), [object, _, value], Some(name)) => {
                self.write(Lvalue::Attribute(object.clone(), name), value.clone(), span)?;
                NONE
            }
            (Some(GetAttr), [Operand::Const(object), _, default], Some(name))
                if self.has_constant_attributes(object) =>
            {
                match self.vm.find_attr(object, name) {
                    Ok(None) => default.clone(),
                    _ => self.get_attr(args[0].clone(), name, span)?,
                }
            }
            (Some(HasAttr), [Operand::Const(object), _], Some(name))
                if self.has_constant_attributes(object) =>
            {
                Operand::Const(matches!(self.vm.find_attr(object, name), Ok(Some(_))).into())
            }
            (Some(function @ (Locals | Globals | Vars | Eval)), ..) => {
                let help = "do it at import time, and keep the result in a variable or a dict";
                return self.refuse_with_help(
                    span,
                    format!("`{function}` can't be used at run time"),
                    help,
                );
            }
            _ => return Ok(self.fold_call(callee, args).map(Operand::Const)),
        }))
    }

    /// Turns a call such as `operator.add(a, b)` into the operation itself.
    fn operator(&mut self, callee: &Value, args: &[Operand], span: Span) -> Option<Operand> {
        use OperatorFunction::*;
        let op = match (OperatorFunction::of(callee.as_function()?)?, args) {
            (Neg, [x]) => return Some(self.unary(UnaryOp::Neg, x.clone(), span)),
            (Abs, [x]) => {
                let abs = self.vm.import_name("__builtin__", BuiltinFunction::Abs.name()).ok()?;
                return Some(self.emit_call(Operand::Const(abs), [x.clone()], span));
            }
            (GetItem, [_, _]) => return Some(self.emit(Op::GetItem, args.to_vec(), span)),
            (SetItem, [_, _, _]) => return Some(self.emit(Op::SetItem, args.to_vec(), span)),
            (DelItem, [_, _]) => return Some(self.emit(Op::DelItem, args.to_vec(), span)),
            (Add, _) => BinaryOp::Add,
            (Sub, _) => BinaryOp::Sub,
            (Mul, _) => BinaryOp::Mul,
            (Div, _) => BinaryOp::Div,
            (FloorDiv, _) => BinaryOp::FloorDiv,
            (Mod, _) => BinaryOp::Mod,
            (LShift, _) => BinaryOp::LShift,
            _ => return None,
        };
        let [a, b] = args else { return None };
        Some(self.binary(Op::Binary, op, a.clone(), b.clone(), span))
    }

    /// Turns the operation that has just given `result` into one that raises on overflow.
    fn check_overflow(&mut self, result: &Operand, span: Span) -> Flow {
        use BinaryOp::*;
        let Operand::Var(var) = *result else {
            if result.as_const().is_some_and(|constant| constant.as_int().is_some()) {
                return Ok(result.clone());
            }
            let error =
                self.emit_call(Operand::Const(self.builtin_class(Type::OverflowError)), [], span);
            return Err(self.leave(Leave::Raise, error));
        };
        if let Some(inst) =
            self.graph.blocks[self.latest].insts.last_mut().filter(|inst| inst.result == var)
        {
            let checked = match (&inst.op, &inst.args[..]) {
                (Op::Binary(op) | Op::InPlace(op), _)
                    if matches!(op, Add | Sub | Mul | Div | FloorDiv | Mod | LShift) =>
                {
                    Some(Op::CheckedBinary(*op))
                }
                (Op::Unary(UnaryOp::Neg), _) => Some(Op::CheckedNeg),
                (Op::Call(_), [Operand::Const(callee), _])
                    if BuiltinFunction::of(callee) == Some(BuiltinFunction::Abs) =>
                {
                    inst.args.remove(0);
                    Some(Op::CheckedAbs)
                }
                _ => None,
            };
            if let Some(checked) = checked {
                inst.op = checked;
                return Ok(result.clone());
            }
        }
        let message = "`ovfcheck` must stand directly around the operation that it checks";
        self.refuse_with_help(
            span,
            message,
            "write `ovfcheck(a + b)`, with one of `+ - * // % <<`, `-a` or `abs(a)`",
        )
    }

    fn string_method(&mut self, text: Operand, name: Name, call: &Call, span: Span) -> Flow {
        let arguments = self.arguments(call)?;
        if let Some(result) =
            arguments.only_positional().and_then(|args| self.fold_string_method(&text, name, args))
        {
            return Ok(Operand::Const(result));
        }
        let method = self.get_attr(text, name, call.callee.span)?;
        self.apply(method, arguments, span)
    }

    /// The arguments of `super(C, self)`.
    fn as_super<'e>(&mut self, object: &'e Expr) -> Option<&'e [Expr; 2]> {
        let ExprKind::Call(call) = &object.kind else { return None };
        let arguments = call.args[..].try_into().ok()?;
        (self.peek(&call.callee)?.as_class()?.builtin == Some(Type::Super)).then_some(arguments)
    }

    /// At run time a class has one base and some mixins, so `C` alone decides which method is next.
    fn super_call(
        &mut self,
        [class, receiver]: &[Expr; 2],
        name: Name,
        call: &Call,
        span: Span,
    ) -> Flow {
        let help = format!("name the base class: `Base.{name}(self, ...)`");
        let class = match self.expr(class)? {
            Operand::Const(Value::Class(class)) if Mark::Mixin.get(&class.dict).is_none() => class,
            _ => {
                return self.refuse_with_help(
                    class.span,
                    "`super` needs a constant class that is not a mixin",
                    help,
                );
            }
        };
        let receiver = self.expr(receiver)?;
        let mut arguments = self.arguments(call)?;
        let method = match class.mro().skip(1).find_map(|base| base.dict.get_name(name)) {
            Some(Value::StaticMethod(wrapper)) => wrapper.function.clone(),
            Some(method @ (Value::Function(_) | Value::Builtin(_))) => {
                arguments.positional.insert(0, receiver);
                method
            }
            Some(_) => {
                return self.refuse_with_help(
                    call.callee.span,
                    "`super` can only call an ordinary method",
                    help,
                );
            }
            None => {
                let message = format!("no base class of `{}` has a method `{name}`", class.name());
                return self.refuse(Diagnostic::error(call.callee.span, message));
            }
        };
        self.apply(Operand::Const(method), arguments, span)
    }
}

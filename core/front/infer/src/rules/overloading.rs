//! Operators on instances, which are calls of special methods.
//!
//! An operator has a list of methods to ask in turn. Which of them answers is decided here, for each
//! class of the receiver: one that lacks the method, or whose method can only return
//! `NotImplemented` for such an operand, leaves it to the next.

use indexmap::IndexSet;
use kindling_ir::Fault;
use kindling_load::{SpecialMethod, Value};
use kindling_syntax::ast::{BinaryOp, CompareOp};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::errors::explainer::WrittenOperator;
use crate::errors::{RuleResult, Stuck};
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{Action, Operand, SpecialCall, visit_steps};
use crate::types::{ClassId, TypeKind};

/// One method that an operator may call: `receiver.method(other)`.
#[derive(Clone, Copy)]
struct MethodQuery {
    receiver: Operand,
    method: SpecialMethod,
    other: Operand,
    /// For `__cmp__`: how its result must compare with zero.
    sign: Option<CompareOp>,
    /// When the reflected method is tried before this one.
    gives_way: GivesWay,
}

#[derive(Clone, Copy, PartialEq)]
enum GivesWay {
    Never,
    /// In arithmetic, a subclass of the receiver's class goes first if it overrides the reflected method.
    ToOverride,
    /// In comparisons, any subclass of the receiver's class goes first.
    ToSubclass,
}

impl MethodQuery {
    fn new(receiver: Operand, method: SpecialMethod, other: Operand) -> MethodQuery {
        MethodQuery { receiver, method, other, sign: None, gives_way: GivesWay::Never }
    }

    fn giving_way(self, gives_way: GivesWay) -> MethodQuery {
        MethodQuery { gives_way, ..self }
    }
}

#[derive(Default)]
struct MethodReplies {
    is_answered: bool,
    /// The first method that gave `NotImplemented`.
    declined: Option<SpecialMethod>,
}

impl Typer<'_> {
    pub(super) fn overloaded(
        &mut self,
        op: BinaryOp,
        [a, b]: [Operand; 2],
        is_in_place: bool,
    ) -> RuleResult {
        let methods = SpecialMethod::binary(op);
        let all = [
            MethodQuery::new(a, methods.in_place, b),
            MethodQuery::new(a, methods.plain, b).giving_way(GivesWay::ToOverride),
            MethodQuery::new(b, methods.reflected, a),
        ];
        self.resolve(&all[usize::from(!is_in_place)..], WrittenOperator::Binary(op))
    }

    pub(super) fn overloaded_divmod(&mut self, a: Operand, b: Operand) -> RuleResult {
        let direct = MethodQuery::new(a, SpecialMethod::DivMod, b).giving_way(GivesWay::ToOverride);
        self.resolve(
            &[direct, MethodQuery::new(b, SpecialMethod::RDivMod, a)],
            WrittenOperator::DivMod,
        )
    }

    /// `a < b` and its like, with the operands as the source has them.
    pub(super) fn overloaded_order(&mut self, op: CompareOp, [a, b]: [Operand; 2]) -> RuleResult {
        let (method, swapped) = SpecialMethod::comparison(op).ok_or(Stuck::Never)?;
        let reflected = match op {
            CompareOp::Lt => CompareOp::Gt,
            CompareOp::Le => CompareOp::Ge,
            CompareOp::Gt => CompareOp::Lt,
            _ => CompareOp::Le,
        };
        let by_cmp = |a, b, sign| MethodQuery {
            sign: Some(sign),
            ..MethodQuery::new(a, SpecialMethod::Cmp, b)
        };
        let all = [
            MethodQuery::new(a, method, b).giving_way(GivesWay::ToSubclass),
            MethodQuery::new(b, swapped, a),
            by_cmp(a, b, op).giving_way(GivesWay::ToOverride),
            by_cmp(b, a, reflected),
        ];
        self.resolve(&all, WrittenOperator::Compare(op))
    }

    fn resolve(&mut self, queries: &[MethodQuery], operator: WrittenOperator) -> RuleResult {
        let mut replies = MethodReplies::default();
        let outcome = self.ask(queries, &mut replies);
        if replies.is_answered {
            return outcome;
        }
        let MethodQuery { receiver: a, other: b, .. } = queries[0];
        let mut error = self.explain().wrong_operands(operator, a, b);
        let in_place = if let WrittenOperator::Binary(op) = operator {
            Some(SpecialMethod::binary(op).in_place)
        } else {
            None
        };
        let mut plain = queries.iter().filter(|query| Some(query.method) != in_place);
        let candidate = plain.find_map(|query| match query.receiver.ty.kind {
            TypeKind::Instance(class) => Some((&self.types.classes[class].object, query.method)),
            _ => None,
        });
        if let Some(method) = replies.declined {
            error = error.note(format!("`{method}` returns `NotImplemented` for them"));
        } else if let Some((class, method)) = candidate {
            error = error.help(format!("give `{}` a method `{method}`", class.name()));
        }
        Err(error.into())
    }

    fn ask(&mut self, queries: &[MethodQuery], replies: &mut MethodReplies) -> RuleResult {
        let Some((&first, rest)) = queries.split_first() else {
            return self.fail(Fault::Unreachable);
        };
        let MethodQuery { receiver, method, other, sign, gives_way } = first;
        if !self.has_method(receiver, method) {
            return self.ask(rest, replies);
        }
        if gives_way != GivesWay::Never {
            return self.ask_subclass_first(first, rest, replies);
        }
        let mut hear = |this: &mut Self, reply: Option<RuleResult>| match reply {
            None => this.ask(rest, replies),
            Some(Ok(value)) if this.types.is_not_implemented(value.ty) => {
                replies.declined.get_or_insert(method);
                if !other.ty.kind.is_integer() {
                    return this.ask(rest, replies);
                }
                // Where Python would give up, an int will do for a float, as anywhere in RPython.
                let other = this.steps().convert(other, TypeKind::Float)?;
                this.ask(&[rest, &[MethodQuery { other, ..first }]].concat(), replies)
            }
            Some(outcome) => {
                replies.is_answered = true;
                let (Some(sign), zero) = (sign, this.types.int(0)) else { return outcome };
                this.compare(sign, outcome?, zero)
            }
        };
        let receiver = self.present(receiver)?;
        let TypeKind::Instance(class) = receiver.ty.kind else {
            let reply = self.rewrite(|this| this.call_method_named(receiver, method, &[other]));
            return hear(self, Some(reply));
        };
        let is_inherited = self.types.classes.lookup(class, method.name()).is_some();
        if (is_inherited || !self.definitions(receiver.ty, method.into()).some_class_lacks_it())
            && let Some(reply) = self.use_shared(
                receiver,
                &DispatchUse::CallMethod(method.into()),
                &[other][..].into(),
            )
        {
            return hear(self, Some(reply));
        }
        self.for_each_definition(
            receiver,
            method.into(),
            &[receiver, other],
            |this, receiver, found| {
                let reply = found.map(|found| {
                    this.rewrite(|this| match &found.0 {
                        Value::Function(function) => {
                            this.mark_as_operator(function)?;
                            this.call_function(function, &[receiver, other][..].into(), found.1)
                        }
                        _ => this.call_method_named(receiver, method, &[other]),
                    })
                });
                hear(this, reply)
            },
        )
    }

    /// `rest` starts with the reflected query, which comes first for some pairs of classes.
    fn ask_subclass_first(
        &mut self,
        direct: MethodQuery,
        rest: &[MethodQuery],
        replies: &mut MethodReplies,
    ) -> RuleResult {
        let (mut reflected, pairs) = (rest[0], self.classes_giving_way(direct, rest[0].method));
        let direct = MethodQuery { gives_way: GivesWay::Never, ..direct };
        let usual = [&[direct], rest].concat();
        let common = |a, b| self.types.classes.common_base(a, b).unwrap_or(a);
        let Some(base) = pairs.iter().map(|&(_, right)| right).reduce(common) else {
            return self.ask(&usual, replies);
        };
        let left = self.present(direct.receiver)?;
        let (left, mut is_swapped) = (self.steps().class_of(left)?, self.types.bool(false));
        for pair in pairs {
            let [exact, subclass] = <[ClassId; 2]>::from(pair)
                .map(|class| Operand::from(self.types.class_constant(class)));
            let is_exact = self.compare(CompareOp::Is, left, exact)?;
            let is_below = self.is_instance(direct.other, subclass)?;
            let is_pair = self.steps().both(is_exact, is_below)?;
            is_swapped = self.steps().either(is_swapped, is_pair)?;
        }
        reflected.receiver.ty = self.types.as_instance_of(reflected.receiver.ty, base);
        let swapped = [&[reflected, direct], &rest[1..]].concat();
        let replies = std::cell::RefCell::new(replies);
        self.conditional(
            is_swapped,
            |this| this.ask(&swapped, &mut replies.borrow_mut()),
            |this| this.ask(&usual, &mut replies.borrow_mut()),
        )
    }

    /// Each class of the left operand, with each highest subclass of it that is asked first.
    fn classes_giving_way(
        &mut self,
        direct: MethodQuery,
        reflected: SpecialMethod,
    ) -> Vec<(ClassId, ClassId)> {
        // Most operands have no reflected method, which spares a look at each of their classes.
        if !matches!(direct.other.ty.kind, TypeKind::Instance(_))
            || !self.has_method(direct.other, reflected)
        {
            return Vec::new();
        }
        let classes = &mut self.types.classes;
        let lefts: FxHashSet<_> =
            classes.possible(direct.receiver.ty, self.here.at).into_iter().collect();
        let rights = classes.possible(direct.other.ty, self.here.at);
        let method =
            |class| classes.lookup(class, reflected.name()).map(|found| found.0.identity());
        let mut pairs = IndexSet::<_, FxBuildHasher>::default();
        for right in rights {
            for left in classes.ancestry(right).skip(1).filter(|base| lefts.contains(base)) {
                let inherited = method(left).filter(|_| direct.gives_way == GivesWay::ToOverride);
                let below = classes.ancestry(right).take_while(|&base| base != left);
                let highest = below.take_while(|&base| method(base) != inherited).last();
                pairs.extend(highest.map(|highest| (left, highest)));
            }
        }
        pairs.into_iter().collect()
    }

    /// Runs `call`, and notes the functions that it calls as what the current instruction became.
    pub(super) fn rewrite(&mut self, call: impl FnOnce(&mut Self) -> RuleResult) -> RuleResult {
        let first = self.here.steps.len();
        let outcome = call(self);
        let (Some(result), here) = (self.here.var, &mut self.here) else { return outcome };
        visit_steps(&here.steps[first..], &mut |steps, _| {
            for step in steps {
                if let Action::Call(callee) = step.action {
                    let args = step.args.iter().map(|arg| arg.ty).collect();
                    here.special_calls.push(SpecialCall { result, callee, args });
                }
            }
        });
        outcome
    }
}

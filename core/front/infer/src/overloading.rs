//! Operators on instances, which are calls of special methods.
//!
//! An operator has a list of methods to ask in turn. Which of them answers is decided here, for each
//! class of the receiver: one that lacks the method, or whose method can only return
//! `NotImplemented` for such an operand, passes the question on.

use indexmap::IndexSet;
use kindling_ir::Fault;
use kindling_load::Value;
use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, CompareOp};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::typed::{Action, Operand, Rewrite, visit_steps};
use crate::types::{ClassId, Kind, Type};
use crate::{Inference, Outcome};

/// In the order of [`BinaryOp`]: `add` for `__add__`, `__radd__` and `__iadd__`.
const STEMS: [&str; 13] = [
    "add", "sub", "mul", "div", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and",
    "or", "xor",
];

/// Whether a binary operator calls methods of this name.
pub(crate) fn is_operator_method(name: &str) -> bool {
    let stem = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    stem.is_some_and(|stem| {
        let plain = stem.strip_prefix(['r', 'i']).unwrap_or(stem);
        matches!(stem, "lt" | "le" | "gt" | "ge" | "cmp")
            || STEMS.iter().any(|&known| known == stem || known == plain)
    })
}

/// `receiver.method(other)`.
#[derive(Clone, Copy)]
struct Question {
    receiver: Operand,
    method: Name,
    other: Operand,
    /// For `__cmp__`: how its result must compare with zero.
    sign: Option<CompareOp>,
    /// When the next question, the reflected one, is asked before this one.
    gives_way: GivesWay,
}

#[derive(Clone, Copy, PartialEq)]
enum GivesWay {
    Never,
    /// To a subclass of the receiver's class that overrides the reflected method: in arithmetic.
    ToOverride,
    /// To any subclass: in comparisons.
    ToSubclass,
}

fn question(receiver: Operand, prefix: &str, stem: &str, other: Operand) -> Question {
    let method = Name::new(&format!("__{prefix}{stem}__"));
    Question { receiver, method, other, sign: None, gives_way: GivesWay::Never }
}

#[derive(Default)]
struct Replies {
    is_answered: bool,
    /// The first method that gave `NotImplemented`.
    declined: Option<Name>,
}

impl Inference<'_> {
    pub(crate) fn overloaded(
        &mut self,
        op: BinaryOp,
        [a, b]: [Operand; 2],
        is_in_place: bool,
    ) -> Outcome {
        self.arithmetic_method(STEMS[op as usize], op.symbol(), [a, b], is_in_place)
    }

    pub(crate) fn arithmetic_method(
        &mut self,
        stem: &str,
        symbol: &str,
        [a, b]: [Operand; 2],
        is_in_place: bool,
    ) -> Outcome {
        let direct = Question { gives_way: GivesWay::ToOverride, ..question(a, "", stem, b) };
        let all = [question(a, "i", stem, b), direct, question(b, "r", stem, a)];
        self.resolve(&all[usize::from(!is_in_place)..], symbol)
    }

    /// `a < b` and its like, with the operands as the source has them.
    pub(crate) fn overloaded_order(&mut self, op: CompareOp, [a, b]: [Operand; 2]) -> Outcome {
        let (stem, reflected_stem, reflected) = match op {
            CompareOp::Lt => ("lt", "gt", CompareOp::Gt),
            CompareOp::Le => ("le", "ge", CompareOp::Ge),
            CompareOp::Gt => ("gt", "lt", CompareOp::Lt),
            _ => ("ge", "le", CompareOp::Le),
        };
        let all = [
            Question { gives_way: GivesWay::ToSubclass, ..question(a, "", stem, b) },
            question(b, "", reflected_stem, a),
            Question {
                sign: Some(op),
                gives_way: GivesWay::ToOverride,
                ..question(a, "", "cmp", b)
            },
            Question { sign: Some(reflected), ..question(b, "", "cmp", a) },
        ];
        self.resolve(&all, op.symbol())
    }

    fn resolve(&mut self, questions: &[Question], symbol: &str) -> Outcome {
        let mut replies = Replies::default();
        let outcome = self.ask(questions, &mut replies);
        if replies.is_answered {
            return outcome;
        }
        let Question { receiver: a, other: b, .. } = questions[0];
        let mut error = self.wrong_operands(symbol, a, b);
        let mut plain = questions.iter().filter(|question| !question.method.starts_with("__i"));
        let candidate = plain.find_map(|question| match question.receiver.ty.kind {
            Kind::Instance(class) => Some((&self.types.classes[class].object, question.method)),
            _ => None,
        });
        if let Some(method) = replies.declined {
            error = error.note(format!("`{method}` returns `NotImplemented` for them"));
        } else if let Some((class, method)) = candidate {
            error = error.help(format!("give `{}` a method `{method}`", class.name()));
        }
        Err(error.into())
    }

    fn ask(&mut self, questions: &[Question], replies: &mut Replies) -> Outcome {
        let Some((&first, rest)) = questions.split_first() else {
            return self.fail(Fault::Unreachable);
        };
        let Question { receiver, method, other, sign, gives_way } = first;
        if !self.has_method(receiver, &method) {
            return self.ask(rest, replies);
        }
        if gives_way != GivesWay::Never {
            return self.ask_subclass_first(first, rest, replies);
        }
        let mut hear = |this: &mut Self, reply: Option<Outcome>| match reply {
            None => this.ask(rest, replies),
            Some(Ok(value)) if this.is_not_implemented(value.ty) => {
                replies.declined.get_or_insert(method);
                if !other.ty.kind.is_integer() {
                    return this.ask(rest, replies);
                }
                // Where Python would give up, an int will do for a float, as anywhere in RPython.
                let other = this.convert(other, Kind::Float)?;
                this.ask(&[rest, &[Question { other, ..first }]].concat(), replies)
            }
            Some(outcome) => {
                replies.is_answered = true;
                let (Some(sign), zero) = (sign, this.int(0)) else { return outcome };
                this.compare(sign, outcome?, zero)
            }
        };
        let receiver = self.present(receiver)?;
        let Kind::Instance(class) = receiver.ty.kind else {
            let reply = self.rewrite(|this| this.call_method_named(receiver, &method, &[other]));
            return hear(self, Some(reply));
        };
        if self.types.classes.lookup(class, &method).is_some()
            && let Some(reply) = self.call_in_family(receiver, method, &[other][..].into())
        {
            return hear(self, Some(reply));
        }
        self.for_each_definition(receiver, method, &[receiver, other], |this, receiver, found| {
            let reply = found.map(|found| {
                this.rewrite(|this| match &found.0 {
                    Value::Function(function) => {
                        this.mark_as_operator(function)?;
                        this.call_function(function, &[receiver, other][..].into(), found.1)
                    }
                    _ => this.call_method_named(receiver, &method, &[other]),
                })
            });
            hear(this, reply)
        })
    }

    pub(crate) fn is_not_implemented(&self, ty: Type) -> bool {
        matches!(self.types.value(ty), Some(Value::NotImplemented))
    }

    /// `rest` starts with the reflected question, which comes first for some pairs of classes.
    fn ask_subclass_first(
        &mut self,
        direct: Question,
        rest: &[Question],
        replies: &mut Replies,
    ) -> Outcome {
        let (mut reflected, pairs) = (rest[0], self.classes_giving_way(direct, rest[0].method));
        let direct = Question { gives_way: GivesWay::Never, ..direct };
        let usual = [&[direct], rest].concat();
        let common = |a, b| self.types.classes.common_base(a, b).unwrap_or(a);
        let Some(base) = pairs.iter().map(|&(_, right)| right).reduce(common) else {
            return self.ask(&usual, replies);
        };
        let left = self.present(direct.receiver)?;
        let (left, mut is_swapped) = (self.class_of(left)?, self.bool(false));
        for pair in pairs {
            let [exact, subclass] = <[ClassId; 2]>::from(pair).map(|class| {
                Operand::from(self.types.choice(&[self.types.classes[class].constant]))
            });
            let is_exact = self.compare(CompareOp::Is, left, exact)?;
            let is_below = self.is_instance(direct.other, subclass)?;
            let is_pair = self.both(is_exact, is_below)?;
            is_swapped = self.either(is_swapped, is_pair)?;
        }
        reflected.receiver.ty = self.as_instance_of(reflected.receiver.ty, base);
        let swapped = [&[reflected, direct], &rest[1..]].concat();
        let replies = std::cell::RefCell::new(replies);
        self.conditional(
            is_swapped,
            |this| this.ask(&swapped, &mut replies.borrow_mut()),
            |this| this.ask(&usual, &mut replies.borrow_mut()),
        )
    }

    /// Each class of the left operand, with each highest subclass of it that is asked first.
    fn classes_giving_way(&mut self, direct: Question, reflected: Name) -> Vec<(ClassId, ClassId)> {
        let lefts: FxHashSet<_> = self.live_classes(direct.receiver.ty).iter().copied().collect();
        let rights = self.live_classes(direct.other.ty).to_vec();
        let classes = &self.types.classes;
        let method = |class| classes.lookup(class, &reflected).map(|found| found.0.identity());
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
    pub(crate) fn rewrite(&mut self, call: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let first = self.here.steps.len();
        let outcome = call(self);
        let (Some(result), here) = (self.here.var, &mut self.here) else { return outcome };
        visit_steps(&here.steps[first..], &mut |steps, _| {
            for step in steps {
                if let Action::Call(callee) = step.action {
                    let args = step.args.iter().map(|arg| arg.ty).collect();
                    here.rewrites.push(Rewrite { result, callee, args });
                }
            }
        });
        outcome
    }
}

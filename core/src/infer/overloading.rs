//! Operators on instances, which are calls of special methods.
//!
//! An operator has a list of methods to ask in turn. Which of them answers is decided here, for each
//! class of the receiver: one that lacks the method, or whose method can only return
//! `NotImplemented` for such an operand, passes the question on.

use super::typed::{Action, Operand, Rewrite, visit_steps};
use super::types::{Kind, Type};
use super::warnings::Warning;
use super::{Inference, Outcome};
use crate::ir::Fault;
use crate::load::Value;
use crate::syntax::Name;
use crate::syntax::ast::{BinaryOp, CompareOp};

/// In the order of [`BinaryOp`]: `add` for `__add__`, `__radd__` and `__iadd__`.
const STEMS: [&str; 13] = [
    "add", "sub", "mul", "div", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and",
    "or", "xor",
];

/// Whether a binary operator calls methods of this name.
pub(super) fn is_operator_method(name: &str) -> bool {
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
}

fn question(receiver: Operand, prefix: &str, stem: &str, other: Operand) -> Question {
    Question { receiver, method: Name::new(&format!("__{prefix}{stem}__")), other, sign: None }
}

#[derive(Default)]
struct Replies {
    is_answered: bool,
    /// The first method that gave `NotImplemented`.
    declined: Option<Name>,
}

impl Inference<'_> {
    pub(super) fn overloaded(
        &mut self,
        op: BinaryOp,
        [a, b]: [Operand; 2],
        is_in_place: bool,
    ) -> Outcome {
        let stem = STEMS[op as usize];
        let all = [question(a, "i", stem, b), question(a, "", stem, b), question(b, "r", stem, a)];
        self.warn_of_precedence(all[1], all[2]);
        self.resolve(&all[usize::from(!is_in_place)..], op.symbol())
    }

    /// `a < b` and its like, with the operands as the source has them.
    pub(super) fn overloaded_order(&mut self, op: CompareOp, [a, b]: [Operand; 2]) -> Outcome {
        let (stem, reflected_stem, reflected) = match op {
            CompareOp::Lt => ("lt", "gt", CompareOp::Gt),
            CompareOp::Le => ("le", "ge", CompareOp::Ge),
            CompareOp::Gt => ("gt", "lt", CompareOp::Lt),
            _ => ("ge", "le", CompareOp::Le),
        };
        let all = [
            question(a, "", stem, b),
            question(b, "", reflected_stem, a),
            Question { sign: Some(op), ..question(a, "", "cmp", b) },
            Question { sign: Some(reflected), ..question(b, "", "cmp", a) },
        ];
        self.warn_of_precedence(all[0], all[1]);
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
        let Some((&Question { receiver, method, other, sign }, rest)) = questions.split_first()
        else {
            return self.fail(Fault::Unreachable);
        };
        if !self.has_method(receiver, &method) {
            return self.ask(rest, replies);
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
                this.ask(&[rest, &[Question { receiver, method, other, sign }]].concat(), replies)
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

    pub(super) fn is_not_implemented(&self, ty: Type) -> bool {
        matches!(self.types.value(ty), Some(Value::NotImplemented))
    }

    /// Python asks the right operand first if its class derives from the left one's and overrides
    /// the reflected method.
    fn warn_of_precedence(&mut self, direct: Question, reflected: Question) {
        let Kind::Instance(left) = direct.receiver.ty.kind else { return };
        if ![direct, reflected].iter().all(|it| self.has_method(it.receiver, &it.method)) {
            return;
        }
        let rights = self.live_classes(reflected.receiver.ty).to_vec();
        let classes = &self.types.classes;
        let overrides = |&class| {
            let mut below = classes.ancestry(class).take_while(|&base| base != left);
            classes.is_subclass(class, left)
                && below.any(|base| classes[base].object.dict.get_name(&reflected.method).is_some())
        };
        if classes[left].live.contains(&left) && rights.iter().any(overrides) {
            self.warn(Warning::LeftOperandFirst);
        }
    }

    /// Runs `call`, and notes the functions that it calls as what the current instruction became.
    pub(super) fn rewrite(&mut self, call: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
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

//! Replaces a `ref` parameter by the answers to what is asked of it: its class, its fields.
//!
//! A load from the parameter moves up into each edge that leads to it. So new objects of several
//! classes, prebuilt ones and null can all meet, and nothing is left to keep them from being
//! removed. **A load may then be made from null, or from an object that lacks the field.** Its
//! result is never used, and the client must give it some value.

use cranelift_entity::SecondaryMap;
use kindling_analysis::ProgramEffects;
use kindling_ir::{
    Args, Block, Builder, Cfg, Const, Function, InstData, LayoutId, Op, Origin, Prim, Program,
    Terminator, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::aliases::Aliases;
use crate::graph::Definitions;
use crate::ssa;

/// An op on an object, with its second argument if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question(pub Op, pub Option<Const>);

impl Question {
    pub fn of(function: &Function, inst: &InstData) -> Option<Question> {
        let second = inst.args.get(1).and_then(|&arg| function.as_const(arg));
        let op = match inst.op {
            Op::ClassOf | Op::Length | Op::AddressOf | Op::GetField(_) => inst.op,
            Op::GetItem(array) | Op::GetFrozenItem(array) if second.is_some() => Op::GetItem(array),
            Op::Prim(Prim::RefEq | Prim::RefNe) if second == Some(Const::NULL) => inst.op,
            _ => return None,
        };
        Some(Question(op, second))
    }

    pub fn ask(self, builder: &mut Builder, object: Value, answer: Type) -> Value {
        let second = self.1.map(|constant| builder.constant(constant));
        builder.value(self.0, &[object].into_iter().chain(second).collect::<Args>(), answer)
    }

    /// A word for the answer.
    pub fn name(self, program: &Program) -> String {
        match self {
            Question(Op::GetField(field), _) => program.fields[field].name.to_string(),
            Question(Op::GetItem(_), Some(index)) => index.to_string(),
            Question(Op::ClassOf, _) => "class".into(),
            Question(Op::AddressOf, _) => "id".into(),
            Question(Op::Prim(Prim::RefEq), _) => "is_none".into(),
            Question(Op::Prim(_), _) => "exists".into(),
            Question(op, _) => op.name().into(),
        }
    }
}

/// The parameters that earlier runs have added. Using them again keeps what branches have learnt.
pub type Answers = FxHashMap<(Value, Question), Value>;

/// The parameters that are tied to one another by edges, and what flows into them.
#[derive(Default)]
struct Web {
    params: Vec<Value>,
    sources: Vec<Value>,
}

struct Splitter<'a> {
    function: &'a mut Function,
    program: &'a Program,
    cfg: &'a Cfg,
    definitions: Definitions,
    /// The block that defines each parameter and result.
    homes: SecondaryMap<Value, Option<Block>>,
    /// Ties each `ref` parameter and its arguments, both ways.
    links: SecondaryMap<Value, Vec<Value>>,
    /// The loads whose result a store may change, other than one that fills a new object.
    unsettled: Vec<Op>,
    stored_to: SecondaryMap<Value, bool>,
    /// Whether an object is used by anything but a question, a store into it, or an edge.
    leaks: SecondaryMap<Value, bool>,
    /// Whether an object is passed to a parameter and still used under its own name afterwards.
    is_shared: SecondaryMap<Value, bool>,
}

/// Splits the `ref` parameters that several objects meet in. Says whether it has changed anything.
pub fn parameters(
    function: &mut Function,
    program: &Program,
    effects: &ProgramEffects,
    answers: &mut Answers,
) -> bool {
    let cfg = &function.cfg();
    let mut splitter = Splitter {
        definitions: Definitions::new(function, &cfg.order),
        function,
        program,
        cfg,
        homes: SecondaryMap::new(),
        links: SecondaryMap::new(),
        unsettled: Vec::new(),
        stored_to: SecondaryMap::new(),
        leaks: SecondaryMap::new(),
        is_shared: SecondaryMap::new(),
    };
    let (asked, calls) = splitter.survey();
    let is_called_for = |load| {
        calls.iter().filter_map(|&call| effects.of_op(call)).any(|call| match load {
            Op::GetField(field) => call.writes_field(field),
            Op::GetItem(array) => call.writes_items(array),
            _ => false,
        })
    };
    let mut aliases = Aliases::default();
    let mut changed = false;
    for web in splitter.webs() {
        let mut asked = asked.iter().filter(|it| web.params.contains(&it.0)).peekable();
        let is_closed = asked.peek().is_some() && splitter.is_closed(&web);
        if is_closed && web.params.iter().any(|&param| splitter.stored_to[param]) {
            if splitter.copy_on_arrival(&web) {
                changed = true;
                break;
            }
            continue;
        }
        for &(param, question, result, origin) in asked {
            if is_closed || !splitter.unsettled.contains(&question.0) && !is_called_for(question.0)
            {
                let ty = splitter.function.ty(result);
                aliases.set(result, splitter.answer(param, question, (ty, origin), answers));
                changed = true;
            }
        }
    }
    aliases.apply(function, &cfg.order);
    changed
}

/// A parameter, what it is asked, the result, and where.
type Asked = (Value, Question, Value, Origin);

impl Splitter<'_> {
    /// Gives the questions that parameters are asked, and the calls.
    fn survey(&mut self) -> (Vec<Asked>, Vec<Op>) {
        let (function, cfg) = (&*self.function, self.cfg);
        let liveness = function.liveness();
        let (mut asked, mut calls) = (Vec::new(), Vec::new());
        for &block in &cfg.order {
            let data = &function.blocks[block];
            data.params.iter().for_each(|&param| self.homes[param] = Some(block));
            for inst in data.insts.iter().map(|&inst| &function.insts[inst]) {
                inst.result.inspect(|&result| self.homes[result] = Some(block));
                let load = match inst.op {
                    Op::SetField(field) => Some(Op::GetField(field)),
                    Op::SetItem(array) | Op::CopyItems(array) => Some(Op::GetItem(array)),
                    _ => None,
                };
                let question = Question::of(function, inst);
                let is_store = matches!(inst.op, Op::SetField(_) | Op::SetItem(_));
                let kept = usize::from(question.is_some() || is_store);
                inst.args[kept..].iter().for_each(|&arg| self.leaks[arg] = true);
                if let Some(load) = load
                    && !(is_store
                        && self.is_new(inst.args[0])
                        && self.homes[inst.args[0]] == Some(block))
                {
                    self.stored_to[inst.args[0]] = true;
                    self.unsettled.push(load);
                } else if let Some((question, result)) = question.zip(inst.result)
                    && self.is_param(inst.args[0])
                {
                    asked.push((inst.args[0], question, result, inst.origin));
                } else if inst.op.is_call() && !calls.contains(&inst.op) {
                    calls.push(inst.op);
                }
            }
            for edge in data.terminator.targets() {
                let params = function.blocks[edge.block].params.iter().rev();
                for (&param, &arg) in params.zip(edge.args.iter().rev()) {
                    if function.ty(param) == Type::Ref {
                        self.links[param].push(arg);
                        self.links[arg].push(param);
                        self.is_shared[arg] |= liveness.live_in(edge.block).contains(&arg)
                            || edge.args.iter().filter(|&&other| other == arg).count() > 1;
                    }
                }
            }
        }
        (asked, calls)
    }

    fn is_param(&self, value: Value) -> bool {
        self.homes[value].is_some_and(|home| {
            home != self.function.entry && self.function.blocks[home].params.contains(&value)
        })
    }

    fn is_new(&self, value: Value) -> bool {
        let source = self.definitions.of(self.function, value);
        source.is_some_and(|inst| matches!(inst.op, Op::New(_) | Op::NewArray(_)))
    }

    /// Whether a value is a constant, or was loaded from one.
    fn is_prebuilt(&self, mut value: Value) -> bool {
        while let Some(inst) = self.definitions.of(self.function, value)
            && Question::of(self.function, inst).is_some()
        {
            value = inst.args[0];
        }
        self.function.as_const(value).is_some()
    }

    /// All webs but those that a `try` leads to, since nothing can be put on its edges.
    fn webs(&self) -> Vec<Web> {
        let mut seen: SecondaryMap<Value, bool> = SecondaryMap::new();
        let mut webs = Vec::new();
        for &first in self.cfg.order[1..].iter().flat_map(|&it| &self.function.blocks[it].params) {
            let (mut web, mut pending) = (Web::default(), vec![first]);
            while let Some(value) = pending.pop() {
                if self.is_prebuilt(value) {
                    web.sources.push(value);
                } else if !std::mem::replace(&mut seen[value], true) {
                    if self.is_param(value) { &mut web.params } else { &mut web.sources }
                        .push(value);
                    pending.extend(&self.links[value]);
                }
            }
            let homes = web.params.iter().filter_map(|&param| self.homes[param]);
            let mut before = homes.flat_map(|home| self.cfg.predecessors(home));
            let tries =
                |&it: &Block| matches!(self.function.blocks[it].terminator, Terminator::Try { .. });
            if !web.sources.is_empty() && !before.any(tries) {
                webs.push(web);
            }
        }
        webs
    }

    /// Whether nothing could tell the objects from copies that are made on each edge.
    fn is_closed(&self, web: &Web) -> bool {
        let made = web.sources.iter().filter(|&&source| !self.is_prebuilt(source));
        let mut members = made.clone().chain(&web.params);
        let is_changed = members.clone().any(|&member| self.stored_to[member]);
        made.clone().all(|&source| self.is_new(source))
            && !members.any(|&member| self.leaks[member] || is_changed && self.is_shared[member])
    }

    /// Gives the parameters that are stored to new objects of their own, if all are of one class.
    fn copy_on_arrival(&mut self, web: &Web) -> bool {
        let layout_of = |&source: &Value| match self.definitions.of(self.function, source)?.op {
            Op::New(layout) => Some(layout),
            _ => None,
        };
        let layouts: Vec<Option<LayoutId>> = web.sources.iter().map(layout_of).collect();
        let Some(layout) = layouts[0].filter(|_| layouts.iter().all(|&it| it == layouts[0])) else {
            return false;
        };
        for &param in web.params.iter().filter(|&&param| self.stored_to[param]) {
            let Some(home) = self.homes[param] else { continue };
            let (copy, origin) =
                (self.function.add_variable(Type::Ref), self.function.blocks[home].origin);
            self.function.pass_name(param, copy);
            self.function.map_uses(|value| if value == param { copy } else { value });
            let builder = &mut Builder::at(self.function, home, 0, origin);
            builder.insert_defining(Op::New(layout), &[], Some(copy));
            for &field in &self.program.layouts[layout].fields {
                let ty = self.program.fields[field].storage.ty();
                let value = builder.value(Op::GetField(field), &[param], ty);
                builder.effect(Op::SetField(field), &[copy, value]);
            }
        }
        true
    }

    /// The parameter that holds the answer.
    fn answer(
        &mut self,
        param: Value,
        question: Question,
        (ty, origin): (Type, Origin),
        answers: &mut Answers,
    ) -> Value {
        let mut unfilled = Vec::new();
        let mut answer_for = |this: &mut Self, param: Value, unfilled: &mut Vec<_>| {
            let home = this.homes[param].expect("a parameter has a block");
            let known = answers.get(&(param, question));
            let known = known.filter(|it| this.function.blocks[home].params.contains(it)).copied();
            known.unwrap_or_else(|| {
                let answer = ssa::add_param(this.function, this.cfg, home, ty);
                this.function.name_part(param, &question.name(this.program), answer);
                answers.insert((param, question), answer);
                unfilled.push((home, param, answer));
                answer
            })
        };
        let first = answer_for(self, param, &mut unfilled);
        while let Some((home, param, answer)) = unfilled.pop() {
            let params = &self.function.blocks[home].params;
            let [from, to] = [param, answer].map(|it| params.iter().position(|&other| other == it));
            let Some((from, to)) = from.zip(to) else { continue };
            for &before in self.cfg.predecessors(home) {
                let mut terminator = self.function.blocks[before].terminator.clone();
                let mut given = Vec::new();
                for edge in terminator.targets().filter(|edge| edge.block == home) {
                    given.push(if self.is_param(edge.args[from]) {
                        answer_for(self, edge.args[from], &mut unfilled)
                    } else {
                        let end = self.function.blocks[before].insts.len();
                        let builder = &mut Builder::at(self.function, before, end, origin);
                        question.ask(builder, edge.args[from], ty)
                    });
                }
                // Read again, since new parameters have added arguments to it.
                terminator = std::mem::take(&mut self.function.blocks[before].terminator);
                let edges = terminator.targets_mut().filter(|edge| edge.block == home);
                edges.zip(given).for_each(|(edge, value)| edge.args[to] = value);
                self.function.blocks[before].terminator = terminator;
            }
        }
        first
    }
}

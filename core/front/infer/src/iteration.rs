//! `for` loops and iterators.
//!
//! A loop's state is a *cursor*, which travels along the loop's edges as plain values. Only an
//! iterator that the program holds itself becomes an object.

use kindling_flow::{Edge, Exit, Graph, Handler, Inst, Op, Var};
use kindling_ir::Prim;
use kindling_load::Value;

use crate::dicts::DICTS;
use crate::typed::{Action, End, Operand, Operands, Site};
use crate::types::{Course, Kind, Type, Walk};
use crate::{Inference, Outcome, Stop};

/// An iteration's state, taken apart.
pub(crate) struct Source {
    walk: Walk,
    parts: Operands,
}

impl Source {
    pub fn new(course: Course, parts: &[Operand]) -> Source {
        Source { walk: Walk { course, counted: false }, parts: parts.into() }
    }
}

fn occurrences(operands: &[kindling_flow::Operand], var: Var) -> usize {
    operands.iter().filter(|operand| operand.as_var() == Some(var)).count()
}

/// The one instruction that uses a variable, which may lie past the end of a block in a `try`.
fn sole_use(
    graph: &Graph,
    block: kindling_flow::Block,
    var: Var,
) -> Option<(kindling_flow::Block, &Inst)> {
    let data = &graph.blocks[block];
    let mut users =
        data.insts.iter().flat_map(|inst| std::iter::repeat_n(inst, occurrences(&inst.args, var)));
    let passed: usize = data.exit.edges().map(|edge| occurrences(&edge.args, var)).sum();
    let is_tested = match &data.exit {
        Exit::Branch { test, .. } | Exit::Next { iterator: test, .. } => *test == var,
        Exit::Return(value) | Exit::Raise(value) => value.as_var() == Some(var),
        _ => false,
    };
    match (users.next(), users.next(), passed, &data.exit) {
        _ if is_tested => None,
        (Some(user), None, 0, _) => Some((block, user)),
        (None, _, 1, Exit::Try { normal, .. }) if normal.block > block => {
            let place = normal.args.iter().position(|arg| arg.as_var() == Some(var))?;
            let edges = graph.blocks.values().flat_map(|data| data.exit.edges());
            let is_only_way = edges.filter(|edge| edge.block == normal.block).count() == 1;
            sole_use(graph, normal.block, graph.blocks[normal.block].params[place])
                .filter(|_| is_only_way)
        }
        _ => None,
    }
}

/// Whether a variable goes nowhere but into a `for`, perhaps through `enumerate` or `reversed`.
fn only_feeds_loop(graph: &Graph, block: kindling_flow::Block, var: Var) -> bool {
    let Some((block, user)) = sole_use(graph, block, var) else { return false };
    let builtin = user.args[0].as_const().and_then(Value::as_class).and_then(|class| class.builtin);
    match (&user.op, builtin) {
        (Op::Iter, _) => true,
        (Op::Call(_), Some(kindling_load::Type::Enumerate | kindling_load::Type::Reversed)) => {
            only_feeds_loop(graph, block, user.result)
        }
        _ => false,
    }
}

impl Inference<'_> {
    fn result_only_feeds_loop(&self) -> bool {
        let (Some(Site { body, block }), Some(var)) = (self.here.site, self.here.var) else {
            return false;
        };
        only_feeds_loop(&self.bodies[body].graph, block, var)
    }

    /// Whether the current instruction is the only use of an operand that this block made.
    pub(crate) fn is_last_and_only_use(&self, operand: Operand) -> bool {
        let Some(Site { body, block }) = self.here.site else { return false };
        let graph = &self.bodies[body].graph;
        let insts = &graph.blocks[block].insts;
        let mut vars =
            insts[self.here.index].args.iter().filter_map(kindling_flow::Operand::as_var);
        let is_made_here =
            |var: Var| insts.iter().any(|inst| inst.result == var && inst.op == Op::List);
        let var = vars.find(|&var| self.here.variable(var).slot == operand.slot);
        var.is_some_and(|var| is_made_here(var) && sole_use(graph, block, var).is_some())
    }

    fn cursor(&mut self, source: Source) -> Outcome {
        let parts = self.loosened(&source)?;
        self.pack(|parts| Kind::Cursor(source.walk, parts), &parts)
    }

    /// The parts, with the types that hold at every step.
    fn loosened(&mut self, source: &Source) -> Outcome<Operands> {
        let mut parts = source.parts.clone();
        let counter = source.walk.counted.then_some(parts.len() - 1);
        for index in (source.walk.course != Course::Object).then_some(0).into_iter().chain(counter)
        {
            let rises = index > 0 || source.walk.course != Course::Range || parts[2].ty.nonneg;
            let ty = Type::INT.nonneg(parts[index].ty.nonneg && rises);
            parts[index] = self.emit(Action::Copy, &[parts[index]], ty)?;
        }
        Ok(parts)
    }

    /// The result of `iter`, `enumerate` and the like.
    pub(crate) fn iterator(&mut self, source: Source) -> Outcome {
        if self.result_only_feeds_loop() {
            return self.cursor(source);
        }
        let parts = self.loosened(&source)?;
        self.pack(|parts| Kind::Iterator(source.walk, parts), &parts)
    }

    fn source(&mut self, iterable: Operand) -> Outcome<Source> {
        let iterable = self.present(iterable)?;
        let zero = self.int(0);
        Ok(match iterable.ty.kind {
            Kind::Cursor(walk, _) => Source { walk, parts: self.all_parts(iterable)? },
            Kind::Iterator(..) => Source::new(Course::Object, &[iterable]),
            Kind::Dict(_) => Source::new(Course::Keys, &[zero, iterable]),
            Kind::List(_) => Source::new(Course::Forward, &[zero, iterable]),
            Kind::Tuple(_) => Source::new(Course::Forward, &[zero, self.list_from(iterable)?]),
            kind if kind.is_text() => {
                Source::new(Course::Forward, &[zero, self.convert(iterable, kind.widened())?])
            }
            _ => {
                let iterator =
                    self.special_method(iterable, "__iter__", &[], "this can't be iterated over")?;
                Source::new(Course::Object, &[self.present(iterator)?])
            }
        })
    }

    /// The start of a `for`.
    pub(crate) fn iterate(&mut self, iterable: Operand) -> Outcome {
        match iterable.ty.kind {
            Kind::Cursor(..) => Ok(iterable),
            Kind::Iterator(..) => self.present(iterable),
            _ => self.source(iterable).and_then(|source| self.cursor(source)),
        }
    }

    /// Makes room in an empty list for as many items as a new cursor will give.
    pub(crate) fn reserve_for(&mut self, list: Operand, cursor: Operand) -> Outcome {
        let Kind::Cursor(walk, _) = cursor.ty.kind else { return Ok(Type::NONE.into()) };
        let count = match (walk.course, &self.all_parts(cursor)?[..]) {
            (Course::Range, &[start, stop, step, ..]) if self.known_int(step) == Some(1) => {
                self.prim(Prim::IntSub, &[stop, start], Type::INT)?
            }
            (Course::Range | Course::Object, _) => return Ok(Type::NONE.into()),
            (_, parts) => self.length_of(parts[1])?,
        };
        self.call_helper("kindling.lists", "reserve", &[list, count], Type::NONE)
    }

    /// `iter(iterable)`.
    pub(crate) fn iter(&mut self, iterable: Operand) -> Outcome {
        let source = self.source(iterable)?;
        if source.walk.course == Course::Object {
            Ok(source.parts[0])
        } else {
            self.iterator(source)
        }
    }

    pub(crate) fn range(&mut self, args: &[Operand]) -> Outcome {
        let (zero, one) = (self.int(0), self.int(1));
        let mut bounds = match *args {
            [stop] => [zero, stop, one],
            [start, stop] => [start, stop, one],
            [start, stop, step] => [start, stop, step],
            _ => return Err(self.wrong_argument_count("range", args.len()).into()),
        };
        for bound in &mut bounds {
            *bound = self.integer(*bound, "an argument of `range`")?;
        }
        if !self.result_only_feeds_loop() {
            let item = Type::INT.nonneg(bounds[0].ty.nonneg && bounds[2].ty.nonneg);
            return self.range_list(bounds, item);
        }
        let is_stuck = self.prim_with(Prim::IntEq, bounds[2], 0, Type::BOOL)?;
        self.raise_if(is_stuck, kindling_load::Type::ValueError)?;
        self.cursor(Source::new(Course::Range, &bounds))
    }

    pub(crate) fn enumerate(&mut self, iterable: Operand, start: Operand) -> Outcome {
        let mut source = self.source(iterable)?;
        if std::mem::replace(&mut source.walk.counted, true) {
            return Err(self.error("`enumerate` can't take the result of `enumerate`").into());
        }
        source.parts.push(self.integer(start, "the start of `enumerate`")?);
        self.iterator(source)
    }

    pub(crate) fn reversed(&mut self, sequence: Operand) -> Outcome {
        let Source { walk, parts } = self.source(sequence)?;
        let source = match (walk.course, &parts[..]) {
            (Course::Forward, &[_, sequence]) => {
                Source::new(Course::Backward, &[self.length_of(sequence)?, sequence])
            }
            (Course::Range, &[start, stop, step]) if self.known_int(step) == Some(1) => {
                let last = self.prim_with(Prim::IntSub, stop, 1, Type::INT)?;
                let before = self.prim_with(Prim::IntSub, start, 1, Type::INT)?;
                Source::new(Course::Range, &[last, before, self.int(-1)])
            }
            (Course::Range, &[start, stop, step]) => {
                let list = self.range_list([start, stop, step], Type::INT)?;
                return self.reversed(list);
            }
            _ => {
                return Err(self
                    .wrong_type(sequence, "`reversed` needs a list, a string or a range")
                    .into());
            }
        };
        self.iterator(source)
    }

    /// One step of a `for`.
    pub(crate) fn next(
        &mut self,
        iterator: Var,
        item: Var,
        [body, done]: [&Edge; 2],
        handler: Option<&Handler>,
    ) -> Outcome<End> {
        let state = self.here.variable(iterator);
        let (Kind::Cursor(walk, _) | Kind::Iterator(walk, _)) = state.ty.kind else {
            self.here.define(item, Type::UNKNOWN.into());
            return self.jump(body).and_then(|_| self.jump(done));
        };
        let source = Source { walk, parts: self.all_parts(state)? };
        let proceed = |this: &mut Self, (value, position): (Operand, Operand)| {
            let (value, advanced) = this.advance(state, &source, value, position)?;
            this.here.define(item, Operand { ty: value.ty.at(state.ty.origin), ..value });
            this.here.define(iterator, advanced);
            let end = this.jump(body);
            this.here.define(iterator, state);
            end
        };
        if walk.course != Course::Object {
            let (has_more, position) = self.look_ahead(&source)?;
            let step = |this: &mut Self| {
                this.take(&source, position).and_then(|taken| proceed(this, taken))
            };
            return self.branch(has_more, step, |this| this.jump(done));
        }
        let object = source.parts[0];
        let next = |this: &mut Self| {
            let name = if this.has_method(object, "__next__") { "__next__" } else { "next" };
            Ok((this.call_method_named(object, name, &[])?, object))
        };
        self.guarded(next, proceed, |this, exception| {
            let stop = this.constant(&Value::Class(
                this.interpreter.class(kindling_load::Type::StopIteration),
            ))?;
            let is_over = this.is_instance(exception, stop)?;
            let pass_on = |this: &mut Self| match handler {
                Some(handler) => this.jump_to_handler(handler, exception),
                None => Ok(End::Raise(exception)),
            };
            this.branch(is_over, |this| this.jump(done), pass_on)
        })
    }

    /// Whether there is another item, and its position.
    fn look_ahead(&mut self, source: &Source) -> Outcome<(Operand, Operand)> {
        let (position, subject) = (source.parts[0], source.parts[1]);
        let less = |this: &mut Self, a, b| this.prim(Prim::IntLt, &[a, b], Type::BOOL);
        Ok(match source.walk.course {
            Course::Range => {
                let step = source.parts[2];
                let falls = if step.ty.nonneg {
                    self.bool(false)
                } else {
                    self.prim_with(Prim::IntLt, step, 0, Type::BOOL)?
                };
                let has_more = match self.known_bool(falls) {
                    Some(false) => less(self, position, subject)?,
                    Some(true) => less(self, subject, position)?,
                    None => {
                        let (above, below) =
                            (less(self, subject, position)?, less(self, position, subject)?);
                        self.select(falls, above, below, Type::BOOL)?
                    }
                };
                (has_more, position)
            }
            Course::Forward => {
                let length = self.length_of(subject)?;
                (less(self, position, length)?, position)
            }
            Course::Backward => {
                let (length, before) = (
                    self.length_of(subject)?,
                    self.prim_with(Prim::IntSub, position, 1, Type::COUNT)?,
                );
                (self.prim(Prim::UintLt, &[before, length], Type::BOOL)?, before)
            }
            _ => {
                let entry =
                    self.call_helper(DICTS, "next_entry", &[subject, position], Type::INT)?;
                let none = self.int(-1);
                (less(self, none, entry)?, entry)
            }
        })
    }

    /// The item at a position, and the position to go on from.
    fn take(&mut self, source: &Source, position: Operand) -> Outcome<(Operand, Operand)> {
        let subject = source.parts[1];
        let item = match (source.walk.course, subject.ty.kind) {
            (Course::Range, _) => {
                let step = source.parts[2];
                let stays_above = self.known_int(step).is_some_and(|step| step < 0)
                    && (subject.ty.nonneg || self.known_int(subject) == Some(-1));
                let item = self.emit(
                    Action::Copy,
                    &[position],
                    position.ty.nonneg(position.ty.nonneg || stays_above),
                )?;
                return Ok((item, self.prim(Prim::IntAdd, &[position, step], position.ty)?));
            }
            (Course::Backward, _) => return Ok((self.item_at(subject, position)?, position)),
            (course, Kind::Dict(dict)) => {
                let def = self.types.dict(dict);
                let entry = |this: &mut Self, helper, cell| {
                    let ty = this.read(cell);
                    this.call_helper(DICTS, helper, &[subject, position], ty)
                };
                match course {
                    Course::Keys => entry(self, "key_at", def.keys)?,
                    Course::Values => entry(self, "value_at", def.values)?,
                    _ => {
                        let pair = [
                            entry(self, "key_at", def.keys)?,
                            entry(self, "value_at", def.values)?,
                        ];
                        self.tuple(&pair)?
                    }
                }
            }
            (Course::Forward, _) => self.item_at(subject, position)?,
            _ => return Err(Stop::Never),
        };
        Ok((item, self.prim_with(Prim::IntAdd, position, 1, Type::COUNT)?))
    }

    /// The loop's item and its next state.
    fn advance(
        &mut self,
        state: Operand,
        source: &Source,
        mut item: Operand,
        position: Operand,
    ) -> Outcome<(Operand, Operand)> {
        let (mut parts, last) = (source.parts.clone(), source.parts.len() - 1);
        parts[0] = position;
        if source.walk.counted {
            item = self.tuple(&[parts[last], item])?;
            parts[last] = self.prim_with(Prim::IntAdd, parts[last], 1, parts[last].ty)?;
        }
        if let Kind::Cursor(..) = state.ty.kind {
            return Ok((item, self.emit(Action::Pack, &parts, state.ty)?));
        }
        for index in (0..=last).filter(|&index| parts[index].slot != source.parts[index].slot) {
            self.effect(Action::SetPart(index), &[state, parts[index]])?;
        }
        Ok((item, state))
    }
}

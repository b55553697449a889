//! `for` loops and iterators.
//!
//! A loop's state is a *cursor*, which travels along the loop's edges as plain values. Only an
//! iterator that the program holds itself becomes an object.

use kindling_flow::{Edge, Handler, Var};
use kindling_ir::Prim;
use kindling_load::{SpecialMethod, Type as BuiltinClass, Value};

use crate::errors::explainer::Complaint;
use crate::errors::{RuleResult, Stuck};
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand, Operands, PathEnd};
use crate::types::{Course, Type, TypeKind, Walk};

/// An iteration's state, taken apart.
pub(super) struct IterationState {
    walk: Walk,
    parts: Operands,
}

impl IterationState {
    pub fn new(course: Course, parts: &[Operand]) -> IterationState {
        IterationState { walk: Walk { course, counted: false }, parts: parts.into() }
    }
}

impl Typer<'_> {
    fn result_only_feeds_loop(&mut self) -> bool {
        let (Some(body), Some(var)) = (self.here.body(), self.here.var) else { return false };
        self.caches.uses(body, &self.bodies).only_feeds_loop(var)
    }

    fn cursor(&mut self, source: IterationState) -> RuleResult {
        let parts = self.loosened(&source)?;
        self.steps().pack(|parts| TypeKind::Cursor(source.walk, parts), &parts)
    }

    /// The parts, with the types that hold at every step.
    fn loosened(&mut self, source: &IterationState) -> RuleResult<Operands> {
        let mut parts = source.parts.clone();
        let counter = source.walk.counted.then_some(parts.len() - 1);
        for index in (source.walk.course != Course::Object).then_some(0).into_iter().chain(counter)
        {
            let rises = index > 0 || source.walk.course != Course::Range || parts[2].ty.nonneg;
            let ty = Type::INT.nonneg(parts[index].ty.nonneg && rises);
            parts[index] = self.steps().emit(Action::Copy, &[parts[index]], ty)?;
        }
        Ok(parts)
    }

    /// The result of `iter`, `enumerate` and the like.
    pub(super) fn iterator(&mut self, source: IterationState) -> RuleResult {
        if self.result_only_feeds_loop() {
            return self.cursor(source);
        }
        let parts = self.loosened(&source)?;
        self.steps().pack(|parts| TypeKind::Iterator(source.walk, parts), &parts)
    }

    fn source(&mut self, iterable: Operand) -> RuleResult<IterationState> {
        let iterable = self.present(iterable)?;
        let zero = self.types.int(0);
        Ok(match iterable.ty.kind {
            TypeKind::Cursor(walk, _) => {
                IterationState { walk, parts: self.steps().all_parts(iterable)? }
            }
            TypeKind::Iterator(..) => IterationState::new(Course::Object, &[iterable]),
            TypeKind::Dict(_) => IterationState::new(Course::Keys, &[zero, iterable]),
            TypeKind::List(_) => IterationState::new(Course::Forward, &[zero, iterable]),
            TypeKind::Tuple(_) => {
                IterationState::new(Course::Forward, &[zero, self.list_from(iterable)?])
            }
            kind if kind.is_text() => IterationState::new(
                Course::Forward,
                &[zero, self.steps().convert(iterable, kind.widened())?],
            ),
            _ => {
                let iterator = self.special_method(
                    iterable,
                    SpecialMethod::Iter,
                    &[],
                    Complaint::Cannot("this can't be iterated over"),
                )?;
                IterationState::new(Course::Object, &[self.present(iterator)?])
            }
        })
    }

    /// The start of a `for`.
    pub(super) fn iterate(&mut self, iterable: Operand) -> RuleResult {
        match iterable.ty.kind {
            TypeKind::Cursor(..) => Ok(iterable),
            TypeKind::Iterator(..) => self.present(iterable),
            _ => self.source(iterable).and_then(|source| self.cursor(source)),
        }
    }

    /// Makes room in an empty list for as many items as a new cursor will give.
    pub(super) fn reserve_for(&mut self, list: Operand, cursor: Operand) -> RuleResult {
        let TypeKind::Cursor(walk, _) = cursor.ty.kind else { return Ok(Type::NONE.into()) };
        let count = match (walk.course, &self.steps().all_parts(cursor)?[..]) {
            (Course::Range, &[start, stop, step, ..]) if self.types.known_int(step) == Some(1) => {
                self.steps().prim(Prim::IntSub, &[stop, start], Type::INT)?
            }
            (Course::Range | Course::Object, _) => return Ok(Type::NONE.into()),
            (_, parts) => self.length_of(parts[1])?,
        };
        self.call_helper(Library::ListReserve, &[list, count], Type::NONE)
    }

    /// `iter(iterable)`.
    pub(super) fn iter(&mut self, iterable: Operand) -> RuleResult {
        let source = self.source(iterable)?;
        if source.walk.course == Course::Object {
            Ok(source.parts[0])
        } else {
            self.iterator(source)
        }
    }

    pub(super) fn range(&mut self, args: &[Operand]) -> RuleResult {
        let (zero, one) = (self.types.int(0), self.types.int(1));
        let mut bounds = match *args {
            [stop] => [zero, stop, one],
            [start, stop] => [start, stop, one],
            [start, stop, step] => [start, stop, step],
            _ => return Err(self.explain().wrong_argument_count("range", args.len()).into()),
        };
        for bound in &mut bounds {
            *bound = self.integer(*bound, "an argument of `range`")?;
        }
        if !self.result_only_feeds_loop() {
            let item = Type::INT.nonneg(bounds[0].ty.nonneg && bounds[2].ty.nonneg);
            return self.range_list(bounds, item);
        }
        let is_stuck = self.steps().prim_with(Prim::IntEq, bounds[2], 0, Type::BOOL)?;
        self.raise_if(is_stuck, BuiltinClass::ValueError)?;
        self.cursor(IterationState::new(Course::Range, &bounds))
    }

    pub(super) fn enumerate(&mut self, iterable: Operand, start: Operand) -> RuleResult {
        let mut source = self.source(iterable)?;
        if std::mem::replace(&mut source.walk.counted, true) {
            return Err(self.error("`enumerate` can't take the result of `enumerate`").into());
        }
        source.parts.push(self.integer(start, "the start of `enumerate`")?);
        self.iterator(source)
    }

    pub(super) fn reversed(&mut self, sequence: Operand) -> RuleResult {
        let IterationState { walk, parts } = self.source(sequence)?;
        let source = match (walk.course, &parts[..]) {
            (Course::Forward, &[_, sequence]) => {
                IterationState::new(Course::Backward, &[self.length_of(sequence)?, sequence])
            }
            (Course::Range, &[start, stop, step]) if self.types.known_int(step) == Some(1) => {
                let last = self.steps().prim_with(Prim::IntSub, stop, 1, Type::INT)?;
                let before = self.steps().prim_with(Prim::IntSub, start, 1, Type::INT)?;
                IterationState::new(Course::Range, &[last, before, self.types.int(-1)])
            }
            (Course::Range, &[start, stop, step]) => {
                let list = self.range_list([start, stop, step], Type::INT)?;
                return self.reversed(list);
            }
            _ => {
                return Err(self
                    .explain()
                    .wrong_type(sequence, "`reversed` needs a list, a string or a range")
                    .into());
            }
        };
        self.iterator(source)
    }

    /// The method that advances an iterator, in Python 3's spelling if it has that.
    pub(super) fn next_method(&mut self, iterator: Operand) -> SpecialMethod {
        if self.has_method(iterator, SpecialMethod::DunderNext) {
            SpecialMethod::DunderNext
        } else {
            SpecialMethod::Next
        }
    }

    /// One step of a `for`.
    pub(super) fn next(
        &mut self,
        iterator: Var,
        item: Var,
        [body, done]: [&Edge; 2],
        handler: Option<&Handler>,
    ) -> RuleResult<PathEnd> {
        let state = self.here.variable(iterator);
        let (TypeKind::Cursor(walk, _) | TypeKind::Iterator(walk, _)) = state.ty.kind else {
            self.here.define(item, Type::UNKNOWN.into());
            return self.jump(body).and_then(|_| self.jump(done));
        };
        let source = IterationState { walk, parts: self.steps().all_parts(state)? };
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
            let name = this.next_method(object);
            Ok((this.call_method_named(object, name, &[])?, object))
        };
        self.guarded(next, proceed, |this, exception| {
            let stop =
                this.constant(&Value::Class(this.interpreter.class(BuiltinClass::StopIteration)))?;
            let is_over = this.is_instance(exception, stop)?;
            let pass_on = |this: &mut Self| match handler {
                Some(handler) => this.jump_to_handler(handler, exception),
                None => Ok(PathEnd::Raise(exception)),
            };
            this.branch(is_over, |this| this.jump(done), pass_on)
        })
    }

    /// Whether there is another item, and its position.
    fn look_ahead(&mut self, source: &IterationState) -> RuleResult<(Operand, Operand)> {
        let (position, subject) = (source.parts[0], source.parts[1]);
        let less = |this: &mut Self, a, b| this.steps().prim(Prim::IntLt, &[a, b], Type::BOOL);
        Ok(match source.walk.course {
            Course::Range => {
                let step = source.parts[2];
                let falls = if step.ty.nonneg {
                    self.types.bool(false)
                } else {
                    self.steps().prim_with(Prim::IntLt, step, 0, Type::BOOL)?
                };
                let has_more = match self.types.known_bool(falls) {
                    Some(false) => less(self, position, subject)?,
                    Some(true) => less(self, subject, position)?,
                    None => {
                        let (above, below) =
                            (less(self, subject, position)?, less(self, position, subject)?);
                        self.steps().select(falls, above, below, Type::BOOL)?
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
                    self.steps().prim_with(Prim::IntSub, position, 1, Type::COUNT)?,
                );
                (self.steps().prim(Prim::UintLt, &[before, length], Type::BOOL)?, before)
            }
            _ => {
                let entry =
                    self.call_helper(Library::DictNextEntry, &[subject, position], Type::INT)?;
                let none = self.types.int(-1);
                (less(self, none, entry)?, entry)
            }
        })
    }

    /// The item at a position, and the position to go on from.
    fn take(
        &mut self,
        source: &IterationState,
        position: Operand,
    ) -> RuleResult<(Operand, Operand)> {
        let subject = source.parts[1];
        let item = match (source.walk.course, subject.ty.kind) {
            (Course::Range, _) => {
                let step = source.parts[2];
                let stays_above = self.types.known_int(step).is_some_and(|step| step < 0)
                    && (subject.ty.nonneg || self.types.known_int(subject) == Some(-1));
                let item = self.steps().emit(
                    Action::Copy,
                    &[position],
                    position.ty.nonneg(position.ty.nonneg || stays_above),
                )?;
                return Ok((
                    item,
                    self.steps().prim(Prim::IntAdd, &[position, step], position.ty)?,
                ));
            }
            (Course::Backward, _) => return Ok((self.item_at(subject, position)?, position)),
            (course, TypeKind::Dict(dict)) => {
                let def = self.types.dict(dict);
                let entry = |this: &mut Self, helper, cell| {
                    let ty = this.read(cell);
                    this.call_helper(helper, &[subject, position], ty)
                };
                match course {
                    Course::Keys => entry(self, Library::DictKeyAt, def.keys)?,
                    Course::Values => entry(self, Library::DictValueAt, def.values)?,
                    _ => {
                        let pair = [
                            entry(self, Library::DictKeyAt, def.keys)?,
                            entry(self, Library::DictValueAt, def.values)?,
                        ];
                        self.tuple(&pair)?
                    }
                }
            }
            (Course::Forward, _) => self.item_at(subject, position)?,
            _ => return Err(Stuck::Never),
        };
        Ok((item, self.steps().prim_with(Prim::IntAdd, position, 1, Type::COUNT)?))
    }

    /// The loop's item and its next state.
    fn advance(
        &mut self,
        state: Operand,
        source: &IterationState,
        mut item: Operand,
        position: Operand,
    ) -> RuleResult<(Operand, Operand)> {
        let (mut parts, last) = (source.parts.clone(), source.parts.len() - 1);
        parts[0] = position;
        if source.walk.counted {
            item = self.tuple(&[parts[last], item])?;
            parts[last] = self.steps().prim_with(Prim::IntAdd, parts[last], 1, parts[last].ty)?;
        }
        if let TypeKind::Cursor(..) = state.ty.kind {
            return Ok((item, self.steps().emit(Action::Pack, &parts, state.ty)?));
        }
        for index in (0..=last).filter(|&index| parts[index].slot != source.parts[index].slot) {
            self.steps().effect(Action::SetPart(index), &[state, parts[index]])?;
        }
        Ok((item, state))
    }
}

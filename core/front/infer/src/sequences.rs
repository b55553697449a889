//! Tuples, strings and lists: their displays, items, slices and methods.

use kindling_ir::{Fault, Prim};
use kindling_load::Value;

use crate::errors::Place;
use crate::typed::{Action, Operand};
use crate::types::{ArrayRole, CellId, Integer, Kind, ListId, Type};
use crate::warnings::Warning;
use crate::{Inference, Outcome, Stop};

const LISTS: &str = "kindling.lists";
const MAX_TUPLE_DEPTH: usize = 64;

pub(crate) const LIST_METHODS: [&str; 8] =
    ["append", "count", "extend", "index", "insert", "pop", "remove", "reverse"];

impl Inference<'_> {
    pub(crate) fn tuple(&mut self, items: &[Operand]) -> Outcome {
        self.check_tuple_size(items.iter().map(|item| item.ty))?;
        if items.iter().any(|item| self.nests_deeper(item.ty, MAX_TUPLE_DEPTH)) {
            return Err(self.error("this tuple is nested without end").help("use a class").into());
        }
        self.pack(Kind::Tuple, items)
    }

    fn nests_deeper(&self, ty: Type, limit: usize) -> bool {
        let Kind::Tuple(parts) = ty.kind else { return false };
        limit == 0 || self.types.parts(parts).iter().any(|&part| self.nests_deeper(part, limit - 1))
    }

    /// The container that the current expression makes: the same one at each visit.
    pub(crate) fn container_here(&mut self, make: impl FnOnce(&mut Self) -> Kind) -> Kind {
        self.here.containers += 1;
        let key = (self.here.body(), self.here.var, self.here.containers);
        if let Some(&kind) = self.containers.get(&key) {
            return kind;
        }
        let kind = make(self);
        self.containers.insert(key, kind);
        kind
    }

    /// The list that the current expression makes, and the cell of its items.
    pub(crate) fn list_here(&mut self) -> (Type, CellId) {
        let make = |this: &mut Self| {
            let items = this.types.new_cell(Type::NEVER, false);
            Kind::List(this.types.new_list(items))
        };
        match self.container_here(make) {
            Kind::List(list) => (Type::of(Kind::List(list)), self.types.list(list).items),
            // The expression made a dict while its operands had other types.
            _ => self.list_here(),
        }
    }

    /// A new list whose items have the type in a cell.
    pub(crate) fn list_sharing(&mut self, items: CellId) -> Type {
        let (list, own) = self.list_here();
        self.merge(own, items, Place::Items);
        list
    }

    pub(crate) fn list_display(&mut self, items: &[Operand]) -> Outcome {
        let (ty, cell) = self.list_here();
        items.iter().for_each(|item| self.write(cell, item.ty.varying(), Place::Items));
        self.fill_new_list(ty, items)
    }

    pub(crate) fn fill_new_list(&mut self, ty: Type, items: &[Operand]) -> Outcome {
        let length = self.int(items.len() as i64);
        let list = self.allocate(Action::NewSequence, &[length], ty)?;
        for (index, &item) in (0..).zip(items) {
            let index = self.int(index);
            self.effect(Action::SetItem, &[list, index, item])?;
        }
        Ok(list)
    }

    /// Admits a value to a container's cell, and gives it as the container holds it.
    pub(crate) fn store(&mut self, value: Operand, cell: CellId, place: Place) -> Outcome {
        self.write(cell, value.ty.varying(), place);
        if !self.settled {
            return Ok(value);
        }
        let content = self.read(cell);
        let is_pointer = self.or_none(content).is_some_and(|ty| ty.kind == content.kind);
        let nullable = content.nullable || is_pointer && content.constant.is_none();
        self.emit(Action::Convert, &[value], content.nullable(nullable))
    }

    pub(crate) fn length(&mut self, value: Operand) -> Outcome {
        let value = self.present(value)?;
        if let (Kind::List(list), Some(Value::List(prebuilt))) =
            (value.ty.kind, self.types.value(value.ty).cloned())
            && self.types.list(list).resized.is_none()
        {
            // The block is typed again if the list turns out to be resized.
            let snapshot = self.snapshot(value.ty);
            self.here.snapshots.push((value.ty, snapshot));
            return Ok(self.int(prebuilt.items.borrow().len() as i64));
        }
        self.length_of(value)
    }

    /// The length of a value that is not `None`.
    pub(crate) fn length_of(&mut self, value: Operand) -> Outcome {
        match (value.ty.kind, self.known_text(value)) {
            (Kind::Tuple(parts), _) => Ok(self.int(self.types.parts(parts).len() as i64)),
            (Kind::Char | Kind::UniChar, _) => Ok(self.int(1)),
            (_, Some(Value::Str(text))) => Ok(self.int(text.len() as i64)),
            (_, Some(Value::Unicode(text))) => Ok(self.int(text.len() as i64)),
            _ if self.is_never_filled(value.ty) => Ok(self.int(0)),
            (Kind::Str | Kind::Unicode | Kind::ByteArray | Kind::List(_) | Kind::Dict(_), _) => {
                self.emit(Action::Length, &[value], Type::COUNT)
            }
            _ => self.special_method(
                value,
                "__len__",
                &[],
                "`len` needs a string, a list, a dict or a tuple",
            ),
        }
    }

    /// Whether this is a list or a dict that nothing puts an item in.
    fn is_never_filled(&mut self, container: Type) -> bool {
        let items = match container.kind {
            Kind::List(list) => self.types.list(list).items,
            Kind::Dict(dict) => self.types.dict(dict).keys,
            _ => return false,
        };
        self.read(items).is_never()
    }

    /// An index as a position in the sequence, which is checked.
    fn position(&mut self, sequence: Operand, index: Operand) -> Outcome {
        let written = self.integer(index, "an index")?;
        let (mut index, length) = (written, self.length_of(sequence)?);
        if !index.ty.nonneg {
            let is_negative = self.prim_with(Prim::IntLt, index, 0, Type::BOOL)?;
            let from_end = self.prim(Prim::IntAdd, &[index, length], Type::INT)?;
            index = self.select(is_negative, from_end, index, Type::INT)?;
        }
        let is_inside = self.prim(Prim::UintLt, &[index, length], Type::BOOL)?;
        self.check_with(Fault::IndexOutOfRange, is_inside, &[written, length])?;
        Ok(index)
    }

    /// An item of a string or a list, with no check.
    pub(crate) fn item_at(&mut self, sequence: Operand, position: Operand) -> Outcome {
        let ty = match sequence.ty.kind {
            Kind::List(list) => self.read(self.types.list(list).items),
            Kind::Str => Type::of(Kind::Char),
            Kind::Unicode => Type::of(Kind::UniChar),
            Kind::ByteArray => Type::COUNT,
            _ => return Ok(sequence),
        };
        self.emit(Action::GetItem, &[sequence, position], ty)
    }

    pub(crate) fn get_item(&mut self, object: Operand, index: Operand) -> Outcome {
        let object = self.present(object)?;
        match object.ty.kind {
            Kind::Tuple(parts) => {
                let count = self.types.parts(parts).len() as i64;
                let Some(index) = self.known_int(index) else {
                    let error = self.error("a tuple can only be indexed by a constant");
                    let error = error.note("each item of a tuple has a type of its own");
                    return Err(error
                        .help("use a list, or loop over `unrolling_iterable(range(n))`")
                        .into());
                };
                if !(-count..count).contains(&index) {
                    let message = format!("index {index} is outside a tuple of {count} items");
                    return Err(self.error(message).into());
                }
                self.part(object, index.rem_euclid(count) as usize)
            }
            Kind::Dict(_) => self.dict_method(object, "__getitem__", &[index]),
            kind if kind.is_text() || matches!(kind, Kind::List(_)) => {
                let position = self.position(object, index)?;
                if let (Some(text), Some(at)) = (self.known_text(object), self.known_int(position))
                    && let Ok(character) = self.interpreter.get_item(&text, &Value::Int(at))
                {
                    return self.constant(&character);
                }
                self.item_at(object, position)
            }
            _ => self.special_method(object, "__getitem__", &[index], "this can't be indexed"),
        }
    }

    pub(crate) fn set_item(&mut self, object: Operand, index: Operand, value: Operand) -> Outcome {
        let object = self.present(object)?;
        let value = match object.ty.kind {
            Kind::List(list) => {
                let items = self.changing(list, false);
                self.write(items, value.ty.varying(), Place::Items);
                value
            }
            Kind::ByteArray if value.ty.kind == Kind::Char => value,
            Kind::ByteArray => {
                let byte = self.integer(value, "an item of a bytearray")?;
                self.wrap(byte, Integer { bits: 8, signed: false })?
            }
            Kind::Dict(_) => return self.dict_method(object, "__setitem__", &[index, value]),
            _ => {
                return self.special_method(
                    object,
                    "__setitem__",
                    &[index, value],
                    "the items of this can't be assigned",
                );
            }
        };
        let position = self.position(object, index)?;
        self.effect(Action::SetItem, &[object, position, value])
    }

    pub(crate) fn del_item(&mut self, object: Operand, index: Operand) -> Outcome {
        let object = self.present(object)?;
        match object.ty.kind {
            Kind::List(_) => self.list_method(object, "pop", &[index]),
            Kind::Dict(_) => self.dict_method(object, "__delitem__", &[index]),
            _ => self.special_method(
                object,
                "__delitem__",
                &[index],
                "the items of this can't be deleted",
            ),
        }
    }

    fn bounds(&mut self, start: Operand, stop: Operand) -> Outcome<[Operand; 2]> {
        let mut bound = |bound: Operand, missing| match bound.ty.kind {
            Kind::None => Ok(self.int(missing)),
            _ => self.integer(bound, "a bound of a slice"),
        };
        Ok([bound(start, 0)?, bound(stop, i64::MAX)?])
    }

    pub(crate) fn get_slice(&mut self, object: Operand, start: Operand, stop: Operand) -> Outcome {
        let object = self.present(object)?;
        let [start, stop] = self.bounds(start, stop)?;
        match object.ty.kind {
            Kind::Tuple(_) => {
                let (Some(start), Some(stop)) = (self.known_int(start), self.known_int(stop))
                else {
                    return Err(self.error("a tuple can only be sliced by constants").into());
                };
                let items = self.all_parts(object)?;
                let count = items.len() as i64;
                let clamp =
                    |at: i64| if at < 0 { (at + count).max(0) } else { at.min(count) } as usize;
                self.tuple(items.get(clamp(start)..clamp(stop)).unwrap_or_default())
            }
            Kind::List(list) => {
                let ty = self.list_sharing(self.types.list(list).items);
                self.call_helper(LISTS, "slice", &[ty.into(), object, start, stop], ty)
            }
            kind if kind.is_text() => {
                self.call_library("kindling.strings", "slice", &[object, start, stop])
            }
            _ => {
                self.special_method(object, "__getslice__", &[start, stop], "this can't be sliced")
            }
        }
    }

    pub(crate) fn set_slice(
        &mut self,
        object: Operand,
        start: Operand,
        stop: Operand,
        value: Operand,
    ) -> Outcome {
        let object = self.present(object)?;
        let [start, stop] = self.bounds(start, stop)?;
        let Kind::List(list) = object.ty.kind else {
            let message = "only a list's slices can be assigned";
            return self.special_method(object, "__setslice__", &[start, stop, value], message);
        };
        let (items, span) = (self.changing(list, false), self.here.span);
        if !self.types.is_sealed(items) {
            self.types.list_mut(list).spliced.get_or_insert(span);
        }
        let value = self.list_like(value, items)?;
        self.call_helper(LISTS, "set_slice", &[object, start, stop, value], Type::NONE)
    }

    pub(crate) fn del_slice(&mut self, object: Operand, start: Operand, stop: Operand) -> Outcome {
        let object = self.present(object)?;
        let [start, stop] = self.bounds(start, stop)?;
        let Kind::List(list) = object.ty.kind else {
            let message = "only a list's slices can be deleted";
            return self.special_method(object, "__delslice__", &[start, stop], message);
        };
        self.changing(list, true);
        self.call_helper(LISTS, "del_slice", &[object, start, stop], Type::NONE)
    }

    pub(crate) fn unpack(&mut self, sequence: Operand, count: usize) -> Outcome {
        let sequence = self.present(sequence)?;
        match sequence.ty.kind {
            Kind::Tuple(parts) if self.types.parts(parts).len() == count => Ok(sequence),
            kind if kind.is_text() || matches!(kind, Kind::List(_)) => {
                let length = self.length_of(sequence)?;
                let fits = self.prim_with(Prim::IntEq, length, count as i64, Type::BOOL)?;
                self.check(Fault::BadUnpack, fits)?;
                let item = |index| {
                    let index = self.int(index as i64);
                    self.item_at(sequence, index)
                };
                let items = (0..count).map(item).collect::<Outcome<Vec<_>>>()?;
                self.tuple(&items)
            }
            _ => Err(self
                .wrong_type(sequence, &format!("this must have {count} items to unpack"))
                .into()),
        }
    }

    /// Notes that a list's items are written, and perhaps its length. Gives their cell.
    pub(crate) fn changing(&mut self, list: ListId, resizes: bool) -> CellId {
        let (span, items) = (self.here.span, self.types.list(list).items);
        if !self.types.is_sealed(items) {
            let def = self.types.list_mut(list);
            def.mutated = true;
            def.resized = def.resized.or(resizes.then_some(span));
        }
        items
    }

    /// Any iterable as a list whose items have the type in a cell.
    fn list_like(&mut self, value: Operand, items: CellId) -> Outcome {
        let value = self.present(value)?;
        let list = if let Kind::List(_) = value.ty.kind { value } else { self.list_from(value)? };
        let Kind::List(id) = list.ty.kind else { return Ok(list) };
        self.merge(items, self.types.list(id).items, Place::Items);
        Ok(list)
    }

    /// `list(value)`.
    pub(crate) fn list_from(&mut self, value: Operand) -> Outcome {
        let value = self.present(value)?;
        match value.ty.kind {
            Kind::List(_) => self.get_slice(value, Type::NONE.into(), Type::NONE.into()),
            Kind::Tuple(_) => {
                let items = self.all_parts(value)?;
                self.list_display(&items)
            }
            Kind::Instance(_) | Kind::Dict(_) | Kind::Iterator(..) | Kind::ByteArray => {
                self.call_library("kindling.iterating", "to_list", &[value])
            }
            kind if kind.is_text() => {
                let (ty, items) = self.list_here();
                let item = if kind.is_unicode() { Kind::UniChar } else { Kind::Char };
                self.write(items, Type::of(item).at(self.here.span), Place::Items);
                self.call_helper(LISTS, "from_text", &[ty.into(), value], ty)
            }
            _ => Err(self.wrong_type(value, "this must be something to iterate over").into()),
        }
    }

    pub(crate) fn range_list(&mut self, bounds: [Operand; 3], item: Type) -> Outcome {
        let (ty, items) = self.list_here();
        self.write(items, item.at(self.here.span), Place::Items);
        self.call_helper(LISTS, "from_range", &[&[ty.into()], &bounds[..]].concat(), ty)
    }

    fn items_of(&self, list: Operand) -> Outcome<(ListId, CellId)> {
        let Kind::List(id) = list.ty.kind else { return Err(Stop::Never) };
        Ok((id, self.types.list(id).items))
    }

    /// The result of a comprehension, from the list that it was gathered in.
    pub(crate) fn finish_list(&mut self, gathered: Operand) -> Outcome {
        let Kind::List(id) = gathered.ty.kind else { return Ok(gathered) };
        let ty = self.list_sharing(self.types.list(id).items);
        let role = |list| self.types.list(list).role();
        let has_same_layout = matches!(ty.kind, Kind::List(list) if role(list) == ArrayRole::Plain);
        let helper = if has_same_layout { "finish" } else { "copy" };
        self.call_helper(LISTS, helper, &[ty.into(), gathered], ty)
    }

    pub(crate) fn concat_lists(&mut self, a: Operand, b: Operand) -> Outcome {
        let (a, (_, items)) = (self.present(a)?, self.items_of(a)?);
        let b = self.list_like(b, items)?;
        let ty = self.list_sharing(items);
        self.call_helper(LISTS, "concat", &[ty.into(), a, b], ty)
    }

    pub(crate) fn equal_lists(&mut self, a: Operand, b: Operand) -> Outcome {
        self.merge(self.items_of(a)?.1, self.items_of(b)?.1, Place::Items);
        self.call_helper(LISTS, "eq", &[a, b], Type::BOOL)
    }

    pub(crate) fn repeat_list(&mut self, list: Operand, count: Operand) -> Outcome {
        let (list, (_, items)) = (self.present(list)?, self.items_of(list)?);
        let count = self.integer(count, "a count")?;
        let ty = self.list_sharing(items);
        match self.take_back_display(list) {
            Some(item) => {
                let item = self.store(item, items, Place::Items)?;
                self.call_helper(LISTS, "filled", &[ty.into(), item, count], ty)
            }
            None => self.call_helper(LISTS, "repeat", &[ty.into(), list, count], ty),
        }
    }

    /// For the `[x]` of `[x] * n`, gives `x` and removes the steps that made the list.
    fn take_back_display(&mut self, list: Operand) -> Option<Operand> {
        let steps = &self.here.steps;
        let at = steps.iter().rposition(|step| Some(step.result) == list.slot)?;
        let (made, filled) = (&steps[at], steps.get(at + 1)?);
        let is_single = matches!(made.action, Action::NewSequence)
            && self.known_int(made.args[0]) == Some(1)
            && matches!(filled.action, Action::SetItem)
            && filled.args[0].slot == list.slot;
        if !is_single || self.here.catches != Default::default() || !self.is_last_and_only_use(list)
        {
            return None;
        }
        let item = filled.args[2];
        for step in &mut self.here.steps[at..at + 2] {
            (step.action, step.args, step.ty) = (Action::Copy, Default::default(), Type::NONE);
        }
        Some(item)
    }

    pub(crate) fn repeat_list_in_place(&mut self, list: Operand, count: Operand) -> Outcome {
        let (list, (id, _)) = (self.present(list)?, self.items_of(list)?);
        let count = self.integer(count, "a count")?;
        self.changing(id, true);
        self.call_helper(LISTS, "repeat_in_place", &[list, count], Type::NONE).map(|_| list)
    }

    pub(crate) fn extend_list(&mut self, list: Operand, more: Operand) -> Outcome {
        let (list, (id, items)) = (self.present(list)?, self.items_of(list)?);
        self.changing(id, true);
        let more = self.list_like(more, items)?;
        self.call_helper(LISTS, "extend", &[list, more], Type::NONE)
    }

    pub(crate) fn list_method(
        &mut self,
        list: Operand,
        name: &'static str,
        args: &[Operand],
    ) -> Outcome {
        let (id, items) = self.items_of(list)?;
        if matches!(name, "append" | "insert" | "pop" | "remove" | "reverse") {
            self.changing(id, name != "reverse");
        }
        match (name, args) {
            ("append" | "remove" | "index" | "count" | "__contains__", &[item]) => {
                let (helper, result) = match name {
                    "__contains__" => ("contains", Type::BOOL),
                    "index" | "count" => (name, Type::COUNT),
                    _ => (name, Type::NONE),
                };
                if name != "append" {
                    self.warn_if_defined(item, &["__eq__", "__cmp__"], Warning::IgnoredEquality);
                }
                let item = self.store(item, items, Place::Items)?;
                self.call_helper(LISTS, helper, &[list, item], result)
            }
            ("insert", &[index, item]) => {
                let args = [
                    list,
                    self.integer(index, "an index")?,
                    self.store(item, items, Place::Items)?,
                ];
                self.call_helper(LISTS, name, &args, Type::NONE)
            }
            ("extend", &[more]) => self.extend_list(list, more),
            ("reverse", []) => self.call_helper(LISTS, name, &[list], Type::NONE),
            ("pop", []) => {
                let is_filled = self.truth(list)?;
                self.check(Fault::IndexOutOfRange, is_filled)?;
                let item = self.read(items);
                self.call_helper(LISTS, "pop_last", &[list], item)
            }
            ("pop", &[index]) => {
                let (position, item) = (self.position(list, index)?, self.read(items));
                self.call_helper(LISTS, name, &[list, position], item)
            }
            _ => Err(self.wrong_argument_count(&format!("list.{name}"), args.len()).into()),
        }
    }
}

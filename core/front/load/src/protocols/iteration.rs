//! The iterator protocol, and the iterators of built-in values.

use std::cell::Cell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::items::{builtin_len, is_sequence, item_at};
use crate::objects::object::release;
use crate::{Dict, Interpreter, ObjectId, Result, SpecialMethod, Tuple, Type, Value};

pub struct NativeIterator {
    pub id: ObjectId,
    pub kind: Type,
    source: IterationSource,
    /// The next index, or None once the iterator is exhausted.
    position: Cell<Option<i64>>,
}

pub(crate) enum IterationSource {
    /// Anything that can be indexed, and the step from one index to the next.
    Indexed(Value, i64),
    /// A dict or a set, the length that it must keep, and what to make of a key and its value.
    Table(Rc<Dict>, usize, fn(Value, Value) -> Value),
    /// The keys of a dict from the last to the first, and the length that it must keep.
    KeysBackwards(Rc<Dict>, usize),
    Enumerate(Value),
    /// `iter(callable, sentinel)`
    Calls(Value, Value),
    /// Tuples with an item from each of these iterators.
    Zip(Tuple),
    /// The items of each iterable that an iterator gives, and the iterator over the current one.
    Chain(Value, Rc<crate::Cell>),
    /// Every tuple with an item from each of these tuples. Its position has a digit for each.
    Product(Tuple),
}

impl IterationSource {
    pub fn iterate(self, position: i64) -> Value {
        let kind = match self {
            IterationSource::Indexed(_, -1) => Type::Reversed,
            IterationSource::Enumerate(_) => Type::Enumerate,
            _ => Type::Iterator,
        };
        let (id, position) = (ObjectId::next(), Cell::new(Some(position)));
        Value::Iterator(Rc::new(NativeIterator { id, kind, source: self, position }))
    }

    pub fn zip(vm: &mut Interpreter, iterables: &[Value]) -> Result {
        let iterators = iterables.iter().map(|it| vm.iter(it)).collect::<Result<Vec<_>>>()?;
        Ok(IterationSource::Zip(iterators.into_iter().collect()).iterate(0))
    }

    pub fn table(dict: &Rc<Dict>, part: fn(Value, Value) -> Value) -> Value {
        IterationSource::Table(dict.clone(), dict.len(), part).iterate(0)
    }
}

impl Drop for NativeIterator {
    /// Iterators can wrap each other to any depth.
    fn drop(&mut self) {
        if let IterationSource::Enumerate(inner) | IterationSource::Chain(inner, _) =
            &mut self.source
        {
            release(std::mem::take(inner));
        }
    }
}

fn next_of_zip(vm: &mut Interpreter, iterators: &[Value]) -> Result<Option<Value>> {
    let mut row = SmallVec::<[Value; 4]>::new();
    for iterator in iterators {
        let Some(item) = vm.next(iterator)? else { return Ok(None) };
        row.push(item);
    }
    Ok((!row.is_empty()).then(|| Value::Tuple(Tuple::taking(&mut row))))
}

fn next_of_chain(
    vm: &mut Interpreter,
    iterables: &Value,
    current: &crate::Cell,
) -> Result<Option<Value>> {
    loop {
        if let Some(iterator) = &current.get() {
            match vm.next(iterator) {
                Ok(None) => {}
                item => return item,
            }
        }
        current.replace(None);
        let Some(iterable) = vm.next(iterables)? else { return Ok(None) };
        current.replace(Some(vm.iter(&iterable)?));
    }
}

fn row_of_product(pools: &[Value], mut position: i64) -> Option<Value> {
    let mut row = SmallVec::<[Value; 4]>::new();
    for pool in pools.iter().rev() {
        let len = builtin_len(pool)?;
        row.push(item_at(pool, position.checked_rem(len)?)?);
        position /= len;
    }
    row.reverse();
    (position == 0).then(|| Value::Tuple(Tuple::taking(&mut row)))
}

impl NativeIterator {
    pub(crate) fn visit_children(&self, visit: &mut dyn FnMut(&Value)) {
        match &self.source {
            IterationSource::Indexed(inner, _) | IterationSource::Enumerate(inner) => visit(inner),
            IterationSource::Table(dict, ..) | IterationSource::KeysBackwards(dict, _) => {
                visit(&Value::Dict(dict.clone()));
            }
            IterationSource::Calls(callable, sentinel) => {
                visit(callable);
                visit(sentinel);
            }
            IterationSource::Zip(parts) | IterationSource::Product(parts) => {
                visit(&Value::Tuple(parts.clone()));
            }
            IterationSource::Chain(iterables, current) => {
                visit(iterables);
                visit(&Value::Cell(current.clone()));
            }
        }
    }

    /// Steps over the next item of a built-in sequence, and gives the sequence and the item's index.
    #[inline(always)]
    fn step_in_sequence(&self) -> Option<(&Value, i64)> {
        let (IterationSource::Indexed(sequence, 1), Some(position)) =
            (&self.source, self.position.get())
        else {
            return None;
        };
        (position < builtin_len(sequence)?).then(|| {
            self.position.set(Some(position + 1));
            (sequence, position)
        })
    }

    fn next(&self, vm: &mut Interpreter) -> Result<Option<Value>> {
        let Some(position) = self.position.get() else { return Ok(None) };
        match &self.source {
            IterationSource::Indexed(sequence, step) if is_sequence(sequence) || position < 0 => {
                self.advance(item_at(sequence, position), position + step)
            }
            IterationSource::Indexed(sequence, step) => {
                match vm.get_item(sequence, &position.into()) {
                    Err(end) if end.is(Type::IndexError) || end.is(Type::StopIteration) => {
                        self.advance(None, 0)
                    }
                    item => self.advance(Some(item?), position + step),
                }
            }
            IterationSource::Table(dict, len, _) | IterationSource::KeysBackwards(dict, len)
                if dict.len() != *len =>
            {
                raise!(vm, RuntimeError, "dictionary changed size during iteration")
            }
            IterationSource::KeysBackwards(dict, _) => {
                let mut position = position as usize;
                self.advance(dict.previous_key(&mut position), position as i64)
            }
            IterationSource::Table(dict, _, part) => {
                let mut position = position as usize;
                let item = dict.next_item(&mut position).map(|(key, value)| part(key, value));
                self.advance(item, position as i64)
            }
            IterationSource::Enumerate(inner) => {
                let item = vm.nested(|vm| vm.next(inner))?;
                let pair = item.map(|item| Value::Tuple([Value::Int(position), item].into()));
                self.advance(pair, position.wrapping_add(1))
            }
            IterationSource::Calls(callable, sentinel) => {
                let item = vm.call(callable, &[])?;
                self.advance((!vm.same_or_equal(&item, sentinel)?).then_some(item), 0)
            }
            IterationSource::Zip(iterators) => vm.nested(|vm| next_of_zip(vm, iterators)),
            IterationSource::Chain(iterables, current) => {
                vm.nested(|vm| next_of_chain(vm, iterables, current))
            }
            IterationSource::Product(pools) => {
                self.advance(row_of_product(pools, position), position + 1)
            }
        }
    }

    /// Gives the item and goes to the position of the next. With no item, it is exhausted.
    #[inline(always)]
    fn advance(&self, item: Option<Value>, next: i64) -> Result<Option<Value>> {
        self.position.set(item.is_some().then_some(next));
        Ok(item)
    }
}

impl Interpreter {
    pub fn iter(&mut self, value: &Value) -> Result {
        Ok(match value {
            Value::Iterator(_) | Value::Generator(_) => value.clone(),
            Value::Dict(dict) | Value::Set(dict) | Value::FrozenSet(dict) => {
                IterationSource::table(dict, |key, _| key)
            }
            _ if is_sequence(value) => IterationSource::Indexed(value.clone(), 1).iterate(0),
            _ if let Some(iterator) = self.call_special(value, SpecialMethod::Iter, &[])? => {
                iterator
            }
            _ if self.class_of(value).special(SpecialMethod::GetItem).is_some() => {
                IterationSource::Indexed(value.clone(), 1).iterate(0)
            }
            _ => raise!(
                self,
                TypeError,
                "'{}' object is not iterable",
                self.classes.type_name(value)
            ),
        })
    }

    /// `next(iterator)`, with None in place of `StopIteration`.
    pub fn next(&mut self, iterator: &Value) -> Result<Option<Value>> {
        self.tick()?;
        match iterator {
            Value::Iterator(native) if let Some((sequence, at)) = native.step_in_sequence() => {
                Ok(item_at(sequence, at))
            }
            _ => self.next_of_any(iterator),
        }
    }

    #[inline(never)]
    fn next_of_any(&mut self, iterator: &Value) -> Result<Option<Value>> {
        let item = match iterator {
            Value::Iterator(iterator) => iterator.next(self),
            Value::Generator(generator) => generator.resume(self, None),
            _ => match self.call_special(iterator, SpecialMethod::Next, &[]) {
                Ok(None) => raise!(
                    self,
                    TypeError,
                    "'{}' object is not an iterator",
                    self.classes.type_name(iterator)
                ),
                item => item,
            },
        };
        item.or_else(|error| if error.is(Type::StopIteration) { Ok(None) } else { Err(error) })
    }

    /// Visits the remaining items of an iterator.
    #[inline]
    pub(crate) fn for_each(
        &mut self,
        iterator: &Value,
        mut visit: impl FnMut(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        loop {
            match &self.next(iterator) {
                Ok(Some(item)) => visit(self, item)?,
                Ok(None) => return Ok(()),
                Err(exception) => return Err(exception.clone()),
            }
        }
    }

    /// `list(iterable)`
    pub fn collect(&mut self, iterable: &Value) -> Result<Vec<Value>> {
        match iterable {
            Value::Tuple(items) => return Ok(items.to_vec()),
            Value::List(list) => return Ok(list.to_vec()),
            Value::Range(range) => {
                self.budget.reserve::<Value>(range.len as u64)?;
                return Ok((0..range.len).map(|index| Value::Int(range.at(index))).collect());
            }
            _ => {}
        }
        let (iterator, mut items) = (self.iter(iterable)?, Vec::new());
        self.for_each(&iterator, |vm, item| vm.budget.append(&mut items, item))?;
        Ok(items)
    }

    /// The items of `iterable`, for an assignment to `count` targets.
    pub(crate) fn unpack(&mut self, iterable: &Value, count: usize) -> Result<Tuple> {
        if let Value::Tuple(items) = iterable
            && items.len() == count
        {
            return Ok(items.clone());
        }
        let (iterator, mut items) = (self.iter(iterable)?, Vec::with_capacity(count));
        while let Some(item) = self.next(&iterator)? {
            if items.len() == count {
                raise!(self, ValueError, "too many values to unpack (expected {count})");
            }
            items.push(item);
        }
        if items.len() < count {
            raise!(self, ValueError, "need {count} values to unpack, got {}", items.len());
        }
        Ok(items.into_iter().collect())
    }
}

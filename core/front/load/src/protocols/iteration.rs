//! The iterator protocol, and the iterators of built-in values.

use std::cell::Cell;
use std::rc::Rc;

use super::items::{is_sequence, item_at};
use crate::{Dict, Interpreter, ObjectId, Result, SpecialMethod, Type, Value};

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

    pub fn table(dict: &Rc<Dict>, part: fn(Value, Value) -> Value) -> Value {
        IterationSource::Table(dict.clone(), dict.len(), part).iterate(0)
    }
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
        }
    }

    fn next(&self, vm: &mut Interpreter) -> Result<Option<Value>> {
        let Some(position) = self.position.get() else { return Ok(None) };
        let (item, next) = match &self.source {
            IterationSource::Indexed(sequence, step) if is_sequence(sequence) || position < 0 => {
                (item_at(sequence, position), position + step)
            }
            IterationSource::Indexed(sequence, step) => match vm
                .get_item(sequence, &Value::Int(position))
            {
                Err(end) if end.is(Type::IndexError) || end.is(Type::StopIteration) => (None, 0),
                item => (Some(item?), position + step),
            },
            IterationSource::Table(dict, len, _) | IterationSource::KeysBackwards(dict, len)
                if dict.len() != *len =>
            {
                raise!(vm, RuntimeError, "dictionary changed size during iteration")
            }
            IterationSource::KeysBackwards(dict, _) => {
                let mut position = position as usize;
                (dict.previous_key(&mut position), position as i64)
            }
            IterationSource::Table(dict, _, part) => {
                let mut position = position as usize;
                (
                    dict.next_item(&mut position).map(|(key, value)| part(key, value)),
                    position as i64,
                )
            }
            IterationSource::Enumerate(inner) => {
                let item = vm.nested(|vm| vm.next(inner))?;
                (
                    item.map(|item| Value::tuple([Value::Int(position), item])),
                    position.wrapping_add(1),
                )
            }
            IterationSource::Calls(callable, sentinel) => {
                let item = vm.call(callable, &[])?;
                ((!vm.same_or_equal(&item, sentinel)?).then_some(item), 0)
            }
        };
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
        let item = match iterator {
            Value::Iterator(iterator) => iterator.next(self),
            Value::Generator(generator) => generator.resume(self, Ok(Value::None)),
            _ => match self.bound_special(iterator, SpecialMethod::Next)? {
                Some(next) => self.call(&next, &[]).map(Some),
                None => raise!(
                    self,
                    TypeError,
                    "'{}' object is not an iterator",
                    self.classes.type_name(iterator)
                ),
            },
        };
        item.or_else(|error| if error.is(Type::StopIteration) { Ok(None) } else { Err(error) })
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
        while let Some(item) = self.next(&iterator)? {
            self.budget.push(&mut items, item)?;
        }
        Ok(items)
    }

    /// The items of `iterable`, for an assignment to `count` targets.
    pub(crate) fn unpack(&mut self, iterable: &Value, count: usize) -> Result<Vec<Value>> {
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
        Ok(items)
    }
}

//! Length, membership, indexing and slicing.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::search::find;
use crate::{Dict, Interpreter, Range, Result, SpecialMethod, Type, Value};

#[inline]
pub(crate) fn builtin_len(value: &Value) -> Option<i64> {
    Some(match value {
        Value::Str(text) => text.len(),
        Value::Unicode(text) => text.len(),
        Value::ByteArray(array) => array.bytes.borrow().len(),
        Value::Tuple(items) => items.len(),
        Value::List(list) => list.items.borrow().len(),
        Value::Dict(dict) | Value::Set(dict) | Value::FrozenSet(dict) => dict.len(),
        Value::Range(range) => return Some(range.len),
        _ => return None,
    } as i64)
}

pub(crate) fn is_sequence(value: &Value) -> bool {
    use Value::*;
    matches!(value, Str(_) | Unicode(_) | ByteArray(_) | Tuple(_) | List(_) | Range(_))
}

/// An item of a built-in sequence. None if the index is negative or past the end.
pub(crate) fn item_at(sequence: &Value, index: i64) -> Option<Value> {
    let at = usize::try_from(index).unwrap_or(usize::MAX);
    match sequence {
        Value::Tuple(items) => items.get(at)?.clone_as(Some),
        Value::List(list) => list.items.borrow().get(at)?.clone_as(Some),
        Value::Range(range) => (0..range.len).contains(&index).then(|| Value::Int(range.at(index))),
        Value::Str(text) => Some(Value::character(*text.get(at)?)),
        Value::Unicode(text) => Some(Value::Unicode([*text.get(at)?].into())),
        Value::ByteArray(array) => Some(Value::Int((*array.bytes.borrow().get(at)?).into())),
        _ => None,
    }
}

/// An index that is an int and counts from the start.
#[inline]
fn plain_position(index: &Value) -> Option<usize> {
    if let Value::Int(index) = index { usize::try_from(*index).ok() } else { None }
}

impl Range {
    /// `step` must not be zero.
    pub(crate) fn between(start: i64, stop: i64, step: i64) -> Range {
        let distance = if (stop > start) == (step > 0) { stop.abs_diff(start) } else { 0 };
        let len = distance.div_ceil(step.unsigned_abs()).try_into().unwrap_or(i64::MAX);
        Range { start, step, len }
    }

    fn positions(self) -> impl Iterator<Item = usize> {
        (0..self.len).map(move |index| self.at(index) as usize)
    }

    fn pick<T: Clone>(self, items: &[T]) -> Cow<'_, [T]> {
        match self.step {
            1 => items[self.start as usize..][..self.len as usize].into(),
            _ => self.positions().map(|position| items[position].clone()).collect(),
        }
    }
}

/// The parts of a slice as numbers, so that no Python code runs once a length has been read.
#[derive(Clone, Copy)]
pub(crate) struct SliceBounds {
    start: Option<i64>,
    stop: Option<i64>,
    step: i64,
}

impl SliceBounds {
    /// `slice.indices(len)`
    pub fn indices(self, len: i64) -> [i64; 3] {
        let (low, high) = if self.step > 0 { (0, len) } else { (-1, len - 1) };
        let place = |index: i64| (if index < 0 { index + len } else { index }).clamp(low, high);
        let (first, last) = if self.step > 0 { (low, high) } else { (high, low) };
        [self.start.map_or(first, place), self.stop.map_or(last, place), self.step]
    }

    fn within(self, len: usize) -> Range {
        let [start, stop, step] = self.indices(len as i64);
        Range::between(start, stop, step)
    }

    fn pick<T: Clone>(self, items: &[T]) -> Cow<'_, [T]> {
        self.within(items.len()).pick(items)
    }
}

impl Interpreter {
    pub fn len(&mut self, value: &Value) -> Result<usize> {
        let len = match builtin_len(value) {
            Some(len) => len,
            None => match self.call_special(value, SpecialMethod::Len, &[])? {
                Some(len) => self.int(&len)?,
                None => raise!(
                    self,
                    TypeError,
                    "object of type '{}' has no len()",
                    self.classes.type_name(value)
                ),
            },
        };
        usize::try_from(len)
            .map_err(|_| self.classes.error(Type::ValueError, "the length is out of range"))
    }

    pub fn contains(&mut self, container: &Value, item: &Value) -> Result<bool> {
        match (container, item.plain()) {
            (Value::Str(text), Value::Str(part)) => Ok(find(text, part).is_some()),
            (Value::Dict(dict) | Value::Set(dict) | Value::FrozenSet(dict), _) => {
                dict.contains(self, item)
            }
            (Value::Unicode(_), _) | (Value::Str(_), Value::Unicode(_)) => {
                Ok(find(&self.text::<u32>(container)?, &self.text(item)?).is_some())
            }
            (Value::Str(_), _) | (Value::ByteArray(_), Value::Str(_) | Value::ByteArray(_)) => {
                let part = self.text::<u8>(item)?;
                self.read_text(container, |text| find(text, &part).is_some())
            }
            _ => {
                if container.is_overloadable()
                    && let Some(answer) = self.call_special(
                        container,
                        SpecialMethod::Contains,
                        std::slice::from_ref(item),
                    )?
                {
                    return self.truth(&answer);
                }
                let iterator = self.iter(container)?;
                while let Some(candidate) = self.next(&iterator)? {
                    if self.same_or_equal(&candidate, item)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    pub(crate) fn bounds(&mut self, parts: &[Value; 3]) -> Result<SliceBounds> {
        let mut part = |part: &Value| (!part.is_none()).then(|| self.clamped_int(part)).transpose();
        let (start, stop, step) =
            (part(&parts[0])?, part(&parts[1])?, part(&parts[2])?.unwrap_or(1));
        if step == 0 {
            raise!(self, ValueError, "slice step cannot be zero");
        }
        Ok(SliceBounds { start, stop, step })
    }

    fn position_in(&mut self, sequence: &Value, index: &Value) -> Result<i64> {
        if index.as_int().is_none() && self.as_index(index)?.is_none() {
            let (sequence, index) =
                (self.classes.type_name(sequence), self.classes.type_name(index));
            raise!(self, TypeError, "{sequence} indices must be integers, not {index}");
        }
        let (index, len) = (self.clamped_int(index)?, builtin_len(sequence).unwrap_or(0));
        let position = if index < 0 { index + len } else { index };
        if !(0..len).contains(&position) {
            let name = if let Value::Str(_) = sequence {
                "string"
            } else {
                self.classes.type_name(sequence)
            };
            raise!(self, IndexError, "{name} index out of range");
        }
        Ok(position)
    }

    /// The index may be a `Value::Slice`.
    pub fn get_item(&mut self, value: &Value, index: &Value) -> Result {
        match (value, plain_position(index)) {
            (Value::List(list), Some(at)) if let Some(item) = list.items.borrow().get(at) => {
                item.clone_as(Ok)
            }
            (Value::Tuple(items), Some(at)) if at < items.len() => items[at].clone_as(Ok),
            (Value::Dict(dict), _) => match dict.read(self, index)? {
                Some(item) => item.clone_as(Ok),
                None => Err(self.classes.key_error(index)),
            },
            _ => self.any_item(value, index),
        }
    }

    #[inline(never)]
    fn any_item(&mut self, value: &Value, index: &Value) -> Result {
        Ok(match (value, index) {
            (_, Value::Int(index)) if let Some(item) = item_at(value, *index) => item,
            (Value::Str(text), Value::Slice(parts)) => Value::str(self.bounds(parts)?.pick(text)),
            (Value::Unicode(text), Value::Slice(parts)) => {
                Value::Unicode(self.bounds(parts)?.pick(text).into())
            }
            (Value::ByteArray(array), Value::Slice(parts)) => {
                Value::bytearray(self.bounds(parts)?.pick(&array.bytes.borrow()).into_owned())
            }
            (Value::Tuple(items), Value::Slice(parts)) => {
                Value::tuple(self.bounds(parts)?.pick(items).iter().cloned())
            }
            (Value::List(list), Value::Slice(parts)) => {
                Value::list(self.bounds(parts)?.pick(&list.items.borrow()).into_owned())
            }
            (Value::Instance(instance), _)
                if let Some(base) = instance.base_for(SpecialMethod::GetItem)
                    && let Some(item) = self.present_item(base, index)? =>
            {
                item
            }
            _ if is_sequence(value) => {
                item_at(value, self.position_in(value, index)?).unwrap_or_default()
            }
            _ => match self.overloaded_item(
                value,
                [SpecialMethod::GetSlice, SpecialMethod::GetItem],
                index,
                None,
            )? {
                Some(item) => item,
                None => raise!(
                    self,
                    TypeError,
                    "'{}' object is not subscriptable",
                    self.classes.type_name(value)
                ),
            },
        })
    }

    /// An item that a built-in container has, if the index is of the commonest kind.
    fn present_item(&mut self, container: &Value, index: &Value) -> Result<Option<Value>> {
        match (container, index) {
            (Value::Dict(dict), Value::Int(_) | Value::Str(_)) => dict.get(self, index),
            (_, Value::Int(index)) => Ok(item_at(container, *index)),
            _ => Ok(None),
        }
    }

    fn overloaded_item(
        &mut self,
        value: &Value,
        [slice_method, item_method]: [SpecialMethod; 2],
        index: &Value,
        new: Option<&Value>,
    ) -> Result<Option<Value>> {
        if let Value::Slice(parts) = index
            && parts[2].is_none()
            && self.class_of(value).special(slice_method).is_some()
        {
            let (bounds, mut args) = (self.bounds(parts)?, Vec::new());
            for bound in [bounds.start.unwrap_or(0), bounds.stop.unwrap_or(i64::MAX)] {
                let offset = if bound < 0 { self.len(value)? as i64 } else { 0 };
                args.push(Value::Int(bound + offset));
            }
            args.extend(new.cloned());
            return self.call_special(value, slice_method, &args);
        }
        match new {
            Some(new) => self.call_special(value, item_method, &[index.clone(), new.clone()]),
            None => self.call_special(value, item_method, std::slice::from_ref(index)),
        }
    }

    pub fn set_item(&mut self, value: &Value, index: &Value, new: Value) -> Result<()> {
        self.change_item(value, index, Some(&new))
    }

    /// Sets an item or a slice, or with None deletes it.
    pub(crate) fn change_item(
        &mut self,
        value: &Value,
        index: &Value,
        new: Option<&Value>,
    ) -> Result<()> {
        match (value, index, new) {
            (Value::List(list), _, Some(new))
                if let Some(at) = plain_position(index)
                    && let Some(item) = list.items.borrow_mut().get_mut(at) =>
            {
                item.clone_from(new);
                Ok(())
            }
            (Value::Dict(dict), _, Some(new)) => dict.insert(self, index, new),
            (Value::Dict(dict), _, None) => {
                dict.remove(self, index)?.map(drop).ok_or_else(|| self.classes.key_error(index))
            }
            (Value::List(list), Value::Slice(parts), new) => {
                let new = new.map(|new| self.collect(new)).transpose()?;
                self.change_slice(&list.items, parts, new)
            }
            (Value::ByteArray(array), Value::Slice(parts), new) => {
                let new = new.map(|new| self.collect_bytes(new)).transpose()?;
                self.change_slice(&array.bytes, parts, new)
            }
            (Value::List(list), _, new) => self.change_one(value, &list.items, index, new.cloned()),
            (Value::ByteArray(array), _, new) => {
                let new = new.map(|new| self.byte(new)).transpose()?;
                self.change_one(value, &array.bytes, index, new)
            }
            (Value::Instance(instance), _, Some(new))
                if !matches!(index, Value::Slice(_))
                    && let Some(base) = instance.base_for(SpecialMethod::SetItem) =>
            {
                self.change_item(base, index, Some(new))
            }
            (_, _, new) => {
                let (methods, action) = match new {
                    Some(_) => ([SpecialMethod::SetSlice, SpecialMethod::SetItem], "assignment"),
                    None => ([SpecialMethod::DelSlice, SpecialMethod::DelItem], "deletion"),
                };
                if self.overloaded_item(value, methods, index, new)?.is_none() {
                    let found = self.classes.type_name(value);
                    raise!(self, TypeError, "'{found}' object does not support item {action}");
                }
                Ok(())
            }
        }
    }

    fn change_one<T>(
        &mut self,
        sequence: &Value,
        items: &RefCell<Vec<T>>,
        index: &Value,
        new: Option<T>,
    ) -> Result<()> {
        let position = self.position_in(sequence, index)? as usize;
        match new {
            Some(new) => items.borrow_mut()[position] = new,
            None => drop(items.borrow_mut().remove(position)),
        }
        Ok(())
    }

    fn change_slice<T>(
        &mut self,
        items: &RefCell<Vec<T>>,
        parts: &[Value; 3],
        new: Option<Vec<T>>,
    ) -> Result<()> {
        let bounds = self.bounds(parts)?;
        let mut items = items.borrow_mut();
        let range = bounds.within(items.len());
        match new {
            _ if range.step == 1 => {
                let (start, new) = (range.start as usize, new.unwrap_or_default());
                self.budget.reserve::<T>((items.len() + new.len()) as u64)?;
                items.splice(start..start + range.len as usize, new);
            }
            Some(new) if new.len() as i64 != range.len => {
                let (given, size) = (new.len(), range.len);
                raise!(
                    self,
                    ValueError,
                    "attempt to assign {given} items to an extended slice of {size}"
                )
            }
            Some(new) => {
                range.positions().zip(new).for_each(|(position, item)| items[position] = item)
            }
            None => {
                let mut kept = vec![true; items.len()];
                range.positions().for_each(|position| kept[position] = false);
                let mut kept = kept.into_iter();
                items.retain(|_| kept.next() == Some(true));
            }
        }
        Ok(())
    }

    /// Converts an int or a one-character string to an item of a bytearray.
    pub(crate) fn byte(&mut self, value: &Value) -> Result<u8> {
        if let Some(&[byte]) = value.as_bytes() {
            return Ok(byte);
        }
        let byte = u8::try_from(self.clamped_int(value)?);
        byte.map_err(|_| self.classes.error(Type::ValueError, "byte must be in range(0, 256)"))
    }

    pub(crate) fn collect_bytes(&mut self, iterable: &Value) -> Result<Vec<u8>> {
        match iterable.as_bytes() {
            Some(bytes) => Ok(bytes.to_vec()),
            None => self.collect(iterable)?.iter().map(|item| self.byte(item)).collect(),
        }
    }

    /// The items of a dict or of anything else that has `keys`.
    pub(crate) fn mapping_items(&mut self, mapping: &Value) -> Result<Option<Vec<(Value, Value)>>> {
        if let Value::Dict(dict) = mapping.plain() {
            return Ok(Some(dict.items()));
        }
        let Some(keys) = self.find_attr(mapping, "keys")? else { return Ok(None) };
        let keys = self.call(&keys, &[])?;
        let keys = self.collect(&keys)?.into_iter();
        keys.map(|key| self.get_item(mapping, &key).map(|value| Some((key, value)))).collect()
    }

    /// The table of a set, or else of a new set with the items of `iterable`.
    pub(crate) fn as_members(&mut self, iterable: &Value) -> Result<Rc<Dict>> {
        match iterable {
            Value::Set(members) | Value::FrozenSet(members) => Ok(members.clone()),
            _ => self.members(iterable),
        }
    }

    /// A new set's table, with the items of `iterable` as its keys.
    pub(crate) fn members(&mut self, iterable: &Value) -> Result<Rc<Dict>> {
        let members = Dict::new();
        self.add_members(&members, iterable).map(|()| members)
    }

    pub(crate) fn add_members(&mut self, members: &Dict, iterable: &Value) -> Result<()> {
        self.collect(iterable)?.iter().try_for_each(|it| members.insert(self, it, &Value::None))
    }
}

//! Dicts, sets and namespaces, which keep their keys in the order of insertion.
//!
//! Hashing and comparing keys can run Python code, which can change the table, so no borrow is held
//! across either.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use kindling_syntax::Name;

use super::cycles::{if_readable, tracked};
use super::object::release;
use super::table::{DictEntry, OrderedTable};
use crate::{Interpreter, ObjectId, Result, Value};

pub struct Dict {
    pub id: ObjectId,
    table: RefCell<OrderedTable>,
    is_of_class: Cell<bool>,
}

thread_local! {
    static CLASS_CHANGES: Cell<u64> = const { Cell::new(1) };
    /// The position at which each name was last found. The instances of a class mostly agree on it.
    static GUESSES: [Cell<u16>; GUESS_COUNT] = const { [const { Cell::new(0) }; GUESS_COUNT] };
}

const GUESS_COUNT: usize = 2048;

#[inline(always)]
fn guess_for(name: Name) -> usize {
    name.python_hash() as usize % GUESS_COUNT
}

/// A number that grows whenever the attributes of any class change.
#[inline]
pub(super) fn class_changes() -> u64 {
    CLASS_CHANGES.get()
}

/// Whether the key is the name's own text, as it is if the name has stored it.
#[inline(always)]
fn is_text_of(key: &Value, name: Name) -> bool {
    matches!(key, Value::Str(key) if std::ptr::addr_eq(&**key, name.as_bytes()))
}

impl OrderedTable {
    #[inline]
    fn find_name(&self, name: Name) -> Option<(usize, &DictEntry)> {
        let guess = GUESSES.with(|guesses| guesses[guess_for(name)].get().into());
        match self.get(guess) {
            Some(entry) if is_text_of(&entry.key, name) => Some((guess, entry)),
            _ if !self.may_have(name.python_hash()) => None,
            _ => self.search_name(name),
        }
    }

    #[inline(never)]
    fn search_name(&self, name: Name) -> Option<(usize, &DictEntry)> {
        let found =
            self.find(name.python_hash(), |key| is_text_of(key, name) || spells(key, &name))?;
        GUESSES.with(|guesses| guesses[guess_for(name)].set(found.0 as u16));
        Some(found)
    }
}

#[inline(never)]
fn spells(key: &Value, name: &str) -> bool {
    match key.plain() {
        Value::Str(key) => **key == *name.as_bytes(),
        Value::Unicode(key) => key.iter().copied().eq(name.bytes().map(u32::from)),
        _ => false,
    }
}

impl Dict {
    pub fn new() -> Rc<Dict> {
        Dict::of(OrderedTable::default())
    }

    pub fn copy(&self) -> Rc<Dict> {
        Dict::of(self.table.borrow().clone())
    }

    fn of(table: OrderedTable) -> Rc<Dict> {
        let (id, is_of_class) = (ObjectId::next(), Cell::new(false));
        tracked(Rc::new(Dict { id, table: table.into(), is_of_class }))
    }

    /// From now on, its changes count for [`class_changes`].
    pub(crate) fn belong_to_class(&self) {
        self.is_of_class.set(true);
    }

    fn writable(&self) -> RefMut<'_, OrderedTable> {
        if self.is_of_class.get() {
            CLASS_CHANGES.set(CLASS_CHANGES.get() + 1);
        }
        self.table.borrow_mut()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn collect<T>(&self, part: impl FnMut(&DictEntry) -> T) -> Vec<T> {
        let mut parts = Vec::with_capacity(self.len());
        parts.extend(self.table.borrow().iter().map(part));
        parts
    }

    pub fn keys(&self) -> Vec<Value> {
        self.collect(|entry| entry.key.clone())
    }

    pub fn values(&self) -> Vec<Value> {
        self.collect(|entry| entry.value.clone())
    }

    pub fn items(&self) -> Vec<(Value, Value)> {
        self.collect(|entry| (entry.key.clone(), entry.value.clone()))
    }

    /// The items whose keys are strings: the attributes, if this is a namespace.
    pub fn named_items(&self) -> Vec<(Name, Value)> {
        let name = |key: &Value| match key.plain() {
            Value::Str(key) => Some(Name::from_bytes(key)),
            Value::Unicode(key) => {
                Some(Name::new(&key.iter().filter_map(|&c| char::from_u32(c)).collect::<String>()))
            }
            _ => None,
        };
        self.items().into_iter().filter_map(|(key, value)| Some((name(&key)?, value))).collect()
    }

    pub fn get_name(&self, name: impl Into<Name>) -> Option<Value> {
        self.read_name(name.into())?.clone_as(Some)
    }

    /// Where the name stands, for [`Dict::value_at`]. That holds until the dict changes.
    pub(super) fn position_of(&self, name: Name) -> Option<usize> {
        self.table.borrow().find_name(name).map(|(position, _)| position)
    }

    #[inline]
    pub(super) fn value_at(&self, position: usize) -> Option<Ref<'_, Value>> {
        Ref::filter_map(self.table.borrow(), |table| Some(&table.get(position)?.value)).ok()
    }

    /// As [`Dict::get_name`], with no copy. No Python code may run while the result is held.
    #[inline]
    pub(crate) fn read_name(&self, name: Name) -> Option<Ref<'_, Value>> {
        Ref::filter_map(self.table.borrow(), |table| Some(&table.find_name(name)?.1.value)).ok()
    }

    pub fn set_name(&self, name: impl Into<Name>, value: Value) {
        self.store_named(name.into(), &value);
    }

    pub(crate) fn store_named(&self, name: Name, value: &Value) {
        let mut table = self.writable();
        let position = table.find_name(name).map(|(position, _)| position);
        if !position.is_some_and(|position| table.replace(position, value)) {
            table.push(name.python_hash(), &Value::Str(name.shared_bytes()), value);
        }
    }

    pub fn remove_name(&self, name: impl Into<Name>) -> Option<Value> {
        let mut table = self.writable();
        let (position, _) = table.find_name(name.into())?;
        table.take(position).map(|entry| entry.value)
    }

    fn find(&self, vm: &mut Interpreter, key: &Value) -> Result<(i64, Option<usize>)> {
        let (hash, mut step) = (vm.hash(key)?, 0);
        loop {
            let table = self.table.borrow();
            let Some((position, entry)) = table.probe(hash, &mut step) else {
                return Ok((hash, None));
            };
            if entry.key.is(key) {
                return Ok((hash, Some(position)));
            }
            let candidate = entry.key.clone();
            drop(table);
            if vm.same_or_equal(&candidate, key)? {
                return Ok((hash, Some(position)));
            }
        }
    }

    pub fn get(&self, vm: &mut Interpreter, key: &Value) -> Result<Option<Value>> {
        Ok(self.read(vm, key)?.map(|value| value.clone()))
    }

    /// As [`Dict::get`], with no copy. No Python code may run while the result is held.
    #[inline]
    pub(crate) fn read(&self, vm: &mut Interpreter, key: &Value) -> Result<Option<Ref<'_, Value>>> {
        Ok(self.find(vm, key)?.1.and_then(|position| self.value_at(position)))
    }

    pub fn contains(&self, vm: &mut Interpreter, key: &Value) -> Result<bool> {
        Ok(self.find(vm, key)?.1.is_some())
    }

    pub fn set(&self, vm: &mut Interpreter, key: Value, value: Value) -> Result<()> {
        self.insert(vm, &key, &value)
    }

    pub(crate) fn insert(&self, vm: &mut Interpreter, key: &Value, value: &Value) -> Result<()> {
        match self.find(vm, key)? {
            // Comparing keys can run Python code, which may have removed the entry.
            (_, Some(position)) if self.writable().replace(position, value) => {}
            (hash, _) => {
                if self.len().is_power_of_two() {
                    vm.budget.reserve::<DictEntry>(self.len() as u64 * 2)?;
                }
                self.writable().push(hash, key, value);
            }
        }
        Ok(())
    }

    pub fn remove(&self, vm: &mut Interpreter, key: &Value) -> Result<Option<Value>> {
        let (_, position) = self.find(vm, key)?;
        Ok(position.and_then(|at| self.writable().take(at)).map(|entry| entry.value))
    }

    pub fn pop_last(&self) -> Option<(Value, Value)> {
        let mut table = self.writable();
        let last = table.end().checked_sub(1)?;
        table.take(last).map(|entry| (entry.key, entry.value))
    }

    pub fn clear(&self) {
        let table = std::mem::take(&mut *self.writable());
        if table.len() > 0 {
            release(table);
        }
    }

    /// The first item at or after `position`, which is moved past it.
    pub fn next_item(&self, position: &mut usize) -> Option<(Value, Value)> {
        self.table.borrow().next(position).map(|entry| (entry.key.clone(), entry.value.clone()))
    }

    /// The last key before `position`, which is moved to it.
    pub(crate) fn previous_key(&self, position: &mut usize) -> Option<Value> {
        self.table.borrow().previous(position).map(|entry| entry.key.clone())
    }

    pub(super) fn visit_children(&self, visit: &mut dyn FnMut(&Value)) {
        if_readable(&self.table, |table| {
            table.iter().flat_map(|entry| [&entry.key, &entry.value]).for_each(visit);
        });
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        self.clear();
    }
}

//! A table whose entries can be removed, and whose ids don't come back until 32 bits have run out.
//! So a log names each trace once, and an id that has outlived its entry finds nothing.

use std::hash::Hash;
use std::ops::{Index, IndexMut};

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

/// Where ids start again. No module has the number 0, which is the program's.
const FIRST_REUSED: u32 = 1;

pub struct Arena<K, V> {
    live: FxHashMap<K, V>,
    /// The removed entries, if a profile is to tell of them in the end.
    history: Option<FxHashMap<K, V>>,
    next: u32,
}

impl<K, V> Default for Arena<K, V> {
    fn default() -> Self {
        Arena { live: FxHashMap::default(), history: None, next: 0 }
    }
}

impl<K: EntityRef + Hash + Ord, V> Arena<K, V> {
    pub fn starting_at(next: u32) -> Self {
        Arena { next, ..Arena::default() }
    }

    /// Lets indexing and [`Arena::all`] find the entries that are removed from now on.
    pub fn keep_history(&mut self) {
        self.history = Some(FxHashMap::default());
    }

    /// The ids that the next entries will get.
    pub fn next_keys(&self) -> impl Iterator<Item = K> {
        let numbers = (self.next..u32::MAX).chain(FIRST_REUSED..self.next);
        numbers.map(|number| K::new(number as usize)).filter(|key| !self.live.contains_key(key))
    }

    pub fn next_key(&self) -> K {
        self.next_keys().next().expect("memory ends before the ids do")
    }

    pub fn push(&mut self, value: V) -> K {
        let key = self.next_key();
        self.next = key.index() as u32 + 1;
        self.live.insert(key, value);
        key
    }

    pub fn remove(&mut self, key: K) {
        if let (Some(value), Some(history)) = (self.live.remove(&key), &mut self.history) {
            history.insert(key, value);
        }
    }

    pub fn contains(&self, key: K) -> bool {
        self.live.contains_key(&key)
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.live.get(&key)
    }

    pub fn len(&self) -> usize {
        self.live.len()
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.live.iter().map(|(&key, value)| (key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, &mut V)> {
        self.live.iter_mut().map(|(&key, value)| (key, value))
    }

    /// The entries and the history, by id.
    pub fn all(&self) -> Vec<(K, &V)> {
        let past = self.history.iter().flatten().map(|(&key, value)| (key, value));
        let mut all: Vec<_> = self.iter().chain(past).collect();
        crate::sorting::sort_by_number(&mut all, |entry| entry.0.index() as u64);
        all
    }
}

impl<K: Hash + Eq, V> Index<K> for Arena<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        let past = || self.history.as_ref()?.get(&key);
        self.live.get(&key).or_else(past).expect("what an id names lives as long as its holder")
    }
}

impl<K: Hash + Eq, V> IndexMut<K> for Arena<K, V> {
    fn index_mut(&mut self, key: K) -> &mut V {
        self.live.get_mut(&key).expect("what an id names lives as long as its holder")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::ExitId;

    #[test]
    fn ids_start_again_past_those_in_use() {
        let mut arena = Arena::<ExitId, ()>::default();
        let early = [(); 3].map(|()| arena.push(()));
        arena.remove(early[2]);
        arena.next = u32::MAX - 1;
        assert_eq!([(); 3].map(|()| arena.push(()).as_u32()), [u32::MAX - 1, 2, 3]);
    }
}

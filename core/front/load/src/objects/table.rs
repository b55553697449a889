//! The storage of a [`Dict`](crate::Dict): entries in the order of insertion, and an index into them.
//!
//! A removal leaves a hole in the entries. Adjacent holes form a run whose two ends point at each
//! other, so iteration crosses a run in one step, and a dict that serves as a queue stays linear.

use smallvec::{SmallVec, smallvec};

use crate::Value;

#[derive(Clone)]
pub(super) struct DictEntry {
    pub hash: i64,
    pub key: Value,
    pub value: Value,
}

#[derive(Clone)]
enum EntrySlot {
    Live(DictEntry),
    /// At either end of a run of holes, `far` is the position of the other end. Inside a run it is
    /// some position in the run.
    Hole {
        far: usize,
    },
}

#[derive(Clone, Default)]
pub(super) struct OrderedTable {
    /// The last one is never a hole.
    entries: Vec<EntrySlot>,
    /// Linear probing into `entries`. Its length is zero or a power of two.
    index: SmallVec<[u32; 8]>,
    live: usize,
    /// How many slots of `index` are not `FREE`.
    filled: usize,
    /// Has the [`filter_bit`] of each entry, so that most misses in a small table take no probe.
    filter: u64,
}

#[inline(always)]
fn filter_bit(hash: i64) -> u64 {
    1 << (hash & 63)
}

const FREE: u32 = u32::MAX;
/// A slot of the index whose entry has been removed. A lookup goes on past it.
const TOMBSTONE: u32 = FREE - 1;

impl OrderedTable {
    pub fn len(&self) -> usize {
        self.live
    }

    #[inline(always)]
    pub fn may_have(&self, hash: i64) -> bool {
        self.filter & filter_bit(hash) != 0
    }

    /// One past the position of the last entry.
    pub fn end(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<&DictEntry> {
        match self.entries.get(position)? {
            EntrySlot::Live(entry) => Some(entry),
            EntrySlot::Hole { .. } => None,
        }
    }

    fn get_mut(&mut self, position: usize) -> Option<&mut DictEntry> {
        match self.entries.get_mut(position)? {
            EntrySlot::Live(entry) => Some(entry),
            EntrySlot::Hole { .. } => None,
        }
    }

    /// The first entry at or after `position`, which is moved past it.
    pub fn next(&self, position: &mut usize) -> Option<&DictEntry> {
        loop {
            let slot = self.entries.get(*position)?;
            *position += 1;
            match slot {
                EntrySlot::Live(entry) => return Some(entry),
                EntrySlot::Hole { far } => *position = (far + 1).max(*position),
            }
        }
    }

    /// The last entry before `position`, which is moved to it.
    pub fn previous(&self, position: &mut usize) -> Option<&DictEntry> {
        loop {
            *position = self.end().min(*position).checked_sub(1)?;
            match &self.entries[*position] {
                EntrySlot::Live(entry) => return Some(entry),
                EntrySlot::Hole { far } => *position = *far.min(position),
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &DictEntry> {
        let mut position = 0;
        std::iter::from_fn(move || self.next(&mut position))
    }

    /// Fibonacci hashing. Only the top bits of the product depend on every bit of the hash.
    #[inline]
    fn place(index: &[u32], hash: i64, step: usize) -> usize {
        let product = (hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let start = (product >> (64 - index.len().trailing_zeros())) as usize;
        (start + step) & (index.len() - 1)
    }

    /// The next entry with this hash, from `step` places into its chain.
    #[inline(always)]
    pub fn probe(&self, hash: i64, step: &mut usize) -> Option<(usize, &DictEntry)> {
        let index = &self.index[..];
        while !index.is_empty() {
            let position = index[Self::place(index, hash, *step)];
            *step += 1;
            if position == FREE {
                break;
            }
            if let Some(entry) = self.get(position as usize)
                && entry.hash == hash
            {
                return Some((position as usize, entry));
            }
        }
        None
    }

    /// The entry with this hash whose key is wanted, which is tested with no Python code.
    #[inline]
    pub fn find(
        &self,
        hash: i64,
        is_wanted: impl Fn(&Value) -> bool,
    ) -> Option<(usize, &DictEntry)> {
        let mut step = 0;
        std::iter::from_fn(|| self.probe(hash, &mut step)).find(|(_, entry)| is_wanted(&entry.key))
    }

    /// The first slot of the hash's chain that is `wanted`, which the chain must have.
    fn slot(&mut self, hash: i64, wanted: impl Fn(u32) -> bool) -> &mut u32 {
        let mut place = Self::place(&self.index, hash, 0);
        while !wanted(self.index[place]) {
            place = (place + 1) & (self.index.len() - 1);
        }
        &mut self.index[place]
    }

    fn link(&mut self, hash: i64, position: usize) {
        let slot = self.slot(hash, |slot| slot >= TOMBSTONE);
        let former = std::mem::replace(slot, position as u32);
        self.filled += usize::from(former == FREE);
        self.filter |= filter_bit(hash);
    }

    /// Closes the holes, and sizes the index for twice the entries.
    fn rebuild(&mut self) {
        self.entries.retain(|slot| matches!(slot, EntrySlot::Live(_)));
        self.index = smallvec![FREE; (self.live * 3).next_power_of_two().max(8)];
        self.entries.shrink_to(self.index.len());
        (self.filled, self.filter) = (0, 0);
        for position in 0..self.live {
            self.link(self.get(position).map_or(0, |entry| entry.hash), position);
        }
    }

    /// Adds an entry whose key is not in the table.
    pub fn push(&mut self, hash: i64, key: &Value, value: &Value) {
        if self.index.is_empty() {
            self.index = SmallVec::from_buf([FREE; 8]);
        } else if (self.filled.max(self.end()) + 1) * 3 > self.index.len() * 2 {
            self.rebuild();
        }
        self.link(hash, self.end());
        self.live += 1;
        // Clones that are made in their place are not moved.
        self.entries.push(EntrySlot::Live(DictEntry {
            hash,
            key: Value::None,
            value: Value::None,
        }));
        if let Some(EntrySlot::Live(entry)) = self.entries.last_mut() {
            entry.key.clone_from(key);
            entry.value.clone_from(value);
        }
    }

    /// False if there is no entry at that position.
    #[inline]
    pub fn replace(&mut self, position: usize, value: &Value) -> bool {
        self.get_mut(position).map(|entry| entry.value.clone_from(value)).is_some()
    }

    pub fn take(&mut self, position: usize) -> Option<DictEntry> {
        let entry = self.get_mut(position).map(|DictEntry { hash, key, value }| DictEntry {
            hash: *hash,
            key: std::mem::take(key),
            value: std::mem::take(value),
        })?;
        *self.slot(entry.hash, |slot| slot == position as u32) = TOMBSTONE;
        self.live -= 1;
        let [first, last] = [position.wrapping_sub(1), position + 1].map(|neighbour| {
            match self.entries.get(neighbour) {
                Some(EntrySlot::Hole { far }) => *far,
                _ => position,
            }
        });
        for (hole, far) in [(position, position), (first, last), (last, first)] {
            self.entries[hole] = EntrySlot::Hole { far };
        }
        if last + 1 == self.end() {
            self.entries.truncate(first);
        }
        if self.index.len() > 16 * self.live + 64 {
            self.rebuild();
        }
        Some(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_of(hashes: impl Iterator<Item = i64>) -> OrderedTable {
        let mut table = OrderedTable::default();
        hashes.for_each(|hash| add(&mut table, hash));
        table
    }

    fn add(table: &mut OrderedTable, hash: i64) {
        table.push(hash, &Value::Int(hash), &Value::None);
    }

    fn remove(table: &mut OrderedTable, hash: i64) {
        let (position, _) = table.probe(hash, &mut 0).unwrap();
        table.take(position).unwrap();
    }

    fn probes(table: &OrderedTable, hash: i64) -> usize {
        let mut steps = 0;
        table.probe(hash, &mut steps).unwrap();
        steps
    }

    #[test]
    fn hashes_that_differ_in_any_bits_spread() {
        for shift in 0..52 {
            let hashes = (0..4000).map(|number| number << shift);
            let table = table_of(hashes.clone());
            let total: usize = hashes.map(|hash| probes(&table, hash)).sum();
            assert!(total < 16 * 4000, "{total} probes at a shift of {shift}");
        }
    }

    #[test]
    fn a_key_that_comes_and_goes_keeps_its_chain_short() {
        let mut table = table_of(0..3000);
        for fresh in 3000..5000 {
            add(&mut table, -1);
            assert!(probes(&table, -1) < 16);
            remove(&mut table, -1);
            add(&mut table, fresh);
        }
    }

    #[test]
    fn the_ends_of_a_run_of_holes_point_at_each_other() {
        let mut table = table_of(0..100);
        (10..40).chain((41..70).rev()).chain([40]).for_each(|hash| remove(&mut table, hash));
        assert!(matches!(table.entries[10], EntrySlot::Hole { far: 69 }));
        assert!(matches!(table.entries[69], EntrySlot::Hole { far: 10 }));
        assert!(table.iter().map(|entry| entry.hash).eq((0..10).chain(70..100)));
        assert_eq!(table.previous(&mut 70).unwrap().hash, 9);
    }

    #[test]
    fn a_table_shrinks_with_its_entries() {
        let mut table = table_of(0..10_000);
        (1..9999).for_each(|hash| remove(&mut table, hash));
        assert!(table.index.len() <= 128 && table.entries.capacity() <= 128);
    }
}

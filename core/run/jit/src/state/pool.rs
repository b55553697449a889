//! The guest's memory outside its heap, in which the registry keeps what compiled code reads.

use std::ops::Range;

use kindling_runtime::Stop;
use rustc_hash::FxHashMap;

use crate::guest::Records;

const CHUNK: u32 = 16 << 10;

#[derive(Default)]
pub struct RecordPool {
    /// What is left of the latest chunk.
    fresh: Range<u32>,
    /// The records that have been given back, by size. There are few sizes.
    free: FxHashMap<u32, Vec<u32>>,
    /// Whether records must stay as they are for a profile.
    pub keeps_history: bool,
}

impl RecordPool {
    /// Makes sure that so many bytes can be taken. Says whether there was memory for that.
    pub fn make_room(&mut self, records: &mut dyn Records, needed: u32) -> Result<bool, Stop> {
        if (self.fresh.len() as u32) < needed {
            let bytes = needed + CHUNK;
            let start @ 1.. = records.allocate_raw(bytes)? else { return Ok(false) };
            self.fresh = start..start + bytes;
        }
        Ok(true)
    }

    /// Gives the address of a zeroed record.
    pub fn take(&mut self, size: u32) -> u32 {
        self.free.get_mut(&size).and_then(Vec::pop).unwrap_or_else(|| {
            assert!(size <= self.fresh.len() as u32, "room is made before records are taken");
            self.fresh.start += size;
            self.fresh.start - size
        })
    }

    /// The address may be 0, for a record that was never taken.
    pub fn give_back(&mut self, records: &mut dyn Records, address: u32, size: u32) {
        if address != 0 && !self.keeps_history {
            (address..address + size).step_by(4).for_each(|word| records.set_word(word, 0));
            self.free.entry(size).or_default().push(address);
        }
    }
}

//! Shows the collector the machine's `ref`s.
//!
//! They are *parked* on the shadow stack. A frame that waits stays parked until its callee returns,
//! so a call costs the same at any depth. **The `ref` registers of a parked frame are stale.**

use cranelift_entity::EntityRef;
use kindling_runtime::Stop;

use super::{Machine, MachineFrame, Reg};
use crate::guest::Guest;

#[derive(Default)]
pub(super) struct Parking {
    /// How many frames are parked, from the outermost.
    frames: usize,
    /// Where their words end.
    end: u32,
}

impl Parking {
    /// `start` is the top of the shadow stack.
    pub fn at(start: u32) -> Parking {
        Parking { end: start, ..Parking::default() }
    }
}

impl MachineFrame<'_> {
    fn ref_registers(&self) -> impl ExactSizeIterator<Item = usize> {
        self.code.refs_at(self.activation.place).iter().map(|value| self.base + value.index())
    }
}

fn word(reg: &Reg) -> [u8; 4] {
    (reg.bits as u32).to_le_bytes()
}

impl<'a> Machine<'a> {
    /// Does something that can collect. `extra` is one more `ref` to keep.
    pub(super) fn collecting<T>(
        &mut self,
        extra: &mut u32,
        action: impl FnOnce(&mut Guest<'a>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.park(*extra)?;
        let result = action(&mut self.guest)?;
        *extra = self.take_back();
        Ok(result)
    }

    fn park(&mut self, extra: u32) -> Result<(), Stop> {
        let (Parking { frames, end }, words) = (&mut self.parking, &mut self.buffers.words);
        let mut waiting = 0;
        words.clear();
        for frame in &self.frames[*frames..] {
            waiting = words.len();
            words.extend(frame.ref_registers().map(|index| word(&self.buffers.regs[index])));
        }
        let held = self.recorder.iter().flat_map(|recorder| &recorder.virtualizables);
        words.extend(held.map(|held| word(&held.object)));
        words.push(extra.to_le_bytes());
        self.guest.place_roots(*end, words.as_flattened())?;
        (*frames, *end) = (self.frames.len() - 1, *end + 4 * waiting as u32);
        words.truncate(words.len() - waiting);
        Ok(())
    }

    /// Reads all that is not to stay parked, and gives the extra `ref`.
    fn take_back(&mut self) -> u32 {
        self.read_top_frame();
        let mut moved = self.buffers.words.iter().rev().map(|&word| u32::from_le_bytes(word));
        let extra = moved.next().expect("it was parked");
        let held = self.recorder.iter_mut().flat_map(|recorder| &mut recorder.virtualizables);
        held.rev().zip(moved).for_each(|(held, root)| held.object.bits = root.into());
        extra
    }

    /// After a frame was popped.
    pub(super) fn unpark_caller(&mut self) {
        if let Some(top) = self.frames.last().filter(|_| self.parking.frames == self.frames.len()) {
            let (count, parking) = (top.ref_registers().len(), &mut self.parking);
            (parking.frames, parking.end) = (parking.frames - 1, parking.end - 4 * count as u32);
            self.buffers.words.resize(count, [0; 4]);
            self.read_top_frame();
        }
    }

    /// Fills `words` from where the parked frames end. The top frame's come first.
    fn read_top_frame(&mut self) {
        let words = &mut self.buffers.words;
        self.guest.engine.read(self.parking.end, words.as_flattened_mut());
        for (index, &word) in self.frames[self.frames.len() - 1].ref_registers().zip(&*words) {
            self.buffers.regs[index].bits = u32::from_le_bytes(word).into();
        }
    }
}

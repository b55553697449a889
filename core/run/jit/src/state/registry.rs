//! The compiled code as a graph: traces, their pieces, the exits between those, and the keys that lead in.
//!
//! Compiled code finds its way by records in the guest's memory. **The registry alone writes them**,
//! and keeps them in step with the graph.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use kindling_jitcodes::record;
use kindling_runtime::Stop;

use super::backoff::Backoff;
use super::keys::GreenKey;
use crate::guest::Records;
use crate::trace::{End, ExitId, KeyId, Loop, Piece, PieceId, Resume, TraceId, TraceOp};

const RAW_CHUNK: u32 = 16 << 10;

/// The code that a key has.
#[derive(Clone, Default)]
pub struct KeyCode {
    /// Where the interpreter enters.
    pub entry: Option<PieceId>,
    /// Where traces jump to.
    pub target: Option<Loop>,
    /// The newest piece whose recording passed this loop header.
    passed_by: Option<PieceId>,
    /// The address of the key's cell in the guest's table, or 0.
    cell: u32,
}

/// The part of a head that `fuse` keeps.
#[derive(Default)]
pub struct Fusion {
    /// The pieces of its latest fused module, by function.
    pub plan: Vec<Vec<PieceId>>,
    /// The crossings since that plan was made.
    pub paid: u64,
    /// What the account was last set to.
    pub period: u64,
}

#[derive(Default)]
pub struct Trace {
    pub invalid: bool,
    /// The address of a word that compiled code tests, and that is 1 once the trace is invalid.
    pub flag: u32,
    pieces: Vec<PieceId>,
    /// The trace of what a loop's recording passed on its way to the loop. It is invalidated along with this one.
    lead_in: Option<TraceId>,
}

pub struct Compiled {
    pub piece: Rc<Piece>,
    pub trace: TraceId,
    /// The piece that starts the loop or function which this one is a bridge of, or else itself.
    pub head: PieceId,
    /// The exit that it was recorded from.
    pub from: Option<ExitId>,
    /// Entered by a call, so it must check the stack.
    pub is_callee: bool,
    /// The exit of the jump that the piece ends with, if it does.
    pub end_exit: Option<ExitId>,
    /// The table slot of the best module that starts with it, or 0.
    pub slot: u32,
    /// The address of its head's account: a countdown of crossings, at whose end fusing is considered.
    pub account: u32,
    pub fusion: Fusion,
    key: Option<KeyId>,
    incoming: Vec<ExitId>,
}

#[derive(Clone, Copy)]
pub enum ExitKind {
    /// The guard at this index of a piece.
    Guard(PieceId, usize),
    Jump,
    Call(KeyId),
}

pub struct Exit {
    pub kind: ExitKind,
    pub resume: Option<Rc<Resume>>,
    pub target: Option<PieceId>,
    /// Its address in the records, or 0 while no compiled code names it.
    pub record: u32,
    /// The failures since recording was last considered.
    pub failures: i64,
    pub backoff: Backoff,
}

#[derive(Default)]
pub struct Registry {
    pub keys: SecondaryMap<KeyId, KeyCode>,
    pub traces: PrimaryMap<TraceId, Trace>,
    pub pieces: PrimaryMap<PieceId, Compiled>,
    pub exits: PrimaryMap<ExitId, Exit>,
    /// What is left of the latest chunk of memory for records.
    raw: std::ops::Range<u32>,
}

impl Registry {
    /// Whether the key has no entry, and no trace through it is waiting for the engine.
    pub fn lacks_code(&self, key: KeyId) -> bool {
        let KeyCode { entry, passed_by, .. } = self.keys[key];
        entry.is_none() && passed_by.is_none_or(|piece| self.pieces[piece].slot != 0)
    }

    /// A loop header inside a new trace grew hot along with it. It must earn a trace of its own.
    pub fn cool_down(
        &mut self,
        records: &mut dyn Records,
        (id, key): (KeyId, &GreenKey),
        piece: PieceId,
    ) {
        records.set_word(key.bucket() + record::BUCKET_COUNT, 0);
        self.keys[id].passed_by = Some(piece);
    }

    /// Gives the address of a new, zeroed record.
    pub fn reserve(&mut self, records: &mut dyn Records, size: u32) -> Result<u32, Stop> {
        if (self.raw.len() as u32) < size {
            let bytes = size.max(RAW_CHUNK);
            let start = records.allocate_raw(bytes)?;
            self.raw = start..start + bytes;
        }
        self.raw.start += size;
        Ok(self.raw.start - size)
    }

    pub fn add_lead_in(
        &mut self,
        records: &mut dyn Records,
        trace: TraceId,
    ) -> Result<TraceId, Stop> {
        self.give_flag(records, trace)?;
        let lead_in = self.traces.push(Trace::default());
        self.traces[trace].lead_in = Some(lead_in);
        Ok(lead_in)
    }

    fn give_flag(&mut self, records: &mut dyn Records, trace: TraceId) -> Result<(), Stop> {
        if self.traces[trace].flag == 0 {
            self.traces[trace].flag = self.reserve(records, 4)?;
        }
        Ok(())
    }

    pub fn add_exit(&mut self, kind: ExitKind, resume: Option<Rc<Resume>>) -> ExitId {
        let backoff = Backoff::default();
        self.exits.push(Exit { kind, resume, target: None, record: 0, failures: 0, backoff })
    }

    fn give_record(&mut self, records: &mut dyn Records, exit: ExitId) -> Result<(), Stop> {
        if self.exits[exit].record == 0 {
            let address = self.reserve(records, record::EXIT_SIZE)?;
            records.set_word(address + record::EXIT_ID, exit.as_u32());
            self.exits[exit].record = address;
        }
        Ok(())
    }

    /// Takes the pieces of a trace, which may jump to each other. The first may go on from an exit.
    pub fn add_pieces(
        &mut self,
        records: &mut dyn Records,
        trace: TraceId,
        pieces: Vec<Piece>,
        from: Option<ExitId>,
    ) -> Result<Vec<PieceId>, Stop> {
        self.give_flag(records, trace)?;
        let ids = pieces.into_iter().map(|piece| self.add_piece(records, trace, piece, from));
        let ids: Vec<PieceId> = ids.collect::<Result<_, _>>()?;
        for &id in &ids {
            if let (&End::Jump(target, _), Some(exit)) =
                (&self.pieces[id].piece.end, self.pieces[id].end_exit)
            {
                self.link(records, exit, Some(target));
            }
        }
        if let Some(exit) = from {
            self.link(records, exit, Some(ids[0]));
        }
        self.traces[trace].pieces.extend(&ids);
        Ok(ids)
    }

    fn add_piece(
        &mut self,
        records: &mut dyn Records,
        trace: TraceId,
        mut piece: Piece,
        from: Option<ExitId>,
    ) -> Result<PieceId, Stop> {
        let id = self.pieces.next_key();
        for (index, op) in piece.ops.iter_mut().enumerate() {
            if let Some(resume) = &op.resume {
                op.exit = Some(self.add_exit(ExitKind::Guard(id, index), Some(resume.clone())));
            }
            let called =
                if let TraceOp::CallExit(exit, _) = op.step.kind { Some(exit) } else { None };
            op.exit.or(called).map(|exit| self.give_record(records, exit)).transpose()?;
        }
        let end_exit =
            matches!(piece.end, End::Jump(..)).then(|| self.add_exit(ExitKind::Jump, None));
        end_exit.map(|exit| self.give_record(records, exit)).transpose()?;
        let kind = from.map(|exit| self.exits[exit].kind);
        let (head, account) = match kind {
            Some(ExitKind::Guard(parent, _)) => {
                (self.pieces[parent].head, self.pieces[parent].account)
            }
            _ => {
                let account = self.reserve(records, record::ACCOUNT_SIZE)?;
                records.set_word(account + record::ACCOUNT_ID, id.as_u32());
                (id, account)
            }
        };
        Ok(self.pieces.push(Compiled {
            piece: Rc::new(piece),
            trace,
            head,
            from,
            is_callee: matches!(kind, Some(ExitKind::Call(_))),
            end_exit,
            slot: 0,
            account,
            fusion: Default::default(),
            key: None,
            incoming: Vec::new(),
        }))
    }

    fn link(&mut self, records: &mut dyn Records, exit: ExitId, target: Option<PieceId>) {
        self.exits[exit].target = target;
        let slot = target.map_or(0, |target| self.pieces[target].slot);
        records.set_word(self.exits[exit].record + record::EXIT_SLOT, slot);
        if let Some(target) = target {
            self.pieces[target].incoming.push(exit);
        }
    }

    /// Makes the interpreter enter a piece at a key.
    pub fn set_entry(
        &mut self,
        records: &mut dyn Records,
        (id, key): (KeyId, &GreenKey),
        piece: PieceId,
    ) -> Result<(), Stop> {
        if self.keys[id].cell == 0 {
            let cell = self.reserve(records, record::CELL_KEY + 8 + 8 * key.greens.len() as u32)?;
            let greens = key.greens.iter().map(|green| green.bits);
            let values = std::iter::once(key.driver.as_u32().into()).chain(greens);
            for (address, bits) in (cell + record::CELL_KEY..).step_by(8).zip(values) {
                records.set_word(address, bits as u32);
                records.set_word(address + 4, (bits >> 32) as u32);
            }
            let chain = key.bucket() + record::BUCKET_CELLS;
            let next = records.word(chain);
            records.set_word(cell + record::CELL_NEXT, next);
            records.set_word(chain, cell);
            self.keys[id].cell = cell;
        }
        (self.keys[id].entry, self.pieces[piece].key) = (Some(piece), Some(id));
        records.set_word(self.keys[id].cell + record::CELL_SLOT, self.pieces[piece].slot);
        Ok(())
    }

    /// Sends all that leads to a piece to a new module.
    pub fn set_slot(&mut self, records: &mut dyn Records, id: PieceId, slot: u32) {
        self.pieces[id].slot = slot;
        let piece = &self.pieces[id];
        for exit in piece.incoming.iter().map(|&exit| &self.exits[exit]) {
            if exit.target == Some(id) {
                records.set_word(exit.record + record::EXIT_SLOT, slot);
            }
        }
        if let Some(key) = piece.key.map(|key| &self.keys[key]).filter(|key| key.entry == Some(id))
        {
            records.set_word(key.cell + record::CELL_SLOT, slot);
        }
    }

    /// Leads nothing into these traces any more, and makes their own guards fail. Gives those that
    /// were valid until now, lead-ins included.
    pub fn invalidate(
        &mut self,
        records: &mut dyn Records,
        mut traces: Vec<TraceId>,
    ) -> Vec<TraceId> {
        traces.extend(traces.clone().into_iter().filter_map(|trace| self.traces[trace].lead_in));
        traces.retain(|&trace| !std::mem::replace(&mut self.traces[trace].invalid, true));
        for &trace in &traces {
            if self.traces[trace].flag != 0 {
                records.set_word(self.traces[trace].flag, 1);
            }
            self.traces[trace]
                .pieces
                .clone()
                .into_iter()
                .for_each(|piece| self.retire(records, piece));
        }
        traces
    }

    /// Jumps have no state to resume with, so they stay, and fail the piece's own guard.
    fn retire(&mut self, records: &mut dyn Records, id: PieceId) {
        for exit in self.pieces[id].incoming.clone() {
            if self.exits[exit].resume.is_some() && self.exits[exit].target == Some(id) {
                self.link(records, exit, None);
            }
        }
        if let Some(key) = self.pieces[id].key.map(|key| &mut self.keys[key]) {
            key.target.take_if(|target| target.preamble == id);
            if key.entry.take_if(|entry| *entry == id).is_some() {
                records.set_word(key.cell + record::CELL_SLOT, 0);
            }
        }
    }
}

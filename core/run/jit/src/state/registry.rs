//! Builds and links the [graph](super::graph) of the compiled code.
//!
//! Compiled code finds its way by records in the guest's memory. **The registry alone writes them**,
//! and keeps them in step with the graph.

use std::rc::Rc;

use kindling_jitcodes::record;
use kindling_runtime::Stop;
use rustc_hash::FxHashMap;

use super::arena::Arena;
use super::graph::{Compiled, Exit, ExitKind, KeyCode, Module, Trace};
use super::junctions::{GuestPosition, Junctions};
use super::keys::GreenKey;
use super::pool::RecordPool;
use crate::guest::Records;
use crate::trace::{
    End, ExitId, KeyId, Loop, ModuleId, Optimized, Piece, PieceId, Resume, TraceId, TraceOp,
    TraceStart,
};

pub(super) const FLAG_SIZE: u32 = 4;
/// A long trace ages the others as several short ones would, since it takes as much room.
const OPS_PER_TICK: u64 = 400;

pub struct Registry {
    pub(super) keys: FxHashMap<KeyId, KeyCode>,
    pub traces: Arena<TraceId, Trace>,
    pub pieces: Arena<PieceId, Compiled>,
    pub exits: Arena<ExitId, Exit>,
    pub modules: Arena<ModuleId, Module>,
    pub junctions: Junctions,
    pub pool: RecordPool,
    /// The slots of the guest's table whose modules have been freed.
    pub free_slots: Vec<u32>,
    /// The weight of the freed modules that the engine has not been asked to reclaim.
    pub dead_weight: u64,
    /// Goes on by about one for each new module. Code ages by it, since only new code needs room.
    pub clock: u64,
}

impl Default for Registry {
    fn default() -> Registry {
        let (keys, traces, pieces, exits, junctions, pool, free_slots) = Default::default();
        let (modules, dead_weight, clock) = (Arena::starting_at(1), 0, 0);
        Registry {
            keys,
            traces,
            pieces,
            exits,
            modules,
            junctions,
            pool,
            free_slots,
            dead_weight,
            clock,
        }
    }
}

impl Registry {
    /// Keeps what is dropped from now on readable, for a profile.
    pub fn keep_history(&mut self) {
        self.traces.keep_history();
        self.pieces.keep_history();
        self.exits.keep_history();
        self.pool.keeps_history = true;
    }

    /// The piece at which the interpreter enters a key's code.
    pub fn entry(&self, key: KeyId) -> Option<PieceId> {
        self.keys.get(&key)?.entry
    }

    /// The loop that traces jump to at a key.
    pub fn target(&self, key: KeyId) -> Option<&Loop> {
        self.keys.get(&key)?.target.as_ref()
    }

    pub fn set_target(&mut self, key: KeyId, target: Loop) {
        self.keys.entry(key).or_default().target = Some(target);
    }

    /// Whether the key has no entry, and no trace through it is waiting for the engine.
    pub fn lacks_code(&self, key: KeyId) -> bool {
        let passed_by = self.keys.get(&key).and_then(|code| self.pieces.get(code.passed_by?));
        self.entry(key).is_none() && passed_by.is_none_or(|it| it.slot != 0 || it.has_failed)
    }

    pub fn add_trace(&mut self) -> TraceId {
        self.clock += 1;
        self.traces.push(Trace { used_at: self.clock, ..Trace::default() })
    }

    /// Counts a bridge at a position of the guest program, once.
    pub fn arrive(&mut self, trace: TraceId, position: GuestPosition) {
        if self.traces[trace].holdings.positions.insert(position) {
            self.junctions.arrive(position);
        }
    }

    /// Takes a trace out of the counts of the junctions.
    pub fn withdraw(&mut self, trace: TraceId) {
        let positions = std::mem::take(&mut self.traces[trace].holdings.positions);
        positions.into_iter().for_each(|position| self.junctions.withdraw(position));
    }

    /// A loop header inside a new trace grew hot along with it. It must earn a trace of its own.
    pub fn cool_down(
        &mut self,
        records: &mut dyn Records,
        (id, key): (KeyId, &GreenKey),
        piece: PieceId,
    ) {
        records.set_word(key.bucket() + record::BUCKET_COUNT, 0);
        self.keys.entry(id).or_default().passed_by = Some(piece);
    }

    /// Gets the memory for the records of these pieces and `more` bytes, so that adding them can't
    /// fail half way. Says whether there was any.
    pub fn make_room(
        &mut self,
        records: &mut dyn Records,
        pieces: &[Piece],
        more: u32,
    ) -> Result<bool, Stop> {
        let exits = |piece: &Piece| piece.ops.iter().filter(|op| op.leaves()).count() as u32 + 1;
        let size = |piece| exits(piece) * record::EXIT_SIZE + record::ACCOUNT_SIZE;
        self.pool.make_room(records, pieces.iter().map(size).sum::<u32>() + FLAG_SIZE + more)
    }

    pub fn add_lead_in(&mut self, trace: TraceId) -> TraceId {
        self.give_flag(trace);
        let lead_in = self.add_trace();
        self.traces[lead_in].holdings.traces.push(trace);
        self.traces[trace].lead_in = Some(lead_in);
        lead_in
    }

    fn give_flag(&mut self, trace: TraceId) {
        if self.traces[trace].flag == 0 {
            self.traces[trace].flag = self.pool.take(FLAG_SIZE);
        }
    }

    /// An exit, and the guards at the same instruction whose bridges have led to it, the latest first.
    /// Each is for one more value of what that instruction promotes.
    pub fn chain(&self, exit: ExitId) -> Vec<ExitId> {
        let frames = |exit: ExitId| self.exits[exit].resume.as_ref().map(|resume| &resume.frames);
        let parent = |&exit: &ExitId| {
            let ExitKind::Guard(piece, index) = self.exits[exit].kind else { return None };
            let Compiled { piece, from, .. } = &self.pieces[piece];
            let is_merge_point = |op: &Optimized| matches!(op.step.kind, TraceOp::Location(_));
            from.filter(|&from| frames(from) == frames(exit))
                .filter(|_| !piece.ops[..index].iter().any(is_merge_point))
        };
        std::iter::successors(Some(exit), parent).collect()
    }

    /// Whether a piece has no way on, since the one that it jumps to has failed to get any code.
    pub fn is_stranded(&self, id: PieceId) -> bool {
        matches!(self.pieces[id].piece.end, End::Jump(target, _) if self.pieces[target].has_failed)
    }

    /// Drops a piece that will never have code, with its trace. Gives where that was recorded from.
    pub fn fail(&mut self, records: &mut dyn Records, id: PieceId) -> Option<TraceStart> {
        let trace = self.pieces[id].trace;
        for &piece in &self.traces[trace].pieces {
            self.pieces[piece].has_failed = true;
        }
        self.invalidate(records, vec![trace]);
        self.start_of(id)
    }

    /// Where a piece was recorded from.
    pub fn start_of(&self, id: PieceId) -> Option<TraceStart> {
        let Compiled { from, key, .. } = self.pieces[id];
        from.map(TraceStart::Exit).or(key.map(TraceStart::Key))
    }

    pub fn add_exit(&mut self, kind: ExitKind, resume: Option<Rc<Resume>>) -> ExitId {
        let (target, record, failures, backoff, is_general, counts_calls) = Default::default();
        self.exits.push(Exit {
            kind,
            resume,
            target,
            record,
            failures,
            backoff,
            is_general,
            counts_calls,
        })
    }

    fn give_record(&mut self, records: &mut dyn Records, exit: ExitId) {
        if self.exits[exit].record == 0 {
            let address = self.pool.take(record::EXIT_SIZE);
            records.set_word(address + record::EXIT_ID, exit.as_u32());
            self.exits[exit].record = address;
        }
    }

    /// Takes the pieces of a trace, which may jump to each other. The first may go on from an exit.
    pub fn add_pieces(
        &mut self,
        records: &mut dyn Records,
        trace: TraceId,
        pieces: Vec<Piece>,
        from: Option<ExitId>,
    ) -> Vec<PieceId> {
        self.give_flag(trace);
        let ops: usize = pieces.iter().map(|piece| piece.ops.len()).sum();
        self.clock += pieces.len().saturating_sub(1) as u64 + ops as u64 / OPS_PER_TICK;
        self.traces[trace].used_at = self.clock;
        let ids = pieces.into_iter().map(|piece| self.add_piece(records, trace, piece, from));
        let ids: Vec<PieceId> = ids.collect();
        for &id in &ids {
            if let (&End::Jump(target, _), Some(exit)) =
                (&self.pieces[id].piece.end, self.pieces[id].end_exit)
            {
                self.link(records, exit, Some(target));
                self.depend(trace, target);
            }
        }
        if let Some(exit) = from {
            self.link(records, exit, Some(ids[0]));
            if let ExitKind::Guard(parent, _) = self.exits[exit].kind {
                self.depend(trace, parent);
            }
        }
        self.traces[trace].pieces.extend(&ids);
        ids
    }

    /// Tells a piece's exits how much of the interpreter's work lies before each. `steps` takes the
    /// index of a recorded op, or none for the end. Other pieces may share a junction's exit.
    pub fn set_steps(
        &self,
        records: &mut dyn Records,
        id: PieceId,
        steps: impl Fn(Option<usize>) -> u32,
    ) {
        let Compiled { piece, end_exit, .. } = &self.pieces[id];
        let guards = piece.ops.iter().filter_map(|op| Some((op.exit?, Some(op.source as usize))));
        for (exit, op) in guards.chain(end_exit.map(|exit| (exit, None))) {
            let address = self.exits[exit].record + record::EXIT_STEPS;
            let shared = Some(records.word(address)).filter(|&steps| steps > 0);
            records.set_word(address, steps(op).min(shared.unwrap_or(u32::MAX)));
        }
    }

    /// Notes that a trace can't outlive a piece.
    pub fn depend(&mut self, trace: TraceId, on: PieceId) {
        let needed = self.pieces[on].trace;
        let traces = &mut self.traces[trace].holdings.traces;
        if needed != trace && !traces.contains(&needed) {
            traces.push(needed);
        }
    }

    fn add_piece(
        &mut self,
        records: &mut dyn Records,
        trace: TraceId,
        mut piece: Piece,
        from: Option<ExitId>,
    ) -> PieceId {
        let id = self.pieces.next_key();
        let mut counts_calls = false;
        for (index, op) in piece.ops.iter_mut().enumerate() {
            counts_calls |= op.step.kind == TraceOp::CountCall;
            if let Some(resume) = &op.resume {
                let exit = self.add_exit(ExitKind::Guard(id, index), Some(resume.clone()));
                self.exits[exit].counts_calls = std::mem::take(&mut counts_calls);
                op.exit = Some(exit);
            }
            let called =
                if let TraceOp::CallExit(exit, _) = op.step.kind { Some(exit) } else { None };
            op.exit.or(called).into_iter().for_each(|exit| self.give_record(records, exit));
        }
        let end_exit = match piece.end {
            End::Jump(..) => Some(self.add_exit(ExitKind::Jump, None)),
            End::Join(exit, _) => Some(exit),
            _ => None,
        };
        end_exit.into_iter().for_each(|exit| self.give_record(records, exit));
        let kind = from.map(|exit| self.exits[exit].kind);
        let (head, account) = match kind {
            Some(ExitKind::Guard(parent, _)) => {
                (self.pieces[parent].head, self.pieces[parent].account)
            }
            _ => {
                let account = self.pool.take(record::ACCOUNT_SIZE);
                records.set_word(account + record::ACCOUNT_ID, id.as_u32());
                (id, account)
            }
        };
        self.pieces.push(Compiled {
            piece: Rc::new(piece),
            trace,
            head,
            from,
            is_callee: matches!(kind, Some(ExitKind::Call(_))),
            end_exit,
            modules: [None; 2],
            slot: 0,
            arrivals: 0,
            account,
            fusion: Default::default(),
            calls: 0,
            key: None,
            incoming: Vec::new(),
            has_failed: false,
        })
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
    ) {
        let code = self.keys.entry(id).or_default();
        if code.cell == 0 {
            let cell = self.pool.take(key.cell_size());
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
            code.cell = cell;
        }
        (code.entry, self.pieces[piece].key) = (Some(piece), Some(id));
        records.set_word(code.cell + record::CELL_SLOT, self.pieces[piece].slot);
    }

    /// Makes a module the code of the piece that it starts with.
    pub fn install(&mut self, records: &mut dyn Records, id: ModuleId, slot: u32) {
        self.modules[id].slot = slot;
        let head = self.modules[id].pieces[0];
        let modules = &mut self.pieces[head].modules;
        modules[usize::from(modules[0].is_some())] = Some(id);
        self.set_slot(records, head, slot);
    }

    /// Sends all that leads to a piece to another module.
    pub(super) fn set_slot(&mut self, records: &mut dyn Records, id: PieceId, slot: u32) {
        self.pieces[id].slot = slot;
        let piece = &self.pieces[id];
        for exit in piece.incoming.iter().map(|&exit| &self.exits[exit]) {
            if exit.target == Some(id) {
                records.set_word(exit.record + record::EXIT_SLOT, slot);
            }
        }
        if let Some(key) =
            piece.key.and_then(|key| self.keys.get(&key)).filter(|key| key.entry == Some(id))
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
        traces.extend(traces.clone().into_iter().filter_map(|it| self.traces.get(it)?.lead_in));
        traces.retain(|&trace| self.traces.contains(trace));
        traces.retain(|&trace| !std::mem::replace(&mut self.traces[trace].invalid, true));
        for &trace in &traces {
            self.withdraw(trace);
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
        if let Some(key) = self.pieces[id].key.and_then(|key| self.keys.get_mut(&key)) {
            key.target.take_if(|target| target.preamble == id);
            if key.entry.take_if(|entry| *entry == id).is_some() {
                records.set_word(key.cell + record::CELL_SLOT, 0);
            }
        }
    }
}

//! Which of the registry's traces must stay, which must go, and how they are taken out.
//!
//! A trace that goes takes along all that can't run without it: its bridges, and what jumps to it.
//! It is first invalidated, so that nothing leads in. **It is freed only once no frame of it is on
//! the stack**, nor of anything that needs it.

use kindling_ir::Origin;
use kindling_jitcodes::record;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::ExitKind;
use super::keys::GreenKey;
use super::registry::{FLAG_SIZE, Registry};
use crate::guest::Records;
use crate::log::DropReason;
use crate::sorting::sort_by_number;
use crate::trace::{ExitId, KeyId, ModuleId, PieceId, TraceId};

/// What is in use at the moment of a sweep.
#[derive(Default)]
pub struct InUse {
    /// The modules that have frames on the stack, or are with the engine.
    pub modules: FxHashSet<ModuleId>,
    /// The exits that machines have started from.
    pub exits: FxHashSet<ExitId>,
    /// The traces that are being recorded. [`Registry::complete`] adds those that all of this needs.
    pub traces: FxHashSet<TraceId>,
}

pub type Doomed = FxHashMap<TraceId, DropReason>;

/// What [`Registry::remove`] leaves to others to free.
#[derive(Default)]
pub struct Remains {
    pub slots: Vec<u32>,
    pub origins: Vec<Origin>,
}

impl Registry {
    pub fn complete(&self, mut in_use: InUse) -> InUse {
        let guarded = in_use.exits.iter().filter_map(|&exit| match self.exits[exit].kind {
            ExitKind::Guard(piece, _) => Some(piece),
            _ => None,
        });
        let members = in_use.modules.iter().flat_map(|&id| &self.modules[id].pieces).copied();
        let traces = members.chain(guarded).map(|piece| self.pieces[piece].trace);
        in_use.traces = self.with_needs(traces.chain(in_use.traces.iter().copied()).collect());
        in_use
    }

    /// Adds all that these traces can't run without.
    fn with_needs(&self, mut pending: Vec<TraceId>) -> FxHashSet<TraceId> {
        let mut traces = FxHashSet::default();
        while let Some(trace) = pending.pop() {
            if traces.insert(trace) {
                pending.extend(&self.traces[trace].holdings.traces);
            }
        }
        traces
    }

    /// Finds out which traces have run since the last time, from the counts that compiled code keeps.
    pub fn note_uses(&mut self, records: &mut dyn Records, in_use: &InUse) {
        let mut entered = Vec::new();
        for (id, piece) in self.pieces.iter_mut() {
            let exits = piece.incoming.iter().map(|&exit| self.exits[exit].record);
            let cell = piece.key.and_then(|key| self.keys.get(&key)).map(|code| code.cell);
            let counters = exits.map(|exit| exit + record::EXIT_COUNT);
            let counters = counters.chain(cell.map(|cell| cell + record::CELL_COUNT));
            let arrivals = counters.fold(0, |sum: u32, at| sum.wrapping_add(records.word(at)));
            if std::mem::replace(&mut piece.arrivals, arrivals) != arrivals {
                // Within a fused module nothing is counted.
                let fused = piece.modules[1].map(|module| &self.modules[module].pieces[..]);
                entered.extend(fused.unwrap_or(&[id]));
            }
        }
        let traces = entered.into_iter().map(|piece: PieceId| self.pieces[piece].trace);
        for trace in self.with_needs(traces.chain(in_use.traces.iter().copied()).collect()) {
            self.traces[trace].used_at = self.clock;
        }
    }

    /// Adds the invalid traces, and all that can't run without one of those that are doomed.
    pub fn doom(&self, mut doomed: Doomed) -> Doomed {
        let mut users = FxHashMap::<TraceId, Vec<TraceId>>::default();
        for (id, trace) in self.traces.iter() {
            trace.holdings.traces.iter().for_each(|&it| users.entry(it).or_default().push(id));
            if trace.invalid {
                doomed.insert(id, DropReason::Invalid);
            }
        }
        let mut pending: Vec<TraceId> = doomed.keys().copied().collect();
        while let Some(trace) = pending.pop() {
            for user in users.remove(&trace).unwrap_or_default() {
                doomed.entry(user).or_insert(DropReason::NeedsDropped);
                pending.push(user);
            }
        }
        doomed
    }

    /// The quarter of the traces that have gone unused for longest.
    pub fn least_used(&self) -> Vec<TraceId> {
        let mut traces = self.traces.all();
        traces.retain(|(_, trace)| !trace.pieces.is_empty());
        // A trace is no older than what needs it, so bridges go before their loops.
        sort_by_number(&mut traces, |(id, _)| !u64::from(id.as_u32()));
        sort_by_number(&mut traces, |(_, trace)| trace.used_at);
        traces.truncate(traces.len().div_ceil(4));
        traces.into_iter().map(|(id, _)| id).collect()
    }

    /// Leads nothing into the doomed traces any more, not even from within a fused module.
    pub fn disconnect(&mut self, records: &mut dyn Records, doomed: &Doomed, fuse_threshold: u64) {
        self.invalidate(records, doomed.keys().copied().collect());
        let is_doomed = |piece: &PieceId| doomed.contains_key(&self.pieces[*piece].trace);
        let spoilt = self.pieces.iter().filter_map(|(id, piece)| match piece.modules {
            [Some(own), Some(fused)] if self.modules[fused].pieces.iter().any(is_doomed) => {
                Some((id, self.modules[own].slot))
            }
            _ => None,
        });
        for (head, slot) in spoilt.collect::<Vec<_>>() {
            (self.pieces[head].modules[1], self.pieces[head].fusion) = Default::default();
            self.set_slot(records, head, slot);
            self.open_account(records, head, fuse_threshold);
        }
    }

    /// Frees disconnected traces that are not in use, and all that is left without an owner.
    pub fn remove(
        &mut self,
        records: &mut dyn Records,
        traces: &[TraceId],
        in_use: &InUse,
    ) -> Remains {
        let mut remains = Remains::default();
        for &id in traces {
            self.withdraw(id);
            for piece in self.traces[id].pieces.clone() {
                if self.pieces[piece].head == piece {
                    self.pool.give_back(records, self.pieces[piece].account, record::ACCOUNT_SIZE);
                }
                self.pieces.remove(piece);
            }
            remains.origins.append(&mut self.traces[id].holdings.origins);
            self.pool.give_back(records, self.traces[id].flag, FLAG_SIZE);
            self.traces.remove(id);
        }
        self.remove_exits(records, in_use);

        let owned = self.pieces.iter().flat_map(|(_, piece)| piece.modules).flatten();
        let owned: FxHashSet<ModuleId> = owned.chain(in_use.modules.iter().copied()).collect();
        let unowned = self.modules.iter().filter(|(id, _)| !owned.contains(id));
        for (id, slot) in unowned.map(|(id, module)| (id, module.slot)).collect::<Vec<_>>() {
            remains.slots.extend((slot != 0).then_some(slot));
            self.dead_weight += self.modules[id].weight;
            self.modules.remove(id);
        }
        self.free_slots.extend(&remains.slots);
        remains
    }

    /// An exit of a call or a junction has as many owners as there are pieces on either side of it.
    fn remove_exits(&mut self, records: &mut dyn Records, in_use: &InUse) {
        let mut owned = in_use.exits.clone();
        for (id, piece) in self.pieces.iter() {
            owned.extend(self.exits_of(id).map(|(exit, _)| exit).chain(piece.from));
        }
        let unowned = self.exits.iter().filter(|(id, _)| !owned.contains(id));
        for (id, address) in unowned.map(|(id, exit)| (id, exit.record)).collect::<Vec<_>>() {
            self.pool.give_back(records, address, record::EXIT_SIZE);
            self.exits.remove(id);
        }
        for (id, piece) in self.pieces.iter_mut() {
            let leads_here = |exit| self.exits.get(exit).is_some_and(|it| it.target == Some(id));
            piece.incoming.retain(|&exit| leads_here(exit));
        }
    }

    /// Takes a key that no trace holds out of the guest's table.
    pub fn remove_key(&mut self, records: &mut dyn Records, id: KeyId, key: &GreenKey) {
        let Some(cell @ 1..) = self.keys.remove(&id).map(|code| code.cell) else { return };
        let mut link = key.bucket() + record::BUCKET_CELLS;
        while records.word(link) != cell {
            link = records.word(link) + record::CELL_NEXT;
        }
        let next = records.word(cell + record::CELL_NEXT);
        records.set_word(link, next);
        self.pool.give_back(records, cell, key.cell_size());
    }
}

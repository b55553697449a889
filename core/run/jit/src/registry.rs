//! All that the JIT has made: keys, traces, pieces and exits, and their records in the guest.
//!
//! **The registry is never borrowed across a call that can come back to the JIT.** The collector's
//! routines can't.

use std::collections::VecDeque;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use kindling_abi::header;
use kindling_ir::{Const, DriverId, Place, Routine};
use kindling_jitcodes::{green_bucket, record};
use kindling_runtime::{Stop, Ticket};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Context;
use crate::guest::{Guest, out_of_memory};
use crate::optimize::Loop;
use crate::trace::{End, ExitId, KeyId, Kind, Piece, PieceId, Resume, Shape, Suspension, TraceId};

const RAW_CHUNK: u32 = 16 << 10;
/// A field that has thrown code away this often is read like any other.
const MAX_INVALIDATIONS: u32 = 24;

/// Recording is tried less and less often where it keeps failing.
#[derive(Clone, Copy, Default)]
pub struct Backoff {
    failures: u32,
    skips: u32,
}

impl Backoff {
    pub fn fail(&mut self) {
        self.failures = (self.failures + 1).min(12);
        self.skips = (1 << (2 * self.failures)) - 4;
    }

    pub fn allows(&mut self) -> bool {
        let skips = self.skips;
        self.skips = skips.saturating_sub(1);
        skips == 0
    }
}

pub struct Key {
    pub driver: DriverId,
    pub greens: Vec<Const>,
    pub location: Option<String>,
    /// Where the interpreter enters.
    pub entry: Option<PieceId>,
    /// Where traces jump to.
    pub target: Option<Loop>,
    pub dont_inline: bool,
    pub backoff: Backoff,
    /// The shapes of arguments that traces call it with.
    pub calls: Vec<(Shape, ExitId)>,
    /// The newest piece whose recording passed this loop header.
    passed_by: Option<PieceId>,
    cell: u32,
}

#[derive(Default)]
pub struct Trace {
    pub invalid: bool,
    /// The address of that, for compiled code.
    pub flag: u32,
    pieces: Vec<PieceId>,
    /// Of a loop: what the same recording passed on its way there. They share this one's flag.
    lead_in: Option<TraceId>,
}

pub struct Compiled {
    pub piece: Rc<Piece>,
    pub trace: TraceId,
    /// The loop or function that it is a bridge of, or itself.
    pub head: PieceId,
    /// The exit that it was recorded from.
    pub from: Option<ExitId>,
    /// Entered by a call, so it must check the stack.
    pub is_callee: bool,
    /// Of its jump.
    pub end_exit: Option<ExitId>,
    /// The table slot of the best module that starts with it, or 0.
    pub slot: u32,
    /// Of a head: its record of crossings.
    pub account: u32,
    pub fusion: super::fuse::Fusion,
    key: Option<KeyId>,
    incoming: Vec<ExitId>,
}

#[derive(Clone, Copy)]
pub enum ExitKind {
    /// At this index of a piece.
    Guard(PieceId, usize),
    Jump,
    Call(KeyId),
}

pub struct Exit {
    pub kind: ExitKind,
    pub resume: Option<Rc<Resume>>,
    pub target: Option<PieceId>,
    /// Its address in the guest, or 0 while no compiled code names it.
    pub record: u32,
    /// Since recording was last considered.
    pub failures: i64,
    pub backoff: Backoff,
}

/// A call that leaves virtualizables out of date, and where its frame keeps what forcing needs.
pub struct Site {
    pub suspension: Rc<Suspension>,
    /// Of each input.
    pub offsets: Vec<u32>,
    pub holder_offset: u32,
}

#[derive(Default)]
struct Watch {
    dependents: Vec<TraceId>,
    invalidations: u32,
}

#[derive(Default)]
pub struct Registry {
    pub keys: PrimaryMap<KeyId, Key>,
    pub traces: PrimaryMap<TraceId, Trace>,
    pub pieces: PrimaryMap<PieceId, Compiled>,
    pub exits: PrimaryMap<ExitId, Exit>,
    pub sites: Vec<Rc<Site>>,
    /// Modules with the engine, each with the piece that it starts with.
    pub compiling: VecDeque<(Ticket, PieceId)>,
    /// Constant arrays whose items never change.
    pub frozen: FxHashSet<u32>,
    pub tracebacks: super::callers::Tracebacks,
    pub probe: super::profile::Probe,
    key_ids: FxHashMap<(DriverId, Vec<Const>), KeyId>,
    retained: FxHashSet<u32>,
    watches: FxHashMap<u32, FxHashMap<Place, Watch>>,
    raw: std::ops::Range<u32>,
}

impl Registry {
    /// Also says whether the key is new.
    pub fn key(&mut self, driver: DriverId, greens: Vec<Const>) -> (KeyId, bool) {
        let next = self.keys.next_key();
        let id = *self.key_ids.entry((driver, greens)).or_insert_with_key(|(_, greens)| {
            self.keys.push(Key {
                driver,
                greens: greens.clone(),
                location: None,
                entry: None,
                target: None,
                dont_inline: false,
                backoff: Backoff::default(),
                calls: Vec::new(),
                passed_by: None,
                cell: 0,
            })
        });
        (id, id == next)
    }

    pub fn wants_recording(&mut self, key: KeyId) -> bool {
        let key = &mut self.keys[key];
        let is_coming = key.passed_by.is_some_and(|piece| self.pieces[piece].slot == 0);
        key.entry.is_none() && !is_coming && key.backoff.allows()
    }

    /// A loop header inside a new trace grew hot along with it. It must earn a trace of its own.
    pub fn cool_down(&mut self, guest: &mut Guest, key: KeyId, piece: PieceId) {
        let key = &mut self.keys[key];
        let greens: Vec<u64> = key.greens.iter().map(|green| green.bits).collect();
        guest.set_word(green_bucket(key.driver, &greens) + record::BUCKET_COUNT, 0);
        key.passed_by = Some(piece);
    }

    pub fn is_retained(&self, context: Context, object: u32) -> bool {
        object < context.program.image.end() || self.retained.contains(&object)
    }

    /// Keeps an old object alive for the rest of the run, as code is.
    pub fn retain(&mut self, guest: &mut Guest, object: u32) -> Result<(), Stop> {
        if !self.is_retained(guest.context, object) {
            guest.run(Routine::Retain, &[object.into()])?;
            self.retained.insert(object);
        }
        Ok(())
    }

    fn reserve(&mut self, guest: &mut Guest, size: u32) -> Result<u32, Stop> {
        if (self.raw.len() as u32) < size {
            let bytes = size.max(RAW_CHUNK);
            let start = guest.run(Routine::AllocateRaw, &[bytes.into()])? as u32;
            self.raw = if start == 0 { return Err(out_of_memory()) } else { start..start + bytes };
        }
        self.raw.start += size;
        Ok(self.raw.start - size)
    }

    pub fn add_lead_in(&mut self, guest: &mut Guest, trace: TraceId) -> Result<TraceId, Stop> {
        self.give_flag(guest, trace)?;
        let lead_in = self.traces.push(Trace::default());
        self.traces[trace].lead_in = Some(lead_in);
        Ok(lead_in)
    }

    fn give_flag(&mut self, guest: &mut Guest, trace: TraceId) -> Result<(), Stop> {
        if self.traces[trace].flag == 0 {
            self.traces[trace].flag = self.reserve(guest, 4)?;
        }
        Ok(())
    }

    pub fn add_exit(&mut self, kind: ExitKind, resume: Option<Rc<Resume>>) -> ExitId {
        let backoff = Backoff::default();
        self.exits.push(Exit { kind, resume, target: None, record: 0, failures: 0, backoff })
    }

    fn give_record(&mut self, guest: &mut Guest, exit: ExitId) -> Result<(), Stop> {
        if self.exits[exit].record == 0 {
            let address = self.reserve(guest, record::EXIT_SIZE)?;
            guest.set_word(address + record::EXIT_ID, exit.as_u32());
            self.exits[exit].record = address;
        }
        Ok(())
    }

    /// Takes the pieces of a trace, which may jump to each other. The first may go on from an exit.
    pub fn add_pieces(
        &mut self,
        guest: &mut Guest,
        trace: TraceId,
        pieces: Vec<Piece>,
        from: Option<ExitId>,
    ) -> Result<Vec<PieceId>, Stop> {
        self.give_flag(guest, trace)?;
        let ids = pieces.into_iter().map(|piece| self.add_piece(guest, trace, piece, from));
        let ids: Vec<PieceId> = ids.collect::<Result<_, _>>()?;
        for &id in &ids {
            if let (&End::Jump(target, _), Some(exit)) =
                (&self.pieces[id].piece.end, self.pieces[id].end_exit)
            {
                self.link(guest, exit, Some(target));
            }
        }
        if let Some(exit) = from {
            self.link(guest, exit, Some(ids[0]));
        }
        self.traces[trace].pieces.extend(&ids);
        Ok(ids)
    }

    fn add_piece(
        &mut self,
        guest: &mut Guest,
        trace: TraceId,
        mut piece: Piece,
        from: Option<ExitId>,
    ) -> Result<PieceId, Stop> {
        let id = self.pieces.next_key();
        if let Some(size) = self.probe.record_size(&piece) {
            self.probe.records[id] = self.reserve(guest, size)?;
        }
        for (index, op) in piece.ops.iter_mut().enumerate() {
            if let Some(resume) = &op.resume {
                op.exit = Some(self.add_exit(ExitKind::Guard(id, index), Some(resume.clone())));
            }
            let called = if let Kind::CallExit(exit, _) = op.step.kind { Some(exit) } else { None };
            op.exit.or(called).map(|exit| self.give_record(guest, exit)).transpose()?;
        }
        let end_exit =
            matches!(piece.end, End::Jump(..)).then(|| self.add_exit(ExitKind::Jump, None));
        end_exit.map(|exit| self.give_record(guest, exit)).transpose()?;
        let kind = from.map(|exit| self.exits[exit].kind);
        let (head, account) = match kind {
            Some(ExitKind::Guard(parent, _)) => {
                (self.pieces[parent].head, self.pieces[parent].account)
            }
            _ => {
                let account = self.reserve(guest, record::ACCOUNT_SIZE)?;
                guest.set_word(account + record::ACCOUNT_ID, id.as_u32());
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

    fn link(&mut self, guest: &mut Guest, exit: ExitId, target: Option<PieceId>) {
        self.exits[exit].target = target;
        let slot = target.map_or(0, |target| self.pieces[target].slot);
        guest.set_word(self.exits[exit].record + record::EXIT_SLOT, slot);
        if let Some(target) = target {
            self.pieces[target].incoming.push(exit);
        }
    }

    /// Makes the interpreter enter a piece at a key.
    pub fn set_entry(&mut self, guest: &mut Guest, id: KeyId, piece: PieceId) -> Result<(), Stop> {
        if self.keys[id].cell == 0 {
            let cell =
                self.reserve(guest, record::CELL_KEY + 8 + 8 * self.keys[id].greens.len() as u32)?;
            let key = &mut self.keys[id];
            let greens: Vec<u64> = key.greens.iter().map(|green| green.bits).collect();
            let driver = [u64::from(key.driver.as_u32())];
            guest.write_slots(cell + record::CELL_KEY, driver.into_iter().chain(greens.clone()));
            let chain = green_bucket(key.driver, &greens) + record::BUCKET_CELLS;
            let next = guest.word(chain);
            guest.set_word(cell + record::CELL_NEXT, next);
            guest.set_word(chain, cell);
            key.cell = cell;
        }
        (self.keys[id].entry, self.pieces[piece].key) = (Some(piece), Some(id));
        guest.set_word(self.keys[id].cell + record::CELL_SLOT, self.pieces[piece].slot);
        Ok(())
    }

    /// Sends all that leads to a piece to a new module.
    pub fn set_slot(&mut self, guest: &mut Guest, id: PieceId, slot: u32) {
        self.pieces[id].slot = slot;
        let piece = &self.pieces[id];
        for exit in piece.incoming.iter().map(|&exit| &self.exits[exit]) {
            if exit.target == Some(id) {
                guest.set_word(exit.record + record::EXIT_SLOT, slot);
            }
        }
        if let Some(key) = piece.key.map(|key| &self.keys[key]).filter(|key| key.entry == Some(id))
        {
            guest.set_word(key.cell + record::CELL_SLOT, slot);
        }
    }

    /// Makes a trace depend on a field, unless that changes too often.
    pub fn watch(&mut self, guest: &mut Guest, object: u32, field: Place, trace: TraceId) -> bool {
        let watch = self.watches.entry(object).or_default().entry(field).or_default();
        if watch.invalidations >= MAX_INVALIDATIONS {
            return false;
        }
        if watch.dependents.last() != Some(&trace) {
            watch.dependents.push(trace);
            let flags = guest.flags(object);
            guest.set_flags(object, flags | header::WATCHED);
        }
        true
    }

    /// Throws away what depends on a field, and gives those traces.
    pub fn invalidate(&mut self, guest: &mut Guest, object: u32, field: Place) -> Vec<TraceId> {
        let fields = self.watches.entry(object).or_default();
        let watch = fields.entry(field).or_default();
        let mut traces = std::mem::take(&mut watch.dependents);
        traces.extend(traces.clone().into_iter().filter_map(|trace| self.traces[trace].lead_in));
        traces.retain(|&trace| !std::mem::replace(&mut self.traces[trace].invalid, true));
        watch.invalidations += u32::from(!traces.is_empty());
        if fields.values().all(|watch| watch.dependents.is_empty()) {
            let flags = guest.flags(object);
            guest.set_flags(object, flags & !header::WATCHED);
        }
        for &trace in &traces {
            if self.traces[trace].flag != 0 {
                guest.set_word(self.traces[trace].flag, 1);
            }
            self.traces[trace]
                .pieces
                .clone()
                .into_iter()
                .for_each(|piece| self.retire(guest, piece));
        }
        traces
    }

    /// Jumps have no state to resume with, so they stay, and fail the piece's own guard.
    fn retire(&mut self, guest: &mut Guest, id: PieceId) {
        for exit in self.pieces[id].incoming.clone() {
            if self.exits[exit].resume.is_some() && self.exits[exit].target == Some(id) {
                self.link(guest, exit, None);
            }
        }
        if let Some(key) = self.pieces[id].key.map(|key| &mut self.keys[key]) {
            key.target.take_if(|target| target.preamble == id);
            if key.entry.take_if(|entry| *entry == id).is_some() {
                guest.set_word(key.cell + record::CELL_SLOT, 0);
            }
        }
    }
}

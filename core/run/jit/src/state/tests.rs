//! The registry and the fusing of its pieces, over a memory with no guest in it.

use std::rc::Rc;

use kindling_analysis::range::Range;
use kindling_ir::{Const, DriverId, Origin};
use kindling_jitcodes::record;
use kindling_runtime::Stop;
use rustc_hash::FxHashMap;

use super::backoff::Backoff;
use super::keys::GreenKey;
use super::{InUse, Module, Plan, Registry};
use crate::guest::Records;
use crate::log::DropReason;
use crate::trace::{
    End, ExitId, KeyId, Loop, ModuleId, Operand, Optimized, Piece, PieceId, Resume, Step, TraceId,
    TraceOp, TraceStart,
};

#[derive(Default)]
struct Words {
    words: FxHashMap<u32, u32>,
    allocated: u32,
}

impl Records for Words {
    fn word(&mut self, address: u32) -> u32 {
        self.words.get(&address).copied().unwrap_or(0)
    }

    fn set_word(&mut self, address: u32, value: u32) {
        self.words.insert(address, value);
    }

    fn allocate_raw(&mut self, bytes: u32) -> Result<u32, Stop> {
        self.allocated += bytes;
        Ok(kindling_abi::IMAGE + self.allocated - bytes)
    }
}

#[derive(Default)]
struct Graph {
    registry: Registry,
    memory: Words,
}

/// A piece of so many guards.
fn piece(guards: usize, end: End) -> Piece {
    let origin = Origin::from_u32(0);
    let (frames, shape, inputs, arrays) = Default::default();
    let resume = Resume { frames, after_call: false, shape, inputs, arrays, refused_by: None };
    let args = [Operand::bool(true)][..].into();
    let guard = Optimized {
        step: Step { kind: TraceOp::Guard(true), args, result: None, origin },
        source: 0,
        resume: Some(Rc::new(resume)),
        exit: None,
        suspension: None,
        implied: false,
        ranges: [Range::ALL; 2],
        full_origin: origin,
        exception_path: None,
    };
    let (inputs, facts) = Default::default();
    Piece { inputs, facts, ops: vec![guard; guards], end, next_var: 0, raised_at: None }
}

fn key(green: i64) -> GreenKey {
    GreenKey { driver: DriverId::from_u32(0), greens: vec![Const::int(green)] }
}

fn first_key() -> KeyId {
    KeyId::from_u32(0)
}

const THRESHOLD: u64 = 1000;

impl Graph {
    fn add(&mut self, piece: Piece, from: Option<ExitId>) -> PieceId {
        let trace = self.registry.add_trace();
        let pieces = vec![piece];
        assert!(self.registry.make_room(&mut self.memory, &pieces, key(0).cell_size()).unwrap());
        self.registry.add_pieces(&mut self.memory, trace, pieces, from)[0]
    }

    /// A loop that the interpreter enters at the first key.
    fn add_loop(&mut self, guards: usize) -> PieceId {
        let id = self.registry.pieces.next_key();
        self.add(piece(guards, End::Jump(id, Vec::new())), None);
        self.registry.set_entry(&mut self.memory, (first_key(), &key(-5)), id);
        self.registry.set_target(first_key(), Loop { preamble: id, body: None });
        self.registry.open_account(&mut self.memory, id, THRESHOLD);
        id
    }

    /// A bridge of so many guards from a guard back to its loop. That guard has failed so often.
    fn add_bridge(
        &mut self,
        (head, index): (PieceId, usize),
        guards: usize,
        count: u32,
    ) -> PieceId {
        let exit = self.guard(head, index);
        self.memory.set_word(self.registry.exits[exit].record + record::EXIT_COUNT, count);
        self.add(piece(guards, End::Jump(head, Vec::new())), Some(exit))
    }

    fn guard(&self, piece: PieceId, index: usize) -> ExitId {
        self.registry.pieces[piece].piece.ops[index].exit.unwrap()
    }

    fn trace(&self, piece: PieceId) -> TraceId {
        self.registry.pieces[piece].trace
    }

    fn install(&mut self, piece: PieceId, slot: u32) {
        self.fuse(&[piece], slot);
    }

    fn fuse(&mut self, pieces: &[PieceId], slot: u32) -> ModuleId {
        let module = Module { pieces: pieces.to_vec(), ..Module::default() };
        let module = self.registry.modules.push(module);
        self.registry.install(&mut self.memory, module, slot);
        module
    }

    /// Dooms the trace of a piece while these modules are on the stack. Gives the slots that are freed.
    fn drop(&mut self, piece: PieceId, on_stack: &[ModuleId]) -> Vec<u32> {
        let (registry, memory) = (&mut self.registry, &mut self.memory);
        let modules = on_stack.iter().copied().collect();
        let in_use = registry.complete(InUse { modules, ..InUse::default() });
        let chosen = [(registry.pieces[piece].trace, DropReason::Cold)];
        let doomed = registry.doom(chosen.into_iter().collect());
        registry.disconnect(memory, &doomed, THRESHOLD);
        let gone: Vec<_> = doomed.into_keys().filter(|it| !in_use.traces.contains(it)).collect();
        let mut slots = registry.remove(memory, &gone, &in_use).slots;
        slots.sort();
        slots
    }

    /// The slot that compiled code finds for an exit.
    fn slot_of(&mut self, exit: ExitId) -> u32 {
        self.memory.word(self.registry.exits[exit].record + record::EXIT_SLOT)
    }

    /// The slot that the interpreter finds for the loop's key.
    fn entry_slot(&mut self) -> u32 {
        let cell = self.memory.word(key(-5).bucket() + record::BUCKET_CELLS);
        let green = [8, 12].map(|offset| self.memory.word(cell + record::CELL_KEY + offset));
        assert_eq!(green, [-5i32 as u32, u32::MAX]);
        self.memory.word(cell + record::CELL_SLOT)
    }

    fn invalidate(&mut self, trace: TraceId) -> Vec<TraceId> {
        self.registry.invalidate(&mut self.memory, vec![trace])
    }

    fn settle(&mut self, head: PieceId, compiling: &[PieceId]) -> Option<Plan> {
        self.registry.settle_account(&mut self.memory, head, THRESHOLD, compiling)
    }

    fn crossings_left(&mut self, head: PieceId) -> u64 {
        self.memory.word(self.registry.pieces[head].account + record::ACCOUNT_LEFT).into()
    }
}

#[test]
fn all_that_leads_to_a_piece_gets_its_newest_slot() {
    let mut graph = Graph::default();
    let head = graph.add_loop(1);
    let bridge = graph.add_bridge((head, 0), 0, 0);
    let (guard, jump) = (graph.guard(head, 0), graph.registry.pieces[bridge].end_exit.unwrap());
    assert_eq!([graph.entry_slot(), graph.slot_of(guard), graph.slot_of(jump)], [0, 0, 0]);
    graph.install(head, 7);
    graph.install(bridge, 8);
    assert_eq!([graph.entry_slot(), graph.slot_of(guard), graph.slot_of(jump)], [7, 8, 7]);
    graph.install(head, 9);
    assert_eq!([graph.entry_slot(), graph.slot_of(guard), graph.slot_of(jump)], [9, 8, 9]);
}

#[test]
fn a_bridge_is_charged_to_the_head_of_its_parent() {
    let mut graph = Graph::default();
    let head = graph.add_loop(1);
    let first = graph.add_bridge((head, 0), 1, 0);
    let second = graph.add(piece(0, End::Return(None)), Some(graph.guard(first, 0)));
    let pieces = &graph.registry.pieces;
    assert_eq!((pieces[second].head, pieces[second].account), (head, pieces[head].account));
}

#[test]
fn invalidation_unlinks_guards_and_keys_but_not_jumps() {
    let mut graph = Graph::default();
    let head = graph.add_loop(1);
    let bridge = graph.add_bridge((head, 0), 0, 0);
    let (guard, jump) = (graph.guard(head, 0), graph.registry.pieces[bridge].end_exit.unwrap());
    graph.install(head, 7);
    graph.install(bridge, 8);

    assert_eq!(graph.invalidate(graph.trace(bridge)), [graph.trace(bridge)]);
    assert_eq!((graph.slot_of(guard), graph.registry.exits[guard].target), (0, None));
    assert_eq!(graph.entry_slot(), 7);

    let trace = graph.trace(head);
    assert_eq!(graph.invalidate(trace), [trace]);
    assert_eq!((graph.entry_slot(), graph.slot_of(jump)), (0, 7));
    assert_eq!(graph.memory.word(graph.registry.traces[trace].flag), 1);
    assert!(graph.registry.lacks_code(first_key()) && graph.registry.target(first_key()).is_none());
    assert_eq!(graph.invalidate(trace), []);

    // A module that was still with the engine must not bring the trace back.
    graph.install(head, 9);
    assert_eq!(graph.entry_slot(), 0);
}

#[test]
fn a_piece_that_fails_is_unlinked_and_strands_those_that_jump_to_it() {
    let mut graph = Graph::default();
    let head = graph.add_loop(1);
    let bridge = graph.add_bridge((head, 0), 0, 0);
    assert!(!graph.registry.is_stranded(bridge));
    assert_eq!(graph.registry.fail(&mut graph.memory, head), Some(TraceStart::Key(first_key())));
    assert!(graph.registry.lacks_code(first_key()) && graph.registry.is_stranded(bridge));
}

#[test]
fn bridges_that_start_at_one_instruction_are_counted() {
    let mut graph = Graph::default();
    let mut last = graph.add_loop(1);
    for count in 1..=3 {
        let guard = graph.guard(last, 0);
        assert_eq!(graph.registry.chain(guard).len(), count);
        last = graph.add(piece(1, End::Return(None)), Some(guard));
    }
}

#[test]
fn a_lead_in_is_invalidated_with_its_loop() {
    let mut graph = Graph::default();
    let head = graph.add_loop(0);
    let trace = graph.trace(head);
    let lead_in = graph.registry.add_lead_in(trace);
    assert_eq!(graph.invalidate(trace), [trace, lead_in]);
}

#[test]
fn a_header_waits_for_the_trace_that_has_passed_it() {
    let mut graph = Graph::default();
    let (head, inner) = (graph.add_loop(0), KeyId::from_u32(1));
    let counter = key(1).bucket() + record::BUCKET_COUNT;
    graph.memory.set_word(counter, 99);
    graph.registry.cool_down(&mut graph.memory, (inner, &key(1)), head);
    assert_eq!((graph.memory.word(counter), graph.registry.lacks_code(inner)), (0, false));
    graph.install(head, 7);
    assert!(graph.registry.lacks_code(inner));
}

#[test]
fn each_failure_makes_the_wait_four_times_as_long() {
    let mut backoff = Backoff::default();
    let mut wait = || {
        backoff.fail();
        (0..).take_while(|_| !backoff.allows()).count()
    };
    assert_eq!([wait(), wait(), wait(), wait()], [0, 12, 60, 252]);
}

#[test]
fn a_module_takes_the_busiest_exits_first_and_leaves_rare_ones_out() {
    let mut graph = Graph::default();
    let head = graph.add_loop(3);
    let [less, _rare, most] =
        [(0, 300), (1, 1), (2, 700)].map(|(at, count)| graph.add_bridge((head, at), 0, count));
    assert_eq!(graph.settle(head, &[]), Some(vec![vec![head, most, less]]));
}

#[test]
fn a_larger_module_waits_for_more_crossings() {
    let mut graph = Graph::default();
    let head = graph.add_loop(1);
    let bridge = graph.add_bridge((head, 0), 40, 1000);
    assert_eq!(graph.settle(head, &[]), None);
    assert_eq!(graph.crossings_left(head), 2 * THRESHOLD);
    assert_eq!(graph.settle(head, &[]), Some(vec![vec![head, bridge]]));
}

#[test]
fn with_nothing_new_the_account_runs_twice_as_long_each_time() {
    let mut graph = Graph::default();
    let head = graph.add_loop(2);
    let first = graph.add_bridge((head, 0), 0, 1000);
    assert!(graph.settle(head, &[]).is_some());
    for period in [2, 4] {
        assert_eq!(graph.settle(head, &[]), None);
        assert_eq!(graph.crossings_left(head), period * THRESHOLD);
    }
    // An exit within the module no longer counts, and its piece stays.
    graph
        .memory
        .set_word(graph.registry.exits[graph.guard(head, 0)].record + record::EXIT_COUNT, 0);
    let second = graph.add_bridge((head, 1), 0, 1000);
    assert_eq!(graph.settle(head, &[]), Some(vec![vec![head, first, second]]));
}

#[test]
fn fusing_waits_for_the_engine_and_leaves_out_what_is_invalid_or_too_large() {
    let mut graph = Graph::default();
    let head = graph.add_loop(3);
    let [invalid, _large, fit] =
        [(0, 0), (1, 5000), (2, 0)].map(|(at, size)| graph.add_bridge((head, at), size, 1000));
    graph.invalidate(graph.trace(invalid));
    assert_eq!(graph.settle(head, &[fit]), None);
    assert_eq!(graph.settle(head, &[]), Some(vec![vec![head, fit]]));
}

#[test]
fn a_dropped_loop_takes_its_bridges_along_and_leaves_nothing() {
    let mut graph = Graph::default();
    let mut allocated = Vec::new();
    for _ in 0..1000 {
        let head = graph.add_loop(2);
        let bridge = graph.add_bridge((head, 0), 1, 0);
        graph.install(head, 7);
        graph.install(bridge, 8);
        assert_eq!(graph.drop(head, &[]), [7, 8]);
        graph.registry.remove_key(&mut graph.memory, first_key(), &key(-5));
        allocated.push(graph.memory.allocated);
    }
    let Registry { traces, pieces, exits, modules, .. } = &graph.registry;
    assert_eq!([traces.len(), pieces.len(), exits.len(), modules.len()], [0; 4]);
    assert_eq!(graph.memory.word(key(-5).bucket() + record::BUCKET_CELLS), 0);
    assert_eq!(allocated.first(), allocated.last());
}

#[test]
fn a_head_goes_back_to_its_own_module_when_a_fused_bridge_is_dropped() {
    let mut graph = Graph::default();
    let head = graph.add_loop(1);
    let bridge = graph.add_bridge((head, 0), 0, 0);
    graph.install(head, 7);
    graph.install(bridge, 8);
    graph.fuse(&[head, bridge], 9);
    assert_eq!(graph.drop(bridge, &[]), [8, 9]);
    assert_eq!([graph.entry_slot(), graph.slot_of(graph.guard(head, 0))], [7, 0]);
}

#[test]
fn code_on_the_stack_keeps_the_loop_that_it_jumps_to() {
    let mut graph = Graph::default();
    let head = graph.add_loop(2);
    let [running, idle] = [0, 1].map(|at| graph.add_bridge((head, at), 0, 0));
    graph.install(head, 7);
    let on_stack = graph.fuse(&[running], 8);
    graph.install(idle, 9);
    assert_eq!(graph.drop(head, &[on_stack]), [9]);
    let jump = graph.registry.pieces[running].end_exit.unwrap();
    assert_eq!([graph.entry_slot(), graph.slot_of(jump)], [0, 7]);
    assert_eq!(graph.drop(head, &[]), [7, 8]);
}

#[test]
fn a_trace_is_in_use_while_its_exit_counts_or_its_fused_module_is_entered() {
    let mut graph = Graph::default();
    let head = graph.add_loop(3);
    let [taken, fused, idle] =
        [(0, 5), (1, 0), (2, 0)].map(|(at, n)| graph.add_bridge((head, at), 0, n));
    graph.install(head, 7);
    graph.fuse(&[head, fused], 9);
    let used = |graph: &mut Graph| {
        graph.registry.clock += 1;
        graph.registry.note_uses(&mut graph.memory, &InUse::default());
        let used_at = |piece| graph.registry.traces[graph.trace(piece)].used_at;
        [head, taken, fused, idle].map(|piece| used_at(piece) == graph.registry.clock)
    };
    assert_eq!(used(&mut graph), [true, true, false, false]);
    assert_eq!(used(&mut graph), [false; 4]);
    let cell = graph.memory.word(key(-5).bucket() + record::BUCKET_CELLS);
    graph.memory.set_word(cell + record::CELL_COUNT, 1);
    assert_eq!(used(&mut graph), [true, false, true, false]);
}

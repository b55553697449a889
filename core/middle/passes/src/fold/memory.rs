//! The values that fields and items are known to hold at one point of a function.

use kindling_analysis::ProgramEffects;
use kindling_ir::{FieldId, Function, LayoutId, Op, Type, Value};

/// The most cells that are kept in mind, which bounds the work for each op.
const CAPACITY: usize = 24;

/// The class of a cell. Cells of different classes never overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellClass {
    Field(FieldId),
    Item(LayoutId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub kind: CellClass,
    pub object: Value,
    pub index: Option<Value>,
}

impl Cell {
    /// The cell that a load or a store names.
    pub fn of(op: Op, args: &[Value]) -> Option<Cell> {
        let (kind, index) = match op {
            Op::GetField(field) | Op::SetField(field) => (CellClass::Field(field), None),
            Op::GetItem(array) | Op::GetFrozenItem(array) | Op::SetItem(array) => {
                (CellClass::Item(array), Some(args[1]))
            }
            _ => return None,
        };
        Some(Cell { kind, object: args[0], index })
    }
}

#[derive(Clone, Default)]
pub struct Memory {
    known: Vec<(Cell, Value)>,
}

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub fn get(&self, cell: Cell) -> Option<Value> {
        self.known.iter().find(|known| known.0 == cell).map(|known| known.1)
    }

    pub fn insert(&mut self, cell: Cell, value: Value) {
        if self.known.len() == CAPACITY {
            self.known.remove(0);
        }
        self.known.push((cell, value));
    }

    pub fn forget(&mut self, mut is_lost: impl FnMut(Cell) -> bool) {
        self.known.retain(|known| !is_lost(known.0));
    }

    pub fn intersect(&mut self, other: &Memory) {
        self.known.retain(|known| other.known.contains(known));
    }

    /// Forgets what an op may overwrite, whatever its arguments are.
    pub fn pass(&mut self, op: Op, function: &Function, effects: &ProgramEffects) {
        match op {
            Op::SetField(field) => self.forget(|cell| cell.kind == CellClass::Field(field)),
            Op::SetItem(array) | Op::CopyItems(array) => {
                self.forget(|cell| cell.kind == CellClass::Item(array))
            }
            Op::Host(service) if service.is_pure() => {}
            Op::Host(_) | Op::RawStore(..) | Op::RawCopy | Op::RawFill => self.known.clear(),
            Op::Vector(vector) if vector.writes() => self.known.clear(),
            Op::MergePoint(_) | Op::Finalize => self.known.clear(),
            _ => match effects.of_op(op) {
                // The effects of raw functions leave out what they do to one another.
                Some(call) if call.external || call.enters_portal || function.hints.raw => {
                    self.known.clear();
                }
                Some(call) => self.known.retain(|&(cell, value)| {
                    let is_written = match cell.kind {
                        CellClass::Field(field) => call.writes_field(field),
                        CellClass::Item(array) => call.writes_items(array),
                    };
                    // Loading a `ref` again is cheaper than showing it to the collector.
                    let needs_root = call.collects
                        && function.ty(value) == Type::Ref
                        && function.as_const(value).is_none();
                    !is_written && !needs_root
                }),
                None => {}
            },
        }
    }
}

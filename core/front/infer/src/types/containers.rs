//! Cells, and the types of lists and dicts, which are made of cells.

use kindling_load::Value;
use kindling_source::Span;

use crate::solver::worklist::Readers;
use crate::typed::BlockRef;
use crate::types::{CellId, DictId, ListId, Type, Types};

/// The state behind a [`CellId`].
pub(super) struct TypeCell {
    pub ty: Type,
    /// The blocks to type again when the type grows.
    pub readers: Readers,
    /// The cells that admit all that this one does.
    pub fed: Vec<CellId>,
    /// Part of a snapshot, so it never changes.
    pub sealed: bool,
}

/// All the lists that can meet in one variable.
#[derive(Clone, Copy)]
pub struct ListDef {
    pub items: CellId,
    /// A place that changes the length.
    pub resized: Option<Span>,
    /// A place that assigns a slice. That resizes the list, unless it is `declared_fixed`.
    pub(crate) spliced: Option<Span>,
    /// The list can be in a field that is declared with `[*]`.
    pub(crate) declared_fixed: bool,
    pub mutated: bool,
    /// The array of a virtualizable.
    pub exclusive: bool,
}

/// Arrays that the JIT treats specially have layouts of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ArrayRole {
    Plain,
    /// Declared never to change, though some code stores into such arrays.
    Frozen,
    /// The array of a virtualizable.
    Exclusive,
}
impl ListDef {
    pub fn role(self) -> ArrayRole {
        match self {
            ListDef { exclusive: true, .. } => ArrayRole::Exclusive,
            ListDef { declared_fixed: true, mutated: true, .. } => ArrayRole::Frozen,
            _ => ArrayRole::Plain,
        }
    }
    /// A list to which nothing has been done yet.
    pub(super) fn of(items: CellId) -> ListDef {
        ListDef {
            items,
            resized: None,
            spliced: None,
            declared_fixed: false,
            mutated: false,
            exclusive: false,
        }
    }
}

/// All the dicts that can meet in one variable.
#[derive(Clone, Copy)]
pub struct DictDef {
    pub keys: CellId,
    pub values: CellId,
    /// An `r_dict`'s equality and hash.
    pub functions: Option<[CellId; 2]>,
    pub mutated: bool,
}

impl Types {
    pub(crate) fn new_cell(&mut self) -> CellId {
        self.add_cell(Type::NEVER, false)
    }

    pub(super) fn add_cell(&mut self, ty: Type, sealed: bool) -> CellId {
        self.cells.push(TypeCell { ty, readers: Readers::default(), fed: Vec::new(), sealed })
    }

    pub fn content(&self, id: CellId) -> Type {
        self.cells[id].ty
    }

    /// The cell's type. `reader` is typed again when that grows.
    pub(crate) fn read(&mut self, id: CellId, reader: Option<BlockRef>) -> Type {
        let cell = &mut self.cells[id];
        if !cell.sealed {
            cell.readers.add(reader);
        }
        cell.ty
    }

    pub(crate) fn is_sealed(&self, cell: CellId) -> bool {
        self.cells[cell].sealed
    }

    pub(crate) fn erased_cell(&mut self, key: &Value) -> CellId {
        if let Some(&cell) = self.erased.get(&key.identity()) {
            return cell;
        }
        let cell = self.new_cell();
        self.erased.insert(key.identity(), cell);
        cell
    }

    pub(crate) fn new_list(&mut self) -> ListId {
        let items = self.new_cell();
        self.lists.push(ListDef::of(items))
    }

    pub fn list(&self, id: ListId) -> ListDef {
        let def = self.lists[id];
        ListDef { resized: def.resized.or(def.spliced.filter(|_| !def.declared_fixed)), ..def }
    }

    pub(crate) fn list_mut(&mut self, id: ListId) -> &mut ListDef {
        &mut self.lists[id]
    }

    /// Notes that a list's items are written, and where its length changes. Gives the items' cell.
    pub(crate) fn note_list_change(&mut self, list: ListId, resized: Option<Span>) -> CellId {
        let items = self.lists[list].items;
        if !self.is_sealed(items) {
            let def = &mut self.lists[list];
            (def.mutated, def.resized) = (true, def.resized.or(resized));
        }
        items
    }

    pub(crate) fn new_dict(&mut self, has_functions: bool) -> DictId {
        let mut cell = || self.new_cell();
        let (keys, values, functions) = (cell(), cell(), has_functions.then(|| [cell(), cell()]));
        self.dicts.push(DictDef { keys, values, functions, mutated: false })
    }

    pub fn dict(&self, id: DictId) -> DictDef {
        self.dicts[id]
    }

    pub(crate) fn note_dict_change(&mut self, id: DictId) {
        self.dicts[id].mutated = true;
    }
}

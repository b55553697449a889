//! Disjoint sets of ids, for the lists, dicts, cells and families that have been merged.

use std::cell::Cell;

use cranelift_entity::EntityRef;

/// Finding a root shortens the path to it, which is why the links are `Cell`s.
pub(crate) struct UnionFind<K> {
    /// An id past the end is its own root.
    parents: Vec<Cell<K>>,
}

impl<K> Default for UnionFind<K> {
    fn default() -> Self {
        UnionFind { parents: Vec::new() }
    }
}

impl<K: EntityRef> UnionFind<K> {
    fn parent(&self, id: K) -> K {
        self.parents.get(id.index()).map_or(id, Cell::get)
    }

    pub fn root(&self, mut id: K) -> K {
        while self.parent(id) != id {
            let grandparent = self.parent(self.parent(id));
            self.parents[id.index()].set(grandparent);
            id = grandparent;
        }
        id
    }

    /// Both ids must be roots.
    pub fn link(&mut self, child: K, root: K) {
        let missing = self.parents.len()..=child.index();
        self.parents.extend(missing.map(|index| Cell::new(K::new(index))));
        self.parents[child.index()].set(root);
    }
}

//! Who calls whom, what the program's roots reach, and the cycles among that.

use cranelift_entity::EntityRef;

use crate::{CalleesId, Cfg, FuncId, Op, Program, Routine, Terminator};

/// A node of the call graph. A set of callees is a node of its own, so an indirect call is one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Direct(FuncId),
    Indirect(CalleesId),
}

impl Callee {
    pub fn of_op(op: Op) -> Option<Callee> {
        match op {
            Op::CallIndirect(callees) => Some(Callee::Indirect(callees)),
            _ => op.callee().map(Callee::Direct),
        }
    }

    pub fn of_terminator(terminator: &Terminator) -> Option<Callee> {
        match *terminator {
            Terminator::TailCall { callee, .. } => Some(Callee::Direct(callee)),
            Terminator::TailCallIndirect { callees, .. } => Some(Callee::Indirect(callees)),
            _ => None,
        }
    }

    pub fn function(self) -> Option<FuncId> {
        match self {
            Callee::Direct(function) => Some(function),
            Callee::Indirect(_) => None,
        }
    }
}

/// The functions that something other than an instruction may call. One can stand twice.
pub fn entries(program: &Program) -> impl Iterator<Item = FuncId> {
    let routines = Routine::ALL.iter().filter_map(|routine| program.routines.get(routine));
    let finalizers = program.layouts.values().map(|layout| layout.finalizer);
    let callbacks = program.drivers.values().flat_map(|driver| driver.callbacks);
    let entries = [program.main, program.start, program.invoke].into_iter();
    let listed = routines.chain(&program.exports).copied();
    entries.chain(finalizers).chain(callbacks).flatten().chain(listed)
}

/// The [`entries`], and the functions that have pointers.
pub fn roots(program: &Program) -> impl Iterator<Item = FuncId> {
    entries(program).chain(program.table.iter().copied())
}

const UNSEEN: u32 = u32::MAX;

#[derive(Clone)]
struct Node {
    /// Its part of `CallGraph::edges`.
    edges: std::ops::Range<u32>,
    /// Tarjan's index of the node, and next its low link.
    number: u32,
    lowest: u32,
    component: u32,
    call_sites: u32,
    recursive: bool,
}

pub struct CallGraph {
    function_count: usize,
    nodes: Vec<Node>,
    edges: Vec<Callee>,
    /// The nodes, component by component, callees first.
    order: Vec<Callee>,
}

impl CallGraph {
    /// The graph of what the [`roots`] reach.
    pub fn new(program: &Program) -> CallGraph {
        CallGraph::from_roots(program, roots(program).map(Callee::Direct))
    }

    pub fn from_roots(program: &Program, roots: impl Iterator<Item = Callee>) -> CallGraph {
        let function_count = program.functions.len();
        let (number, lowest, component) = (UNSEEN, UNSEEN, UNSEEN);
        let node = Node { edges: 0..0, number, lowest, component, call_sites: 0, recursive: false };
        let nodes = vec![node; function_count + program.callees.len()];
        let mut graph = CallGraph { function_count, nodes, edges: Vec::new(), order: Vec::new() };
        for root in roots {
            graph.node_mut(root).call_sites += 1;
            if graph.node(root).number == UNSEEN {
                graph.search(program, root);
            }
        }
        graph
    }

    /// The reachable functions, callees before their callers where no cycle prevents it.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = FuncId> {
        self.order.iter().filter_map(|callee| callee.function())
    }

    /// Like [`Self::bottom_up`], but only a cycle of direct calls puts a caller before a direct
    /// callee.
    pub fn direct_callees_first(&self) -> Vec<FuncId> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.function_count]);
        let mut pending: Vec<_> = self.bottom_up().rev().map(|id| (id, false)).collect();
        while let Some((id, is_done)) = pending.pop() {
            if is_done {
                order.push(id);
            } else if !std::mem::replace(&mut seen[id.index()], true) {
                let callees = self.callees(Callee::Direct(id)).iter();
                pending.push((id, true));
                pending.extend(callees.filter_map(|callee| Some((callee.function()?, false))));
            }
        }
        order
    }

    /// The strongly connected components, callees first.
    pub fn components(&self) -> impl Iterator<Item = &[Callee]> {
        self.order.chunk_by(|&a, &b| self.node(a).component == self.node(b).component)
    }

    pub fn is_reachable(&self, function: FuncId) -> bool {
        self.nodes[function.index()].number != UNSEEN
    }

    /// Whether it lies on a cycle.
    pub fn is_recursive(&self, callee: Callee) -> bool {
        self.node(callee).recursive
    }

    /// The callee of each call site, so one can stand several times.
    pub fn callees(&self, caller: Callee) -> &[Callee] {
        let edges = &self.node(caller).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    /// How many places call it. Being a root or a member of a set of callees counts as one.
    pub fn call_sites(&self, function: FuncId) -> u32 {
        self.nodes[function.index()].call_sites
    }

    fn index(&self, callee: Callee) -> usize {
        match callee {
            Callee::Direct(function) => function.index(),
            Callee::Indirect(callees) => self.function_count + callees.index(),
        }
    }

    fn node(&self, callee: Callee) -> &Node {
        &self.nodes[self.index(callee)]
    }

    fn node_mut(&mut self, callee: Callee) -> &mut Node {
        let index = self.index(callee);
        &mut self.nodes[index]
    }

    /// Tarjan's algorithm, with a stack of its own.
    fn search(&mut self, program: &Program, root: Callee) {
        let mut open = Vec::new();
        let mut path = vec![(root, self.enter(program, root, &mut open))];
        while let Some((caller, edges)) = path.last_mut() {
            let caller = *caller;
            let callee = if let Some(edge) = edges.next() {
                let callee = self.edges[edge as usize];
                self.node_mut(callee).call_sites += 1;
                self.node_mut(callee).recursive |= callee == caller;
                if self.node(callee).number == UNSEEN {
                    path.push((callee, self.enter(program, callee, &mut open)));
                    continue;
                }
                callee
            } else {
                self.leave(caller, &mut open);
                path.pop();
                caller
            };
            let &Node { lowest, component, .. } = self.node(callee);
            if let Some(&(caller, _)) = path.last().filter(|_| component == UNSEEN) {
                let caller = self.node_mut(caller);
                caller.lowest = caller.lowest.min(lowest);
            }
        }
    }

    fn enter(
        &mut self,
        program: &Program,
        callee: Callee,
        open: &mut Vec<Callee>,
    ) -> std::ops::Range<u32> {
        let start = self.edges.len() as u32;
        match callee {
            Callee::Direct(function) => {
                let function = &program.functions[function];
                for block in Cfg::reachable(function) {
                    let block = &function.blocks[block];
                    let ops = block.insts.iter().map(|&inst| function.insts[inst].op);
                    self.edges.extend(ops.filter_map(Callee::of_op));
                    self.edges.extend(Callee::of_terminator(&block.terminator));
                }
            }
            Callee::Indirect(callees) => {
                let functions = &program.callees[callees].functions;
                self.edges.extend(functions.iter().copied().map(Callee::Direct));
            }
        }
        let edges = start..self.edges.len() as u32;
        let number = (self.order.len() + open.len()) as u32;
        open.push(callee);
        let node = self.node_mut(callee);
        (node.number, node.lowest, node.edges) = (number, number, edges.clone());
        edges
    }

    fn leave(&mut self, callee: Callee, open: &mut Vec<Callee>) {
        let &Node { number, lowest, .. } = self.node(callee);
        if number != lowest {
            return;
        }
        let first = open.iter().rposition(|&member| member == callee).expect("it is open");
        let is_cycle = first + 1 < open.len();
        for member in open.drain(first..).rev() {
            let node = self.node_mut(member);
            node.component = number;
            node.recursive |= is_cycle;
            self.order.push(member);
        }
    }
}

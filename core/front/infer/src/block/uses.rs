//! Which variables of a graph have exactly one use, so that their values need not be made in full.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_flow::{Exit, Graph, Inst, Var};
use kindling_load::{Type as BuiltinClass, Value};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Default)]
enum VarUse {
    #[default]
    Unused,
    /// The one use is by the instruction at this index of the block.
    Once(kindling_flow::Block, u32),
    /// The one use is as the argument for this parameter. A `try` splits a block after each risky instruction.
    Continues(Var),
    Other,
}

pub(crate) struct SoleUses {
    graph: Rc<Graph>,
    uses: SecondaryMap<Var, VarUse>,
    /// The results of list displays.
    displays: FxHashSet<Var>,
}

impl SoleUses {
    pub fn of(graph: &Rc<Graph>) -> SoleUses {
        let mut predecessors = SecondaryMap::<kindling_flow::Block, u32>::new();
        for edge in graph.blocks.values().flat_map(|data| data.exit.edges()) {
            predecessors[edge.block] += 1;
        }
        let (mut uses, mut displays) = (SecondaryMap::new(), FxHashSet::default());
        let mut note = |var: Option<Var>, new| {
            if let Some(var) = var {
                uses[var] = if let VarUse::Unused = uses[var] { new } else { VarUse::Other };
            }
        };
        for (block, data) in &graph.blocks {
            for (index, inst) in (0..).zip(&data.insts) {
                inst.args.iter().for_each(|arg| note(arg.as_var(), VarUse::Once(block, index)));
                displays.extend((inst.op == kindling_flow::Op::List).then_some(inst.result));
            }
            note(data.exit.operand(), VarUse::Other);
            for edge in data.exit.edges() {
                let goes_on = matches!(&data.exit, Exit::Try { normal, .. } if normal.block == edge.block)
                    && edge.block > block
                    && predecessors[edge.block] == 1;
                for (arg, &param) in edge.args.iter().zip(&graph.blocks[edge.block].params) {
                    note(
                        arg.as_var(),
                        if goes_on { VarUse::Continues(param) } else { VarUse::Other },
                    );
                }
            }
        }
        SoleUses { graph: graph.clone(), uses, displays }
    }

    fn user(&self, mut var: Var) -> Option<&Inst> {
        loop {
            match self.uses[var] {
                VarUse::Once(block, index) => {
                    return Some(&self.graph.blocks[block].insts[index as usize]);
                }
                VarUse::Continues(param) => var = param,
                VarUse::Unused | VarUse::Other => return None,
            }
        }
    }

    /// Whether a variable goes nowhere but into a `for`, perhaps through `enumerate` or `reversed`.
    pub fn only_feeds_loop(&self, var: Var) -> bool {
        let Some(user) = self.user(var) else { return false };
        let builtin =
            user.args[0].as_const().and_then(Value::as_class).and_then(|class| class.builtin);
        match (&user.op, builtin) {
            (kindling_flow::Op::Iter, _) => true,
            (
                kindling_flow::Op::Call(_),
                Some(BuiltinClass::Enumerate | BuiltinClass::Reversed),
            ) => self.only_feeds_loop(user.result),
            _ => false,
        }
    }

    /// Whether a variable is a list display that one instruction uses.
    pub fn is_temporary_list(&self, var: Var) -> bool {
        self.displays.contains(&var) && self.user(var).is_some()
    }
}

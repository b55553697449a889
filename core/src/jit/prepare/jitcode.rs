//! What the JIT keeps of the program: the functions that it may interpret, and how to treat a call.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use cranelift_entity::SecondaryMap;

use super::Glue;
use super::codewriter::Draft;
use crate::analysis::{Effects, Raises};
use crate::ir::text::Printer;
use crate::ir::{Block, Cfg, DriverId, FuncId, Function, LayoutId, Liveness, Program, Type, Value};
use crate::sorting::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallClass {
    /// Recorded through.
    Regular,
    /// A portal: recorded through, or a call of compiled code.
    Recursive(DriverId),
    /// Stays a call, for this reason.
    Residual(&'static str),
    /// Folded when its arguments are constants, and reused when they repeat.
    Elidable,
    /// Called once for each run of a loop.
    LoopInvariant,
    /// Called while recording, and left out of the trace.
    NotInTrace,
}

impl CallClass {
    pub fn reason(self) -> &'static str {
        match self {
            CallClass::Regular => "it is recorded through",
            CallClass::Recursive(_) => "it is a portal",
            CallClass::Residual(reason) => reason,
            CallClass::Elidable => "it is elidable",
            CallClass::LoopInvariant => "it is loop_invariant",
            CallClass::NotInTrace => "it is not_in_trace",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Portal {
    pub driver: DriverId,
    pub function: FuncId,
    /// Starts with the merge point, whose arguments are its parameters.
    pub header: Block,
}

/// Before an instruction of a block, or before its terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub block: Block,
    pub index: u32,
}

/// A function as it was before exceptions and the collector were made explicit.
pub struct JitCode {
    pub function: Function,
    // Most jitcodes never run, so liveness waits until it is asked for.
    liveness: OnceCell<(Liveness, SecondaryMap<Block, OnceCell<Places>>)>,
}

/// Of a block, by index.
type Places = Box<[OnceCell<Live>]>;

#[derive(Clone)]
struct Live {
    all: Box<[Value]>,
    refs: Box<[Value]>,
}

impl JitCode {
    pub fn new(function: Function) -> JitCode {
        JitCode { function, liveness: OnceCell::new() }
    }

    pub fn live_at(&self, place: Place) -> &[Value] {
        &self.live(place).all
    }

    pub fn refs_at(&self, place: Place) -> &[Value] {
        &self.live(place).refs
    }

    fn live(&self, Place { block, index }: Place) -> &Live {
        let function = &self.function;
        let (liveness, blocks) = self.liveness.get_or_init(|| {
            let mut blocks = SecondaryMap::new();
            blocks.resize(function.blocks.len());
            (Liveness::new(function, &Cfg::new(function)), blocks)
        });
        let count = function.blocks[block].insts.len() + 1;
        let places = blocks[block].get_or_init(|| vec![OnceCell::new(); count].into());
        places[index as usize].get_or_init(|| {
            let all: Box<[Value]> = liveness.live_before(function, block, index as usize).into();
            let refs = all.iter().copied().filter(|&it| function.ty(it) == Type::Ref).collect();
            Live { all, refs }
        })
    }
}

pub struct JitCodes {
    draft: Draft,
    pub(in crate::jit) portals: BTreeMap<DriverId, Portal>,
    pub(in crate::jit) glue: Glue,
}

impl JitCodes {
    pub(super) fn new(draft: Draft, portals: BTreeMap<DriverId, Portal>, glue: Glue) -> JitCodes {
        JitCodes { draft, portals, glue }
    }

    pub(in crate::jit) fn code(&self, function: FuncId) -> &JitCode {
        &self.draft.codes[&function]
    }

    pub(in crate::jit) fn class(&self, callee: FuncId) -> CallClass {
        self.draft.classes[&callee]
    }

    /// Nothing for a function that no portal reaches.
    pub fn class_if_reached(&self, callee: FuncId) -> Option<CallClass> {
        self.draft.classes.get(&callee).copied()
    }

    pub(in crate::jit) fn driver_of(&self, portal: FuncId) -> DriverId {
        let CallClass::Recursive(driver) = self.class(portal) else {
            unreachable!("a trace starts in a portal");
        };
        driver
    }

    pub(in crate::jit) fn text_layout(&self, builtin: FuncId) -> Option<LayoutId> {
        self.draft.texts.get(&builtin).copied()
    }

    pub(in crate::jit) fn effects(&self, callee: FuncId) -> &Effects {
        &self.draft.effects.functions[callee]
    }

    /// The text of every jitcode and the descriptor of every callee, or of those with this name.
    pub fn dump(&self, program: &Program, function: Option<&str>) -> String {
        let mut callees: Vec<_> = self.draft.classes.iter().collect();
        callees.order_by_key(|(id, _)| **id);
        let (mut text, printer) = (String::new(), Printer::new(program));
        for (&id, &class) in callees {
            let name = &*program.functions[id].name;
            if function.is_none_or(|wanted| wanted == name) {
                _ = writeln!(text, "; {name}: {}", self.descriptor(program, id, class));
                if let Some(code) = self.draft.codes.get(&id) {
                    _ = writeln!(text, "{}", printer.function(&code.function));
                }
            }
        }
        text
    }

    fn descriptor(&self, program: &Program, callee: FuncId, class: CallClass) -> String {
        let mut parts = vec![match (class, &program.functions[callee].hints.oopspec) {
            (CallClass::Regular, _) => "regular".to_owned(),
            (CallClass::Recursive(_), _) => "recursive".to_owned(),
            (_, Some(oopspec)) => format!("builtin {oopspec}, {}", class.reason()),
            (_, None) => format!("residual, {}", class.reason()),
        }];
        let effects = self.effects(callee);
        let flags = [
            (effects.raises == Raises::Never, "can't raise"),
            (effects.raises == Raises::Anything, "can raise"),
            (effects.collects, "collects"),
            (effects.forces, "forces"),
            (effects.invalidates, "invalidates"),
        ];
        parts.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, name)| (*name).to_owned()));
        for (verb, fields, items) in [
            ("reads", &effects.fields_read, &effects.items_read),
            ("writes", &effects.fields_written, &effects.items_written),
        ] {
            let fields = fields.ones().filter_map(|field| program.fields.values().nth(field));
            let arrays = items.ones().filter_map(|array| program.layouts.values().nth(array));
            let names: Vec<_> = fields.map(|f| &*f.name).chain(arrays.map(|a| &*a.name)).collect();
            if !names.is_empty() {
                parts.push(format!("{verb} {}", names.join(" ")));
            }
        }
        parts.join("; ")
    }
}

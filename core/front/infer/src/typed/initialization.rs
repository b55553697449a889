//! Which attributes can be read before they are assigned.
//!
//! Such a read gives a null that the attribute's type may not admit, so it needs a check. Most
//! attributes need none: from each allocation, this follows the new instance, also into the calls
//! that it is passed to, and notes what has been assigned by the time other code can see it.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use kindling_flow::Graph;
use kindling_ir::{Op, Storage};
use kindling_syntax::Name;
use rustc_hash::FxHashSet;

use crate::typed::{Action, Bodies, BodyId, Operand, PathEnd, Slot, TypedPath, TypedStep};
use crate::types::{ClassId, TypeKind, Types};

/// After this many steps, or this many nested calls, the instance is taken to have escaped.
const MAX_STEPS: u32 = 4000;
const MAX_CALLS: u32 = 12;

/// The attributes that need a check, each with the class that introduces it.
pub(crate) fn unassigned(types: &Types, bodies: &Bodies) -> FxHashSet<(ClassId, Name)> {
    let classes = &types.classes;
    let mut found = FxHashSet::default();
    let mut note = |class, names: &[Name]| {
        found.extend(names.iter().filter_map(|&name| Some((classes.field(class, name)?.0, name))));
    };
    for (class, def) in classes.defs.iter().filter(|(_, def)| !def.prebuilt.is_empty()) {
        let mut names = at_risk(types, class);
        names.retain(|name| {
            def.prebuilt.iter().any(|object| object.dict().get_name(*name).is_none())
        });
        note(class, &names);
    }
    let (blocks, dispatches) = bodies.reachable_with_dispatches();
    let shared =
        dispatches.into_iter().filter_map(|id| Some(&bodies.dispatches[id].typed.as_ref()?.1));
    for path in blocks.into_iter().map(|at| &bodies.block(at).path).chain(shared) {
        path.visit(&mut |steps, _| {
            for (index, step) in steps.iter().enumerate() {
                let (Action::New, TypeKind::Instance(class)) = (&step.action, step.ty.kind) else {
                    continue;
                };
                let state = Tracking { holders: vec![step.result], missing: at_risk(types, class) };
                // A finalizer also sees an instance whose `__init__` raised.
                if classes[class].finalizer.is_some() {
                    note(class, &state.missing);
                }
                let mut follower =
                    InstanceFollower { bodies, exposed: Vec::new(), steps: 0, calls: 0 };
                if let Some(state) = follower.steps(&steps[index + 1..], state) {
                    follower.escape(state);
                }
                note(class, &follower.exposed);
            }
        });
    }
    found
}

/// The fields of a class that start as a null which their type rules out.
fn at_risk(types: &Types, class: ClassId) -> Vec<Name> {
    let classes = &types.classes;
    let fields = classes.ancestry(class).flat_map(|owner| &classes[owner].fields);
    let risky = fields.filter(|&(name, &cell)| {
        let ty = types.content(cell);
        let is_pointer = matches!(types.storage(ty), Some(Storage::Ref | Storage::Word));
        is_pointer && !ty.nullable && !ty.is_known() && classes.lookup(class, name).is_none()
    });
    risky.map(|(&name, _)| name).collect()
}

/// What is known of the new instance at one point.
#[derive(Clone)]
struct Tracking {
    /// The slots that hold the instance.
    holders: Vec<Slot>,
    /// The attributes that are unassigned on some path to this point.
    missing: Vec<Name>,
}

impl Tracking {
    fn holds(&self, operand: &Operand) -> bool {
        operand.slot.is_some_and(|slot| self.holders.contains(&slot))
    }

    /// The tracking in the block or the function that gets these arguments.
    fn passed(&self, args: &[Operand]) -> Tracking {
        let holders =
            (0..).zip(args).filter(|(_, arg)| self.holds(arg)).map(|(index, _)| Slot(index));
        Tracking { holders: holders.collect(), missing: self.missing.clone() }
    }
}

/// The progress of following the instance through one call.
#[derive(Default)]
struct CallWalk {
    waiting: BTreeMap<kindling_flow::Block, Tracking>,
    /// The holders at the start of each block that has been followed.
    done: BTreeMap<kindling_flow::Block, Vec<Slot>>,
    /// What is missing on return, and whether the result is the instance.
    returned: Option<(Vec<Name>, bool)>,
}

struct InstanceFollower<'a> {
    bodies: &'a Bodies,
    exposed: Vec<Name>,
    steps: u32,
    calls: u32,
}

fn add_all(names: &mut Vec<Name>, more: Vec<Name>) {
    for name in more {
        if !names.contains(&name) {
            names.push(name);
        }
    }
}

impl InstanceFollower<'_> {
    fn escape(&mut self, state: Tracking) -> Option<Tracking> {
        add_all(&mut self.exposed, state.missing);
        None
    }

    /// The state after the steps, if there is any need to go on.
    fn steps(&mut self, steps: &[TypedStep], mut state: Tracking) -> Option<Tracking> {
        for step in steps {
            self.steps += 1;
            if state.missing.is_empty() || self.steps > MAX_STEPS {
                return self.escape(state);
            }
            let is_used = match &step.action {
                Action::If(paths) => paths.iter().any(|path| uses(path, &state)),
                _ => step.args.iter().any(|arg| state.holds(arg)),
            };
            match step.action {
                _ if !is_used => {}
                Action::SetAttr(_, name) if !state.holds(&step.args[1]) => {
                    state.missing.retain(|&other| other != name)
                }
                Action::GetAttr(_, name) => {
                    self.exposed.extend(state.missing.contains(&name).then_some(name))
                }
                Action::Copy | Action::Op(Op::AccessDirectly | Op::Promote) => {
                    state.holders.push(step.result)
                }
                Action::Op(Op::ClassOf | Op::Prim(_) | Op::IsVirtual | Op::IsConstant) => {}
                Action::Call(callee) if self.calls < MAX_CALLS => {
                    let (missing, is_result) = self.call(callee, state.passed(&step.args))?;
                    state.missing = missing;
                    state.holders.extend(is_result.then_some(step.result));
                }
                _ => return self.escape(state),
            }
        }
        Some(state)
    }

    fn call(&mut self, callee: BodyId, state: Tracking) -> Option<(Vec<Name>, bool)> {
        let mut walk = CallWalk::default();
        walk.waiting.insert(Graph::ENTRY, state);
        self.calls += 1;
        while let Some((block, state)) = walk.waiting.pop_first() {
            walk.done.insert(block, state.holders.clone());
            self.path(&self.bodies[callee].blocks[block.index()].path, state, &mut walk);
        }
        self.calls -= 1;
        walk.returned
    }

    fn path(&mut self, path: &TypedPath, state: Tracking, walk: &mut CallWalk) -> Option<Tracking> {
        let state = self.steps(&path.steps, state)?;
        match &path.end {
            PathEnd::Branch(_, paths) => {
                paths.iter().for_each(|path| _ = self.path(path, state.clone(), walk))
            }
            PathEnd::Try(parts) => {
                self.path(&parts.handler, state.clone(), walk);
                let state = self.steps(&parts.guarded, state)?;
                self.path(&parts.normal, state, walk);
            }
            PathEnd::Jump(block, args) => {
                let state = state.passed(args);
                match (walk.done.get(block), walk.waiting.get_mut(block)) {
                    // Going round a loop only assigns more.
                    (Some(holders), _) if *holders == state.holders => {}
                    (None, Some(other)) if other.holders == state.holders => {
                        add_all(&mut other.missing, state.missing)
                    }
                    (None, None) => _ = walk.waiting.insert(*block, state),
                    _ => return self.escape(state),
                }
            }
            PathEnd::Return(value) => match &mut walk.returned {
                None => walk.returned = Some((state.missing.clone(), state.holds(value))),
                Some((missing, is_result)) if *is_result == state.holds(value) => {
                    add_all(missing, state.missing)
                }
                Some(_) => return self.escape(state),
            },
            PathEnd::Raise(exception) if state.holds(exception) => return self.escape(state),
            PathEnd::Raise(_) | PathEnd::Yield(_) | PathEnd::Unreachable => {}
        }
        None
    }
}

fn uses(path: &TypedPath, state: &Tracking) -> bool {
    let mut is_used = false;
    path.visit(&mut |steps, end| {
        is_used |= steps.iter().flat_map(|step| &step.args).any(|arg| state.holds(arg));
        is_used |= matches!(end, Some(PathEnd::Yield(value)) if state.holds(value));
    });
    is_used
}

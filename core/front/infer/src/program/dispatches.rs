//! The dispatches that many uses share.
//!
//! Typing each use of a method for each class, or each call of a variable for each function, would
//! cost uses times cases, and that again for every case that turns up later. So all like uses of a
//! large choice or class tree share one dispatch: they join their arguments into it and read its
//! result, and it passes the arguments on to each case once. The types that come out are the same.
//! A dispatch that meets anything unusual, or an error, gives up, and its uses are typed one by one.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use kindling_load::Function;
use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::classes::Classes;
use crate::program::arguments::CallArguments;
use crate::program::copies::{FunctionInfo, Specialization};
use crate::solver::worklist::Readers;
use crate::typed::{BlockRef, DispatchId, Operand};
use crate::types::sets::ConstantSets;
use crate::types::{CellId, ClassId, ConstId, Lattice, SetId, Type, TypeKind};

/// Up to this many cases, each use has a dispatch of its own.
pub(crate) const FEW_CASES: usize = 16;

/// What a dispatch chooses by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum DispatchSubject {
    /// The class of an instance of this base.
    Instance(ClassId),
    Choice {
        set: SetId,
        nullable: bool,
    },
}

impl DispatchSubject {
    pub fn ty(self) -> Type {
        match self {
            DispatchSubject::Instance(class) => Type::of(TypeKind::Instance(class)),
            DispatchSubject::Choice { set, nullable } => {
                Type::of(TypeKind::Choice(set)).nullable(nullable)
            }
        }
    }
}

/// What is done with the subject in each case.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum DispatchUse {
    /// Reads an attribute that is no field.
    Read(Name),
    CallMethod(Name),
    Call,
    HasAttr(Name),
    Instantiate,
    /// `isinstance(subject, class)`, for this constant class.
    IsInstance(Type),
    /// Calls a `specialize.memo` function on these arguments, with the subject at this index.
    Memo(ConstId, Rc<[Type]>, usize),
}

/// What the uses of one dispatch have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct DispatchKey {
    pub subject: DispatchSubject,
    pub usage: DispatchUse,
    pub positional: usize,
    pub keywords: Vec<Name>,
    pub arguments: ArgumentsAlike,
}

/// How far the arguments of the uses agree. The more they do, the more kinds of callee can take
/// their join in place of each use's own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum ArgumentsAlike {
    Not,
    /// The uses are of an operator's method, which has a copy for each type of number.
    InOperand(Option<TypeKind>),
    /// The arguments have these types, as `specialize.argtype` sees them.
    InOutline(Vec<Type>),
}

impl ArgumentsAlike {
    /// Whether all uses would call the same copy of the function, in the same way.
    pub fn suffices_for(&self, function: &Function, info: FunctionInfo) -> bool {
        let is_plain = !info.enforces_types && function.code.star.is_none();
        info.intrinsic.is_none()
            && match (info.policy, self) {
                (
                    Specialization::Single | Specialization::Types(_),
                    ArgumentsAlike::InOutline(_),
                )
                | (Specialization::Operand { may_decline: false }, ArgumentsAlike::InOutline(_)) => {
                    true
                }
                (Specialization::Single, _)
                | (Specialization::Operand { may_decline: false }, ArgumentsAlike::InOperand(_)) => {
                    is_plain
                }
                _ => false,
            }
    }
}

/// What the uses of a dispatch depend on, besides its result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DispatchStatus {
    /// Some case of a [`DispatchUse::Read`] finds a method, which needs no dispatch until its call.
    pub has_methods: bool,
    /// Some case gives a value, or calls a function for one.
    pub has_values: bool,
    /// The join of what the cases can raise.
    pub raised: Type,
    pub gave_up: bool,
}

pub(crate) struct DispatchState {
    pub key: DispatchKey,
    /// The join of the arguments of all uses.
    pub arguments: Vec<Type>,
    pub result: CellId,
    /// How many of the subject's cases have been given `arguments`.
    pub reached: usize,
    pub status: DispatchStatus,
    /// The blocks to wake when `status` changes.
    pub users: Readers,
    /// Where errors in the cases are reported.
    pub first_use: (Option<BlockRef>, Span),
}

impl DispatchState {
    /// The joined arguments, each as an operand that `operand` makes.
    pub fn call_arguments(&self, operand: impl FnMut(Type) -> Operand) -> CallArguments {
        let mut values = self.arguments.iter().copied().map(operand);
        let positional = values.by_ref().take(self.key.positional).collect();
        CallArguments {
            positional,
            keywords: self.key.keywords.iter().copied().zip(values).collect(),
            is_for_hook: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct SharedDispatches {
    states: PrimaryMap<DispatchId, DispatchState>,
    ids: FxHashMap<DispatchKey, DispatchId>,
    on_class: FxHashMap<ClassId, Vec<DispatchId>>,
    on_set: FxHashMap<SetId, Vec<DispatchId>>,
    /// The dispatches with cases that they have not reached.
    behind: IndexSet<DispatchId, FxBuildHasher>,
}

impl Index<DispatchId> for SharedDispatches {
    type Output = DispatchState;

    fn index(&self, id: DispatchId) -> &DispatchState {
        &self.states[id]
    }
}

impl IndexMut<DispatchId> for SharedDispatches {
    fn index_mut(&mut self, id: DispatchId) -> &mut DispatchState {
        &mut self.states[id]
    }
}

impl SharedDispatches {
    pub fn find(&self, key: &DispatchKey) -> Option<DispatchId> {
        self.ids.get(key).copied()
    }

    pub fn add(
        &mut self,
        key: DispatchKey,
        result: CellId,
        first_use: (Option<BlockRef>, Span),
    ) -> DispatchId {
        let id = self.states.next_key();
        match key.subject {
            DispatchSubject::Instance(class) => self.on_class.entry(class).or_default().push(id),
            DispatchSubject::Choice { set, .. } => self.on_set.entry(set).or_default().push(id),
        }
        self.ids.insert(key.clone(), id);
        let status = DispatchStatus {
            has_methods: false,
            has_values: false,
            raised: Type::NEVER,
            gave_up: false,
        };
        let arguments = vec![Type::NEVER; key.positional + key.keywords.len()];
        let users = Readers::default();
        self.states.push(DispatchState {
            key,
            arguments,
            result,
            reached: 0,
            status,
            users,
            first_use,
        })
    }

    /// Widens the arguments to admit those of one more use. A conflict leaves one unknown.
    pub fn admit(&mut self, id: DispatchId, args: &[Operand], lattice: &mut Lattice) {
        let state = &mut self.states[id];
        for (old, arg) in state.arguments.iter_mut().zip(args) {
            let joined = lattice.join(*old, arg.ty).unwrap_or(Type::UNKNOWN);
            if joined != *old {
                (*old, state.reached) = (joined, 0);
                self.behind.insert(id);
            }
        }
    }

    /// Takes in a class that has just got its first instance.
    pub fn add_live_class(&mut self, class: ClassId, classes: &Classes) {
        let dispatches = classes.ancestry(class).filter_map(|base| self.on_class.get(&base));
        self.behind.extend(dispatches.flatten());
    }

    pub fn take_behind(&mut self, sets: &mut ConstantSets) -> Vec<DispatchId> {
        let dispatches = sets.take_grown().into_iter().filter_map(|set| self.on_set.get(&set));
        self.behind.extend(dispatches.flatten());
        std::mem::take(&mut self.behind).into_iter().collect()
    }
}

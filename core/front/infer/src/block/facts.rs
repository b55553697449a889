//! What the outcome of a test tells of the values that it tests, within a block and across an edge.

use crate::block::CurrentBlock;
use crate::errors::{RuleResult, Stuck};
use crate::typed::{Operand, Slot};
use crate::types::{Lattice, Type, TypeKind, Types};

/// When the bool in `test` is `outcome`, the value in `subject` has this type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TestFact {
    test: Slot,
    outcome: bool,
    subject: Slot,
    ty: Type,
}

/// A fact without its type: the test, the subject and the outcome.
type Claim = (Slot, Slot, bool);
impl TestFact {
    fn claim(&self) -> Claim {
        (self.test, self.subject, self.outcome)
    }
}

impl CurrentBlock {
    /// Notes that `subject` has the type `ty` wherever `test` has this outcome.
    pub fn learn(&mut self, test: Operand, outcome: bool, subject: Operand, ty: Type) {
        if let (Some(test), Some(subject)) = (test.slot, subject.slot) {
            self.facts.push(TestFact { test, outcome, subject, ty });
        }
    }
    /// The indexes of the facts that can be about a test.
    fn facts_for(&self, test: Operand) -> std::ops::Range<usize> {
        self.state(test).map_or(0..0, |state| state.first_fact..self.facts.len())
    }

    /// Notes that `opposite` is `not test`.
    pub fn learn_opposite(&mut self, opposite: Operand, test: Operand) {
        for index in self.facts_for(test) {
            let fact = self.facts[index];
            if let (true, Some(test)) = (Some(fact.test) == test.slot, opposite.slot) {
                self.facts.push(TestFact { test, outcome: !fact.outcome, ..fact });
            }
        }
    }

    /// Takes it that a test has this outcome, for the rest of the path.
    pub fn assume(&mut self, test: Operand, outcome: bool, types: &mut Types) -> RuleResult<()> {
        for index in self.facts_for(test) {
            let fact = self.facts[index];
            if Some(fact.test) == test.slot && fact.outcome == outcome {
                let known = self.refined(Operand { slot: Some(fact.subject), ty: fact.ty });
                let ty = if known.ty.nullable { fact.ty } else { types.without_none(fact.ty) };
                if ty.is_never() {
                    return Err(Stuck::Never);
                }
                self.narrow(known, ty);
            }
        }
        self.narrow(test, types.bool(outcome).ty);
        Ok(())
    }

    /// The facts about the arguments of a jump, as facts about the parameters of its target.
    pub fn facts_passed(&self, args: &[Operand]) -> Vec<TestFact> {
        let places = |slot| (0u32..).zip(args).filter(move |(_, arg)| arg.slot == Some(slot));
        let mut passed = Vec::new();
        for fact in &self.facts {
            for (test, _) in places(fact.test) {
                let moved =
                    |(subject, _)| TestFact { test: Slot(test), subject: Slot(subject), ..*fact };
                passed.extend(places(fact.subject).map(moved));
            }
        }
        passed
    }
}

/// One way into a block: the types of its parameters, and the facts about them.
pub(crate) struct EdgeFacts<'a> {
    pub types: &'a [Type],
    pub facts: &'a [TestFact],
}

/// The facts that hold on both of two ways into a block.
pub(crate) fn merge_facts(
    old: &EdgeFacts,
    new: &EdgeFacts,
    lattice: &mut Lattice,
) -> Vec<TestFact> {
    let mut claims: Vec<_> = old.facts.iter().chain(new.facts).map(TestFact::claim).collect();
    // In `a and b`, the edge that skips `b` has a constant, and only the other narrows `a`.
    let pairs = || (0..).map(Slot).zip(old.types.iter().zip(new.types));
    for (test, (param, arg)) in pairs().filter(|(_, (param, _))| param.kind == TypeKind::Bool) {
        if param.constant != arg.constant {
            for (subject, _) in pairs().filter(|(_, (param, arg))| param != arg) {
                claims.extend([(test, subject, false), (test, subject, true)]);
            }
        }
    }
    claims.sort_unstable_by_key(|&(test, subject, outcome)| (test.0, subject.0, outcome));
    claims.dedup();
    claims.into_iter().filter_map(|claim| merge_claim(claim, [old, new], lattice)).collect()
}

/// What holds of a claim's subject on both ways, if that is more than its type says.
fn merge_claim(claim: Claim, sides: [&EdgeFacts; 2], lattice: &mut Lattice) -> Option<TestFact> {
    let (test, subject, outcome) = claim;
    let [old, new] = sides.map(|EdgeFacts { types, facts }| {
        let fact = facts.iter().find(|fact| fact.claim() == claim);
        match lattice.types.known_bool(types[test.0 as usize].into()) {
            Some(known) if known != outcome => Type::NEVER,
            _ => fact.map_or(types[subject.0 as usize], |fact| fact.ty),
        }
    });
    let [first, second] = sides.map(|side| side.types[subject.0 as usize]);
    let (ty, whole) = (lattice.join(old, new).ok()?, lattice.join(first, second).ok()?);
    let is_stored_alike =
        ty.kind == whole.kind || matches!(ty.kind, TypeKind::Instance(_) | TypeKind::None);
    (is_stored_alike && ty != whole).then_some(TestFact { test, outcome, subject, ty })
}

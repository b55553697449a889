//! The typing rules of lists. What they do is in `kindling.lists`.

use kindling_ir::Fault;
use kindling_load::{BuiltinMethod, SpecialMethod};
use kindling_syntax::Name;

use crate::errors::conflicts::JoinPoint;
use crate::errors::warnings::Warning;
use crate::errors::{RuleResult, Stuck};
use crate::program::library::Library;
use crate::rules::Typer;
use crate::typed::{Action, Operand};
use crate::types::{ArrayRole, CellId, ListId, Type, TypeKind, Types};

pub(super) const LIST_METHODS: &[BuiltinMethod] = {
    use kindling_load::BuiltinMethod::*;
    &[Append, Count, Extend, Index, Insert, Pop, Remove, Reverse]
};

impl Typer<'_> {
    /// The container that the current expression makes: the same one at each visit.
    pub(super) fn container_here(&mut self, make: impl FnOnce(&mut Types) -> TypeKind) -> TypeKind {
        *self
            .caches
            .containers
            .entry(self.here.next_container())
            .or_insert_with(|| make(&mut self.types))
    }

    /// The list that the current expression makes, and the cell of its items.
    pub(super) fn list_here(&mut self) -> (Type, CellId) {
        match self.container_here(|types| TypeKind::List(types.new_list())) {
            TypeKind::List(list) => (Type::of(TypeKind::List(list)), self.types.list(list).items),
            // The expression made a dict while its operands had other types.
            _ => self.list_here(),
        }
    }

    /// A new list whose items have the type in a cell.
    pub(super) fn list_sharing(&mut self, items: CellId) -> Type {
        let (list, own) = self.list_here();
        self.merge(own, items, JoinPoint::Items);
        list
    }

    pub(super) fn list_display(&mut self, items: &[Operand]) -> RuleResult {
        let (ty, cell) = self.list_here();
        items.iter().for_each(|item| self.write(cell, item.ty.varying(), JoinPoint::Items));
        self.fill_new_list(ty, items)
    }

    pub(super) fn fill_new_list(&mut self, ty: Type, items: &[Operand]) -> RuleResult {
        let length = self.types.int(items.len() as i64);
        let list = self.allocate(Action::NewSequence, &[length], ty)?;
        for (index, &item) in (0..).zip(items) {
            let index = self.types.int(index);
            self.steps().effect(Action::SetItem, &[list, index, item])?;
        }
        Ok(list)
    }

    /// Admits a value to a container's cell, and gives it as the container holds it.
    pub(super) fn store(&mut self, value: Operand, cell: CellId, place: JoinPoint) -> RuleResult {
        self.write(cell, value.ty.varying(), place);
        if !self.settled {
            return Ok(value);
        }
        let content = self.read(cell);
        let is_pointer = self.types.or_none(content).is_some_and(|ty| ty.kind == content.kind);
        let nullable = content.nullable || is_pointer && content.constant.is_none();
        self.steps().emit(Action::Convert, &[value], content.nullable(nullable))
    }
    /// Notes that a list's items are written, and perhaps its length. Gives their cell.
    pub(super) fn changing(&mut self, list: ListId, resizes: bool) -> CellId {
        self.types.note_list_change(list, resizes.then_some(self.here.span))
    }

    /// Any iterable as a list whose items have the type in a cell.
    pub(super) fn list_like(&mut self, value: Operand, items: CellId) -> RuleResult {
        let value = self.present(value)?;
        let list =
            if let TypeKind::List(_) = value.ty.kind { value } else { self.list_from(value)? };
        let TypeKind::List(id) = list.ty.kind else { return Ok(list) };
        self.merge(items, self.types.list(id).items, JoinPoint::Items);
        Ok(list)
    }

    /// `list(value)`.
    pub(super) fn list_from(&mut self, value: Operand) -> RuleResult {
        let value = self.present(value)?;
        match value.ty.kind {
            TypeKind::List(_) => self.get_slice(value, Type::NONE.into(), Type::NONE.into()),
            TypeKind::Tuple(_) => {
                let items = self.steps().all_parts(value)?;
                self.list_display(&items)
            }
            TypeKind::Instance(_)
            | TypeKind::Dict(_)
            | TypeKind::Iterator(..)
            | TypeKind::ByteArray => self.call_library(Library::ToList, &[value]),
            kind if kind.is_text() => {
                let (ty, items) = self.list_here();
                let item = if kind.is_unicode() { TypeKind::UniChar } else { TypeKind::Char };
                self.write(items, Type::of(item).at(self.here.span), JoinPoint::Items);
                self.call_helper(Library::ListFromText, &[ty.into(), value], ty)
            }
            _ => Err(self
                .explain()
                .wrong_type(value, "this must be something to iterate over")
                .into()),
        }
    }

    pub(super) fn range_list(&mut self, bounds: [Operand; 3], item: Type) -> RuleResult {
        let (ty, items) = self.list_here();
        self.write(items, item.at(self.here.span), JoinPoint::Items);
        self.call_helper(Library::ListFromRange, &[&[ty.into()], &bounds[..]].concat(), ty)
    }

    fn items_of(&self, list: Operand) -> RuleResult<(ListId, CellId)> {
        let TypeKind::List(id) = list.ty.kind else { return Err(Stuck::Never) };
        Ok((id, self.types.list(id).items))
    }

    /// The result of a comprehension, from the list that it was gathered in.
    pub(super) fn finish_list(&mut self, gathered: Operand) -> RuleResult {
        let TypeKind::List(id) = gathered.ty.kind else { return Ok(gathered) };
        let ty = self.list_sharing(self.types.list(id).items);
        let role = |list| self.types.list(list).role();
        let has_same_layout =
            matches!(ty.kind, TypeKind::List(list) if role(list) == ArrayRole::Plain);
        let helper = if has_same_layout { Library::ListFinish } else { Library::ListCopy };
        self.call_helper(helper, &[ty.into(), gathered], ty)
    }

    pub(super) fn concat_lists(&mut self, a: Operand, b: Operand) -> RuleResult {
        let (a, (_, items)) = (self.present(a)?, self.items_of(a)?);
        let b = self.list_like(b, items)?;
        let ty = self.list_sharing(items);
        self.call_helper(Library::ListConcat, &[ty.into(), a, b], ty)
    }

    pub(super) fn equal_lists(&mut self, a: Operand, b: Operand) -> RuleResult {
        self.merge(self.items_of(a)?.1, self.items_of(b)?.1, JoinPoint::Items);
        self.call_helper(Library::ListEq, &[a, b], Type::BOOL)
    }

    pub(super) fn repeat_list(&mut self, list: Operand, count: Operand) -> RuleResult {
        let (list, (_, items)) = (self.present(list)?, self.items_of(list)?);
        let count = self.integer(count, "a count")?;
        let ty = self.list_sharing(items);
        match self.take_back_display(list) {
            Some(item) => {
                let item = self.store(item, items, JoinPoint::Items)?;
                self.call_helper(Library::ListFilled, &[ty.into(), item, count], ty)
            }
            None => self.call_helper(Library::ListRepeat, &[ty.into(), list, count], ty),
        }
    }

    /// For the `[x]` of `[x] * n`, gives `x` and removes the steps that made the list.
    fn take_back_display(&mut self, list: Operand) -> Option<Operand> {
        if self.here.catches != Default::default() || !self.is_temporary_list(list) {
            return None;
        }
        let steps = &self.here.steps;
        let at = steps.iter().rposition(|step| Some(step.result) == list.slot)?;
        let (made, filled) = (&steps[at], steps.get(at + 1)?);
        let is_single = matches!(made.action, Action::NewSequence)
            && self.types.known_int(made.args[0]) == Some(1)
            && matches!(filled.action, Action::SetItem)
            && filled.args[0].slot == list.slot;
        if !is_single {
            return None;
        }
        let item = filled.args[2];
        for step in &mut self.here.steps[at..at + 2] {
            (step.action, step.args, step.ty) = (Action::Copy, Default::default(), Type::NONE);
        }
        Some(item)
    }
    /// Whether the operand is a list display that only the current instruction uses.
    fn is_temporary_list(&mut self, operand: Operand) -> bool {
        let Some(at) = self.here.at else { return false };
        let inst = self.bodies[at.body].graph.blocks[at.block].insts.get(self.here.index);
        let mut vars =
            inst.into_iter().flat_map(|inst| &inst.args).filter_map(kindling_flow::Operand::as_var);
        let var = vars.find(|&var| self.here.variable(var).slot == operand.slot);
        var.is_some_and(|var| self.caches.uses(at.body, &self.bodies).is_temporary_list(var))
    }

    pub(super) fn repeat_list_in_place(&mut self, list: Operand, count: Operand) -> RuleResult {
        let (list, (id, _)) = (self.present(list)?, self.items_of(list)?);
        let count = self.integer(count, "a count")?;
        self.changing(id, true);
        self.call_helper(Library::ListRepeatInPlace, &[list, count], Type::NONE).map(|_| list)
    }

    pub(super) fn extend_list(&mut self, list: Operand, more: Operand) -> RuleResult {
        let (list, (id, items)) = (self.present(list)?, self.items_of(list)?);
        self.changing(id, true);
        let more = self.list_like(more, items)?;
        self.call_helper(Library::ListExtend, &[list, more], Type::NONE)
    }
    pub(super) fn list_contains(&mut self, list: Operand, item: Operand) -> RuleResult {
        self.search_list(Library::ListContains, list, item, Type::BOOL)
    }

    /// A call of a function that compares the list's items with `item`.
    fn search_list(
        &mut self,
        function: Library,
        list: Operand,
        item: Operand,
        result: Type,
    ) -> RuleResult {
        self.warn_if_defined(
            item,
            &[SpecialMethod::Eq, SpecialMethod::Cmp],
            Warning::IgnoredEquality,
        );
        let item = self.store(item, self.items_of(list)?.1, JoinPoint::Items)?;
        self.call_helper(function, &[list, item], result)
    }

    pub(super) fn list_method(
        &mut self,
        list: Operand,
        name: Name,
        args: &[Operand],
    ) -> RuleResult {
        use kindling_load::BuiltinMethod::*;
        let ((id, items), method) = (self.items_of(list)?, BuiltinMethod::from_name(&name));
        if let Some(Append | Insert | Pop | Remove | Reverse) = method {
            self.changing(id, method != Some(Reverse));
        }
        match (method, args) {
            (Some(Append), &[item]) => {
                let item = self.store(item, items, JoinPoint::Items)?;
                self.call_helper(Library::ListAppend, &[list, item], Type::NONE)
            }
            (Some(Remove), &[item]) => {
                self.search_list(Library::ListRemove, list, item, Type::NONE)
            }
            (Some(Index), &[item]) => self.search_list(Library::ListIndex, list, item, Type::COUNT),
            (Some(Count), &[item]) => self.search_list(Library::ListCount, list, item, Type::COUNT),
            (Some(Insert), &[index, item]) => {
                let args = [
                    list,
                    self.integer(index, "an index")?,
                    self.store(item, items, JoinPoint::Items)?,
                ];
                self.call_helper(Library::ListInsert, &args, Type::NONE)
            }
            (Some(Extend), &[more]) => self.extend_list(list, more),
            (Some(Reverse), []) => self.call_helper(Library::ListReverse, &[list], Type::NONE),
            (Some(Pop), []) => {
                let is_filled = self.truth(list)?;
                self.check(Fault::IndexOutOfRange, is_filled)?;
                let item = self.read(items);
                self.call_helper(Library::ListPopLast, &[list], item)
            }
            (Some(Pop), &[index]) => {
                let (position, item) = (self.position(list, index)?, self.read(items));
                self.call_helper(Library::ListPop, &[list, position], item)
            }
            (None, &[item]) if SpecialMethod::from_name(&name) == Some(SpecialMethod::Contains) => {
                self.list_contains(list, item)
            }
            _ => {
                Err(self.explain().wrong_argument_count(&format!("list.{name}"), args.len()).into())
            }
        }
    }
}

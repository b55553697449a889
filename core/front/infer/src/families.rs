//! Methods and class attributes of a class with many subclasses.
//!
//! Typing each use for each class would cost uses times classes, and that again for every class
//! that turns up later. So all uses of one kind share a *family*: they join their arguments into it
//! and read its result, and it passes the arguments on to each class once. The types that come out
//! are the same. A family that meets anything unusual, an error too, gives up, and its uses are
//! typed one by one.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use kindling_load::Value;
use kindling_source::Span;
use kindling_syntax::Name;
use rustc_hash::FxHashMap;

use crate::attributes::{Definition, is_method};
use crate::calls::Arguments;
use crate::overloading::is_operator_method;
use crate::typed::{Action, End, Operand, SharedDispatch, Site};
use crate::types::{CellId, ClassId, Kind, Type};
use crate::{Inference, Outcome};

/// Up to this many classes, each use has a dispatch of its own.
const FEW_CLASSES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FamilyId(u32);
entity_impl!(FamilyId);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Use {
    Read,
    /// With this many positional arguments, then these keywords. An operator's method has a copy
    /// for each kind of number, so those uses are apart too.
    Call(usize, Vec<Name>, Option<Kind>),
}

struct Family {
    class: ClassId,
    name: Name,
    usage: Use,
    /// The join of the arguments of all uses.
    arguments: Vec<Type>,
    result: CellId,
    /// How many of the live classes have been given `arguments`.
    reached: usize,
    has_methods: bool,
    has_values: bool,
    gave_up: bool,
    /// The blocks that depend on the three flags.
    users: Vec<Site>,
    first_use: (Option<Site>, Span),
    dispatch: Rc<SharedDispatch>,
}

#[derive(Default)]
pub(crate) struct Families {
    all: PrimaryMap<FamilyId, Family>,
    ids: FxHashMap<(ClassId, Name, Use), FamilyId>,
    of_class: FxHashMap<ClassId, Vec<FamilyId>>,
    /// Those with classes that they have not reached.
    behind: Vec<FamilyId>,
}

impl Families {
    pub fn note_new_subclass(&mut self, base: ClassId) {
        self.behind.extend(self.of_class.get(&base).into_iter().flatten());
    }
}

impl Family {
    fn arguments(&self, mut operand: impl FnMut(Type) -> Operand) -> Arguments {
        let mut values = self.arguments.iter().map(|&ty| operand(ty));
        let Use::Call(count, keywords, _) = &self.usage else { return Arguments::default() };
        let positional = values.by_ref().take(*count).collect();
        let keywords = keywords.iter().copied().zip(values).collect();
        Arguments { positional, keywords, is_for_hook: false }
    }

    fn flags(&self) -> [bool; 3] {
        [self.has_methods, self.has_values, self.gave_up]
    }
}

impl Inference<'_> {
    /// Reads an attribute that is no field, unless that needs a dispatch of its own.
    pub(crate) fn read_in_family(&mut self, instance: Operand, name: Name) -> Option<Outcome> {
        let id = self.join_family(instance.ty, name, Use::Read, &[])?;
        match (self.families.all[id].has_methods, self.families.all[id].has_values) {
            (true, false) => Some(self.bound(instance, name)),
            (false, true) => self.shared_dispatch(id, &[instance]),
            _ => None,
        }
    }

    /// Calls a method, unless that needs a dispatch of its own.
    pub(crate) fn call_in_family(
        &mut self,
        receiver: Operand,
        name: Name,
        args: &Arguments,
    ) -> Option<Outcome> {
        let keywords = args.keywords.iter().map(|&(keyword, _)| keyword).collect();
        let operand = args.positional.first().map(|operand| operand.ty.kind);
        let number = operand.filter(|kind| kind.is_number() && is_operator_method(&name));
        let usage = Use::Call(args.positional.len(), keywords, number);
        let id = self.join_family(receiver.ty, name, usage, &args.all())?;
        self.shared_dispatch(id, &args.after(receiver).all())
    }

    fn shared_dispatch(&mut self, id: FamilyId, inputs: &[Operand]) -> Option<Outcome> {
        let result = self.read(self.families.all[id].result);
        if result.kind == Kind::Unknown {
            return None;
        }
        let dispatch = self.families.all[id].dispatch.clone();
        if !dispatch.callees.borrow().is_empty() {
            self.may_raise_anything();
        }
        Some(self.emit(Action::Shared(dispatch), inputs, result))
    }

    fn join_family(
        &mut self,
        instance: Type,
        name: Name,
        usage: Use,
        args: &[Operand],
    ) -> Option<FamilyId> {
        let Kind::Instance(class) = instance.kind else { return None };
        if instance.is_known() || self.types.classes[class].live.len() <= FEW_CLASSES {
            return None;
        }
        let Families { all, ids, of_class, .. } = &mut self.families;
        let id = *ids.entry((class, name, usage)).or_insert_with_key(|(.., usage)| {
            of_class.entry(class).or_default().push(all.next_key());
            all.push(Family {
                class,
                name,
                usage: usage.clone(),
                arguments: vec![Type::NEVER; args.len()],
                result: self.types.new_cell(Type::NEVER, false),
                reached: 0,
                has_methods: false,
                has_values: false,
                gave_up: false,
                users: Vec::new(),
                first_use: (self.here.site, self.here.span),
                dispatch: Rc::default(),
            })
        });
        let is_new = self.families.all[id].reached == 0;
        for (index, arg) in args.iter().enumerate() {
            let old = self.families.all[id].arguments[index];
            let joined = self.join(old, arg.ty).unwrap_or(Type::UNKNOWN);
            let family = &mut self.families.all[id];
            if joined != old {
                (family.arguments[index], family.reached) = (joined, 0);
                self.families.behind.push(id);
            }
        }
        if is_new && self.families.all[id].users.is_empty() {
            self.catch_up(id);
        }
        let family = &mut self.families.all[id];
        self.here.watch(&mut family.users);
        (!family.gave_up).then_some(id)
    }

    /// Whether there was a family to bring up to date.
    pub(crate) fn update_families(&mut self) -> bool {
        let behind = std::mem::take(&mut self.families.behind);
        behind.iter().for_each(|&id| self.catch_up(id));
        !behind.is_empty()
    }

    /// Runs `work` apart from the current block, as if at the family's first use.
    fn at_first_use<T>(&mut self, id: FamilyId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.here);
        (self.here.site, self.here.span) = self.families.all[id].first_use;
        let result = work(self);
        self.here = outer;
        result
    }

    fn catch_up(&mut self, id: FamilyId) {
        let family = &self.families.all[id];
        let (before, had_callees) = (family.flags(), !family.dispatch.callees.borrow().is_empty());
        self.at_first_use(id, |this| {
            while let family = &mut this.families.all[id]
                && let Some(&class) = this.types.classes[family.class].live.get(family.reached)
                && !family.gave_up
            {
                family.reached += 1;
                let definition = this.types.classes.lookup(class, &family.name);
                let is_wrong = family.arguments.contains(&Type::UNKNOWN);
                if is_wrong || this.add_member(id, class, definition).is_none() {
                    this.families.all[id].gave_up = true;
                }
            }
        });
        let family = &mut self.families.all[id];
        if family.flags() != before || had_callees == family.dispatch.callees.borrow().is_empty() {
            let users = std::mem::take(&mut family.users);
            self.wake_all(users);
        }
    }

    fn add_member(&mut self, id: FamilyId, class: ClassId, definition: Definition) -> Option<()> {
        let Some((value, mixer)) = definition else { return Some(()) };
        let family = &mut self.families.all[id];
        let function = match (&family.usage, value) {
            (Use::Call(..), function) => function,
            (Use::Read, value) if is_method(&value) => {
                family.has_methods = true;
                return Some(());
            }
            (Use::Read, Value::Property(property)) => property.getter.clone(),
            (Use::Read, value) => {
                family.has_values = true;
                let (result, ty) = (family.result, self.constant(&value).ok()?.ty);
                return self.grow(result, ty).ok();
            }
        };
        family.has_values = true;
        let receiver = Type::of(Kind::Instance(class)).at(self.here.span);
        let args = family.arguments(Operand::from).after(receiver.into());
        let Value::Function(function) = function else { return None };
        if is_operator_method(&family.name) {
            self.mark_as_operator(&function).ok()?;
        }
        if !self.function_info(&function).ok()?.is_ordinary() || function.code.star.is_some() {
            return None;
        }
        let (body, _) = self.enter(&function, &args, mixer).ok()?;
        let family = &self.families.all[id];
        if family.dispatch.callees.borrow_mut().insert(body) {
            self.feed(self.bodies[body].result, family.result);
        }
        Some(())
    }

    /// Types each family's one dispatch. No type grows any more by now.
    pub(crate) fn finish_families(&mut self) -> Outcome<()> {
        for id in self.families.all.keys() {
            let family = &self.families.all[id];
            if family.gave_up || !family.has_values || family.has_methods {
                continue;
            }
            self.at_first_use(id, |this| -> Outcome<()> {
                let family = &this.families.all[id];
                let (name, is_read) = (family.name, family.usage == Use::Read);
                let receiver = this.here.new_slot(Type::of(Kind::Instance(family.class)));
                let args = family.arguments(|ty| this.here.new_slot(ty));
                let path = this.path(|this| {
                    let value = match is_read {
                        true => this.read_by_class(receiver, name, false),
                        false => this.call_by_class(receiver, name, &args),
                    };
                    value.map(End::Yield)
                })?;
                let inputs = args.after(receiver).all();
                this.families.all[id].dispatch.typed.get_or_init(|| (inputs, path));
                Ok(())
            })?;
        }
        Ok(())
    }
}

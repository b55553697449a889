//! Which typed copy of a function a call goes to.

use std::rc::Rc;

use kindling_load::rpython::Mark;
use kindling_load::{Function, Value};

use crate::errors::RuleResult;
use crate::program::arguments::CallArguments;
use crate::program::copies::{CopyKey, FunctionInfo, Specialization};
use crate::program::dispatches::DispatchUse;
use crate::rules::Typer;
use crate::typed::{BlockRef, BodyId, Operand, Operands, TypedBlock, TypedBody};
use crate::types::{ClassId, Type, TypeKind};

const MAX_STAR_ARGUMENTS: usize = 255;

impl Typer<'_> {
    pub(super) fn function_info(&mut self, function: &Rc<Function>) -> RuleResult<FunctionInfo> {
        self.specializer.info(function, self.interpreter, self.here.span)
    }

    pub(super) fn mark_as_operator(&mut self, function: &Rc<Function>) -> RuleResult<()> {
        self.specializer.mark_as_operator(function, self.interpreter, self.here.span)
    }

    /// The copy of a function that something other than the program calls.
    pub(crate) fn root_body(
        &mut self,
        function: &Rc<Function>,
        params: &[Type],
    ) -> RuleResult<BodyId> {
        let args: Vec<_> = params.iter().map(|&ty| Operand::from(ty)).collect();
        let (body, _) = self.enter(function, &args[..].into(), None)?;
        self.bodies.roots.push(body);
        Ok(body)
    }
    /// Finds or makes the copy for these arguments and passes their types to it. Gives the value
    /// of each of its parameters.
    pub(super) fn enter(
        &mut self,
        function: &Rc<Function>,
        args: &CallArguments,
        mixer: Option<ClassId>,
    ) -> RuleResult<(BodyId, Operands)> {
        let mut info = self.function_info(function)?;
        let is_hook = args.is_for_hook || self.delegates_to_hook(function, &args.positional);
        let mut args = self.bind(function, args)?;
        if is_hook {
            info.policy = Specialization::ValuesAndTypes(0b10);
        }
        if info.enforces_types {
            self.enforce_arguments(function, &mut args)?;
        }
        let fixed = function.code.params.len();
        if args.len() > fixed + MAX_STAR_ARGUMENTS {
            let message = format!("this call has more than {MAX_STAR_ARGUMENTS} arguments for `*`");
            return Err(self.error(message).help("pass a list").into());
        }
        let spreads = function.code.star.is_some() && Mark::Spreads.is_set(&function.dict);
        let mut keys = Vec::new();
        let mut types: Vec<Type> = args.iter().map(|arg| arg.ty).collect();
        if info.policy != Specialization::Single || args.len() > fixed {
            for (index, ty) in types.iter_mut().enumerate() {
                keys.push(match spreads && index >= fixed {
                    true => CopyKey::Any,
                    false => self.key_for(function, info, index, ty)?,
                });
            }
        }
        if let (Specialization::Operand { may_decline }, &[receiver, other, ..]) =
            (info.policy, &types[..])
            && fixed > 1
        {
            keys[1] = CopyKey::of_operand(receiver, other, may_decline, &self.types.classes);
        }
        keys.extend(mixer.map(CopyKey::Mixer));
        keys.extend(is_hook.then_some(CopyKey::Hook));
        if info.policy == Specialization::CallSite {
            keys.push(CopyKey::Call(self.here.body(), self.here.var));
        }
        if function.code.star.is_some() && !spreads {
            let rest = self.tuple(&args[fixed..])?;
            let parts = self.types.intern_parts(&types[fixed..]);
            args.truncate(fixed);
            types.truncate(fixed);
            args.push(rest);
            types.push(Type::of(TypeKind::Tuple(parts)).at(self.here.span));
        }
        let key = (function.id, keys);
        let body = match self.specializer.copy(&key) {
            Some(body) => body,
            None => {
                let body = self.new_body(function, &key.1, args.len())?;
                self.specializer.add_copy(key, body);
                body
            }
        };
        self.arrive(BlockRef::entry(body), types.into_iter());
        Ok((body, args))
    }

    /// What one argument adds to the choice of a copy. This may change the type that is passed.
    fn key_for(
        &mut self,
        function: &Function,
        info: FunctionInfo,
        index: usize,
        ty: &mut Type,
    ) -> RuleResult<CopyKey> {
        let is_in = |mask: u64| mask >> index.min(63) & 1 != 0;
        let (by_value, by_type) = match info.policy {
            Specialization::Values(mask) => (is_in(mask), false),
            Specialization::ValuesIfKnown(mask) => (is_in(mask) && ty.is_known(), false),
            Specialization::Types(mask) => (false, is_in(mask)),
            Specialization::ValuesAndTypes(mask) => (is_in(mask), true),
            _ => (false, false),
        };
        if ty.kind == TypeKind::Unknown
            && (by_value || by_type || info.policy == Specialization::Representations)
        {
            return Err(self.error("an argument has no type").into());
        }
        if by_value {
            return match self.known_value(*ty) {
                Some(_) => Ok(CopyKey::Value(*ty)),
                // Which method it is counts as its value, whatever it is bound to.
                None if matches!(ty.kind, TypeKind::Method(..)) => {
                    Ok(CopyKey::Type(self.types.outline(*ty)))
                }
                None => {
                    Err(self.explain().needs_constant(function, index, "specialize.arg").into())
                }
            };
        }
        if info.policy == Specialization::Representations {
            let snapshot = self.types.snapshot(*ty);
            if matches!(ty.kind, TypeKind::List(_) | TypeKind::Dict(_)) || ty.kind.parts().is_some()
            {
                self.here.notes.snapshots.push((*ty, snapshot));
            }
            *ty = snapshot.at(ty.origin);
            return Ok(CopyKey::Type(snapshot.nullable(false)));
        }
        if !by_type && index < function.code.params.len() {
            return Ok(CopyKey::Any);
        }
        // What is inlined anyway may as well know as much as its caller.
        let key = self.types.outline(*ty);
        Ok(CopyKey::Type(if info.is_inlined {
            key.nullable(ty.nullable).nonneg(ty.nonneg)
        } else {
            key
        }))
    }
    fn new_body(
        &mut self,
        function: &Rc<Function>,
        keys: &[CopyKey],
        count: usize,
    ) -> RuleResult<BodyId> {
        self.specializer.count_copy(function, self.here.span)?;
        let mut known = vec![
            None;
            if Mark::Spreads.is_set(&function.dict) {
                count
            } else {
                function.code.params.len()
            }
        ];
        for (known, key) in known.iter_mut().zip(keys) {
            if let CopyKey::Value(ty) = *key {
                *known = self.known_value(ty);
            }
        }
        let graph = self.specializer.graph(function, &known, self.interpreter);
        self.budget.add_body(function, &graph, self.here.span);
        self.notes.add_body(self.bodies.all.next_key(), &graph);
        let words: Vec<_> = keys.iter().filter_map(|key| key.word(&self.types)).collect();
        Ok(self.bodies.all.push(TypedBody {
            function: function.clone(),
            variant: words.join(","),
            raw: Mark::Raw.is_set(&function.globals) || Mark::Raw.is_set(&function.dict),
            is_portal: false,
            is_hook: keys.contains(&CopyKey::Hook),
            blocks: graph.blocks.keys().map(|_| TypedBlock::default()).collect(),
            variables: vec![Type::NEVER; graph.vars.len()],
            result: self.types.new_cell(),
            caller: self.here.body().map(|caller| (caller, self.here.span)),
            graph,
        }))
    }

    /// A `specialize.memo` function runs now, for each value that its arguments can have.
    pub(super) fn call_memo(&mut self, function: &Rc<Function>, args: &[Operand]) -> RuleResult {
        let values: Vec<_> = args.iter().map(|arg| self.known_value(arg.ty)).collect();
        let Some(index) = values.iter().position(Option::is_none) else {
            let values: Vec<_> = values.into_iter().flatten().collect();
            let result = self.specializer.memo(function, &values, self.interpreter);
            let result = self.diagnosed(result)?;
            return self.constant(&result);
        };
        if !matches!(args[index].ty.kind, TypeKind::Bool | TypeKind::Choice(_)) {
            return Err(self.explain().needs_constant(function, index, "specialize.memo").into());
        }
        if values[index + 1..].iter().all(Option::is_some) {
            let function = self.types.intern(&Value::Function(function.clone()));
            let usage = DispatchUse::Memo(function, args.iter().map(|arg| arg.ty).collect(), index);
            return self.use_each_value(args[index], usage, &CallArguments::default());
        }
        let rest = &args[index + 1..];
        self.for_each_value(args[index], rest, |this, one| {
            this.call_memo(function, &[&args[..index], &[one], rest].concat())
        })
    }
}

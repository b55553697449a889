//! Choosing at run time among methods, class attributes and functions: by a table in the image that
//! a class or a function's word indexes.
//!
//! Each call has its own signature. A function that fits it is in the table itself, and any other
//! behind an adapter, so the types of one function never widen those of another.

use kindling_infer::typed::{
    Action, BodyId, DispatchCase, DispatchId, Operand, PathEnd, TypedPath,
};
use kindling_infer::types::Type;
use kindling_ir::{Callees, CalleesId, FuncId, Function, Op, Prim, Signature, Storage, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ProgramLowering;
use crate::function::FunctionWriter;

/// A call with no other steps, as far as its code goes: the callee, each input's type with the
/// places that it is passed in, the constant arguments, and the type of the result.
type SimpleCall = (BodyId, Vec<(Type, Vec<usize>)>, Vec<(usize, Type)>, Type);

#[derive(Default)]
pub(crate) struct DispatchTables {
    /// For the entries of each table, the offset to add to a scaled key.
    tables: FxHashMap<(Storage, Vec<(u32, u64)>), u32>,
    callees: FxHashMap<(Signature, Vec<FuncId>), CalleesId>,
    adapters: FxHashMap<SimpleCall, FuncId>,
    shared: FxHashMap<DispatchId, FuncId>,
    /// The table of how many subclasses each class has, once a test needs it.
    subclass_counts: Option<u32>,
}

/// The callee and the arguments, if the path is one call whose result is the path's.
fn only_call(path: &TypedPath) -> Option<(BodyId, &[Operand])> {
    let [step] = &path.steps[..] else { return None };
    let gives_result = match path.end {
        PathEnd::Yield(value) => value.slot == Some(step.result),
        _ => step.ty.is_never(),
    };
    match step.action {
        Action::Call(callee) if gives_result => Some((callee, &step.args)),
        _ => None,
    }
}

impl<'a> ProgramLowering<'a> {
    fn table(&mut self, storage: Storage, mut entries: Vec<(u32, u64)>) -> u32 {
        entries.sort();
        let (image, size) = (&mut self.program.image, storage.size());
        *self.tables.tables.entry((storage, entries)).or_insert_with_key(|(_, entries)| {
            let (first, last) =
                (entries[0].0.min(image.end() / size), entries[entries.len() - 1].0);
            let offset = image.reserve((last - first + 1) * size) - first * size;
            entries.iter().for_each(|&(key, bits)| image.write(offset + key * size, storage, bits));
            offset
        })
    }

    fn subclass_counts(&mut self) -> u32 {
        let table = self.tables.subclass_counts.unwrap_or_else(|| {
            let classes = 1..=self.layouts.last_class;
            self.table(
                Storage::Half,
                classes.map(|id| (id, self.subclass_count(id).into())).collect(),
            )
        });
        *self.tables.subclass_counts.insert(table)
    }

    /// A function of the inputs that have content, which does what the path does.
    pub(crate) fn function_for(
        &mut self,
        path: &'a TypedPath,
        inputs: &[Operand],
        result: Type,
    ) -> FuncId {
        let call = only_call(path);
        if let Some((callee, _)) =
            call.filter(|&(callee, args)| self.fits(callee, args, inputs, result))
        {
            return self.function_id(callee);
        }
        let key = call.map(|(callee, args)| {
            let places = |input: &Operand| {
                (0..args.len())
                    .filter(|&at| args[at].slot.is_some() && args[at].slot == input.slot)
                    .collect()
            };
            let constants =
                args.iter().map(|arg| arg.ty).enumerate().filter(|(_, ty)| ty.is_known());
            (
                callee,
                inputs.iter().map(|input| (input.ty.varying(), places(input))).collect(),
                constants.collect(),
                result,
            )
        });
        if let Some(&adapter) = key.as_ref().and_then(|key| self.tables.adapters.get(key)) {
            return adapter;
        }
        let adapter = self.adapter(path, inputs, result);
        self.tables.adapters.extend(key.map(|key| (key, adapter)));
        adapter
    }

    fn adapter(&mut self, path: &'a TypedPath, inputs: &[Operand], result: Type) -> FuncId {
        let target = path.steps.iter().rev().find_map(|step| step.action.callee());
        let name =
            target.map_or("case".into(), |callee| self.namer.name(&self.inferred.bodies[callee]));
        let name = self.unique_name(format!("{name}$adapter"));
        let signature = self.signature_of(inputs, result);
        let mut function = Function::new(&*name, signature, self.program.synthetic_origin(&name));
        let mut params = function.params().to_vec().into_iter();
        let mut writer = FunctionWriter::new(self, &mut function, result);
        for input in inputs {
            let value = writer.lowering.value_type(input.ty).and_then(|_| params.next());
            if let Some(slot) = input.slot {
                writer.hold(slot.0, value.into());
            }
        }
        writer.path(path);
        self.program.functions.push(function)
    }

    fn signature_of(&self, inputs: &[Operand], result: Type) -> Signature {
        let params = inputs.iter().filter_map(|input| self.value_type(input.ty)).collect();
        Signature { params, result: self.value_type(result) }
    }

    /// Whether a callee takes the inputs as they are, and gives the result as it is needed.
    fn fits(&self, callee: BodyId, args: &[Operand], inputs: &[Operand], result: Type) -> bool {
        let body = &self.inferred.bodies[callee];
        let has_content = |ty: Type| self.value_type(ty).is_some();
        let taken: SmallVec<[_; 4]> =
            args.iter().zip(body.params()).filter(|&(_, &param)| has_content(param)).collect();
        let given: SmallVec<[_; 4]> = inputs.iter().filter(|input| has_content(input.ty)).collect();
        let is_passed = |(&(arg, &param), input): (&(&Operand, &Type), &&Operand)| {
            let is_same =
                if arg.ty.is_known() { arg.ty == input.ty } else { arg.slot == input.slot };
            is_same && self.is_compatible(input.ty, param)
        };
        taken.len() == given.len()
            && taken.iter().zip(&given).all(is_passed)
            && self.is_compatible(self.types.content(body.result), result)
    }
}

impl<'a> FunctionWriter<'_, 'a, '_> {
    fn look_up(&mut self, key: Value, storage: Storage, offset: u32) -> Value {
        let scaled = match storage.size().trailing_zeros() {
            0 => key,
            shift => self.builder.prim_with(Prim::WordShl, key, shift.into()),
        };
        self.builder.value(Op::LoadConstant(storage, offset), &[scaled], storage.ty())
    }

    fn entries(
        &mut self,
        cases: &'a [DispatchCase],
        mut entry: impl FnMut(&mut Self, &'a TypedPath) -> u64,
    ) -> Vec<(u32, u64)> {
        let mut entries = Vec::new();
        for case in cases {
            let bits = entry(self, &case.path);
            for &key in &*case.keys {
                entries.push((
                    self.lowering.types.value(key).map_or(0, |value| self.lowering.word(value)),
                    bits,
                ));
            }
        }
        entries
    }

    pub fn dispatch(
        &mut self,
        selector: Operand,
        inputs: &[Operand],
        cases: &'a [DispatchCase],
        result: Type,
    ) -> Option<Value> {
        let constant = |path: &TypedPath| match path.end {
            PathEnd::Yield(value) if path.steps.is_empty() && value.ty.is_known() => Some(value),
            _ => None,
        };
        let key = self.value(selector);
        if cases.iter().all(|case| constant(&case.path).is_some()) {
            let storage = self.lowering.types.storage(result).filter(|_| !result.is_known())?;
            let entries = self.entries(cases, |this, path| {
                let value = constant(path).and_then(|value| this.value_as(value, result));
                value
                    .and_then(|value| this.builder.function.as_const(value))
                    .map_or(0, |constant| constant.bits)
            });
            let table = self.lowering.table(storage, entries);
            return Some(self.look_up(key, storage, table));
        }
        let mut functions = Vec::new();
        let entries = self.entries(cases, |this, path| {
            let function = this.lowering.function_for(path, inputs, result);
            functions.push(function);
            this.lowering.program.function_pointer(function).into()
        });
        functions.sort();
        functions.dedup();
        let ProgramLowering { program, tables, .. } = &mut *self.lowering;
        let signature = program.functions[functions[0]].signature.clone();
        let callees = *tables.callees.entry((signature, functions)).or_insert_with_key(
            |(signature, functions)| {
                program.callees.push(Callees {
                    signature: signature.clone(),
                    functions: functions.clone(),
                    reaches_traces: false,
                })
            },
        );
        let mut args = self.values(inputs);
        let table = self.lowering.table(Storage::Word, entries);
        args.insert(0, self.look_up(key, Storage::Word, table));
        self.risky(Op::CallIndirect(callees), &args, self.lowering.value_type(result))
    }

    /// The dispatch is lowered once, into a function that is inlined at each use.
    pub fn shared_dispatch(
        &mut self,
        dispatch: DispatchId,
        args: &[Operand],
        result: Type,
    ) -> Option<Value> {
        let Some((inputs, path)) = &self.lowering.inferred.bodies.dispatches[dispatch].typed else {
            unreachable!("inference types each dispatch that is used")
        };
        let lowering = &mut *self.lowering;
        let known = lowering.tables.shared.get(&dispatch).copied();
        let function = known.unwrap_or_else(|| lowering.adapter(path, inputs, result));
        lowering.tables.shared.insert(dispatch, function);
        lowering.program.functions[function].hints.always_inline = true;
        let values =
            args.iter().zip(inputs).filter_map(|(&arg, input)| self.value_as(arg, input.ty));
        let values: kindling_ir::Args = values.collect();
        self.risky(Op::Call(function), &values, self.lowering.value_type(result))
    }

    /// Classes are numbered in preorder, so this tests a range.
    pub fn is_subclass(&mut self, class: Operand, base: Operand) -> Value {
        let (class, first) = (self.value(class), self.value(base));

        let width = match self.builder.function.as_const(first) {
            Some(kindling_ir::Const { bits, .. }) => {
                match self.lowering.subclass_count(bits as u32) {
                    0 => return self.builder.prim(Prim::WordEq, &[class, first]),
                    width => self.builder.word(width),
                }
            }
            None => {
                let table = self.lowering.subclass_counts();
                self.look_up(first, Storage::Half, table)
            }
        };
        let distance = self.builder.prim(Prim::WordSub, &[class, first]);
        self.builder.prim(Prim::WordLe, &[distance, width])
    }
}

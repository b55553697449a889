//! From the typed program to the IR.
//!
//! In goes [`Inferred`]; out comes a [`Program`] with its layouts, its dispatch tables and its
//! prebuilt heap. Only what the roots reach is lowered. **Every decision that depends on the source
//! language has been made**: this stage chooses representations and spells out conversions.
//!
//! | type | in the IR |
//! |---|---|
//! | `None` alone, one function, one class | no value |
//! | bool | a `word` |
//! | a choice of classes, functions or frozen objects | a `word`: a class's layout, or a number past those; 0 for `None` |
//! | integers, characters | an `int` |
//! | a bound method | its receiver |
//! | the state of a `for` | its parts |
//! | all else | a `ref` |

mod convert;
mod dispatch;
mod drivers;
mod function;
mod image;
mod layouts;
mod objects;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use kindling_infer::typed::{BodyId, TypedBody};
use kindling_infer::types::{ConstId, Type, Types};
use kindling_infer::{Inferred, Namer};
use kindling_ir::{
    DriverId, FuncId, Function, Hints, Oopspec, Origin, OriginData, Program, Signature,
};
use kindling_load::rpython::Mark;
use kindling_load::{Identity, Interpreter, SpecialMethod, Value, name_table};
use kindling_source::{Diagnostic, Sources, Span};
use rustc_hash::FxHashMap;

struct ProgramLowering<'a> {
    interpreter: &'a mut Interpreter,
    inferred: &'a Inferred,
    types: &'a Types,
    program: Program,
    layouts: layouts::Layouts,
    heap: image::ImageObjects,
    tables: dispatch::DispatchTables,
    drivers: FxHashMap<ConstId, DriverId>,

    functions: SecondaryMap<BodyId, Option<FuncId>>,
    /// The bodies that have an id and no code yet.
    waiting: Vec<BodyId>,
    namer: Namer,
    /// How many functions and layouts have asked for each name.
    names: FxHashMap<String, u32>,
    errors: Vec<Diagnostic>,
    keeps_names: bool,
}

/// The address of each prebuilt object in the image.
pub type Addresses = FxHashMap<Identity, u32>;

pub fn lower(
    interpreter: &mut Interpreter,
    inferred: Inferred,
) -> Result<Program, Vec<Diagnostic>> {
    lower_with_names(interpreter, inferred, None)
}

/// As [`lower`]. Given `addresses`, it also fills them in and keeps the names of the user's variables.
pub fn lower_with_names(
    interpreter: &mut Interpreter,
    inferred: Inferred,
    addresses: Option<&mut Addresses>,
) -> Result<Program, Vec<Diagnostic>> {
    let mut lowering = ProgramLowering {
        interpreter,
        inferred: &inferred,
        types: &inferred.types,
        program: Program::default(),
        layouts: Default::default(),
        heap: Default::default(),
        tables: Default::default(),
        drivers: FxHashMap::default(),
        functions: SecondaryMap::new(),
        waiting: Vec::new(),
        namer: Namer::new(&inferred.types),
        names: FxHashMap::default(),
        errors: Vec::new(),
        keeps_names: addresses.is_some(),
    };
    lowering.lower_all();
    if let Some(addresses) = addresses {
        lowering.heap.list_into(addresses);
    }
    lowering.program.user_files = lowering.interpreter.sources.user_files();
    if lowering.errors.is_empty() { Ok(lowering.program) } else { Err(lowering.errors) }
}

name_table! {
    /// The one `oopspec` that RPython documents as a hint, and so that counts on a user's function.
    enum HintOopspec {
        NotInTrace = "jit.not_in_trace",
    }
}

fn hints(body: &TypedBody, sources: &Sources) -> Hints {
    let marks = &body.function.dict;
    let is_set = |mark: Mark| mark.is_set(marks);
    let oopspec = Mark::Oopspec.get(marks).unwrap_or_default();
    let oopspec = oopspec.as_str().and_then(|spec| spec.split('(').next());
    let for_jit = Hints::for_jit(|attribute| Mark::is_set_by_name(attribute, marks));
    Hints {
        // The value 'try' leaves the decision to the inliner.
        always_inline: Mark::AlwaysInline.get(marks).and_then(|mark| mark.as_int()) == Some(1),
        dont_inline: is_set(Mark::DontInline),
        raw: body.raw,
        collects: is_set(Mark::Collects),
        constructor: SpecialMethod::from_name(&body.function.name()) == Some(SpecialMethod::Init),
        not_in_trace: for_jit.not_in_trace
            || oopspec.and_then(HintOopspec::from_name) == Some(HintOopspec::NotInTrace),
        dont_look_inside: matches!(Mark::LookInside.get(marks), Some(Value::Bool(false))),
        oopspec: oopspec.filter(|_| sources.is_builtin(body.graph.span)).and_then(Oopspec::parse),
        ..for_jit
    }
}

impl ProgramLowering<'_> {
    fn lower_all(&mut self) {
        let inferred = self.inferred;
        self.lay_out_classes();
        self.program.main = Some(self.function_id(inferred.main));
        for &(routine, body) in &inferred.routines {
            let function = self.function_id(body);
            self.program.routines.insert(routine, function);
        }
        self.program.memory_error = self.address(&inferred.memory_error, Type::NEVER);
        self.program.stack_overflow = self.address(&inferred.stack_overflow, Type::NEVER);
        while let Some(body) = self.waiting.pop() {
            let id = self.function_id(body);
            let mut function = self.program.functions[id].clone();
            function::lower_body(self, &mut function, &inferred.bodies[body]);
            self.program.functions[id] = function;
        }
        self.fill_objects();
        if self.program.layouts.len() > usize::from(u16::MAX) {
            let message = "the program has more than 65,535 classes and types of containers";
            self.errors.push(Diagnostic::error(Span::NONE, message));
        }
    }

    fn value_type(&self, ty: Type) -> Option<kindling_ir::Type> {
        self.types.storage(ty).map(kindling_ir::Storage::ty)
    }

    fn signature(&self, body: &TypedBody) -> Signature {
        let params = body.params().iter().filter_map(|&ty| self.value_type(ty)).collect();
        Signature { params, result: self.value_type(self.types.content(body.result)) }
    }

    fn origin(&mut self, span: Span, function: &Rc<str>) -> Origin {
        self.program.origins.push(OriginData { span, function: function.clone(), caller: None })
    }

    /// The function for a body, whose code is written later.
    fn function_id(&mut self, id: BodyId) -> FuncId {
        if let Some(function) = self.functions[id] {
            return function;
        }
        let body = &self.inferred.bodies[id];
        let origin = self.origin(body.graph.span, &self.namer.name(body).into());
        let name = self.unique_name(self.namer.full_name(body));
        let mut function = Function::new(name, self.signature(body), origin);
        function.hints = hints(body, &self.interpreter.sources);
        self.functions[id] = Some(self.program.functions.push(function));
        self.waiting.push(id);
        self.function_id(id)
    }

    fn unique_name(&mut self, name: String) -> String {
        match self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}#{count}"),
        }
    }
}

//! From the methods of a shader object to GLSL ES 3.00.
//!
//! In comes the lowered program that `kindling/shader/stages.py` builds around the object. Out go
//! the text of each stage, the uniforms that those read, and a serializer that finds their values.
//!
//! | stage | what it leaves of `fragment` |
//! |---|---|
//! | [`flatten`] | one function, with no call and no allocation |
//! | [`uniforms`] | no load either: what `animate` can change has become a parameter |
//! | [`conditions`] | few branches, and each value close to its use |
//! | [`glsl`] | text |
//!
//! **It stays valid IR throughout.** A vector is a `ref` to an object that never changes, and an
//! operation on it is a call of a library function that has a [mark](marks).

mod conditions;
mod evaluate;
mod flatten;
mod forms;
mod glsl;
mod integers;
mod library;
mod marks;
mod names;
mod object;
mod refusals;
mod resolve;
pub mod serializer;
mod uniforms;

use kindling_analysis::{Effects, ProgramEffects, Referents};
use kindling_ir::{CallGraph, Callee, FuncId, Function, Oopspec, Program, ShaderStage, verify};
use kindling_passes::Phase;
use kindling_source::{Diagnostic, Sources};
pub use marks::GlslType;
pub use names::{Paths, paths};
pub use object::{ShaderObject, is_only_a_shader};
use refusals::Refusals;
pub use uniforms::Uniform;

/// What [`compile`] tells its observer of, and then the text.
pub const STAGES: [&str; 4] = ["flatten", "uniforms", "conditions", TEXT_STAGE];
pub const TEXT_STAGE: &str = "glsl";

type Refusable<T> = Result<T, Box<Diagnostic>>;

pub struct CompiledShader {
    pub fragment: String,
    pub vertex: String,
    pub has_vertex: bool,
    pub uniforms: Vec<Uniform>,
}

/// `program` is lowered, with its portals split. `observer` sees `fragment` after each stage.
// An entry of `shader.wasm`, which `web/bindgen` splits off here.
#[inline(never)]
pub fn compile(
    mut program: Program,
    sources: &Sources,
    paths: &Paths,
    observer: &mut dyn FnMut(&'static str, &Program, &Function),
) -> Refusable<CompiledShader> {
    let [fragment, vertex, animate] =
        [ShaderStage::Fragment, ShaderStage::Vertex, ShaderStage::Animate]
            .map(|it| stage(&program, it));
    integers::check_signed([fragment, vertex], &Refusals { program: &program, sources })?;
    for function in program.functions.values_mut() {
        // The effect analysis then sees that a constructor only fills a new object.
        function.hints.always_inline |= function.hints.constructor;
    }
    kindling_passes::run(&mut program, Phase::Shared, &mut ());
    kindling_passes::lower_jit_ops(&mut program, false);

    let finalizers = program.layouts.values().map(|layout| layout.finalizer);
    let writers: Vec<FuncId> = finalizers.chain([animate]).flatten().collect();
    let roots: Vec<FuncId> = writers.iter().copied().chain(fragment).chain(vertex).collect();
    let graph = CallGraph::from_roots(&program, roots.iter().copied().map(Callee::Direct));
    let effects = ProgramEffects::within(&program, &graph);
    let mut changes = Effects::default();
    for &writer in &writers {
        changes.fields_written.union_with(&effects.functions[writer].fields_written);
        changes.items_written.union_with(&effects.functions[writer].items_written);
    }
    let referents = &Referents::new(&program, &graph, &roots, changes);

    let mut uniforms = Vec::new();
    let mut translate = |id: FuncId, stage: glsl::Stage| {
        let mut show = |name, program: &Program, function: &Function| {
            debug_assert_eq!(verify::function(program, function), Ok(()), "after {name}");
            if stage == glsl::Stage::Fragment {
                observer(name, program, function);
            }
        };
        let tools = kindling_passes::Tools::new(&program, effects.clone(), &referents.changes);
        let mut function = flatten::run(&mut program, id, sources, referents, tools)?;
        show(STAGES[0], &program, &function);
        let (program, function) = (&program, &mut function);
        let refusals = Refusals { program, sources };
        let sets = referents.within(program, id, function);
        let inputs = uniforms::extract(function, program, (&sets, paths), &mut uniforms);
        refusals.of_leftovers(function, referents)?;
        uniforms::check_room(&uniforms, &inputs).map_err(|why| refusals.of_whole(function, why))?;
        show(STAGES[1], program, function);
        conditions::run(function, program);
        show(STAGES[2], program, function);
        let inputs: Vec<&Uniform> = inputs.iter().map(|&index| &uniforms[index]).collect();
        glsl::write(function, stage, &inputs, paths, &refusals)
    };
    let fragment = fragment.expect("stages.py always calls `fragment`");
    Ok(CompiledShader {
        fragment: translate(fragment, glsl::Stage::Fragment)?,
        vertex: match vertex {
            Some(vertex) => translate(vertex, glsl::Stage::Vertex)?,
            None => glsl::plain_vertex(),
        },
        has_vertex: vertex.is_some(),
        uniforms,
    })
}

fn stage(program: &Program, stage: ShaderStage) -> Option<FuncId> {
    let is_it = |it: &Function| it.hints.oopspec == Some(Oopspec::Stage(stage));
    program.functions.iter().find(|(_, function)| is_it(function)).map(|(id, _)| id)
}

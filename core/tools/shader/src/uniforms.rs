//! Turns the loads that are left, from objects that outlive a frame, into parameters.

use kindling_analysis::{Referent, Sets};
use kindling_ir::{Cfg, Function, Op, Prim, Program, Storage, Type, Value};
use kindling_passes::{Aliases, Question, tidy};
use rustc_hash::FxHashMap;

use crate::flatten::instructions;
use crate::forms::{Form, GlslFunction};
use crate::names::{self, Identifiers, Paths};
use crate::{GlslType, marks};

/// The uniform vectors and the textures that every WebGL2 allows in one stage.
const MAX_VECTORS: usize = 224;
const MAX_SAMPLERS: usize = 16;

/// Where a uniform's value is: a prebuilt object, and the loads from it in turn.
#[derive(Clone, PartialEq)]
pub struct UniformSource {
    pub root: u32,
    pub steps: Vec<Question>,
}

#[derive(Clone)]
pub struct Uniform {
    pub name: String,
    pub kind: GlslType,
    /// The place, as Python would write it.
    pub path: String,
    /// For a type id: the classes that it can stand for.
    pub classes: Vec<(u32, String)>,
    pub(crate) place: UniformSource,
}

/// Adds those that are new to `uniforms`. Gives the index of that of each new parameter.
pub fn extract(
    function: &mut Function,
    program: &Program,
    (sets, paths): (&Sets, &Paths),
    uniforms: &mut Vec<Uniform>,
) -> Vec<usize> {
    let mut identifiers = Identifiers::default();
    uniforms.iter().for_each(|uniform| identifiers.keep(&uniform.name));
    let (mut inputs, mut aliases) = (Vec::new(), Aliases::default());
    let mut input = |function: &mut Function,
                     value: Value,
                     place: UniformSource,
                     kind: GlslType| {
        let index = uniforms.iter().position(|it| it.place == place).unwrap_or_else(|| {
            let path = spell(&place, program, paths);
            let name = identifiers
                .fresh(&format!("u.{}", path.replacen("shader.", "", 1).replace("None", "none")));
            uniforms.push(Uniform { name, kind, path, classes: Vec::new(), place });
            uniforms.len() - 1
        });
        let uniform = &mut uniforms[index];
        if uniform.place.steps.last().is_some_and(|last| last.0 == Op::ClassOf) {
            let class = |referent: &Referent| match *referent {
                Referent::Known(id) => {
                    Some((id, program.layouts.values().nth(id as usize)?.name.to_string()))
                }
                _ => None,
            };
            uniform.classes = sets[value].iter().filter_map(class).collect();
        }
        let position = inputs.iter().position(|&it| it == index).unwrap_or_else(|| {
            function.signature.params.push(function.ty(value));
            function.add_param(function.entry, function.ty(value));
            inputs.push(index);
            inputs.len() - 1
        });
        aliases.set(value, function.params()[1 + position]);
    };

    let mut places: FxHashMap<Value, UniformSource> = FxHashMap::default();
    let insts = instructions(function);
    for &id in &insts {
        let inst = function.insts[id].clone();
        let Some((&object, result)) = inst.args.first().zip(inst.result) else { continue };
        let root = function
            .as_const(object)
            .map(|it| UniformSource { root: it.bits as u32, steps: Vec::new() });
        let Some(mut place) = root.or_else(|| places.get(&object).cloned()) else { continue };
        if marks::operation(program, inst.op)
            .is_some_and(|(_, form)| form == Form::Function(GlslFunction::Texture))
        {
            input(function, object, place, GlslType::Sampler2D);
        } else if let Some(question) =
            Question::of(function, &inst).filter(|it| !is_of_text(program, it.0))
        {
            place.steps.push(question);
            match kind_of(program, question.0) {
                Some(kind) => input(function, result, place, kind),
                None => _ = places.insert(result, place),
            }
        }
    }
    aliases.apply(function, &Cfg::reachable(function));
    tidy(function, program);
    inputs
}

fn is_of_text(program: &Program, load: Op) -> bool {
    matches!(load, Op::GetItem(array) if !marks::is_list_storage(program, array))
}

/// The GLSL type of a load's result. None if that is an object.
fn kind_of(program: &Program, load: Op) -> Option<GlslType> {
    let storage = match load {
        Op::GetField(field) if let Some(kind) = GlslType::of_field(program, field) => {
            return Some(kind);
        }
        Op::GetField(field) => program.fields[field].storage,
        Op::GetItem(array) => program.items(array).storage,
        Op::Prim(_) => Storage::Byte,
        _ => Storage::I64,
    };
    match storage.ty() {
        _ if storage == Storage::Byte => Some(GlslType::Bool),
        Type::Float => Some(GlslType::Float),
        Type::Int | Type::Word => Some(GlslType::Int),
        Type::Ref => None,
    }
}

fn spell(place: &UniformSource, program: &Program, paths: &Paths) -> String {
    let class = || program.prebuilt(place.root).map_or("object", |it| &program.layouts[it.0].name);
    let root = paths.get(&place.root).cloned().unwrap_or_else(|| format!("<{}>", class()));
    place.steps.iter().fold(root, |path, &step| match step.0 {
        Op::GetItem(_) => format!("{path}[{}]", step.name(program)),
        Op::ClassOf => format!("{path}.__class__"),
        Op::Length => format!("len({path})"),
        Op::AddressOf => format!("id({path})"),
        Op::Prim(Prim::RefEq) => format!("{path} is None"),
        Op::Prim(_) => format!("{path} is not None"),
        _ => names::attribute(&path, &step.name(program)),
    })
}

/// Counts as WebGL packs uniforms, by appendix A.7 of GLSL ES 1.00: in rows of four numbers. A
/// uniform of three or four columns starts a row, as does a `mat2`, which takes all four. A `vec2`
/// shares a row only with another, and single numbers, samplers among them, fill the gaps.
pub fn check_room(uniforms: &[Uniform], inputs: &[usize]) -> Result<(), String> {
    let (mut samplers, mut cells, mut half_rows) = (0, 0, 0usize);
    for kind in inputs.iter().map(|&index| uniforms[index].kind) {
        let (rows, columns): (usize, usize) = match kind {
            GlslType::Mat2 => (2, 4),
            GlslType::Mat3 => (3, 3),
            GlslType::Mat4 => (4, 4),
            _ => (1, kind.components()),
        };
        samplers += usize::from(kind == GlslType::Sampler2D);
        cells += rows * columns;
        half_rows += if columns > 1 { rows * columns.div_ceil(2) } else { 0 };
    }
    let rows = half_rows.div_ceil(2).max(cells.div_ceil(4));
    if samplers > MAX_SAMPLERS {
        Err(format!("the shader reads {samplers} textures, and WebGL2 promises {MAX_SAMPLERS}"))
    } else if rows > MAX_VECTORS {
        Err(format!("the shader's uniforms take {rows} vectors, and WebGL2 promises {MAX_VECTORS}"))
    } else {
        Ok(())
    }
}

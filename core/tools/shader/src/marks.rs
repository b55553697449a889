//! GLSL's types and operations, as `kindling.shader` marks them in the IR.

use kindling_ir::{Const, FieldId, LayoutId, Oopspec, Op, Origin, Program, Storage, Type};
use kindling_source::Sources;
use serde::Serialize;

/// The field of a vector, a matrix or a sampler that holds its value.
const VALUE_FIELD: &str = "_glsl_";

/// A type of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "UniformType"))]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Float,
    Int,
    Bool,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
    Sampler2D,
}

/// Each with its name and its number of components.
const KINDS: [(Kind, &str, usize); 10] = [
    (Kind::Float, "float", 1),
    (Kind::Int, "int", 1),
    (Kind::Bool, "bool", 1),
    (Kind::Vec2, "vec2", 2),
    (Kind::Vec3, "vec3", 3),
    (Kind::Vec4, "vec4", 4),
    (Kind::Mat2, "mat2", 4),
    (Kind::Mat3, "mat3", 9),
    (Kind::Mat4, "mat4", 16),
    (Kind::Sampler2D, "sampler2D", 1),
];

impl Kind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub fn components(self) -> usize {
        KINDS[self as usize].2
    }

    pub(crate) fn is_vector(self) -> bool {
        matches!(self, Kind::Vec2 | Kind::Vec3 | Kind::Vec4)
    }

    fn named(name: &str) -> Option<Kind> {
        KINDS.iter().find(|kind| kind.1 == name).map(|kind| kind.0)
    }

    /// That of the objects of a layout, if they are values.
    pub(crate) fn of_layout(program: &Program, layout: LayoutId) -> Option<Kind> {
        match &*program.layouts[layout].name {
            "bytearray" => Some(Kind::Sampler2D),
            name => Kind::named(name.strip_prefix("glsl ")?),
        }
    }

    /// That of what a field holds, if it is a value.
    pub(crate) fn of_field(program: &Program, field: FieldId) -> Option<Kind> {
        let field = &program.fields[field];
        let class = program.layouts[field.owner].name.split('#').next()?;
        Kind::named(class).filter(|_| &*field.name == VALUE_FIELD)
    }

    /// The fields of the components of a vector or a matrix.
    pub(crate) fn fields(self, program: &Program) -> Vec<FieldId> {
        let layout = program.layouts.keys().find(|&it| Kind::of_layout(program, it) == Some(self));
        let fields = layout.map_or(&[][..], |layout| &program.layouts[layout].fields);
        let component =
            |at| fields.iter().find(|&&it| *program.fields[it].name == format!("c{at}"));
        (0..self.components()).map_while(component).copied().collect()
    }
}

pub fn constant_kind(program: &Program, constant: Const) -> Option<Kind> {
    match constant.ty {
        Type::Float => Some(Kind::Float),
        Type::Word if constant.bits <= 1 => Some(Kind::Bool),
        Type::Int | Type::Word => Some(Kind::Int),
        Type::Ref => Kind::of_layout(program, program.prebuilt(constant.bits as u32)?.0),
    }
}

/// The items of a prebuilt list's storage.
pub fn items(program: &Program, table: Const) -> Vec<Const> {
    let Some((layout, length)) = program.prebuilt(table.bits as u32) else { return Vec::new() };
    let items = program.items(layout);
    let item = |index: u32| {
        let address = table.bits as u32 + items.offset + index * items.storage.size();
        Const {
            ty: items.storage.ty(),
            bits: program.image.read(address, items.storage).unwrap_or(0),
        }
    };
    (0..length).map(item).collect()
}

/// Those of a float, a vector or a matrix.
pub fn components(program: &Program, constant: Const) -> Vec<f64> {
    if constant.ty == Type::Float {
        return vec![f64::from_bits(constant.bits)];
    }
    let address = constant.bits as u32;
    let kind = program.prebuilt(address).and_then(|(layout, _)| Kind::of_layout(program, layout));
    let read =
        |field: FieldId| program.image.read(address + program.fields[field].offset, Storage::F64);
    kind.into_iter()
        .flat_map(|kind| kind.fields(program))
        .filter_map(read)
        .map(f64::from_bits)
        .collect()
}

/// The result and the form of the operation that an op calls, if it calls one.
pub fn operation(program: &Program, op: Op) -> Option<(Kind, &str)> {
    let Op::Call(callee) = op else { return None };
    let (kind, form) = program.functions[callee].hints.glsl()?.split_once(' ')?;
    Some((Kind::named(kind)?, form))
}

/// The file of `core/lib` that an origin lies in, without folder and extension.
pub fn library_module<'s>(
    program: &Program,
    sources: &'s Sources,
    origin: Origin,
) -> Option<&'s str> {
    let file = sources.file(program.origins[origin].span.file).filter(|file| file.builtin)?;
    file.path.rsplit('/').next()?.strip_suffix(".py")
}

/// The functions behind Python's own operators that GLSL has too.
const OPERATORS: [(&str, &str); 2] = [("float_mod", "float mod"), ("float_floordiv", "float //")];

pub fn prepare(program: &mut Program, sources: &Sources) {
    for id in program.functions.keys() {
        let module = library_module(program, sources, program.functions[id].origin);
        let function = &mut program.functions[id];
        if let Some((_, mark)) = OPERATORS.iter().find(|it| function.name.ends_with(it.0))
            && module == Some("arithmetic")
        {
            function.hints.oopspec = Some(Oopspec::Glsl((*mark).into()));
        }
        // The effect analysis then sees that a constructor only fills a new object.
        function.hints.always_inline |= function.name.contains("__init__");
    }
}

/// On the CPU, the operations are functions like any other.
pub fn remove(program: &mut Program) {
    for function in program.functions.values_mut().filter(|it| it.hints.glsl().is_some()) {
        function.hints.oopspec = None;
        function.hints.always_inline = true;
    }
}

/// Whether the layout is that of a list's items, as opposed to a string's characters.
pub fn is_list_storage(program: &Program, layout: LayoutId) -> bool {
    program.layouts[layout].name.starts_with("array")
}

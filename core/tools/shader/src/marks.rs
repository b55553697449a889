//! Reads the marks that `kindling.shader` leaves in the IR into GLSL's types and operations.
//!
//! The class of a value is named `glsl TYPE`, its components are the fields `c0`, `c1` and so on, and
//! an operation has the oopspec `glsl TYPE FORM`. No other module knows these spellings.

use kindling_ir::{Const, FieldId, LayoutId, LayoutKind, Op, Program, Storage, Type};
use kindling_load::rpython::Mark;
use serde::Serialize;

use crate::forms::Form;

/// A type of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "UniformType"))]
#[serde(rename_all = "camelCase")]
pub enum GlslType {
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

/// Each type with its name and its number of components.
const TYPES: [(GlslType, &str, usize); 10] = [
    (GlslType::Float, "float", 1),
    (GlslType::Int, "int", 1),
    (GlslType::Bool, "bool", 1),
    (GlslType::Vec2, "vec2", 2),
    (GlslType::Vec3, "vec3", 3),
    (GlslType::Vec4, "vec4", 4),
    (GlslType::Mat2, "mat2", 4),
    (GlslType::Mat3, "mat3", 9),
    (GlslType::Mat4, "mat4", 16),
    (GlslType::Sampler2D, "sampler2D", 1),
];

impl GlslType {
    pub fn name(self) -> &'static str {
        TYPES[self as usize].1
    }

    pub fn components(self) -> usize {
        TYPES[self as usize].2
    }

    pub(crate) fn is_vector(self) -> bool {
        matches!(self, GlslType::Vec2 | GlslType::Vec3 | GlslType::Vec4)
    }

    fn named(name: &str) -> Option<GlslType> {
        TYPES.iter().find(|kind| kind.1 == name).map(|kind| kind.0)
    }

    /// The type of a layout's objects, if they are GLSL values.
    pub(crate) fn of_layout(program: &Program, layout: LayoutId) -> Option<GlslType> {
        let layout = &program.layouts[layout];
        match layout.kind {
            LayoutKind::ByteArray => Some(GlslType::Sampler2D),
            _ => GlslType::named(layout.name.strip_prefix("glsl ")?),
        }
    }

    /// The type that a field holds, if it is a GLSL value.
    pub(crate) fn of_field(program: &Program, field: FieldId) -> Option<GlslType> {
        let field = &program.fields[field];
        let class = program.layouts[field.owner].name.split('#').next()?;
        GlslType::named(class).filter(|_| &*field.name == Mark::GlslValue.name())
    }

    /// The fields of the components of a vector or a matrix.
    pub(crate) fn fields(self, program: &Program) -> Vec<FieldId> {
        let layout =
            program.layouts.keys().find(|&it| GlslType::of_layout(program, it) == Some(self));
        let fields = layout.map_or(&[][..], |layout| &program.layouts[layout].fields);
        let component =
            |at| fields.iter().find(|&&it| *program.fields[it].name == format!("c{at}"));
        (0..self.components()).map_while(component).copied().collect()
    }
}

pub fn constant_kind(program: &Program, constant: Const) -> Option<GlslType> {
    match constant.ty {
        Type::Float => Some(GlslType::Float),
        Type::Word if constant.bits <= 1 => Some(GlslType::Bool),
        Type::Int | Type::Word => Some(GlslType::Int),
        Type::Ref => GlslType::of_layout(program, program.prebuilt(constant.bits as u32)?.0),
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

/// The components of a constant float, vector or matrix.
pub fn components(program: &Program, constant: Const) -> Vec<f64> {
    if constant.ty == Type::Float {
        return vec![f64::from_bits(constant.bits)];
    }
    let address = constant.bits as u32;
    let kind =
        program.prebuilt(address).and_then(|(layout, _)| GlslType::of_layout(program, layout));
    let read =
        |field: FieldId| program.image.read(address + program.fields[field].offset, Storage::F64);
    kind.into_iter()
        .flat_map(|kind| kind.fields(program))
        .filter_map(read)
        .map(f64::from_bits)
        .collect()
}

/// The result and the form of the operation that an op calls, if it calls one.
pub fn operation(program: &Program, op: Op) -> Option<(GlslType, Form<'_>)> {
    let Op::Call(callee) = op else { return None };
    let (kind, form) = program.functions[callee].hints.glsl()?.split_once(' ')?;
    GlslType::named(kind).map(|kind| (kind, Form::parse(form, kind)))
}

/// Removes the marks of the operations, which on the CPU are functions like any other.
pub fn remove(program: &mut Program) {
    for function in program.functions.values_mut().filter(|it| it.hints.glsl().is_some()) {
        function.hints.oopspec = None;
        function.hints.always_inline = true;
    }
}

/// Whether the layout is that of a list's items, as opposed to a string's characters.
pub fn is_list_storage(program: &Program, layout: LayoutId) -> bool {
    program.layouts[layout].kind == LayoutKind::Array
}

//! How GLSL writes each of the library's operations on floats, vectors and matrices.

use crate::GlslType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<'a> {
    /// With one argument, `-` is a negation.
    Operator(GlslOperator),
    /// Python's `//`, which GLSL writes with `floor`.
    FloorDivide,
    /// `whole[index]`
    Index,
    /// `vector.xy`, with its letters.
    Swizzle(&'a str),
    /// A call of the result's type, such as `vec3(x, y, z)`.
    Construct,
    Function(GlslFunction),
    /// A built-in function that the compiler only has to call.
    OtherFunction(&'a str),
}

kindling_load::name_table! {
    pub enum GlslOperator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Equal = "==",
    }
}

kindling_load::name_table! {
    /// The built-in functions that the compiler knows more about, such as a bound on the result.
    pub enum GlslFunction {
        Abs = "abs",
        Ceil = "ceil",
        Clamp = "clamp",
        Cos = "cos",
        Floor = "floor",
        Fract = "fract",
        Max = "max",
        Min = "min",
        Mod = "mod",
        Normalize = "normalize",
        Sign = "sign",
        Sin = "sin",
        Smoothstep = "smoothstep",
        Step = "step",
        Tanh = "tanh",
        Texture = "texture",
        Trunc = "trunc",
    }
}

impl<'a> Form<'a> {
    /// Parses the `FORM` of a mark `glsl TYPE FORM`, which `kindling/shader/operations.py` writes.
    pub fn parse(text: &'a str, result: GlslType) -> Form<'a> {
        match text {
            "//" => Form::FloorDivide,
            "[]" => Form::Index,
            _ if text == result.name() => Form::Construct,
            _ if let Some(letters) = text.strip_prefix('.') => Form::Swizzle(letters),
            _ if let Some(operator) = GlslOperator::from_name(text) => Form::Operator(operator),
            _ => GlslFunction::from_name(text).map_or(Form::OtherFunction(text), Form::Function),
        }
    }
}

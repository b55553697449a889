//! Spells each op of the IR in GLSL.

use kindling_ir::{
    Const, Function, InstData, LayoutId, LayoutKind, Op, Origin, Prim, Service, Type, Value,
};
use kindling_passes::Definitions;
use kindling_source::Diagnostic;
use kindling_system::math;

use super::helpers::Helpers;
use super::syntax::{Expression, float};
use super::variables::Variables;
use super::wide;
use crate::forms::{Form, GlslFunction, GlslOperator};
use crate::refusals::Refusals;
use crate::{GlslType, Paths, Refusable, marks};

/// The operator, and its opposite. A GPU need not keep NaN apart.
fn comparison(prim: Prim) -> Option<[&'static str; 2]> {
    use Prim::*;
    Some(match prim {
        IntEq | WordEq | FloatEq => ["==", "!="],
        IntNe | WordNe | FloatNe | WordXor => ["!=", "=="],
        IntLt | UintLt | WordLt | FloatLt => ["<", ">="],
        IntLe | UintLe | WordLe | FloatLe => ["<=", ">"],
        _ => return None,
    })
}

pub struct Speller<'s> {
    pub variables: Variables,
    pub refusals: &'s Refusals<'s>,
    pub function: &'s Function,
    definitions: &'s Definitions,
    paths: &'s Paths,
    /// Classes and tables, each with its name and its declaration.
    constants: Vec<(Const, String, String)>,
    pub helpers: Helpers,
    /// The origin of the instruction that is being written, for messages.
    pub origin: Origin,
}

impl<'s> Speller<'s> {
    pub fn new(
        function: &'s Function,
        definitions: &'s Definitions,
        variables: Variables,
        paths: &'s Paths,
        refusals: &'s Refusals,
    ) -> Speller<'s> {
        let (constants, helpers, origin) = (Vec::new(), Default::default(), function.origin);
        Speller { variables, refusals, function, definitions, paths, constants, helpers, origin }
    }

    pub fn constants(&self) -> String {
        self.constants.iter().map(|constant| &*constant.2).collect()
    }

    fn kind(&self, value: Value) -> GlslType {
        let constant = self
            .function
            .as_const(value)
            .and_then(|it| marks::constant_kind(self.refusals.program, it));
        constant.unwrap_or_else(|| self.variables.kind(value))
    }

    /// The op of a value that has no variable.
    fn inlined(&self, value: Value) -> Option<&'s InstData> {
        self.definitions.of(self.function, value).filter(|_| self.variables.of[value].is_none())
    }

    /// As `inlined`, but None for an op on wide ints, which GLSL's operators can't take.
    fn inlined_narrow(&self, value: Value) -> Option<&'s InstData> {
        self.inlined(value).filter(|inst| !self.variables.widths.has_wide_form(self.function, inst))
    }

    /// A value that is no constant, in its own type.
    pub fn as_it_is(&mut self, value: Value) -> Refusable<Expression> {
        match self.variables.of[value] {
            Some(variable) => Ok(Expression::primary(&*self.variables.all[variable].name)),
            None => self.definition(value),
        }
    }

    /// A value where one of some type is needed. Of a wide int that is the lower half.
    pub fn value(&mut self, value: Value, kind: GlslType) -> Refusable<Expression> {
        if let Some(constant) = self.function.as_const(value) {
            return self.constant(constant, kind);
        }
        let expression = self.as_it_is(value)?;
        Ok(match (self.kind(value), kind) {
            _ if self.variables.widths.is_wide(value) => Expression::call("int", &[expression]),
            (GlslType::Bool, GlslType::Int) => Expression::call("int", &[expression]),
            (GlslType::Int, GlslType::Bool) => expression.infix("!=", &Expression::primary("0")),
            _ => expression,
        })
    }

    fn values(&mut self, values: &[Value], kind: Option<GlslType>) -> Refusable<Vec<Expression>> {
        values.iter().map(|&value| self.value(value, kind.unwrap_or(self.kind(value)))).collect()
    }

    pub fn opposite(&mut self, value: Value) -> Refusable<Expression> {
        let Some(InstData { op: Op::Prim(prim), args, .. }) = self.inlined_narrow(value) else {
            return Ok(self.value(value, GlslType::Bool)?.prefixed("!"));
        };
        Ok(match (prim, comparison(*prim)) {
            (_, Some([_, operator])) => self.compare(*prim, operator, args)?,
            (Prim::Not, _) => self.value(args[0], GlslType::Bool)?,
            (Prim::WordAnd, _) => self.opposite(args[0])?.infix("||", &self.opposite(args[1])?),
            (Prim::WordOr, _) => self.opposite(args[0])?.infix("&&", &self.opposite(args[1])?),
            _ => self.value(value, GlslType::Bool)?.prefixed("!"),
        })
    }

    fn compare(&mut self, prim: Prim, operator: &str, args: &[Value]) -> Refusable<Expression> {
        let bools = [args[0], args[1]]
            .map(|arg| self.inlined(arg).filter(|it| it.op == Prim::WordToInt.into()));
        if let ([Some(left), Some(right)], Prim::IntEq | Prim::IntNe) = (bools, prim) {
            return self.compare(Prim::WordEq, operator, &[left.args[0], right.args[0]]);
        }
        let is_unsigned = matches!(prim, Prim::UintLt | Prim::UintLe | Prim::WordLt | Prim::WordLe);
        let are_bools = args.iter().all(|&arg| self.kind(arg) == GlslType::Bool) && !is_unsigned;
        let kind = if are_bools {
            GlslType::Bool
        } else if prim.params()[0] == Type::Float {
            GlslType::Float
        } else {
            GlslType::Int
        };
        let mut sides = self.values(args, Some(kind))?;
        for (side, &arg) in sides.iter_mut().zip(args).filter(|_| is_unsigned) {
            *side = match self.function.as_const(arg) {
                Some(constant) => Expression::primary(format!("{}u", constant.bits as u32)),
                None => Expression::call("uint", std::slice::from_ref(side)),
            };
        }
        // `x > 1.0` has come here as `1.0 < x`.
        if self.function.as_const(args[0]).is_some() && operator.starts_with(['<', '>']) {
            let mirrored =
                format!("{}{}", if operator.starts_with('<') { '>' } else { '<' }, &operator[1..]);
            return Ok(sides[1].infix(&mirrored, &sides[0]));
        }
        Ok(sides[0].infix(operator, &sides[1]))
    }

    fn named_constant(
        &mut self,
        key: Const,
        wish: &str,
        declare: &dyn Fn(&str) -> String,
    ) -> Expression {
        let index = self.constants.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            let name = self.variables.identifiers.fresh(wish);
            self.constants.push((key, name.clone(), declare(&name)));
            self.constants.len() - 1
        });
        Expression::primary(&*self.constants[index].1)
    }

    fn constant(&mut self, constant: Const, kind: GlslType) -> Refusable<Expression> {
        let (program, bits) = (self.refusals.program, constant.bits);
        let layout =
            program.layouts.get(LayoutId::from_u32(bits as u16 as u32)).filter(|_| bits >> 16 == 0);
        let class = layout.filter(|it| bits > 0 && it.kind == LayoutKind::Instance);
        Ok(match (constant.ty, class) {
            (Type::Float, _) => float(f64::from_bits(bits)),
            (Type::Word, _) if kind == GlslType::Bool => {
                Expression::primary((bits != 0).to_string())
            }
            (Type::Word, Some(class)) if bits > 1 => {
                self.named_constant(constant, &class.name, &|name| {
                    format!("const int {name} = {bits};\n")
                })
            }
            (Type::Ref, _) if kind == GlslType::Sampler2D => {
                return Err(self.no_choice_of_textures());
            }
            (Type::Ref, _) => {
                let mut parts = marks::components(program, constant);
                if parts.is_empty()
                    || kind.is_vector() && parts.iter().all(|&part| part == parts[0])
                {
                    parts.resize(1, 0.0);
                }
                Expression::call(kind.name(), &parts.into_iter().map(float).collect::<Vec<_>>())
            }
            // Where the upper half of a larger one counts, `wide_value` spells it.
            _ if bits as i32 == i32::MIN || i64::from(bits as i32) != bits as i64 => {
                Expression::primary(format!("{:#x}", bits as u32))
            }
            _ => Expression::primary((bits as i64).to_string()),
        })
    }

    fn no_choice_of_textures(&self) -> Box<Diagnostic> {
        let help = "call `texture` in each branch, or let `animate` choose";
        self.refusals.at(self.origin, "GLSL can't choose a texture while it runs", help)
    }

    /// The op that gives a value, whether or not that has a variable.
    pub fn definition(&mut self, value: Value) -> Refusable<Expression> {
        let inst = self.definitions.of(self.function, value).expect("a parameter has a variable");
        let outer = std::mem::replace(&mut self.origin, inst.origin);
        let widths = &self.variables.widths;
        let (is_wide, has_wide_form) =
            (widths.is_wide(value), widths.has_wide_form(self.function, inst));
        let expression = match inst.op {
            _ if has_wide_form => self.wide_form(inst, value),
            Op::Prim(prim) => self.prim(prim, &inst.args),
            Op::Select => self.select(&inst.args, self.kind(value)),
            Op::Host(Service::RoundFloat) => self.round(&inst.args),
            Op::Host(_) => self.math(&inst.args),
            Op::GetItem(_) | Op::GetFrozenItem(_) => self.table(inst, self.kind(value)),
            _ => self.operation(inst),
        };
        self.origin = outer;
        if is_wide && !has_wide_form { expression.map(wide::of_lower_half) } else { expression }
    }

    fn operation(&mut self, inst: &InstData) -> Refusable<Expression> {
        let (kind, form) =
            marks::operation(self.refusals.program, inst.op).expect("all else is refused");
        let args = self.values(&inst.args, None)?;
        if form == Form::Function(GlslFunction::Texture)
            && self.kind(inst.args[0]) != GlslType::Sampler2D
        {
            return Err(self.no_choice_of_textures());
        }
        // A null argument comes from an object that only dead paths have, so any value will do.
        if inst.args.iter().any(|&arg| self.function.as_const(arg) == Some(Const::NULL)) {
            return Ok(Expression::call(kind.name(), &[float(0.0)]));
        }
        Ok(match form {
            Form::Operator(GlslOperator::Subtract) if args.len() == 1 => args[0].prefixed("-"),
            Form::Operator(operator) => args[0].infix(operator.name(), &args[1]),
            Form::FloorDivide => Expression::call("floor", &[args[0].infix("/", &args[1])]),
            Form::Index => args[0].item(&args[1]),
            Form::Swizzle(letters) => args[0].swizzle(letters),
            Form::Construct if kind.is_vector() => Expression::vector(kind, args),
            Form::Construct => Expression::call(kind.name(), &args),
            Form::Function(function) => Expression::call(function.name(), &args),
            Form::OtherFunction(name) => Expression::call(name, &args),
        })
    }

    fn select(&mut self, args: &[Value], kind: GlslType) -> Refusable<Expression> {
        let (condition, yes, no) = (args[0], args[1], args[2]);
        let arms = self.values(&args[1..], Some(kind))?;
        if let Some(InstData { op: Op::Prim(Prim::FloatLt | Prim::IntLt), args, .. }) =
            self.inlined_narrow(condition)
            && (args[..] == [yes, no] || args[..] == [no, yes])
        {
            let function = if args[0] == yes { "min" } else { "max" };
            return Ok(Expression::call(function, &[arms[1].clone(), arms[0].clone()]));
        }
        Ok(match (&*arms[0].text, &*arms[1].text) {
            ("true", _) => self.value(condition, GlslType::Bool)?.infix("||", &arms[1]),
            ("false", _) => self.opposite(condition)?.infix("&&", &arms[1]),
            (_, "true") => self.opposite(condition)?.infix("||", &arms[0]),
            (_, "false") => self.value(condition, GlslType::Bool)?.infix("&&", &arms[0]),
            _ => self.value(condition, GlslType::Bool)?.choose(&arms[0], &arms[1]),
        })
    }

    fn table(&mut self, inst: &InstData, kind: GlslType) -> Refusable<Expression> {
        let table = self.function.as_const(inst.args[0]).expect("all else is refused");
        let mut texts = Vec::new();
        for item in marks::items(self.refusals.program, table) {
            if item.ty == Type::Int && i32::try_from(item.bits as i64).is_err() {
                let message = "a constant list in GLSL can't hold an integer of more than 32 bits";
                return Err(self.refusals.at(self.origin, message, "keep its halves in two lists"));
            }
            texts.push(self.constant(item, kind)?.text);
        }
        let length = texts.len();
        let rows: Vec<String> = texts.chunks(12).map(|row| row.join(", ")).collect();
        let (ty, rows) = (kind.name(), rows.join(",\n    "));
        let wish = self
            .paths
            .get(&(table.bits as u32))
            .map_or("table", |it| it.trim_start_matches("shader."));
        let name = self.named_constant(table, wish, &|name| {
            format!("const {ty} {name}[{length}] = {ty}[](\n    {rows});\n")
        });
        Ok(name.item(&self.value(inst.args[1], GlslType::Int)?))
    }

    /// Python 2 rounds a half away from zero.
    fn round(&mut self, args: &[Value]) -> Refusable<Expression> {
        if !args[1..].iter().all(|&arg| self.function.as_const(arg).is_some_and(|it| it.bits == 0))
        {
            return Err(self.refusals.at(self.origin, "a GPU rounds only to whole numbers", ""));
        }
        let number = self.values(&args[..1], None)?;
        let raised = Expression::call("abs", &number).infix("+", &float(0.5));
        Ok(Expression::call("sign", &number).infix("*", &Expression::call("floor", &[raised])))
    }

    /// A function of Python's `math`.
    fn math(&mut self, args: &[Value]) -> Refusable<Expression> {
        let index = self.function.as_const(args[0]).map_or(usize::MAX, |it| it.bits as usize);
        let name = math::names().nth(index).unwrap_or("this function");
        let both = self.values(&args[1..], None)?;
        let (a, b, one) = (&both[0], &both[1], &float(1.0));
        let of = |function: &str, arg: &Expression| {
            Expression::call(function, std::slice::from_ref(arg))
        };
        Ok(match name {
            "pow" if b.text == "2.0" && self.inlined(args[1]).is_none() => a.infix("*", a),
            "pow" => self.helpers.call("power", &both),
            "atan2" => Expression::call("atan", &both),
            "hypot" => of("length", &Expression::call("vec2", &both)),
            "fmod" => a.infix("-", &b.infix("*", &of("trunc", &a.infix("/", b)))),
            "ldexp" => a.infix("*", &of("exp2", b)),
            "log10" => of("log", a).infix("/", &float(std::f64::consts::LN_10)),
            "log1p" => of("log", &one.infix("+", a)),
            "expm1" => of("exp", a).infix("-", one),
            "erf" | "erfc" | "tgamma" | "lgamma" | "this function" => {
                return Err(self.refusals.at(self.origin, &format!("GLSL has no `{name}`"), ""));
            }
            _ => of(name, a),
        })
    }

    fn prim(&mut self, prim: Prim, values: &[Value]) -> Refusable<Expression> {
        use Prim::*;
        match (prim, comparison(prim), self.definitions.of(self.function, values[0])) {
            (_, Some([operator, _]), _) => return self.compare(prim, operator, values),
            (Not, ..) => return self.opposite(values[0]),
            (BitsToFloat, ..) if self.kind(values[0]) == GlslType::Float => {
                return self.value(values[0], GlslType::Float);
            }
            (IntToFloat, _, Some(source))
                if source.op == WordToInt.into() && self.inlined(values[0]).is_some() =>
            {
                return Ok(Expression::call("float", &self.values(&source.args, None)?));
            }
            _ => {}
        }
        let kind = match prim.params()[0] {
            Type::Float => GlslType::Float,
            Type::Word if prim.gives_bool() => GlslType::Bool,
            _ => GlslType::Int,
        };
        let args = self.values(values, Some(kind))?;
        let (a, b) = (&args[0], &args[args.len() - 1]);
        let infix = |operator| a.infix(operator, b);
        let call = |function| Expression::call(function, &args);
        Ok(match prim {
            IntSub if a.text == "0" => b.prefixed("-"),
            IntAdd | WordAdd | FloatAdd => infix("+"),
            IntSub | WordSub | FloatSub => infix("-"),
            IntMul | WordMul | FloatMul => infix("*"),
            FloatDiv | UintDiv => infix("/"),
            UintRem => infix("%"),
            IntFloorDiv => self.helpers.call("floor_div", &args),
            IntMod => self.helpers.call("floor_mod", &args),
            IntAnd => infix("&"),
            IntOr => infix("|"),
            IntXor => infix("^"),
            IntShl | WordShl => infix("<<"),
            IntShr | UintShr | WordShr => infix(">>"),
            WordAnd => infix("&&"),
            WordOr => infix("||"),
            FloatNeg => a.prefixed("-"),
            FloatAbs | FloatSqrt | FloatFloor | FloatCeil | FloatTrunc => {
                call(&prim.name()["float_".len()..])
            }
            FloatCopysign => {
                let sign = b.infix("<", &float(0.0)).choose(&float(-1.0), &float(1.0));
                Expression::call("abs", &args[..1]).infix("*", &sign)
            }
            IntToFloat => call("float"),
            FloatToInt => call("int"),
            FloatSingle | WordToInt | IntToWord => a.clone(),
            _ => {
                let message =
                    "a GPU has no unsigned or overflow-checked arithmetic, nor the bits of a float";
                return Err(self.refusals.at(self.origin, message, "use plain ints and floats"));
            }
        })
    }
}

//! `print` and f-strings, spelt with `%` and calls of the library.

use kindling_syntax::ast::{BinaryOp, Expr, FormatPart};

use super::calls::Arguments;
use super::*;

const STDOUT: i64 = 1;
const STDERR: i64 = 2;

fn string(text: impl AsRef<[u8]>) -> Operand {
    Operand::Const(Value::str(text))
}

/// A format for `%` with its values, put together piece by piece.
#[derive(Default)]
struct Template {
    format: Vec<u8>,
    values: Vec<Operand>,
}

impl Template {
    fn text(&mut self, text: &[u8]) {
        push_escaped(&mut self.format, text);
    }

    fn value(&mut self, value: Operand) {
        match value {
            Operand::Const(Value::Str(text)) => self.text(&text),
            _ => self.field(b"%s", value),
        }
    }

    fn field(&mut self, format: &[u8], value: Operand) {
        self.format.extend(format);
        self.values.push(value);
    }
}

/// The part of Python's format specifications that `%` and padding can do.
struct Spec<'a> {
    fill: u8,
    align: Option<u8>,
    /// Of `+`, space, `#` and `0`.
    flags: &'a [u8],
    /// Digits, or [`Spec::COMPUTED`].
    width: &'a [u8],
    /// With its dot.
    precision: &'a [u8],
    /// `None` leaves it to the value's type.
    code: Option<u8>,
}

impl<'a> Spec<'a> {
    /// Stands for a width that is given by a field.
    const COMPUTED: u8 = 0;

    fn parse(spec: &'a [u8]) -> Option<Spec<'a>> {
        let (fill, align, mut rest) = match spec {
            [fill, align @ (b'<' | b'>' | b'^'), rest @ ..] if *fill != Self::COMPUTED => {
                (*fill, Some(*align), rest)
            }
            [align @ (b'<' | b'>' | b'^'), rest @ ..] => (b' ', Some(*align), rest),
            _ => (b' ', None, spec),
        };
        let mut take = |wanted: &[u8]| {
            let taken;
            (taken, rest) =
                rest.split_at(rest.iter().take_while(|byte| wanted.contains(byte)).count());
            taken
        };
        let (flags, width, precision) =
            (take(b"+ #0"), take(b"0123456789\0"), take(b".0123456789"));
        let code = match *rest {
            [] if !precision.is_empty() => return None,
            [] => None,
            [code] if b"sdxXofFeEgGc".contains(&code) => Some(code),
            _ => return None,
        };
        let is_computed = width.contains(&Self::COMPUTED);
        let is_valid = !(is_computed && (width.len() > 1 || flags.contains(&b'0')));
        is_valid.then_some(Spec { fill, align, flags, width, precision, code })
    }
}

impl Builder<'_> {
    pub(super) fn format(&mut self, format: Vec<u8>, values: Vec<Operand>, span: Span) -> Operand {
        let values = self.tuple(values, span);
        self.binary(Op::Binary, BinaryOp::Mod, string(format), values, span)
    }

    pub(super) fn formatted_string(&mut self, parts: &[FormatPart], span: Span) -> Flow {
        let mut template = Template::default();
        for part in parts {
            match part {
                FormatPart::Text(text) => template.text(text),
                FormatPart::Field { value, conversion, spec } => {
                    let (span, mut value) = (value.span, self.expr(value)?);
                    if conversion.is_some() || spec.is_empty() {
                        value = self.as_in_python_3(value, span)?;
                    }
                    if let Some(letter) = *conversion {
                        value = self.format(vec![b'%', letter], vec![value], span);
                    }
                    self.field(&mut template, value, spec, span)?;
                }
            }
        }
        Ok(self.format(template.format, template.values, span))
    }

    /// An f-string is no part of RPython, so it spells floats and bools as Python 3 does.
    fn as_in_python_3(&mut self, value: Operand, span: Span) -> Flow {
        match value {
            Operand::Const(ref constant) if !matches!(constant, Value::Float(_)) => Ok(value),
            _ => self.call_library("kindling.fields", "spelt", [value], span),
        }
    }

    fn field(
        &mut self,
        template: &mut Template,
        value: Operand,
        spec: &[FormatPart],
        span: Span,
    ) -> Flow<()> {
        let (mut text, mut computed) = (Vec::new(), None);
        for part in spec {
            match part {
                FormatPart::Text(piece) => text.extend(piece.iter()),
                FormatPart::Field { value, .. } => match self.expr(value)? {
                    Operand::Const(Value::Int(number)) => text.extend(number.to_string().bytes()),
                    Operand::Const(Value::Str(piece)) => text.extend(piece.iter()),
                    width => {
                        text.push(Spec::COMPUTED);
                        computed = Some(width);
                    }
                },
            }
        }
        if text.is_empty() {
            template.field(b"%s", value);
            return Ok(());
        }
        let Some(spec) = Spec::parse(&text) else {
            let help = "give fill and alignment, sign, width, precision and one of `s d x X o f e g c`; only the width can vary";
            return self.refuse_with_help(
                span,
                "this field's format can't be used at run time",
                help,
            );
        };
        let digits = spec.width.iter().fold(0i64, |width, digit| {
            width.saturating_mul(10).saturating_add(i64::from(digit.wrapping_sub(b'0')))
        });
        let pads_itself =
            spec.width.is_empty() || spec.flags.contains(&b'0') && spec.align.is_none();
        let piece = match spec.code {
            Some(code) => {
                let width = if pads_itself { spec.width } else { b"" };
                let format = [b"%", spec.flags, width, spec.precision, &[code]].concat();
                self.format(format, vec![value.clone()], span)
            }
            None => {
                let width = Operand::Const(Value::Int(if pads_itself { digits } else { 0 }));
                let args = [value.clone(), string(spec.flags), width];
                self.call_library("kindling.fields", "untyped", args, span)?
            }
        };
        if pads_itself {
            template.value(piece);
            return Ok(());
        }
        let width = computed.unwrap_or(Operand::Const(Value::Int(digits)));
        let args = [value, piece, string([spec.fill]), string([spec.align.unwrap_or(b' ')]), width];
        template.value(self.call_library("kindling.fields", "align", args, span)?);
        Ok(())
    }

    pub(super) fn print_statement(
        &mut self,
        dest: Option<&Expr>,
        values: &[Expr],
        newline: bool,
    ) -> Flow<()> {
        let span = self.span;
        if let Some(dest) = dest {
            let file = self.expr(dest)?;
            let descriptor = self.descriptor(file, dest.span)?;
            if descriptor != STDOUT {
                let values = self.exprs(values)?;
                return self.print_line(
                    descriptor,
                    values,
                    string(" "),
                    string(if newline { "\n" } else { " " }),
                    span,
                );
            }
        }
        for value in values {
            let item = self.expr(value)?;
            self.print_item(item, value.span)?;
        }
        if newline {
            self.call_library("kindling.printing", "print_newline", [], span)?;
        }
        Ok(())
    }

    /// As in RPython, a constant is printed as Python would: `True`, where a variable gives `1`.
    fn print_item(&mut self, item: Operand, span: Span) -> Flow<()> {
        let text = self.fold_call(&self.builtin_class(Type::Str), std::slice::from_ref(&item));
        self.call_library(
            "kindling.printing",
            "print_item",
            [text.map_or(item, Operand::Const)],
            span,
        )
        .map(drop)
    }

    pub(super) fn print_function(&mut self, arguments: Arguments, span: Span) -> Flow<()> {
        if arguments.star.is_some() {
            return self.refuse_with_help(
                span,
                "`print(*items)` can't be used at run time",
                "print `' '.join(items)`",
            );
        }
        let (mut descriptor, mut separator, mut end) = (STDOUT, string(" "), string("\n"));
        for (name, value) in arguments.keywords {
            match (name.as_str(), value) {
                ("flush", _) | ("sep" | "end", Operand::Const(Value::None)) => {}
                ("sep", value) => separator = value,
                ("end", value) => end = value,
                ("file", file) => descriptor = self.descriptor(file, span)?,
                _ => {
                    return self.refuse(Diagnostic::error(
                        span,
                        format!("`print` has no parameter `{name}`"),
                    ));
                }
            }
        }
        self.print_line(descriptor, arguments.positional, separator, end, span)
    }

    fn print_line(
        &mut self,
        descriptor: i64,
        values: Vec<Operand>,
        separator: Operand,
        end: Operand,
        span: Span,
    ) -> Flow<()> {
        let mut template = Template::default();
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                template.value(separator.clone());
            }
            let text = self.fold_call(&self.builtin_class(Type::Str), std::slice::from_ref(&value));
            template.value(text.map_or(value, Operand::Const));
        }
        template.value(end);
        let text = self.format(template.format, template.values, span);
        self.write_text(descriptor, text, span)
    }

    fn write_text(&mut self, descriptor: i64, text: Operand, span: Span) -> Flow<()> {
        if descriptor == STDOUT {
            return self.call_library("kindling.printing", "write", [text], span).map(drop);
        }
        let args = [Operand::Const(Value::Int(descriptor)), text];
        self.call_library("os", "write", args, span).map(drop)
    }

    /// `write(text)` on a standard stream, or `flush()`, which the host does by itself.
    pub(super) fn stream_method(
        &mut self,
        descriptor: i64,
        text: Option<&Expr>,
        span: Span,
    ) -> Flow {
        if let Some(text) = text {
            let text = self.expr(text)?;
            self.write_text(descriptor, text, span)?;
        }
        Ok(NONE)
    }

    /// The descriptor of `sys.stdout` or `sys.stderr`.
    pub(super) fn standard_stream(&mut self, file: &Value) -> Option<i64> {
        let Ok(Value::Module(sys)) = self.vm.import("sys") else { return None };
        let is_stream = |name| sys.dict.get_name(name).is_some_and(|stream| stream.is(file));
        [("stdout", STDOUT), ("stderr", STDERR)]
            .into_iter()
            .find_map(|(name, descriptor)| is_stream(name).then_some(descriptor))
    }

    fn descriptor(&mut self, file: Operand, span: Span) -> Flow<i64> {
        match file {
            Operand::Const(Value::None) => Ok(STDOUT),
            Operand::Const(file) if let Some(descriptor) = self.standard_stream(&file) => {
                Ok(descriptor)
            }
            _ => {
                let message =
                    "at run time, `print` can write only to `sys.stdout` and `sys.stderr`";
                self.refuse_with_help(span, message, "write `os.write(descriptor, text)`")
            }
        }
    }
}

//! `print` and f-strings, rewritten to `%` and calls of the library.

use kindling_syntax::ast::{BinaryOp, Expr, FormatPart};
use kindling_syntax::format::percent::{self, Code, Flags};
use kindling_syntax::format::spec::{Align, FormatSpec};

use super::calls::CallArguments;
use super::*;

const STDOUT: i64 = 1;
const STDERR: i64 = 2;

fn string(text: impl AsRef<[u8]>) -> Operand {
    Operand::Const(Value::str(text))
}

/// A format for `%` with its values, put together piece by piece.
#[derive(Default)]
struct PercentTemplate {
    format: Vec<u8>,
    values: Vec<Operand>,
}

impl PercentTemplate {
    fn text(&mut self, text: &[u8]) {
        percent::push_literal(&mut self.format, text);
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

kindling_load::name_table! {
    /// The keyword parameters of the `print` function.
    enum PrintKeyword {
        Separator = "sep",
        End = "end",
        File = "file",
        Flush = "flush",
    }
}

/// The format specification of an f-string's field, in terms of a `%` conversion and padding.
struct FieldFormat {
    flags: Flags,
    precision: Option<i64>,
    /// None leaves it to the value's type.
    code: Option<Code>,
    fill: u8,
    /// None leaves it to the value's type.
    align: Option<Align>,
}

impl FieldFormat {
    /// None for a specification that `%` and padding can't express.
    fn new(spec: FormatSpec, has_computed_width: bool) -> Option<FieldFormat> {
        let code = match spec.code {
            Some(letter) if b"sdxXofFeEgGc".contains(&letter.try_into().ok()?) => {
                Code::from_letter(letter)
            }
            None if spec.precision.is_none() => None,
            _ => return None,
        };
        let fill = spec.fill.map_or(Ok(b' '), u8::try_from).ok()?;
        // Only `%05d` pads between the sign and the digits: with zeros, and to a constant width.
        let zero = spec.align == Some(Align::AfterSign);
        if spec.groups_thousands || zero && (fill != b'0' || has_computed_width) {
            return None;
        }
        let (plus, space) = (spec.sign == Some(b'+'), spec.sign == Some(b' '));
        let flags = Flags { left: false, plus, space, alternate: spec.alternate, zero };
        Some(FieldFormat { flags, precision: spec.precision, code, fill, align: spec.align })
    }
}

impl GraphBuilder<'_> {
    pub(super) fn format(&mut self, format: Vec<u8>, values: Vec<Operand>, span: Span) -> Operand {
        let values = self.tuple(values, span);
        self.binary(Op::Binary, BinaryOp::Mod, string(format), values, span)
    }

    pub(super) fn formatted_string(&mut self, parts: &[FormatPart], span: Span) -> Flow {
        let mut template = PercentTemplate::default();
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
        template: &mut PercentTemplate,
        value: Operand,
        spec: &[FormatPart],
        span: Span,
    ) -> Flow<()> {
        // Each nested field that is not a constant, with the text before it.
        let (mut text, mut computed) = (Vec::new(), Vec::new());
        for part in spec {
            match part {
                FormatPart::Text(piece) => text.extend(piece.iter()),
                FormatPart::Field { value, .. } => match self.expr(value)? {
                    Operand::Const(Value::Int(number)) => text.extend(number.to_string().bytes()),
                    Operand::Const(Value::Str(piece)) => text.extend(piece.iter()),
                    other => computed.push((std::mem::take(&mut text), other)),
                },
            }
        }
        let spec = match &computed[..] {
            [] if text.is_empty() => {
                template.field(b"%s", value);
                return Ok(());
            }
            [] => FormatSpec::parse(&text),
            [(before, _)] => FormatSpec::parse_around_width(before, &text),
            _ => None,
        };
        let Some(format) = spec.and_then(|spec| FieldFormat::new(spec, !computed.is_empty()))
        else {
            let help = "give fill and alignment, sign, width, precision and one of `s d x X o f e g c`; only the width can vary";
            return self.refuse_with_help(
                span,
                "this field's format can't be used at run time",
                help,
            );
        };
        let int = |number| Operand::Const(Value::Int(number));
        let (zero_padded_to, width) = match spec.and_then(|spec| spec.width) {
            fixed if format.flags.zero => (fixed, None),
            fixed => (None, computed.pop().map(|(_, width)| width).or(fixed.map(int))),
        };
        let flags = format.flags.to_string();
        let mut piece = match format.code {
            Some(code) => {
                let width = zero_padded_to.map_or(String::new(), |width| width.to_string());
                let precision = format.precision.map_or(String::new(), |it| format!(".{it}"));
                let conversion = format!("%{flags}{width}{precision}{}", char::from(code.letter()));
                self.format(conversion.into(), vec![value.clone()], span)
            }
            None => {
                let args = [value.clone(), string(flags), int(zero_padded_to.unwrap_or(0))];
                self.call_library("kindling.fields", "untyped", args, span)?
            }
        };
        if let Some(width) = width {
            let side = format.align.map_or(b' ', |align| align as u8);
            let args = [value, piece, string([format.fill]), string([side]), width];
            piece = self.call_library("kindling.fields", "align", args, span)?;
        }
        template.value(piece);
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

    pub(super) fn print_function(&mut self, arguments: CallArguments, span: Span) -> Flow<()> {
        if arguments.star.is_some() {
            return self.refuse_with_help(
                span,
                "`print(*items)` can't be used at run time",
                "print `' '.join(items)`",
            );
        }
        let (mut descriptor, mut separator, mut end) = (STDOUT, string(" "), string("\n"));
        for (name, value) in arguments.keywords {
            use PrintKeyword::{End, File, Flush, Separator};
            match (PrintKeyword::from_name(&name), value) {
                (Some(Flush), _) | (Some(Separator | End), Operand::Const(Value::None)) => {}
                (Some(Separator), value) => separator = value,
                (Some(End), value) => end = value,
                (Some(File), file) => descriptor = self.descriptor(file, span)?,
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
        let mut template = PercentTemplate::default();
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
        let Ok(Value::Module(sys)) = self.vm.importer().import("sys") else { return None };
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

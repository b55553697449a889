//! The value of an expression.

use ruff_python_ast::{
    self as ast, ConversionFlag, Expr, FStringPart, InterpolatedStringElement, Operator, UnaryOp,
};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::literals;
use super::writer::{Code, Operands, Writer, joined};

/// An expression goes into a temporary at each so many levels, to stay within RPython's nesting.
const LEVELS_IN_ONE_LINE: u32 = 12;

pub fn operation(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "add",
        Operator::Sub => "sub",
        Operator::Mult => "mul",
        Operator::MatMult => "matmul",
        Operator::Div => "truediv",
        Operator::Mod => "mod",
        Operator::Pow => "pow",
        Operator::LShift => "lshift",
        Operator::RShift => "rshift",
        Operator::BitOr => "or",
        Operator::BitXor => "xor",
        Operator::BitAnd => "and",
        Operator::FloorDiv => "floordiv",
    }
}

impl<'a> Writer<'_, 'a> {
    pub fn value(&mut self, expression: &'a Expr) -> Code {
        if let Some(constant) = self.constant(expression) {
            return constant;
        }
        self.expression_depth += 1;
        let code = self.computed(expression);
        self.expression_depth -= 1;
        if self.expression_depth % LEVELS_IN_ONE_LINE == LEVELS_IN_ONE_LINE - 1 {
            self.hold(code)
        } else {
            code
        }
    }

    pub fn held(&mut self, expression: &'a Expr) -> Code {
        let code = self.value(expression);
        self.hold(code)
    }

    pub fn values(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Code> {
        let mut operands = Operands::default();
        self.add_values(&mut operands, expressions);
        self.finish_operands(operands)
    }

    pub fn add_values(
        &mut self,
        operands: &mut Operands,
        expressions: impl IntoIterator<Item = &'a Expr>,
    ) {
        for expression in expressions {
            let code = self.value(expression);
            self.push_operand(operands, code);
        }
    }

    /// A call of the run time with a site and the values of the operands.
    pub fn operate(
        &mut self,
        function: &str,
        site: usize,
        operands: impl IntoIterator<Item = &'a Expr>,
    ) -> Code {
        format!("{function}({site}, {})", joined(&self.values(operands))).into()
    }

    fn computed(&mut self, expression: &'a Expr) -> Code {
        match expression {
            Expr::Name(name) => self.load_name(&name.id, name.range),
            Expr::Attribute(it) => {
                self.check_attribute(it);
                let (object, site) = (self.value(&it.value), self.attribute_site(it, it.range));
                format!("load_attr({site}, {object}, {})", self.attribute_name(&it.attr)).into()
            }
            Expr::Subscript(it) => {
                let site = self.subscript_site(it);
                self.operate("get_item", site, [&*it.value, &it.slice])
            }
            Expr::Slice(it) => {
                let mut operands = Operands::default();
                for part in [&it.lower, &it.upper, &it.step] {
                    let code = part.as_ref().map_or(Code::stable("NONE"), |part| self.value(part));
                    self.push_operand(&mut operands, code);
                }
                format!("py.Slice({})", joined(&self.finish_operands(operands))).into()
            }
            Expr::BinOp(it) => {
                let start = self.token_after(it.left.end());
                let anchor = TextRange::at(start, TextSize::of(it.op.as_str()));
                let site = self.anchored_site(it.range, Some(anchor));
                self.operate(&format!("binary_{}", operation(it.op)), site, [&*it.left, &it.right])
            }
            Expr::UnaryOp(it) => {
                let function = match it.op {
                    UnaryOp::Not => return format!("boolean({})", self.test(expression)).into(),
                    UnaryOp::Invert => "invert",
                    UnaryOp::UAdd => "positive",
                    UnaryOp::USub => "negative",
                };
                let site = self.site(it);
                self.operate(function, site, [&*it.operand])
            }
            Expr::BoolOp(it) => self.short_circuit(it),
            Expr::Compare(it) => self.comparison_value(it),
            Expr::If(it) => self.choice(it),
            Expr::Named(it) => {
                let value = self.held(&it.value);
                self.assign(&it.target, value.clone());
                value
            }
            Expr::Call(call) => self.call(call),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Tuple(it) => format!("Tuple({})", self.fixed_items(&it.elts)).into(),
            Expr::List(it) => format!("List({})", self.items(&it.elts)).into(),
            Expr::Set(it) => self.set_display(it),
            Expr::Dict(it) => self.dict_display(it),
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) => {
                self.comprehension(expression)
            }
            Expr::Generator(it) => self.generator_expression(it),
            Expr::FString(it) => self.formatted_string(it),
            Expr::Yield(it) => {
                let item = it.value.as_ref().map_or(Code::stable("NONE"), |it| self.value(it));
                self.line(format!("yield as_object({item})"));
                let site = self.site(it);
                self.hold(format!("receive({site}, generator)"))
            }
            Expr::YieldFrom(it) => self.delegation(it),
            Expr::Await(_) => self.refuse_async(expression),
            _ => self.refuse(expression, "this can't stand here", "make it an item of a tuple"),
        }
    }

    pub fn attribute_name(&mut self, name: &str) -> Code {
        let name = self.scopes().mangled(self.scope, name);
        self.output.pool.attribute(&name)
    }

    /// CPython blames an attribute on a later line for its own line.
    pub fn attribute_site(&mut self, attribute: &ast::ExprAttribute, whole: TextRange) -> usize {
        let is_below = self.module.text[attribute.range].contains('\n');
        self.site(if is_below {
            TextRange::new(attribute.attr.start(), whole.end())
        } else {
            whole
        })
    }

    pub fn subscript_site(&mut self, subscript: &ast::ExprSubscript) -> usize {
        let brackets = TextRange::new(self.token_after(subscript.value.end()), subscript.end());
        self.anchored_site(subscript.range, Some(brackets))
    }

    /// The start of what follows an operand and its closing parentheses.
    fn token_after(&self, end: TextSize) -> TextSize {
        let rest = &self.module.text[end.to_usize()..];
        end + TextSize::of(rest) - TextSize::of(rest.trim_start_matches([' ', '\t', ')']))
    }

    /// A new RPython list of the items, with those of a `*` spread out.
    fn items(&mut self, items: &'a [Expr]) -> Code {
        let plain = items.iter().take_while(|item| !item.is_starred_expr()).count();
        let start = format!("[{}]", joined(&self.values(&items[..plain])));
        if plain == items.len() {
            return start.into();
        }
        let list = self.hold(start);
        for item in &items[plain..] {
            let line = match item {
                Expr::Starred(it) => {
                    let (value, site) = (self.value(&it.value), self.site(item));
                    format!("spread({site}, {list}, {value})")
                }
                _ => format!("{list}.append({})", self.value(item)),
            };
            self.line(line);
        }
        list
    }

    /// Like [`Self::items`], as a list that is never resized.
    pub fn fixed_items(&mut self, items: &'a [Expr]) -> Code {
        let list = self.items(items);
        if items.iter().any(Expr::is_starred_expr) { format!("{list}[:]").into() } else { list }
    }

    fn set_display(&mut self, set: &'a ast::ExprSet) -> Code {
        let site = self.site(set);
        // CPython folds these into a frozenset, which decides their order.
        if let Some(items) = self.constant_tuple(&set.elts).filter(|_| set.len() > 2) {
            let frozen = self.output.pool.constant(format!("ConstantSet({items})"));
            return format!("copy_of_set({site}, {frozen})").into();
        }
        format!("new_set({site}, {})", self.fixed_items(&set.elts)).into()
    }

    fn dict_display(&mut self, dict: &'a ast::ExprDict) -> Code {
        let site = self.site(dict);
        let mut result = Code::from("py.Dict()".to_owned());
        for run in dict.items.chunk_by(|first, second| first.key.is_some() && second.key.is_some())
        {
            let mut operands = Operands::default();
            self.push_operand(&mut operands, result);
            self.add_values(
                &mut operands,
                run.iter().flat_map(|it| it.key.iter().chain([&it.value])),
            );
            let codes = self.finish_operands(operands);
            result = match run[0].key {
                Some(_) => {
                    format!("with_pairs({site}, {}, [{}])", codes[0], joined(&codes[1..])).into()
                }
                None => self.hold(format!("with_mapping({site}, {})", joined(&codes))),
            };
        }
        result
    }

    fn formatted_string(&mut self, string: &'a ast::ExprFString) -> Code {
        let site = self.site(string);
        let mut pieces = Operands::default();
        for part in &string.value {
            match part {
                FStringPart::Literal(it) => {
                    let codes = self.codes_of(&it.value, it.range, it.flags.prefix().is_raw());
                    self.push_operand(&mut pieces, Code::stable(literals::code_points(codes)));
                }
                FStringPart::FString(it) => {
                    self.add_pieces(&mut pieces, &it.elements, it.flags.prefix().is_raw(), site)
                }
            }
        }
        format!("joined_string([{}])", joined(&self.finish_operands(pieces))).into()
    }

    /// Adds the `unicode` of each element of an f-string.
    fn add_pieces(
        &mut self,
        pieces: &mut Operands,
        elements: &'a [InterpolatedStringElement],
        is_raw: bool,
        site: usize,
    ) {
        for element in elements {
            let field = match element {
                InterpolatedStringElement::Interpolation(field) => field,
                InterpolatedStringElement::Literal(it) => {
                    let codes = self.codes_of(&it.value, it.range, is_raw);
                    self.push_operand(pieces, Code::stable(literals::code_points(codes)));
                    continue;
                }
            };
            if let Some(debug) = &field.debug_text {
                self.push_operand(pieces, Code::stable(literals::text(debug.as_str())));
            }
            let mut parts = Operands::default();
            let value = self.value(&field.expression);
            let conversion = match field.conversion {
                ConversionFlag::None
                    if field.debug_text.is_some() && field.format_spec.is_none() =>
                {
                    "as_repr"
                }
                ConversionFlag::None => "",
                ConversionFlag::Str => "as_str",
                ConversionFlag::Repr => "as_repr",
                ConversionFlag::Ascii => "as_ascii",
            };
            let value = if conversion.is_empty() {
                value
            } else {
                format!("{conversion}({site}, {value})").into()
            };
            self.push_operand(&mut parts, value);
            field
                .format_spec
                .iter()
                .for_each(|spec| self.add_pieces(&mut parts, &spec.elements, is_raw, site));
            let piece = match &self.finish_operands(parts)[..] {
                [value] => format!("plain_piece({site}, {value})"),
                [value, spec] => format!("formatted_piece({site}, {value}, {spec})"),
                all => format!(
                    "formatted_piece({site}, {}, u''.join([{}]))",
                    all[0],
                    joined(&all[1..])
                ),
            };
            self.push_operand(pieces, piece.into());
        }
    }

    fn delegation(&mut self, delegation: &'a ast::ExprYieldFrom) -> Code {
        let (iterable, site) = (self.value(&delegation.value), self.site(delegation));
        self.line(format!("delegate({site}, generator, {iterable})"));
        self.block("while True", |this| {
            let item = this.hold(format!("relay({site}, generator)"));
            this.block(format!("if {item} is None"), |this| this.line("break"));
            this.line(format!("yield {item}"));
        });
        self.hold("generator.sent".to_owned())
    }
}

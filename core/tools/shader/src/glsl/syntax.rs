//! Expressions as text, with the parentheses that GLSL's precedence needs.

use crate::GlslType;

/// The binary operators, loosest first. `?:` is looser still, and a prefix is tighter.
const OPERATORS: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];
const TERNARY: usize = 0;
const UNARY: usize = OPERATORS.len() + 1;
const PRIMARY: usize = UNARY + 1;
const LETTERS: &str = "xyzw";

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    level: usize,
    /// For arithmetic: its left operand, and the rest of a statement such as `t += step`.
    pub update: Option<(String, String)>,
}

impl Expression {
    pub fn primary(text: impl Into<String>) -> Expression {
        let text = text.into();
        Expression {
            level: if text.starts_with(['-', '!']) { UNARY } else { PRIMARY },
            text,
            update: None,
        }
    }

    pub fn call(function: &str, args: &[Expression]) -> Expression {
        let args: Vec<&str> = args.iter().map(|arg| &*arg.text).collect();
        Expression::primary(format!("{function}({})", args.join(", ")))
    }

    fn within(&self, level: usize) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn prefixed(&self, operator: &str) -> Expression {
        Expression::primary(format!("{operator}{}", self.within(PRIMARY)))
    }

    pub fn infix(&self, operator: &str, right: &Expression) -> Expression {
        if let ("+" | "-", UNARY, Some(positive)) =
            (operator, right.level, right.text.strip_prefix('-'))
        {
            return self
                .infix(if operator == "+" { "-" } else { "+" }, &Expression::primary(positive));
        }
        let found = OPERATORS.iter().position(|group| group.split(' ').any(|it| it == operator));
        let level = 1 + found.expect("it is one of them");
        // Bitwise operators always get parentheses, since few readers know their precedence.
        let is_on_bits = matches!(operator, "|" | "^" | "&" | "<<" | ">>");
        let (first, second) = if is_on_bits { (UNARY, UNARY) } else { (level, level + 1) };
        let left = self.within(first);
        let text = format!("{left} {operator} {}", right.within(second));
        let updates = is_on_bits || level >= OPERATORS.len() - 1;
        Expression {
            text,
            level,
            update: updates.then(|| (left, format!("{operator}= {}", right.text))),
        }
    }

    pub fn choose(&self, yes: &Expression, no: &Expression) -> Expression {
        let text =
            format!("{} ? {} : {}", self.within(TERNARY + 1), yes.within(TERNARY + 1), no.text);
        Expression { text, level: TERNARY, update: None }
    }

    pub fn item(&self, index: &Expression) -> Expression {
        Expression::primary(format!("{}[{}]", self.within(PRIMARY), index.text))
    }

    /// The vector and the letters, if it is a swizzle.
    fn as_swizzle(&self) -> Option<(&str, &str)> {
        let parts = self.text.rsplit_once('.').filter(|_| self.level == PRIMARY)?;
        parts.1.chars().all(|letter| LETTERS.contains(letter)).then_some(parts)
    }

    pub fn swizzle(&self, letters: &str) -> Expression {
        let Some((vector, inner)) = self.as_swizzle() else {
            return Expression::primary(format!("{}.{letters}", self.within(PRIMARY)));
        };
        let picked = letters.chars().filter_map(|letter| inner.chars().nth(LETTERS.find(letter)?));
        Expression::primary(format!("{vector}.{}", picked.collect::<String>()))
    }

    /// A vector's constructor. Adjacent components of one vector become one swizzle.
    pub fn vector(kind: GlslType, mut parts: Vec<Expression>) -> Expression {
        parts.dedup_by(|next, before| {
            let both = before.as_swizzle().zip(next.as_swizzle()).filter(|(a, b)| a.0 == b.0);
            let letters = both.map(|(_, (_, letters))| letters);
            letters.inspect(|letters| before.text += letters).is_some()
        });
        match &parts[..] {
            [only] if only.as_swizzle().is_some_and(|it| it.1.len() == kind.components()) => {
                only.clone()
            }
            _ => Expression::call(kind.name(), &parts),
        }
    }
}

/// The nearest number of single precision.
pub fn float(value: f64) -> Expression {
    Expression::primary(match value as f32 {
        single if single.is_finite() => format!("{single:?}"),
        single if single.is_nan() => "uintBitsToFloat(0x7fc00000u)".to_owned(),
        single => format!("uintBitsToFloat({:#x}u)", single.to_bits()),
    })
}

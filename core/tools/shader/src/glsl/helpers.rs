//! The GLSL functions that a shader gets where an operation of Python has no form of its own.

use super::syntax::Expression;

/// A blank line ends each function, and each may call those before it.
const SOURCE: &str = include_str!("helpers.glsl");

/// The name and the text of each helper function.
fn functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCE.trim_end().split("\n\n").map(|text| {
        let (head, _) = text.split_once('(').expect("a function has parameters");
        (head.rsplit([' ', '\n']).next().unwrap_or(head), text)
    })
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    functions().map(|(name, _)| name)
}

/// The helper functions that one stage calls.
#[derive(Default)]
pub struct Helpers(Vec<&'static str>);

impl Helpers {
    pub fn call(&mut self, name: &'static str, args: &[Expression]) -> Expression {
        if !self.0.contains(&name) {
            self.0.push(name);
        }
        Expression::call(name, args)
    }

    /// The definitions of the helpers in use, each after those that it calls.
    pub fn definitions(&self) -> String {
        let mut needed: Vec<String> = Vec::new();
        for (name, text) in functions().collect::<Vec<_>>().into_iter().rev() {
            let call = format!("{name}(");
            if self.0.contains(&name) || needed.iter().any(|caller| caller.contains(&call)) {
                needed.insert(0, format!("{text}\n"));
            }
        }
        needed.join("\n")
    }
}

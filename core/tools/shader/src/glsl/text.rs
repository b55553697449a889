//! Lays statements out, and declares each variable in the innermost scope that has all its uses.

use std::fmt::Write;

use cranelift_entity::SecondaryMap;

use super::structure::{Condition, Statement};
use super::variables::{Variable, Variables};

/// The statements that lead to a use, outermost first: the scope of each, and its place there.
type Trail = Vec<(*const Statement, usize)>;

pub fn lay_out(statements: &[Statement], variables: &Variables) -> String {
    let mut trails = SecondaryMap::new();
    find_uses(statements, &mut Trail::new(), &mut trails);
    let mut writer =
        StatementWriter { variables, declared_at: Default::default(), text: String::new() };
    for (variable, trail) in trails.iter().filter(|it| !variables.all[it.0].is_global) {
        if let Some(&place) = trail.last() {
            writer.declared_at.entry(place).or_default().push(variable);
        }
    }
    writer.scope(statements, 0, 1);
    writer.text
}

/// Cuts the trail of each variable's first use back to the scope that has the later ones too.
fn find_uses(
    statements: &[Statement],
    here: &mut Trail,
    trails: &mut SecondaryMap<Variable, Trail>,
) {
    for (index, statement) in statements.iter().enumerate() {
        here.push((statements.as_ptr(), index));
        let (assigned, read, scopes): (_, &[Variable], [&[Statement]; 2]) = match statement {
            Statement::Assign(variable, _, reads) => (Some(variable), reads, [&[], &[]]),
            Statement::If(condition, yes, no) => (None, &condition.reads, [yes, no]),
            Statement::Loop(body) => (None, &[], [body, &[]]),
            _ => (None, &[], [&[], &[]]),
        };
        for &variable in read.iter().chain(assigned) {
            let trail = &mut trails[variable];
            match trail.iter().zip(&*here).take_while(|(first, now)| first.0 == now.0).count() {
                0 => trail.clone_from(here),
                shared => trail.truncate(shared),
            }
        }
        scopes.into_iter().for_each(|scope| find_uses(scope, here, trails));
        here.pop();
    }
}

struct StatementWriter<'w> {
    variables: &'w Variables,
    declared_at: rustc_hash::FxHashMap<(*const Statement, usize), Vec<Variable>>,
    text: String,
}

impl StatementWriter<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        let _ = writeln!(self.text, "{:1$}{text}", "", depth * 4);
    }

    /// The first statement, if it is an `if` that needs no declaration before it.
    fn plain_if<'s>(
        &self,
        scope: &'s [Statement],
    ) -> Option<(&'s Condition, &'s [Statement], &'s [Statement])> {
        match scope.first()? {
            Statement::If(condition, yes, no)
                if !self.declared_at.contains_key(&(scope.as_ptr(), 0)) =>
            {
                Some((condition, yes, no))
            }
            _ => None,
        }
    }

    fn scope(&mut self, statements: &[Statement], first: usize, depth: usize) {
        for (index, statement) in statements.iter().enumerate().skip(first) {
            let mut ty = String::new();
            for variable in
                self.declared_at.remove(&(statements.as_ptr(), index)).unwrap_or_default()
            {
                let declaration = &self.variables.all[variable];
                match statement {
                    Statement::Assign(assigned, ..) if *assigned == variable => {
                        ty = format!("{} ", declaration.type_name())
                    }
                    _ => self
                        .line(depth, &format!("{} {};", declaration.type_name(), declaration.name)),
                }
            }
            match statement {
                Statement::Assign(variable, value, _) => {
                    let name = &self.variables.all[*variable].name;
                    let line = match value.update.as_ref().filter(|update| update.0 == *name) {
                        Some((_, rest)) => format!("{name} {rest};"),
                        None => format!("{ty}{name} = {};", value.text),
                    };
                    self.line(depth, &line);
                }
                Statement::If(condition, yes, no) => self.branches((condition, yes, no), depth),
                Statement::Loop(body) => {
                    let test = self
                        .plain_if(body)
                        .filter(|it| matches!(it, (_, [Statement::Jump("break")], [])));
                    self.line(
                        depth,
                        &format!("while ({}) {{", test.map_or("true", |it| &it.0.fails)),
                    );
                    self.scope(body, usize::from(test.is_some()), depth + 1);
                    self.line(depth, "}");
                }
                Statement::Jump(word) => self.line(depth, &format!("{word};")),
                Statement::Reach(_) => unreachable!("it has become an assignment"),
            }
        }
    }

    fn branches<'s>(
        &mut self,
        mut branch: (&'s Condition, &'s [Statement], &'s [Statement]),
        depth: usize,
    ) {
        if let (condition, [Statement::Jump(word)], []) = branch {
            return self.line(depth, &format!("if ({}) {word};", condition.holds));
        }
        let mut opening = "if";
        loop {
            let (condition, yes, no) = branch;
            self.line(depth, &format!("{opening} ({}) {{", condition.holds));
            self.scope(yes, 0, depth + 1);
            match self.plain_if(no).filter(|_| no.len() == 1) {
                Some(next) => (branch, opening) = (next, "} else if"),
                None if no.is_empty() => break,
                None => {
                    self.line(depth, "} else {");
                    self.scope(no, 0, depth + 1);
                    break;
                }
            }
        }
        self.line(depth, "}");
    }
}

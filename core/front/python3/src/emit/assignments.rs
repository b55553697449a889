//! Assignment and deletion.

use ruff_python_ast::{self as ast, Expr};

use super::expressions::operation;
use super::writer::{Code, Operands, Writer, joined};

fn items_of(expression: &Expr) -> Option<&[Expr]> {
    match expression {
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            Some(elts)
        }
        _ => None,
    }
}

impl<'a> Writer<'_, 'a> {
    /// The value is evaluated before any part of the target.
    pub fn assign(&mut self, target: &'a Expr, value: Code) {
        let mut operands = Operands::default();
        let (function, site) = match target {
            Expr::Name(name) => return self.store_name(&name.id, name, &value),
            Expr::Attribute(it) => {
                self.push_operand(&mut operands, value);
                self.add_values(&mut operands, [&*it.value]);
                let name = self.attribute_name(&it.attr);
                self.push_operand(&mut operands, name);
                ("store_attr", self.attribute_site(it, it.range))
            }
            Expr::Subscript(it) => {
                self.push_operand(&mut operands, value);
                self.add_values(&mut operands, [&*it.value, &it.slice]);
                ("store_item", self.subscript_site(it))
            }
            _ => return self.unpack(target, &value),
        };
        let operands = joined(&self.finish_operands(operands));
        self.line(format!("{function}({site}, {operands})"));
    }

    fn unpack(&mut self, target: &'a Expr, value: &Code) {
        let Some(targets) = items_of(target) else {
            return drop(self.refuse(target, "this can't be assigned to", "put it into a tuple"));
        };
        let (site, count) = (self.site(target), targets.len());
        let items = self.hold(match targets.iter().position(Expr::is_starred_expr) {
            None => format!("unpack({site}, {value}, {count})"),
            Some(star) => format!("unpack_around({site}, {value}, {star}, {})", count - star - 1),
        });
        for (index, target) in targets.iter().enumerate() {
            let target = target.as_starred_expr().map_or(target, |it| &it.value);
            self.assign(target, Code::stable(format!("{items}[{index}]")));
        }
    }

    pub fn assignment(&mut self, assignment: &'a ast::StmtAssign) {
        let [target] = &assignment.targets[..] else {
            let value = self.held(&assignment.value);
            return assignment.targets.iter().for_each(|target| self.assign(target, value.clone()));
        };
        // `a, b = b, a` needs no tuple.
        if let Some((targets, values)) = items_of(target).zip(items_of(&assignment.value))
            && targets.len() == values.len()
            && !targets.iter().chain(values).any(Expr::is_starred_expr)
        {
            let values: Vec<_> = values.iter().map(|value| self.held(value)).collect();
            return targets
                .iter()
                .zip(values)
                .for_each(|(target, value)| self.assign(target, value));
        }
        let value = self.value(&assignment.value);
        self.assign(target, value);
    }

    pub fn augmented_assignment(&mut self, statement: &'a ast::StmtAugAssign) {
        let updated = |this: &mut Self, old: Code| {
            let mut operands = Operands::default();
            this.push_operand(&mut operands, old);
            this.add_values(&mut operands, [&*statement.value]);
            let (site, operands) = (this.site(statement), joined(&this.finish_operands(operands)));
            Code::from(format!("in_place_{}({site}, {operands})", operation(statement.op)))
        };
        let (load, store, site, place) = match &*statement.target {
            Expr::Attribute(it) => {
                let place = [self.held(&it.value), self.attribute_name(&it.attr)];
                ("load_attr", "store_attr", self.attribute_site(it, it.range), joined(&place))
            }
            Expr::Subscript(it) => {
                let place = [self.held(&it.value), self.held(&it.slice)];
                ("get_item", "store_item", self.subscript_site(it), joined(&place))
            }
            target => {
                let old = self.value(target);
                let new = updated(self, old);
                return self.assign(target, new);
            }
        };
        let new = updated(self, format!("{load}({site}, {place})").into());
        self.line(format!("{store}({site}, {new}, {place})"));
    }

    pub fn delete(&mut self, target: &'a Expr) {
        match target {
            Expr::Name(name) => self.delete_name(&name.id, name.range, true),
            Expr::Attribute(it) => {
                let (object, name) = (self.value(&it.value), self.attribute_name(&it.attr));
                let site = self.attribute_site(it, it.range);
                self.line(format!("delete_attr({site}, {object}, {name})"));
            }
            Expr::Subscript(it) => {
                let site = self.subscript_site(it);
                let call = self.operate("delete_item", site, [&*it.value, &it.slice]);
                self.line(call.text);
            }
            _ => items_of(target).unwrap_or_default().iter().for_each(|item| self.delete(item)),
        }
    }
}

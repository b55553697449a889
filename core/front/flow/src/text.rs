//! Graphs as text, and in Graphviz's language.

use std::fmt::{Display, Formatter, Result, Write};

use crate::graph::*;

type Note<'a> = &'a dyn Fn(Var) -> String;

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Graph {
    fn var_text(&self, var: Var) -> String {
        self.vars[var]
            .name
            .map_or_else(|| var.to_string(), |name| format!("{name}.{}", var.as_u32()))
    }

    fn operands_text(&self, operands: &[Operand]) -> String {
        list(operands.iter().map(|operand| match operand {
            Operand::Var(var) => self.var_text(*var),
            Operand::Const(value) => format!("{value:?}"),
        }))
    }

    fn edge_text(&self, edge: &Edge) -> String {
        format!("{}({})", edge.block, self.operands_text(&edge.args))
    }

    fn handler_text(&self, handler: &Handler) -> String {
        format!(" except {} -> {}", self.var_text(handler.exception), self.edge_text(&handler.edge))
    }

    fn exit_text(&self, exit: &Exit) -> String {
        let (var, edge) = (|var: &Var| self.var_text(*var), |edge| self.edge_text(edge));
        match exit {
            Exit::Jump(to) => format!("jump {}", edge(to)),
            Exit::Branch { test, yes, no } => {
                format!("if {} then {} else {}", var(test), edge(yes), edge(no))
            }
            Exit::Try { normal, handler } => {
                format!("try {}{}", edge(normal), self.handler_text(handler))
            }
            Exit::Next { iterator, item, body, done, handler } => {
                let handler =
                    handler.as_ref().map_or(String::new(), |handler| self.handler_text(handler));
                format!(
                    "for {} in {} do {} else {}{handler}",
                    var(item),
                    var(iterator),
                    edge(body),
                    edge(done)
                )
            }
            Exit::Return(value) => {
                format!("return {}", self.operands_text(std::slice::from_ref(value)))
            }
            Exit::Raise(value) => {
                format!("raise {}", self.operands_text(std::slice::from_ref(value)))
            }
            Exit::AssertionFailed => "assertion failed".to_owned(),
            Exit::Refuse(error) => format!("refuse: {}", error.message),
        }
    }

    /// One block, a line for each instruction. `note` may add to the definition of a variable,
    /// and `remark` to the instruction that gives it.
    pub fn block_text(&self, block: Block, note: Note<'_>, remark: Note<'_>) -> String {
        let data = &self.blocks[block];
        let defined = |var: Var| self.var_text(var) + &note(var);
        let mut text =
            format!("{block}({}):\n", list(data.params.iter().map(|&param| defined(param))));
        for inst in &data.insts {
            let line = format!(
                "{} = {} {}",
                defined(inst.result),
                inst.op,
                self.operands_text(&inst.args)
            );
            _ = writeln!(text, "    {}{}{}", line.trim_end(), inst.catches, remark(inst.result));
        }
        text + "    " + &self.exit_text(&data.exit) + "\n"
    }

    pub fn dot(&self, note: Note<'_>, remark: Note<'_>) -> String {
        let mut text = format!(
            "digraph {:?} {{\n  node [shape=box, fontname=monospace];\n",
            self.name.as_str()
        );
        for (block, data) in &self.blocks {
            let label = self
                .block_text(block, note, remark)
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('\n', "\\l");
            _ = writeln!(text, "  {block} [label=\"{label}\"];");
            data.exit.edges().for_each(|edge| _ = writeln!(text, "  {block} -> {};", edge.block));
        }
        text + "}\n"
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "function {}", self.name)?;
        self.blocks.keys().try_for_each(|block| {
            f.write_str(&self.block_text(block, &|_| String::new(), &|_| String::new()))
        })
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Op::Unary(op) => write!(f, "unary {}", op.symbol()),
            Op::Binary(op) => f.write_str(op.symbol()),
            Op::InPlace(op) => write!(f, "{}=", op.symbol()),
            Op::CheckedBinary(op) => write!(f, "checked {}", op.symbol()),
            Op::Compare(op) => f.write_str(op.symbol()),
            Op::GetAttr(name) => write!(f, "getattr[{name}]"),
            Op::SetAttr(name) => write!(f, "setattr[{name}]"),
            Op::GetSaved(name) => write!(f, "getsaved[{name}]"),
            Op::Assigned(name) => write!(f, "assigned[{name}]"),
            Op::Glance(op) => write!(f, "glance {op}"),
            Op::Fail(message) => write!(f, "fail[{}]", message.format.escape_ascii()),
            Op::Unpack(count) => write!(f, "unpack[{count}]"),
            Op::Call(shape) if *shape == CallShape::default() => f.write_str("call"),
            Op::Call(CallShape { keywords, star }) => {
                write!(
                    f,
                    "call[{}]",
                    list(keywords.iter().map(|name| name.as_str()).chain(star.then_some("*")))
                )
            }
            _ => f.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}

impl Display for Catches {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let all = [
            (self.index_error, "IndexError"),
            (self.zero_division_error, "ZeroDivisionError"),
            (self.value_error, "ValueError"),
            (self.overflow_error, "OverflowError"),
        ];
        all.iter()
            .filter(|(is_caught, _)| *is_caught)
            .try_for_each(|(_, name)| write!(f, " !{name}"))
    }
}

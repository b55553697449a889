//! Knowledge in a form that can be kept, and handed from one piece to another.

use rustc_hash::FxHashSet;

use super::Knowledge;
use crate::sorting::sort_by_number;
use crate::trace::{Expr, Facts, TraceOp, ValueInfo, Var};

impl Knowledge<'_> {
    /// All that is known of `inputs`, and of what can be computed from them.
    pub fn export(&self, inputs: &[Var], wanted: impl Fn(&Expr) -> bool) -> Facts {
        let mut vars = inputs.to_vec();
        let mut known: FxHashSet<Var> = vars.iter().copied().collect();
        let pure = self.pure.iter().map(|(expr, result)| (expr.clone(), *result));
        let mut candidates: Vec<_> = self.memory.entries().chain(pure).collect();
        // Near the order of definition, so that one sweep takes almost all.
        sort_by_number(&mut candidates, |(expr, _)| {
            let vars = expr.args.iter().filter_map(|arg| arg.var());
            vars.map(|var| u64::from(var.id) + 1).max().unwrap_or(0)
        });
        let mut results = Vec::new();
        let mut progress = true;
        while std::mem::take(&mut progress) {
            candidates.retain(|(expr, result)| {
                let resolved = expr.args.iter().map(|&arg| self.resolve(arg));
                if !resolved.clone().all(|arg| arg.var().is_none_or(|var| known.contains(&var))) {
                    return true;
                }
                let expr = Expr::new(expr.kind, &resolved.collect::<Vec<_>>());
                let evident = expr.prim().is_some() && expr.args.iter().all(|a| a.var().is_none());
                if !evident && wanted(&expr) {
                    let result = self.resolve(*result);
                    if let Some(var) = result.var().filter(|&var| known.insert(var)) {
                        vars.push(var);
                        progress = true;
                    }
                    results.push((expr, result));
                }
                false
            });
        }
        let infos = vars.into_iter().map(|var| (var, self.info(var.into())));
        let mut facts = Facts { results, infos: infos.collect() };
        facts.infos.retain(|(_, info)| *info != ValueInfo::default());
        facts
    }

    /// Takes the facts to hold. A result that is not among the `inputs` is absent, unless there is
    /// no such list.
    pub fn import(&mut self, facts: &Facts, inputs: Option<&[Var]>) {
        let inputs: Option<FxHashSet<Var>> = inputs.map(|inputs| inputs.iter().copied().collect());
        let is_absent = |var: Var| inputs.as_ref().is_some_and(|inputs| !inputs.contains(&var));
        for &(var, info) in &facts.infos {
            self.entries.of(var).info = info;
        }
        for (expr, result) in &facts.results {
            if expr.kind == TraceOp::Copy {
                self.equate(expr.args[0], *result);
                continue;
            }
            for var in expr.args.iter().chain([result]).filter_map(|operand| operand.var()) {
                self.entries.of(var).absent = is_absent(var);
            }
            if let Some(var) = result.var() {
                self.entries.of(var).def.get_or_insert_with(|| expr.clone());
            }
            self.remember(expr.clone(), *result);
        }
    }
}

//! Runs the rules until no type grows and every error has been found.

pub(crate) mod assumptions;
pub(crate) mod budget;
pub(crate) mod notes;
pub(crate) mod worklist;

use kindling_abi::Gc;
use kindling_ir::Routine;
use kindling_load::{Instance, Interpreter, Type as BuiltinClass, Value};
use kindling_source::Diagnostic;

use crate::errors::attributes::Certainty;
use crate::errors::conflicts::JoinPoint;
use crate::errors::warnings::warning_diagnostics;
use crate::errors::{RuleResult, Stuck};
use crate::program::library::Library;
use crate::rules::Typer;
use crate::solver::assumptions::Assumptions;
use crate::typed::initialization::unassigned;
use crate::typed::{BodyId, Inferred};
use crate::types::{Type, TypeKind};

/// Types all that the entry point and the collector can reach.
pub fn infer(
    interpreter: &mut Interpreter,
    entry: Value,
    gc: Gc,
) -> Result<Inferred, Vec<Diagnostic>> {
    let mut assumptions = Assumptions::default();
    loop {
        let mut solver = Solver { typer: Typer::new(interpreter, &assumptions) };
        match solver.run(&entry, gc, &mut assumptions).map_err(|stuck| solver.typer.give_up(stuck))
        {
            Ok(None) => continue,
            Ok(Some(entries)) if solver.typer.errors.is_empty() => {
                let types = &solver.typer.types;
                let is_suspect = types.sets.has_families() && types.converts_numbers;
                if is_suspect && assumptions.keep_more_sets_exact() {
                    continue;
                }
                return Ok(solver.finish(entries));
            }
            _ => {}
        }
        let Typer { errors, budget, types, .. } = solver.typer;
        if let Some(exceeded) = budget.into_error() {
            return Err(vec![exceeded]);
        }
        if !(types.sets.has_families() && assumptions.keep_more_sets_exact()) {
            return Err(errors.into_sorted());
        }
    }
}

/// One attempt to type the program, under one set of [`Assumptions`].
struct Solver<'a> {
    typer: Typer<'a>,
}

/// The functions and objects that the run time needs, whether or not the program uses them.
struct RunTimeEntries {
    main: BodyId,
    routines: Vec<(Routine, BodyId)>,
    widen: [Option<BodyId>; 2],
    memory_error: Value,
    stack_overflow: Value,
}

impl Solver<'_> {
    /// Gives nothing if it has withdrawn an assumption.
    fn run(
        &mut self,
        entry: &Value,
        gc: Gc,
        assumptions: &mut Assumptions,
    ) -> RuleResult<Option<RunTimeEntries>> {
        let mut entries = self.add_roots(entry, gc)?;
        self.solve();
        if self.typer.types.uses_unicode {
            entries.widen[1] = Some(self.widening(TypeKind::UniChar)?);
            self.solve();
        }
        let Typer { types, bodies, hooks, errors, budget, .. } = &self.typer;
        if budget.is_exceeded() {
            return Err(Stuck::Never);
        }
        if assumptions.withdraw_written_tables(types, bodies)
            || assumptions.withdraw_hooks(hooks, errors)
        {
            return Ok(None);
        }
        if errors.is_empty() {
            self.typer.finish_shared_dispatches()?;
        }
        for error in self.typer.explain().resized_fixed_lists() {
            self.typer.report_in(None, error);
        }
        Ok(Some(entries))
    }

    fn add_roots(&mut self, entry: &Value, gc: Gc) -> RuleResult<RunTimeEntries> {
        let typer = &mut self.typer;
        let memory_error = typer.prebuilt_exception(BuiltinClass::MemoryError)?;
        let memory_error = typer.known_value(memory_error.ty).unwrap_or_default();
        let stack_overflow = match typer.library(Library::StackOverflow)? {
            Value::Class(class) => Value::Instance(Instance::new(class, None)),
            _ => return Err(typer.error("`StackOverflow` is not a class").into()),
        };
        typer.constant(&stack_overflow)?;

        let entry = typer.constant(entry)?.ty;
        let main = typer.library(Library::Main)?;
        let main = self.root(&main, &[entry], Type::INT)?;
        let mut routines = Vec::new();

        for &routine in gc.routines() {
            let function = self.typer.run(|vm| vm.import_name(gc.package(), routine.name()))?;
            routines.push((
                routine,
                self.root(&function, &vec![Type::INT; routine.arity()], Type::INT)?,
            ));
        }
        let widen = [Some(self.widening(TypeKind::Char)?), None];
        Ok(RunTimeEntries { main, routines, widen, memory_error, stack_overflow })
    }

    fn widening(&mut self, character: TypeKind) -> RuleResult<BodyId> {
        let function = self.typer.library(Library::Widen)?;
        self.root(&function, &[Type::of(character)], Type::of(character.widened()))
    }

    fn root(&mut self, function: &Value, params: &[Type], result: Type) -> RuleResult<BodyId> {
        let typer = &mut self.typer;
        let body = typer.root_body(&typer.library_function(function)?, params)?;
        typer.write(typer.bodies[body].result, result, JoinPoint::Result(body));
        Ok(body)
    }

    fn solve(&mut self) {
        loop {
            let typer = &mut self.typer;
            typer.type_contents();
            while let Some(body) = typer.worklist.next_body() {
                typer.type_body(body);
            }
            if typer.update_shared_dispatches() || !typer.worklist.is_empty() {
                continue;
            }
            typer.settled = true;
            if typer.budget.is_exceeded() {
                return;
            }
            typer.notes.wake_outdated(&mut typer.types, &mut typer.worklist);
            if typer.worklist.is_empty() && !self.report_failures() {
                return;
            }
        }
    }

    /// Reports what is still wrong now that no type grows, and lets those blocks go on. Tells
    /// whether there was anything.
    fn report_failures(&mut self) -> bool {
        let typer = &mut self.typer;
        let mut failures = typer.notes.failures(&typer.bodies);
        failures.retain(|(at, failure)| !typer.errors.is_excused(*at, failure.index));
        let mut has_woken = false;
        for (_, failure) in &failures {
            if let Stuck::Missing(class, name) = failure.stuck {
                has_woken |=
                    typer.hooks.wake(class, name, &typer.types.classes, &mut typer.worklist);
            }
        }
        if has_woken || failures.is_empty() {
            return has_woken;
        }
        let (certainty, failures) = typer.explain().most_certain(failures);
        for (at, failure) in failures {
            let is_symptom = certainty == Certainty::AssignedElsewhere && !typer.errors.is_empty();
            if let Some(error) =
                typer.explain().diagnostic(failure.stuck, failure.span).filter(|_| !is_symptom)
            {
                typer.report_in(Some(at.body), error);
            }
            typer.errors.excuse(at, failure.index);
            typer.worklist.wake(at);
        }
        true
    }

    fn finish(self, entries: RunTimeEntries) -> Inferred {
        let Typer { types, bodies, notes, budget, .. } = self.typer;
        let RunTimeEntries { main, routines, widen, memory_error, stack_overflow } = entries;
        let warnings = warning_diagnostics(notes.warnings().collect(), &types.classes);
        let unassigned = unassigned(&types, &bodies);
        Inferred {
            types,
            bodies,
            main,
            routines,
            widen,
            memory_error,
            stack_overflow,
            unassigned,
            warnings,
            visits: budget.visits(),
        }
    }
}

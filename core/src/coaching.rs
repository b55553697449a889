//! Keeps of a translation what the coach needs, and asks it once the run is over.

use kindling_coach::{Census, Evidence, Finding, Outline, Sample};
use kindling_ir::Program;
use kindling_jitcodes::JitCodes;
use kindling_passes::Observer;
use kindling_system::System;
use kindling_vm::{Executable, Instance, Stack};

use crate::Language;
use crate::translate::run_passes;

pub(crate) struct Notes {
    outline: Outline,
    tidied: Program,
    emitted: Program,
    census: Census,
    /// The coach's edits and their proofs are RPython's.
    has_edits: bool,
}

/// Copies the program after the first pass, which tidies it and inlines nothing.
struct FirstPass<'o> {
    is_wanted: bool,
    program: Option<Program>,
    next: &'o mut dyn Observer,
}

impl Observer for FirstPass<'_> {
    fn after(&mut self, pass: &'static str, program: &Program) {
        if std::mem::take(&mut self.is_wanted) {
            self.program = Some(program.clone());
        }
        self.next.after(pass, program);
    }
}

impl Notes {
    /// Runs the passes and the back end. With an outline it takes notes, and makes the program count
    /// what it does.
    pub fn take(
        outline: Option<Outline>,
        language: Language,
        program: &mut Program,
        with_jit: bool,
        backend: &kindling_backend::Options,
        observer: &mut dyn Observer,
    ) -> (Option<JitCodes>, Option<Notes>) {
        let mut first = FirstPass { is_wanted: outline.is_some(), program: None, next: observer };
        let codes = run_passes(program, with_jit, &mut first);
        let noted = outline.zip(first.program).map(|it| (it, Census::instrument(program)));
        kindling_backend::run(program, backend, observer);
        let notes = |((outline, tidied), census)| Notes {
            outline,
            tidied,
            emitted: program.clone(),
            census,
            has_edits: language == Language::RPython,
        };
        (codes, noted.map(notes))
    }

    pub fn review(
        &self,
        instance: &mut Instance,
        executable: &Executable,
        stacks: &[(Stack, f64)],
        system: &dyn System,
    ) -> (Vec<Finding>, u64) {
        let sample = |(stack, ms): &(Stack, f64)| Sample {
            trace: stack.trace,
            origins: stack.origins.clone(),
            ms: *ms,
        };
        let (mut findings, ops) = kindling_coach::review(&Evidence {
            outline: &self.outline,
            source_program: &self.tidied,
            program: &self.emitted,
            codes: executable.jitcodes.as_deref(),
            counts: self.census.read(instance.engine()),
            profile: instance.jit_profile(),
            samples: stacks.iter().map(sample).collect(),
            sources: &executable.sources,
            system,
        });
        findings.iter_mut().filter(|_| !self.has_edits).for_each(|finding| finding.edits.clear());
        (findings, ops)
    }
}

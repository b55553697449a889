//! Keeps of a translation what the coach needs, and asks it once the run is over.

use kindling_coach::{Census, Evidence, Finding, Outline};
use kindling_ir::Program;
use kindling_jit::profile::Profile;
use kindling_jitcodes::JitCodes;
use kindling_passes::Observer;
use kindling_runtime::Engine;
use kindling_source::Sources;
use kindling_system::System;

use crate::translate::run_passes;

pub(crate) struct Notes {
    outline: Outline,
    tidied: Program,
    census: Census,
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
    /// Runs the passes. With an outline it takes notes, and makes the program count what it does.
    pub fn take(
        outline: Option<Outline>,
        program: &mut Program,
        with_jit: bool,
        observer: &mut dyn Observer,
    ) -> (Option<JitCodes>, Option<Notes>) {
        let mut first = FirstPass { is_wanted: outline.is_some(), program: None, next: observer };
        let codes = run_passes(program, with_jit, &mut first);
        let notes =
            |(outline, tidied)| Notes { outline, tidied, census: Census::instrument(program) };
        (codes, outline.zip(first.program).map(notes))
    }

    pub fn review(
        &self,
        engine: &mut dyn Engine,
        program: &Program,
        codes: Option<&JitCodes>,
        profile: Profile,
        sources: &Sources,
        system: &dyn System,
    ) -> (Vec<Finding>, u64) {
        let (outline, source_program, counts) =
            (&self.outline, &self.tidied, self.census.read(engine));
        kindling_coach::review(&Evidence {
            outline,
            source_program,
            program,
            codes,
            counts,
            profile,
            sources,
            system,
        })
    }
}

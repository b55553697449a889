//! Gets the executable of a target: from its source, from a built file, or from what a host has kept.

use std::rc::Rc;

use kindling_coach::Outline;
use kindling_ir::Program;
use kindling_system::System;
use kindling_vm::{Executable, Parts};

use crate::coaching::Notes;
use crate::translate::{Checked, Translation};
use crate::{JitMode, Lowered, Options, Runtime, Target, Variant};

pub(crate) struct Finished {
    pub executable: Executable,
    /// What the coach needs of the translation, if its findings are wanted.
    pub notes: Option<Notes>,
}

/// Translates a program, or opens a built file, into a value that can be stored and instantiated.
pub fn compile(
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
) -> Result<Executable, Vec<crate::Report>> {
    let mut translation = Translation::new(target, options, system, runtime);
    let finished = translation.finish(None, options, runtime);
    finished.map(|it| it.executable).map_err(|errors| translation.reports(&errors))
}

impl Variant {
    pub(crate) fn new(options: &Options, runtime: &dyn Runtime) -> Variant {
        Variant {
            has_jit: options.jit != JitMode::Off,
            polls: runtime.needs_poll() || options.timeout.is_some(),
            samples: options.watch.profile,
        }
    }

    /// The executable that a built file has, if that will do. One that polls does for any host.
    fn stored_in(self, file: &[u8]) -> Option<Executable> {
        let parts = kindling_built::finished(file).ok()??;
        let is_usual = !self.samples && (self.has_jit || parts.jit.is_empty());
        let executable = is_usual.then(|| Executable::from_parts(parts, self.polls))?.ok()?;
        (executable.declarations.polls || !self.polls).then_some(executable)
    }
}

impl Translation<'_> {
    /// A built `file` that is given stands for the target's.
    pub(crate) fn finish(
        &mut self,
        file: Option<Vec<u8>>,
        options: &Options,
        runtime: &dyn Runtime,
    ) -> Checked<Finished> {
        let variant = Variant::new(options, runtime);
        let file = if file.is_some() { file } else { self.built_file()? };
        let lowered = match file {
            Some(file) => Some(Lowered { file, texts: Vec::new() }),
            None => self.stopwatch.follower.as_ref().and_then(|follower| follower.recall()),
        };
        if let Some(Lowered { file, texts }) = lowered {
            let mut executable = self.finish_built(&file, variant)?;
            executable.sources.restore_texts(texts);
            return Ok(Finished { executable, notes: None });
        }
        let mut outline = None;
        let program = self.checked_program_after(|inferred, translation| {
            outline = options
                .watch
                .findings
                .then(|| Outline::new(inferred, &translation.interpreter.sources));
        });
        self.complain_of(&self.failed_imports());
        Ok(self.finish_program(program?, variant, outline))
    }

    fn finish_built(&mut self, file: &[u8], variant: Variant) -> Checked<Executable> {
        let follower = self.stopwatch.follower.clone();
        let kept = || {
            let bytes = follower.as_ref()?.recall_executable(file, variant)?;
            Executable::from_parts(Parts::from_bytes(&bytes).ok()?, variant.polls).ok()
        };
        if let Some(executable) = variant.stored_in(file).or_else(kept) {
            self.stopwatch.lap("read");
            return self.check_gc(executable.declarations.gc()).map(|()| executable);
        }
        let program = self.open(file)?;
        let executable = self.finish_program(program, variant, None).executable;
        follower
            .inspect(|it| it.offer_executable(file, variant, &|| executable.to_parts().to_bytes()));
        Ok(executable)
    }

    /// With an outline, the program is made to count what it does.
    fn finish_program(
        &mut self,
        mut program: Program,
        variant: Variant,
        outline: Option<Outline>,
    ) -> Finished {
        let language = self.language.as_ref().map_or(crate::Language::RPython, |it| it.language);
        let (backend, stopwatch) = (
            kindling_backend::Options { poll: variant.polls, sample: variant.samples },
            &mut self.stopwatch,
        );
        let (codes, notes) =
            Notes::take(outline, language, &mut program, variant.has_jit, &backend, stopwatch);
        let executable = Executable::new(program, codes.map(Rc::new), self.take_sources());
        self.stopwatch.lap("emit");
        Finished { executable, notes }
    }
}

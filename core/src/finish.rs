//! Gets the executable of a target: from its source, from a built file, or from what a host has kept.

use std::rc::Rc;

use kindling_abi::{NURSERY_RESERVE, PAGE, shadow};
use kindling_coach::Outline;
use kindling_ir::Program;
use kindling_source::{Diagnostic, Span};
use kindling_system::System;
use kindling_vm::Executable;

use crate::coaching::Notes;
use crate::translate::{Checked, Translation};
use crate::{JitMode, Lowered, Options, Runtime, Target, Variant};

/// One page short of 4 GiB, so that the end of memory is a 32-bit address too.
const MOST_PAGES: u64 = 0xffff;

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
            max_memory: options.max_memory,
        }
    }

    /// The pages that the memory may grow to, unless the program can't even start in those.
    pub(crate) fn max_pages(self, program: &Program) -> Checked<u32> {
        let page = u64::from(PAGE);
        let pages = self.max_memory.map_or(MOST_PAGES, |max| (max / page).min(MOST_PAGES));
        let needed = u64::from(program.image.end() + shadow::SLACK + NURSERY_RESERVE);
        if pages * page < needed {
            let message = format!(
                "the program needs more than {}K of memory before it starts, and the limit is {}K",
                needed >> 10,
                (pages * page) >> 10
            );
            return Err(vec![Diagnostic::error(Span::NONE, message)]);
        }
        Ok(pages as u32)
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
        let program = self.checked_program_after(|inferred, sources| {
            outline = options.watch.findings.then(|| Outline::new(inferred, sources));
        });
        self.complain_of(&self.failed_imports());
        self.finish_program(program?, variant, outline)
    }

    fn finish_built(&mut self, file: &[u8], variant: Variant) -> Checked<Executable> {
        let follower = self.stopwatch.follower.clone();
        let kept = follower.as_ref().and_then(|it| it.recall_executable(file, variant));
        if let Some(executable) = kept.and_then(|bytes| Executable::from_bytes(&bytes).ok()) {
            self.stopwatch.lap("read");
            return self.check_gc(executable.declarations.gc()).map(|()| executable);
        }
        let program = self.open(file)?;
        let executable = self.finish_program(program, variant, None)?.executable;
        follower.inspect(|it| it.offer_executable(file, variant, &|| executable.to_bytes()));
        Ok(executable)
    }

    /// With an outline, the program is made to count what it does.
    fn finish_program(
        &mut self,
        mut program: Program,
        variant: Variant,
        outline: Option<Outline>,
    ) -> Checked<Finished> {
        let (backend, stopwatch) = (
            kindling_backend::Options { poll: variant.polls, sample: variant.samples },
            &mut self.stopwatch,
        );
        let (codes, notes) =
            Notes::take(outline, &mut program, variant.has_jit, &backend, stopwatch);
        let max_pages = variant.max_pages(&program)?;
        let executable =
            Executable::new(program, codes.map(Rc::new), self.take_sources(), max_pages);
        self.stopwatch.lap("emit");
        Ok(Finished { executable, notes })
    }
}

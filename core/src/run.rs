//! One run from start to end: gets an executable, makes an instance of it, and calls that once.

use std::rc::Rc;

use kindling_coach::Finding;
use kindling_ir::Gc;
use kindling_jit::Event;
use kindling_source::{Diagnostic, Report, Span};
use kindling_system::System;
use kindling_vm::{Activity, Executable, Instance, Observation, TimeProfile, cause};

use crate::finish::Finished;
use crate::translate::{Checked, Translation};
use crate::{JitMode, Options, Progress, Runtime, Stats, Target, exit};

#[derive(Clone, Debug, Default, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// The program's own status; 65 if it was refused; 70 after a fatal error or a timeout; 130
    /// after an interruption.
    pub exit_code: i32,
    pub stats: Stats,
    /// Why the program was refused, if it was.
    pub diagnostics: Vec<Report>,
    /// With `watch.findings`: warnings, then advice with the costliest first.
    pub findings: Vec<Finding>,
    /// With `watch.findings`: an estimate of the work done, which is the same on every run.
    pub executed_ops: u64,
    /// With `watch.profile`: where the time has gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub profile: Option<TimeProfile>,
    /// After an interruption: where the program was, as text.
    pub interrupted_at: String,
}

/// Runs a program from its source, or from a file that [`build`](super::build) has made. The reason
/// for a refusal or a fatal error is written to the system's stderr.
pub fn run(
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
    log: Option<Box<dyn Fn(Event)>>,
) -> Outcome {
    run_built(None, target, options, system, runtime, log)
}

/// Like [`run`], but a built `file` that is given stands for the target's, which is then only a name.
pub fn run_built(
    file: Option<Vec<u8>>,
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
    log: Option<Box<dyn Fn(Event)>>,
) -> Outcome {
    let translation = Translation::new(target, options, system.clone(), runtime);
    let mut run = Run { target, options, system, runtime, translation };
    let finished = run.translation.finish(file, options, runtime);
    let outcome = finished.and_then(|finished| run.execute(finished, log));
    let mut outcome = outcome.unwrap_or_else(|errors| run.refusal(&errors));
    run.system.flush();
    outcome.stats.stages = run.translation.stopwatch.stages;
    outcome
}

struct Run<'r> {
    target: &'r Target,
    options: &'r Options,
    system: Rc<dyn System>,
    runtime: &'r dyn Runtime,
    translation: Translation<'r>,
}

impl Run<'_> {
    fn execute(&mut self, finished: Finished, log: Option<Box<dyn Fn(Event)>>) -> Checked<Outcome> {
        let executable = Rc::new(finished.executable);
        if executable.declarations.interface.lacks_entry_point {
            let error =
                Diagnostic::error(Span::NONE, "this program has exports, and no entry point");
            return Err(vec![error.help("start it from a host, or add `def entry_point(argv):`")]);
        }
        let mut instance = self.instantiate(&executable, log)?;
        let (stopwatch, wasm_bytes) = (&self.translation.stopwatch, executable.module.len());
        let translate_ms = stopwatch.elapsed_ms();
        stopwatch.tell(Progress::Started { wasm_bytes });
        let argv = self.options.argv(self.target);
        let returned =
            instance.run_main(self.options.invocation(argv, self.translation.deadline_ms));
        let run_ms = stopwatch.elapsed_ms() - translate_ms;
        instance.end_log();

        let (jit, gc) = (instance.jit_stats(), instance.gc_stats());
        let stats = Stats { translate_ms, run_ms, jit, gc, wasm_bytes, stages: Vec::new() };
        let stacks = instance.stacks();
        let profile = stacks.as_ref().map(|stacks| TimeProfile::of(stacks, &executable));
        let (stacks, system) = (stacks.unwrap_or_default(), &*self.system);
        let review =
            finished.notes.map(|it| it.review(&mut instance, &executable, &stacks, system));
        let (findings, executed_ops) = review.unwrap_or_default();
        let (exit_code, interrupted_at) = instance.state().conclude(returned);
        let diagnostics = Vec::new();
        Ok(Outcome {
            exit_code,
            stats,
            diagnostics,
            findings,
            executed_ops,
            profile,
            interrupted_at,
        })
    }

    fn instantiate(
        &mut self,
        executable: &Rc<Executable>,
        log: Option<Box<dyn Fn(Event)>>,
    ) -> Checked<Instance> {
        let (options, runtime) = (self.options, self.runtime);
        if matches!(options.jit, JitMode::On(_)) && executable.declarations.gc() == Gc::Refcount {
            self.translation
                .complain("warning: the JIT is off, since `--gc refcount` runs without it\n");
        }
        let on_activity = runtime.follower().map(|follower| -> Box<dyn Fn(Activity)> {
            Box::new(move |activity| follower.progress(activity.into()))
        });
        let observation = Observation { watch: options.watch, log: log.map(Rc::from), on_activity };
        let (process, setup) = (self.translation.process(), options.setup(runtime));
        let instantiate = |module: &[u8], host| runtime.instantiate(module, host);
        let instance =
            Instance::new(executable.clone(), process, setup, observation, None, instantiate);
        self.translation.stopwatch.lap("engine");
        instance.map_err(|stop| vec![Diagnostic::error(Span::NONE, cause(&stop, options.timeout))])
    }

    /// The outcome of a program that has not started.
    fn refusal(&self, errors: &[Diagnostic]) -> Outcome {
        let diagnostics = self.translation.reports(errors);
        if self.system.is_interrupted() {
            let interrupted_at = diagnostics.into_iter().take(1).map(|it| it.rendered).collect();
            return Outcome { exit_code: exit::INTERRUPTED, interrupted_at, ..Outcome::default() };
        }
        self.translation.complain_of(&diagnostics);
        let translate_ms = self.translation.stopwatch.elapsed_ms();
        Outcome {
            exit_code: if self.translation.is_late() { exit::FATAL } else { exit::REFUSED },
            stats: Stats { translate_ms, ..Stats::default() },
            diagnostics,
            ..Outcome::default()
        }
    }
}

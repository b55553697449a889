//! One run from start to end: gets an executable, makes an instance of it, and calls that once.

use std::rc::Rc;

use kindling_coach::Finding;
use kindling_ir::Gc;
use kindling_jit::Event;
use kindling_source::{Diagnostic, Report, Span};
use kindling_system::{Errno, System};
use kindling_vm::{Activity, Ending, Executable, Instance, Returned, Setup, TimeProfile, cause};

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
        Ok(Outcome { stats, findings, executed_ops, profile, ..self.conclusion(returned) })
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
        let setup = Setup { log: log.map(Rc::from), on_activity, ..options.setup(runtime) };
        let process = self.translation.process();
        let instance = Instance::new(executable.clone(), process, setup, |module, host| {
            runtime.instantiate(module, host)
        });
        self.translation.stopwatch.lap("engine");
        instance.map_err(|stop| vec![Diagnostic::error(Span::NONE, cause(&stop, options.timeout))])
    }

    /// Tells the user what went wrong, and gives the exit status.
    fn conclusion(&self, Returned { ending, lost_output }: Returned) -> Outcome {
        let lost_output = lost_output.filter(|_| !self.system.is_interrupted());
        if let Some(errno) = lost_output {
            let is_late = errno == Errno::TIMED_OUT;
            let why = if is_late { "it was not read in time".into() } else { errno.to_string() };
            let message = format!("fatal error: some of the program's output was lost: {why}\n");
            self.translation.complain(&message);
        }
        let own = |status: u8| match status {
            0 if lost_output.is_some() => exit::FATAL,
            status => status.into(),
        };
        let (exit_code, interrupted_at) = match ending {
            Ending::Returned(status) => (own(status as u8), String::new()),
            Ending::Exited(status) => (own(status as u8), String::new()),
            Ending::Interrupted(error) => (exit::INTERRUPTED, error.traceback),
            Ending::Failed(error) => {
                self.translation.complain(&error.traceback);
                (exit::FATAL, String::new())
            }
        };
        Outcome { exit_code, interrupted_at, ..Outcome::default() }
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

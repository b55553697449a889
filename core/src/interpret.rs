//! Runs a program on the reference interpreter after each stage, to find the one that breaks it.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_ir::Program;
use kindling_passes::Observer;
use kindling_reference::Ending;
use kindling_runtime::{Services, Stop};
use kindling_source::{Diagnostic, Report, Span};
use kindling_system::process::Process;
use kindling_system::{Errno, System};
use kindling_vm::Router;

use crate::translate::{PORTALS, Translation, run_passes};
use crate::{Options, Runtime, Target};

const STDOUT: i32 = 1;

/// Each run's output stands between a line `=== STAGE` and a line `--- ` that says how it ended.
pub fn interpret(
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
) -> Result<(), Vec<Report>> {
    let mut translation = Translation::new(target, options, system.clone(), runtime);
    let mut program =
        translation.checked_program().map_err(|errors| translation.reports(&errors))?;
    let (argv, process) = (options.argv(target), Some(translation.process()));
    let mut runner =
        Runner { system, process, failure: None, argv, deadline_ms: translation.deadline_ms };
    runner.after(PORTALS, &program);
    run_passes(&mut program, false, &mut runner);
    // Half way through the back end a program has no meaning, so it runs only after the last pass.
    kindling_backend::run(&mut program, &kindling_backend::Options::default(), &mut ());
    runner.after(kindling_backend::names().last().expect("it has passes"), &program);
    let Some(errno) = runner.failure else { return Ok(()) };
    let error = Diagnostic::error(Span::NONE, format!("can't write to stdout: {errno}"));
    Err(translation.reports(&[error]))
}

struct Runner {
    system: Rc<dyn System>,
    /// The process of import time, which the first run goes on with.
    process: Option<Rc<RefCell<Process>>>,
    /// Why stdout could not be written.
    failure: Option<Errno>,
    argv: Vec<Vec<u8>>,
    deadline_ms: Option<f64>,
}

impl Runner {
    fn say(&mut self, line: String) {
        let written = self.system.write(STDOUT, line.as_bytes()).and(self.system.drain());
        self.failure = self.failure.or(written.err());
    }
}

impl Observer for Runner {
    fn after(&mut self, stage: &'static str, program: &Program) {
        self.say(format!("=== {stage}\n"));
        let process = self
            .process
            .take()
            .unwrap_or_else(|| RefCell::new(Process::new(self.system.clone())).into());
        let router = Router::new(Services::new(process), self.system.clone());
        router.services.begin(self.argv.clone(), self.deadline_ms);
        let ending = kindling_reference::run(program, &router);
        let written = router.services.finish();
        let ending = match ending {
            _ if let Err(errno) = written => format!("output was lost: {errno}"),
            Ending::Returned(status) => format!("status {}", status as u8),
            Ending::Stopped(Stop::Exit(status)) => format!("status {}", status as u8),
            Ending::Raised(class) => format!("uncaught {class}"),
            Ending::Stopped(Stop::Fault { fault, .. }) => fault.message().to_owned(),
            Ending::Stopped(Stop::Fatal { message, .. } | Stop::Engine(message)) => message,
            Ending::Stopped(Stop::Timeout) => "out of time".to_owned(),
        };
        self.say(format!("--- {ending}\n"));
    }
}

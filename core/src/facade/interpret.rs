//! Runs a program on the reference interpreter after each stage, to find the one that breaks it.

use std::rc::Rc;

use super::run::Router;
use super::translate::{Translation, optimize};
use super::{Options, Runtime, Target};
use crate::ir::Program;
use crate::passes::Observer;
use crate::reference::{self, Ending};
use crate::runtime::{Services, Stop};
use crate::source::Report;
use crate::{System, backend};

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
    let name = target.main.clone().into_bytes();
    let argv = std::iter::once(name).chain(options.args.iter().cloned()).collect();
    let mut runner = Runner { system, argv, deadline_ms: translation.deadline_ms };
    runner.after("portals", &program);
    optimize(&mut program, false, &backend::Options::default(), &mut runner);
    Ok(())
}

struct Runner {
    system: Rc<dyn System>,
    argv: Vec<Vec<u8>>,
    deadline_ms: Option<f64>,
}

impl Runner {
    fn say(&self, line: String) {
        // If stdout is closed, nobody is waiting for the rest either.
        let _ = self.system.write(STDOUT, line.as_bytes());
    }
}

impl Observer for Runner {
    fn after(&mut self, stage: &'static str, program: &Program) {
        // Half way through the back end, a program has neither meaning in full.
        if program.start.is_none() && backend::names().any(|name| name == stage) {
            return;
        }
        self.say(format!("=== {stage}\n"));
        let router =
            Router::new(Services::new(self.system.clone(), self.argv.clone(), self.deadline_ms));
        let ending = reference::run(program, &router);
        router.services.finish();
        let ending = match ending {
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

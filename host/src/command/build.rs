//! `kindling build`: translates a program ahead of time.

use std::sync::Arc;

use kindling::Options;
use kindling::command_line::BuildArgs;

use crate::outputs::{Output, OutputKind};
use crate::supervisor::Supervisor;
use crate::{CommandResult, print_reports, target_of};

pub fn build(args: BuildArgs, supervisor: &Arc<Supervisor>) -> CommandResult {
    let BuildArgs { output, max_memory, timeout, imports, target } = args;
    let target = target_of(imports, target)?;
    let output = Arc::new(Output::new(&output, OutputKind::Program, &[target.main.as_ref()])?);
    supervisor.guard(output.clone());
    let options = Options { max_memory, timeout, ..Options::default() };
    supervisor.enforce_timeout(timeout);
    let built = supervisor.session(None).build(&target, &options);
    supervisor.finish(None)?;
    supervisor.signals.give_way();
    print_reports(&built.diagnostics);
    match built.file {
        Ok(file) => output.write(&file).map(|()| 0),
        Err(status) => Ok(status),
    }
}

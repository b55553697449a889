//! `kindling build`: translates a program ahead of time.

use std::path::PathBuf;
use std::sync::Arc;

use kindling::Options;

use crate::args::{Imports, parse_seconds};
use crate::outputs::{Output, OutputKind};
use crate::supervisor::Supervisor;
use crate::{Status, existing, print_reports};

#[derive(clap::Args)]
#[command(after_help = "Example:
  kindling build bf.py -o bf.kindling
  kindling run bf.kindling hello.bf")]
pub struct Build {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The memory that translation may use, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = kindling::parse_size)]
    max_memory: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<f64>,
    #[command(flatten)]
    imports: Imports,
    /// The program's file
    #[arg(value_name = "TARGET.py")]
    target: String,
}

pub fn build(args: Build, supervisor: &Arc<Supervisor>) -> Status {
    let Build { output, max_memory, timeout, imports, target } = args;
    let target = imports.of(existing(target)?);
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

//! The `kindling` command.

mod args;
mod build;
mod explain;
mod signals;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use clap::Parser;
use kindling::{DumpError, Event, Options, Outcome, Report, Severity, Watch, exit};

use args::Command;

#[global_allocator]
static ALLOCATOR: kindling::Allocator = kindling::Allocator;

fn main() {
    let command = Command::parse();
    // Without the handlers a signal still ends the process, only a little less politely.
    let _ = signals::install();
    let status = match command {
        Command::Run(args) => run(args, Watch::default(), None).map(|outcome| outcome.exit_code),
        Command::Build(args) => build::build(args),
        Command::Explain(args) => explain::explain(args),
        Command::Check(args) => check(args),
        Command::Dump(args) => dump(args),
        Command::Interpret(args) => interpret(args),
    };
    std::process::exit(status.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        exit::USAGE
    }));
}

/// The exit status, or what was wrong with the command line.
type Status = Result<i32, String>;

type Listener = Box<dyn Fn(Event) + Send>;

fn run(args: args::Run, watch: Watch, listener: Option<Listener>) -> Result<Outcome, String> {
    let mut argv = args.argv.into_iter();
    let main = argv.next().unwrap_or_default().to_string_lossy().into_owned();
    let target = args.imports.of(existing(main)?);
    let options = Options {
        args: argv.map(|arg| arg.into_encoded_bytes()).collect(),
        jit: args.jit.unwrap_or_default(),
        max_memory: args.max_memory,
        timeout: args.timeout,
        gc_stress: args.gc_stress.unwrap_or(0),
        watch,
    };
    let stats = args.stats.as_deref().map(create).transpose()?;
    let log = args.jit_log.as_deref().map(create).transpose()?.map(json_lines);
    let log: Option<Listener> = match (log, listener) {
        (Some(log), Some(listener)) => Some(Box::new(move |event| {
            log(event.clone());
            listener(event);
        })),
        (log, listener) => log.or(listener),
    };

    let outcome = kindling::run(&target, &options, log);
    if let Some(mut file) = stats {
        let json = serde_json::to_string_pretty(&outcome.stats).expect("stats are plain data");
        writeln!(file, "{json}").map_err(|error| format!("can't write the stats: {error}"))?;
    }
    Ok(outcome)
}

fn check(args: args::Check) -> Status {
    Ok(print_reports(&kindling::check(&args.imports.of(existing(args.target)?))))
}

fn dump(args: args::Dump) -> Status {
    let dump = kindling::Dump { stage: args.stage, function: args.function, format: args.format };
    match kindling::dump(&args.imports.of(existing(args.target)?), &dump) {
        Ok(text) => match std::io::stdout().write_all(text.as_bytes()) {
            Ok(()) => Ok(0),
            Err(error) => Err(format!("can't write the dump: {error}")),
        },
        Err(DumpError::Refused(reports)) => Ok(print_reports(&reports)),
        Err(DumpError::Usage(message)) => Err(message),
    }
}

fn interpret(args: args::Interpret) -> Status {
    let target = args.imports.of(existing(args.target)?);
    let args = args.args.into_iter().map(|arg| arg.into_encoded_bytes()).collect();
    let refusal = kindling::interpret(&target, &Options { args, ..Options::default() }).err();
    Ok(print_reports(&refusal.unwrap_or_default()))
}

fn print_reports(reports: &[Report]) -> i32 {
    for report in reports {
        eprintln!("{}", report.rendered);
    }
    if reports.iter().any(|report| report.severity == Severity::Error) { exit::REFUSED } else { 0 }
}

fn existing(target: String) -> Result<String, String> {
    match std::fs::metadata(&target) {
        Ok(metadata) if metadata.is_dir() => Err(format!("`{target}` is a folder, not a program")),
        Ok(_) => Ok(target),
        Err(error) => Err(format!("can't read `{target}`: {error}")),
    }
}

fn create(path: &Path) -> Result<File, String> {
    File::create(path).map_err(|error| format!("can't write `{}`: {error}", path.display()))
}

/// Writes each event at once, so that the log is whole however the run ends.
fn json_lines(file: File) -> Listener {
    Box::new(move |event| {
        let line = serde_json::to_string(&event).expect("events are plain data") + "\n";
        // A log that can't be written is no reason to stop the program.
        let _ = (&file).write_all(line.as_bytes());
    })
}

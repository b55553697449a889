//! The `kindling` command.

mod build;
mod explain;
#[cfg(unix)]
mod inheritance;
mod lsp;
mod new;
mod outputs;
mod run;
mod shader;
mod signals;
mod supervisor;
mod terminal;
mod watch;

use std::sync::Arc;

use clap::{CommandFactory, Parser};
use kindling::command_line::{
    CheckArgs, Command, CompletionsArgs, DumpArgs, ImportArgs, InterpretArgs, ReportFormat,
};
use kindling::{CheckResult, DumpError, Options, Report, Severity, Standalone, Target, exit};

use supervisor::Supervisor;

#[global_allocator]
static ALLOCATOR: kindling::Allocator = kindling::Allocator;

fn main() {
    match Standalone::of_this_process() {
        Ok(None) => {
            let command = parse();
            supervised(|supervisor| dispatch(command, supervisor))
        }
        Ok(Some(program)) => supervised(|supervisor| run::standalone(program, supervisor)),
        Err(error) => {
            terminal::error(&format!("this executable is damaged: {error}"));
            std::process::exit(exit::REFUSED)
        }
    }
}

fn parse() -> Command {
    Command::try_parse().unwrap_or_else(|error| {
        // Clap would take no notice of help that can't be written.
        if !error.use_stderr()
            && let Err(failure) = error.print()
        {
            terminal::error(&format!("can't write to stdout: {failure}"));
            std::process::exit(exit::USAGE);
        }
        if error.use_stderr() { error.exit() } else { std::process::exit(0) }
    })
}

fn supervised(work: impl FnOnce(&Arc<Supervisor>) -> CommandResult) -> ! {
    if let Err(message) = kindling::check_address_space() {
        terminal::error(&message);
        std::process::exit(exit::FATAL);
    }
    let supervisor = &Supervisor::start();
    let status = work(supervisor);
    supervisor.signals.give_way();
    std::process::exit(status.unwrap_or_else(|message| {
        terminal::error(&message);
        exit::USAGE
    }))
}

fn dispatch(command: Command, supervisor: &Arc<Supervisor>) -> CommandResult {
    match command {
        Command::Run(args) => run::command(args, supervisor),
        Command::Build(args) => build::build(args, supervisor),
        Command::Explain(args) => explain::explain(args, supervisor),
        Command::Check(args) => check(args, supervisor),
        Command::Lsp { .. } => lsp::serve(),
        Command::Shader(args) => shader::shader(args, supervisor),
        Command::New(args) => new::new(&args.folder),
        Command::Dump(args) => dump(args),
        Command::Interpret(args) => interpret(args),
        Command::Completions(args) => completions(args),
    }
}

/// The exit status, or what was wrong with the command line.
type CommandResult = Result<i32, String>;

fn check(args: CheckArgs, supervisor: &Arc<Supervisor>) -> CommandResult {
    let mut target = target_of(args.imports, args.target)?;
    target.color &= args.format == ReportFormat::Text;
    let CheckResult { diagnostics: reports, language, .. } =
        supervisor.session(None).check_types(&target);
    supervisor.finish(None)?;
    supervisor.signals.give_way();
    if args.format == ReportFormat::Text {
        let status = print_reports(&reports);
        let line = language.map(|language| format!("{} is {language}\n", target.main));
        return print(line.unwrap_or_default().as_bytes()).and(Ok(status));
    }
    let json = serde_json::to_string_pretty(&reports).expect("reports are plain data") + "\n";
    print(json.as_bytes()).and(Ok(status_of(&reports)))
}

fn dump(args: DumpArgs) -> CommandResult {
    let dump = kindling::Dump { stage: args.stage, function: args.function, format: args.format };
    match kindling::dump(&target_of(args.imports, args.target)?, &dump) {
        Ok(text) => print(text.as_bytes()),
        Err(DumpError::Refused(reports)) => Ok(print_reports(&reports)),
        Err(DumpError::Usage(message)) => Err(message),
    }
}

fn interpret(args: InterpretArgs) -> CommandResult {
    let target = target_of(args.imports, args.target)?;
    let args = args.args.into_iter().map(|arg| arg.into_encoded_bytes()).collect();
    let refusal = kindling::interpret(&target, &Options { args, ..Options::default() }).err();
    Ok(print_reports(&refusal.unwrap_or_default()))
}

fn completions(args: CompletionsArgs) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "kindling", &mut script);
    print(&script)
}

fn print(bytes: &[u8]) -> CommandResult {
    let written =
        same_file::Handle::stdout().and_then(|it| kindling::write_all(it.as_file(), bytes));
    written.map(|()| 0).map_err(|error| format!("can't write to stdout: {error}"))
}

fn print_reports(reports: &[Report]) -> i32 {
    reports.iter().for_each(|report| terminal::say(&report.rendered));
    status_of(reports)
}

fn status_of(reports: &[Report]) -> i32 {
    if reports.iter().any(|report| report.severity == Severity::Error) { exit::REFUSED } else { 0 }
}

fn target_of(imports: ImportArgs, target: String) -> Result<Target, String> {
    match std::fs::metadata(&target) {
        _ if imports.module => Ok(imports.target(target, terminal::has_color())),
        Ok(metadata) if metadata.is_dir() => Err(format!("`{target}` is a folder, not a program")),
        Ok(_) => Ok(imports.target(target, terminal::has_color())),
        Err(error) => Err(format!("can't read `{target}`: {error}")),
    }
}

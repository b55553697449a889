//! `kindling run`, which `kindling explain` builds on.

use std::path::Path;
use std::sync::Arc;

use kindling::command_line::{RunArgs, RunOrWatchArgs};
use kindling::{Cache, Event, Log, Options, Outcome, Standalone, Target, Watch};

use crate::outputs::{Journal, Output, OutputKind};
use crate::supervisor::Supervisor;
use crate::{CommandResult, target_of, terminal, watch};

pub fn command(args: RunOrWatchArgs, supervisor: &Arc<Supervisor>) -> CommandResult {
    if args.watch {
        watch::start(supervisor)?;
    } else {
        // Enforcing a timeout ends the process, which would end `--watch` too.
        supervisor.enforce_timeout(args.run.timeout);
    }
    let status = run(args.run, Watch::default(), None, supervisor)?.exit_code;
    if args.watch {
        supervisor.signals.give_way();
        watch::wait(status);
    }
    Ok(status)
}

/// Runs the program of an executable that `build` has written. All the arguments are its own.
pub fn standalone(program: Standalone, supervisor: &Arc<Supervisor>) -> CommandResult {
    let mut argv = std::env::args_os().map(|arg| arg.into_encoded_bytes());
    let name = Target::new(String::from_utf8_lossy(&argv.next().unwrap_or_default()));
    let options = Options { args: argv.collect(), ..Options::default() };
    let outcome = supervisor.session(None).run_standalone(program, &name, &options);
    tell_of_interruption(&outcome, supervisor);
    supervisor.finish(None).map(|()| outcome.exit_code)
}

fn tell_of_interruption(outcome: &Outcome, supervisor: &Supervisor) {
    if supervisor.signals.is_ctrl_c() && !outcome.interrupted_at.is_empty() {
        terminal::say(outcome.interrupted_at.trim_end());
    }
}

pub fn run(
    args: RunArgs,
    watch: Watch,
    listener: Option<Log>,
    supervisor: &Arc<Supervisor>,
) -> Result<Outcome, String> {
    let inputs: Vec<&Path> = args.argv.iter().map(Path::new).collect();
    let names = [&args.stats, &args.jit_log, &args.profile];
    let [stats, log, profile] = names.map(|name| {
        name.as_ref()
            .map(|name| Output::new(name, OutputKind::Report, &inputs).map(Arc::new))
            .transpose()
    });
    let (stats, log, profile) = (stats?, log?, profile?);
    let reports = [("--stats", &stats), ("--jit-log", &log), ("--profile", &profile)];
    for [(one, first), (other, second)] in
        [[0, 1], [0, 2], [1, 2]].map(|it| it.map(|at| reports[at]))
    {
        if first.as_ref().zip(second.as_ref()).is_some_and(|(a, b)| a.is_same_file(b)) {
            return Err(format!("`{one}` and `{other}` name the same file"));
        }
    }
    profile.iter().for_each(|profile| supervisor.guard(profile.clone()));
    let mut argv = args.argv.into_iter();
    let main = argv.next().unwrap_or_default().to_string_lossy().into_owned();
    let target = target_of(args.imports, main)?;
    let options = Options {
        args: argv.map(|arg| arg.into_encoded_bytes()).collect(),
        jit: args.jit.unwrap_or_default(),
        max_memory: args.max_memory,
        timeout: args.timeout,
        gc_stress: args.gc_stress.unwrap_or(0),
        watch: Watch { profile: watch.profile || profile.is_some(), ..watch },
    };
    let journal = log.map(Journal::start).transpose()?;
    let log = journal.is_some().then(|| json_lines(supervisor.clone()));
    supervisor.report_to(stats, journal);
    let log: Option<Log> = match (log, listener) {
        (Some(log), Some(listener)) => Some(Box::new(move |event| {
            log(event.clone());
            listener(event);
        })),
        (log, listener) => log.or(listener),
    };

    let cache = if args.no_cache { None } else { cache() };
    let outcome = supervisor.session(cache).run(&target, &options, log);
    tell_of_interruption(&outcome, supervisor);
    let written =
        profile.zip(outcome.profile.as_ref()).map(|(file, it)| file.write(it.folded.as_bytes()));
    supervisor.finish(Some(&outcome.stats))?;
    written.transpose()?;
    Ok(outcome)
}

fn cache() -> Option<Cache> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    // Code that was compiled without a profiler lacks the names of its functions.
    if variable("KINDLING_NO_CACHE").or(variable("KINDLING_PERF_MAP")).is_some() {
        return None;
    }
    variable("KINDLING_CACHE_DIR").map(Cache::new).or_else(Cache::of_user)
}

fn json_lines(supervisor: Arc<Supervisor>) -> Log {
    Box::new(move |event: Event| {
        supervisor.log(&(serde_json::to_string(&event).expect("events are plain data") + "\n"));
    })
}

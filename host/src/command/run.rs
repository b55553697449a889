//! `kindling run`, which `kindling explain` builds on.

use std::path::Path;
use std::sync::Arc;

use kindling::command_line::{RunArgs, RunOrWatchArgs};
use kindling::{Cache, Event, Log, Options, Outcome, Watch};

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

pub fn run(
    args: RunArgs,
    watch: Watch,
    listener: Option<Log>,
    supervisor: &Arc<Supervisor>,
) -> Result<Outcome, String> {
    let inputs: Vec<&Path> = args.argv.iter().map(Path::new).collect();
    let [stats, log] = [&args.stats, &args.jit_log].map(|name| {
        name.as_ref()
            .map(|name| Output::new(name, OutputKind::Report, &inputs).map(Arc::new))
            .transpose()
    });
    let (stats, log) = (stats?, log?);
    if stats.as_ref().zip(log.as_ref()).is_some_and(|(stats, log)| stats.is_same_file(log)) {
        return Err("`--stats` and `--jit-log` name the same file".to_owned());
    }
    let mut argv = args.argv.into_iter();
    let main = argv.next().unwrap_or_default().to_string_lossy().into_owned();
    let target = target_of(args.imports, main)?;
    let options = Options {
        args: argv.map(|arg| arg.into_encoded_bytes()).collect(),
        jit: args.jit.unwrap_or_default(),
        max_memory: args.max_memory,
        timeout: args.timeout,
        gc_stress: args.gc_stress.unwrap_or(0),
        watch,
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
    if supervisor.signals.is_ctrl_c() && !outcome.interrupted_at.is_empty() {
        terminal::say(outcome.interrupted_at.trim_end());
    }
    supervisor.finish(Some(&outcome.stats))?;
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

//! `kindling run`, which `kindling explain` builds on.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use kindling::{Cache, Event, Log, Options, Outcome, Watch};

use crate::supervisor::Supervisor;
use crate::{Status, args, existing, watch};

pub fn command(args: args::RunOrWatch, supervisor: &Arc<Supervisor>) -> Status {
    if args.watch {
        watch::start(supervisor)?;
    } else {
        // This ends the process, and the watch would end with it.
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
    args: args::Run,
    watch: Watch,
    listener: Option<Log>,
    supervisor: &Arc<Supervisor>,
) -> Result<Outcome, String> {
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
    supervisor.write_stats_to(args.stats.as_deref().map(create).transpose()?);
    let log = args.jit_log.as_deref().map(create).transpose()?.map(json_lines);
    let log: Option<Log> = match (log, listener) {
        (Some(log), Some(listener)) => Some(Box::new(move |event| {
            log(event.clone());
            listener(event);
        })),
        (log, listener) => log.or(listener),
    };

    let cache = if args.no_cache { None } else { cache() };
    let outcome = supervisor.session(cache).run(&target, &options, log);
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

fn create(path: &Path) -> Result<File, String> {
    File::create(path).map_err(|error| format!("can't write `{}`: {error}", path.display()))
}

/// Writes each event at once, so that the log is whole however the run ends.
fn json_lines(file: File) -> Log {
    Box::new(move |event: Event| {
        let line = serde_json::to_string(&event).expect("events are plain data") + "\n";
        // A log that can't be written is no reason to stop the program.
        let _ = (&file).write_all(line.as_bytes());
    })
}

//! `kindling explain`: where a run's time goes, its hottest traces and the coach's findings, after the program's output.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write as _;
use std::sync::{Arc, mpsc};

use kindling::command_line::ExplainArgs;
use kindling::{
    Edit, EventKind, Finding, LineTime, Outcome, TimeProfile, TimeSplit, Urgency, Watch,
    apply_edits, exit,
};

use crate::outputs::Draft;
use crate::supervisor::Supervisor;
use crate::terminal::{HEADING, WARNING, colored};
use crate::{CommandResult, print, run};

/// The most ops that are printed for one trace.
const SHOWN_OPS: usize = 80;
const SHOWN_ROWS: usize = 8;
/// A few samples more are chance, and ops then tell better which trace is hotter.
const CLEAR_DIFFERENCE_MS: f64 = 10.0;

pub fn explain(args: ExplainArgs, supervisor: &Arc<Supervisor>) -> CommandResult {
    let (sender, events) = mpsc::channel();
    let listener = Box::new(move |event: kindling::Event| _ = sender.send(event.kind));
    let watch = Watch { findings: true, profile: true, ..Watch::default() };
    supervisor.enforce_timeout(args.run.timeout);
    let outcome = run::run(args.run, watch, Some(listener), supervisor)?;
    supervisor.signals.give_way();
    if outcome.exit_code == exit::REFUSED && !outcome.diagnostics.is_empty() {
        return Ok(exit::REFUSED);
    }
    let mut text = summary(&outcome);
    let events: Vec<_> = events.try_iter().collect();
    let profile = outcome.profile.clone().unwrap_or_default();
    text += &time_tables(&profile);
    text.extend(traces(&events, &profile).into_iter().take(args.traces));
    text.extend(outcome.findings.iter().map(|it| finding(it, &outcome)));
    let edits: Vec<_> = outcome.findings.iter().flat_map(|finding| &finding.edits).collect();
    let fixable = outcome.findings.iter().filter(|finding| !finding.edits.is_empty()).count();
    text += &match (outcome.findings.len(), args.apply) {
        (0, _) => "\nThe coach finds nothing to improve.\n".to_owned(),
        _ if fixable == 0 => String::new(),
        (all, false) => format!("\n--apply makes the edits for {fixable} of the {all} findings.\n"),
        (all, true) => {
            apply(&edits)?;
            format!("\nMade the edits for {fixable} of the {all} findings. Run again for more.\n")
        }
    };
    let has_color =
        anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    print(colored(&text, has_color).as_bytes()).and(Ok(outcome.exit_code))
}

fn summary(outcome: &Outcome) -> String {
    let (ops, jit) = (outcome.executed_ops, &outcome.stats.jit);
    format!(
        "\nExecuted ops: {ops}; loops: {}; bridges: {}; aborts: {}\n",
        jit.loops, jit.bridges, jit.aborts
    )
}

/// A share of the program's own time. The JIT's is left out, since a coached run multiplies it.
fn percent(ms: f64, profile: &TimeProfile) -> f64 {
    100.0 * ms / (profile.total.sum() - profile.total.jit).max(f64::MIN_POSITIVE)
}

fn time_tables(profile: &TimeProfile) -> String {
    let split = |split: &TimeSplit| {
        let parts = split.parts().into_iter().map(|(name, ms)| (name, percent(ms, profile)));
        let parts =
            parts.filter(|part| part.1 >= 0.05).map(|(name, it)| format!("{name} {it:.1}%"));
        parts.collect::<Vec<_>>().join(", ")
    };
    let own = TimeSplit { jit: 0.0, ..profile.total };
    let heading = format!("Time outside the JIT: {:.0} ms; {}", own.sum(), split(&own));
    let mut text = format!("{}\n", heading.trim_end_matches("; "));
    let locations =
        profile.locations.iter().map(|it| (it.location.escape_debug().to_string(), &it.ms));
    let lines = profile.lines.iter().map(|LineTime { position, function, ms }| {
        (format!("{}:{}, in {function}", position.file, position.line), ms)
    });
    let tables: [(_, Vec<_>); 2] = [
        ("guest location", locations.take(SHOWN_ROWS).collect()),
        ("line of the interpreter", lines.take(SHOWN_ROWS).collect()),
    ];
    for (title, rows) in tables.iter().filter(|table| !table.1.is_empty()) {
        _ = writeln!(text, "\n{HEADING}Time by {title}{HEADING:#}");
        for (name, ms) in rows {
            _ = writeln!(text, "   {:5.1}%  {name:<48}  {}", percent(ms.sum(), profile), split(ms));
        }
    }
    text
}

/// The text of each piece that ran, the costliest first. A trace's time is shared out among its
/// pieces by their runs times their length.
fn traces(events: &[EventKind], profile: &TimeProfile) -> Vec<String> {
    let (mut runs, mut failures) = (HashMap::new(), HashMap::new());
    for event in events {
        match *event {
            EventKind::Count { piece, runs: count @ 1.., .. } => _ = runs.insert(piece, count),
            EventKind::Guard { guard, failures: count, .. } => _ = failures.insert(guard, count),
            _ => {}
        }
    }
    let (mut texts, mut weights) = (Vec::new(), HashMap::new());
    for event in events {
        let EventKind::Compiled { trace, kind, location, optimized, .. } = event else { continue };
        for ops in optimized.chunk_by(|_, next| next.piece.is_none()) {
            let Some(&runs) = ops[0].piece.and_then(|piece| runs.get(&piece)) else { continue };
            let kind = format!("{kind:?}").to_lowercase();
            let mut text = format!(
                "\n{HEADING}Trace {trace}, a {kind} at {}, ran {runs} times{HEADING:#}\n",
                location.escape_debug()
            );
            let ops: Vec<_> = ops.iter().filter(|op| op.location.is_none()).collect();
            for op in ops.iter().take(SHOWN_OPS) {
                let line = op.position.as_ref().map(|at| format!("{}:{}", at.file, at.line));
                let failed = op
                    .guard
                    .and_then(|guard| failures.get(&guard))
                    .map(|it| format!("failed {it} times"));
                let notes: Vec<_> =
                    [line, failed, op.reason.clone()].into_iter().flatten().collect();
                _ = writeln!(
                    text,
                    "{}",
                    format!("    {:<56}  {}", op.text, notes.join("; ")).trim_end()
                );
            }
            if ops.len() > SHOWN_OPS {
                _ = writeln!(text, "    ... {} more", ops.len() - SHOWN_OPS);
            }
            let weight = runs * ops.len() as u64;
            *weights.entry(trace).or_insert(0) += weight;
            texts.push((trace, weight, text));
        }
    }
    let times: HashMap<u32, f64> = profile.traces.iter().copied().collect();
    texts.sort_by_key(|&(trace, weight, _)| {
        let share = weight as f64 / weights[trace] as f64;
        let ms = times.get(trace).map_or(0.0, |ms| ms * share);
        std::cmp::Reverse(((ms / CLEAR_DIFFERENCE_MS) as u64, weight))
    });
    texts.into_iter().map(|(.., text)| text).collect()
}

fn finding(finding: &Finding, outcome: &Outcome) -> String {
    let Outcome { findings, executed_ops, profile, .. } = outcome;
    let Finding { place, message, fix, .. } = finding;
    let title = match finding.severity {
        Urgency::Warning => format!("{WARNING}warning{WARNING:#}"),
        Urgency::Advice => {
            let share = 100.0 * finding.cost as f64 / (*executed_ops).max(1) as f64;
            let time = finding.ms.zip(profile.as_ref()).map(|(ms, it)| percent(ms, it).min(100.0));
            let time = time.map(|it| format!("{it:.1}% of the time, ")).unwrap_or_default();
            format!("{HEADING}{time}{share:.1}% of ops{HEADING:#}")
        }
    };
    let label = if finding.edits.is_empty() { "help" } else { "edit" };
    let needs: Vec<_> =
        finding.needs.iter().map(|&it| findings[it].place.start.to_string()).collect();
    let needs =
        if needs.is_empty() { String::new() } else { format!("    with: {}\n", needs.join(", ")) };
    format!("\n{}: {title}: {message}\n    {label}: {fix}\n{needs}", place.start)
}

fn apply(edits: &[&Edit]) -> Result<(), String> {
    let mut files = BTreeMap::<&str, Vec<&Edit>>::new();
    edits.iter().for_each(|edit| files.entry(&edit.file).or_default().push(edit));
    let complain = |path| move |error| format!("can't edit `{path}`: {error}");
    // An edit may need those in other files, so none is replaced until all are written.
    let mut drafts = Vec::new();
    for (path, edits) in files {
        let text = std::fs::read(path)
            .and_then(|text| apply_edits(&text, edits).map_err(std::io::Error::other));
        let draft = text.and_then(|text| Draft::of(path.as_ref(), &text[..]));
        drafts.push((path, draft.map_err(complain(path))?));
    }
    drafts.into_iter().try_for_each(|(path, draft)| draft.commit().map_err(complain(path)))
}

//! Sums a profiler's samples up, as tables and for a flame graph.

use std::collections::BTreeMap;
use std::fmt::Write;

use kindling_built::Executable;
use kindling_ir::OriginData;
use kindling_source::Position;
use serde::Serialize;

use super::{Part, Stack};

/// Milliseconds, by the kind of code that took them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TimeSplit {
    pub traces: f64,
    /// The program's functions, called by traces.
    pub residual_calls: f64,
    /// All other code of the program.
    pub interpreter: f64,
    pub collector: f64,
    /// Recording, compiling, and leaving compiled code at failed guards.
    pub jit: f64,
}

impl TimeSplit {
    pub fn sum(&self) -> f64 {
        self.parts().iter().map(|part| part.1).sum()
    }

    /// Each part with its name.
    pub fn parts(&self) -> [(&'static str, f64); 5] {
        use Part::*;
        let mut split = *self;
        [Traces, ResidualCalls, Interpreter, Collector, Jit].map(|it| (name(it), *split.of(it)))
    }

    fn of(&mut self, part: Part) -> &mut f64 {
        match part {
            Part::Traces => &mut self.traces,
            Part::ResidualCalls => &mut self.residual_calls,
            Part::Interpreter => &mut self.interpreter,
            Part::Collector => &mut self.collector,
            Part::Jit => &mut self.jit,
        }
    }
}

fn name(part: Part) -> &'static str {
    match part {
        Part::Traces => "traces",
        Part::ResidualCalls => "residual calls",
        Part::Interpreter => "interpreter",
        Part::Collector => "collector",
        Part::Jit => "JIT",
    }
}

/// The time at a location of the guest program, without that of the guest functions which it calls.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LocationTime {
    pub location: String,
    pub ms: TimeSplit,
}

/// The time at a line of the interpreter, with that of the library which it calls.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LineTime {
    pub position: Position,
    pub function: String,
    pub ms: TimeSplit,
}

/// Where a run's time has gone. Each list has the costliest first.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TimeProfile {
    pub total: TimeSplit,
    pub locations: Vec<LocationTime>,
    pub lines: Vec<LineTime>,
    /// Each trace's number, with its milliseconds and those of its residual calls.
    pub traces: Vec<(u32, f64)>,
    /// For a flame graph viewer: a line for each stack, with its frames joined by `;` and then its microseconds.
    pub folded: String,
}

impl TimeProfile {
    pub fn of(stacks: &[(Stack, f64)], executable: &Executable) -> TimeProfile {
        let (sources, mut profile) = (&executable.sources, TimeProfile::default());
        let mut locations = BTreeMap::<&str, TimeSplit>::new();
        let mut lines = BTreeMap::<(String, u32), LineTime>::new();
        let (mut traces, mut folded) = (BTreeMap::new(), BTreeMap::<String, f64>::new());
        for (stack, ms) in stacks {
            let add = |split: &mut TimeSplit| *split.of(stack.part) += ms;
            add(&mut profile.total);
            stack.guest.last().inspect(|it| add(locations.entry(it).or_default()));
            stack.trace.inspect(|&trace| *traces.entry(trace).or_insert(0.0) += ms);

            let chains = stack.origins.iter().map(|&it| executable.declarations.inlining_chain(it));
            let calls = chains.flatten().filter(|code| sources.file(code.span.file).is_some());
            let calls: Vec<&OriginData> = calls.collect();
            let own = |code: &OriginData| {
                sources.position(code.span).filter(|_| !sources.is_builtin(code.span))
            };
            if let Some((code, position)) = calls.iter().find_map(|it| Some((it, own(it)?))) {
                let (key, function) =
                    ((position.file.clone(), position.line), code.function.to_string());
                let line = LineTime { position, function, ms: TimeSplit::default() };
                add(&mut lines.entry(key).or_insert(line).ms);
            }

            let frame = |code: &&OriginData| match own(code) {
                Some(at) => format!("{} ({}:{})", code.function, at.file, at.line),
                None => code.function.to_string(),
            };
            let guest = stack.guest.iter().map(|location| location.to_string());
            let frames = guest.chain([format!("[{}]", name(stack.part))]);
            let frames = frames.chain(calls.iter().rev().map(frame));
            let frames = frames.map(|text| text.replace(';', ",").replace(char::is_control, " "));
            *folded.entry(frames.collect::<Vec<_>>().join(";")).or_default() += ms;
        }
        let location = |(location, ms): (&str, _)| LocationTime { location: location.into(), ms };
        profile.locations = costliest_first(locations.into_iter().map(location), |it| it.ms.sum());
        profile.lines = costliest_first(lines.into_values(), |it| it.ms.sum());
        profile.traces = costliest_first(traces.into_iter(), |it| it.1);
        for (frames, ms) in folded.iter().filter(|(_, ms)| **ms >= 0.001) {
            _ = writeln!(profile.folded, "{frames} {:.0}", 1000.0 * ms);
        }
        profile
    }
}

fn costliest_first<T>(rows: impl Iterator<Item = T>, ms: impl Fn(&T) -> f64) -> Vec<T> {
    let mut rows: Vec<T> = rows.collect();
    rows.sort_by(|a, b| ms(b).total_cmp(&ms(a)));
    rows
}

//! Writes the calls that led to a failure, in the terms of the source.

use std::fmt::Write;

use kindling_ir::{Origin, OriginData, Program};
use kindling_source::{Position, Sources};

/// Frames shown at each end of a long traceback.
const ENDS: usize = 12;

pub struct Traceback {
    /// Innermost first.
    pub origins: Vec<Origin>,
    /// Whether the outermost calls are missing.
    pub is_cut: bool,
}

impl Traceback {
    /// The frames' text, with the most recent call last as in Python, and that call's position.
    pub fn describe(&self, program: &Program, sources: &Sources) -> (String, Option<Position>) {
        let known = self.origins.iter().filter(|&&origin| program.origins.is_valid(origin));
        let mut frames: Vec<_> = known.flat_map(|&origin| program.inlining_chain(origin)).collect();
        frames.retain(|frame| sources.file(frame.span.file).is_some());
        if frames.iter().any(|frame| !sources.is_builtin(frame.span)) {
            frames.retain(|frame| !sources.is_builtin(frame.span));
        }
        let Some(innermost) = frames.first().map(|frame| frame.span) else {
            return (String::new(), None);
        };
        frames.reverse();

        let mut text = String::from("Traceback (most recent call last):\n");
        if self.is_cut {
            text.push_str("  ...\n");
        }
        let runs: Vec<_> = frames.chunk_by(|a, b| a.span == b.span).collect();
        let left_out = ENDS..runs.len().saturating_sub(ENDS);
        for (index, run) in runs.iter().enumerate() {
            if !left_out.contains(&index) {
                push_frame(&mut text, run[0], run.len(), sources);
            } else if index == left_out.start {
                text.push_str("  ...\n");
            }
        }
        (text, sources.position(innermost))
    }
}

fn push_frame(text: &mut String, frame: &OriginData, times: usize, sources: &Sources) {
    let (Some(file), Some(position)) =
        (sources.file(frame.span.file), sources.position(frame.span))
    else {
        return;
    };
    let repeated = if times > 1 { format!(" ({times} times)") } else { String::new() };
    let _ = writeln!(text, "  {position}, in {}{repeated}", frame.function);
    if !file.bytes.is_empty() {
        let _ = writeln!(text, "    {}", file.line(position.line).trim());
    }
}

//! Translates a program ahead of time, into a file that runs with no source.

use std::rc::Rc;

use kindling_source::Report;
use kindling_system::System;

use crate::translate::{Checked, Translation};
use crate::{Options, Runtime, Target, exit};

#[derive(Clone, Debug)]
pub struct Built {
    /// What [`run`](super::run) and [`run_built`](super::run_built) take, or else one of [`exit`].
    pub file: Result<Vec<u8>, i32>,
    /// Warnings, and then why the program was refused, if it was.
    pub diagnostics: Vec<Report>,
}

/// Only the limits of time and memory among the options apply. The rest are chosen for each run.
pub fn build(
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
) -> Built {
    let mut translation = Translation::new(target, options, system, runtime);
    let file = encode(&mut translation);
    let mut diagnostics = translation.warnings();
    let file = file.map_err(|errors| {
        diagnostics.extend(translation.reports(&errors));
        if translation.is_late() { exit::FATAL } else { exit::REFUSED }
    });
    Built { file, diagnostics }
}

/// Says why a built file can't be run, if it can't.
pub fn check_built(file: &[u8]) -> Result<(), String> {
    kindling_built::decode(file).map(drop).map_err(|refusal| refusal.to_string())
}

fn encode(translation: &mut Translation) -> Checked<Vec<u8>> {
    let mut program = translation.lower()?;
    let file = kindling_built::encode(&program, &translation.interpreter.sources);
    // Each run splits them again, but their errors belong here, where there is source to show.
    kindling_codewriter::split_portals(&mut program)?;
    translation.review(program);
    Ok(file)
}

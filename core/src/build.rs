//! Translates a program ahead of time, into a file that runs with no source.

use std::rc::Rc;

use kindling_ir::Program;
use kindling_jitcodes::JitCodes;
use kindling_source::Report;
use kindling_system::System;
use kindling_vm::{Executable, Parts, Summary};

use crate::translate::{Checked, Translation, optimize};
use crate::{Options, Runtime, Target, exit};

#[derive(Clone, Debug)]
pub struct Built {
    /// What [`run`](super::run) and [`run_built`](super::run_built) take, or else one of [`exit`].
    pub file: Result<Vec<u8>, i32>,
    /// Warnings, and then why the program was refused, if it was.
    pub diagnostics: Vec<Report>,
}

/// Only the limits of time and memory among the options apply. The rest are chosen for each run.
/// A target that is a built file is brought up to date.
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

fn encode(translation: &mut Translation) -> Checked<Vec<u8>> {
    let lowered = match translation.built_file()? {
        Some(file) => translation.open(&file).map(|_| file)?,
        None => {
            let mut program = translation.lower()?;
            let lowered = kindling_built::lowered(&program, &translation.interpreter.sources);
            // Finishing splits them again, but their errors belong here, where there is source to show.
            kindling_codewriter::split_portals(&mut program)?;
            translation.review(program);
            kindling_built::encode(&lowered, None)
        }
    };
    Ok(refinish(&lowered, true).expect("the file has just been read or written"))
}

/// Says why a built file can't be run, if it can't.
pub fn check_built(file: &[u8]) -> Result<(), String> {
    match kindling_built::finished(file) {
        Ok(Some(_)) => Ok(()),
        _ => kindling_built::decode(file).map(drop).map_err(|refusal| refusal.to_string()),
    }
}

/// The same built file, finished by this build of Kindling. Without `polls` it is a little faster, but
/// serves only a native run with no timeout.
pub fn refinish(file: &[u8], polls: bool) -> Result<Vec<u8>, String> {
    let (mut program, sources) = kindling_built::decode(file).map_err(|it| it.to_string())?;
    let lowered = kindling_built::lowered(&program, &sources);
    let codes = optimize_stored(&mut program, polls)?.map(Rc::new);
    Ok(kindling_built::encode(&lowered, Some(&Executable::new(program, codes, sources))))
}

/// Takes the program of a built file to the form that is emitted, with the JIT on.
pub(crate) fn optimize_stored(
    program: &mut Program,
    polls: bool,
) -> Result<Option<JitCodes>, String> {
    kindling_codewriter::split_portals(program)
        .map_err(|_| kindling_built::Refusal::Damaged.to_string())?;
    let backend = kindling_backend::Options { poll: polls, sample: false };
    Ok(optimize(program, true, &backend, &mut ()))
}

/// What an embedder instantiates of a built file. It is made anew if the file has none that will do.
pub fn finished(file: &[u8]) -> Result<Parts<Vec<u8>>, String> {
    let parts = |file| {
        let parts = kindling_built::finished(file).map_err(|refusal| refusal.to_string())?;
        let polls = |it: &Parts<_>| Summary::from_base(it.base).is_ok_and(|it| it.polls);
        Ok::<_, String>(parts.filter(polls).map(Parts::to_owned))
    };
    match parts(file)? {
        Some(parts) => Ok(parts),
        None => Ok(parts(&refinish(file, true)?)?.expect("it has just been finished")),
    }
}

/// The program module of a file that [`refinish`] has given.
pub fn stored_module(file: &[u8]) -> &[u8] {
    kindling_built::finished(file).ok().flatten().map_or(&[], |parts| parts.module)
}

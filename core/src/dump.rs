//! The program as it is after any one stage.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use kindling_ir::text::Printer;
use kindling_ir::{CallGraph, Function, Gc, Program};
use kindling_jitcodes::JitCodes;
use kindling_passes::{Observer, Phase};
use kindling_source::{Diagnostic, Report, Span};
use kindling_syntax::Mode;
use kindling_system::System;
use rustc_hash::FxBuildHasher;

use crate::translate::{Checked, LINK, PORTALS, REWRITE, Translation, optimize};
use crate::{Dump, Format, Options, Runtime, Target, shader_stages};

#[derive(Clone, Debug)]
pub enum DumpError {
    /// The program does not get as far as the stage.
    Refused(Vec<Report>),
    /// There is no such stage or function, or the stage has no such format.
    Usage(String),
}

/// What there is to show after a stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The RPython that a Python 3 program becomes.
    Rewritten,
    SyntaxTree,
    FlowGraphs,
    TypedGraphs,
    Lowered,
    /// The IR after the pass of the stage's name.
    Optimized,
    JitCodes,
    Wasm,
    /// A shader's `fragment` as IR.
    Fragment,
    Glsl,
}

/// A pass that runs several times stands where it runs first.
fn program_stages() -> IndexMap<&'static str, Form, FxBuildHasher> {
    let front = [
        (REWRITE, Form::Rewritten),
        ("ast", Form::SyntaxTree),
        ("flow", Form::FlowGraphs),
        ("infer", Form::TypedGraphs),
    ];
    let pass = |name| (name, Form::Optimized);
    let all = front
        .into_iter()
        .chain([("lower", Form::Lowered), pass(PORTALS)])
        .chain(kindling_passes::names(Phase::Shared).map(pass))
        .chain([("jitcodes", Form::JitCodes), pass(LINK)])
        .chain(kindling_passes::names(Phase::Program).map(pass))
        .chain(kindling_backend::names().map(pass))
        .chain([("wasm", Form::Wasm)]);
    all.collect()
}

/// The stages that [`dump`] can show, in the order in which they run.
pub fn stages() -> Vec<&'static str> {
    program_stages().into_keys().collect()
}

fn parse_stage(name: &str) -> Result<Form, DumpError> {
    let (mut known, mut of_shaders) = (program_stages(), shader_stages());
    let last = of_shaders.pop().map(|name| (name, Form::Glsl));
    known.extend(of_shaders.into_iter().map(|name| (name, Form::Fragment)).chain(last));
    known.get(name).copied().ok_or_else(|| {
        let names = known.into_keys().collect::<Vec<_>>().join(", ");
        DumpError::Usage(format!("`{name}` is no stage; they are {names}"))
    })
}

/// The text of a program after a stage. For a pass that runs several times, it is that after the
/// last.
pub fn dump(
    target: &Target,
    dump: &Dump,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
) -> Result<String, DumpError> {
    let stage = dump.stage.as_str();
    let form = parse_stage(stage)?;
    let is_text = matches!(
        form,
        Form::Rewritten | Form::SyntaxTree | Form::JitCodes | Form::Wasm | Form::Glsl
    );
    if dump.format == Format::Dot && is_text {
        return Err(DumpError::Usage(format!("the stage `{stage}` has only the format `text`")));
    }
    if form == Form::JitCodes && target.gc == Some(Gc::Refcount) {
        let message = "there are no `jitcodes`, since `--gc refcount` runs without the JIT";
        return Err(DumpError::Usage(message.to_owned()));
    }
    let mut translation = Translation::new(target, &Options::default(), system.clone(), runtime);
    let text = match form {
        Form::Rewritten => match translation.source().map(|source| translation.rewrite(&source)) {
            Ok(None) => {
                return Err(DumpError::Usage(format!("only Python 3 has the stage `{stage}`")));
            }
            Ok(Some(rewritten)) if rewritten.errors.is_empty() => Ok(rewritten.text),
            Ok(Some(kindling_python3::Rewritten { errors, .. })) | Err(errors) => Err(errors),
        },
        Form::SyntaxTree => syntax_tree(&mut translation, &target.main, &*system, dump),
        Form::FlowGraphs | Form::TypedGraphs => {
            graphs(&mut translation, dump, form == Form::TypedGraphs)
        }
        Form::Lowered => translation.lower().map(|program| functions(&program, dump)),
        Form::Fragment | Form::Glsl => fragment(&mut translation, dump),
        Form::Optimized | Form::JitCodes | Form::Wasm => {
            translation.checked_program().map(|program| optimized(program, dump, form, runtime))
        }
    };
    match (text, &dump.function) {
        (Err(errors), _) => Err(DumpError::Refused(translation.reports(&errors))),
        (Ok(text), Some(name)) if text.trim().is_empty() => Err(DumpError::Usage(format!(
            "after `{stage}` no function is named `{name}`: it may be unused, or inlined"
        ))),
        (Ok(text), _) => Ok(text),
    }
}

fn syntax_tree(
    translation: &mut Translation,
    path: &str,
    system: &dyn System,
    dump: &Dump,
) -> Checked<String> {
    let unreadable = |_| vec![Diagnostic::error(Span::NONE, format!("can't read `{path}`"))];
    let bytes: Rc<[u8]> = system.read_file(path).map_err(unreadable)?.into();
    let file = translation.interpreter.sources.add(path.to_owned(), bytes.clone(), false);
    let module =
        kindling_syntax::parse(file, &bytes, Mode::Module).map_err(|error| vec![*error])?;
    Ok(sections(kindling_syntax::dump(&module), dump.function.as_deref(), ast_function))
}

fn graphs(translation: &mut Translation, dump: &Dump, with_types: bool) -> Checked<String> {
    let is_dot = dump.format == Format::Dot;
    Ok(translation.infer()?.dump(dump.function.as_deref(), is_dot, with_types))
}

/// A stage is shown even if a later one refuses the shader.
fn fragment(translation: &mut Translation, dump: &Dump) -> Checked<String> {
    let mut text = None;
    let translated = super::shader::translate(translation, &mut |stage, program, function| {
        if stage == dump.stage {
            text = Some(spell(&Printer::new(program), function, dump.format));
        }
    });
    text.map_or_else(|| Ok(translated?.1.fragment), Ok)
}

fn spell(printer: &Printer, function: &Function, format: Format) -> String {
    match format {
        Format::Text => printer.function(function),
        Format::Dot => printer.dot(function),
    }
}

fn optimized(mut program: Program, dump: &Dump, form: Form, runtime: &dyn Runtime) -> String {
    let mut snapshot = Snapshot { dump, text: String::new() };
    snapshot.after(PORTALS, &program);
    let options = kindling_backend::Options { poll: runtime.needs_poll(), sample: false };
    let codes = optimize(&mut program, true, &options, &mut snapshot);
    let function = dump.function.as_deref();
    match form {
        Form::JitCodes => {
            codes.map(|codes| jitcodes(&codes, &program, function)).unwrap_or_default()
        }
        Form::Wasm => {
            let module = kindling_emit::program_module(&program).0;
            sections(runtime.disassemble(&module), function, wasm_function)
        }
        _ => snapshot.text,
    }
}

fn jitcodes(codes: &JitCodes, program: &Program, function: Option<&str>) -> String {
    let Some(wanted) = function else { return codes.dump(program, None) };
    let names: BTreeSet<&str> = program.functions.values().map(|each| &*each.name).collect();
    let chosen = names.into_iter().filter(|name| is_named(name, wanted));
    chosen.map(|name| codes.dump(program, Some(name))).collect()
}

struct Snapshot<'d> {
    dump: &'d Dump,
    text: String,
}

impl Observer for Snapshot<'_> {
    fn after(&mut self, pass: &'static str, program: &Program) {
        if pass == self.dump.stage {
            self.text = functions(program, self.dump);
        }
    }
}

fn functions(program: &Program, dump: &Dump) -> String {
    let printer = Printer::new(program);
    if dump.function.is_none() && dump.format == Format::Text {
        return printer.program();
    }
    let calls = CallGraph::new(program);
    let chosen = program.functions.iter().filter(|(id, function)| {
        let wanted = dump.function.as_deref().is_none_or(|name| is_named(&function.name, name));
        wanted && calls.is_reachable(*id)
    });
    let texts = chosen.map(|(_, function)| spell(&printer, function, dump.format));
    texts.collect::<Vec<_>>().join("\n")
}

/// `step` finds `step`, the method `Frame.step`, and copies such as `step<int>` and `step.portal`.
fn is_named(full: &str, wanted: &str) -> bool {
    let in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    full.match_indices(wanted).any(|(at, _)| {
        !full[..at].ends_with(in_a_name) && !full[at + wanted.len()..].starts_with(in_a_name)
    })
}

/// Keeps of an indented text the parts whose first line has the wanted name.
fn sections(text: String, wanted: Option<&str>, name_in: fn(&str) -> Option<&str>) -> String {
    let Some(wanted) = wanted else { return text };
    let mut open_at = None;
    let kept = text.split_inclusive('\n').filter(|line| {
        let content = line.trim_start();
        let depth = line.len() - content.len();
        if open_at.is_some_and(|open| depth > open || depth == open && content.starts_with(')')) {
            return true;
        }
        open_at = name_in(content).is_some_and(|name| is_named(name, wanted)).then_some(depth);
        open_at.is_some()
    });
    kept.collect()
}

fn wasm_function(line: &str) -> Option<&str> {
    line.strip_prefix("(func $")?.split(" (;").next()
}

fn ast_function(line: &str) -> Option<&str> {
    line.split_once("(function ")?.1.split([' ', ')']).next()
}

#[cfg(test)]
mod tests {
    use super::is_named;

    #[test]
    fn a_function_is_found_by_any_whole_part_of_its_name() {
        for full in ["step", "Frame.step", "step<int>", "step.portal"] {
            assert!(is_named(full, "step"), "{full}");
        }
        assert!(is_named("Frame.step", "Frame.step"));
        assert!(!is_named("steps", "step") && !is_named("one_step", "step"));
    }
}

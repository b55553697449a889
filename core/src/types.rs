//! The inferred types, by their places in the source.

use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use kindling_flow::{Exit, Graph, Op};
use kindling_infer::Inferred;

use kindling_source::{Place, Report, Sources, Span, place};
use kindling_system::System;
use serde::Serialize;

use crate::translate::Translation;
use crate::{ChosenLanguage, Options, Runtime, Target};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TypedPlace {
    #[serde(flatten)]
    pub place: Place,
    /// One for each different type, if its function has several specialized copies.
    pub types: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CheckResult {
    pub diagnostics: Vec<Report>,
    /// In RPython the inferred types, and none if inference fails. In Python 3, what the source
    /// proves of each name and literal.
    pub types: Vec<TypedPlace>,
    /// Absent if the source can't be read.
    pub language: Option<ChosenLanguage>,
}

/// What [`check`](super::check) gives, and the type of each parameter and expression.
pub fn check_types(target: &Target, system: Rc<dyn System>, runtime: &dyn Runtime) -> CheckResult {
    let mut translation = Translation::new(target, &Options::default(), system, runtime);
    let mut types = Vec::new();
    let program = translation.checked_program_after(|inferred, translation| {
        if !translation.is_python3() {
            types = typed_places(inferred, &translation.interpreter.sources);
        }
    });
    if translation.is_python3() {
        types = translation.with_request(described_places);
    }
    let errors = super::shader::errors_of(&mut translation, program);
    let mut diagnostics = translation.warnings();
    diagnostics.extend(translation.reports(&errors));
    CheckResult { diagnostics, types, language: translation.language }
}

fn described_places(request: kindling_python3::Request<'_>) -> Vec<TypedPlace> {
    let mut sources = Sources::default();
    let described = kindling_python3::describe(request, &mut sources);
    let typed =
        |(span, text)| Some(TypedPlace { place: place(&sources, span)?, types: vec![text] });
    described.into_iter().filter_map(typed).collect()
}

fn typed_places(inferred: &Inferred, sources: &Sources) -> Vec<TypedPlace> {
    let types = &inferred.types;
    let mut found = BTreeMap::<Span, Vec<String>>::new();
    for site in inferred.bodies.reachable() {
        let body = &inferred.bodies[site.body];
        if sources.is_builtin(body.graph.span) {
            continue;
        }
        let (graph, block) = (&body.graph, &body.graph.blocks[site.block]);
        let of = |var: kindling_flow::Var| types.detail(body.variables[var.index()]);
        // An expression may take several steps, of which the last gives its value.
        let mut own = BTreeMap::new();
        if site.block == Graph::ENTRY {
            let params: Vec<_> = block.params.iter().map(|&param| of(param)).collect();
            let result = types.detail(types.content(body.result));
            own.insert(graph.span, format!("({}) -> {result}", params.join(", ")));
            own.extend(block.params.iter().map(|&param| graph.vars[param].span).zip(params));
        }
        for inst in &block.insts {
            let value = match inst.op {
                Op::SetAttr(_) | Op::SetItem => inst.args.last().and_then(|arg| arg.as_var()),
                Op::DelItem | Op::SetSlice | Op::DelSlice | Op::Iter => None,
                _ => Some(inst.result),
            };
            own.extend(value.map(|value| (inst.span, of(value))));
        }
        let uses = block.insts.iter().flat_map(|inst| &inst.args).filter_map(|arg| arg.as_var());
        let named =
            uses.chain(block.exit.operand()).filter_map(|var| Some((graph.vars[var].name?, var)));
        let named: Vec<_> = named.collect();
        let ends = (!matches!(block.exit, Exit::Jump(_))).then_some(block.span);
        for span in block.insts.iter().map(|inst| inst.span).chain(ends) {
            for (name, at) in variables_in(sources, span) {
                let mut vars = named.iter().filter(|(known, _)| known.as_bytes() == name);
                // A name that has several values in the block could be any of them here.
                if let Some(&(_, var)) = vars.next().filter(|first| vars.all(|it| it.1 == first.1))
                {
                    own.entry(at).or_insert_with(|| of(var));
                }
            }
        }
        for (span, ty) in own {
            let known = found.entry(span).or_default();
            known.extend((!known.contains(&ty)).then_some(ty));
        }
    }
    let typed = |(span, types)| Some(TypedPlace { place: place(sources, span)?, types });
    found.into_iter().filter_map(typed).collect()
}

/// The words of an expression that are no attribute and stand in no string. A graph has no
/// instruction for the use of a variable, and so no span.
fn variables_in(sources: &Sources, span: Span) -> Vec<(&[u8], Span)> {
    let file = sources.file(span.file).map_or(&[][..], |file| &file.bytes);
    let text = file.get(span.start as usize..span.end as usize).unwrap_or_default();
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let (mut words, mut start, mut quote, mut before) = (Vec::new(), span.start, None, 0);
    for token in text.chunk_by(|a, b| in_word(a) && in_word(b)) {
        let end = start + token.len() as u32;
        match (token[0], quote) {
            (byte, Some(closer)) if byte == closer && before != b'\\' => quote = None,
            (byte @ (b'"' | b'\''), None) => quote = Some(byte),
            (byte, None) if in_word(&byte) && before != b'.' => {
                words.push((token, Span { start, end, ..span }));
            }
            _ => {}
        }
        (start, before) = (end, token[0]);
    }
    words
}

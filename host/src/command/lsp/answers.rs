//! Puts what checks and coached runs gave into the protocol's terms.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindling::{Finding, Report, Severity, TypedPlace, Urgency, path_of};
use kindling_core::Place;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Command, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, Position, Range, TextEdit, Url, WorkspaceEdit,
};

use super::EXPLAIN;
use super::overlay::{Reads, key_of, name_of};
use super::positions::{Lines, position_of_byte};
use super::work::{CheckedProgram, CoachedRun};

/// The latest results.
#[derive(Default)]
pub struct Answers {
    pub programs: Vec<Arc<CheckedProgram>>,
    /// Only those whose files have not changed since.
    pub runs: Vec<CoachedRun>,
    /// Each open file as the editor spells it.
    pub uris: BTreeMap<PathBuf, Url>,
}

impl Answers {
    pub fn program_of(&self, file: &Path) -> Option<&CheckedProgram> {
        self.programs.iter().find(|it| it.members.contains(file)).map(|it| &**it)
    }

    fn uri(&self, file: &Path) -> Option<Url> {
        self.uris.get(file).cloned().or_else(|| Url::from_file_path(file).ok())
    }

    /// `None` for a place in the built-in library.
    fn location(&self, place: &Place, reads: &Reads) -> Option<Location> {
        let file = key_of(&path_of(&place.start.file));
        Some(Location::new(self.uri(&file)?, Lines::of(reads.text(&file)?).range(place)))
    }

    pub fn diagnostics(&self) -> BTreeMap<Url, Vec<Diagnostic>> {
        let reports = self.programs.iter().flat_map(|program| match &program.result {
            Ok(result) => result.diagnostics.iter().map(|it| self.report(it, program)).collect(),
            Err(why) => vec![self.uri(&program.main).map(|uri| {
                (uri, diagnostic(Range::default(), DiagnosticSeverity::ERROR, why.clone()))
            })],
        });
        let findings = self.findings().map(|(uri, diagnostic, ..)| (uri, diagnostic));
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for (uri, diagnostic) in reports.flatten().chain(findings) {
            // Two programs may share a module.
            let known = all.entry(uri).or_default();
            known.extend((!known.contains(&diagnostic)).then_some(diagnostic));
        }
        all
    }

    fn report(&self, report: &Report, program: &CheckedProgram) -> Option<(Url, Diagnostic)> {
        let mut message = report.message.clone();
        let location = match self.location(&report.place, &program.reads) {
            Some(location) => location,
            None => {
                message += &format!("\nat {}", report.place.start);
                Location::new(self.uri(&program.main)?, Range::default())
            }
        };
        message.extend(report.notes.iter().map(|note| format!("\nnote: {note}")));
        message.extend(report.help.iter().map(|help| format!("\nhelp: {help}")));
        let related = report.labels.iter().filter_map(|label| {
            let location = self.location(&label.place, &program.reads)?;
            Some(DiagnosticRelatedInformation { location, message: label.message.clone() })
        });
        let severity = match report.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        };
        let plain = diagnostic(location.range, severity, message);
        Some((location.uri, Diagnostic { related_information: Some(related.collect()), ..plain }))
    }

    fn findings(&self) -> impl Iterator<Item = (Url, Diagnostic, &Finding, &Reads)> {
        let all =
            self.runs.iter().flat_map(|run| run.outcome.findings.iter().map(move |it| (run, it)));
        all.filter_map(|(run, finding)| {
            let Location { uri, range } = self.location(&finding.place, &run.reads)?;
            let share = 100.0 * finding.cost as f64 / run.outcome.executed_ops.max(1) as f64;
            let (severity, cost) = match finding.severity {
                Urgency::Warning => (DiagnosticSeverity::WARNING, String::new()),
                Urgency::Advice => {
                    (DiagnosticSeverity::INFORMATION, format!("{share:.1}% of ops: "))
                }
            };
            let message = format!("{cost}{}\nhelp: {}", finding.message, finding.fix);
            Some((uri, diagnostic(range, severity, message), finding, &run.reads))
        })
    }

    /// The types of the innermost place that has any, and the program's language.
    pub fn hover(&self, file: &Path, position: Position) -> Option<Hover> {
        let program = self.program_of(file)?;
        let (result, lines) = (program.result.as_ref().ok()?, Lines::of(program.reads.text(file)?));
        let start = |it: &TypedPlace| (it.place.start.line, it.place.start.column);
        let end = |it: &TypedPlace| (it.place.end_line, it.place.end_column);
        let at = lines.line_and_column(position);
        let around = result.types.iter().filter(|it| (start(it)..end(it)).contains(&at));
        let around = around.filter(|it| key_of(&path_of(&it.place.start.file)) == file);
        let typed = around.min_by_key(|it| (std::cmp::Reverse(start(it)), end(it)));
        let code = typed.map(|it| format!("```python\n{}\n```\n\n", it.types.join("\n")));
        let main = name_of(program.main.file_name()?.as_ref());
        let value =
            format!("{}`{main}` is {}.", code.unwrap_or_default(), result.language.as_ref()?);
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: typed.map(|it| lines.range(&it.place)) })
    }

    /// The edits of the findings on those lines, and the command that runs the coach.
    pub fn code_actions(&self, file: &Path, lines: Range) -> Vec<CodeActionOrCommand> {
        let Some(wanted) = self.program_of(file).and(self.uri(file)) else { return Vec::new() };
        let fixes = self.findings().filter(|(uri, Diagnostic { range, .. }, finding, _)| {
            let overlaps = range.start.line <= lines.end.line && lines.start.line <= range.end.line;
            *uri == wanted && overlaps && !finding.edits.is_empty()
        });
        let fixes = fixes.filter_map(|(_, diagnostic, finding, reads)| {
            Some(CodeAction {
                title: finding.fix.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(self.edit(finding, reads)?),
                ..CodeAction::default()
            })
        });
        let title = "Run the program for Kindling's coach".to_owned();
        let arguments = Some(vec![wanted.as_str().into()]);
        let command = Some(Command::new(title.clone(), EXPLAIN.into(), arguments));
        let kind = Some(CodeActionKind::SOURCE);
        let run = CodeAction { title, kind, command, ..CodeAction::default() };
        fixes.chain([run]).map(Into::into).collect()
    }

    fn edit(&self, finding: &Finding, reads: &Reads) -> Option<WorkspaceEdit> {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for edit in &finding.edits {
            let file = key_of(&path_of(&edit.file));
            let text = reads.text(&file)?;
            let [start, end] = [edit.start, edit.end].map(|it| position_of_byte(text, it));
            let edit = TextEdit::new(Range::new(start, end), edit.text.clone());
            // Findings that need each other may each have the same edit.
            let known = changes.entry(self.uri(&file)?).or_default();
            known.extend((!known.contains(&edit)).then_some(edit));
        }
        Some(WorkspaceEdit::new(changes))
    }
}

fn diagnostic(range: Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    let (severity, source) = (Some(severity), Some("kindling".into()));
    Diagnostic { range, severity, source, message, ..Diagnostic::default() }
}

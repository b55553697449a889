//! The server's state, and what each of the editor's messages does to it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use kindling::exit;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as _, PublishDiagnostics, ShowMessage,
};
use lsp_types::request::{CodeActionRequest, ExecuteCommand, HoverRequest, Request as _, Shutdown};
use lsp_types::{
    CodeActionParams, Diagnostic, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, ExecuteCommandParams, HoverParams, MessageType,
    PublishDiagnosticsParams, ShowMessageParams, Url,
};
use serde_json::{Value, from_value, json};

use super::answers::Answers;
use super::overlay::{Buffers, key_of};
use super::work::{CheckedProgram, CoachedRun, Job};
use super::{EXPLAIN, Settings};

/// How long the user must have stopped typing before a check starts.
const DEBOUNCE: Duration = Duration::from_millis(150);

pub enum Event {
    Message(Message),
    /// The editor has closed stdin.
    Closed,
    Checked(Option<Vec<Arc<CheckedProgram>>>),
    /// With the command that asked for the run, if one did.
    Coached(Option<RequestId>, Box<Result<CoachedRun, String>>),
}

type Failure = (ErrorCode, String);

pub struct Server {
    settings: Settings,
    send: Box<dyn Fn(Message)>,
    events: Sender<Event>,
    buffers: Buffers,
    answers: Answers,
    published: BTreeMap<Url, Vec<Diagnostic>>,
    /// When the next check starts, if anything has changed since the last one did.
    check_due: Option<Instant>,
    /// The `is_stale` of the check that is under way.
    checking: Option<Arc<AtomicBool>>,
    /// The same for the latest run that no command has asked for.
    coaching: Arc<AtomicBool>,
    wants_coach: bool,
    /// The requests that wait until the answers are those of the current text.
    waiting: Vec<Request>,
    is_shut_down: bool,
}

impl Server {
    pub fn new(settings: Settings, send: Box<dyn Fn(Message)>, events: Sender<Event>) -> Server {
        Server {
            settings,
            send,
            events,
            buffers: Buffers::new(),
            answers: Answers::default(),
            published: BTreeMap::new(),
            check_due: Some(Instant::now() + DEBOUNCE),
            checking: None,
            coaching: Arc::default(),
            wants_coach: true,
            waiting: Vec::new(),
            is_shut_down: false,
        }
    }

    /// Gives the exit status that the protocol asks for.
    pub fn run(mut self, inbox: &Receiver<Event>) -> i32 {
        loop {
            let event = match self.check_due.filter(|_| self.checking.is_none()) {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            match event {
                None => self.start_check(),
                Some(Event::Closed) => break,
                Some(Event::Message(Message::Notification(it))) if it.method == Exit::METHOD => {
                    break;
                }
                Some(Event::Message(Message::Notification(it))) => _ = self.notified(it),
                Some(Event::Message(Message::Request(request))) => self.requested(request),
                Some(Event::Message(Message::Response(_))) => {}
                Some(Event::Checked(programs)) => self.checked(programs),
                Some(Event::Coached(id, run)) => self.coached(id, *run),
            }
        }
        i32::from(!self.is_shut_down)
    }

    /// A notification has no answer, so a malformed one is ignored.
    fn notified(&mut self, Notification { method, params }: Notification) -> Option<()> {
        match &*method {
            DidOpenTextDocument::METHOD => {
                let document = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.set_text(document.uri, document.text)?;
            }
            DidChangeTextDocument::METHOD => {
                let mut params: DidChangeTextDocumentParams = from_value(params).ok()?;
                self.set_text(params.text_document.uri, params.content_changes.pop()?.text)?;
            }
            DidCloseTextDocument::METHOD => {
                let params: DidCloseTextDocumentParams = from_value(params).ok()?;
                let file = file_of(&params.text_document.uri)?;
                self.buffers.remove(&file);
                self.answers.uris.remove(&file);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {}
            _ => return None,
        }
        self.wants_coach |=
            [DidOpenTextDocument::METHOD, DidSaveTextDocument::METHOD].contains(&&*method);
        self.checking.iter().for_each(|is_stale| is_stale.store(true, Ordering::Relaxed));
        self.check_due = Some(Instant::now() + DEBOUNCE);
        Some(())
    }

    fn set_text(&mut self, uri: Url, text: String) -> Option<()> {
        let file = file_of(&uri)?;
        self.buffers.insert(file.clone(), text.into_bytes().into());
        self.answers.uris.insert(file, uri);
        Some(())
    }

    fn is_settled(&self) -> bool {
        self.check_due.is_none() && self.checking.is_none()
    }

    fn requested(&mut self, request: Request) {
        if self.is_shut_down {
            let failure = (ErrorCode::InvalidRequest, "the server has shut down".into());
            return self.respond(request.id, Err(failure));
        }
        if request.method == Shutdown::METHOD {
            for request in std::mem::take(&mut self.waiting) {
                self.respond(request.id, Err((ErrorCode::RequestCanceled, "shut down".into())));
            }
            self.is_shut_down = true;
            return self.respond(request.id, Ok(Value::Null));
        }
        if !self.is_settled() {
            return self.waiting.push(request);
        }
        let Request { id, method, params } = request;
        let answer = match &*method {
            HoverRequest::METHOD => parse(params).map(|params: HoverParams| {
                let at = params.text_document_position_params;
                let file = file_of(&at.text_document.uri);
                json!(file.and_then(|file| self.answers.hover(&file, at.position)))
            }),
            CodeActionRequest::METHOD => parse(params).map(|params: CodeActionParams| {
                let file = file_of(&params.text_document.uri);
                json!(file.map(|file| self.answers.code_actions(&file, params.range)))
            }),
            ExecuteCommand::METHOD => match parse(params).and_then(|it| self.run_asked_by(it)) {
                Ok((main, args)) => return self.start_coach(Some(id), main, args, Arc::default()),
                Err(failure) => Err(failure),
            },
            _ => Err((ErrorCode::MethodNotFound, format!("Kindling has no `{method}`"))),
        };
        self.respond(id, answer);
    }

    /// The main file and the arguments. A command that has none takes the configured ones.
    fn run_asked_by(
        &self,
        params: ExecuteCommandParams,
    ) -> Result<(PathBuf, Vec<String>), Failure> {
        let words: Vec<String> = parse(params.arguments.into())?;
        let program = match words.first() {
            Some(uri) => uri.parse().ok().and_then(|it| self.answers.program_of(&file_of(&it)?)),
            None => self.answers.programs.first().map(|it| &**it),
        };
        let Some(program) = program.filter(|_| params.command == EXPLAIN) else {
            let usage =
                format!("`{EXPLAIN}` takes the URI of an open file, then the program's arguments");
            return Err((ErrorCode::InvalidParams, usage));
        };
        let given = words.get(1..).filter(|args| !args.is_empty()).map(<[_]>::to_vec);
        Ok((program.main.clone(), given.or_else(|| self.settings.args.clone()).unwrap_or_default()))
    }

    fn respond(&self, id: RequestId, answer: Result<Value, Failure>) {
        (self.send)(Message::Response(match answer {
            Ok(value) => Response::new_ok(id, value),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }));
    }

    fn notify<N: lsp_types::notification::Notification>(&self, params: N::Params) {
        (self.send)(Notification::new(N::METHOD.into(), params).into());
    }

    fn spawn(&self, is_stale: Arc<AtomicBool>, work: impl FnOnce(Job) -> Event + Send + 'static) {
        let job = Job { settings: self.settings.clone(), buffers: self.buffers.clone(), is_stale };
        let events = self.events.clone();
        std::thread::spawn(move || _ = events.send(work(job)));
    }

    fn start_check(&mut self) {
        let (known, is_stale) = (self.answers.programs.clone(), Arc::<AtomicBool>::default());
        (self.check_due, self.checking) = (None, Some(is_stale.clone()));
        self.spawn(is_stale, move |job| Event::Checked(job.check_all(&known)));
    }

    fn checked(&mut self, programs: Option<Vec<Arc<CheckedProgram>>>) {
        self.checking = None;
        let Some(programs) = programs.filter(|_| self.is_settled()) else { return };
        self.answers.programs = programs;
        self.publish();
        std::mem::take(&mut self.waiting).into_iter().for_each(|it| self.requested(it));
        if std::mem::take(&mut self.wants_coach) {
            self.coach_unasked();
        }
    }

    /// Runs the first program with the configured arguments, unless its findings still hold.
    fn coach_unasked(&mut self) {
        let (Some(args), Some(program)) =
            (self.settings.args.clone(), self.answers.programs.first())
        else {
            return;
        };
        if self.answers.runs.iter().all(|run| run.main != program.main) {
            std::mem::take(&mut self.coaching).store(true, Ordering::Relaxed);
            self.start_coach(None, program.main.clone(), args, self.coaching.clone());
        }
    }

    fn start_coach(
        &self,
        id: Option<RequestId>,
        main: PathBuf,
        args: Vec<String>,
        is_stale: Arc<AtomicBool>,
    ) {
        self.spawn(is_stale, move |job| Event::Coached(id, job.coach(main, args).into()));
    }

    fn coached(&mut self, id: Option<RequestId>, run: Result<CoachedRun, String>) {
        let summary = run.and_then(|run| {
            let (findings, status) = (run.outcome.findings.len(), run.outcome.exit_code);
            if let Some(error) = run.outcome.diagnostics.first() {
                return Err(format!("the program has not started: {}", error.message));
            }
            if status == exit::INTERRUPTED {
                return Err("the run was interrupted".into());
            }
            self.answers.runs.retain(|earlier| earlier.main != run.main);
            self.answers.runs.push(run);
            Ok((findings, status))
        });
        if self.is_settled() {
            self.publish();
        }
        let Some(id) = id else { return };
        let answer = summary.map(|(findings, status)| {
            let message = format!("The program ended with status {status}. Findings: {findings}.");
            self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::INFO, message });
            json!({ "findings": findings, "exitCode": status })
        });
        self.respond(id, answer.map_err(|why| (ErrorCode::RequestFailed, why)));
    }

    /// Tells the editor of each file whose diagnostics have changed. An open file is told of at least once.
    fn publish(&mut self) {
        self.answers.runs.retain(|run| run.reads.are_current(&self.buffers));
        let mut current = self.answers.diagnostics();
        for uri in self.answers.uris.values().chain(self.published.keys()) {
            current.entry(uri.clone()).or_default();
        }
        for (uri, diagnostics) in &current {
            if self.published.get(uri) != Some(diagnostics) {
                let params = PublishDiagnosticsParams::new(uri.clone(), diagnostics.clone(), None);
                self.notify::<PublishDiagnostics>(params);
            }
        }
        self.published = current;
    }
}

fn file_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file").map(|path| key_of(&path))
}

fn parse<T: serde::de::DeserializeOwned>(params: Value) -> Result<T, Failure> {
    from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

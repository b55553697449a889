//! `kindling lsp`: the language server, on stdin and stdout.
//!
//! One thread owns all state and answers the editor. Checks and coached runs work on threads of their
//! own, from a snapshot of the buffers. **A program never gets the process's streams, and writes no file.**
//!
//! | module      | job                                                                |
//! | ----------- | ------------------------------------------------------------------ |
//! | `server`    | the state, and what each message does to it                        |
//! | `work`      | which programs are checked, and the bounds on a check and on a run |
//! | `overlay`   | the files as a program sees them: the buffers over the disk        |
//! | `answers`   | diagnostics, hovers and code actions, in the protocol's terms      |
//! | `positions` | from characters and bytes to the protocol's UTF-16 positions       |

mod answers;
mod overlay;
mod positions;
mod server;
mod work;

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use kindling::{Language, Target};
use lsp_server::{Connection, ErrorCode, Response};
use lsp_types::{
    ExecuteCommandOptions, InitializeParams, InitializeResult, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde::Deserialize;

use crate::CommandResult;
use server::{Event, Server};

/// Runs a program for the coach. Its arguments are the URI of a file of the program, then the program's own.
const EXPLAIN: &str = "kindling.explain";

/// The initialization options. Paths are relative to the workspace's folder.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    main: Option<PathBuf>,
    /// Whether `main` is the dotted name of a module, as with `-m`.
    module: bool,
    path: Vec<PathBuf>,
    target_args: Vec<String>,
    python: Option<u8>,
    /// With these, the coach runs the program whenever a file is opened or saved.
    args: Option<Vec<String>>,
    /// In seconds, for a check and for a coached run.
    timeout: Option<f64>,
}

impl Settings {
    const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);

    fn parse(options: Option<serde_json::Value>) -> Result<Settings, String> {
        let options = serde_json::from_value::<Option<Settings>>(options.unwrap_or_default());
        let settings = options.map_err(|error| error.to_string())?.unwrap_or_default();
        settings.python.map(|it| it.to_string().parse::<Language>()).transpose()?;
        if settings.timeout.is_some_and(|seconds| !(0.001..=1e6).contains(&seconds)) {
            return Err("`timeout` is no positive number of seconds up to a million".into());
        }
        Ok(settings)
    }

    fn timeout(&self) -> Duration {
        self.timeout.map_or(Self::DEFAULT_TIMEOUT, Duration::from_secs_f64)
    }

    fn target(&self, main: &Path) -> Target {
        let module = self.main.as_deref().filter(|&it| self.module && overlay::key_of(it) == main);
        Target {
            is_module: module.is_some(),
            path: self.path.iter().map(|root| overlay::name_of(&overlay::key_of(root))).collect(),
            target_args: self.target_args.clone(),
            language: self.python.and_then(|it| it.to_string().parse().ok()),
            ..Target::new(overlay::name_of(module.unwrap_or(main)))
        }
    }
}

pub fn serve() -> CommandResult {
    let (connection, threads) = Connection::stdio();
    let settings = initialize(&connection)?;
    let Connection { sender, receiver } = connection;
    let (events, inbox) = mpsc::channel();
    let forwarder = events.clone();
    std::thread::spawn(move || {
        receiver.iter().for_each(|message| _ = forwarder.send(Event::Message(message)));
        forwarder.send(Event::Closed)
    });
    let status = Server::new(settings, Box::new(move |it| _ = sender.send(it)), events).run(&inbox);
    threads.join().map_err(|error| format!("can't talk to the editor: {error}"))?;
    Ok(status)
}

/// Refuses each `initialize` whose options are wrong, until one is right.
fn initialize(connection: &Connection) -> Result<Settings, String> {
    loop {
        let (id, params) = connection.initialize_start().map_err(|error| error.to_string())?;
        let params = serde_json::from_value(params).map_err(|error| error.to_string());
        match params.and_then(enter_workspace) {
            Ok(settings) => {
                let finished = connection.initialize_finish(id, serde_json::json!(abilities()));
                return finished.map(|()| settings).map_err(|error| error.to_string());
            }
            Err(why) => {
                let message = format!("Kindling can't start with these options: {why}");
                let refusal = Response::new_err(id, ErrorCode::InvalidParams as i32, message);
                _ = connection.sender.send(refusal.into());
            }
        }
    }
}

fn enter_workspace(params: InitializeParams) -> Result<Settings, String> {
    #[expect(deprecated, reason = "some editors send only the root")]
    let root =
        params.workspace_folders.and_then(|it| Some(it.first()?.uri.clone())).or(params.root_uri);
    if let Some(root) = root.and_then(|uri| uri.to_file_path().ok()) {
        // Open files have absolute paths, so they are served even if this fails.
        _ = std::env::set_current_dir(root);
    }
    Settings::parse(params.initialization_options)
}

fn abilities() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let commands = ExecuteCommandOptions { commands: vec![EXPLAIN.into()], ..Default::default() };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        execute_command_provider: Some(commands),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult {
        capabilities,
        server_info: Some(ServerInfo { name: "kindling".into(), version }),
    }
}

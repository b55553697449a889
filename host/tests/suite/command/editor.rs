//! An editor that talks to `kindling lsp` over its pipes.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification, Request, Response};
use lsp_types::Url;
use serde_json::{Value, json};

use super::support::{Folder, PATIENCE};

pub struct Editor {
    pub folder: Folder,
    server: Child,
    messages: Receiver<Message>,
    requests: i32,
    /// The latest diagnostics of each URI.
    published: BTreeMap<String, Vec<Value>>,
}

impl Editor {
    pub fn uninitialized(files: &[(&str, &str)]) -> Editor {
        let (folder, (sender, messages)) = (Folder::with(files), mpsc::channel());
        let mut command = crate::common::kindling();
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let Some(message) = Message::read(&mut stdout).expect("only the protocol") {
                _ = sender.send(message);
            }
        });
        Editor { folder, server, messages, requests: 0, published: BTreeMap::new() }
    }

    pub fn initialize(&mut self, options: Value) -> Response {
        let root = self.uri("");
        let params =
            json!({ "capabilities": {}, "rootUri": root, "initializationOptions": options });
        self.request("initialize", params)
    }

    pub fn new(files: &[(&str, &str)], options: Value) -> Editor {
        let mut editor = Editor::uninitialized(files);
        assert_eq!(editor.initialize(options).result.unwrap()["serverInfo"]["name"], "kindling");
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.folder.path("").canonicalize().unwrap().join(name)).unwrap().into()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn receive(&mut self) -> Option<Response> {
        match self.messages.recv_timeout(PATIENCE).unwrap() {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { params, .. }) => {
                if let (Some(uri), Some(all)) =
                    (params["uri"].as_str(), params["diagnostics"].as_array())
                {
                    self.published.insert(uri.into(), all.clone());
                }
            }
            Message::Request(request) => panic!("{request:?}"),
        }
        None
    }

    pub fn request(&mut self, method: &str, params: Value) -> Response {
        self.requests += 1;
        self.send(Request::new(self.requests.into(), method.into(), params).into());
        let response = std::iter::repeat_with(|| self.receive()).flatten().next().unwrap();
        assert_eq!(response.id, self.requests.into());
        response
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "python", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn hover(&mut self, name: &str, line: usize, character: usize) -> String {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
        let hover = self.request("textDocument/hover", params).result.unwrap_or_default();
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Those of the text as it is now, since a hover is answered only once that is checked.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.hover(name, 0, 0);
        self.published.get(&self.uri(name)).cloned().unwrap_or_default()
    }

    pub fn await_diagnostics(&mut self, name: &str) {
        while self.published.get(&self.uri(name)).is_none_or(Vec::is_empty) {
            self.receive();
        }
    }

    /// Closes the server's stdin, and gives its exit status.
    pub fn leave(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

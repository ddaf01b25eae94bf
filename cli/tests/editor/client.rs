//! A small editor, which talks to the real `ltlc lsp` over its standard input and output.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: TempDir,
    pub server: Child,
    incoming: Receiver<Value>,
    /// Messages that came while another was being waited for.
    unread: VecDeque<Value>,
    next_id: u64,
}

impl Editor {
    /// Starts a server on a folder with these files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with_flags(&[], files)
    }

    pub fn with_flags(flags: &[&str], files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new(env!("CARGO_BIN_EXE_ltlc"))
            .arg("lsp")
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, incoming) = channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output))
                .try_for_each(|message| sender.send(message))
        });
        let mut editor = Self { folder, server, incoming, unread: VecDeque::new(), next_id: 0 };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        editor.request("initialize", json!({ "capabilities": {}, "rootUri": editor.uri("") }));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/{}", self.folder.path().display(), name.replace(' ', "%20"))
    }

    pub fn save(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "ltl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, version: u64, change: Value) {
        let document = json!({ "uri": self.uri(name), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    /// The result of `textDocument/METHOD` at a position, or its error.
    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        [line, character]: [u64; 2],
        mut more: Value,
    ) -> Value {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = json!({ "line": line, "character": character });
        let family = if method.starts_with("ltlc/") { "" } else { "textDocument/" };
        self.request(&format!("{family}{method}"), more)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        let id = self.next_id;
        self.send(json!({ "id": id, "method": method, "params": params }));
        let reply = self.wait_for(|message| message["id"] == id);
        reply.get("error").unwrap_or(&reply["result"]).clone()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// The next diagnostics for a version of a document. Any for earlier versions are dropped.
    pub fn diagnostics(&mut self, name: &str, version: u64) -> Vec<Value> {
        let uri = self.uri(name);
        loop {
            let published = self.wait_for(|message| message["params"]["uri"] == uri);
            if published["params"]["version"] == version {
                return published["params"]["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    pub fn codes(&mut self, name: &str, version: u64) -> Vec<Value> {
        self.diagnostics(name, version)
            .iter()
            .map(|diagnostic| diagnostic["code"].clone())
            .collect()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_ref().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self.unread.iter().position(&is_wanted) {
                Some(position) => return self.unread.remove(position).unwrap(),
                None => self.unread.push_back(self.incoming.recv_timeout(PATIENCE).unwrap()),
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read_message(output: &mut BufReader<impl Read>) -> Option<Value> {
    let headers: Vec<_> =
        output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn range([start_line, start]: [u64; 2], [end_line, end]: [u64; 2]) -> Value {
    json!({
        "start": { "line": start_line, "character": start },
        "end": { "line": end_line, "character": end },
    })
}

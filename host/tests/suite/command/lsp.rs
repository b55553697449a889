//! `kindling lsp`, and what it and `check` say of a program's language.

use serde_json::{Value, json};

use super::editor::Editor;
use super::support::Folder;

const MAIN: &str =
    "from helper import twice\n\ndef main(argv):\n    count = len(argv)\n    return twice(count)\n";
const HELPER: &str = "def twice(number):\n    return number * 2\n";

fn message(diagnostics: &[Value]) -> &str {
    assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
    diagnostics[0]["message"].as_str().unwrap()
}

#[test]
fn a_module_is_checked_through_its_main_file_from_the_buffers() {
    let mut editor = Editor::new(&[("main.py", MAIN), ("helper.py", HELPER)], json!(null));
    editor.open("helper.py", HELPER);
    editor.open("main.py", MAIN);
    assert!(editor.diagnostics("helper.py").is_empty());
    let hover = editor.hover("helper.py", 1, 12);
    assert!(hover.starts_with("```python\nint >= 0\n```"), "{hover}");
    assert!(hover.ends_with(
        "`main.py` is RPython, since the main file defines `main` and never refers to it."
    ));

    editor.change("helper.py", "def twice(number):\n    return number.size\n");
    let diagnostics = editor.diagnostics("helper.py");
    assert!(
        message(&diagnostics).contains("size") && message(&diagnostics).contains("`--python 3`")
    );
    assert_eq!(diagnostics[0]["range"]["start"], json!({ "line": 1, "character": 11 }));
    assert!(editor.diagnostics("main.py").is_empty());

    editor.close("helper.py");
    assert!(editor.diagnostics("helper.py").is_empty());
    assert_eq!(editor.folder.read("helper.py"), HELPER);
    assert!(editor.request("shutdown", json!(null)).error.is_none());
    editor.notify("exit", json!(null));
    assert_eq!(editor.leave(), Some(0));
}

#[test]
fn the_configured_main_file_finds_a_module_that_was_never_saved() {
    let options = json!({ "main": "app/main.py", "path": ["my lib"] });
    let mut editor = Editor::new(&[("app/main.py", MAIN), ("my lib/other.py", "")], options);
    assert!(message(&editor.diagnostics("app/main.py")).contains("helper"));
    editor.open("my lib/helper.py", HELPER);
    assert!(editor.diagnostics("app/main.py").is_empty());
    assert!(editor.hover("my lib/helper.py", 0, 10).contains("int"));
}

#[test]
fn the_configured_main_may_be_a_package() {
    let start = "from .helper import twice\nprint(twice(2))\n";
    let files = [("app/__init__.py", ""), ("app/__main__.py", start), ("app/helper.py", HELPER)];
    let mut editor = Editor::new(&files, json!({ "main": "app", "module": true }));
    editor.open("app/__main__.py", start);
    assert!(editor.diagnostics("app/__main__.py").is_empty());
    assert!(editor.hover("app/__main__.py", 1, 7).contains("def twice(number)"));
}

#[test]
fn import_time_can_neither_hang_nor_write() {
    let mut editor = Editor::new(&[("kept", "text")], json!({ "timeout": 3 }));
    let endless =
        "import os\nprint 'Content-Length: 1'\nos.write(1, 'x')\nos.read(0, 9)\nwhile True: pass\n";
    editor.open("a.py", endless);
    let diagnostics = editor.diagnostics("a.py");
    assert!(message(&diagnostics).starts_with("out of time"), "{diagnostics:?}");
    assert_eq!(diagnostics[0]["range"]["start"]["line"], 4);
    for deed in ["open('new', 'w')", "open('kept', 'a')", "os.remove('kept')", "os.mkdir('new')"] {
        editor.change("a.py", &format!("import os\nprint open('kept').read()\n{deed}\n"));
        assert!(message(&editor.diagnostics("a.py")).contains("Permission denied"), "{deed}");
    }
    assert_eq!(editor.folder.output("ls; cat kept"), "kept\ntext");
}

#[test]
fn a_stale_check_is_dropped() {
    let mut editor = Editor::new(&[], json!({ "timeout": 1000 }));
    editor.open("a.py", "print 'rpython'\nwhile True: pass\n");
    std::thread::sleep(std::time::Duration::from_millis(500));
    editor.change("a.py", "def main(argv):\n    return 0\n");
    assert!(editor.diagnostics("a.py").is_empty());
    assert_eq!(editor.leave(), Some(1));
}

#[test]
fn python3_has_errors_and_hovers_at_utf16_positions() {
    let shapes = "class Circle(object):\n    sides = 0\n\ndef area(\n    r: float,\n) -> float:\n    return r\n";
    let mut editor = Editor::new(&[("shapes.py", shapes)], json!({}));
    editor.open("a.py", "x = 1\r\ny = '😀' + eval('1')\r\n");
    let diagnostics = editor.diagnostics("a.py");
    assert!(message(&diagnostics).contains("`eval`"));
    let range = &diagnostics[0]["range"];
    assert_eq!([&range["start"]["character"], &range["end"]["character"]], [11, 15]);

    let uses =
        "    print('😀', size, c, names, n, LIMIT, area, Circle, os, 2.5, [e for e in names])";
    let start = "import os\nfrom shapes import Circle, area\nLIMIT = 3\ndef f(size=1):\n";
    let body = "    c = Circle(); n = ''\n    n = 1\n    names = {}\n";
    let text = format!("{start}{body}{uses}\n");
    editor.change("a.py", &text);
    for (word, expected) in [
        ("print", "(builtin) print"),
        ("size", "(parameter) size=1"),
        ("c,", "(local) c: Circle"),
        ("names", "(local) names: dict"),
        ("n,", "(local) n"),
        ("LIMIT", "(global) LIMIT: int"),
        ("area", "def area(r: float) -> float"),
        ("Circle", "class Circle(object)"),
        ("os", "(module) os"),
        ("2.5", "float"),
        ("[e", "list"),
        ("e for", "(local) e"),
    ] {
        let hover =
            editor.hover("a.py", 7, uses[..uses.find(word).unwrap()].encode_utf16().count());
        assert!(hover.starts_with(&format!("```python\n{expected}\n```")), "{word}: {hover}");
        assert!(hover.contains("`a.py` is Python 3, since"), "{hover}");
    }
    assert!(editor.hover("shapes.py", 1, 4).contains("(class attribute) sides: int"));
}

#[test]
fn the_coach_offers_its_edits() {
    let read =
        |name| std::fs::read_to_string(crate::common::root().join("examples/tutorial").join(name));
    let (source, guest) =
        (read("step2.py").unwrap(), read("pi.stack").unwrap().replace("1000000", "5000"));
    let options = json!({ "args": ["guest"], "timeout": 100 });
    let mut editor = Editor::new(&[("guest", &guest)], options);
    editor.open("main.py", &source);
    editor.await_diagnostics("main.py");
    let uri = editor.uri("main.py");
    let command = json!({ "command": "kindling.explain", "arguments": [uri, "guest"] });
    let summary = editor.request("workspace/executeCommand", command).result.unwrap();
    assert_eq!(summary, json!({ "findings": editor.diagnostics("main.py").len(), "exitCode": 0 }));

    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } });
    let params =
        json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [] } });
    let actions = editor.request("textDocument/codeAction", params).result.unwrap();
    let mut edits = actions[0]["edit"]["changes"][&uri].as_array().unwrap().clone();
    let offset = |position: &Value| {
        let [line, column] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
    };
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    let mut edited = source.clone();
    for edit in edits.iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        edited.replace_range(range, edit["newText"].as_str().unwrap());
    }
    assert!(edited.contains("elidable\n    def slot_of("), "{edited}");
    editor.change("main.py", &edited);
    assert!(editor.diagnostics("main.py").is_empty());
}

#[test]
fn wrong_messages_are_refused() {
    let mut editor = Editor::uninitialized(&[]);
    assert!(editor.initialize(json!({ "python": 4 })).error.unwrap().message.contains("`4`"));
    assert!(editor.initialize(json!({ "python": 3 })).error.is_none());
    editor.notify("initialized", json!({}));
    editor.notify("textDocument/didOpen", json!({}));
    for (method, params, code) in [
        ("textDocument/rename", json!({}), -32601),
        ("textDocument/hover", json!({}), -32602),
        ("workspace/executeCommand", json!({ "command": "kindling.explain" }), -32602),
    ] {
        assert_eq!(editor.request(method, params).error.unwrap().code, code);
    }
    assert_eq!(editor.hover("none.py", 0, 0), "");
}

#[test]
fn check_says_which_language_and_an_error_names_the_other() {
    let folder = Folder::with(&[("a.py", "print(1)\n"), ("old.py", "print 1\n")]);
    let line = "a.py is Python 3, since nothing in it speaks for RPython\n";
    assert_eq!(folder.output("kindling check a.py"), line);
    let stderr = folder.run("kindling check --python 3 old.py").stderr;
    assert!(stderr.contains("old.py parses only as Python 2; `--python 2`"), "{stderr}");
    for (start, has_note) in [("", true), ("import rpython\n", false)] {
        folder.write("a.py", format!("{start}def main():\n    return [1, 'a'][0]\n"));
        let stderr = folder.run("kindling run a.py").stderr;
        assert_eq!(stderr.contains("`--python 3`"), has_note, "{stderr}");
    }
}

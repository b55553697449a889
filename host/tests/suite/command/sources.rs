//! Source files as people save them give the same result, and the same positions.

use super::support::Folder;

const SOURCE: &str = r#"# café
TEXT = """a
b"""

def main(argv):
    total = len(TEXT) + \
        len(u"é") + ord(u"é")
    if argv:
        print total, "ü"
    return len(argv[5])
"#;

#[test]
fn every_way_of_saving_gives_the_same_run() {
    let utf8 = |text: String| text.into_bytes();
    let tabs = SOURCE.replace("        print", "\tprint");
    let latin1 = SOURCE.replace("# café", "# coding: latin-1").replace("\"ü\"", "\"\\xc3\\xbc\"");
    let folder = Folder::with(&[]);
    for (name, bytes) in [
        ("a folder/é ü.py", utf8(SOURCE.into())),
        ("windows.py", utf8(format!("\u{feff}{}", SOURCE.replace('\n', "\r\n")))),
        ("classic mac.py", utf8(SOURCE.replace('\n', "\r"))),
        ("tabs and feeds.py", utf8(tabs.replace("\n\ndef", "\n\x0c\n\x0cdef").trim_end().into())),
        ("coding.py", utf8(SOURCE.replace("# café", "# -*- coding: utf-8 -*-"))),
        ("latin.py", latin1.chars().map(|c| c as u8).collect()),
    ] {
        folder.write(name, bytes);
        let ended = folder.run(&format!("kindling run --no-cache '{name}'"));
        assert_eq!(ended.stdout, "237 ü\n", "{name}: {ended:?}");
        let frame = format!("  {name}:10:16, in main\n    return len(argv[5])\n");
        assert!(ended.stderr.contains(&frame), "{ended:?}");
    }
}

#[test]
fn an_error_is_drawn_on_its_line() {
    let folder = Folder::with(&[]);
    for (source, place) in
        [("\u{feff}x = $\n", "1:5"), ("a = 1\r\nx = $\r\n", "2:5"), ("a = 1\rx = $\rb = 2", "2:5")]
    {
        folder.write("a.py", source);
        let stderr = folder.run("kindling check a.py").stderr;
        assert!(stderr.contains(&format!("a.py:{place}\n")), "{stderr}");
        assert!(stderr.contains(" | x = $\n  |     ^\n"), "{stderr}");
    }
}

#[test]
fn utf16_is_refused_by_name() {
    let folder = Folder::with(&[("main.py", "import saved\n")]);
    for (mark, order) in [("\u{feff}", u16::to_le_bytes as fn(_) -> _), ("", u16::to_be_bytes)] {
        let text = format!("{mark}{SOURCE}");
        folder.write("saved.py", text.encode_utf16().flat_map(order).collect::<Vec<_>>());
        for target in ["saved.py", "main.py"] {
            let ended = folder.run(&format!("kindling run {target}"));
            assert_eq!(ended.status, Some(65));
            assert!(ended.stderr.contains("is in UTF-16\n --> saved.py:1:1"), "{ended:?}");
        }
    }
}

//! Colour and progress, on a terminal that util-linux's `script` lends.

#![cfg(target_os = "linux")]

use super::support::Folder;

const ESCAPE: char = '\x1b';
const ERASE_LINE: &str = "\r\x1b[K";

fn on_terminal(folder: &Folder, line: &str) -> String {
    folder.run(&format!("script -qc '{line}' /dev/null")).stdout
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let folder = Folder::with(&[("wrong.py", "def main(:\n")]);
    for line in ["kindling run wrong.py", "kindling check wrong.py", "kindling run none.py"] {
        let has_colour = |text: String| {
            assert!(text.contains("error"), "{text}");
            text.replace(ERASE_LINE, "").contains(ESCAPE)
        };
        assert!(has_colour(on_terminal(&folder, line)));
        assert!(!has_colour(on_terminal(&folder, &format!("NO_COLOR=1 {line}"))));
        assert!(!has_colour(folder.run(line).stderr));
        assert!(has_colour(folder.run(&format!("CLICOLOR_FORCE=1 {line}")).stderr));
    }
}

#[test]
fn a_slow_translation_shows_progress_and_erases_it() {
    let source = "import time\ntime.sleep(2)\nprint 'imported'\ndef main():\n    print 'running'\n";
    let folder = Folder::with(&[("slow.py", source)]);
    let shown = on_terminal(&folder, "NO_COLOR=1 kindling run --no-cache slow.py");
    assert!(shown.contains("Translating for ") && shown.contains(" s: importing"), "{shown:?}");
    let left: Vec<_> = shown.lines().filter_map(|line| line.rsplit(ERASE_LINE).next()).collect();
    assert_eq!(left, ["imported", "running"]);
    assert_eq!(folder.run("kindling run slow.py").stderr, "imported\n");
}

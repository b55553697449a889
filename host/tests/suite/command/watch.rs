//! `run --watch`.

use super::support::{Folder, Running};

const MAIN: &str = "
import os
from greeting import GREETING

def main(argv):
    name = os.read(os.open(argv[1], os.O_RDONLY, 0), 100)
    os.path.exists('log')
    os.write(os.open('log', os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0644), name)
    print GREETING, name
    while name == 'spinner':
        pass
    return 3
";

#[track_caller]
fn expect(running: &Running, lines: &[&str]) {
    for line in lines {
        assert_eq!(running.next_line().as_deref(), Some(*line));
    }
}

#[test]
fn a_change_to_anything_that_was_read_restarts_the_program() {
    const WAITING: &str = "Watching for changes; the exit status was 3";
    let folder = Folder::with(&[("main.py", MAIN), ("guest", "Ada")]);
    let running = folder.start("kindling run --watch main.py guest");
    while running.next_line().unwrap() != "Watching for changes; the exit status was 65" {}

    folder.write("greeting.py", "GREETING = 'hello'");
    expect(&running, &["Restarting: `greeting.py` has changed", "hello Ada", WAITING]);
    folder.write("guest", "spinner");
    expect(&running, &["Restarting: `guest` has changed", "hello spinner"]);
    // That run had its program from the cache, and has not ended.
    folder.write("greeting.py", "GREETING = 'goodbye'");
    expect(&running, &["Restarting: `greeting.py` has changed", "goodbye spinner"]);

    running.signal("TERM");
    assert_eq!(running.next_line(), None);
    assert_eq!(folder.read("log"), "Adaspinnerspinner");
}

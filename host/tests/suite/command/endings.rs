//! However a run is ended from outside, its output and its stats are written.

use std::os::unix::process::ExitStatusExt;

use super::support::Folder;

const PROGRAM: &str = "
import os
from rpython.rlib import jit

driver = jit.JitDriver(greens=[], reds='auto')

def count(limit):
    number, kept = 0, []
    while number != limit:
        driver.jit_merge_point()
        number += 1
        if limit > 0:
            kept.append(str(number))

def main(argv):
    count(300000)
    print 'ready'
    if argv[1] == 'spin':
        count(-1)
    elif argv[1] == 'read':
        os.read(0, 1)
    while True:
        print 'chatter'
";

fn assert_counted(folder: &Folder) {
    let stats = folder.stats();
    for count in [&stats["jit"]["loops"], &stats["gc"]["minor"], &stats["run_ms"]] {
        assert!(count.as_f64().unwrap() > 0.0, "{stats}");
    }
}

#[test]
fn a_signal_ends_a_run_with_its_stats() {
    let folder = Folder::with(&[("a.py", PROGRAM)]);
    for (how, name, number) in [("spin", "HUP", 1), ("read", "TERM", 15)] {
        let mut running = folder.start(&format!("kindling run --stats stats.json a.py {how}"));
        assert_eq!(running.next_line().unwrap(), "ready");
        running.signal(name);
        assert_eq!(running.next_line(), None);
        assert_eq!(running.child.wait().unwrap().signal(), Some(number));
        assert_counted(&folder);
    }
}

#[test]
fn a_signal_ends_import_time_quietly() {
    let folder = Folder::with(&[("a.py", "print 'importing'\nwhile True: pass\n")]);
    for command in ["check", "run --stats stats.json"] {
        let mut running = folder.start(&format!("kindling {command} a.py"));
        assert_eq!(running.next_line().unwrap(), "importing");
        running.signal("TERM");
        assert_eq!(running.next_line(), None);
        assert_eq!(running.child.wait().unwrap().signal(), Some(15));
    }
    assert_eq!(folder.stats()["run_ms"], 0.0);
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let folder = Folder::with(&[("a.py", PROGRAM)]);
    let ended = folder.run("(kindling run --stats stats.json a.py chatter; echo $? >&2) | head -1");
    assert_eq!((&*ended.stdout, &*ended.stderr), ("ready\n", "141\n"));
    assert_counted(&folder);
}

#[test]
fn the_timeout_ends_a_read_that_blocks() {
    let folder = Folder::with(&[("a.py", "import os\nos.read(0, 1)\n")]);
    let mut running = folder.start("kindling run --python 2 --timeout 0.5 --stats stats.json a.py");
    assert!(running.next_line().unwrap().contains("time"));
    assert_eq!(running.child.wait().unwrap().code(), Some(70));
    assert!(folder.stats()["translate_ms"].as_f64().unwrap() >= 500.0);
}

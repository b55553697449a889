//! A run does the same with the cache as without it.

use std::fs;

use super::support::Folder;

/// Makes any translation slow enough to be kept.
const SLOW: &str = "import os, time\ntime.sleep(0.06)\n";
const RUN: &str = "kindling run --stats stats.json";

fn program(import_time: &str) -> String {
    format!("{SLOW}{import_time}\ndef main(argv):\n    print SEEN\n    return 0\n")
}

fn was_cached(folder: &Folder) -> bool {
    folder.stats()["stages"][0]["name"] == "read"
}

fn entries(folder: &Folder) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder.path(".cache/kindling")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_cached_run_says_the_same_and_damage_is_mended() {
    let source = "print 'importing'\nexec 'def fail(argv):\\n  return len(argv[5])'\n\
                  def main(argv):\n    print 'running'\n    return fail(argv)\n";
    let folder = Folder::with(&[("a.py", &format!("{SLOW}{source}"))]);
    let line = format!("{RUN} a.py");
    let fresh = folder.run(&format!("KINDLING_NO_CACHE=1 {line}"));
    assert!(fresh.stderr.starts_with("importing\n") && fresh.stderr.contains("len(argv[5])"));
    assert_eq!(entries(&folder).len(), 0);

    let assert_run = |line: &str, cached: bool| {
        assert_eq!(folder.run(line), fresh);
        assert_eq!(was_cached(&folder), cached, "{line}");
    };
    folder.run("for _ in 1 2 3; do kindling run a.py & done; wait; kindling run a.py");
    assert_eq!(entries(&folder).len(), 3);
    let inodes = folder.output("ls -i .cache/kindling");
    assert_run(&format!("UNREAD=1 {line}"), true);
    // None of the program, its executable and its code was made again.
    assert_eq!(folder.output("ls -i .cache/kindling"), inodes);
    assert_run(&format!("{RUN} --no-cache a.py"), false);

    for path in entries(&folder) {
        let bytes = fs::read(&path).unwrap();
        fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
    }
    assert_run(&line, false);
    assert_run(&line, true);
    // No folder can be made there.
    assert_run(&format!("KINDLING_CACHE_DIR=a.py/cache {line}"), false);
}

#[test]
fn a_change_to_anything_that_import_time_saw_is_a_miss() {
    let source = program(
        "from word import WORD\nwith open('data') as file: DATA = file.read()\n\
         SEEN = ' '.join([WORD, DATA, os.environ.get('NAME', '-')] + \
         os.listdir('listed') + [str(os.path.exists('flag'))])",
    );
    let folder = Folder::with(&[
        ("a.py", &source),
        ("lib/word.py", "WORD = 'lib'"),
        ("other/word.py", "WORD = 'other'"),
        ("data", "1"),
        ("listed/x", ""),
    ]);
    for (before, options, printed, cached) in [
        ("", "--path lib", "lib 1 - x False", false),
        ("touch a.py unrelated;", "--path lib --jit off", "lib 1 - x False", true),
        ("", "--path other", "other 1 - x False", false),
        ("echo 'WORD = \"LIB\"' > lib/word.py;", "--path lib", "LIB 1 - x False", false),
        ("echo 'WORD = \"near\"' > word.py;", "--path lib", "near 1 - x False", false),
        ("printf 2 > data;", "--path lib", "near 2 - x False", false),
        ("touch listed/y;", "--path lib", "near 2 - x y False", false),
        ("touch flag;", "--path lib", "near 2 - x y True", false),
        ("NAME=n", "--path lib", "near 2 n x y True", false),
    ] {
        assert_eq!(folder.output(&format!("{before} {RUN} {options} a.py")).trim_end(), printed);
        assert_eq!(was_cached(&folder), cached, "{before} {options}");
    }
}

#[test]
fn import_time_that_has_an_effect_is_repeated() {
    for effect in [
        "SEEN = os.write(os.open('out', os.O_WRONLY | os.O_CREAT, 0644), 'x')",
        "SEEN = os.open('a.py', os.O_RDONLY, 0)",
        "SEEN = os.read(0, 1)",
        "SEEN = os.dup(1)",
    ] {
        let folder = Folder::with(&[("a.py", &program(effect))]);
        folder.output("kindling run a.py");
        assert_eq!(entries(&folder).len(), 1, "only the code is kept of: {effect}");
    }
}

#[test]
fn import_time_that_sees_a_clock_or_a_time_stamp_sees_it_anew() {
    for seen in ["time.time()", "time.clock()", "os.getpid()", "os.stat('assets').st_mtime"] {
        let source = program(&format!("SEEN = repr({seen})"));
        let folder = Folder::with(&[("a.py", &source), ("assets/x", "")]);
        let first = folder.output(&format!("{RUN} a.py"));
        assert_ne!(folder.output(&format!("touch -t 200101010000 assets; {RUN} a.py")), first);
    }
}

#[test]
fn asking_whether_a_folder_exists_does_not_depend_on_its_time() {
    let source = program("SEEN = str(os.path.isdir('assets'))");
    let folder = Folder::with(&[("a.py", &source), ("assets/x", "")]);
    assert_eq!(folder.output(&format!("{RUN} a.py; touch assets/y; {RUN} a.py")), "True\nTrue\n");
    assert!(was_cached(&folder));
}

#[test]
fn what_others_can_write_is_not_trusted() {
    let folder = Folder::with(&[("a.py", &program("SEEN = 1"))]);
    for (before, cached) in [
        ("true", false),
        ("chmod 755 .cache/kindling", true),
        ("chmod 775 .cache/kindling", false),
        ("chmod 700 .cache/kindling; chmod 666 .cache/kindling/*", false),
        ("true", true),
        ("rm .cache/kindling/*; chmod 1777 .cache/kindling", false),
    ] {
        assert_eq!(folder.output(&format!("{before}; {RUN} a.py")), "1\n");
        assert_eq!(was_cached(&folder), cached, "{before}");
    }
    assert_eq!(entries(&folder).len(), 0);
}

#[test]
fn each_gc_policy_has_its_own_entry() {
    let folder = Folder::with(&[("a.py", &program("SEEN = 1"))]);
    for cached in [false, true] {
        for (option, is_counted) in [("", false), ("--gc refcount", true)] {
            assert_eq!(folder.output(&format!("{RUN} {option} a.py")), "1\n");
            assert_eq!(was_cached(&folder), cached, "{option}");
            assert_eq!(folder.stats()["gc"]["live_objects"] == 0, is_counted, "{option}");
        }
    }
}

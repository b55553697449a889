//! What a program with an expected output can't show of the library: files, exits and refusals.

use std::process::Command;

/// Runs statements as the body of `main` in an empty folder: the status, stdout and stderr.
fn run(body: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let imports = "import os\nfrom rpython.rlib import debug, jit, rstring\n";
    let body: String = body.lines().map(|line| format!("    {}\n", line.trim())).collect();
    std::fs::write(folder.path().join("main.py"), format!("{imports}def main(argv):\n{body}"))
        .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_kindling"));
    let output = command.current_dir(&folder).args(["run", "main.py"]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn files_are_written_read_and_removed() {
    let (status, stdout, stderr) = run("
        os.makedirs('a/b')
        fd = os.open('new', os.O_RDWR | os.O_CREAT | os.O_EXCL, 0644)
        print os.write(fd, 'kindling'), os.lseek(fd, -4, os.SEEK_END), os.read(fd, 99)
        print os.fstat(fd).st_size, os.isatty(fd)
        os.close(fd)
        os.rename('new', 'a/b/old')
        print os.listdir('a/b'), os.path.isdir('a'), os.path.isfile('a'), os.path.getsize('a/b/old')
        os.unlink('a/b/old')
        os.rmdir('a/b')
        print os.listdir('a'), os.path.exists('new')");
    assert_eq!((status, &*stdout), (0, "8 4 ling\n8 0\n[old] 1 0 8\n[] 0\n"), "{stderr}");
}

#[test]
fn an_unfinished_line_is_written_however_the_run_ends() {
    for (ending, expected) in [("return 0", 0), ("os._exit(3)", 3), ("debug.fatalerror('no')", 70)]
    {
        let (status, stdout, _) = run(&format!("print 'so far',\n{ending}"));
        assert_eq!((status, &*stdout), (expected, "so far\n"));
    }
}

#[test]
fn a_fatal_check_inside_the_library_shows_the_users_line() {
    for statement in ["print ','.join(['a', missing])", "print argv[0].replace(missing, 'x')"] {
        let (status, _, stderr) = run(&format!("missing = 'a' if argv[1:] else None\n{statement}"));
        assert_eq!(status, 70, "{statement}");
        assert!(stderr.contains("main.py:5:") && !stderr.contains("kindling/"), "{stderr}");
    }
}

#[test]
fn misuse_is_refused_at_the_users_line() {
    let cases = [
        ("''.join([u'ab' * len(argv)])", "this needs a str, not a unicode string"),
        ("rstring.UnicodeBuilder().append(argv[0])", "this needs a unicode string, not a str"),
        ("argv[0].find(argv)", "this needs a str, not a list"),
        ("os.write(1, len(argv))", "this needs a str, not an int"),
        ("argv[0].decode('utf-16')", "unknown encoding 'utf-16'"),
        ("jit.promote(argv, all=True)", "does not take `all=`"),
    ];
    for (statement, message) in cases {
        let (status, _, stderr) = run(statement);
        assert_eq!(status, 65, "{statement}");
        assert!(stderr.contains(message) && stderr.contains("main.py:4:"), "{stderr}");
    }
}

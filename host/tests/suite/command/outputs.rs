//! A write that fails leaves the user's files as they were. `web/tests/system.test.js` has the outputs
//! that both commands have.

use super::support::Folder;

#[test]
fn an_edit_is_made_whole_or_not_at_all() {
    let source = include_str!("../../../../tests/coach/troubles.py");
    let folder = Folder::with(&[("a.py", source)]);
    let explain = "kindling explain --no-cache --apply --jit threshold=30,trace_eagerness=10,background=0 a.py";
    let ended = folder.run(&format!("chmod 750 a.py; ulimit -f 1; {explain}"));
    assert!(ended.status == Some(2) && ended.stderr.contains("can't edit `a.py`"), "{ended:?}");
    assert_eq!((folder.read("a.py"), folder.output("ls -A")), (source.into(), "a.py\n".into()));

    folder.output(explain);
    assert_ne!(folder.read("a.py"), source);
    assert!(folder.output("ls -l a.py").starts_with("-rwxr-x---"));
}

#[test]
fn a_new_project_is_written_whole_or_not_at_all() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("ulimit -f 2; kindling new tiny").status, Some(2));
    assert_eq!(folder.output("ls -A tiny"), "");
}

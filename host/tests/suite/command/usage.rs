//! Help, completions, `new`, and `check --format json`.

use serde_json::{Value, json};

use super::support::Folder;

const COMMANDS: [&str; 9] =
    ["run", "build", "explain", "check", "lsp", "new", "dump", "interpret", "completions"];

#[test]
fn each_command_has_help_with_an_example() {
    let folder = Folder::with(&[]);
    let overview = folder.output("kindling --help");
    for command in COMMANDS {
        assert!(overview.contains(&format!("\n  {command} ")), "{overview}");
        let help = folder.output(&format!("kindling {command} --help"));
        let (_, examples) = help.split_once("Example").expect(command);
        assert!(examples.contains(&format!("kindling {command} ")), "{help}");
    }
}

#[test]
fn completions_complete() {
    let folder = Folder::with(&[(
        "try.bash",
        "source <(kindling completions bash)\nCOMP_WORDS=(kindling run --wa) COMP_CWORD=2\n\
         _kindling kindling --wa run\necho ${COMPREPLY[@]}",
    )]);
    assert_eq!(folder.output("bash try.bash"), "--watch\n");
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(folder.output(&format!("kindling completions {shell}")).contains("gc-stress"));
    }
    assert_eq!(folder.run("kindling completions dos").status, Some(2));
}

#[test]
fn a_new_interpreter_has_a_tight_loop_and_is_not_overwritten() {
    let folder = Folder::with(&[("wrong.tiny", "x = 1\nprint x +")]);
    folder.output("kindling new 'my lang/é'");
    let text = folder.output("cd my*/é && kindling explain --traces 1 target.py primes.tiny");
    assert!(text.starts_with("17984\n") && text.contains("int_mod"), "{text}");
    assert!(text.ends_with("The coach finds nothing to improve.\n"), "{text}");
    let wrong = folder.run("kindling run my*/é/target.py wrong.tiny");
    assert!(wrong.stderr.starts_with("wrong.tiny: line 2: expected a number"), "{wrong:?}");

    folder.write("mine/target.py", "mine");
    let again = folder.run("kindling new mine");
    assert_eq!((again.status, &*folder.read("mine/target.py")), (Some(2), "mine"));
    assert_eq!(folder.output("ls mine"), "target.py\n");
}

#[test]
fn check_gives_json_on_stdout_alone() {
    let folder = Folder::with(&[("a.py", "print 'importing'\ndef main():\n    return missing\n")]);
    let ended = folder.run("CLICOLOR_FORCE=1 kindling check --format json a.py");
    assert_eq!((ended.status, &*ended.stderr), (Some(65), "importing\n"));
    let reports: Vec<Value> = serde_json::from_str(&ended.stdout).unwrap();
    let [report] = &reports[..] else { panic!("{reports:?}") };
    let place = json!(["severity", "file", "line", "column"].map(|key| &report[key]));
    assert_eq!(place, json!(["error", "a.py", 3, 12]));
    assert!(report["rendered"].as_str().unwrap().starts_with("error: "), "{report}");
}

#[test]
fn interpret_runs_each_stage() {
    let folder =
        Folder::with(&[("a.py", "def main(argv):\n    print argv[1] * 2\n    return 0\n")]);
    let ended = folder.run("kindling interpret a.py ab");
    assert!(ended.status == Some(0) && ended.stdout.matches("abab").count() > 1, "{ended:?}");
}

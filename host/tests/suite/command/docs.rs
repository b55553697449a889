//! The code blocks of the manual do what it says.

use super::support::Folder;

/// In a pattern, `...` stands for any text within a line, or alone for any number of lines.
fn matches(pattern: &[&str], lines: &[&str]) -> bool {
    match (pattern, lines) {
        ([], _) => lines.is_empty(),
        (["...", rest @ ..], _) => (0..=lines.len()).any(|skip| matches(rest, &lines[skip..])),
        ([first, rest @ ..], [line, lines @ ..]) => fits(first, line) && matches(rest, lines),
        (_, []) => false,
    }
}

fn fits(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("...") else { return pattern == line };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skip| rest.get(skip..)).any(|rest| fits(tail, rest))
    })
}

fn patch(mut text: String, diff: &str) -> String {
    for hunk in diff.split("@@\n") {
        let [old, new] = ['+', '-'].map(|other| -> String {
            hunk.split_inclusive('\n')
                .filter(|it| !it.starts_with(other))
                .map(|it| &it[1..])
                .collect()
        });
        assert_eq!(text.matches(&old).count(), 1, "{hunk}");
        text = text.replace(&old, &new);
    }
    text
}

fn follow(page: &str) {
    let (folder, mut commands) = (Folder::with(&[]), 0);
    for block in page.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        match info.split_once(' ') {
            Some(("diff", file)) => {
                folder.write(file, patch(folder.read(file), &format!("{body}\n")))
            }
            Some((_, file)) => folder.write(file, format!("{body}\n")),
            None => {
                assert_eq!(info, "console", "nothing runs this block:\n{body}");
                for step in format!("\n{body}").split("\n$ ").skip(1) {
                    let lines: Vec<_> = step.lines().collect();
                    let printed = folder.run(&format!("exec 2>&1; {}", lines[0])).stdout;
                    let is_right = matches(&lines[1..], &printed.lines().collect::<Vec<_>>());
                    assert!(is_right, "$ {step}\n\nprinted:\n{printed}");
                    commands += 1;
                }
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn guide() {
    follow(include_str!("../../../../docs/guide.md"));
}

#[test]
fn rpython() {
    follow(include_str!("../../../../docs/rpython.md"));
}

#[test]
fn porting() {
    follow(include_str!("../../../../docs/porting.md"));
}

#[test]
fn cli() {
    follow(include_str!("../../../../docs/cli.md"));
}

#[test]
fn shaders() {
    follow(include_str!("../../../../docs/shaders.md"));
}

#[test]
fn limits() {
    follow(include_str!("../../../../docs/limits.md"));
}

#[test]
fn refcount() {
    follow(include_str!("../../../../docs/refcount.md"));
}

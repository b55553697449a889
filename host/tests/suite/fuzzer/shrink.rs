//! Makes a failing case smaller, by taking out lines with all that is indented under them.

use super::case::Case;

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Tries runs of lines that are `removable`, from long ones to single ones.
fn remove_lines(
    text: &str,
    removable: impl Fn(&str) -> bool,
    fails: impl Fn(&str) -> bool,
) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let join = |lines: &[&str]| lines.iter().flat_map(|line| [line, "\n"]).collect::<String>();
    let count = |lines: &[&str]| lines.iter().filter(|line| removable(line)).count();
    let mut run = count(&lines).div_ceil(2);
    while run > 0 {
        let mut first = 0;
        while first < count(&lines) {
            let (mut number, mut cut) = (0, None);
            let mut fewer = lines.clone();
            fewer.retain(|line| {
                cut = cut.filter(|&cut| indent(line) > cut);
                if removable(line) {
                    if (first..first + run).contains(&number) {
                        cut = cut.or(Some(indent(line)));
                    }
                    number += 1;
                }
                cut.is_none()
            });
            if fails(&join(&fewer)) {
                lines = fewer;
            } else {
                first += run;
            }
        }
        run /= 2;
    }
    join(&lines)
}

/// A generated statement, rather than a line that its function needs.
fn is_statement(line: &str) -> bool {
    let needed =
        ["i, j, x", "guest =", "for j ", "while ", "loop_", "return ", "except", "finally"];
    indent(line) > 0 && !needed.iter().any(|start| line.trim_start().starts_with(start))
}

/// Puts `pass` into each block that has become empty.
fn fill_blocks(text: &str) -> String {
    let lines: Vec<&str> = text.lines().chain([""]).collect();
    let fill = |pair: &[&str]| match pair[0].ends_with(':') && indent(pair[1]) <= indent(pair[0]) {
        true => format!("{} pass\n", pair[0]),
        false => format!("{}\n", pair[0]),
    };
    lines.windows(2).map(fill).collect()
}

/// Gives up whole statements only, so `try` never loses its handler.
pub fn shrink(mut case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    let calm = Case { gc_stress: None, ..case.clone() };
    if fails(&calm) {
        case = calm;
    }
    let guest_lines: [fn(&str) -> bool; 2] = [|line| indent(line) == 0, |line| indent(line) > 4];
    for removable in guest_lines {
        let with = |guests: &str| Case { guests: guests.to_owned(), ..case.clone() };
        case = with(&remove_lines(&case.guests, removable, |text| fails(&with(text))));
    }
    let with = |text: &str| Case { functions: fill_blocks(&drop_orphans(text)), ..case.clone() };
    with(&remove_lines(&case.functions, is_statement, |text| fails(&with(text))))
}

/// Takes out each `else`, `except` or `finally` whose first part is gone.
fn drop_orphans(text: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    let mut cut = None;
    for line in text.lines() {
        cut = cut.filter(|&cut| indent(line) > cut);
        let opener = match line.trim_start() {
            "else:" => "if ",
            rest if rest == "finally:" || rest.starts_with("except") => "try:",
            _ => "",
        };
        let before = kept.iter().rfind(|before| indent(before) <= indent(line));
        let follows = |it: &&str| indent(it) == indent(line) && it.trim_start().starts_with(opener);
        if cut.is_none() && !opener.is_empty() && !before.is_some_and(follows) {
            cut = Some(indent(line));
        }
        if cut.is_none() {
            kept.push(line);
        }
    }
    kept.join("\n")
}

//! Slips of the kind that people make, most of which leave a program that still parses.

use std::ops::Range;

use fastrand::Rng;

const VALUES: &str = "0 1 -1 2 255 65536 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551616 0.5 1e308 None True False '' 'a' 'ab' u'x' u'' '%s' '%d%' [] [0] [None] \
    () (1,) (1,'a') {} {1:2} object int str len range Exception type self main";
const WRAPPERS: &str = "[@] (@,) (@,@) {@:@} -@ ~@ (not@) @[0] @[-1] @[1:] @[:@] @() @(@) @.x \
    @.__class__ @.__init__ @.pop() @.append(@) len(@) str(@) int(@) float(@) bool(@) chr(@) ord(@) \
    list(@) range(@) iter(@) next(@) type(@) hash(@) abs(@) min(@,@) reversed(@) enumerate(@) \
    zip(@,@) unicode(@) isinstance(@,@) getattr(@,'x') (@*@) (@+@) (@%@) (@==@) (@<<@) (lambda:@) \
    (@)if(@)else(None) (@)or(None) [x+(@)for(x)in(@)] ('%s'%(@,)) f'{@}' *@";
const OPERATORS: &str = "+ - * / // % ** << >> & | ^ < <= == != > = += -= *= , . and or in is";
const STATEMENTS: [&str; 22] = [
    "pass",
    "return",
    "return @",
    "break",
    "continue",
    "raise",
    "raise @",
    "yield @",
    "del @",
    "del @[0]",
    "global @",
    "print @",
    "assert @",
    "@ = None",
    "@ = @",
    "@, @ = @",
    "@.x = @",
    "@[@] = @",
    "@ += @",
    "while @: pass",
    "for @ in @: break",
    "with @ as @: pass",
];
const BLOCKS: [(&str, &str); 7] = [
    ("if 0:", ""),
    ("if @:", ""),
    ("while 1:", ""),
    ("for _ in (0, 1):", ""),
    ("try:", "finally: pass"),
    ("try:", "except Exception as @: pass"),
    ("def inner():", ""),
];

/// `donor` is another program, which may give a line.
pub fn mutate(rng: &mut Rng, source: &str, donor: &str) -> Vec<u8> {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    for _ in 0..[1, 1, 1, 2, 3][rng.usize(..5)] {
        change_line(rng, &mut lines, donor);
    }
    let mut bytes = (lines.join("\n") + "\n").into_bytes();
    let at = rng.usize(..bytes.len());
    match rng.u32(..60) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        2 => _ = bytes.remove(at),
        _ => {}
    }
    bytes
}

fn change_line(rng: &mut Rng, lines: &mut [String], donor: &str) {
    let is_code = |line: &str| line.contains(['=', '(', '[', ':']);
    let code: Vec<usize> = (0..lines.len()).filter(|&at| is_code(&lines[at])).collect();
    let Some(at) = rng.choice(code) else { return };
    let nearby = lines[at.saturating_sub(6)..lines.len().min(at + 3)].join("\n");
    let names: Vec<&str> = words(&nearby).map(|word| &nearby[word]).collect();
    let name = |rng: &mut Rng| rng.choice(&names).map_or("x", |name| name);
    let fill = |rng: &mut Rng, template: &str| -> String {
        template.chars().map(|c| if c == '@' { name(rng).into() } else { c.to_string() }).collect()
    };

    let mut line = lines[at].clone();
    let indent = line[..line.len() - line.trim_start().len()].to_owned();
    let word = rng.choice(words(&line).collect::<Vec<_>>()).unwrap_or(0..0);
    let is_simple = !line.ends_with([':', ',']);
    match rng.u32(..11) {
        0 | 1 => line.replace_range(word, name(rng)),
        2 | 3 => line.replace_range(word, pick(rng, VALUES)),
        4 => {
            let operators = OPERATORS.split(' ').map(|operator| format!(" {operator} "));
            let found = rng.choice(operators.filter(|it| line.contains(it)).collect::<Vec<_>>());
            let new = format!(" {} ", pick(rng, OPERATORS));
            line = found.map_or(line.clone(), |old| line.replacen(&old, &new, 1));
        }
        5 if is_simple => line = format!("{indent}pass"),
        6 => {
            let template = STATEMENTS[rng.usize(..STATEMENTS.len())];
            line = format!("{indent}{}\n{line}", fill(rng, template));
        }
        7 => {
            let from = if rng.u32(..4) == 0 { donor } else { &nearby };
            let simple = from.lines().filter(|it| is_code(it) && !it.ends_with([':', ',']));
            let copied = rng.choice(simple.collect::<Vec<_>>()).unwrap_or("pass");
            line = format!("{indent}{}\n{line}", copied.trim());
        }
        8 if is_simple => {
            let (head, tail) = BLOCKS[rng.usize(..BLOCKS.len())];
            line = format!("{indent}{}\n {line}\n{indent}{}", fill(rng, head), fill(rng, tail));
        }
        _ => {
            let wrapped = pick(rng, WRAPPERS).replace("not@", "not @");
            line.replace_range(word.clone(), &wrapped.replace('@', &lines[at][word]));
        }
    }
    lines[at] = line;
}

fn pick(rng: &mut Rng, choices: &'static str) -> &'static str {
    rng.choice(choices.split_whitespace().collect::<Vec<_>>()).expect("there are choices")
}

/// Names and numbers, but no keywords.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    const KEYWORDS: &str = "and as assert class def elif else except for from if import in is \
        lambda not or print raise return try while with yield";
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = words.filter(|word| !word.is_empty() && !KEYWORDS.split(' ').any(|it| it == *word));
    words.map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

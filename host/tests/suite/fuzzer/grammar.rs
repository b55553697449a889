//! Expands the rules of `grammar.txt` at random.

use std::collections::BTreeMap;

use fastrand::Rng;

/// A grammar prefers the choices that mention any of the words of one theme.
const THEMES: [&[&str]; 9] = [
    &["str", "Str", "char"],
    &["Cell(", "Pair(", "<cell_place> =", "<box_place> =", ".maybe", ".next", "Str("],
    &["words", "word(", "frame_helper", "parent", "leaked", "touch"],
    &["ints", "fixed", "boxes"],
    &["near", "ovfcheck", "checked", "arithmetic"],
    &["settings", "tag", "promote", "rare_statement"],
    &["Thrown", "Odd", "try", "throw", "rare_statement"],
    &["table", "names", "by_serial"],
    &[],
];

pub struct Grammar {
    pub rng: Rng,
    rules: BTreeMap<&'static str, Vec<String>>,
}

/// The text before the first `<name>`, the name, and the text after it.
fn split_at_rule(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('<').find_map(|(at, _)| {
        let (name, after) = text[at + 1..].split_once('>')?;
        let is_name = name.chars().all(|c| c.is_ascii_lowercase() || "_!".contains(c));
        is_name.then_some((&text[..at], name, after))
    })
}

impl Grammar {
    /// Each grammar leaves out some choices and favours others, since a fault often needs much of
    /// one thing and none of another.
    pub fn new(mut rng: Rng) -> Grammar {
        let mut rules = BTreeMap::<_, Vec<String>>::new();
        let mut name = "";
        let left_out = rng.f32() * 0.95;
        let theme = THEMES[rng.usize(..THEMES.len())];
        for line in include_str!("grammar.txt").lines().filter(|line| !line.starts_with('#')) {
            let Some(choice) = line.strip_prefix("    ") else {
                name = line;
                continue;
            };
            let choices = rules.entry(name).or_default();
            let is_needed = choices.is_empty() || name.ends_with('!');
            let copies = match rng.f32() {
                luck if luck > 0.2 && theme.iter().any(|word| choice.contains(word)) => 8,
                luck if luck < left_out && !is_needed => 0,
                luck if luck > 0.9 => 4,
                _ => 1,
            };
            choices.extend(std::iter::repeat_n(choice.to_owned(), copies));
        }
        Grammar { rng, rules }
    }

    pub fn add(&mut self, name: &'static str, choice: &str) {
        self.rules.entry(name).or_default().push(choice.to_owned());
    }

    /// Where `<block>` stands, its lines get the indentation of that line.
    pub fn expand(&mut self, text: &str, depth: u32) -> String {
        std::iter::repeat_with(|| self.try_expand(text, depth)).flatten().next().unwrap()
    }

    fn try_expand(&mut self, text: &str, depth: u32) -> Option<String> {
        let text = text.replace('$', "\n");
        let (mut done, mut rest) = (String::new(), text.as_str());
        while let Some((before, name, after)) = split_at_rule(rest) {
            done += before;
            let line = done.rsplit('\n').next().unwrap();
            let indent = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            done += &self.choose(name, depth)?.replace('\n', &indent);
            rest = after;
        }
        Some(done + rest)
    }

    /// Nothing, if all that was tried needs a rule that has no choices here.
    fn choose(&mut self, name: &str, depth: u32) -> Option<String> {
        if name == "block" {
            let lines = (0..self.rng.u32(1..4)).map(|_| self.expand("<statement>", depth));
            return Some(lines.collect::<Vec<_>>().join("\n"));
        }
        let last = self.rules.get_key_value(format!("{name}!").as_str()).filter(|_| depth == 0);
        let name = *last.or(self.rules.get_key_value(name))?.0;
        (0..4).find_map(|_| {
            let choice = self.rng.choice(&self.rules[name])?.clone();
            let is_alias = matches!(split_at_rule(&choice), Some(("", _, "")));
            self.try_expand(&choice, depth.saturating_sub(!is_alias as u32))
        })
    }
}

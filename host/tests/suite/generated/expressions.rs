//! Well-typed expressions, from templates in which `$` and a letter stand for a smaller one.
//!
//! The letters are `i` for an int, `b` a bool, `f` a float, `s` a string, `l` a list of ints that is
//! never empty, `d` a dict from ints to ints, and `o` a `Node`. A capital is a variable of the type.
//! `$C` is a function that can be called. No expression fails but by raising.

use fastrand::Rng;

/// For each letter, the forms that end the recursion and those that go on.
const FORMS: &[(char, &[&str], &[&str])] = &[
    (
        'i',
        &["$I", "$I", "$I", "$I", "0", "1", "2", "7", "-1", "-40", "255", "step", "CONFIG.size"],
        &[
            "intmask($i + $i)",
            "intmask($i - $i)",
            "intmask($i * $i)",
            "intmask($I + 1)",
            "intmask($i << ($i & 63))",
            "($i >> ($i & 7))",
            "($i & $i)",
            "($i | $i)",
            "($i ^ $i)",
            "($i // 3)",
            "($i % 8)",
            "($i % -5)",
            "($i % (($i & 15) + 1))",
            "($i if $b else $i)",
            "min($i, $i)",
            "max($i, $i)",
            "int($b)",
            "whole($f)",
            "len($s)",
            "len($l)",
            "len($d)",
            "code($s, $i)",
            "item($l, $i)",
            "$L[-1]",
            "$L[0]",
            "$d.get($i & 7, $i)",
            "$d[$i & 1]",
            "$o.value",
            "$o.weigh($i)",
            "depth($o)",
            "split($i)[1]",
            "checked($i, $i)",
            "TABLE[$i & 3]",
            "$C($i, $o, $l)",
        ],
    ),
    (
        'b',
        &["$I < $I", "$I == 2", "$I >= 0", "step & 1 == 0", "$O.next is None"],
        &[
            "$i < $i",
            "$i <= $i",
            "$i != $i",
            "0 <= $i < 9",
            "$f < $f",
            "$s == $s",
            "$s < $s",
            "($b and $b)",
            "($b or $b)",
            "(not $b)",
            "$i in $l",
            "($i & 7) in $d",
            "isinstance($o, Heavy)",
            "$o is $o",
            "$s.startswith($s)",
        ],
    ),
    (
        'f',
        &["$F", "$F", "0.5", "-2.25", "1000.0"],
        &[
            "($f + $f)",
            "($f - $f)",
            "($f * 0.25)",
            "($f / 3.0)",
            "abs($f)",
            "float($i & 1023)",
            "$o.ratio",
        ],
    ),
    (
        's',
        &["$S", "$S", "''", "'ab'", "'kindling'"],
        &[
            "($s + $s)[:24]",
            "str($i)",
            "$s[1:]",
            "$s.upper()",
            "('%d:%s' % ($i, $s))",
            "$o.name()",
            "$s.replace('a', 'b')",
        ],
    ),
    (
        'l',
        &["$L", "$L", "$L", "[3, 1, 4]"],
        &["[$i, $i]", "($l + $l)[:6]", "([$i] * 3)", "[n & $I for n in $l]", "$l[:]"],
    ),
    ('d', &["$D"], &["{0: $i, 1: $i}", "$d.copy()"]),
    (
        'o',
        &["$O", "$O", "$O", "SHARED"],
        &["Node($i)", "Heavy($i)", "Light($i)", "$o.last()", "($o if $b else $o)"],
    ),
];

pub struct Expressions {
    pub random: Rng,
    /// How many functions stand above the current one.
    pub functions: usize,
}

impl Expressions {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    pub fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            text += &self.expression(letter.chars().next().unwrap(), depth);
            text += rest;
        }
        text
    }

    fn expression(&mut self, letter: char, depth: u32) -> String {
        match letter {
            'C' if self.functions == 0 => "recurse".into(),
            'C' => format!("function{}", self.random.usize(..self.functions)),
            'A'..='Z' => format!("{}{}", letter.to_ascii_lowercase(), self.random.u8(..2)),
            _ => {
                let (_, leaves, nodes) = FORMS.iter().find(|form| form.0 == letter).unwrap();
                let ends = depth == 0 || self.random.u8(..3) == 0;
                let template = self.pick(if ends { leaves } else { nodes });
                self.fill(template, depth.saturating_sub(1))
            }
        }
    }
}

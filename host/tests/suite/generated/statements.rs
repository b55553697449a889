//! Whole programs: the prelude, then functions of random statements.

use super::expressions::Expressions;

const PRELUDE: &str = include_str!("prelude.py");

const START: &str = "\
if not CONFIG.spend():
    return i0
step = i1 = i0 & 15
f0 = f1 = 1.5
s0 = s1 = 'start'
l1 = [i0, 2]
d0 = {0: i0, 1: 1}
d1 = {0: 5, 1: 6}
o1 = Light(i0)";

const END: &str = "\
note(i1, f0 + f1, s0 + s1, l1, d0, o1)
return i0";

const SIMPLE: &[&str] = &[
    "$I = $i",
    "$I = $i",
    "$I = $i",
    "$F = $f",
    "$S = $s",
    "$L = $l",
    "$D = $d",
    "$O = $o",
    "$I, $I = split($i)",
    "$I, $I = $i, $i",
    "$O.value = $i",
    "$O.value ^= $i",
    "$O.ratio = $f",
    "$O.next = Node($i)",
    "$O.next = None",
    "$L[0] = $i",
    "$L[-1] = $i",
    "grow($l, $i)",
    "$L.reverse()",
    "$D[$i & 7] = $i",
    "$I = $C($i, $o, $l)",
    "print $i, $s",
    "note($i, $f, $s, $l, $d, $o)",
    "mix($i)",
    "if $b: raise Failure($i)",
    "if $b: return $i",
];

const IN_LOOP: &[&str] = &["if $b: break", "if $b: continue"];

/// A line that is `...` stands for a block, and `~~~` for a loop's.
const COMPOUND: &[&str] = &[
    "if $b:\n...",
    "if $b:\n...\nelse:\n...",
    "step = $i & 7\nif step == 0:\n...\nelif step == 1:\n...\nelif step == 5:\n...\nelif step == 3:\n...",
    "for step in range($i & 3):\n~~~",
    "for step in $l[:3]:\n~~~",
    "for step in countdown($i & 3):\n~~~",
    "while $b and CONFIG.spend():\n~~~",
    "try:\n...\nexcept Failure as failure:\n    $I = failure.code",
    "try:\n...\nexcept Worse:\n...\nexcept OverflowError:\n...",
    "try:\n    $I = $L[$i]\nexcept IndexError:\n...",
    "try:\n    $I = $D[$i]\nexcept KeyError:\n...",
    "try:\n...\nfinally:\n    $O.value = $I",
];

pub fn program(seed: u64) -> String {
    let expressions = Expressions { random: fastrand::Rng::with_seed(seed), functions: 0 };
    let mut writer = Writer { expressions, text: PRELUDE.into() };
    let count = writer.expressions.random.usize(2..6);
    for index in 0..count {
        writer.expressions.functions = index;
        let hint = writer.expressions.pick(&["", "@jit.unroll_safe\n", "@jit.unroll_safe\n"]);
        writer.text += &format!("\n\n{hint}def function{index}(i0, o0, l0):\n");
        writer.lines(START, 1, false);
        for _ in 0..writer.expressions.pick(&[1, 3, 6]) {
            writer.statement(1, false);
        }
        writer.lines(END, 1, false);
    }
    writer.text + &format!("\n\ntop = function{}\n", count - 1)
}

struct Writer {
    expressions: Expressions,
    text: String,
}

impl Writer {
    fn statement(&mut self, indent: usize, in_loop: bool) {
        let forms = match self.expressions.random.usize(..3 * indent + 4) {
            0..3 if indent < 4 => COMPOUND,
            3 if in_loop => IN_LOOP,
            _ => SIMPLE,
        };
        let template = self.expressions.pick(forms);
        self.lines(template, indent, in_loop);
    }

    fn lines(&mut self, template: &str, indent: usize, in_loop: bool) {
        for line in template.lines() {
            if line == "..." || line == "~~~" {
                for _ in 0..self.expressions.random.usize(1..4) {
                    self.statement(indent + 1, in_loop || line == "~~~");
                }
            } else {
                self.text +=
                    &format!("{}{}\n", "    ".repeat(indent), self.expressions.fill(line, 3));
            }
        }
    }
}

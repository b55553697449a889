//! Random programs in the IR's text form, with control flow that no source program gives.
//!
//! Every block takes all the variables as parameters, so any block can jump to any other. A fuel
//! counter bounds the loops, and a function calls only earlier ones.

use fastrand::Rng;

const PRELUDE: &str = "
layout MemoryError
layout Box { a: i64, b: i64, next: ref }
layout Big : Box
layout Ints [i64]
object memory_error = MemoryError
object stack_overflow = MemoryError
object box = Box { a = 3 }
object big = Big { b = -1, next = @box }
object ints = Ints [1, 2, 3, 4]
";
const PARAMS: &str = "fuel: int, i0: int, i1: int, i2: int, c: word, p0: ref, p1: ref, items: ref";
const INTS: [&str; 3] = ["i0", "i1", "i2"];
const BOXES: [&str; 2] = ["p0", "p1"];

pub fn program(seed: u64) -> String {
    let mut writer =
        Writer { random: Rng::with_seed(seed), text: PRELUDE.into(), blocks: 0, labels: 0 };
    let functions = writer.random.usize(1..5);
    (0..functions).for_each(|function| writer.function(function));
    writer.lines("fn main() -> int {");
    for (a, b) in [(0, 1), (5, -3), (i64::MAX, 2)] {
        let last = functions - 1;
        writer.lines(&format!("n = host argument, {a} / c = int_lt n, 3"));
        writer.lines(&format!("p = call f{last}, 20, n, {b}, 7, c, @box, @big, @ints"));
        writer.lines("n = get_field Box.a, p / host argument, n");
    }
    writer.lines("return 0 / }");
    writer.text
}

struct Writer {
    random: Rng,
    text: String,
    /// The number of blocks in the current function.
    blocks: usize,
    labels: usize,
}

impl Writer {
    fn lines(&mut self, lines: &str) {
        self.text += &(lines.replace(" / ", "\n") + "\n");
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn int(&mut self) -> &'static str {
        match self.random.u8(..3) {
            0 => self.pick(&["0", "1", "2", "4", "-1", "7", "9223372036854775807"]),
            _ => self.pick(&INTS),
        }
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn variables(&mut self) -> String {
        let (first, flag) = (self.int(), self.pick(&["c", "c", "0w", "1w"]));
        format!("fuel, {first}, i1, i2, {flag}, {}, p1, items", self.pick(&BOXES))
    }

    /// Mostly forward. An edge back goes through the test of the fuel.
    fn target(&mut self, from: usize) -> String {
        match self.random.u8(..5) {
            0 => format!("back{}({})", self.random.usize(..=from), self.variables()),
            _ => format!("b{}({})", self.random.usize(from + 1..=self.blocks), self.variables()),
        }
    }

    fn function(&mut self, index: usize) {
        self.blocks = self.random.usize(1..9);
        let all = "fuel, i0, i1, i2, c, p0, p1, items";
        let hint = self.pick(&["", "always_inline"]);
        self.lines(&format!("fn f{index}({PARAMS}) -> ref {hint} {{ / jump b0({all})"));
        for block in 0..self.blocks {
            self.lines(&format!(
                "back{block}({PARAMS}): / fuel = int_sub fuel, 1 / go = int_lt 0, fuel"
            ));
            self.lines(&format!("branch go, b{block}({all}), b{}({all})", self.blocks));
            self.lines(&format!("b{block}({PARAMS}):"));
            for _ in 0..self.pick(&[0, 0, 1, 2, 4, 8]) {
                self.statement(index, block);
            }
            self.terminator(block);
        }
        self.lines(&format!("b{}({PARAMS}): / n = get_field Box.b, p1", self.blocks));
        self.lines("host argument, n, i0, i1, i2 / p = new Box / set_field Box.a, p, i0");
        let result = self.pick(&["p", "p", "p0"]);
        self.lines(&format!("return {result} / }}"));
    }

    fn statement(&mut self, function: usize, block: usize) {
        let (i, a, b) = (self.pick(&INTS), self.int(), self.int());
        let (p, q, field) = (self.pick(&BOXES), self.pick(&BOXES), self.pick(&["Box.a", "Box.b"]));
        let ops = ["add", "add", "sub", "mul", "and", "or", "xor", "shr", "shl"];
        let line = match self.random.u8(..18) {
            0..3 => format!("{i} = int_{} {a}, {b}", self.pick(&ops)),
            3 => format!(
                "{i} = int_{} {a}, {}",
                self.pick(&["floordiv", "mod", "rem"]),
                self.pick(&[2, 3, -4])
            ),
            4 | 5 => self.condition(),
            6 => format!("{i} = select c, {a}, {b}"),
            7 | 8 => format!("{i} = get_field {field}, {p}"),
            9 | 10 => format!("set_field {field}, {p}, {a}"),
            11 => format!("{p} = new {} / set_field {field}, {p}, {a}", self.pick(&["Box", "Big"])),
            12 => format!("set_field Box.next, {p}, {q}"),
            13 => {
                format!("n = get_field Box.next, {p} / z = ref_eq n, null / {q} = select z, {q}, n")
            }
            14 => format!("k = int_and {a}, 3 / set_item Ints, items, k, {b}"),
            15 => format!("k = int_and {a}, 3 / {i} = get_item Ints, items, k"),
            16 => self
                .pick(&[
                    "items = new_array Ints, 4",
                    "i2 = host argument, i2",
                    "i1 = word_to_int c",
                ])
                .into(),
            _ if function == 0 => return,
            _ => return self.call(function, block, p),
        };
        self.lines(&line);
    }

    fn call(&mut self, function: usize, block: usize, result: &str) {
        let (callee, args) = (self.random.usize(..function), self.variables().replace("fuel", "3"));
        self.lines(&format!("r = call f{callee}, {args}"));
        if self.random.u8(..4) > 0 {
            let [ok, handler, caught, again] = [(); 4].map(|()| self.label());
            self.lines(&format!("try {ok}, {handler} / {handler}(e: ref): / k = class_of e"));
            self.lines(&format!(
                "z = word_eq k, %Box / branch z, {caught}, {again} / {again}: / raise e"
            ));
            let onward = self.target(block).replace("p1", "e");
            self.lines(&format!("{caught}: / jump {onward} / {ok}:"));
        }
        self.lines(&format!("{result} = select 1w, r, r"));
    }

    fn condition(&mut self) -> String {
        let (a, b) = (self.int(), self.int());
        let comparisons =
            ["int_eq", "int_ne", "int_lt", "int_le", "uint_lt", "add_overflows", "sub_overflows"];
        match self.random.u8(..8) {
            0 => "c = not c".into(),
            1 => "c = ref_eq p0, p1".into(),
            2 => "k = class_of p0 / k = word_sub k, %Big / c = word_lt k, 1w".into(),
            _ => format!("c = {} {a}, {b}", self.pick(&comparisons)),
        }
    }

    fn terminator(&mut self, block: usize) {
        let [a, b, c] = [(); 3].map(|()| self.target(block));
        let line = match self.random.u8(..12) {
            0 | 1 => format!("jump {a}"),
            2 => format!("switch {}, 0: {a}, 2: {b}, {c}", self.int()),
            3 => {
                let raise = self.label();
                format!(
                    "branch c, {raise}, {a} / {raise}: / e = new Box / set_field Box.b, e, i0 / raise e"
                )
            }
            4 => {
                let mut chain = String::new();
                for case in 0..5 {
                    let (next, target) = (self.label(), self.target(block));
                    chain += &format!(
                        "z = int_eq i1, {} / branch z, {target}, {next} / {next}: / ",
                        case % 4
                    );
                }
                format!("{chain}jump {a}")
            }
            5..8 => format!("branch c, {a}, {b}"),
            _ => format!("{} / branch c, {a}, {b}", self.condition()),
        };
        self.lines(&line);
    }
}

//! One generated interpreter, with its guests and the settings that each runs at.

use std::fmt::Write;

use fastrand::Rng;

use super::grammar::Grammar;

/// The switches of `objects.py` and `dispatch.py`, each with how often it is on.
const FEATURES: [(&str, f32); 11] = [
    ("IMMUTABLE_BOXES", 0.6),
    ("HIDDEN_BOX_CONSTRUCTORS", 0.25),
    ("HIDDEN_FRAME_CONSTRUCTOR", 0.15),
    ("VIRTUALIZABLE", 0.8),
    ("ACCESS_DIRECTLY", 0.3),
    ("VIRTUAL_REFS", 0.6),
    ("TREE_OWNS_FRAME", 0.6),
    ("TREE_ENTRY", 0.6),
    ("CAN_ENTER_JIT", 0.75),
    ("UNROLLS_ONE_ITERATION", 0.5),
    ("DEEP_CALLS", 0.3),
];
const PASSES: [&str; 7] =
    ["intbounds", "rewrite", "virtualize", "string", "pure", "heap", "unroll"];
const ACTIONS: u32 = 20;
const TESTS: u32 = 6;

const LOCALS_FROM_FRAME: &str =
    "i, j, x, s, v, p, q, l = f.words[a], f.words[b], f.x, f.s, f.locals[b], f.p, f.q, f.ints";
const LOCALS_TO_FRAME: &str = "f.words[a], f.words[b], f.x, f.s, f.locals[b], f.p, f.q, f.ints = \
                               i, j, x, s, v, p, q, l";
const LOCALS_FROM_CELL: &str = "i, j, x, s, q, l = n, p.m, p.x, v.str(), p.next, [a, n]";

const LOOP_HEADERS: [(&str, &str); 3] = [
    ("left = 3 + 4 * a", "while left > 0"),
    ("left = 30", "while left > 0 and left != i"),
    ("left = 0", "for j in range(a, 14)"),
];

#[derive(Clone)]
pub struct Case {
    pub features: String,
    pub functions: String,
    pub guests: String,
    pub gc_stress: Option<u32>,
}

impl Case {
    pub fn new(seed: u64, guests: u32) -> Case {
        let mut rng = Rng::with_seed(seed);
        let switch = |(name, share)| {
            format!("{name} = {}\n", if rng.f32() < share { "True" } else { "False" })
        };
        let features = FEATURES.map(switch).concat();
        let gc_stress = pick(&mut rng, &[None, None, None, Some(1), Some(7), Some(101)]);
        Case {
            features,
            functions: functions(Grammar::new(rng.fork())),
            gc_stress,
            guests: (0..guests)
                .map(|k| guest(&mut rng, k % 20 == 19 && gc_stress.is_none()))
                .collect(),
        }
    }

    pub fn source(&self) -> String {
        let Case { features, functions, guests, .. } = self;
        let (objects, dispatch) = (include_str!("objects.py"), include_str!("dispatch.py"));
        let list = |name, count| (0..count).map(|k| format!("{name}_{k}, ")).collect::<String>();
        let (actions, tests) = (list("action", ACTIONS), list("test", TESTS));
        format!(
            "{features}{objects}\n{functions}\nACTIONS = [{actions}]\nTESTS = [{tests}]\n\
             {dispatch}\nGUESTS = '''\n{guests}'''\n"
        )
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A function calls only earlier ones, so all of them end.
fn functions(mut grammar: Grammar) -> String {
    let mut text = String::new();
    let mut define = |grammar: &mut Grammar, kind, k, template: &str| {
        let name = format!("{kind}_{k}");
        let depth = grammar.rng.u32(2..5);
        writeln!(text, "{}\n", grammar.expand(&template.replace("NAME", &name), depth)).unwrap();
        grammar.add(kind, &name);
    };
    for k in 0..2 {
        define(&mut grammar, "pure", k, "<pure_hint>$def NAME(i, j):$    return <pure_int>");
    }
    let helper = format!(
        "<hint>$def NAME(p, v, a, b, n):$    {LOCALS_FROM_CELL}$    <block>$    return <int>"
    );
    for k in 0..3 {
        define(&mut grammar, "helper", k, &helper);
    }
    grammar.add("frame", "f");
    let start = format!("def NAME(f, a, b, n):$    {LOCALS_FROM_FRAME}");
    for k in 0..2 {
        define(
            &mut grammar,
            "frame_helper",
            k,
            &format!("<hint>${start}$    <block>$    return n"),
        );
    }
    for k in 0..2 {
        let (count, header) = pick(&mut grammar.rng, &LOOP_HEADERS);
        let repeat = format!(
            "NAME_driver = jit.JitDriver(greens=['a', 'b', 'guest'], reds='auto')${start}$    \
             guest = world.settings.version; {count}$    {header}:$        \
             NAME_driver.jit_merge_point(a=a, b=b, guest=guest); left -= 1; world.tick()$        \
             <block>$        <block>$        n = <result>$    {LOCALS_TO_FRAME}$    return n"
        );
        define(&mut grammar, "loop", k, &repeat);
    }
    for k in 0..ACTIONS {
        let body = match k {
            0 | 1 => "n = <loop>(f, a, b, n)".to_owned(),
            2..8 => "<statement>".to_owned(),
            8..14 => "<block>".to_owned(),
            _ => format!("<block>$    {LOCALS_TO_FRAME}"),
        };
        define(
            &mut grammar,
            "action",
            k,
            &format!("<action_hint>${start}$    {body}$    return <result>"),
        );
    }
    for k in 0..TESTS {
        let test = if k == 0 { "<rarely>" } else { "<bool>" };
        define(&mut grammar, "test", k, &format!("{start}$    return {test}"));
    }
    text
}

fn params(rng: &mut Rng) -> String {
    let mut params = String::new();
    let mut set = |name, values: &[i32]| write!(params, "{name}={},", pick(rng, values)).unwrap();
    set("threshold", &[1, 2, 3, 3, 5, 9, 23]);
    set("function_threshold", &[-1, 1, 2, 4, 11, 40]);
    set("trace_eagerness", &[1, 2, 2, 3, 7, 20, 1000]);
    set("trace_limit", &[30, 120, 400, 2000, 2000, 6000]);
    set("inlining", &[0, 1, 1, 1]);
    set("max_unroll_recursion", &[0, 1, 1, 3]);
    set("fuse_threshold", &[-1, 1, 3, 10, 25, 50]);
    set("inline_threshold", &[0, 0, 1, 1, 1000]);
    set("max_versions", &[-1, 0, 0, 1, 16]);
    set("stress", &[0, 0, 0, 7, 40]);
    set("loop_longevity", &[1000, 1000, 1, 6]);
    set("background", &[0, 0, 0, 0, 0, 0, 0, 1]);
    if rng.u32(..40) == 0 {
        write!(params, "max_modules={},", rng.u32(..400)).unwrap();
    }
    let passes = match rng.bool() {
        true => vec!["all"],
        false => PASSES.into_iter().filter(|_| rng.u32(..4) > 0).collect(),
    };
    params + "enable_opts=" + &passes.join(":")
}

/// Its fuel and settings, then its functions, with a line for each node.
/// One that `is_long` outlasts the countdown of a compiled loop, and fills the nursery.
fn guest(rng: &mut Rng, is_long: bool) -> String {
    let mut text = match is_long {
        true => "60000 threshold=150,function_threshold=300,fuse_threshold=200\n".to_owned(),
        false => format!("{} {}\n", pick(rng, &[120, 200, 400]), params(rng)),
    };
    for _ in 0..rng.u32(1..4) {
        text += pick(rng, &["    bytecode\n", "    bytecode\n", "    tree\n"]);
        nodes(rng, &mut text, 2, 0);
    }
    text
}

fn nodes(rng: &mut Rng, text: &mut String, depth: usize, loops: u32) {
    for _ in 0..rng.u32(1..6) {
        let (a, b) = (rng.u32(..4), rng.u32(..4));
        let nests = depth < 5;
        let (kind, k, a, b) = match rng.u32(..20) {
            luck if nests && luck < [8, 2, 1, 0][loops as usize] => {
                ("loop", pick(rng, &[1, 2, 3, 6, 15, 40, 100, 25_000]), loops, 0)
            }
            8..11 if nests => ("if", rng.u32(..TESTS), a, b),
            11 if nests => ("try", 0, 0, 0),
            12 | 13 => ("call", rng.u32(..3), a, pick(rng, &[0, 0, 0, 0, 1, 2, 3, 4, 5])),
            14 if depth > 2 + loops as usize => {
                let ways = ["return", "break", "continue"];
                (pick(rng, &ways[..if loops > 0 { 3 } else { 1 }]), 0, a, 0)
            }
            _ => ("do", rng.u32(..ACTIONS), a, b),
        };
        writeln!(text, "{}{kind} {k} {a} {b}", "    ".repeat(depth)).unwrap();
        if matches!(kind, "loop" | "if" | "try") {
            nodes(rng, text, depth + 1, loops + u32::from(kind == "loop"));
        }
    }
}

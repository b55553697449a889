//! Each hint must show in the optimized trace or in the log, and a misused one must be refused.

use std::fs;
use std::process::Command;

use serde_json::Value;

const EAGER: &str = "threshold=5,function_threshold=-1,trace_eagerness=3,background=0";

const PRELUDE: &str = "
from rpython.rlib import jit

class Box(object):
    def __init__(self, value):
        self.value = value
    def get(self):
        return self.value

class Other(Box):
    def get(self):
        return -self.value

state = Box(0)

@jit.dont_look_inside
def unknown(i):
    return Box(i) if i >= 0 else Other(i)
";

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
    events: Vec<Value>,
}

impl Run {
    fn new(source: &str, params: &str) -> Run {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("case.py"), format!("{PRELUDE}{source}")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_kindling"));
        command.current_dir(&folder).args(["run", "--jit-log", "log", "--jit", params, "case.py"]);
        let output = command.output().unwrap();
        let log = fs::read_to_string(folder.path().join("log")).unwrap_or_default();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            events: log.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
        }
    }

    #[track_caller]
    fn prints(self, expected: &str) -> Run {
        assert_eq!((self.status, self.stdout.trim_end()), (0, expected), "{}", self.stderr);
        self
    }

    /// The message is about the line that holds `line`.
    #[track_caller]
    fn fails(&self, status: i32, message: &str, line: &str) {
        assert_eq!(self.status, status, "{}", self.stderr);
        assert!(self.stderr.contains(message) && self.stderr.contains(line), "{}", self.stderr);
    }

    fn events(&self, name: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["event"] == name).collect()
    }

    /// The first loop's preamble and body.
    fn trace(&self) -> &str {
        let mut loops = self.events("compiled").into_iter().filter(|it| it["kind"] == "loop");
        loops.next().expect("no loop was compiled")["text"].as_str().unwrap()
    }

    /// How many ops in the body of the first loop hold each text.
    #[track_caller]
    fn has(self, counts: &[(&str, usize)]) -> Run {
        let body = self.trace().rsplit("label ").next().unwrap();
        for &(text, count) in counts {
            assert_eq!(body.matches(text).count(), count, "`{text}` in\n{}", self.trace());
        }
        self
    }
}

/// Prints the sum of `step(i)` for `i` below 100.
fn summing(definitions: &str) -> String {
    format!(
        "{definitions}
driver = jit.JitDriver(greens=[], reds=['i', 'total'])

def main(argv):
    i = total = 0
    while i < 100:
        driver.jit_merge_point(i=i, total=total)
        total += step(i)
        i += 1
    print total
    return 0
"
    )
}

fn sum(definitions: &str) -> Run {
    Run::new(&summing(definitions), EAGER)
}

#[test]
fn the_length_of_a_trace_is_a_constant_of_it() {
    let step = "def step(i):\n    return int(jit.current_trace_length() > 0)\n";
    Run::new(&summing(step), "off").prints("0");
    let run = sum(step).has(&[("call", 0)]);
    assert!((90..100).contains(&run.stdout.trim().parse::<u32>().unwrap()), "{}", run.stdout);
}

#[test]
fn a_green_field_is_a_constant_of_the_trace() {
    let source = "
driver = jit.JitDriver(greens=['walk.stride'], reds=['walk'])

class Walk(object):
    _immutable_fields_ = ['stride']
    def __init__(self, stride):
        self.stride, self.left = stride, 100

def rest(walk):
    while walk.left > 0:
        driver.jit_merge_point(walk=walk)
        jit.assert_green(walk.stride)
        walk.left -= walk.stride
    return walk.left

def main(argv):
    print rest(Walk(3)), rest(Walk(7))
    return 0
";
    let run = Run::new(source, EAGER).prints("-2 -5");
    assert_eq!(run.events("compiled").iter().filter(|it| it["kind"] == "loop").count(), 2);
}

#[test]
fn a_callback_is_a_portal() {
    let source = "
@jit.jit_callback('twice')
def twice(box, extra):
    return 2 * box.get() + extra

def main(argv):
    print sum([twice(unknown(i), 1) for i in range(100)])
    return 0
";
    let run = Run::new(source, "function_threshold=5,background=0").prints("10000");
    assert_eq!(run.events("compiled")[0]["location"], "twice");
}

#[test]
fn not_in_trace_runs_everywhere_but_in_compiled_code() {
    let run = sum("
@jit.not_in_trace
def count():
    state.value += 1

def step(i):
    count()
    return state.value if i == 99 else 0
");
    let calls: u32 = run.stdout.trim().parse().expect(&run.stderr);
    assert!((5..10).contains(&calls), "{calls}");
    run.has(&[("call", 0), ("set_field", 0)]);
}

#[test]
fn record_exact_class_saves_the_guard() {
    let source = "
def step(i):
    box = unknown(i)
    jit.record_exact_class(box, Box)
    return box.get()
";
    sum(source).prints("4950").has(&[("class_of", 0)]);
    sum(&source.replace("jit.record", "# ")).prints("4950").has(&[("class_of", 1)]);
}

#[test]
fn assert_green_stops_at_a_variable() {
    let step = |value| format!("def step(i):\n    jit.assert_green({value})\n    return i\n");
    sum(&step("jit.promote(i >> 10)")).prints("4950");
    sum(&step("i + 1")).fails(70, "assert_green", "jit.assert_green(i + 1)");
}

#[test]
fn jit_debug_shows_its_text_and_values() {
    let run = sum("def step(i):\n    jit.jit_debug('a mark', i, 77)\n    return i\n");
    run.prints("4950").has(&[("jit_debug", 1), ("a mark", 1), (", 77)", 1)]);
}

#[test]
fn isvirtual_and_isconstant_say_what_the_recorder_knows() {
    let run = sum("
@jit.dont_look_inside
def yes(): state.value += 1
@jit.dont_look_inside
def no(): state.value -= 1
@jit.dont_look_inside
def keep(box): state.kept = box

def step(i):
    box = Box(3)
    if jit.isvirtual(box) and jit.isconstant(box.value) and jit.we_are_jitted():
        yes()
    keep(box)
    if jit.isvirtual(box) or jit.isvirtual(unknown(i)) or jit.isconstant(i):
        no()
    return i
");
    run.prints("4950").has(&[("call yes", 1), ("call no", 0)]);
}

#[test]
fn elidable_promote_guards_its_arguments_and_folds_the_call() {
    let source = "
@jit.elidable_promote()
def square(a, b):
    return a * a + b

def step(i):
    return square(3 + (i >> 10), 1 + (i >> 11))
";
    sum(source).prints("1000").has(&[("call", 0), ("int_mul", 0)]);
    let run =
        sum(&source.replace("promote()", "promote('0')").replace("(i >> 11)", "i - i / 2 * 2"));
    run.prints("1050").has(&[("call square", 1), ("(3, i", 1)]);
}

#[test]
fn promote_string_makes_equal_strings_one_constant() {
    let run = sum("
@jit.dont_look_inside
def name(i):
    return 'ab' + chr(99 + i / 90)

@jit.elidable
def measure(text):
    return ord(text[2]) - 98

def step(i):
    return measure(jit.promote_string(name(i)))
");
    let run = run.prints("110").has(&[("call name", 1), ("call measure", 0)]);
    assert!(run.events("compiled").len() <= 3, "a guard on identity fails each time");
}

#[test]
fn a_virtual_ref_escapes_without_its_referent() {
    let source = "
@jit.dont_look_inside
def peek(i):
    return state.top().value if i == 95 else 0

def step(i):
    box = Box(i)
    state.top = reference = jit.virtual_ref(box)
    seen = peek(i)
    state.top = jit.vref_None
    jit.virtual_ref_finish(reference, box)
    return seen + box.value
";
    sum(source).prints("5045").has(&[("new VirtualRef", 1), ("new Box", 0)]);
}

#[test]
fn loop_invariant_is_called_in_the_preamble_only() {
    let run = sum("
@jit.loop_invariant
def context():
    return state.value + 2

def step(i):
    if i < 0:
        state.value = 1
    return context() + context()
");
    assert_eq!(run.prints("400").has(&[("call", 0)]).trace().matches("call context").count(), 1);
}

#[test]
fn conditional_calls_need_no_bridge() {
    let run = sum("
def bump(box):
    box.value += 1

def seven(i):
    return 7

def step(i):
    jit.conditional_call(i % 3 == 0, bump, state)
    return state.value * (i / 99) + jit.conditional_call_elidable(i & 1, seven, i)
");
    let run = run.prints("434").has(&[("call_if bump", 1), ("call_if_zero seven", 1)]);
    assert_eq!(run.events("compiled").len(), 1);
}

#[test]
fn a_policy_keeps_the_jit_out_of_a_function() {
    let run = sum("
from rpython.jit.codewriter.policy import StopAtXPolicy

def triple(i):
    return i * 3

def step(i):
    return triple(i) + 1

def jitpolicy(driver):
    return StopAtXPolicy(triple)
");
    run.prints("14950").has(&[("call triple", 1), ("call step", 0)]);
}

#[test]
fn an_invalidation_names_its_write() {
    let run = sum("
class Config(object):
    _immutable_fields_ = ['scale?']
    scale = 1
config = Config()

def step(i):
    if i == 50:
        config.scale = 2
    return config.scale
");
    let run = run.prints("150").has(&[("get_field", 0)]);
    let event = run.events("invalidated")[0];
    assert_eq!(event["field"], "Config.scale");
    assert_eq!(event["position"]["line"], PRELUDE.lines().count() + 9);
}

#[test]
fn should_unroll_one_iteration_keeps_a_short_loop_in_its_caller() {
    let source = "
inner = jit.JitDriver(greens=['rounds'], reds=['left', 'total'],
                      should_unroll_one_iteration=lambda rounds: True)

def repeat(rounds, total):
    left = rounds
    while True:
        inner.jit_merge_point(rounds=rounds, left=left, total=total)
        if left == 0:
            return total
        total += 1
        left -= 1
        inner.can_enter_jit(rounds=rounds, left=left, total=total)

def step(i):
    return repeat(1, i)
";
    let portal_calls = |source: &str| {
        let run = sum(source).prints("5050");
        let texts = run.events("compiled").into_iter().map(|it| it["text"].as_str().unwrap());
        texts.filter(|text| text.contains("call_portal")).count()
    };
    assert_eq!(portal_calls(source), 0);
    assert!(portal_calls(&source.replace("rounds: True", "rounds: False")) > 0);
}

#[test]
fn a_loop_with_no_can_enter_jit_gets_hot_though_it_calls_a_portal() {
    let run = sum("
inner = jit.JitDriver(greens=[], reds=['i'], name='inner')

def step(i):
    inner.jit_merge_point(i=i)
    return i + 1
");
    run.prints("5050").has(&[("call", 0), ("# inner", 1)]);
}

/// Runs `setting` before the loop.
fn with_setting(setting: &str, params: &str) -> Run {
    let source = summing("def step(i):\n    return i * 2\n");
    let source = source.replace("    i = total = 0", &format!("    {setting}\n    i = total = 0"));
    Run::new(&source, params).prints("9900")
}

#[test]
fn a_program_sets_parameters_unless_the_command_does() {
    let loops = |setting: &str, params| with_setting(setting, params).events("compiled").len();
    let eager = "jit.set_param(driver, 'threshold', 9)";
    assert_eq!(loops("pass", "background=0"), 0);
    assert_eq!(loops(eager, "background=0"), 1);
    assert_eq!(loops(eager, "threshold=500"), 0);
    assert_eq!(loops(&format!("{eager}; jit.set_user_param(None, 'off')"), "background=0"), 0);
    let undone = format!("{eager}; jit.set_param_to_default(None, 'threshold')");
    assert_eq!(loops(&undone, "background=0"), 0);
}

#[test]
fn a_program_switches_passes_off() {
    let labels = |setting| with_setting(setting, EAGER).trace().matches("label").count();
    assert_eq!(labels("pass"), 2);
    assert_eq!(labels("jit.set_param(None, 'enable_opts', 'heap:pure')"), 1, "it was peeled");
}

#[test]
fn set_user_param_refuses_what_it_does_not_know() {
    let source = "
def main(argv):
    for text in ['threshold=3', 'treshold=3', 'threshold=x', 'threshold', 'enable_opts=fast']:
        try:
            jit.set_user_param(None, text)
        except ValueError:
            print 'refused',
        else:
            print 'taken',
    return 0
";
    for params in [EAGER, "off"] {
        Run::new(source, params).prints("taken refused refused refused refused");
    }
}

#[test]
fn new_code_takes_the_place_of_old_when_there_are_too_many_modules() {
    let source = summing("def step(i):\n    return jit.promote(i % 7)\n");
    let events = |params: &str| {
        let run = Run::new(&source, &format!("{EAGER},{params}")).prints("295");
        ["module", "budget_spent", "dropped"].map(|name| run.events(name).len())
    };
    assert!(matches!(events("max_modules=100"), [(6..), 0, 0]));
    assert!(matches!(events("max_modules=3"), [(4..), 1, (1..)]));
}

/// A loop that ends with `tail`.
fn looping(limit: &str, tail: &str) -> Run {
    let source = format!(
        "
driver = jit.JitDriver(greens=['pc'], reds=['total'])
jumps = [1, 2, 0]

def main(argv):
    pc, total = len(argv), 0
    limit = 99 + len(argv)
    while total < {limit}:
        driver.jit_merge_point(pc=pc, total=total)
        total += 1
        {}
    print total
    return 0
",
        tail.replace("; ", "\n        ")
    );
    Run::new(&source, EAGER)
}

#[test]
fn a_live_variable_must_be_declared() {
    looping("limit", "pass").fails(65, "`limit` is needed after", "driver.jit_merge_point");
}

#[test]
fn a_green_must_not_change_on_the_way_to_the_merge_point() {
    let enter = |pc| format!("driver.can_enter_jit(pc={pc}, total=total)");
    for tail in [
        format!("{}; pc += 1", enter("pc")),
        format!("pc += 1; {}; pc += 1", enter("pc")),
        format!("{}; pc = 0", enter("pc")),
        format!("pc = jumps[pc]; {}; pc = total", enter("pc")),
    ] {
        looping("100", &tail).fails(65, "the green `pc` changes", "driver.can_enter_jit");
    }
    for tail in [
        format!("pc = jumps[pc]; {}", enter("pc")),
        format!("target = jumps[pc]; {}; pc = jit.promote(target)", enter("target")),
        format!("{}; pc = jumps[pc]", enter("jumps[pc]")),
        format!("next = pc ^ 1; {}; pc = next", enter("pc ^ 1")),
        format!("{}; pc = 0", enter("0")),
        format!("if pc == 2: {}; pc = 0 if pc == 2 else pc + 1", enter("0")),
    ] {
        assert!(!looping("100", &tail).prints("100").events("compiled").is_empty(), "{tail}");
    }
}

#[test]
fn a_virtualizable_list_is_reached_only_through_its_field() {
    let source = "
driver = jit.JitDriver(greens=[], reds=['frame', 'words'], virtualizables=['frame'])

class Frame(object):
    _virtualizable_ = ['words[*]']
    def __init__(self):
        self.words = [0, 0]
    def get_words(self):
        return self.words

def main(argv):
    frame = Frame()
    words = WORDS
    while frame.words[0] < 100:
        driver.jit_merge_point(frame=frame, words=words)
        frame.words[0] += words[1] + 1
    print frame.words[0]
    return 0
";
    let run = |words| Run::new(&source.replace("WORDS", words), EAGER);
    run("frame.words[:]").prints("100");
    run("frame.words").fails(65, "`words` is kept in a variable", "jit_merge_point");
    run("frame.get_words()").fails(65, "`words` is returned", "return self.words");
    run("[0, 0]; state.words = frame.words").fails(65, "`words` is stored", "state.words =");
}

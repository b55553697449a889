use std::fmt::Write;

use crate::*;

fn try_parse(source: &[u8]) -> Result<ast::Module> {
    parse(FileId::from_u32(0), source, Mode::Module)
}

fn describe(source: &[u8], diagnostic: &Diagnostic) -> String {
    let marked =
        source[diagnostic.span.start as usize..diagnostic.span.end as usize].escape_ascii();
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("\n  help: {help}"));
    format!("at {} `{marked}`: {}{help}\n", diagnostic.span.start, diagnostic.message)
}

/// The tree and the warnings, or the error.
fn show(source: impl AsRef<[u8]>) -> String {
    let source = source.as_ref();
    match try_parse(source) {
        Ok(module) => module
            .warnings
            .iter()
            .fold(dump(&module), |text, warning| text + &describe(source, warning)),
        Err(error) => describe(source, &error),
    }
}

fn show_each(sources: &[&str]) -> String {
    sources.iter().fold(String::new(), |mut text, source| {
        _ = writeln!(text, ">>> {}\n{}", source.replace('\n', "\n... "), show(source));
        text
    })
}

#[test]
fn expressions() {
    let text = show_each(&[
        "a * b + c * -d ** -e ** f - g",
        "a | b ^ c & d << e",
        "not a < b <> c and d not in e or f is not g",
        "a if b else c if d else lambda x, y=1: x",
        "a.b(c, d=1, *e, **f)[1:, ::2, ...]",
        "(), (a), (a,), [a,], {}, {a}, {a: b,}, `a`",
        "[x for x in 1, 2 if x if y for y, z in x]",
        "0777, 0o17, 0xffL, 0b11, 1_000, 1e3, .5, 09.5, 2j, 1if a else 0xe",
        "9223372036854775808, -9223372036854775808",
        r#"'a\n\x41\101\q' "b" r'\n\'', u'é\u20ac' 'c', ur'\u0041\n', '''a'b'''"#,
        "f'{{a}} {b!r} {c[1:]:>{w}} {d != 1} {e=}' '{'",
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn statements() {
    let text = show_each(&[
        "a = b, c = d; e //= 2; del a, b[0];",
        "print\nprint a, b,\nprint >>f, a\nprint(a)\nprint(a, b)\nprint(a, end='')\nprint(*a)",
        "from __future__ import division, print_function\nprint(a / b, c)",
        "exec a in b, c\nexec(a, b)",
        "import a.b, c.d as e\nfrom .. import (f as g, h,)\nfrom i import *",
        "try: a\nexcept A, e: raise\nexcept (B, C) as e: raise D from e\nelse: b\nfinally: c",
        "with a as b, c:\n  while d: break\n  else: pass",
        "@a\n@b(1)\ndef f((x, y), z: int = 1) -> int:\n  n: int = x\n  m: int",
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn scopes() {
    let text = show_each(&[
        "def f(a, b):\n  c = 1\n  def g():\n    return lambda: (a, c, d)",
        "def f(a):\n  class C:\n    a = b = a\n    def m(self): return a, b",
        "def f(a):\n  def g():\n    global a\n    a = 1\n    return lambda: a",
        "def f(a):\n  exec a\n  return b",
        "def f(n):\n  return {k: n for k in n if k}, [i for i in n]",
        "class _C(B):\n  def __m(self, __a): return super().__m(__k=__a, k=self.__len__)",
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn errors() {
    let text = show_each(&[
        "if a\n  b",
        "if a = 1: b",
        "if a && b: c",
        "if a: b\nelse if c: d",
        "def f():\nreturn",
        "a\n  b",
        "if a:\n    b\n  c",
        "a = f(1,\nb = 2\nc = 3",
        "a = (1]",
        "a = 'b\nc'",
        "a = “b”",
        "a = 089",
        "a = '\\xg'",
        "f() = 1",
        "a, *b = c",
        "f(a=1, b)",
        "def f(a=1, b): pass",
        "def f(a, *, b): pass",
        "def f():\n  nonlocal a",
        "def f():\n  yield from a",
        "def f():\n  yield\n  return 1",
        "class = 1",
        "class C(metaclass=M): pass",
        "for a in b: pass\nelse: break",
        "return",
        "try: a\nb",
        "a\nfrom __future__ import division",
        "f'{a'",
        "f'{a b}'",
    ]);
    insta::assert_snapshot!(text);
}

#[test]
fn line_endings_and_indentation_are_interchangeable() {
    let expected = show("if a:\n  b = '''x\ny'''\n  c\n");
    for source in [
        "if a:\r\n  b = '''x\r\ny'''\r\n\r\n  c\r\n",
        "if a:\r  b = \\\r'''x\ry'''\r  c",
        "\u{feff}\x0cif a:\n\tb = '''x\ny'''\n # comment\n        c # comment",
    ] {
        assert_eq!(show(source), expected, "{source:?}");
    }
}

#[test]
fn encodings() {
    assert_eq!(
        show(b"# -*- coding: iso-8859-1 -*-\nu'\xe9', '\xe9'"),
        "do (tuple u'\\u{e9}' '\\xe9')\n"
    );
    assert!(show(b"u'\xe9'").contains("UTF-8"));
    assert!(show(b"\xff\xfea\0").contains("UTF-16"));
    assert!(show(b"a\0=\x001\0").contains("UTF-16"));
}

#[test]
fn eval_takes_one_expression() {
    let eval = |source| parse(FileId::from_u32(0), source, Mode::Eval(Default::default()));
    assert_eq!(dump(&eval(b"  a, 1\n").unwrap()), "return (tuple a 1)\n");
    assert!(eval(b"a = 1").is_err());
}

#[test]
fn long_chains_are_flat() {
    for (first, next) in
        [("a", " + a * a"), ("a", " and a.b"), ("a", " < a"), ("if a: b\n", "elif a: b\n")]
    {
        let text = show(first.to_owned() + &next.repeat(20_000));
        assert!(text.matches('a').count() > 20_000, "{text}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let around = [
        ("(", ")"),
        ("[", "]"),
        ("f(", ")"),
        ("a[", "]"),
        ("-", ""),
        ("not ", ""),
        ("lambda: ", ""),
    ];
    let after = [".a", "()", "[0]", " ** a", " if a else a"].map(|suffix| ("", suffix));
    let mut sources: Vec<String> = around
        .iter()
        .chain(&after)
        .map(|(open, close)| open.repeat(5000) + "a" + &close.repeat(5000))
        .collect();
    sources.push((0..500).map(|depth| " ".repeat(depth) + "if a:\n").collect());
    sources.push("@a\n".repeat(5000) + "def f(): pass");
    sources.push(format!("with a{}: pass", ", a".repeat(5000)));
    sources.push(format!("(a{})", " for a in a".repeat(5000)));
    sources.push("(".repeat(40) + "a" + &format!("{})", ".a".repeat(40)).repeat(40));
    for source in sources {
        assert!(show(&source).contains("levels deep"), "{}", &source[..40]);
    }
}

#[test]
fn mutated_programs_give_a_tree_or_an_error_inside_the_file() {
    const FRAGMENTS: &[&str] = &[
        "(", ")", "[", "{", "}", "'", "\"\"\"", "\\", "\n", "\r", "\t", ":", ",", "*", "=", ".",
        "0x", "1e", "f'{", "u'\\", "é", "\0", "#", " lambda ", " for ", " yield ", "print(", "@",
        "`", "!",
    ];
    let programs = kindling_system::testing::python_files("tests/corpus/lang");
    assert!(programs.iter().all(|program| try_parse(program).is_ok()));
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut source = random.choice(&programs).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=source.len());
            let end = source.len().min(at + random.usize(..4));
            match random.u8(..8) {
                0 => source.truncate(at),
                1 => drop(source.splice(at..end, [random.u8(..)])),
                _ => drop(source.splice(at..end, random.choice(FRAGMENTS).unwrap().bytes())),
            }
        }
        if let Err(error) = try_parse(&source) {
            assert!(error.span.start <= error.span.end && error.span.end as usize <= source.len());
            refused += 1;
        }
    }
    assert!((1500..3000).contains(&refused), "{refused}");
}

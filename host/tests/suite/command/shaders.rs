//! Shaders: their text, their uniforms on each frame, and what is refused. The browser's tests
//! compare their pictures with the CPU's.

use kindling::{LiveShader, Options, Target, UniformLayout, UniformValue, Wasmtime};

use super::support::Folder;

/// A file whose `shader` is a `Scene` with these methods.
fn scene(before: &str, methods: &str) -> Folder {
    let text = format!(
        "from kindling.shader import *\n{before}\nclass Scene(object):{methods}\nshader = Scene()\n"
    );
    Folder::with(&[("scene.py", &text)])
}

fn fragment(before: &str, body: &str) -> Folder {
    scene(
        before,
        &format!(
            "\n    def fragment(self, position):\n        {}",
            body.replace('\n', "\n        ")
        ),
    )
}

fn live(folder: &Folder, test: impl FnOnce(&UniformLayout, &mut LiveShader) + Send) {
    let target = Target::new(folder.path("scene.py").to_str().unwrap());
    let run =
        |shader: kindling::Shader| test(&shader.layout, &mut shader.start(&Wasmtime).unwrap());
    kindling::with_shader(&target, &Options::default(), run).unwrap();
}

/// Type ids and addresses shift whenever the library changes.
fn without_id(line: &str) -> String {
    match line.split_once(" = ") {
        Some((left, _)) if left.starts_with("const int") || left.ends_with("_id") => {
            format!("{left} = ...")
        }
        Some((left, right)) if right.trim_end_matches(';').parse().is_ok_and(|n: u32| n > 9999) => {
            format!("{left} = ...")
        }
        _ => line.to_owned(),
    }
}

#[test]
fn the_text_of_each_sample() {
    for name in ["control", "records"] {
        let line =
            format!("kindling shader '{}/../tests/shaders/{name}.py'", env!("CARGO_MANIFEST_DIR"));
        let text = Folder::with(&[]).output(&line);
        insta::assert_snapshot!(name, text.lines().map(without_id).collect::<Vec<_>>().join("\n"));
    }
}

const MATERIALS: &str = "
class Material(object):
    pass
class Plain(Material):
    def __init__(self, color):
        self.color = color
    def shade(self, position):
        return self.color
class Ramp(Material):
    def __init__(self, steps):
        self.steps = steps
    def shade(self, position):
        return vec3((position * 0.5 + 0.5) * self.steps, 0)";

#[test]
fn uniforms_and_picture_follow_a_material_that_changes_class() {
    let folder = scene(
        MATERIALS,
        "
    def __init__(self):
        self.material, self.alpha = Ramp(0), 0.2
    def animate(self, time):
        self.material = Plain(vec3(time, 0, 1)) if time < 1 else Ramp(int(time) << 10)
    def fragment(self, position):
        return vec4(self.material.shade(position), self.alpha)",
    );
    live(&folder, |layout, shader| {
        let paths: Vec<_> = layout.uniforms.iter().map(|it| &*it.path).collect();
        assert_eq!(
            paths,
            ["shader.material.__class__", "shader.material.steps", "shader.material.color"]
        );
        let id = |name| {
            f64::from(layout.uniforms[0].classes.iter().find(|it| it.name == name).unwrap().id)
        };
        let numbers = |all: [&[f64]; 3]| all.map(|it| UniformValue::Numbers(it.into()));

        assert_eq!(shader.render(1, 1).unwrap(), [0, 0, 0, 51]);
        assert_eq!(
            shader.animate(0.4).unwrap(),
            numbers([&[id("Plain")], &[0.0], &[0.4, 0.0, 1.0]])
        );
        assert_eq!(shader.render(1, 1).unwrap(), [102, 0, 255, 51]);
        assert_eq!(shader.animate(2.0).unwrap(), numbers([&[id("Ramp")], &[2048.0], &[0.0; 3]]));
        assert_eq!(shader.render(1, 1).unwrap(), [255, 255, 0, 51]);

        let error = shader.animate(3e6).unwrap_err();
        assert!(error.contains("`shader.material.steps` is 3072000000"), "{error}");
        assert_eq!(shader.animate(0.0), Err(error));
    });
}

#[test]
fn a_texture_is_painted_and_sampled() {
    let folder = scene(
        "",
        "
    def __init__(self):
        self.picture = sampler2D(1, 2, lambda x, y: vec3(y, 0, 0))
    def animate(self, time):
        self.picture.paint(0, int(time), vec4(0, 1, 0, 0))
    def fragment(self, position):
        return texture(self.picture, position * 0.5 + 0.5)",
    );
    live(&folder, |_, shader| {
        let texels = vec![0, 255, 0, 0, 255, 0, 0, 255];
        let texture = UniformValue::Texture { width: 1, height: 2, texels: texels.clone() };
        assert_eq!(shader.animate(0.0).unwrap(), [texture]);
        assert_eq!(shader.render(1, 2).unwrap(), texels);
        assert_eq!(shader.render(1, 1).unwrap(), [128, 128, 0, 128]);
        assert!(shader.render(0, 1).is_err());
        let error = shader.animate(2.0).unwrap_err();
        assert!(error.contains("scene.py:7:9") && error.contains("uncaught IndexError"), "{error}");
    });
}

#[test]
fn small_lists_and_constant_recursion_leave_only_arithmetic() {
    let folder = fragment(
        "def power(x, n):\n    return x if n == 1 else x * power(x, n - 1)",
        "terms = []\nfor n in [2, 3]:\n    terms.append(power(position.x, n))\n\
         return vec3(terms[0], terms[1], sin(0.0))",
    );
    let text = folder.output("kindling shader scene.py");
    let body = "float x = position.x;
    float t = x * x;
    frag_color = vec4(vec3(t, x * t, 0.0), 1.0);";
    assert!(
        text.ends_with(&format!(
            "void main() {{
    {body}
}}
"
        )),
        "{text}"
    );
    let flat = folder.output("kindling dump --stage flatten scene.py");
    assert!(flat.contains("float_mul") && !flat.contains("new"), "{flat}");
}

#[test]
fn a_generator_may_use_math() {
    let folder = fragment(
        "def weights():\n    for n in range(4):\n        yield 0.5 ** float(n)",
        "total = 0.0\nfor weight in weights():\n    total += weight\nreturn vec3(total)",
    );
    assert!(folder.output("kindling shader scene.py").contains("power(0.5, "));
}

/// Each case is what stands before the class, the body of `fragment`, the message, and the code
/// that it quotes.
fn assert_refused(cases: &[(&str, &str, &str, &str)]) {
    for (before, body, message, code) in cases {
        let ended = fragment(before, body).run("kindling shader scene.py");
        let mut lines = ended.stderr.lines();
        assert!(lines.next().is_some_and(|first| first.contains(message)), "{body}: {ended:?}");
        let marked = ended.stderr.lines().zip(lines).find(|(_, marks)| marks.contains('^'));
        assert!(marked.is_some_and(|(line, _)| line.contains(code)), "{body}: {ended:?}");
        assert_eq!((ended.status, &*ended.stdout), (Some(65), ""));
    }
}

#[test]
fn what_a_gpu_lacks_is_refused_at_its_line() {
    assert_refused(&[
        (
            "def f(n):\n    return n and f(n - 1)",
            "return vec3(f(int(position.x)))",
            "recursive",
            "f(n - 1)",
        ),
        ("", "return vec3(len(str(position.x)))", "no strings", "str("),
        ("", "if position.x > 0:\n    raise ValueError\nreturn vec3(0)", "no exceptions", "raise"),
        ("BIG = [1, 1 << 40]", "return vec3(BIG[int(position.x)])", "32 bits", "BIG["),
        ("", "return vec3(0) + position", "GLSL has no `vec3 + vec2`", "+ position"),
        (
            "from rpython.rlib.rarithmetic import r_uint",
            "return vec3(float(r_uint(position.x) % 7))",
            "no unsigned",
            "% 7",
        ),
        ("", "return position", "a vec3 or a vec4, not vec2", "def fragment"),
    ]);
}

#[test]
fn objects_that_need_a_heap_are_refused() {
    let link = "class Link(object):\n    def __init__(self, next):\n        self.next = next";
    let chain = "link, n = None, 0\nfor _ in range(int(position.x)):\n    link = Link(link)\n\
        while link:\n    link, n = link.next, n + 1\nreturn vec3(n)";
    let aliased =
        "z = position\nwhile z.y < 4:\n    z.x = 1\n    z = z + position\nreturn vec3(z, 0)";
    assert_refused(&[
        (
            "",
            "self.last = vec3(position, 0)\nreturn self.last",
            "a new object escapes",
            "self.last =",
        ),
        (link, chain, "this object escapes", "Link(link)"),
        ("RED = vec3(1, 0, 0)", "RED.y = position.y\nreturn RED", "all pixels share", "RED.y"),
        ("", aliased, "which object this changes", "z.x = 1"),
    ]);
}

#[test]
fn inlining_has_a_limit() {
    let calls = |n| {
        format!(
            "def f{}(x):\n    return f{n}(x) + f{n}(x + 1) * f{n}(x * 3) - f{n}(x * x)\n",
            n + 1
        )
    };
    let before =
        "def f0(x):\n    return x * x + 1\n".to_owned() + &(0..12).map(calls).collect::<String>();
    assert_refused(&[(&before, "return vec3(f12(position.x))", "too large", "f")]);
}

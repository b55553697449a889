// Shaders in the package and its command. `www/tests/pictures.spec.ts` draws them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { CompileError, compileShader, ShaderError } from "kindling-jit";
import { installGlslang } from "../../scripts/install.js";
import { COMMANDS, finish, read, SHADERS, STILL_SHADERS, scratch, script } from "./support.js";

const LAMP = read("www/tests/fixtures/lamp.py");
const ANIMATE = "self.level = time";

describe("glslangValidator", () => {
  const validator = installGlslang();
  const skip = !validator && "there is no glslangValidator, and no micromamba to install it";

  /** Compiles both stages and links them. */
  function validate(test, { vertex, fragment }) {
    const files = Object.entries({ "a.vert": vertex, "a.frag": fragment }).map(([name, text]) => {
      const file = scratch(test, name);
      writeFileSync(file, text);
      return file;
    });
    return spawnSync(validator, ["-l", ...files], { encoding: "utf8" });
  }

  for (const path of [...SHADERS, ...STILL_SHADERS]) {
    it(`accepts ${path}`, { skip }, async (test) => {
      const shader = await compileShader(script(read(path)));
      assert.match(shader.fragment, /^#version 300 es\n/);
      assert.deepEqual(shader.warnings, []);
      const { status, stdout } = validate(test, shader);
      assert.equal(status, 0, stdout);

      const fragment = `${shader.fragment}\nconst float wrong = 1;\n`;
      assert.notEqual(validate(test, { ...shader, fragment }).status, 0);
    });
  }
});

describe("compileShader", () => {
  it("gives values by the layout, and pixels that follow a change of class", async () => {
    const shader = await compileShader(script(LAMP));
    const { uniforms } = shader.layout;
    const level = uniforms.findIndex(({ path }) => path === "shader.level");
    const paint = uniforms.findIndex(({ classes }) => classes);
    for (const [time, name, pixel] of [
      [0.2, "Red", [51, 0, 0, 255]],
      [1.0, "Blue", [0, 0, 255, 255]],
    ]) {
      const values = shader.animate(time);
      assert.deepEqual(values[level], [time]);
      assert.equal(uniforms[paint].classes.find(({ id }) => id === values[paint][0]).name, name);
      assert.deepEqual([...shader.render(2, 1)], [...pixel, ...pixel]);
    }
    assert.throws(() => shader.animate("soon"), TypeError);
    assert.throws(() => shader.render(0, 1e9), TypeError);
  });

  it("rejects what a GPU can't do at its line", async () => {
    const source = LAMP.replace(
      "return vec3(level, 0.0, 0.0)",
      "return self.color(level - 1.0) if level > 1.0 else vec3(level)",
    );
    const line = source.split("\n").findIndex((text) => text.includes("self.color(")) + 1;
    const error = await compileShader(script(source)).catch((error) => error);
    assert.ok(error instanceof CompileError, error);
    assert.equal(error.diagnostics[0].line, line);
  });

  it("reports what `animate` prints, and then its traceback for good", async () => {
    const printed = [];
    const source = LAMP.replace(ANIMATE, `${ANIMATE}; print "tick"; assert time < 1.0`);
    const shader = await compileShader({
      ...script(source),
      onOutput: (text) => printed.push(text),
    });
    shader.animate(0);
    assert.equal(printed.join(""), "tick\n");
    for (const time of [2, 0]) {
      const isTraceback = (error) =>
        error instanceof ShaderError && /main\.py:\d+:\d+, in Lamp\.animate/.test(error.message);
      assert.throws(() => shader.animate(time), isTraceback);
      const agrees = ({ message, reason, position: { file, line, column } }) =>
        message.includes(`${file}:${line}:${column}, in Lamp.animate`) &&
        message.endsWith(`\nfatal error: ${reason}`);
      assert.throws(() => shader.animate(time), agrees);
    }
  });
});

it("uniforms are counted as WebGL packs them", async () => {
  const source = read("tests/shaders/refused/glsl_packing.py");
  await assert.rejects(compileShader(script(source)), /take 230 vectors/);
  // 200 rows of a `vec3`, and 24 rows of two `vec2`.
  const { layout } = await compileShader(script(source.replaceAll("range(60)", "range(48)")));
  assert.equal(layout.uniforms.length, 248);
  await assert.rejects(compileShader(script(source.replaceAll("range(60)", "range(49)"))), /225/);
});

it("both commands print the same shader, and refuse alike", async () => {
  const file = "examples/shaders/silk.py";
  for (const [args, status] of [
    [[file], 0],
    [["--vertex", file], 0],
    [["--uniforms", file], 0],
    [["--vertex", "--uniforms", file], 2],
    [["www/tests/fixtures/counter.py"], 65],
  ]) {
    const both = Object.values(COMMANDS).map((command) => finish(command, ["shader", ...args]));
    const [native, node] = await Promise.all(both);
    assert.deepEqual([native.status, node.status], [status, status], node.stderr);
    assert.equal(node.stdout, native.stdout);
    assert.equal(node.stdout === "", status !== 0);
  }
});

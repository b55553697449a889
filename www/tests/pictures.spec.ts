/** Each shader as WebGL draws its GLSL, against its `fragment` on the CPU through Wasm. */

import { expect, type Page, test } from "@playwright/test";
import { compileShader, type ShaderCode, type UniformValue } from "kindling-jit";
import { SHADERS, STILL_SHADERS } from "../../web/tests/support.js";
import { read } from "./page";

const SIDE = 64;
/** Before and after the materials change class. */
const TIMES = [1.25, 4.5];

const compiled = (path: string) =>
  compileShader({ files: { "main.py": read(path) }, main: "main.py" });

/** The share of pixels in which no channel differs by more than 2/255. */
function agreement(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const isClose = (at: number) => Math.abs((a[at] ?? NaN) - (b[at] ?? NaN)) <= 2;
  const pixels = Array.from({ length: SIDE * SIDE }, (_, pixel) => pixel * 4);
  return (
    pixels.filter((at) => [0, 1, 2, 3].every((byte) => isClose(at + byte))).length / pixels.length
  );
}

/** Draws all frames with one program. */
async function onGpu(page: Page, code: ShaderCode, frames: UniformValue[][]): Promise<number[][]> {
  const { fragment, vertex, layout } = code;
  return page.evaluate(
    async ({ renderer, code, frames, side }) => {
      const { ShaderRenderer } = await import(
        URL.createObjectURL(new Blob([renderer], { type: "text/javascript" }))
      );
      const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
      const gl = canvas.getContext("webgl2", { antialias: false });
      if (!gl) throw new Error("this Chromium has no WebGL2");
      const drawer = new ShaderRenderer(gl, code);
      return frames.map((values) => {
        const pixels = new Uint8Array(side * side * 4);
        drawer.draw(values);
        gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        if (gl.getError()) throw new Error("WebGL reports an error");
        return [...pixels];
      });
    },
    { renderer: read("dist/renderer.js"), code: { fragment, vertex, layout }, frames, side: SIDE },
  );
}

for (const path of STILL_SHADERS) {
  test(`${path} compiles in WebGL2, and every pixel agrees with the CPU`, async ({ page }) => {
    const shader = await compiled(path);
    const values = shader.animate(2);
    const cpu = shader.render(SIDE, SIDE);
    const [picture = []] = await onGpu(page, shader, [values]);
    expect(agreement(cpu, picture)).toBe(1);
    expect(new Set(cpu).size).toBeGreaterThan(4);
  });
}

for (const path of SHADERS) {
  test(`${path} agrees with the CPU to 2/255 on 99% of pixels`, async ({ page }) => {
    const shader = await compiled(path);
    const frames = TIMES.map((time) => ({
      values: shader.animate(time),
      cpu: shader.render(SIDE, SIDE),
    }));
    const values = frames.map((frame) => frame.values);
    // The CPU leaves `vertex` out, so the comparison takes that of a shader which has none.
    const isFlat = shader.layout.grid === 1;
    const { vertex } = isFlat ? shader : await compiled("www/tests/fixtures/lamp.py");
    const pictures = await onGpu(page, { ...shader, vertex }, values);

    for (const [index, { cpu }] of frames.entries()) {
      const share = agreement(cpu, pictures[index] ?? []);
      console.log(`${path} at ${TIMES[index]} s: ${(100 * share).toFixed(2)}% of pixels agree`);
      expect(share).toBeGreaterThanOrEqual(0.99);
      // The other frame's picture must fail the same check.
      expect(agreement(cpu, pictures[1 - index] ?? [])).toBeLessThan(0.9);
    }

    const [before = [], after = []] = values;
    if (path.endsWith("/materials.py")) {
      // So must one that differs only in having the earlier classes.
      const { uniforms } = shader.layout;
      const stale = after.map(
        (value, index) => (uniforms[index]?.classes && before[index]) || value,
      );
      const [unchanged = []] = await onGpu(page, shader, [stale]);
      expect(agreement(frames[1]?.cpu ?? [], unchanged)).toBeLessThan(0.9);
    }
    if (!isFlat) {
      // Its own `vertex` leaves a part of the square empty.
      const [lifted = []] = await onGpu(page, shader, [before]);
      const covered = lifted.filter((byte, at) => at % 4 === 3 && byte === 255).length / SIDE ** 2;
      expect(covered).toBeGreaterThan(0.2);
      expect(covered).toBeLessThan(0.8);
    }
  });
}

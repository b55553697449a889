/** A shader in the worker, which keeps it from one frame to the next. */

import {
  CompileError,
  compileShader,
  type Diagnostic,
  type RunError,
  type Shader,
  type ShaderCode,
  ShaderError,
  type Source,
  type UniformValue,
} from "kindling-jit";
import type { Progress } from "./run";

/** The timeout of the translation, and of each frame. */
const SECONDS = 10;
/** The cap on output, in characters. A write counts as at least `LEAST_COST`. */
const MOST_OUTPUT = 1 << 18;
const LEAST_COST = 32;

let shader: Shader | undefined;

export async function openShader(
  source: Source,
  report: (progress: Progress) => void,
): Promise<{ code?: ShaderCode; diagnostics: Diagnostic[] }> {
  let room = MOST_OUTPUT;
  function onOutput(text: string, stream: "stdout" | "stderr"): void {
    if (room < 0) return;
    report({ text: text.slice(0, room), stream });
    room -= Math.max(text.length, LEAST_COST);
    if (room < 0) report({ text: "\nThere is too much output to show.\n", stream: "note" });
  }
  try {
    shader = await compileShader({ ...source, timeout: SECONDS, maxMemory: "1G", onOutput });
  } catch (error) {
    if (error instanceof CompileError) return { diagnostics: error.diagnostics };
    throw error;
  }
  const { fragment, vertex, layout, warnings } = shader;
  return { code: { fragment, vertex, layout, warnings }, diagnostics: warnings };
}

/** A failure is returned as data, since an error loses its fields on the way to the page. */
export function animate(time: number): UniformValue[] | RunError {
  if (!shader) throw new Error("no shader is open");
  try {
    return shader.animate(time);
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return { reason: error.reason, position: error.position, traceback: error.message };
  }
}

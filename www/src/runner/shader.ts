/** The run of a shader. It has a worker to itself, so an `animate` that never returns can be ended. */

import type { Diagnostic, RunError, ShaderCode, Source, UniformValue } from "kindling-jit";
import { converse } from "./ask";
import type { Progress } from "./run";
import type { Run } from "./runs";

export interface LiveShader {
  code: ShaderCode;
  /** Never settles once the run is over. */
  animate(time: number): Promise<UniformValue[]>;
  /** The latest frame, which outlasts the view that drew it. */
  frame?: { time: number; values: UniformValue[] };
}

export interface ShaderRun {
  live?: LiveShader;
  diagnostics: Diagnostic[];
  failure?: RunError;
}

/** Resolves when the run is over. */
export async function runShader(
  source: Source,
  signal: AbortSignal,
  show: (change: Partial<Run>) => void,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const failed = new AbortController();
  const over = AbortSignal.any([signal, failed.signal]);
  const ended = new Promise((resolve) => over.addEventListener("abort", resolve));
  const request = converse(over, onProgress);
  let shader: ShaderRun = { diagnostics: [] };

  function fail(failure: RunError): Promise<never> {
    onProgress({ stream: "stderr", text: `${failure.traceback}\n` });
    show({ phase: "finished", shader: { ...shader, failure } });
    failed.abort();
    return new Promise(() => {});
  }

  const crash = (reason: string) => fail({ reason, position: null, traceback: reason });

  request("openShader", source).then(({ code, diagnostics }) => {
    for (const { rendered } of diagnostics) onProgress({ stream: "stderr", text: `${rendered}\n` });
    const animate = (time: number) =>
      request("animate", time).then((it) => (Array.isArray(it) ? it : fail(it)), crash);
    shader = { live: code && { code, animate }, diagnostics };
    show({ phase: code ? "drawing" : "finished", shader });
    if (!code) failed.abort();
  }, crash);
  await ended;
}

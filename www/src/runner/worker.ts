/** All that could take long is done here, so that the page never freezes. */

import * as kindling from "kindling-jit";
import { animate, openShader } from "./animation";
import type { Sketch } from "./layout";
import { watchLifeline } from "./lifeline";
import { runCapped } from "./run";

const SERVICES = {
  run({ lifeline, ...options }: kindling.RunOptions & { lifeline?: string }) {
    const interrupted = lifeline ? watchLifeline(lifeline) : undefined;
    return runCapped({ ...options, interrupted }, (progress) => postMessage({ progress }));
  },
  check: (source: kindling.Source) => kindling.check(source, { types: true }),
  callGraph: kindling.callGraph,
  pipeline: kindling.pipeline,
  shaderPipeline: kindling.shaderPipeline,
  openShader: (source: kindling.Source) =>
    openShader(source, (progress) => postMessage({ progress })),
  animate,
  disassemble: (modules: kindling.CompiledModule[]) =>
    Promise.all(modules.map(kindling.disassemble)),
  layOut: async (sketch: Sketch) => (await import("./layout")).layOut(sketch),
};

export type Services = typeof SERVICES;

addEventListener("message", async ({ data: { service, input } }) => {
  try {
    postMessage({ result: await SERVICES[service as keyof Services](input) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
});

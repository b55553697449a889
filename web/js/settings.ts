/** The checks before any program starts: of its options, and of the engine. */

import type { JitSetting } from "./player/types.js";

export interface Setup {
  jit?: JitSetting;
  maxMemory?: number | string;
  gcStress?: number;
}

function jitText(jit: Setup["jit"]): string | undefined {
  if (jit === undefined || typeof jit === "string") return jit;
  if (!jit) return "off";
  const given = Object.entries(jit).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}=${value}`).join(",") || "on";
}

/** As `SetupRequest` in `web/host` reads it. */
export function setupOf({ jit, maxMemory, gcStress }: Setup): object {
  return { jit: jitText(jit), maxMemory: maxMemory?.toString(), gcStress };
}

export function timeoutOf(timeout: number | undefined): number | undefined {
  if (timeout === undefined || timeout > 0) return timeout;
  throw new TypeError("the timeout must be a positive number of seconds");
}

export function checkSizes(options: { maxOutput?: number; maxFileSpace?: number }): void {
  for (const name of ["maxOutput", "maxFileSpace"] as const) {
    const size = options[name] ?? 0;
    if (!(typeof size === "number" && size >= 0)) {
      throw new TypeError(`\`${name}\` must be a number of bytes`);
    }
  }
}

const BROWSERS = "Use Chrome 112, Firefox 121 or Safari 18.2, or a later version.";

/** A module whose one function is `return_call 0`. */
const TAIL_CALL = [
  [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00],
  [0x01, 0x04, 0x01, 0x60, 0x00, 0x00],
  [0x03, 0x02, 0x01, 0x00],
  [0x0a, 0x06, 0x01, 0x04, 0x00, 0x12, 0x00, 0x0b],
].flat();

/** Programs make tail calls with the JIT off too, and an engine's own error would not name them. */
export function requireTailCalls(): void {
  if (typeof WebAssembly !== "object" || WebAssembly.validate(Uint8Array.from(TAIL_CALL))) return;
  throw new Error(
    `This browser can't run programs: it lacks WebAssembly's tail calls. ${BROWSERS}`,
  );
}

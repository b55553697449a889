/** Shaders: GLSL for the GPU, and the Wasm that gives its uniforms their values. */

import * as compiler from "./compiler.js";
import { DEAF, MemorySystem } from "./memory-system.js";
import { Output } from "./output.js";
import { refusalOf } from "./program.js";
import { jobOf } from "./run.js";
import type {
  Limits,
  Position,
  RunError,
  ShaderCode,
  Source,
  Stream,
  UniformValue,
} from "./types.js";

/** The `timeout` holds for the translation, and anew for each call. */
export interface ShaderOptions extends Source, Limits {
  /** Hears of what import time and `animate` print. */
  onOutput?: (text: string, stream: Stream) => void;
}

/** A compiled shader. Its methods work on the calling thread, and throw a `ShaderError` if the Python code fails. */
export interface Shader extends ShaderCode {
  /** Runs the object's `animate`, and gives a value for each of `layout.uniforms`. */
  animate(time: number): UniformValue[];
  /**
   * Runs `fragment` on the CPU, with the objects as the last `animate` left them, and without
   * `vertex`. Gives RGBA bytes with the bottom row first, as WebGL's `readPixels` does.
   */
  render(width: number, height: number): Uint8Array<ArrayBuffer>;
}

/** A shader's Python code has failed. The message is the traceback; each later call throws it again. */
export class ShaderError extends Error {
  override readonly name = "ShaderError";
  /** The traceback's cause, as a phrase. */
  readonly reason: string;
  /** The traceback's innermost frame. */
  readonly position: Position | null;

  constructor(message = "", options: { cause?: unknown } & Partial<RunError> = {}) {
    super(message, options);
    this.reason = options.reason ?? message;
    this.position = options.position ?? null;
  }
}

const LARGEST_SIDE = 4096;

/** Imports a module and translates its `shader`. Rejects with a `CompileError` if it is refused. */
export async function compileShader(options: ShaderOptions): Promise<Shader> {
  const [job, { onOutput }] = [jobOf(options), options];
  // No exception may unwind through Rust, so one from the listener waits for the call's end.
  const thrown: unknown[] = [];
  function output(stream: Stream): Output {
    return new Output(0, (text) => {
      try {
        onOutput?.(text, stream);
      } catch (error) {
        thrown.push(error);
      }
    });
  }
  const outputs = { stdout: output("stdout"), stderr: output("stderr") };
  const write = (bytes: Uint8Array, stream: Stream) => outputs[stream].write(bytes);
  const isInterrupted = () => thrown.length > 0;
  const system = new MemorySystem(job, { ...DEAF, write, isInterrupted });
  const session = await compiler.shader(job, { system });
  if (thrown.length > 0) throw thrown[0];
  if (Array.isArray(session)) throw refusalOf(session);

  function call<Result>(work: () => Result): Result {
    let result: Result | undefined;
    try {
      if (thrown.length === 0) result = work();
    } catch (error) {
      // Rust throws plain data, and the engine its own errors.
      const failure = error as RunError | Error;
      thrown.push(
        failure instanceof Error ? failure : new ShaderError(failure.traceback.trimEnd(), failure),
      );
    }
    if (thrown.length > 0) throw thrown[0];
    return result as Result;
  }

  return {
    ...session.code(),
    animate(time) {
      if (!Number.isFinite(time)) throw new TypeError("the time must be a number of seconds");
      return call(() => session.animate(time)).map((value) => {
        const [width, height, texels] = value;
        return texels instanceof Uint8Array ? { width, height, texels } : value;
      }) as UniformValue[];
    },
    render(width, height) {
      const fits = (side: number) => Number.isInteger(side) && side > 0 && side <= LARGEST_SIDE;
      if (!fits(width) || !fits(height)) {
        throw new TypeError(`a picture's sides must be whole numbers from 1 to ${LARGEST_SIDE}`);
      }
      return call(() => session.render(width, height));
    },
  };
}

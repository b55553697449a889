/** The loop of frames: the worker animates, and then the GPU draws. Neither gets a backlog. */

import { ShaderRenderer } from "kindling-jit";
import type { LiveShader } from "../../runner/shader";

export interface Trouble {
  kind: "unsupported" | "lost" | "refused";
  detail?: string;
}

interface Listener {
  onFrame(frame: LiveShader["frame"]): void;
  onTrouble(trouble: Trouble | undefined): void;
  onStall(isStalled: boolean): void;
}

/** Values that change faster than this can't be read. */
const REPORT_MS = 100;
const STALL_MS = 1000;
/** The most that the clock advances in one frame, as when the tab was hidden. */
const LONGEST_STEP_MS = 500;
/** The picture starts small, grows while frames are quick, and shrinks when they are slow. */
const [LEAST_SIDE, MOST_SIDE] = [160, 1200];
const [QUICK_MS, SLOW_MS] = [45, 120];

const nextFrame = () => new Promise<number>(requestAnimationFrame);

export class Player {
  readonly #canvas: HTMLCanvasElement;
  readonly #live: LiveShader;
  readonly #listener: Listener;
  readonly #closed = new AbortController();
  readonly #gl: WebGL2RenderingContext | null;
  #renderer: ShaderRenderer | undefined;
  #side = LEAST_SIDE;
  #isPlaying = false;
  #isLooping = false;

  constructor(canvas: HTMLCanvasElement, live: LiveShader, listener: Listener) {
    [this.#canvas, this.#live, this.#listener] = [canvas, live, listener];
    this.#gl = canvas.getContext("webgl2", { antialias: live.code.layout.grid > 1 });
    const { signal } = this.#closed;
    const onLost = (event: Event) => {
      // Asks the browser to restore the lost WebGL context.
      event.preventDefault();
      this.#renderer = undefined;
      listener.onTrouble({ kind: "lost" });
    };
    canvas.addEventListener("webglcontextlost", onLost, { signal });
    canvas.addEventListener("webglcontextrestored", () => this.#prepare(), { signal });
    this.#prepare();
  }

  setPlaying(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    void this.#loop();
  }

  close(): void {
    this.#closed.abort();
    this.#renderer = undefined;
    // A page may have only a few contexts, and can't wait for this one to be collected.
    this.#gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  #prepare(): void {
    if (!this.#gl) {
      this.#listener.onTrouble({ kind: "unsupported" });
      return;
    }
    try {
      this.#renderer = new ShaderRenderer(this.#gl, this.#live.code);
      this.#side = LEAST_SIDE;
      this.#listener.onTrouble(undefined);
      if (!this.#isPlaying) void this.#draw(this.#fullSide());
    } catch (error) {
      const detail = (error as Error).message;
      this.#listener.onTrouble(
        this.#gl.isContextLost() ? { kind: "lost" } : { kind: "refused", detail },
      );
    }
  }

  async #loop(): Promise<void> {
    if (this.#isLooping) return;
    this.#isLooping = true;
    const [live, listener] = [this.#live, this.#listener];
    let [last, reported] = [await nextFrame(), -Infinity];
    while (!this.#closed.signal.aborted && (this.#isPlaying || !live.frame)) {
      const now = performance.now();
      const time = live.frame ? live.frame.time + Math.min(now - last, LONGEST_STEP_MS) / 1000 : 0;
      last = now;
      const timer = setTimeout(listener.onStall, STALL_MS, true);
      live.frame = { time, values: await live.animate(time) };
      clearTimeout(timer);
      listener.onStall(false);
      if (now - reported >= REPORT_MS) {
        listener.onFrame(live.frame);
        reported = now;
      }
      const ms = await this.#draw(this.#side);
      const growth = ms < QUICK_MS ? 1.1 : ms > SLOW_MS ? 0.8 : 1;
      this.#side = Math.min(Math.max(LEAST_SIDE, this.#side * growth), this.#fullSide());
    }
    this.#isLooping = false;
    // A still picture can afford all its pixels.
    listener.onFrame(live.frame);
    await this.#draw(this.#fullSide());
  }

  #fullSide(): number {
    return Math.min(Math.max(this.#canvas.clientWidth * devicePixelRatio, LEAST_SIDE), MOST_SIDE);
  }

  /** Waits until the GPU is done, and for one frame at least. Gives the time that this took. */
  async #draw(side: number): Promise<number> {
    const [gl, canvas, start] = [this.#gl, this.#canvas, performance.now()];
    let fence: WebGLSync | null = null;
    if (gl && this.#renderer && this.#live.frame) {
      const pixels = Math.round(side);
      if (canvas.width !== pixels || canvas.height !== pixels)
        canvas.width = canvas.height = pixels;
      this.#renderer.draw(this.#live.frame.values);
      fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      gl.flush();
    }
    do await nextFrame();
    while (
      gl &&
      fence &&
      this.#renderer &&
      gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED
    );
    if (this.#renderer) gl?.deleteSync(fence);
    return performance.now() - start;
  }
}

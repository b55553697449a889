import { Bytes } from "./bytes.js";
import type { Listeners, Stream } from "./player/types.js";

const DEFAULT_LIMIT = 64 << 20;
/** The cap on `maxOutput`: half the length of V8's longest string. */
const HIGHEST_LIMIT = 256 << 20;
/** The most bytes that a listener hears at once. */
const PIECE = 1 << 20;

const decoder = () => new TextDecoder("utf-8", { ignoreBOM: true });

/** One stream of a run. A listener hears all of it, and its start is kept. */
export class Output {
  readonly #kept = new Bytes();
  readonly #decoder = decoder();
  readonly #limit: number;
  readonly #listener: ((text: string) => void) | undefined;
  omitted = 0;

  constructor(limit = DEFAULT_LIMIT, listener?: (text: string) => void) {
    this.#limit = Math.floor(Math.min(limit, HIGHEST_LIMIT));
    this.#listener = listener;
  }

  write(bytes: Uint8Array): void {
    const kept = bytes.subarray(0, this.#limit - this.#kept.size);
    this.#kept.write(this.#kept.size, kept);
    this.omitted += bytes.length - kept.length;
    for (let at = 0; this.#listener && at < bytes.length; at += PIECE) {
      this.#tell(this.#decoder.decode(bytes.subarray(at, at + PIECE), { stream: true }));
    }
  }

  /** The start of the stream, up to its limit. */
  get bytes(): Uint8Array {
    return this.#kept.bytes.slice();
  }

  /** Gives what was kept as text, without half a character at a cut. */
  finish(): string {
    this.#tell(this.#decoder.decode());
    return decoder().decode(this.#kept.bytes, { stream: this.omitted > 0 });
  }

  #tell(text: string): void {
    if (text) this.#listener?.(text);
  }
}

/** Both streams of a run. */
export class Outputs {
  readonly #streams: Record<Stream, Output>;
  readonly #onBytes: Listeners["onBytes"];

  constructor({ maxOutput, onOutput, onBytes }: Listeners & { maxOutput?: number }) {
    const output = (stream: Stream) =>
      new Output(maxOutput, onOutput && ((text) => onOutput(text, stream)));
    this.#streams = { stdout: output("stdout"), stderr: output("stderr") };
    this.#onBytes = onBytes;
  }

  readonly write = (bytes: Uint8Array, stream: Stream): void => {
    this.#streams[stream].write(bytes);
    this.#onBytes?.(bytes.slice(), stream);
  };

  /** Their share of a run's result. */
  finish() {
    const { stdout, stderr } = this.#streams;
    const omitted = { stdout: stdout.omitted, stderr: stderr.omitted };
    const bytes = { stdout: stdout.bytes, stderr: stderr.bytes };
    return { stdout: stdout.finish(), stderr: stderr.finish(), bytes, omitted };
  }
}

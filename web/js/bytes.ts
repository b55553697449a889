/** A growable byte buffer. */
export class Bytes {
  #buffer: Uint8Array;
  size: number;

  /** Copies `content`. `name` is for the error if it is of no type that has bytes. */
  constructor(content: string | Uint8Array = "", name = "") {
    this.#buffer = bytesOf(content, name);
    this.size = this.#buffer.length;
  }

  /** A view that is valid until the next write. */
  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.size);
  }

  write(position: number, bytes: Uint8Array): void {
    const end = position + bytes.length;
    if (end > this.#buffer.length) {
      const larger = new Uint8Array(Math.max(end, 2 * this.size));
      larger.set(this.bytes);
      this.#buffer = larger;
    }
    this.#buffer.set(bytes, position);
    this.size = Math.max(this.size, end);
  }

  /** Truncates the buffer, or pads it with zeros. */
  resize(size: number): void {
    const resized = new Uint8Array(size);
    resized.set(this.bytes.subarray(0, size));
    this.#buffer = resized;
    this.size = size;
  }
}

/** A copy of bytes, or text as UTF-8. */
export function bytesOf(content: unknown, name: string): Uint8Array<ArrayBuffer> {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof ArrayBuffer) return new Uint8Array(content.slice(0));
  if (!ArrayBuffer.isView(content)) throw new TypeError(`\`${name}\` must be a string or bytes`);
  return new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice();
}

/** JavaScript's side of the values that cross to and from a VM. The player checks their types. */

import { reclaim } from "../engine.js";
import type { ValueKind } from "../generated/system.types.js";
import type { bindings } from "./player.bindings.js";
import type { Handle, Value } from "./types.js";

export type Bindings = ReturnType<typeof bindings>;

const PLACES = 2 ** 32;
/** The code units that one call of `fromCharCode` may take. */
const UNITS = 8192;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** The handles that may be made before V8 is asked to look for dropped ones. It can't see what they keep. */
const HANDLES_PER_COLLECTION = 20_000;

/** All that handles have of their VM, so that one which is disposed of is freed though they are kept. */
class Owner {
  release: ((handleClass: number, place: number) => void) | undefined;
  readonly #dropped = new FinalizationRegistry((bits: number) => this.remove(bits));
  #count = 0;
  /** The lowest that the count has been since the last collection. */
  #floor = 0;

  add(handle: Handle, bits: number): void {
    this.#dropped.register(handle, bits, handle);
    if (++this.#count < 2 * this.#floor + HANDLES_PER_COLLECTION) return;
    this.#floor = this.#count;
    reclaim();
  }

  remove(bits: number, handle?: Handle): void {
    if (handle) this.#dropped.unregister(handle);
    this.#floor = Math.min(this.#floor, --this.#count);
    this.release?.(Math.floor(bits / PLACES), bits % PLACES);
  }
}

class ObjectHandle implements Handle {
  readonly className: string;
  readonly #owner: Owner;
  /** Its class and its place, until it is disposed of. */
  #bits: number | undefined;

  constructor(owner: Owner, className: string, bits: number) {
    this.className = className;
    this.#owner = owner;
    this.#bits = bits;
    owner.add(this, bits);
  }

  dispose(): void {
    const bits = this.#bits;
    this.#bits = undefined;
    if (bits !== undefined) this.#owner.remove(bits, this);
  }

  /** Its bits, or a phrase for why that VM can't take it. */
  static bitsFor(handle: ObjectHandle, owner: Owner): number | string {
    if (handle.#owner !== owner) return "a handle of another VM";
    return handle.#bits ?? `a stale handle to ${handle.className}, which was disposed of`;
  }
}

/** Lets `using` dispose of a class's instances, where the engine has that. */
export function makeDisposable({ prototype }: { prototype: { dispose(): void } }): void {
  if (Symbol.dispose) Object.assign(prototype, { [Symbol.dispose]: prototype.dispose });
}

makeDisposable(ObjectHandle);

function describe(value: unknown): string {
  if (value instanceof Promise) return "a promise: calls are synchronous";
  return Array.isArray(value)
    ? "an array"
    : typeof value === "object"
      ? "an object"
      : `a ${typeof value}`;
}

export class Values {
  readonly #bindings: Bindings;
  readonly #classNames: string[];
  readonly #owner = new Owner();

  constructor(bindings: Bindings, classNames: string[], release: Owner["release"]) {
    this.#bindings = bindings;
    this.#classNames = classNames;
    this.#owner.release = release;
  }

  /** Cuts the handles off from the VM. */
  abandon(): void {
    this.#owner.release = undefined;
  }

  /** Puts a value onto the player's stack. */
  give(value: unknown): void {
    const player = this.#bindings;
    if (typeof value === "number") player.giveNumber(value);
    else if (typeof value === "string") this.#giveString(value);
    else if (value === null || value === undefined) player.giveNone();
    else if (typeof value === "boolean") player.giveBool(value);
    else if (value instanceof ObjectHandle) this.#giveHandle(value);
    else if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) === value) player.giveBigInt(value);
      else player.giveUnfit("a bigint beyond 64 bits");
    } else if (ArrayBuffer.isView(value)) {
      player.giveBytes(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    } else if (value instanceof ArrayBuffer) player.giveBytes(new Uint8Array(value));
    else player.giveUnfit(describe(value));
  }

  #giveString(text: string): void {
    if (!LONE_SURROGATE.test(text)) this.#bindings.giveText(text);
    else this.#bindings.giveUnits(new Uint16Array(text.length).map((_, at) => text.charCodeAt(at)));
  }

  #giveHandle(handle: ObjectHandle): void {
    const bits = ObjectHandle.bitsFor(handle, this.#owner);
    if (typeof bits === "string") this.#bindings.giveUnfit(bits);
    else this.#bindings.giveHandle(Math.floor(bits / PLACES), bits % PLACES);
  }

  /** Takes a value of a declared kind from the player's stack. */
  take(kind: ValueKind): Value | undefined {
    const player = this.#bindings;
    if (kind === "str" || kind === "bytes") return this.takeText();
    if (typeof kind === "object") return this.#takeHandle();
    const number = player.takeNumber();
    if (kind === "int") return Number.isNaN(number) ? player.takeBigInt() : number;
    return kind === "float" ? number : kind === "bool" ? number !== 0 : undefined;
  }

  takeText(): string | Uint8Array | null {
    const taken = this.#bindings.takeText();
    if (!(taken instanceof Uint16Array)) return taken;
    let text = "";
    for (let at = 0; at < taken.length; at += UNITS) {
      text += String.fromCharCode(...taken.subarray(at, at + UNITS));
    }
    return text;
  }

  #takeHandle(): Handle | null {
    const bits = this.#bindings.takeHandle();
    if (bits < 0) return null;
    const className = this.#classNames[Math.floor(bits / PLACES)] ?? "";
    return new ObjectHandle(this.#owner, className, bits);
  }
}

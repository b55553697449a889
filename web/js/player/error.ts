import type { VmErrorKind, VmFailure } from "./types.js";

/** A call of a VM has failed. Its `cause` is what an import threw, if the program let that through. */
export class VmError extends Error implements VmFailure {
  override readonly name = "VmError";
  readonly kind: VmErrorKind;
  readonly className: string | undefined;
  readonly traceback: string;

  constructor(
    kind: VmErrorKind,
    message: string,
    details: { className?: string; traceback?: string } & ErrorOptions = {},
  ) {
    super(message, details);
    this.kind = kind;
    this.className = details.className;
    this.traceback = details.traceback ?? "";
    // An error that nobody catches is printed by its stack.
    if (this.traceback) this.stack = `${this.stack}\n${this.traceback.trimEnd()}`;
  }
}

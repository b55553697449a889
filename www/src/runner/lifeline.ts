/**
 * Tells a busy worker to stop. It gets no messages, and shared memory needs special headers, but
 * it can see whether the page has revoked the address of a blob.
 */

const EVERY_MS = 200;

export const newLifeline = () => URL.createObjectURL(new Blob());

export const cutLifeline = (address: string) => URL.revokeObjectURL(address);

function holds(address: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** Gives the worker's test of whether the page has revoked the address. Undefined where a page may not fetch blobs at all. */
export function watchLifeline(address: string): (() => boolean) | undefined {
  if (!holds(address)) return undefined;
  let [due, isCut] = [performance.now() + EVERY_MS, false];
  return () => {
    if (!isCut && performance.now() >= due) {
      isCut = !holds(address);
      due = performance.now() + EVERY_MS;
    }
    return isCut;
  };
}

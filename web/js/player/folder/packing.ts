/** Reads the bytes that `core/src/web_folder/packing.rs` has written as a string. */

/** The string starts with the character of each byte, and none is beyond this. */
const CHARACTERS = 512;

export function unpack(packed: string): Uint8Array<ArrayBuffer> {
  const [table, bytes] = [new Uint8Array(CHARACTERS), new Uint8Array(packed.length - 256)];
  for (let byte = 0; byte < 256; byte++) table[packed.charCodeAt(byte)] = byte;
  for (let at = 0; at < bytes.length; at++)
    bytes[at] = table[packed.charCodeAt(at + 256)] as number;
  return bytes;
}

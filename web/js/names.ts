/**
 * Paths, arguments and environment variables as the core has them: text in which a byte that is no
 * part of UTF-8 stands as a zero and then the character with that byte's value.
 */

const ESCAPE = /\0([\x80-\xff])/;
/** One character of UTF-8 beyond ASCII, or else a stray byte, in text that has a character a byte. */
const BEYOND_ASCII =
  /((?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf])|[\x80-\xff]/g;
const SURROGATES = 0xdc00;

export function bytesOfName(name: string): Uint8Array {
  const pieces = name
    .split(ESCAPE)
    .flatMap((piece, index) =>
      index % 2 ? [piece.charCodeAt(0)] : [...new TextEncoder().encode(piece)],
    );
  return Uint8Array.from(pieces);
}

/** `latin1` has a character for each byte. */
export function nameOfBytes(latin1: string): string {
  return latin1.replace(BEYOND_ASCII, (bytes, character) =>
    character ? decodeURIComponent(escape(bytes)) : `\0${bytes}`,
  );
}

/** For the package's users, such a byte is the lone surrogate U+DC00 plus its value, as in Python 3. */
export function toPublic(name: string): string {
  return name.replace(new RegExp(ESCAPE, "g"), (_, byte) =>
    String.fromCharCode(SURROGATES + byte.charCodeAt(0)),
  );
}

export function fromPublic(name: string): string {
  return name.replace(
    /[\udc80-\udcff]/gu,
    (lone) => `\0${String.fromCharCode(lone.charCodeAt(0) - SURROGATES)}`,
  );
}

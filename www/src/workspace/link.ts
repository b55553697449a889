/** A share link: `#code=`, then the workspace's JSON, gzipped, in URL-safe Base64. */

import { parseWorkspace, type Workspace } from "./workspace";

const PREFIX = "#code=";
const MOST_BYTES = 32 << 20;

export const isLink = (fragment: string) => fragment.startsWith(PREFIX);

export async function encodeLink(workspace: Workspace): Promise<string> {
  const json = new Blob([JSON.stringify(workspace)]).stream();
  const zipped = new Response(json.pipeThrough(new CompressionStream("gzip")));
  const bytes = new Uint8Array(await zipped.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The browser's own decoder checks gzip's checksum, so a link that is cut or changed rejects. */
export async function decodeLink(fragment: string): Promise<Workspace> {
  const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError("the link holds too much");
      output.enqueue(chunk);
    },
  });
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return parseWorkspace(await new Response(json.pipeThrough(limit)).text());
}

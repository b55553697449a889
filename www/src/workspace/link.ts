/** A share link: `#code=`, then the workspace's JSON, gzipped, in URL-safe Base64. */

import { fromBase64, toBase64 } from "./base64";
import { parseWorkspace, type Workspace, workspaceJson } from "./workspace";

const PREFIX = "#code=";
const MOST_BYTES = 32 << 20;
/** Firefox opens no address of more than 1 MiB. */
const LONGEST_LINK = 1_000_000;

export const isLink = (fragment: string) => fragment.startsWith(PREFIX);

/** Undefined if the link would be too large to open. */
export async function encodeLink(workspace: Workspace): Promise<string | undefined> {
  const json = new Blob([workspaceJson(workspace)]);
  if (json.size > MOST_BYTES) return undefined;
  const zipped = new Response(json.stream().pipeThrough(new CompressionStream("gzip")));
  const fragment = PREFIX + toBase64(new Uint8Array(await zipped.arrayBuffer()));
  return fragment.length > LONGEST_LINK ? undefined : fragment;
}

/** The browser's own decoder checks gzip's checksum, so a link that is cut or changed rejects. */
export async function decodeLink(fragment: string): Promise<Workspace> {
  const bytes = fromBase64(fragment.slice(PREFIX.length));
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

/** A static host that lets browsers cache every file for an hour, and to which releases are deployed. */

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const SITE = new URL("../dist/", import.meta.url);
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The built site with this title and version, and with other names for all its assets. */
function release(name: string): Map<string, Buffer | string> {
  const assets = readdirSync(new URL("assets", SITE));
  const renamed = (text: string) =>
    assets.reduce((all, asset) => all.replaceAll(asset, `${name}-${asset}`), text);
  const paths = [
    "index.html",
    "icon.svg",
    "offline.js",
    ...assets.map((asset) => `assets/${asset}`),
  ];
  return new Map(
    paths.map((path): [string, Buffer | string] => {
      const bytes = readFileSync(new URL(path, SITE));
      if (path.endsWith(".wasm")) return [renamed(path), bytes];
      const text = renamed(bytes.toString())
        .replace("<title>Kindling", `<title>${name}`)
        .replace('SITE = {"version":"', `$&${name}`);
      return [renamed(path), text];
    }),
  );
}

export async function cachingHost() {
  let files = release("first");
  const server = createServer(({ url = "/" }, response) => {
    const path = url.slice(1) || "index.html";
    const headers = { "Content-Type": TYPES[extname(path)], "Cache-Control": "max-age=3600" };
    if (files.has(path)) response.writeHead(200, headers).end(files.get(path));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    deploy(name: string): void {
      files = release(name);
    },
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}

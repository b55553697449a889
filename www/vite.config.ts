import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** Emits the service worker, with the list of the site's files. */
function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const files = Object.keys(bundle).filter((name) => name !== "index.html");
      const entry = Object.values(bundle).find((file) => file.type === "chunk" && file.isEntry);
      const page = bundle["index.html"];
      const hash = createHash("sha256").update(files.join());
      hash.update(page?.type === "asset" ? page.source : "");
      hash.update(readFileSync(new URL("public/icon.svg", import.meta.url)));
      const site = { version: hash.digest("hex").slice(0, 12), entry: entry?.fileName, files };
      const script = readFileSync(new URL("offline.js", import.meta.url), "utf8");
      const source = `const SITE = ${JSON.stringify(site)};\n${script}`;
      this.emitFile({ type: "asset", fileName: "offline.js", source });
    },
  };
}

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any static host.
  base: "./",
  plugins: [offline()],
  // Preact has React's interface in a tenth of its bytes.
  resolve: { alias: { react: "preact/compat", "react-dom": "preact/compat" } },
  worker: { format: "es" },
  build: {
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    // Libraries written for React mark themselves "use client", and probe for its newest parts.
    rolldownOptions: {
      onLog: (level, log, show) => log.id?.includes("node_modules") || show(level, log),
    },
  },
});

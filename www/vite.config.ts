import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Emits the service worker, with the list of the site's files. */
function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const files = [
        "./",
        "icon.svg",
        ...Object.keys(bundle).filter((name) => name !== "index.html"),
      ];
      const version = createHash("sha256").update(files.join()).digest("hex").slice(0, 12);
      const script = readFileSync(new URL("offline.js", import.meta.url), "utf8");
      const source = `const SITE = ${JSON.stringify({ version, files })};\n${script}`;
      this.emitFile({ type: "asset", fileName: "offline.js", source });
    },
  };
}

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any static host.
  base: "./",
  plugins: [react(), offline()],
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1200, reportCompressedSize: false },
});

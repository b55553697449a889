// Times what a visitor of the playground waits for, each time in a fresh profile.

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview, runnerImport } from "vite";
import { chromiumOptions } from "../../scripts/install.js";
import { root } from "../../scripts/shell.js";

const fromPage = async (file) => (await runnerImport(join(root, "www/src", file))).module;

/** Playwright's own waits poll ever more slowly, and this looks at each frame. */
function shown(page, selector, text = "") {
  const isThere = ([selector, text]) =>
    [...document.querySelectorAll(selector)].some((it) => it.textContent.startsWith(text));
  return page.waitForFunction(isThere, [selector, text], { timeout: 120_000 });
}

async function open(page, link, status = "Finished") {
  await page.goto(link);
  await shown(page, "output", status);
}

/** For each feature, what leads up to it and what is timed. A run there always has the coach on. */
const STEPS = {
  check: [
    async (page, link) => {
      await open(page, link);
      await page.getByRole("textbox", { name: "Interpreter source" }).focus();
      await page.keyboard.press("ControlOrMeta+End");
      // The editor draws the lines that it has jumped to in a later frame.
      await page.waitForTimeout(200);
    },
    async (page) => {
      await page.keyboard.insertText("def main(argv):\n    return 'a' - 1\n");
      await shown(page, ".cm-lintRange-error");
    },
  ],
  dump: [
    open,
    async (page) => {
      await page.getByRole("tab", { name: "Pipeline" }).click();
      await shown(page, "[aria-label='Text of the function'] [role=option]");
    },
  ],
  explain: [() => {}, open],
  shader: [() => {}, (page, link) => open(page, link, "Drawing")],
};

export async function playground() {
  const { encodeLink } = await fromPage("workspace/link.ts");
  const { newWorkspace } = await fromPage("workspace/workspace.ts");
  const address = { host: "127.0.0.1", port: 0 };
  const server = await preview({ root: join(root, "www"), logLevel: "error", preview: address });
  const browser = await chromium.launch(chromiumOptions());
  return {
    async time({ feature, source }) {
      if (!Object.hasOwn(STEPS, feature)) return Number.NaN;
      const workspace = newWorkspace("Bench", [{ name: "main.py", text: source }], "main.py");
      const link = server.resolvedUrls.local[0] + (await encodeLink(workspace));
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      const [prepare, timed] = STEPS[feature];
      await prepare(page, link);
      const started = performance.now();
      await timed(page, link);
      const ms = performance.now() - started;
      await page.close();
      return ms;
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

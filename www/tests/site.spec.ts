import { gzipSync } from "node:zlib";
import { expect, firefox } from "@playwright/test";
import { which } from "../../scripts/shell.js";
import { COUNTER, Playground, read, test } from "./page";

// The goal is 1.5 MB. This holds the size where it is until that is reached.
test("the first load does not grow past 1.6 MB gzipped", async ({ app, page, request }) => {
  const urls = new Set<string>();
  page.on("request", (sent) => urls.add(sent.url()));
  await page.goto("./");
  await app.finished();
  expect([...urls].filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
  let bytes = 0;
  for (const url of urls)
    bytes += gzipSync(await (await request.get(url)).body(), { level: 9 }).length;
  expect(bytes).toBeLessThanOrEqual(1_600_000);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("once loaded, it works offline", async ({ app, page, context }) => {
    await app.open({ "main.py": COUNTER });
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.reload();
    await expect(app.output()).toHaveText("counter 120000");
    await app.tab("Pipeline").click();
    await expect(app.region("Control-flow graph")).toBeVisible();
  });
});

test("the default example runs in Firefox", async ({ baseURL }) => {
  const executablePath = process.env.FIREFOX || which("firefox", "firefox-esr");
  test.skip(!executablePath, "there is no Firefox on the PATH or in FIREFOX");
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath, args: [] });
  try {
    // Firefox ESR has no command for emulating media features.
    const unemulated = {
      colorScheme: null,
      reducedMotion: null,
      forcedColors: null,
      contrast: null,
    };
    const app = new Playground(await browser.newPage(unemulated));
    await app.page.goto(baseURL ?? "");
    await app.finished();
    expect(await app.output().textContent()).toBe(read("bench/corpus/bf/factorial.out"));
    await expect(app.rows("Wasm ops").first()).toBeVisible();
  } finally {
    await browser.close();
  }
});

import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { COUNTER, test } from "./page";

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

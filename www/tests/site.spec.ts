import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/install.js";
import { cachingHost } from "./host";
import { COUNTER, ENDLESS, linkTo, Playground, read, test } from "./page";

test("a Wasm file is fetched only when a run or a view needs it", async ({ app, context }) => {
  // The context hears of the workers' requests too.
  const fetched = new Set<string>();
  context.on("request", (sent) => {
    const name = /(\w+)-[\w-]{8}\.wasm$/.exec(sent.url())?.[1];
    if (name) fetched.add(name);
  });
  await app.open({ "main.py": ENDLESS });
  await expect(app.rows("Loops and bridges").first()).toBeVisible();
  expect([...fetched].sort()).toEqual(["coach", "kindling"]);

  await app.button("Stop").click();
  await expect(app.rows("Wasm ops").first()).toBeVisible();
  expect(fetched).toContain("listing");
  expect(fetched).not.toContain("views");

  await app.tab("Pipeline").click();
  await expect(app.region("Control-flow graph")).toBeVisible();
  expect(fetched).toContain("views");
});

// Playwright drives only its own build of Firefox. Puppeteer drives any, over WebDriver BiDi.
test("the default example runs in Firefox, and Stop keeps its counts", async ({ baseURL }) => {
  const executablePath = findFirefox();
  test.skip(!executablePath, "there is no Firefox on the PATH");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 0 });
  try {
    const page = await browser.newPage();
    const text = (selector: string) =>
      page.evaluate((one) => document.querySelector(one)?.textContent, selector);
    await page.goto(`${baseURL}`, { timeout: 0 });
    await expect.poll(() => text("output")).toBe("Finished");
    expect(await text("[aria-label=Output]")).toBe(read("examples/vm/julia.out"));
    expect(await text("[aria-label='Loops and bridges']")).toMatch(/loop 0.* runs/);

    await page.goto(`${baseURL}${await linkTo({ "main.py": ENDLESS })}`);
    await expect.poll(() => text("[aria-label='Loops and bridges']")).toMatch(/loop 0counter/);
    await page.click("::-p-text(Stop)");
    await expect.poll(() => text("[aria-label='Loops and bridges']")).toMatch(/ runs/);
  } finally {
    await browser.close();
  }
});

test("it runs and stops under the content security policy of the docs", async ({
  app,
  context,
}) => {
  const policy = [
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'",
    "connect-src 'self' blob:; style-src 'self' 'unsafe-inline'; img-src 'self' data:",
  ].join("; ");
  await context.route(/^http.*(\/|\.js)$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      headers: { ...response.headers(), "content-security-policy": policy },
    });
  });
  const refusals: string[] = [];
  context.on(
    "console",
    (message) => /Content.Security/.test(message.text()) && refusals.push(message.text()),
  );
  await app.open({ "main.py": ENDLESS });
  await expect(app.rows("Loops and bridges").first()).toBeVisible();
  await app.button("Stop").click();
  await expect(app.rows("Loops and bridges").first()).toContainText("runs");
  expect(await app.downloaded("main.py")).toBe(ENDLESS);
  expect(refusals).toEqual([]);
});

test("a browser without tail calls gets a plain message", async ({ app, context }) => {
  await context.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: `WebAssembly.validate = () => false;${await response.text()}`,
    });
  });
  await app.open({ "main.py": COUNTER });
  await expect(app.output()).toHaveText(
    /^\s*This browser can't run programs: .*tail calls.*Safari 18\.2/,
  );
  await expect(app.status()).toHaveText("Could not run");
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
    await app.picker().selectOption("regex");
    await expect(app.tab("regex.py")).toBeVisible();
  });

  test("a new release behind an HTTP cache takes over, and works offline", async ({
    app,
    page,
    context,
  }) => {
    const host = await cachingHost();
    const releases = () => page.evaluate(() => caches.keys());
    try {
      await page.goto(`${host.url}${await linkTo({ "main.py": COUNTER })}`);
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      const [first] = await releases();
      const oldTab = new Playground(await context.newPage());
      await oldTab.page.goto(page.url());
      await oldTab.finished();

      host.deploy("second");
      const link = page.url();
      await page.goto("about:blank");
      await page.goto(link);
      await expect(page).toHaveTitle("second");
      await page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        while (
          registration.installing ||
          registration.waiting ||
          registration.active?.state !== "activated"
        ) {
          await new Promise((resolve) => setTimeout(resolve, 100));
        }
      });
      expect(await releases()).toEqual([first, expect.stringContaining("second")]);

      host.close();
      await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
      await page.reload();
      await expect(page).toHaveTitle("second");
      await expect(app.output()).toHaveText("counter 120000");
      await oldTab.tab("Pipeline").click();
      await expect(oldTab.region("Control-flow graph")).toBeVisible();
    } finally {
      host.close();
    }
  });
});

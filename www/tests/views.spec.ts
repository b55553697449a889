import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { root, targetFolder } from "../../scripts/shell.js";
import { COUNTER, printing, read, test, upload } from "./page";

const NATIVE = join(targetFolder, "release", "kindling");

const TUTORIAL = {
  "step2.py": read("examples/tutorial/step2.py"),
  "pi.stack": read("examples/tutorial/pi.stack"),
};

test("Traces links its columns, explains ops, and compares runs", async ({ app, page }) => {
  await app.open({ "main.py": COUNTER });
  await app.finished();
  await app.rows("Loops and bridges").filter({ hasText: "loop" }).first().click();
  await expect(app.rows("Wasm ops").first()).toBeVisible();

  await app.rows("Recorded ops").filter({ hasText: /= new/ }).first().hover();
  await expect(app.region("Op")).toContainText("Removed by virtualize");

  await app.rows("Optimized ops").filter({ hasText: "↳" }).last().click();
  await expect(page.locator(".lit-line")).toContainText("step % 5 == 0");
  for (const column of ["Recorded ops", "Wasm ops"]) {
    await expect(app.rows(column).and(page.locator(".twin")).first()).toBeVisible();
  }
  await expect(app.region("Op")).toContainText(/failed [\d,]+ times.*rebuilds/);
  await page.getByRole("button", { name: "Go to bridge" }).click();
  await expect(page.getByRole("heading", { name: /^bridge \d/ })).toBeVisible();

  const download = page.waitForEvent("download");
  await app.button("Modules").click();
  await page.getByRole("button", { name: ".wasm" }).first().click();
  expect(WebAssembly.validate(readFileSync(await (await download).path()))).toBe(true);

  await app.button("JIT settings").click();
  await page.getByRole("checkbox", { name: "virtualize" }).uncheck();
  await app.finished();
  await app.button("Compare").click();
  await expect(
    app
      .rows("Changes since")
      .filter({ hasText: /^\+.*= new/ })
      .first(),
  ).toBeVisible();

  await app.button("JIT settings (1)").click();
  await page.getByLabel("threshold", { exact: true }).fill("1000000");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing was compiled")).toBeVisible();
});

test("Race times both runs and draws the warm-up", async ({ app }) => {
  await app.open({ "main.py": COUNTER.replace("100000", "30000000") });
  await app.tab("Race").click();
  await expect(app.region("Result")).toContainText(
    /same output. Medians of [345] runs.*JIT off[\d.]+ m?sJIT on[\d.]+ m?s/,
  );
  await expect(app.region("Timeline").locator("canvas")).toBeVisible();
  await expect(app.region("Where the time went")).toContainText(/recording[\d.]+ m?s/);
});

test("Profile says where the time went, and saves it for a flame graph", async ({ app, page }) => {
  await app.open({ "main.py": COUNTER.replace("100000", "30000000") });
  await app.tab("Profile").click();
  await expect(app.region("Profile")).toContainText(/traces[\d.]+ m?s/);
  const lines = app.region("Time by line of the interpreter");
  await expect(lines.getByRole("term").first()).toContainText(/main.py:\d+ (count|advance)/);

  const saved = page.waitForEvent("download");
  await app.button("Download for a flame graph").click();
  expect(await text(await (await saved).createReadStream())).toMatch(/\[traces\];count .* \d+\n/);
});

test("Pipeline steps through the passes and explains calls", async ({ app, page }) => {
  await app.open({ "main.py": COUNTER });
  await app.tab("Pipeline").click();
  await page.getByRole("combobox", { name: "Function" }).selectOption("main");
  await expect(app.region("Control-flow graph").locator(".node").first()).toBeVisible();
  await app.button("Next change").click();
  await expect(page.getByRole("slider", { name: "Stage" })).not.toHaveValue("0");
  await expect(
    app.rows("Text of the function").and(page.locator(".added, .removed")).first(),
  ).toBeVisible();

  await app.tab("Call graph").click();
  await page
    .getByRole("list", { name: "Calls" })
    .getByRole("button", { name: /^count/ })
    .first()
    .click();
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue(/^count/);
  await expect(app.region("Call graph")).toContainText("main");
});

test("a link can choose reference counting, and Pipeline sets it beside the collector", async ({
  app,
  page,
}) => {
  await app.open(
    { "main.py": read("tests/programs/memory/cycles.py") },
    { gc: "refcount", args: "a" },
  );
  await expect(page.getByRole("list", { name: "Statistics" })).toContainText("2 objects left");
  await app.button("See the pipeline").click();
  await page.getByRole("combobox", { name: "Function" }).selectOption("main");
  await app.tab("GC policies").click();
  await expect(
    app.rows("Reference counting").filter({ hasText: "<retain>" }).first(),
  ).toBeVisible();
  await expect(app.rows("Generational").filter({ hasText: "<new array" }).first()).toBeVisible();

  await app.button("Input and settings").click();
  const policy = page.getByRole("combobox", { name: "Memory management" });
  await expect(policy).toBeInViewport();
  await policy.selectOption("generational");
  await app.button("Run").click();
  await expect(page.getByRole("list", { name: "Statistics" })).toContainText("0 collections");
});

test("the coach's first fix halves the run's ops, and can be undone", async ({ app }) => {
  await app.open(TUTORIAL);
  await app.tab("Coach").click();
  await app.button("Apply fix").first().click();
  await expect(app.region("Before and after")).toContainText(/^[2-9]\.\d× fewer ops.*Same output/);
  expect(await app.output().textContent()).toBe(read("examples/tutorial/pi.out"));

  expect(await app.downloaded("step2.py")).not.toBe(TUTORIAL["step2.py"]);
  await app.button("Undo").click();
  expect(await app.downloaded("step2.py")).toBe(TUTORIAL["step2.py"]);
});

test("the log of a native run opens", async ({ app, page }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  const [log, program] = [join(outputDir, "run.jsonl"), "www/tests/fixtures/counter.py"];
  execFileSync(NATIVE, ["run", "--jit", "background=0", "--jit-log", log, program], { cwd: root });
  await app.open({ "main.py": printing("0") });
  await app.pick("Open a JIT log…", log);
  await expect(app.status()).toHaveText("Showing a log");
  await expect(app.rows("Loops and bridges").first()).toContainText("loop 0counter");
  await app.rows("Optimized ops").filter({ hasText: "↳" }).first().click();
  await page.getByRole("button", { name: "Go to bridge" }).click();
  await expect(page.getByRole("heading", { name: /^bridge \d/ })).toBeVisible();
  await app.tab("Race").click();
  await expect(app.region("Timeline").locator("canvas")).toBeVisible();
});

test("a log of 1,000 traces, one of 20,000 ops, is shown a screen at a time", async ({
  app,
  page,
}) => {
  const ops = (length: number) =>
    Array.from({ length }, (_, n) => ({ text: `i${n} = int_add(i0, 1)`, recorded: n }));
  const traces = Array.from({ length: 1000 }, (_, trace) => ({
    ...{ ms: trace, event: "compiled", trace, kind: "loop", location: `at ${trace}`, guard: null },
    ...{ recorded: ops(trace === 999 ? 20_000 : 20), optimized: ops(trace === 999 ? 20_000 : 10) },
    duration_ms: 0.5,
  }));
  const log = [{ ms: 0, event: "start", version: 1 }, ...traces].map((one) => JSON.stringify(one));
  await app.open({ "main.py": COUNTER });
  await app.pick("Open a JIT log…", upload("notes.txt", "no log"));
  await expect(page.getByRole("alert")).toContainText("line 1 is no event");
  await app.pick("Open a JIT log…", upload("run.log", log.join("\n")));
  await expect(app.tab("Traces")).toContainText("1000");

  await page.getByRole("listbox", { name: "Loops and bridges" }).press("End");
  await page.getByRole("listbox", { name: "Optimized ops" }).press("End");
  await expect(app.rows("Recorded ops").last()).toContainText("i19999");
  expect(await page.getByRole("listbox").getByRole("option").count()).toBeLessThan(200);
  await app.tab("Race").click();
  await expect(app.region("Timeline").locator("canvas")).toBeVisible();
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme, ${width} wide`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await app.open(TUTORIAL);
    const views = {
      Traces: app.rows("Optimized ops").first(),
      Race: app.region("Timeline"),
      Profile: app.region("Profile"),
      Coach: page.getByRole("list", { name: "Findings" }),
      Pipeline: app.region("Control-flow graph"),
      "Call graph": app.region("Call graph"),
    };
    await app.finished();
    for (const [view, content] of Object.entries(views)) {
      await app.tab(view).click();
      await expect(content).toBeVisible();
      const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
      const { violations } = await (view === "Traces" ? axe : axe.include(".views")).analyze();
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect(serious.map(({ id, nodes }) => `${view}: ${id} in ${nodes[0]?.html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });
}

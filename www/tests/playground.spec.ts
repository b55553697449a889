import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";

function corpus(name: string): string {
  return readFileSync(new URL(`../../bench/corpus/${name}`, import.meta.url), "utf8");
}

const output = (page: Page) => page.getByRole("region", { name: "Output" });
const traces = (page: Page) => page.getByRole("region", { name: "Traces" });
const statistics = (page: Page) => page.getByRole("list", { name: "Statistics" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function type(page: Page, editor: "Interpreter" | "Program", text: string) {
  await page.getByRole("textbox", { name: `${editor} source` }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test.beforeEach(async ({ page }) => {
  page.on("pageerror", (error) => {
    throw error;
  });
  await page.goto("/");
});

test("opens with the example run, and shows each trace", async ({ page }) => {
  await expect(page.getByRole("status")).toHaveText("Finished");
  expect(await output(page).textContent()).toBe(corpus("bf/factorial.out"));

  const ops = page.getByRole("list", { name: "Optimized trace" });
  await expect(ops).toContainText("guard");
  const first = await ops.textContent();
  await traces(page).getByRole("button", { name: "bridge" }).first().click();
  expect(await ops.textContent()).not.toBe(first);
});

for (const workload of ["factorial", "primes"]) {
  for (const jit of [true, false]) {
    test(`bf.py runs ${workload}.bf with the JIT ${jit ? "on" : "off"}`, async ({ page }) => {
      await type(page, "Program", corpus(`bf/${workload}.bf`));
      await page.getByRole("checkbox", { name: "JIT" }).setChecked(jit);
      await button(page, "Run").click();
      await expect(page.getByRole("status")).toHaveText("Finished");
      expect(await output(page).textContent()).toBe(corpus(`bf/${workload}.out`));
      const figures = await statistics(page).getByRole("listitem").allTextContents();
      expect([figures.includes("0 loops"), figures.includes("0 bridges")]).toEqual([!jit, !jit]);
    });
  }
}

test("output arrives while a program runs, and Stop ends it", async ({ page }) => {
  await type(page, "Program", `${"+".repeat(33)}.>${"+".repeat(10)}.[]`);
  await button(page, "Run").click();
  await expect(output(page)).toHaveText("!");
  await expect(page.getByRole("status")).toHaveText("Running…");
  await button(page, "Stop").click();
  await expect(page.getByRole("status")).toHaveText("Stopped");

  await type(page, "Program", `${"+".repeat(63)}.`);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(output(page)).toHaveText("?");
});

test("an error is shown in the output and in the editor", async ({ page }) => {
  await type(page, "Interpreter", "def main(argv):\n    return lenn(argv)\n");
  await button(page, "Run").click();
  await expect(page.getByRole("status")).toHaveText("Refused with 1 error");
  await expect(output(page)).toContainText("bf.py:2:12");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("lenn");
});

test("endless recursion is an exception that the program can catch", async ({ page }) => {
  const source = new URL("../../tests/command/recursion.py", import.meta.url);
  await type(page, "Interpreter", readFileSync(source, "utf8"));
  await button(page, "Run").click();
  await expect(page.getByRole("status")).toHaveText("Finished");
  await expect(output(page)).toHaveText("caught");
});

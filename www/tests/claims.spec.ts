/** The page gives a figure only for what happened, and otherwise says why it has none. */

import { expect } from "@playwright/test";
import { run } from "kindling-jit";
import { verdict } from "../src/runner/verdict";
import { COUNTER, printing, read, test } from "./page";

const PI = read("examples/tutorial/pi.stack");
const counting = (turns: number) => COUNTER.replace("100000", `${turns}`);

test("a lesson whose run crashes has no figure", async ({ app, page }) => {
  await page.goto("./");
  await app.picker().selectOption("step3");
  await expect(app.tab("step3.py")).toBeVisible();
  await app.type(read("examples/tutorial/step3.py").replace(/^STACK_SIZE = .*/m, "STACK_SIZE = 1"));
  await app.button("Run").click();
  await expect(app.region("Lesson")).toContainText(/No figureThe run ended with status \d+\.$/);

  await app.type(printing('"quick"'));
  await app.button("Run").click();
  await expect(app.region("Lesson")).toContainText(/No figureThe output differs\.$/);
});

test("a difference is claimed only if it holds over the rounds", () => {
  expect(verdict([100, 101, 102, 103, 140], [50, 51, 52, 53, 200])).toEqual({
    figure: "2.0× faster",
  });
  expect(verdict([100, 110, 140, 145, 150], [95, 100, 100, 130, 150])).toEqual({
    figure: "no clear difference",
  });
  expect(verdict([6, 6, 6], [3, 3, 3]).objection).toBe("runs of 6.0 ms are too short to time");
  expect(verdict([60, 60, 60], [0.1, 0.1, 0.1]).objection).toBe(
    "a run of 0.1 ms is too short to time",
  );
});

test("the coach does not compare runs of two guests", async ({ app }) => {
  await app.open({
    "step2.py": read("examples/tutorial/step2.py"),
    "long.stack": PI.replace("1000000", "50000"),
    "short.stack": PI.replace("1000000", "100"),
  });
  await app.finished();
  await app.tab("Coach").click();
  await app.tab("short.stack").click();
  await app.button("Apply fix").first().click();
  await expect(app.region("Before and after")).toHaveText(
    "The fix is appliedNo figure: the two runs had different arguments.Undo",
  );
});

test("a race needs runs that end well, compile something and agree", async ({ app }) => {
  await app.open({ "main.py": printing("1") });
  await app.tab("Race").click();
  await expect(app.region("Result")).toContainText("No figureThe JIT compiled nothing.");

  const cases = {
    "No raceThe run ended with status 3.": COUNTER.replace(/return 0\n$/, "return 3\n"),
    "No figureThe output differs.": `import time\n${COUNTER.replace("print name,", "print '%f' % time.time(),")}`,
  };
  for (const [message, source] of Object.entries(cases)) {
    await app.type(source);
    await app.button("Run").click();
    await expect(app.region("Result")).toContainText(message);
  }
  await expect(app.region("Result")).not.toContainText("×");
});

test("a JIT setting runs once it is typed in full, and a wrong one is named", async ({
  app,
  page,
}) => {
  await app.open({ "main.py": COUNTER });
  await app.finished();
  await app.button("JIT settings").click();
  const limit = page.getByLabel("trace_limit");
  await limit.pressSequentially("-5");
  await limit.press("Enter");
  await expect(app.alert()).toContainText("trace_limit takes a whole number from 0");
  await expect(app.button("Compare")).toBeDisabled();

  // With a limit of 5 nothing is compiled, so a run of it would leave nothing to compare with.
  await limit.fill("");
  await limit.pressSequentially("5000", { delay: 300 });
  await expect(app.button("Compare")).toBeDisabled();
  await limit.press("Enter");
  await page.keyboard.press("Escape");
  await app.button("Compare").click();
  await expect(app.page.getByRole("tabpanel")).toContainText(
    /Since the previous run(\d+) → \1 ops/,
  );

  await app.args().fill("counter extra");
  await app.button("Run").click();
  await expect(app.page.getByRole("tabpanel")).toContainText(
    "No figure: the two runs had different arguments.",
  );
});

test("the package refuses a negative count by its name", async () => {
  const source = { files: { "main.py": COUNTER }, main: "main.py" };
  for (const name of ["trace_limit", "max_modules"]) {
    await expect(run({ ...source, jit: { [name]: -5 } })).rejects.toThrow(
      `\`${name}\` can't be negative`,
    );
  }
  const { stats } = await run({ ...source, jit: { trace_eagerness: -1 } });
  expect([stats.jit.loops, stats.jit.bridges]).toEqual([1, 0]);
});

test("a recorded guard counts the failures of both its peeled copies", async ({ app }) => {
  await app.open({ "main.py": COUNTER.replace("step % 5 == 0", "step % 7 in (0, 2, 3)") });
  await app.finished();
  await app.rows("Loops and bridges").filter({ hasText: "loop" }).first().click();
  await app.rows("Recorded ops").filter({ hasText: "↳" }).first().click();
  const sum = /failed ([\d,]+) times: ([\d,]+) \+ ([\d,]+) in its 2 copies/;
  await expect(app.region("Op")).toContainText(sum);
  const numbers = sum.exec(await app.region("Op").innerText())?.slice(1) ?? [];
  const [total, first = 0, body = 0] = numbers.map((text) => Number(text.replaceAll(",", "")));
  expect(Math.min(first, body)).toBeGreaterThan(0);
  expect(total).toBe(first + body);
});

test("aborts that keep the whole run in the interpreter are ranked first", async ({
  app,
  page,
}) => {
  await app.open({ "main.py": counting(3_000_000) }, { jit: { passesOff: [], trace_limit: 3 } });
  await app.tab("Coach").click();
  const first = page.getByRole("list", { name: "Findings" }).getByRole("listitem").first();
  await expect(first).toContainText(/A recording that was given up.*(9\d|100)% of ops/);
});

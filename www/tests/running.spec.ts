import { expect } from "@playwright/test";
import { COUNTER, printing, read, test } from "./page";

test("every example runs, and the first without being asked", async ({ app, page }) => {
  const pi = "examples/tutorial/pi.out";
  // Neighbours print different things, so that no check can pass on the run before.
  const expected = {
    vm: "examples/vm/julia.out",
    step1: pi,
    bf: "bench/corpus/bf/factorial.out",
    step2: pi,
    regex: "examples/regex/monkeys.out",
    step3: pi,
    lisp: "examples/lisp/perfect.out",
    step4: pi,
    lox: "examples/lox/mandelbrot.out",
    step5: pi,
  };
  await page.goto("./");
  // `pictures.spec.ts` draws all three shaders.
  const count = Object.keys(expected).length + 3;
  await expect(app.picker().getByRole("option")).toHaveCount(count);
  for (const [id, path] of Object.entries(expected)) {
    if (id !== "vm") await app.picker().selectOption(id);
    await expect(app.tab(`${id}.py`)).toBeVisible();
    await expect.poll(() => app.output().textContent(), id).toBe(read(path));
    await app.finished();
    await expect(app.rows("Loops and bridges").first(), id).toBeVisible({
      visible: id !== "step1",
    });
  }
  await expect(app.region("Lesson")).toContainText("virtualizable");
  await expect(page.locator(".new-line").first()).toContainText(/virtualizable|promote/);
  await expect(app.region("Lesson")).toContainText(/Step 4[\d.]+ m?sStep 5[\d.]+ m?s/);

  await app.picker().selectOption("silk");
  await expect(app.region("Uniforms")).toContainText(/camera\.turn *\d/);
});

test("output streams, and Stop ends a loop at run time or at import time", async ({
  app,
  page,
}) => {
  await app.open({ "main.py": 'def main(argv):\n    print "hi"\n    while True:\n        pass\n' });
  await expect(app.output()).toHaveText("hi");
  await expect(app.status()).toHaveText("Running…");
  await app.button("Stop").click();
  await expect(app.status()).toHaveText("Stopped");

  await app.type('print "importing"\nwhile True:\n    pass\n');
  await app.button("Run").click();
  await expect(app.output()).toHaveText("importing");
  await app.button("Stop").click();
  await expect(app.status()).toHaveText("Stopped");

  await app.type(printing('"again"'));
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.output()).toHaveText("again");
});

test("a stopped run has its counts and findings", async ({ app, page }) => {
  await app.open({
    "step2.py": read("examples/tutorial/step2.py"),
    "pi.stack": read("examples/tutorial/pi.stack").replace("1000000", "1000000000000"),
  });
  await expect(app.rows("Loops and bridges")).toHaveCount(1);
  await app.button("Stop").click();
  await expect(app.rows("Loops and bridges")).toContainText("runs");
  await expect(app.status()).toHaveText("Stopped");
  await app.tab("Coach").click();
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("@elidable");
});

test("errors appear as one types, and hovering shows a type", async ({ app, page }) => {
  await app.open({ "main.py": printing("1") });
  await app.type(printing("lenn(argv)"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("lenn");
  await app.button("Run").click();
  await expect(app.status()).toHaveText("Refused with 1 error");
  await expect(app.output()).toContainText("main.py:2:11");

  await app.type(printing("len(argv)"));
  await expect(page.locator(".problem")).toHaveCount(0);
  await page.locator(".cm-line").nth(1).getByText("argv").hover();
  await expect(page.locator(".type-tooltip")).toContainText(/list.*str/);
});

test("arguments, stdin, the main file, import roots and the environment", async ({ app, page }) => {
  const other = `import os, helper\n${printing('argv[1], os.read(0, 9), os.environ["A"], helper.B')}`;
  await app.open({ "main.py": printing("0"), "other.py": other, "lib/helper.py": "B = 4\n" });
  await page.getByLabel("Arguments").fill("'one word'");
  await app.button("Input and settings").click();
  await page.getByLabel("Standard input").fill("two");
  await page.getByLabel("Main file").fill("other.py");
  await page.getByLabel("Import roots").fill("lib");
  await page.getByLabel("Environment").fill("A=three=3");
  await app.button("Run").click();
  await expect(app.output()).toHaveText("one word two three=3 4");
});

test("markup in output, file names and locations stays text", async ({ app, page }) => {
  const markup = "<img src=x class=planted>";
  await app.open({ "main.py": COUNTER, [markup]: markup, [`${markup}.py`]: "" }, { name: markup });
  await app.finished();
  await expect(app.output()).toHaveText(`${markup} 120000`);
  await expect(app.tab(`${markup}.py`)).toBeVisible();
  await expect(app.rows("Loops and bridges").first()).toContainText(markup);
  await expect(app.rows("Recorded ops").filter({ hasText: markup }).first()).toBeVisible();
  await expect(page.locator(".planted")).toHaveCount(0);
});

test("of 100 MB of output, the start and the end are shown", async ({ app }) => {
  const flood = [
    "import os",
    "def main(argv):",
    "    for n in range(100000):",
    '        os.write(1, ("x" * 99 + "\\n") * 10)',
    '    print "the end"',
    "    return 0\n",
  ];
  await app.open({ "main.py": flood.join("\n") });
  await app.finished();
  const shown = (await app.output().textContent()) ?? "";
  expect(shown.length).toBeLessThan(1_100_000);
  expect(shown).toMatch(/98,\d+,\d+ characters are left out/);
  expect(shown.slice(-10)).toBe("x\nthe end\n");
});

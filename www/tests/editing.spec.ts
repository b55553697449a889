import { expect } from "@playwright/test";
import { printing, test, upload } from "./page";

const OPEN = "Open files or a zip…";
const LOOP =
  "def main(argv):\n>total = 0\n>for i in range(3):\n>>total += i\n>print total\n>return 0\n";

for (const [name, unit] of Object.entries({ tabs: "\t", "two spaces": "  " })) {
  test(`Enter indents a file of ${name} with ${name}`, async ({ app, page }) => {
    await app.open({ "main.py": LOOP.replaceAll(">", unit) });
    await app.endOfLine(4);
    await page.keyboard.type("\nif i >= 0:\ntotal += 10");
    await app.button("Run").click();
    await expect(app.output()).toHaveText("33");
    const added = `${unit.repeat(2)}if i >= 0:\n${unit.repeat(3)}total += 10\n`;
    expect(await app.downloaded("main.py")).toContain(added);
  });
}

test("an edit keeps CRLF and a byte-order mark, and Undo gives back every byte", async ({
  app,
  page,
}) => {
  const text = `\uFEFF${printing("1").replaceAll("\n", "\r\n")}`;
  await app.open({ "main.py": printing("0") });
  await app.pick(OPEN, upload("dos.py", text));
  await expect(app.output()).toHaveText("1");
  await app.endOfLine(2);
  await page.keyboard.type("\nprint 2");
  expect(await app.downloaded("dos.py")).toBe(text.replace("1\r\n", "1\r\n    print 2\r\n"));

  await app.editor().focus();
  for (let step = 0; step < 9; step++) await page.keyboard.press("ControlOrMeta+z");
  expect(await app.downloaded("dos.py")).toBe(text);
});

test("each line of a file with mixed endings keeps its own, through Undo and Redo", async ({
  app,
  page,
}) => {
  const text = "one\r\ntwo\nthree\rfour\r\nfive";
  await app.open({ "main.py": printing("0"), "mixed.txt": text });
  await app.endOfLine(2, "Program");
  await page.keyboard.insertText("!");
  expect(await app.downloaded("mixed.txt")).toBe(text.replace("two", "two!"));

  await app.type("all\nnew", "Program");
  for (const [key, expected] of [
    ["z", text.replace("two", "two!")],
    ["y", "all\r\nnew"],
    ["z", text.replace("two", "two!")],
    ["z", text],
  ]) {
    await app.editor("Program").press(`ControlOrMeta+${key}`);
    expect(await app.downloaded("mixed.txt")).toBe(expected);
  }
});

test("the undo history and the chosen file outlast a change of layout", async ({ app, page }) => {
  await app.open({ "main.py": printing("0"), "other.py": "A = 1" });
  await app.tab("other.py").click();
  await app.type("A = 2");
  await page.setViewportSize({ width: 600, height: 900 });
  await expect(page.locator("main.stacked")).toBeVisible();
  await expect(app.editor()).toHaveText("A = 2");
  await app.editor().press("ControlOrMeta+z");
  await expect(app.editor()).toHaveText("A = 1");
});

test("Undo takes back only this tab's typing", async ({ app, page }) => {
  await app.open({ "main.py": `# top\n${printing("0")}# end` });
  await app.endOfLine(1);
  await page.keyboard.insertText(" mine");
  await app.saved();
  const second = await app.secondTab();
  await second.endOfLine(5);
  await second.page.keyboard.insertText(" theirs");
  await expect(app.editor()).toContainText("theirs");

  await app.editor().press("ControlOrMeta+z");
  await app.editor().press("ControlOrMeta+z");
  await expect(second.editor()).toHaveText(/^# topdef.*# end theirs$/);
});

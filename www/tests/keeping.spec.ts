import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { Playground, printing, read, test, upload } from "./page";

test("work survives a reload, a second tab, a link and an example", async ({
  app,
  page,
  context,
}) => {
  await app.open({ "main.py": printing("1") });
  await app.type(printing('"mine"'));
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(app.output()).toHaveText("mine");

  const second = new Playground(await context.newPage());
  await second.page.goto("./");
  await second.type(printing('"ours"'));
  await expect(app.editor()).toContainText("ours");

  await second.open({ "main.py": printing('"linked"') });
  await expect(second.output()).toHaveText("linked");
  await second.type(printing('"theirs"'));
  await second.picker().selectOption("step5");
  await expect(second.tab("step5.py")).toBeVisible();
  await second.type(printing('"copied"'));
  await second.page.close();

  await page.reload();
  await expect(app.output()).toHaveText("ours");
  await app.picker().selectOption({ label: "Test 2" });
  await expect(app.output()).toHaveText("theirs");
});

test("a share link comes round, and a damaged one gets a message", async ({ app, page }) => {
  await app.open({ "main.py": printing("1"), "guest.txt": "" });
  await app.type(printing("argv[1]"));
  await app.type("π 🔥", "Program");
  await page.getByLabel("Arguments").fill("é");
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText("It holds the whole workspace");
  const link = await page.evaluate(() => location.href);

  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await expect(app.output()).toHaveText("é");
  await expect(app.editor("Program")).toHaveText("π 🔥");

  await page.goto(link.slice(0, -6));
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await expect(app.editor("Program")).toHaveText("π 🔥");
});

test("a link and saved work of version 1 still open", async ({ app, page }) => {
  await page.goto(`./${read("www/tests/fixtures/link-1.txt").trim()}`);
  await expect(app.output()).toHaveText("from a link: argument input value 1");

  const work = read("www/tests/fixtures/workspace-1.json");
  await page.evaluate((json) => localStorage.setItem("kindling.work.old", json), work);
  await page.reload();
  await app.picker().selectOption({ label: "Saved in version 1" });
  await expect(app.output()).toHaveText("from storage: argument input value 1");
});

test("files, a folder and a downloaded zip open", async ({ app, page }) => {
  await app.open({ "main.py": printing("argv[1]") }, { args: "zipped" });
  const download = page.waitForEvent("download");
  await app.button("File").click();
  await app.button("Download as a zip").click();
  const buffer = readFileSync(await (await download).path());

  await app.pick("Open files or a zip…", [
    upload("a.py", "A = 7\n"),
    upload("b.py", `import a\n${printing("a.A")}`),
  ]);
  await expect(app.output()).toHaveText("7");
  await app.pick("Open a folder…", fileURLToPath(new URL("fixtures", import.meta.url)));
  await expect(app.output()).toContainText("120000");
  await app.pick("Open files or a zip…", { name: "test.zip", mimeType: "application/zip", buffer });
  await expect(app.output()).toHaveText("zipped");
});

test("a project of 300 files finds its main file and import roots", async ({ app, page }) => {
  const target = "def target(driver, args):\n    return main, None\n";
  const project: Record<string, string> = {
    LICENSE: "",
    "README.md": "",
    "a_tool.py": printing('"tool"'),
    "tests/test_vm.py": printing('"test"') + target,
    "src/vm/__init__.py": "",
    "src/vm/start.py": `from vm import part7\nfrom util import N\n${printing("part7.N, N")}${target}`,
    "vendor/util/__init__.py": "N = 1\n",
  };
  for (let n = 0; n < 293; n++) project[`src/vm/part${n}.py`] = `N = ${n}\n`;
  const entries = Object.entries(project).map(([name, text]) => [`vm-main/${name}`, strToU8(text)]);
  const buffer = Buffer.from(zipSync(Object.fromEntries(entries)));

  await app.open({ "main.py": printing("0") });
  await app.pick("Open files or a zip…", { name: "vm.zip", mimeType: "application/zip", buffer });
  await expect(page.getByRole("alert")).toContainText("300 files, with src/vm/start.py as the");
  await expect(app.output()).toHaveText("7 1");
  await expect(page.getByLabel("Arguments")).toHaveValue("");

  await page.getByRole("combobox", { name: "Interpreter files" }).selectOption("src/vm/part7.py");
  await expect(app.editor()).toHaveText("N = 7");
  await app.type("N = 70\n");
  await page.reload();
  await expect(app.output()).toHaveText("70 1");
});

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { Playground, printing, read, test, upload } from "./page";

test("work survives a reload, a second tab, a link and an example", async ({
  app,
  page,
  context,
}) => {
  await app.open({ "main.py": printing("1") });
  await app.type(printing('"mine"'));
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

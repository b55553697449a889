import { expect, type Page, type Route } from "@playwright/test";
import { unzipSync } from "fflate";
import { merge } from "../src/workspace/merge";
import { newWorkspace } from "../src/workspace/workspace";
import { linkTo, printing, read, test } from "./page";

/** Text that no compression makes small. */
const noise = (length: number) =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(length))).toString("hex");

/** Sets how many bytes the site may store, or gives it the browser's usual room. */
async function setQuota(page: Page, quotaSize?: number): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(page.url()).origin,
    quotaSize,
  });
}

const warnsBeforeLeaving = (page: Page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

const leftovers = (page: Page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("kindling.work.")));

test("work survives a reload, a second tab, a link and an example", async ({ app, page }) => {
  await app.open({ "main.py": printing("1") });
  await app.type(printing('"mine"'));
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(app.output()).toHaveText("mine");

  const second = await app.secondTab();
  await second.type(printing('"ours"'));
  await expect(app.editor()).toContainText("ours");

  await second.open({ "main.py": printing('"linked"') });
  await expect(second.output()).toHaveText("linked");
  await second.type(printing('"theirs"'));
  await second.picker().selectOption("step5");
  await expect(second.tab("step5.py")).toBeVisible();
  await second.type(printing('"copied"'));
  await second.saved();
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

test("links of every version open", async ({ app, page }) => {
  await page.goto(`./${read("www/tests/fixtures/link-1.txt").trim()}`);
  await expect(app.output()).toHaveText("from a link: argument input value 1");
  await page.goto(`./${read("www/tests/fixtures/link-2.txt").trim()}`);
  await expect(app.output()).toHaveText("[0, 255, 128, 10]");
  await expect(app.language()).toHaveValue("2");
  await page.goto(`./${read("www/tests/fixtures/link-3.txt").trim()}`);
  await expect(app.output()).toHaveText("3.5");
});

test("a link that arrives while the first workspace is loading opens", async ({ app, page }) => {
  await page.goto("./");
  await app.picker().selectOption("lisp");
  await expect(app.picker()).toHaveValue("lisp");

  // The example that was open last is fetched again, and that is held up.
  const held: Route[] = [];
  await page.route("**/languages-*.js", (route) => held.push(route));
  await page.reload({ waitUntil: "commit" });
  await expect.poll(() => held.length).toBe(1);
  await page.evaluate(
    (link) => {
      location.hash = link ?? "";
    },
    await linkTo({ "main.py": printing('"from the link"') }),
  );
  await held[0]?.continue();
  await expect(app.output()).toHaveText("from the link");
  await expect(app.picker()).toContainText("Test (from a link)");
});

test("saved work of version 1 moves from localStorage into the database", async ({ app, page }) => {
  const work = read("www/tests/fixtures/workspace-1.json");
  const store = (json: string) =>
    page.evaluate((json) => {
      localStorage.setItem("kindling.work.old", json);
      localStorage.setItem("kindling.work.damaged", "{");
      localStorage.setItem("kindling.latest", "old");
      sessionStorage.clear();
    }, json);
  await app.open({ "main.py": printing("1") });
  await store(work);
  await page.goto("./");
  await expect(app.output()).toHaveText("from storage: argument input value 1");
  await expect.poll(() => leftovers(page)).toEqual(["kindling.work.damaged"]);

  await page.reload();
  await expect(app.output()).toHaveText("from storage: argument input value 1");
  const settings = JSON.parse(await app.downloaded("kindling.json"));
  expect(settings).toEqual({ ...JSON.parse(work), version: 3, python: 2, files: [] });

  // A tab of the earlier release has saved it again. Neither version overwrites the other.
  await store(work.replace("from storage", "from an old tab"));
  await page.reload();
  await expect(app.output()).toContainText("from storage");
  await app.picker().selectOption({ label: "Saved in version 1 2" });
  await expect(app.output()).toContainText("from an old tab");
});

for (const [version, output] of [
  [2, "[0, 255, 128, 10]"],
  [3, "3.5"],
] as const) {
  test(`saved work of version ${version} opens`, async ({ app, page }) => {
    await app.open({ "main.py": printing("1") });
    await app.finished();
    await page.evaluate(
      async (json) => {
        const entry = JSON.parse(json, (key, value) =>
          key === "bytes" ? Uint8Array.from(value) : value,
        );
        const request = indexedDB.open("kindling");
        await new Promise((resolve) => request.addEventListener("success", resolve));
        const transaction = request.result.transaction("work", "readwrite");
        transaction.objectStore("work").put(entry, "stored");
        await new Promise((resolve) => transaction.addEventListener("complete", resolve));
      },
      read(`www/tests/fixtures/workspace-${version}.json`),
    );
    await page.reload();
    await app.picker().selectOption({ label: `Saved in version ${version}` });
    await expect(app.output()).toHaveText(output);
  });
}

test("sharing and reloading stays on the same workspace", async ({ app, page }) => {
  await app.open({ "main.py": printing("1") });
  await app.type(printing("2"));
  await app.button("Share").click();
  await expect(page).toHaveURL(/#code=/);
  await page.reload();
  await expect(app.output()).toHaveText("2");
  await expect(app.picker()).not.toContainText("from a link");
  await app.type(printing("3"));
  await app.saved();
  await expect(app.work()).toHaveText(["Test"]);
});

test("a second tab sees what is created and deleted, and revives nothing", async ({
  app,
  page,
}) => {
  await app.open({ "main.py": printing("1"), "guest.txt": "" });
  await app.type(printing("2"));
  await app.saved();
  const second = await app.secondTab();
  await expect(second.output()).toHaveText("2");

  await app.menu("Program file actions", "Delete guest.txt…");
  await app.menu("Interpreter file actions", "New file…", "extra.py");
  await expect(second.tab("extra.py")).toBeVisible();
  await expect(second.tab("guest.txt")).toHaveCount(0);

  await app.button("File").click();
  await app.button("New workspace").click();
  await expect(second.work()).toHaveText(["Untitled", "Test"]);

  await app.picker().selectOption({ label: "Test" });
  await expect(app.tab("extra.py")).toBeVisible();
  await app.menu("File", "Delete workspace…");
  await expect(second.alert()).toHaveText("Test was deleted in another tab.");
  await second.type(printing("4"));
  await second.saved();
  await page.reload();
  await expect(app.work()).toHaveText(["Bytecode VM (copy)", "Untitled"]);
});

test("a tab that has missed the news overwrites nothing, and revives nothing", async ({
  app,
  context,
}) => {
  await context.addInitScript(() => {
    BroadcastChannel.prototype.postMessage = () => {};
    document.addEventListener("visibilitychange", (event) => event.stopImmediatePropagation());
  });
  await app.open({ "main.py": printing("1") });
  await app.type(`# top\n${printing("1")}# end`);
  await app.saved();
  const second = await app.secondTab();
  await expect(second.editor()).toContainText("# end");

  await app.endOfLine(1);
  await app.page.keyboard.insertText(" first");
  await app.saved();
  await second.endOfLine(5);
  await second.page.keyboard.insertText(" second");
  await expect(second.editor()).toContainText(/# top first.*# end second/);

  await app.menu("File", "Delete workspace…");
  await second.page.keyboard.insertText("!");
  await expect(second.alert()).toContainText("deleted in another tab");
  await second.page.reload();
  await expect(second.tab("vm.py")).toBeVisible();
  await expect(second.work()).toHaveCount(0);
});

test("two edits of the same text are both kept", () => {
  const version = (text: string, args = "") => ({
    ...newWorkspace("A", [{ name: "a.py", text }], "a.py"),
    args,
  });
  const merged = merge(version("x = 1"), version("x = 2"), version("x = 3", "theirs"));
  expect(merged.args).toBe("theirs");
  expect(merged.files).toEqual([
    { name: "a.py", text: "x = 2" },
    { name: "a.py (from another tab)", text: "x = 3" },
  ]);
});

test("work that the storage has no room for is marked until it is saved", async ({ app, page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => Boolean(sessionStorage.setItem("asked to persist", ""));
  });
  await page.goto("./icon.svg");
  await setQuota(page, 1);
  await app.open({ "main.py": printing("1") });
  const text = `# ${noise(30_000)}\n${printing('"kept"')}`;
  await app.type(text);
  await expect(app.region("Unsaved work")).toContainText("Not saved");
  expect(await warnsBeforeLeaving(page)).toBe(true);

  await app.picker().selectOption("step1");
  await expect(app.tab("step1.py")).toBeVisible();
  const download = page.waitForEvent("download");
  await app.button("Download Test").click();
  const zip = await (await (await download).createReadStream()).toArray();
  expect(Buffer.from(unzipSync(Buffer.concat(zip))["main.py"] ?? []).toString()).toBe(text);
  await app.picker().selectOption({ label: "Test (not saved)" });
  await expect(app.output()).toHaveText("kept");

  await setQuota(page);
  await app.saved();
  await expect(app.region("Unsaved work")).toHaveCount(0);
  expect(await warnsBeforeLeaving(page)).toBe(false);
  expect(await page.evaluate(() => sessionStorage.getItem("asked to persist"))).toBe("");
  await page.reload();
  await expect(app.output()).toHaveText("kept");
});

test("without a database, work of version 1 opens and edits outlive a reload", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("switched off", "SecurityError");
    };
  });
  await page.goto("./icon.svg");
  const work = read("www/tests/fixtures/workspace-1.json");
  await page.evaluate((json) => localStorage.setItem("kindling.work.old", json), work);
  await page.goto("./");
  await app.picker().selectOption("old");
  await expect(app.output()).toContainText("from storage");
  await app.type(printing('"edited"'));
  await expect(app.region("Unsaved work")).toBeVisible();
  await page.reload();
  await expect(app.output()).toHaveText("edited");
});

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { printing, test, upload } from "./page";

type Files = Record<string, string | Uint8Array>;

const OPEN = "Open files or a zip…";

const asBytes = (files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [name, new Uint8Array(Buffer.from(content))]),
  );

const zipped = (files: Files, name = "project.zip") => upload(name, zipSync(asBytes(files)));

function folderWith(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A program that prints the sum of the bytes of each file. */
const summing = (...names: string[]) => `import os
def total(name):
    result = 0
    for character in os.read(os.open(name, os.O_RDONLY, 0), 9999):
        result += ord(character)
    return result
${printing(names.map((name) => `total("${name}")`).join(", "))}`;

test("files, a folder and a downloaded zip open", async ({ app }) => {
  await app.open({ "main.py": printing("argv[1]") }, { args: "zipped" });
  const buffer = await app.zip();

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

const AWKWARD: Files = {
  "main.py":
    `\uFEFF${summing("data.bin", ".config", "dos.txt", "kindling.json", "old.txt")}`.replaceAll(
      "\n",
      "\r\n",
    ),
  "latin.py": Buffer.from("# coding: latin-1\nA = 'é'\n", "latin1"),
  "data.bin": Uint8Array.of(0, 255, 128),
  ".config": "A",
  "dos.txt": "\uFEFF\r\n",
  "kindling.json": '{"version":9}',
  "old.txt": Uint8Array.of(0xe9),
  "sub/large.txt": "x".repeat(3 << 20),
  "sub/empty": "",
};

test("binary files, dotfiles, CRLF and the user's kindling.json run, are saved and come back", async ({
  app,
  page,
}, { outputDir }) => {
  const sums = "383 65 640 1205 233";
  await app.open({ "main.py": printing("0") });
  await app.pick(
    "Open a folder…",
    folderWith(join(outputDir, "awkward"), { ...AWKWARD, ".git/HEAD": "" }),
  );
  await expect(app.output()).toHaveText(sums);
  await expect(app.alert()).toContainText("Left out the history in .git.");
  await app.tab("data.bin").click();
  await expect(app.region("Program")).toContainText("A file of 3 bytes");
  await app.tab("latin.py").click();
  await expect(app.region("Interpreter")).toContainText("not UTF-8");
  await app.type("lost");
  await app.args().fill("kept");
  await app.saved();

  await page.reload();
  await expect(app.output()).toHaveText(sums);
  const zip = await app.zip();
  const { "kindling.2.json": settings, ...files } = unzipSync(zip);
  const encoded = (all: Files) =>
    Object.entries(all)
      .map(([name, bytes]) => `${name} ${Buffer.from(bytes).toString("base64")}`)
      .toSorted();
  expect(encoded(files)).toEqual(encoded(AWKWARD));
  expect(JSON.parse(Buffer.from(settings ?? []).toString()).main).toBe("main.py");

  await app.pick(OPEN, upload("again.zip", zip));
  await expect(app.work()).toHaveText(["awkward 2", "awkward"]);
  await expect(app.args()).toHaveValue("kept");
  await app.button("Share").click();
  await expect(page).toHaveURL(/#code=/);
  const linked = await app.secondTab();
  await linked.page.goto(page.url());
  await expect(linked.picker()).toContainText("from a link");
  await expect(linked.output()).toHaveText(sums);
});

test("zips of other tools open", async ({ app }) => {
  await app.open({ "main.py": printing("0") });
  const windows = { "top\\": "", "top\\main.py": summing("sub/a.txt"), "top\\sub\\a.txt": "A" };
  await app.pick(OPEN, zipped(windows, "UPPER.ZIP"));
  await expect(app.output()).toHaveText("65");

  // `zip -r` writes a name in UTF-8 without the flag that says so.
  const plain = "gr____e.txt";
  const { buffer } = zipped({
    "./main.py": `# coding: utf-8\n${summing("größe.txt")}`,
    [plain]: "B",
    "__MACOSX/._main.py": "",
  });
  for (let at = buffer.indexOf(plain); at >= 0; at = buffer.indexOf(plain))
    buffer.write("größe.txt", at);
  await app.pick(OPEN, upload("unix.zip", buffer));
  await expect(app.output()).toHaveText("66");
  await expect(app.tab("größe.txt")).toBeVisible();
});

test("a folder with __init__.py at its top runs inside it", async ({ app }, { outputDir }) => {
  const files = { "__init__.py": "", "main.py": summing("data.txt"), "data.txt": "A" };
  await app.open({ "main.py": printing("0") });
  await app.pick("Open a folder…", folderWith(join(outputDir, "plain"), files));
  await expect(app.output()).toHaveText("65");
  await expect(app.args()).toHaveValue("");

  const importing = {
    ...files,
    "main.py": "from tool import inner\ndef target(*args):\n    return inner.main, None\n",
    "inner.py": summing("data.txt", "data.txt"),
  };
  await app.pick("Open a folder…", folderWith(join(outputDir, "tool"), importing));
  await expect(app.output()).toHaveText("65 65");
});

test("what can't be opened or named gets a plain message, and changes nothing", async ({ app }) => {
  await app.open({ "main.py": printing("1"), "one.txt": "" });
  const refusals = {
    "empty.zip is empty": zipped({}, "empty.zip"),
    "one.txt can't be both a file and the folder of one.txt/x": zipped({
      "a.py": "",
      "one.txt": "",
      "one.txt/x": "",
    }),
    "cut.zip is no zip file, or is damaged": upload("cut.zip", "PK"),
    "../a.py lies outside the zip's folder": zipped({ "../a.py": "" }),
    "the name one.txt is in use": upload("one.txt", "other"),
  };
  for (const [message, file] of Object.entries(refusals)) {
    await app.pick(OPEN, file);
    await expect(app.alert()).toHaveText(`That can't be opened: ${message}.`);
  }
  await app.menu("Program file actions", "New file…", "one.txt/x");
  await expect(app.alert()).toContainText("one.txt can't be both a file and the folder");
  await app.menu("Program file actions", "Rename one.txt…", "main.py");
  await expect(app.alert()).toContainText("the name main.py is in use");
  await expect(app.work()).toHaveCount(0);

  await app.menu("Interpreter file actions", "Delete main.py…");
  const missing = "The main file, main.py, is not in this workspace.";
  await expect(app.region("Interpreter")).toContainText(missing);
  await app.button("Run").click();
  await expect(app.output()).toContainText(missing);

  await app.button("File").click();
  await app.button("New workspace").click();
  await app.menu("File", "Rename workspace…", "Test");
  await expect(app.alert()).toHaveText("Another workspace is named Test.");
});

test("choosing a guest makes it the argument", async ({ app }) => {
  await app.open({ "main.py": printing("argv[1]"), "a.txt": "", b: "", "c.txt": "" }, { args: "" });
  for (const [before, after] of [
    ["", "a.txt"],
    ["gone.txt 10", "a.txt 10"],
    ["-v", "-v a.txt"],
    ["--fast ./c.txt 1.5", "--fast a.txt 1.5"],
    ["b c.txt", "b c.txt"],
    ["100", "100"],
  ] as const) {
    await app.args().fill(before);
    await app.tab("a.txt").click();
    await expect(app.args()).toHaveValue(after);
  }
  await app.args().fill("");
  await app.tab("b").click();
  await app.menu("Program file actions", "Delete b…");
  await app.tab("c.txt").click();
  await expect(app.args()).toHaveValue("c.txt");
});

test("the project of `kindling new` runs its guest", async ({ app }) => {
  await app.open({ "main.py": printing("0") });
  const starter = new URL("../../host/src/command/starter", import.meta.url);
  await app.pick("Open a folder…", fileURLToPath(starter));
  await expect(app.output()).toHaveText("17984");
});

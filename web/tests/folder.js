// Folders of `build --web` in Chromium: as plain files, in a worker, and through each bundler.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, it } from "node:test";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { chromiumOptions } from "../../scripts/install.js";
import { root as checkout } from "../../scripts/shell.js";
import { buildFolder, COMMANDS, read, scratch, VM_PROGRAM } from "./support.js";
import { installFor } from "./tarball.js";

const browser = await chromium.launch(chromiumOptions());
after(() => browser.close());

const address = { host: "127.0.0.1", port: 0 };
const configOf = (root) => ({ root, logLevel: "error", server: address, preview: address });
const serveFiles = (root) =>
  vite.preview({ ...configOf(root), appType: "mpa", build: { outDir: "." } });

async function open(test, server, path = "index.html") {
  const page = await browser.newPage();
  test.after(() => page.close().then(() => server.close()));
  page.setDefaultTimeout(120_000);
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(server.resolvedUrls.local[0] + path);
  return { page, hasFetchedJit: () => requests.some((url) => /jit[^/]*\.js/.test(url)) };
}

/** It takes the interpreter over a second, so it outlasts the first attempts of a run. */
const LONG = read("bench/corpus/vm/fib.vm");

async function siteWithVm(test) {
  const root = dirname(await buildFolder(test, ["bench/corpus/vm.py"]));
  writeFileSync(
    join(root, "index.html"),
    '<!doctype html><script type="module" src="main.js"></script>',
  );
  writeFileSync(
    join(root, "main.js"),
    `import { run } from "./web/index.js";
    globalThis.runGuest = async (guest) => {
      let heard = "";
      const { stdout, stats } = await run({ args: ["guest"], files: { guest }, onOutput: (text) => (heard += text) });
      return { stdout, heard, loops: stats.jit.loops };
    };`,
  );
  return root;
}

async function runGuest(page, guest) {
  await page.waitForFunction(() => globalThis.runGuest);
  const { stdout, heard, loops } = await page.evaluate((it) => globalThis.runGuest(it), guest);
  assert.equal(heard, stdout);
  return { stdout, hasJit: loops > 0 };
}

const SERVERS = {
  "plain files": serveFiles,
  async "a build by Vite"(root) {
    await vite.build(configOf(root));
    return vite.preview(configOf(root));
  },
  "the development server of Vite": async (root) =>
    (await vite.createServer(configOf(root))).listen(),
  async webpack(root) {
    const output = { path: join(root, "out") };
    const stats = await promisify(webpack)({
      mode: "production",
      entry: join(root, "main.js"),
      output,
    });
    assert.ok(!stats.hasErrors(), stats.toString());
    writeFileSync(join(root, "out/index.html"), '<!doctype html><script src="main.js"></script>');
    return serveFiles(output.path);
  },
  async esbuild(root) {
    const outdir = join(root, "out");
    await esbuild.build({
      entryPoints: [join(root, "main.js")],
      bundle: true,
      format: "esm",
      splitting: true,
      outdir,
    });
    cpSync(join(root, "index.html"), join(outdir, "index.html"));
    return serveFiles(outdir);
  },
};

for (const [name, serve] of Object.entries(SERVERS)) {
  it(`a page gets the JIT once a loop is hot, through ${name}`, async (test) => {
    const { page, hasFetchedJit } = await open(test, await serve(await siteWithVm(test)));
    assert.deepEqual(await runGuest(page, "print(6 * 7);"), { stdout: "42\n", hasJit: false });
    assert.equal(hasFetchedJit(), false);
    assert.deepEqual(await runGuest(page, LONG), {
      stdout: read("bench/corpus/vm/fib.out"),
      hasJit: true,
    });
  });
}

for (const [name, answer] of Object.entries({
  refused: (route) => route.abort(),
  "never answered": () => {},
})) {
  it(`a page goes on if the request for the JIT is ${name}`, async (test) => {
    const { page } = await open(test, await serveFiles(await siteWithVm(test)));
    await page.route("**/jit.js", answer);
    const result = await runGuest(page, read(`${VM_PROGRAM}.vm`));
    assert.deepEqual(result, { stdout: read(`${VM_PROGRAM}.out`), hasJit: false });
  });
}

it("a worker gets the JIT within one call", async (test) => {
  const root = dirname(await buildFolder(test, ["tests/embedding/calls.py"]));
  writeFileSync(join(root, "index.html"), "<!doctype html>");
  writeFileSync(
    join(root, "worker.js"),
    `import { start } from "./web/index.js";
    const vm = await start({ imports: new Proxy({}, { get: () => () => 0 }) });
    postMessage([vm.exports.loop(1e6, false), vm.stats().jit.loops]);`,
  );
  const { page } = await open(test, await serveFiles(root));
  const inWorker = () =>
    new Promise((resolve, onerror) => {
      const onmessage = ({ data }) => resolve(data);
      Object.assign(new Worker("worker.js", { type: "module" }), { onmessage, onerror });
    });
  // A worker waits only briefly for the file, which a busy machine may not serve in time.
  let result = [];
  for (let tries = 0; tries < 10 && !result[1]; tries++) result = await page.evaluate(inWorker);
  assert.deepEqual(result, [500_000_500_000, 1]);
});

it("Lox plays the example's game, frame by frame", async (test) => {
  const root = scratch(test, "game");
  cpSync(join(checkout, "examples/embedding/game"), root, { recursive: true });
  const target = ["--path", "examples/lox", "examples/embedding/scripting.py"];
  await buildFolder(test, target, COMMANDS.native, join(root, "lox"));
  const { page, hasFetchedJit } = await open(test, await serveFiles(root));
  const status = (hasText) => page.locator("#status", { hasText }).waitFor();
  const pixel = (...at) =>
    page.evaluate(
      (at) => [
        ...document
          .querySelector("canvas")
          .getContext("2d")
          .getImageData(...at, 1, 1).data,
      ],
      at,
    );
  await status(/Score: [1-9]/);
  assert.deepEqual(await pixel(20, 40), [240, 88, 60, 255]);
  assert.ok(hasFetchedJit());

  await page.fill("textarea", "fun frame(seconds, x) { while (true) {} }");
  await status("out of time");
  await page.fill(
    "textarea",
    "fun frame(seconds, x) { color(0, 0, 255); rect(0, 0, 99, 99); score(x); }",
  );
  await page.hover("canvas", { position: { x: 77, y: 10 } });
  await status("Score: 77");
  assert.deepEqual(await pixel(20, 40), [0, 0, 255, 255]);
});

it("docs/embedding.md leads to a page, with the packed package", async (test) => {
  const cwd = installFor(test, "node");
  const env = {
    ...process.env,
    PATH: join(cwd, "node_modules/.bin") + delimiter + process.env.PATH,
  };
  const blocks = [...read("docs/embedding.md").matchAll(/^```(\w+) ?(\S*)\n(.*?)^```/gms)];
  for (const [, language, file, text] of blocks) {
    if (file) writeFileSync(join(cwd, file), text);
    else if (language === "rust")
      assert.ok(read("examples/embedding/rust/main.rs").includes(text.replace(/^(?=.)/gm, "    ")));
    else if (language !== "console")
      assert.equal(language, "sh", `nothing runs this block:\n${text}`);
    else {
      for (const [, command, printed] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        assert.equal(execSync(command, { cwd, env, encoding: "utf8" }), printed);
      }
    }
  }
  const { page } = await open(test, await serveFiles(join(cwd, "site")));
  await page.fill("input", "6 7 *");
  await page.locator("output", { hasText: /^42$/ }).waitFor();
  await page.fill("input", "+");
  await page.locator("output", { hasText: "the stack is empty" }).waitFor();
});

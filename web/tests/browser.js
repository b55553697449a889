// The packed package in Chromium: through Vite, and as plain files with no bundler.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { chromium } from "@playwright/test";
import { build, createServer, preview } from "vite";
import { createServer as createServer7 } from "vite7";
import { chromiumOptions } from "../../scripts/install.js";
import { buildVm, read, VM_PROGRAM } from "./support.js";
import { installFor, npm } from "./tarball.js";

it("the tarball in Chromium", { timeout: 600_000 }, async (test) => {
  const root = installFor(test, "vite");
  npm(root, "run", "interpreter");
  const browser = await chromium.launch(chromiumOptions());
  test.after(() => browser.close());
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root, logLevel: "error", server: address, preview: address };

  async function open(test, server, path = "") {
    const page = await browser.newPage();
    test.after(() => page.close().then(() => server.close()));
    page.setDefaultTimeout(120_000);
    await page.goto(server.resolvedUrls.local[0] + path);
    return page;
  }

  async function driveExample(page) {
    // Prints, reads so that the interpreter flushes, and loops for ever.
    await page.fill("#program", "++++++++[>++++++++<-]>+.,+[]");
    await page.click("#run");
    await page.locator("#output", { hasText: "A" }).waitFor();
    await page.click("#stop");
    await page.locator("#status", { hasText: "stopped" }).waitFor();

    await page.fill("#program", read("examples/factorial.bf"));
    await page.click("#run");
    await page.locator("#run:enabled").waitFor();
    assert.match(await page.textContent("#status"), /status 0, [1-9]\d* loops compiled/);
    assert.equal(await page.textContent("#output"), read("bench/corpus/bf/factorial.out"));
  }

  await test.test("runs and stops the example, as Vite builds it", async (test) => {
    await build(config);
    const policy = /^Content-Security-Policy: (.*)$/m.exec(read("docs/api.md"))[1];
    const headers = { "Content-Security-Policy": `default-src 'none'; ${policy}` };
    const server = await preview({ ...config, preview: { ...address, headers } });
    await driveExample(await open(test, server));
  });

  for (const [version, create] of Object.entries({ 7: createServer7, 8: createServer })) {
    await test.test(`and as the development server of Vite ${version} serves it`, async (test) => {
      // The build above has set it to "production" for the whole process.
      process.env.NODE_ENV = "development";
      await driveExample(await open(test, await (await create(config)).listen()));
    });
  }

  await test.test("runs a built vm.py with no bundler, and feeds input in pieces", async (test) => {
    copyFileSync(await buildVm(test), join(root, "vm.kindling"));
    writeFileSync(join(root, "empty.html"), "<!doctype html>");
    const headers = {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    };
    const plain = { ...config, build: { outDir: "." }, preview: { ...address, headers } };
    const page = await open(test, await preview(plain), "empty.html");
    const [vm, echo] = await page.evaluate(
      async (source) => {
        const { load, run } = await import("/node_modules/kindling-jit/dist/index.js");
        const vm = await load(fetch("vm.kindling"));
        const stdin = (async function* () {
          yield "typed";
        })();
        const files = { "echo.py": "import os\ndef main():\n    print os.read(0, 9)\n" };
        return [
          await vm.run({ files: { source }, args: ["source"] }),
          await run({ files, main: "echo.py", stdin }),
        ];
      },
      read(`${VM_PROGRAM}.vm`),
    );
    assert.equal(vm.stdout, read(`${VM_PROGRAM}.out`));
    assert.ok(vm.stats.jit.loops > 0);
    assert.equal(echo.stdout, "typed\n");
  });

  await test.test("runs a module of over 8 MB on a page's main thread", async (test) => {
    writeFileSync(join(root, "empty.html"), "<!doctype html>");
    const server = await preview({ ...config, build: { outDir: "." } });
    const page = await open(test, server, "empty.html");
    const { stdout, stderr, stats } = await page.evaluate(async (source) => {
      const { run } = await import("/node_modules/kindling-jit/dist/index.js");
      return run({ files: { "a.py": source }, main: "a.py" });
    }, read("tests/command/system/big_heap.py"));
    assert.equal(stdout, "2\n", stderr);
    assert.ok(stats.wasm_bytes > 8 << 20);
  });
});

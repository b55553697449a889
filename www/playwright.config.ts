import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "../scripts/install.js";

const port = Number(process.env.KINDLING_TEST_PORT ?? 4719);
// A sub-path of a host that sends no special headers.
const base = "/some/folder/";
const url = `http://127.0.0.1:${port}${base}`;

export default defineConfig({
  testDir: "tests",
  timeout: 600_000,
  expect: { timeout: 120_000 },
  workers: 1,
  reporter: "list",
  use: {
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    serviceWorkers: "block",
    launchOptions: chromiumOptions(),
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${base}`,
    url,
  },
});

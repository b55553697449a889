import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "../scripts/install.js";

const port = Number(process.env.KINDLING_TEST_PORT ?? 4719);

export default defineConfig({
  testDir: "tests",
  timeout: 180_000,
  expect: { timeout: 120_000 },
  workers: 1,
  reporter: "list",
  use: { baseURL: `http://127.0.0.1:${port}`, launchOptions: chromiumOptions() },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort`,
    url: `http://127.0.0.1:${port}`,
  },
});

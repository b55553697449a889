/** The playground as the tests see it. */

import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { encodeLink } from "../src/workspace/link";
import { newWorkspace, type Workspace } from "../src/workspace/workspace";

/** A file of the repository. */
export const read = (path: string) =>
  readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** It is quick to run, and has one hot loop with one bridge. */
export const COUNTER = read("www/tests/fixtures/counter.py");

export const ENDLESS = COUNTER.replace(/\b\d{5,}\b/, "1 << 60");

/** The fragment of a link to the files, of which the first is the main one. */
export function linkTo(files: Record<string, string>, settings: Partial<Workspace> = {}) {
  const list = Object.entries(files).map(([name, text]) => ({ name, text }));
  return encodeLink({ ...newWorkspace("Test", list, list[0]?.name ?? ""), ...settings });
}

export class Playground {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  region = (name: string) => this.page.getByRole("region", { name, exact: true });
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  tab = (name: string) => this.page.getByRole("tab", { name: new RegExp(`^${name}`) });
  rows = (name: string) => this.page.getByRole("listbox", { name }).getByRole("option");
  editor = (name = "Interpreter") => this.page.getByRole("textbox", { name: `${name} source` });
  picker = () => this.page.getByRole("combobox", { name: "Workspace" });
  output = () => this.region("Output");
  status = () => this.page.getByRole("status");
  finished = () => expect(this.status()).toHaveText("Finished");

  async open(files: Record<string, string>, settings: Partial<Workspace> = {}) {
    await this.page.goto(`./${await linkTo(files, settings)}`);
  }

  async type(text: string, editor = "Interpreter") {
    await this.editor(editor).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async pick(item: string, files: Parameters<Page["setInputFiles"]>[1]) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("File").click();
    await this.button(item).click();
    await (await chooser).setFiles(files);
  }
}

export const test = base.extend<{ app: Playground }>({
  async app({ page }, use) {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(new Playground(page));
    expect(errors).toEqual([]);
  },
});

export const printing = (text: string) => `def main(argv):\n    print ${text}\n    return 0\n`;

export const upload = (name: string, text: string) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

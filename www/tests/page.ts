/** The playground as the tests see it. */

import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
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
  language = () => this.page.getByRole("combobox", { name: "Language" });
  output = () => this.region("Output");
  status = () => this.page.getByRole("status");
  finished = () => expect(this.status()).toHaveText("Finished");

  alert = () => this.page.getByRole("alert");
  args = () => this.page.getByLabel("Arguments");
  saved = () => expect(this.page.getByText("Saved in this browser")).toBeVisible();
  work = () => this.picker().locator("optgroup[label='Your work'] option");

  /** Another tab of the same browser, on the latest work. */
  async secondTab(): Promise<Playground> {
    const second = new Playground(await this.page.context().newPage());
    await second.page.goto("./");
    return second;
  }

  /** Chooses an item of a menu, and answers the question that it asks. */
  async menu(menu: string, item: string, answer?: string) {
    this.page.once("dialog", (dialog) => dialog.accept(answer));
    await this.button(menu).click();
    await this.button(item).click();
  }

  async zip(): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await this.button("File").click();
    await this.button("Download as a zip").click();
    return readFileSync(await (await download).path());
  }

  /** The text of a file, with every byte that a download of it has. */
  async downloaded(name: string): Promise<string> {
    return Buffer.from(unzipSync(await this.zip())[name] ?? []).toString();
  }

  /** Puts the cursor at the end of a line, which counts from 1. */
  async endOfLine(line: number, editor = "Interpreter") {
    await this.editor(editor).focus();
    await this.page.keyboard.press("ControlOrMeta+Home");
    for (let at = 1; at < line; at++) await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("End");
  }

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

export const upload = (name: string, text: string | Uint8Array) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { COUNTER, read, test } from "./page";

const LAMP = read("www/tests/fixtures/lamp.py");
const ANIMATE = "self.level = time";
const lineOf = (text: string) => LAMP.split("\n").findIndex((line) => line.includes(text)) + 1;

test("a shader is drawn live beside its GLSL, and axe finds nothing serious", async ({
  app,
  page,
}) => {
  await app.open({ "main.py": LAMP });
  await expect(app.status()).toHaveText("Drawing");
  await expect(app.region("GLSL")).toContainText("#version 300 es");
  await expect(app.region("Uniforms")).toContainText("Blue");

  await app.button("Pause").press("Enter");
  const picture = page.getByRole("img", { name: "The shader's picture" });
  const isStill = async () => (await picture.screenshot()).equals(await picture.screenshot());
  await expect.poll(isStill).toBe(true);
  const paused = await page.getByRole("timer").innerText();

  for (const [colorScheme, width] of [
    ["light", 1440],
    ["dark", 390],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await expect(app.region("GLSL")).toBeVisible();
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await axe.include(".views").analyze();
    expect(
      violations.filter(({ impact }) => impact === "serious" || impact === "critical"),
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  await expect(page.getByRole("timer")).toHaveText(paused);
  await app.button("Play").press("Enter");
  await expect(page.getByRole("timer")).not.toHaveText(paused);

  const extension = await picture.evaluateHandle((canvas: HTMLCanvasElement) =>
    canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context"),
  );
  await extension.evaluate((context) => context?.loseContext());
  await expect(page.getByText("The GPU has dropped the picture")).toBeVisible();
  await extension.evaluate((context) => context?.restoreContext());
  await expect(picture).toBeVisible();

  await app.tab("Pipeline").click();
  await page.getByRole("combobox", { name: "Function" }).selectOption("Blue.color");
  await app.button("Next change").click();
  await expect(page.getByRole("listbox", { name: "Text of the function" })).toContainText(
    /-> call .*__mul__/,
  );
  await app.tab("To GLSL").click();
  await page.getByRole("slider", { name: "Stage" }).press("End");
  await expect(page.getByRole("listbox", { name: "Text of the function" })).toContainText(
    "#version",
  );
});

test("without WebGL2 the uniforms are live, and a shader's faults leave the page alive", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await app.open({
    "main.py": LAMP.replace(ANIMATE, `${ANIMATE}\n        while time > 1.0: pass`),
  });
  await expect(page.getByText("This browser has no WebGL2")).toBeVisible();
  await expect(page.getByRole("timer")).toContainText("Waiting for animate");
  await expect(app.region("Uniforms")).toContainText("Blue");
  await app.button("Stop").click();
  await expect(app.status()).toHaveText("Stopped");

  const errors = page.getByRole("list", { name: "Errors" });
  await app.type(LAMP.replace(ANIMATE, `${ANIMATE}; assert time < 0.1`));
  await app.button("Run").click();
  await expect(app.status()).toHaveText("The shader failed");
  await expect(errors.getByRole("button")).toHaveText(`main.py:${lineOf(ANIMATE)}`);

  await app.type(LAMP.replace("vec3(level, 0.0, 0.0)", "vec3(level).xyw"));
  await app.button("Run").click();
  await expect(app.status()).toHaveText("Refused with 1 error");
  await expect(errors.getByRole("button")).toHaveText(`main.py:${lineOf("vec3(level, 0.0")}`);

  // A program may have a variable of that name.
  await app.type(`shader = 1\n${COUNTER}`);
  await app.button("Run").click();
  await expect(app.output()).toHaveText("counter 120000");
});

import { expect } from "@playwright/test";
import { printing, test } from "./page";

const INTERPRETER = `import sys


def evaluate(words: list[str]) -> float:
    stack = []
    for word in words:
        match word:
            case "/":
                right = stack.pop()
                stack.append(stack.pop() / right)
            case _:
                stack.append(int(word))
    return stack.pop()


print(f"result: {evaluate(sys.argv[1:])}")
`;

test("pasted Python 3 is recognized, checked, run and shown, and the setting is kept", async ({
  app,
  page,
}) => {
  await app.open({ "main.py": printing("1") }, { args: "7 2 /" });
  const pane = app.region("Interpreter");
  await expect(pane).toContainText("RPython, since the main file defines main");

  await app.type(INTERPRETER.replace("import sys", "import sys, no_such_module"));
  await expect(pane).toContainText("Python 3, since nothing in it speaks for RPython");
  await expect(pane.locator(".problem")).toContainText("no_such_module");
  await app.type(INTERPRETER);
  await app.button("Run").click();
  await expect(app.output()).toHaveText("result: 3.5");
  await expect(pane.locator(".problem")).toHaveCount(0);

  await app.tab("Pipeline").click();
  await expect(page.getByRole("combobox", { name: "Function" })).toContainText("evaluate");
  await expect(app.rows("Text of the function").first()).toBeVisible();

  await app.language().selectOption("RPython");
  await expect(pane.locator(".problem.error")).toBeVisible();
  await app.saved();
  await page.reload();
  await expect(app.language()).toHaveValue("2");
});

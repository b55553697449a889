// The corpus: an interpreter `NAME.py`, and in `NAME/` its workloads, each with its `.out`.

import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { root } from "../scripts/shell.js";

const corpus = join(root, "bench/corpus");
/** No change to Kindling has been guided by these. One that gets profiled must leave the list. */
const UNTUNED = ["lisp/derive", "script/prolog", "vm/emulator"];

/** Those whose name, such as `vm/fib`, contains one of `filters`; all of them if there is none. */
export function workloads(filters) {
  const interpreters = readdirSync(corpus).filter((file) => file.endsWith(".py"));
  const all = interpreters.flatMap((file) => {
    const language = parse(file).name;
    const inputs = readdirSync(join(corpus, language)).filter((input) => !input.endsWith(".out"));
    return inputs.map((input) => ({
      name: `${language}/${parse(input).name}`,
      isUntuned: UNTUNED.includes(`${language}/${parse(input).name}`),
      interpreter: join(corpus, file),
      input: join(corpus, language, input),
      expected: readFileSync(join(corpus, language, `${parse(input).name}.out`), "utf8"),
    }));
  });
  return all.filter(({ name }) => filters.length === 0 || filters.some((f) => name.includes(f)));
}

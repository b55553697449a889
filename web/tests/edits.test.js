import assert from "node:assert/strict";
import { it } from "node:test";
import { applyEdits } from "kindling-jit";
import { read } from "./support.js";

// Rust's `apply_edits` is tested with the same cases.
for (const { name, text, edits, result } of JSON.parse(read("tests/coach/edits.json"))) {
  it(`applyEdits: ${name}`, () => {
    const given = edits.map(([start, end, text]) => ({ file: "a.py", start, end, text }));
    for (const encode of [String, (text) => new TextEncoder().encode(text)]) {
      const apply = () => applyEdits({ "a.py": encode(text), other: "kept" }, given);
      if (result === null) assert.throws(apply, /^TypeError: the edits don't fit/);
      else assert.deepEqual(apply(), { "a.py": encode(result), other: "kept" });
    }
  });
}

it("applyEdits takes any spelling of a path, and any order of an edit's keys", () => {
  const edits = [
    { file: "/src/a.py", start: 0, end: 0, text: "x" },
    { text: "x", end: 0, start: 0, file: "src/./a.py" },
  ];
  assert.deepEqual(applyEdits({ "./src/a.py": "a" }, edits), { "./src/a.py": "xa" });
});

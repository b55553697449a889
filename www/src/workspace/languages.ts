/** The examples that are fetched only when they are opened. */

export const TEXTS = import.meta.glob<string>(
  [
    "../../../{examples,bench/corpus}/{bf,regex,lisp,lox}/*.*",
    "../../../bench/corpus/{bf,regex,lisp}.py",
    "../../../examples/shaders/*.py",
    "!**/*.{out,pyc}",
  ],
  { query: "?raw", import: "default", eager: true },
);

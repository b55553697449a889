// The three languages behind one interface, for Node and for a page. Each is used in its fastest way.
//
// A contestant gives `{ evaluate, run, lookup, define }`: the value of an expression, that of a program,
// a guest's function as JavaScript's, and the reverse.

/** The algorithms' Lox is JavaScript but for a few words. */
function loxToJavaScript(source) {
  const words = {
    fun: "function",
    nil: "null",
    and: "&&",
    or: "||",
    init: "constructor",
    var: "let",
  };
  const classes = Array.from(source.matchAll(/class (\w+)/g), ([, name]) => name);
  const withNew = classes.reduce(
    (text, name) => text.replaceAll(`${name}(`, `new ${name}(`),
    source,
  );
  return `${withNew.replace(/\b(fun|nil|and|or|init|var)\b/g, (word) => words[word])}; result`;
}

export const CONTESTANTS = {
  async kindling({ start, loadJit }) {
    const functions = [];
    const vm = await start({ imports: { call_host: (index, a, b) => functions[index](a, b) } });
    const { evaluate, run, lookup, call, define } = vm.exports;
    return {
      evaluate,
      async run({ lox }) {
        // A page gets no JIT within a call, so it asks first, and that is timed.
        if (globalThis.document) await loadJit();
        run(lox);
        return evaluate("result");
      },
      lookup(name) {
        const handle = lookup(name);
        return (a, b) => call(handle, a, b);
      },
      define: (name, body) => define(name, functions.push(body) - 1, 2),
    };
  },

  async wasmoon(module, wasm) {
    const { LuaFactory } = globalThis.wasmoon ?? module.default;
    const lua = await new LuaFactory(wasm).createEngine();
    function run(source) {
      const result = lua.doStringSync(source);
      // It leaves results on its stack.
      lua.global.setTop(0);
      return result;
    }
    return {
      evaluate: (expression) => run(`return ${expression}`),
      run: ({ lua }) => run(lua),
      lookup: (name) => lua.global.get(name),
      define: (name, body) => lua.global.set(name, body),
    };
  },

  async quickjs({ getQuickJS }) {
    const context = (await getQuickJS()).newContext();
    const number = (result) => context.unwrapResult(result).consume(context.getNumber);
    return {
      evaluate: (expression) => number(context.evalCode(expression)),
      run: ({ lox }) => number(context.evalCode(loxToJavaScript(lox))),
      lookup(name) {
        const handle = context.getProp(context.global, name);
        return (a, b) => {
          const args = [context.newNumber(a), context.newNumber(b)];
          const result = number(context.callFunction(handle, context.undefined, args));
          for (const arg of args) arg.dispose();
          return result;
        };
      },
      define(name, body) {
        const wrapper = (a, b) =>
          context.newNumber(body(context.getNumber(a), context.getNumber(b)));
        context
          .newFunction(name, wrapper)
          .consume((it) => context.setProp(context.global, name, it));
      },
    };
  },
};

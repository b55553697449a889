// node memory.js FOLDER calls|vms: prints the process's megabytes after each tenth of the work.

import { pathToFileURL } from "node:url";

const { start } = await import(pathToFileURL(`${process.argv[2]}/index.js`));
const options = { imports: { call_host: () => 0 } };

function use({ exports }, number) {
  exports.run(`var text = "number ${number}";`);
  exports.lookup("text").dispose();
  // This handle is left to the collector.
  return exports.lookup("text");
}

const kept = await start(options);
const TENTHS = {
  async calls() {
    for (let number = 0; number < 100_000; number++) {
      use(kept, number);
      if (number % 10_000 === 0) await new Promise(setImmediate);
    }
  },
  async vms() {
    for (let number = 0; number < 100; number++) {
      const vm = await start(options);
      use(vm, number);
      vm.exports.run("for (var i = 0; i < 3000; i = i + 1) {}");
      vm.dispose();
    }
  },
};

const megabytes = [];
while (megabytes.length < 10) {
  await TENTHS[process.argv[3]]();
  megabytes.push(process.memoryUsage.rss() / 2 ** 20);
}
console.log(JSON.stringify(megabytes));

import { start } from "./lox/index.js";

const [canvas, editor, status] = ["canvas", "textarea", "#status"].map((it) =>
  document.querySelector(it),
);
const context = canvas.getContext("2d");

/** What a script can call. */
const functions = Object.entries({
  color(red, green, blue) {
    context.fillStyle = `rgb(${red} ${green} ${blue})`;
  },
  rect: (x, y, width, height) => context.fillRect(x, y, width, height),
  score(points) {
    status.textContent = `Score: ${points}`;
  },
});
const imports = { call_host: (index, ...numbers) => functions[index][1](...numbers) ?? 0 };

let game;
let pointer = canvas.width / 2;

/** A script that fails, or takes over a second for a frame, stops the game and not the page. */
function attempt(work) {
  try {
    work();
  } catch (error) {
    status.textContent = error.message;
    game = undefined;
  }
}

async function restart() {
  const vm = await start({ imports, timeout: 1, maxMemory: "64M" });
  game?.vm.dispose();
  attempt(() => {
    for (const [index, [name, { length }]] of functions.entries())
      vm.exports.define(name, index, length);
    vm.exports.run(editor.value);
    game = { vm, frame: vm.exports.lookup("frame") };
  });
}

let before = 0;
requestAnimationFrame(function draw(now) {
  const seconds = Math.min(now - before, 50) / 1000;
  before = now;
  attempt(() => game?.vm.exports.call(game.frame, seconds, pointer));
  requestAnimationFrame(draw);
});

canvas.onpointermove = ({ offsetX }) => {
  pointer = (offsetX * canvas.width) / canvas.clientWidth;
};
editor.oninput = restart;
editor.value = await (await fetch("bricks.lox")).text();
await restart();

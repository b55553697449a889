// Descriptors, files and signals as a shell hands them to both commands.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../scripts/shell.js";
import { COMMANDS, finish, read, scratch, start } from "./support.js";

const main = (...lines) => `import os, sys\ndef main(argv):\n    ${lines.join("\n    ")}\n`;

const PROGRAMS = {
  "lib.py": "NAME = 'lib'\n",
  "uses_lib.py": `from lib import NAME\nopen('table').close()\n${main("print NAME")}`,
  table: "rows\n",
  old_mac: "# Lines end in CR.\rimport os\r",
  "closes.py": main("os.write(1, 'before\\n')", "os.close(1)", "os.read(os.open('pipe', 0, 0), 1)"),
  "first_line.py": main("print sys.stdin.readline().strip()"),
  "numbers.py": main("print sum([int(line) for line in sys.stdin])"),
  "header.py": main(
    "print '? and more'",
    "os.lseek(1, 0, 0)",
    "os.write(1, '!')",
    "os.lseek(1, 0, 2)",
  ),
  "names.py": main("print repr(open(argv[1]).read()), repr(os.environ['NAME'])"),
  "waits.py": main("print 'ready'", "print os.read(0, 9)"),
  "unheard.py": main("open('/dev/full', 'w').write('text')"),
};

/** Makes a command's stream non-blocking, which a shell can't. */
const nonBlocking = (descriptor) =>
  `perl -MFcntl -e 'fcntl(${descriptor}, F_SETFL, O_NONBLOCK); exec @ARGV'`;

/** What is tested, a command line, and all that it prints. */
const LINES = [
  [
    "a full disk fails a write",
    "kindling run full_disk.py 2>&1 >/dev/full; echo $?",
    "write failed with errno 28\n1\n",
  ],
  [
    "modes and the umask",
    "umask 022; kindling run open_mode.py; stat -c %a secret.txt script.sh private",
    "600\n755\n700\n",
  ],
  [
    "a pipe keeps what is not read",
    "printf 'one\\ntwo\\n' | (kindling run stdin_readahead.py; cat)",
    "got one\ntwo\n",
  ],
  [
    "also under supervision",
    "printf 'one\\ntwo\\n' | (kindling run --timeout 99 --stats s stdin_readahead.py; cat)",
    "got one\ntwo\n",
  ],
  [
    "a file on stdin",
    "echo hello >in; (kindling run stdin_file.py; cat) <in",
    "size 6 text hello\nrewound to 0\nhello\n",
  ],
  [
    "a file keeps the lines that are not read",
    "seq 3 >in; (read _; kindling run first_line.py; echo and; cat) <in",
    "2\nand\n3\n",
  ],
  ["a file on stdout", "(kindling run header.py; echo after) >out; cat out", "! and more\nafter\n"],
  [
    "links",
    "mkdir real; ln -s real link; ln -s .. real/up; kindling run symlinks.py",
    "1 real 1 0\n",
  ],
  ["errno", "ln -s loop loop; kindling run errno_node.py", "40 36\n"],
  ["raw_input", "echo hi | kindling run raw_input.py", "> hi\n"],
  [
    "sys.stdin",
    "echo hi | kindling run stdin_readline.py; seq 10000 | kindling run numbers.py",
    "hi\n\n50005000\n",
  ],
  [
    "an inherited descriptor",
    "kindling run inherited_fd.py 3>report.txt",
    "data.txt has 5 bytes\nreport.txt has 7 bytes\n",
  ],
  [
    "kinds of files",
    "mkfifo pipe; touch tool; chmod 700 tool; kindling run file_kinds.py",
    "0 0\n700\n",
  ],
  [
    "closing stdout ends its reader",
    "mkfifo pipe; kindling run closes.py | (cat; echo >pipe)",
    "before\n",
  ],
  [
    "bytes in arguments and variables",
    `n=$(printf 'caf\\351'); printf x >$n; NAME=$n kindling run names.py $n`,
    "'x' 'caf\\xe9'\n",
  ],
  [
    "a non-blocking stdout",
    `${nonBlocking("STDOUT")} kindling run lines.py 100000 | (read _; sleep 1; wc -l)`,
    "99999\n",
  ],
  [
    "a non-blocking stdin",
    `mkfifo back; (read _ <back; echo late) | ${nonBlocking("STDIN")} kindling run waits.py | (read _; sleep 0.2; echo >back; cat)`,
    "late\n\n",
  ],
  [
    "stdin stays blocking",
    "echo | (kindling run --timeout 99 waits.py >/dev/null; grep flags /proc/self/fdinfo/0)",
    "flags:\t00\n",
  ],
  [
    "the clock is read anew",
    "unset KINDLING_NO_CACHE; for _ in 1 2; do kindling run frozen_clock.py; done | uniq | wc -l",
    "2\n",
  ],
  [
    "and a folder's time",
    "unset KINDLING_NO_CACHE; mkdir assets; for day in 1 2; do touch -d 2001-01-0$day assets; kindling run folder_time.py; done | uniq | wc -l",
    "2\n",
  ],
  [
    "buffered files are written at any end",
    "for how in return exit crash; do kindling run unflushed.py $how >/dev/null 2>&1; cat first second; done",
    "one\ntwo\n".repeat(3),
  ],
  [
    "stats follow the output in its file",
    "kindling run --stats /dev/stdout hello.py >out; head -2 out",
    "hello\n{\n",
  ],
  [
    "a replaced file keeps its links and its mode",
    "echo old >real; chmod 600 real; ln -s real link; kindling run --jit-log link hello.py; stat -c %a real; grep -c start real",
    "hello\n600\n1\n",
  ],
];

/** A command line that must fail, and its message. It leaves every file as it was. */
const FAILURES = [
  ["kindling run hello.py >/dev/full", /OSError/],
  ["kindling run unheard.py", /output was lost: No space left/],
  ["kindling run --jit-log /dev/full hello.py", /can't write `\/dev\/full`/],
  ["kindling run --stats /dev/full hello.py", /can't write `\/dev\/full`/],
  ["kindling dump --stage lower hello.py >/dev/full", /can't write to stdout/],
  ["kindling --version >/dev/full", /can't write to stdout/],
  ["kindling run --stats hello.py table", /`hello.py` is source/],
  ["kindling run --jit-log hello.py table", /`hello.py` is source/],
  ["kindling run --stats NEW.PY hello.py", /`NEW.PY` is source/],
  ["kindling run --stats old_mac hello.py", /`old_mac` is source/],
  ["kindling run --stats . hello.py", /can't write `\.`/],
  ["kindling run --stats script table", /`script` is source/],
  ["kindling run --stats built table", /`built` is a built program/],
  ["kindling run --stats table hello.py ./table", /`table` is an input/],
  ["kindling run --stats table hello.py <table", /`table` is an input/],
  ["kindling run --jit-log table uses_lib.py", /`table` is an input/],
  ["kindling run --stats same --jit-log ./same hello.py", /the same file/],
  ["kindling build -o lib.py uses_lib.py", /`lib.py` is source/],
  ["kindling build -o table uses_lib.py", /`table` is an input/],
  ["ulimit -f 1; kindling build -o built uses_lib.py", /can't write `built`/],
  ["ulimit -f 1; kindling build -o new hello.py", /can't write `new`/],
  ["ulimit -v 250000; kindling run hello.py", /`ulimit -v`/, "native"],
  ["ulimit -v 4000000; kindling run hello.py", /`ulimit -v`/, "node"],
  ["kindling run hello.py >&-", /OSError/, "native"],
];

for (const [host, command] of Object.entries(COMMANDS)) {
  /** A folder with the programs, and the words that run a command line in it. */
  function shell(test) {
    const home = dirname(scratch(test, "any"));
    const [bin, folder] = [join(home, "bin"), join(home, "work")];
    cpSync(join(root, "tests/command/system"), folder, { recursive: true });
    for (const [name, text] of Object.entries(PROGRAMS)) writeFileSync(join(folder, name), text);
    mkdirSync(bin);
    const words = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    writeFileSync(join(bin, "kindling"), `#!/bin/sh\nexec ${words} "$@"\n`, { mode: 0o755 });
    const env = { PATH: `${bin}:${process.env.PATH}`, KINDLING_CACHE_DIR: join(home, "cache") };
    const inFolder = ["sh", "-c", 'cd "$0" && exec sh -c "$1"', folder];
    return {
      path: (name) => join(folder, name),
      run: (line) => finish(inFolder, [line], env),
      start(line) {
        const started = start(inFolder, [line], env);
        test.after(() => started.child.kill("SIGKILL"));
        return started;
      },
    };
  }

  const options = { timeout: 600_000, skip: process.platform !== "linux" };
  describe(`the system, under the ${host} command`, options, () => {
    for (const [name, line, printed] of LINES) {
      it(name, async (test) => {
        const { stdout, stderr } = await shell(test).run(line);
        assert.deepEqual([stdout, stderr], [printed, ""]);
      });
    }

    it("a failure is told, and destroys no file", async (test) => {
      const { run } = shell(test);
      await run("cp hello.py script; kindling build -o built hello.py");
      const snapshot = async () => (await run("ls -A; cksum *")).stdout;
      const before = await snapshot();
      for (const [line, message] of FAILURES.filter(([, , only = host]) => only === host)) {
        const { status, stderr } = await run(line);
        assert.match(stderr, message, line);
        assert.ok(status === 2 || status === 70, `${line}: ${status}`);
        assert.equal(await snapshot(), before, line);
      }
    });

    it("a timeout waits for a slow reader, but not for a program that floods one", async (test) => {
      const { run } = shell(test);
      await run("kindling build -o lines lines.py; kindling build -o flood flood.py; mkfifo over");
      const [slow, stuck] = await Promise.all([
        run("kindling run --timeout 2 lines 10000 spin | (sleep 5; wc -l)"),
        run("(kindling run --timeout 2 flood; echo $? >over) | cat over"),
      ]);
      assert.equal(slow.stdout, "10000\n");
      assert.match(slow.stderr, /^(?!.*lost).*out of time/s);
      assert.equal(stuck.stdout, "70\n");
      assert.match(stuck.stderr, /output was lost/);
    });

    it("a prompt is seen before a read of /dev/stdin", async (test) => {
      const { child, printed, ended } = shell(test).start("exec kindling run prompt_by_path.py");
      await printed("name?\n");
      child.stdin.write("ada");
      assert.equal((await ended).stdout, "name?\nhello ada");
    });

    it("SIGTERM ends a command whose stdout is full", async (test) => {
      const { start, path } = shell(test);
      const { child, printed } = start("exec kindling run --stats stats flood.py");
      await printed("x\n");
      child.stdout.pause();
      await sleep(300);
      const exited = new Promise((resolve) => child.on("exit", (_, signal) => resolve(signal)));
      child.kill("SIGTERM");
      assert.equal(await exited, "SIGTERM");
      child.stdout.destroy();
      assert.ok(JSON.parse(read(path("stats"))).run_ms > 0);
    });

    it("SIGHUP leaves the stats and the buffered files written", async (test) => {
      for (const how of ["spin", "read"]) {
        const { start, path } = shell(test);
        const { child, printed, ended } = start(
          `exec kindling run --stats stats unflushed.py ${how}`,
        );
        await printed("ready\n");
        child.kill("SIGHUP");
        assert.equal((await ended).signal, "SIGHUP");
        assert.ok(JSON.parse(read(path("stats"))).run_ms > 0);
        assert.equal(read(path("first")) + read(path("second")), "one\ntwo\n");
      }
    });

    it("a signal that the parent ignores stays ignored", async (test) => {
      const { start, path } = shell(test);
      const line =
        "trap '' HUP INT TERM; sh -c 'echo $$ >pid; exec kindling run waits.py'; echo $?";
      const { child, printed, ended } = start(line);
      await printed("ready\n");
      for (const name of ["SIGHUP", "SIGINT", "SIGTERM"])
        process.kill(Number(read(path("pid"))), name);
      await sleep(500);
      child.stdin.end("alive");
      assert.equal((await ended).stdout, "ready\nalive\n0\n");
    });
  });
}

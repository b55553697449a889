"""argparse, getopt, cmd, logging and atexit."""

import argparse
import atexit
import cmd
import getopt
import io
import logging
import sys
from contextlib import redirect_stderr

atexit.register(print, "at exit")

parser = argparse.ArgumentParser(
    prog="vm",
    description="Runs a program.",
    formatter_class=lambda prog: argparse.HelpFormatter(prog, width=60),
)
parser.add_argument("script", nargs="?", help="the file to run, or else read from the terminal")
parser.add_argument("-v", "--verbose", action="count", default=0)
parser.add_argument("--depth", type=int, default=5, help="at most so deep (%(default)s)")
parser.add_argument("--mode", choices=["tree", "bytes"])
group = parser.add_mutually_exclusive_group()
group.add_argument("--fast", action="store_true")
group.add_argument("-D", action="append", metavar="NAME")
parser.print_help()
for line in ("", "a.x -vv --dep=3 -Da -D b", "--depth x", "--mode y", "--fast -Da", "a b", "--mode"):
    with redirect_stderr(io.StringIO()) as errors:
        try:
            print(parser.parse_args(line.split()))
        except SystemExit as stop:
            print(stop.code, errors.getvalue().splitlines()[-1])

tool = argparse.ArgumentParser(prog="tool")
runner = tool.add_subparsers(dest="command").add_parser("run", help="run files")
runner.add_argument("files", nargs="+")
print(tool.parse_args(["run", "a", "b"]), runner.format_usage())
print(getopt.getopt(["-ab1", "--long=2", "rest"], "ab:", ["long="]))


class Shell(cmd.Cmd):
    use_rawinput = False

    def do_echo(self, line):
        """Says it back."""
        print(line)

    def do_EOF(self, line):
        return True


Shell(stdin=io.StringIO("echo hi\n\nnope\nhelp\n? echo\n")).cmdloop("Welcome")

logging.basicConfig(stream=sys.stdout, level=logging.INFO)
log = logging.getLogger("vm.parser")
log.debug("hidden")
log.info("%d tokens", 3)
logging.getLogger("vm").setLevel("ERROR")
log.warning("hidden")
print(log)

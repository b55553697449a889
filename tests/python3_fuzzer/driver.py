"""Runs programs under Kindling and under this Python, and reduces those that differ."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .programs import Case, Program, generate

HINTS = Path(__file__).parents[2] / "core/stdlib/kindling"
TRACED = ["--jit", "threshold=3,trace_eagerness=2,background=0"]
ADDRESS = re.compile(r" at 0x[0-9a-f]+")
# CPython adds this to the report of an uncaught exception. It is no part of the message.
SUGGESTION = re.compile(r"\. Did you mean: .*")
REFUSED = 65
TIMEOUT_SECONDS = 300
REDUCTION_SECONDS = 30


@dataclass(frozen=True)
class Outcome:
    lines: list[str]
    status: int | None
    last_error: str


@dataclass(frozen=True)
class Difference:
    # The name of the first case whose output differs, if it is the output that does.
    case: str | None
    expected: str
    actual: str
    is_refusal: bool


def outcome_of(command: list[str]) -> Outcome:
    environment = os.environ | {"KINDLING_NO_CACHE": "1", "PYTHONUTF8": "1"}
    try:
        ended = subprocess.run(
            command, capture_output=True, timeout=TIMEOUT_SECONDS, env=environment, check=False
        )
    except subprocess.TimeoutExpired:
        return Outcome([], None, "timed out")
    lines = ADDRESS.sub("", ended.stdout.decode(errors="replace")).split("\n")
    errors = ADDRESS.sub("", ended.stderr.decode(errors="replace")).strip().split("\n")
    return Outcome(lines, ended.returncode, SUGGESTION.sub("", errors[-1]))


class Comparer:
    def __init__(self, command: str, folder: Path) -> None:
        self.command = command
        self.path = folder / "program.py"
        # CPython finds the hints beside its copy of the program, and Kindling has its own.
        self.reference = folder / "reference/program.py"
        self.reference.parent.mkdir()
        self.reference.with_name("kindling").symlink_to(HINTS)

    def difference(self, program: Program) -> Difference | None:
        for path in (self.path, self.reference):
            path.write_text(program.text(), encoding="utf-8")
        expected = outcome_of([sys.executable, "-B", "-W", "ignore", str(self.reference)])
        options = TRACED if program.is_traced else []
        actual = outcome_of([self.command, "run", "--python", "3", *options, str(self.path)])
        if actual == expected:
            return None
        ending, is_refusal = (
            f"status {actual.status}: {actual.last_error}",
            actual.status == REFUSED,
        )
        for wanted, line in itertools.zip_longest(expected.lines, actual.lines, fillvalue=""):
            if wanted != line:
                return Difference(wanted.partition(" ")[0], wanted, line or ending, is_refusal)
        wanted = f"status {expected.status}: {expected.last_error}"
        return Difference(None, wanted, ending, is_refusal)

    def reduce(self, program: Program, found: Difference) -> tuple[Program, Difference]:
        """Keeps each smaller program that still differs, for as long as there is time."""
        deadline = time.monotonic() + REDUCTION_SECONDS
        while True:
            for smaller in smaller_programs(program, found.case):
                if time.monotonic() > deadline:
                    return program, found
                difference = self.difference(smaller) if is_valid(smaller) else None
                if difference and difference.is_refusal == found.is_refusal:
                    program, found = smaller, difference
                    break
            else:
                return program, found


def is_valid(program: Program) -> bool:
    try:
        compile(program.text(), "program.py", "exec")
    except SyntaxError:
        return False
    return True


def smaller_programs(program: Program, suspect: str | None) -> Iterator[Program]:
    cases = program.cases
    if len(cases) > 1:
        alone = tuple(case for case in cases if case.name == suspect) or cases[-1:]
        for part in (alone, cases[: len(cases) // 2], cases[len(cases) // 2 :]):
            yield replace(program, cases=part)
        return
    if program.is_traced:
        yield replace(program, is_traced=False)
    for case in smaller_cases(program.cases[0]):
        yield replace(program, cases=(case,))


def smaller_cases(case: Case) -> Iterator[Case]:
    """The case with one row, and the case less one statement, the longest first."""
    if len(case.rows) > 1:
        yield from (replace(case, rows=(row,)) for row in case.rows)
    lines = case.body.split("\n")
    indents = [len(line) - len(line.lstrip()) for line in lines] + [-1]
    spans = [
        (start, next(end for end in range(start + 1, len(indents)) if indents[end] <= indent))
        for start, indent in enumerate(indents[:-1])
    ]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        yield replace(case, body="\n".join(lines[:start] + lines[end:]))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tests.python3_fuzzer", description=__doc__)
    parser.add_argument("--command", required=True, help="the path of `kindling`")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--cases", type=int, default=200, help="the most in a program")
    parser.add_argument("--finds", type=Path, default=Path("target/tmp"), help="where to save")
    limit = parser.add_mutually_exclusive_group(required=True)
    limit.add_argument("--programs", type=int)
    limit.add_argument("--seconds", type=float)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    if sys.version_info[:2] != (3, 11):
        sys.exit("the reference is CPython 3.11")
    warnings.simplefilter("ignore", SyntaxWarning)
    started = time.monotonic()
    programs = finds = 0
    with tempfile.TemporaryDirectory() as folder:
        comparer = Comparer(arguments.command, Path(folder))
        for seed in itertools.islice(itertools.count(arguments.seed), arguments.programs):
            if arguments.seconds is not None and time.monotonic() - started > arguments.seconds:
                break
            programs += 1
            program = generate(seed, arguments.cases)
            if not is_valid(program):
                sys.exit(f"seed {seed}: the grammar gave a syntax error")
            if found := comparer.difference(program):
                finds += 1
                program, found = comparer.reduce(program, found)
                path = arguments.finds / f"python3_find_{seed}.py"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(program.text(), encoding="utf-8")
                print(f"seed {seed}: {path}", *(TRACED if program.is_traced else []))
                print(f"  CPython:  {found.expected}\n  Kindling: {found.actual}", flush=True)
    seconds = time.monotonic() - started
    print(f"{programs} programs in {seconds:.0f} s: {finds} differ")
    return 1 if finds else 0

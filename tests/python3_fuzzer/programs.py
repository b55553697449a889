"""Expands the grammar into a program of independent cases."""

from __future__ import annotations

import random
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from .classes import CLASSES, SCENE
from .expressions import CONSTANTS, EXPRESSIONS, LEAVES, MISTAKEN
from .statements import COMPOUND, IN_GENERATOR, IN_LOOP, LEAVING, PARTS, SIMPLE

PRELUDE = Path(__file__).with_name("prelude.py").read_text(encoding="utf-8")
RULES = CONSTANTS | PARTS | CLASSES
REFERENCE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
BLOCK_REFERENCE = re.compile(r"( *)\$(\w+)")
ROW = "($an_int, $an_int, $a_float, $a_str, $a_tuple, $key)"
LOCALS = "n, xs, d, fuel = 3, [j, 2, *t], {'a': 1, 1: j}, iter([True] * 3)"


@dataclass(frozen=True)
class Case:
    name: str
    body: str
    rows: tuple[str, ...]


@dataclass(frozen=True)
class Program:
    cases: tuple[Case, ...]
    is_traced: bool

    def text(self) -> str:
        parts = [PRELUDE]
        run = "run_traced" if self.is_traced else "run"
        for case in self.cases:
            body = textwrap.indent(f"{LOCALS}\n{case.body}", "    ")
            parts.append(f"@unroll_safe\ndef {case.name}(i, j, f, s, t, v):\n{body}")
            parts.append(f"{run}({case.name}, [{', '.join(case.rows)}])\n")
        # An exception of this call is not caught, so it decides the exit status and stderr.
        last = self.cases[-1]
        parts.append(f"{last.name}(*{last.rows[0]})\n")
        return "\n".join(parts)


class Expander:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def text(self, template: str, depth: int) -> str:
        return REFERENCE.sub(lambda found: self.rule(found[1] or found[2], depth), template)

    def rule(self, name: str, depth: int) -> str:
        if name in RULES:
            return self.text(self.random.choice(RULES[name]), depth)
        if name in MISTAKEN and self.random.random() < 0.02:
            return f"({self.text(self.random.choice(LEAVES['any']), 0)})"
        is_leaf = depth <= 0 or self.random.random() < 0.2
        return self.text(self.random.choice((LEAVES if is_leaf else EXPRESSIONS)[name]), depth - 1)

    def lines(self, template: str, depth: int, jumps: list[str]) -> str:
        """`jumps` are the statements that only the enclosing loop or generator allows."""
        lines = []
        for line in template.splitlines():
            if found := BLOCK_REFERENCE.fullmatch(line):
                lines.append(textwrap.indent(self.block(found[2], depth, jumps), found[1]))
            else:
                lines.append(self.text(line, self.random.choice((0, 1, 1, 2))))
        return "\n".join(lines)

    def block(self, name: str, depth: int, jumps: list[str]) -> str:
        if name in RULES:
            return self.lines(self.random.choice(RULES[name]), depth, jumps)
        if name == "jump":
            return self.lines(f"if $bool:\n    {self.random.choice(LEAVING + jumps * 3)}", 0, [])
        jumps = {"block": jumps, "loop": jumps + IN_LOOP, "generator": IN_GENERATOR}.get(name, [])
        return "\n".join(self.statement(depth - 1, jumps) for _ in range(self.random.randint(1, 2)))

    def statement(self, depth: int, jumps: list[str]) -> str:
        if depth > 0 and self.random.random() < 0.7:
            return self.lines(self.random.choice(COMPOUND), depth, jumps)
        is_jump = jumps and self.random.random() < 0.4
        return self.lines(self.random.choice(jumps if is_jump else SIMPLE), 0, [])

    def case(self, name: str) -> Case:
        kind = self.random.random()
        if kind < 0.62:
            body = self.text(f"return ${self.random.choice(('any', 'any', 'number', 'str'))}", 4)
        elif kind < 0.94:
            body = self.block("block", self.random.choice((2, 3, 3, 4)), [])
            body += "\nreturn i, n, f, s, t, xs, d, v"
        else:
            body = self.lines(SCENE, 0, [])
        return Case(name, body, tuple(self.text(ROW, 0) for _ in range(4)))


def generate(seed: int, count: int) -> Program:
    """An odd seed gives a program for the JIT, with fewer cases, since each compiles traces."""
    expander, is_traced = Expander(seed), seed % 2 == 1
    count = count // 3 + 1 if is_traced else count
    return Program(tuple(expander.case(f"case_{n}") for n in range(count)), is_traced)

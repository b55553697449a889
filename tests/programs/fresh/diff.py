"""Prints unified diffs by longest common subsequence, and applies them again."""

import os

from rpython.rlib.objectmodel import compute_hash, r_dict
from rpython.rlib.rstring import replace

KEEP, DELETE, INSERT = " -+"

OLD = """\
def greet(name):
    print "Hello", name

def main():
    names = read()
    for name in names:
        greet(name)
    log("done")
    flush()
    return 0
"""
NEW = OLD.replace("Hello", "Goodbye").replace("    return 0\n", "    close()\n    RETURN  0\n")


def squeeze(line):
    return replace(line, " ", "").upper()


def loosely_equal(a, b):
    return squeeze(a) == squeeze(b)


def loose_hash(line):
    return compute_hash(squeeze(line))


def number_lines(lines, table):
    numbers = []
    for line in lines:
        if line not in table:
            table[line] = len(table)
        numbers.append(table[line])
    return numbers


def edits(old, new, loose):
    if loose:
        table = r_dict(loosely_equal, loose_hash)
    else:
        table = r_dict(exactly_equal, length_hash)
    a, b = number_lines(old, table), number_lines(new, table)
    common = [[0] * (len(b) + 1) for i in range(len(a) + 1)]
    for i in range(len(a) - 1, -1, -1):
        for j in range(len(b) - 1, -1, -1):
            common[i][j] = common[i + 1][j + 1] + 1 if a[i] == b[j] else max(common[i + 1][j], common[i][j + 1])
    script = []
    i = j = 0
    while (i, j) != (len(a), len(b)):
        if i < len(a) and j < len(b) and a[i] == b[j]:
            script += [(KEEP, old[i])]
            i, j = i + 1, j + 1
        elif j == len(b) or i < len(a) and common[i + 1][j] >= common[i][j + 1]:
            script += [(DELETE, old[i])]
            i += 1
        else:
            script += [(INSERT, new[j])]
            j += 1
    return script


exactly_equal = lambda a, b: a == b
length_hash = lambda line: len(line)


def unified(script, context=1):
    shown = [False] * len(script)
    for i, (kind, _) in enumerate(script):
        if kind != KEEP:
            for near in range(max(i - context, 0), min(i + context + 1, len(script))):
                shown[near] = True
    output, position, inside = [], 1, False
    for i in range(len(script)):
        kind, line = script[i]
        if shown[i]:
            if not inside:
                output.append("@@ -%d @@" % position)
            output.append(kind + line)
        inside = shown[i]
        position += kind != INSERT
    return output


def patch(old, diff):
    result, done = [], 0
    for line in diff:
        if line.startswith("@@") and line.endswith("@@"):
            start = int(line.strip("@").split("-", 1)[1]) - 1
            assert start >= 0
            result.extend(old[done:start])
            done = start
            continue
        if line[0] != DELETE:
            result.append(line[1:])
        if line[0] != INSERT:
            done += 1
    return result + old[done:]


def entry_point(argv):
    for before, after, loose in [(OLD, NEW, False), (OLD, NEW, True), ("", "a\nb", False), ("x", "x", True)]:
        old, new = before.split("\n"), after.split("\n")
        diff = unified(edits(old, new, loose))
        text = "\n".join(diff) + "\n"
        os.write(1, text)
        print "same: %s, changed: %s," % (patch(old, diff) == new, not not diff),
        print text.count("\n+"), "added, last hunk at", text.rfind("@@ -"), str(not loose)
    return 0

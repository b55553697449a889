# -*- coding: utf-8 -*-
"""Lays out marked-up Unicode text: headings, lists, tables and justified paragraphs."""

from collections import OrderedDict

from rpython.rlib.rstring import UnicodeBuilder, split

DOCUMENT = """\
# Café notes
Crème brûlée needs five yolks, half a litre of cream and more patience than
most people have on a weekday evening. Donaudampfschifffahrtsgesellschaftskapitän

* Warm the cream with the vanilla until it only just trembles.
* Whisk, pour, bake.

| item | € | qty
| crème | 2.40 | 1
| œufs | 0.35 | 5
# Ende
"""
KINDS = OrderedDict()
NUMERALS = [(10, u"X"), (9, u"IX"), (5, u"V"), (4, u"IV"), (1, u"I")]


def roman(n):
    text = u""
    for value, letters in NUMERALS:
        while n >= value:
            text += letters
            n -= value
    return text


def wrap(words, width):
    line, used = [], 0
    for word in words:
        if line and used + len(line) + len(word) > width:
            yield line
            line, used = [], 0
        line.append(word)
        used += len(word)
    if line:
        yield line


def justify(words, width):
    spare = width - len(u"".join(words))
    out = UnicodeBuilder(width)
    for i, word in enumerate(words[:-1]):
        gap = spare // (len(words) - 1 - i)
        out.append(word + u" " * gap)
        spare -= gap
    out.append(words[-1])
    return out.build()


class Block(object):
    marker = None
    joins = True

    def __init__(self, number):
        self.number = number
        self.lines = []

    def words(self):
        return [word for word in split(u" ".join(self.lines), u" ") if word]


def register(cls):
    KINDS[cls.marker] = cls
    return cls


class Paragraph(Block):
    def render(self, width):
        lines = [line for line in wrap(self.words(), width)]
        last = lines.pop()
        return [justify(line, width) for line in lines] + [u" ".join(last)]


@register
class Heading(Block):
    marker, joins = u"#", False

    def render(self, width):
        title = u"%s. %s" % (roman(self.number + 3), u" ".join(self.words()))
        return [title, u"═" * len(title)]


@register
class Item(Paragraph):
    marker, joins = u"*", False

    def render(self, width):
        lines = Paragraph.render(self, width - 2)
        return [(u"  " if i else u"• ") + lines[i] for i in range(len(lines))]


@register
class Table(Block):
    marker = u"|"

    def render(self, width):
        rows = [[cell.strip(u" ") for cell in line.split(u"|")] for line in self.lines]
        widths = [0] * len(rows[0])
        for row in rows:
            for i, cell in enumerate(row):
                widths[i] = max(widths[i], len(cell))
        for row in rows:
            for i, cell in enumerate(row):
                padding = u" " * (widths[i] - len(cell))
                row[i] = padding + cell if u"0" <= cell[0] <= u"9" else cell + padding
        return [u" │ ".join(row).rstrip(u" ") for row in rows]


def parse(text):
    blocks, counts, current = [], {}, None
    for line in text.split(u"\n"):
        if not line:
            current = None
            continue
        kind = KINDS.get(line[0], Paragraph)
        if current is None or type(current) is not kind or not current.joins:
            name = kind.__name__
            counts[name] = counts.get(name, 0) + 1
            current = kind(counts[name])
            blocks.append(current)
        current.lines.append(line if kind is Paragraph else line[1:])
    return blocks


def entry_point(argv):
    for width in [28, 50]:
        for block in parse(DOCUMENT.decode("utf-8")):
            for line in block.render(width):
                print line.encode("utf-8")
        print "-" * width
    return 0

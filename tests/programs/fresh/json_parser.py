"""Parses JSON into a tree of objects and prints it back, indented."""

from rpython.rlib.rfloat import formatd
from rpython.rlib.rstring import StringBuilder
from rpython.rlib.runicode import unicode_encode_utf_8

ESCAPES = {'"': '"', "\\": "\\", "/": "/", "n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
UNESCAPES = dict((value, key) for key, value in ESCAPES.items() if key != "/")


class JsonError(Exception):
    def __init__(self, message, position):
        self.message = message
        self.position = position


class Json(object):
    def write(self, out, depth):
        raise NotImplementedError


class Literal(Json):
    def __init__(self, text):
        self.text = text

    def write(self, out, depth):
        out.append(self.text)


class Number(Json):
    def __init__(self, value):
        self.value = value

    def write(self, out, depth):
        out.append(formatd(self.value, "r", 0))


class String(Json):
    def __init__(self, value):
        self.value = value

    def write(self, out, depth):
        out.append('"')
        for c in self.value:
            out.append("\\" + UNESCAPES[c] if c in UNESCAPES else c)
        out.append('"')


class Array(Json):
    def __init__(self):
        self.items = []

    def write(self, out, depth):
        out.append("[")
        for i, item in enumerate(self.items):
            if i:
                out.append(", ")
            item.write(out, depth)
        out.append("]")


class Object(Json):
    def __init__(self):
        self.members = {}

    def write(self, out, depth):
        separator = "{\n"
        for key, value in self.members.iteritems():
            out.append(separator)
            out.append_multiple_char(" ", 2 * depth + 2)
            String(key).write(out, depth)
            out.append(": ")
            value.write(out, depth + 1)
            separator = ",\n"
        out.append("\n" + " " * (2 * depth) + "}" if self.members else "{}")


LITERALS = [Literal(word) for word in ("true", "false", "null")]


class Parser(object):
    def __init__(self, text):
        self.text = text
        self.pos = 0

    def error(self, message):
        return JsonError(message, self.pos)

    def peek(self):
        while self.pos < len(self.text) and self.text[self.pos].isspace():
            self.pos += 1
        try:
            return self.text[self.pos]
        except IndexError:
            return "\0"

    def accept(self, c):
        found = self.peek() == c
        self.pos += found
        return found

    def expect(self, c):
        if not self.accept(c):
            raise self.error("expected '%s'" % c)

    def value(self):
        if self.accept("{"):
            result = Object()
            while not self.accept("}"):
                if result.members:
                    self.expect(",")
                key = self.string()
                self.expect(":")
                result.members[key] = self.value()
        elif self.accept("["):
            result = Array()
            while not self.accept("]"):
                if len(result.items) > 0:
                    self.expect(",")
                result.items.append(self.value())
        elif self.peek() == '"':
            result = String(self.string())
        elif self.peek() in "-0123456789":
            result = self.number()
        else:
            for result in LITERALS:
                if self.text[self.pos:].startswith(result.text):
                    self.pos += len(result.text)
                    break
            else:
                raise self.error("expected a value")
        return result

    def number(self):
        start = self.pos
        while self.pos < len(self.text) and self.text[self.pos] in "+-.eE0123456789":
            self.pos += 1
        try:
            value = float(self.text[start:self.pos])
        except ValueError:
            raise self.error("bad number")
        return Number(value)

    def string(self):
        self.expect('"')
        chars = []
        while self.pos < len(self.text):
            c = self.text[self.pos]
            self.pos += 1
            if c == '"':
                return "".join(chars)
            if c != "\\":
                chars.append(c)
            elif self.text[self.pos] == "u":
                code = int(self.text[self.pos + 1:self.pos + 5], 16)
                chars += list(unicode_encode_utf_8(unichr(code), 1, "strict"))
                self.pos += 5
            else:
                try:
                    chars.append(ESCAPES[self.text[self.pos]])
                except KeyError:
                    raise self.error("bad escape")
                self.pos += 1
        raise self.error("unterminated string")


DOCUMENTS = [
    r'{"name": "caf\u00e9 \"x\"\n", "tags": [1, 2.5e3, -0.125, 1e22, true, null], "in": {"a": {}, "b": []}}',
    "[[[]], [false]]", "[1 2]", '{"a" 1}', '"abc', r'"\q"', "-", "nul", "",
]


def entry_point(argv):
    for text in DOCUMENTS:
        out = StringBuilder()
        try:
            Parser(text).value().write(out, 0)
        except JsonError as e:
            print "error at %d: %s" % (e.position, e.message)
        else:
            print out.build()
    return 0

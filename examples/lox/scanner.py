"""From source text to tokens."""

import os

# The kind of a keyword or a symbol is its own text.
NAME, NUMBER, STRING, END = "<name>", "<number>", "<string>", "<end>"

KEYWORDS = dict.fromkeys(
    "and class else false for fun if nil or print return super this true var while".split())
SYMBOLS = dict.fromkeys("( ) { } , . ; + - * / ! != = == < <= > >=".split())


class Token(object):
    def __init__(self, kind, text, line):
        self.kind = kind
        self.text = text
        self.line = line


class Errors(object):
    def __init__(self):
        self.count = 0

    def report(self, line, where, message):
        os.write(2, "[line %d] Error%s: %s\n" % (line, where, message))
        self.count += 1

    def at(self, token, message):
        self.report(token.line, " at end" if token.kind == END else " at '%s'" % token.text, message)


def is_digit(c):
    return c.isdigit()


def is_in_name(c):
    return c.isalnum() or c == "_"


def is_in_comment(c):
    return c != "\n"


def is_in_string(c):
    return c != '"'


def skip(source, position, belongs):
    while position < len(source) and belongs(source[position]):
        position += 1
    return position


def scan(source, errors):
    tokens = []
    start, line = 0, 1
    while start < len(source):
        first, end, kind = source[start], start + 1, None
        pair = source[start:start + 2]
        if first in " \t\r\n":
            line += first == "\n"
        elif pair == "//":
            end = skip(source, end, is_in_comment)
        elif is_digit(first):
            end, kind = skip(source, end, is_digit), NUMBER
            if end + 1 < len(source) and source[end] == "." and is_digit(source[end + 1]):
                end = skip(source, end + 1, is_digit)
        elif is_in_name(first):
            end = skip(source, end, is_in_name)
            word = source[start:end]
            kind = word if word in KEYWORDS else NAME
        elif first == '"':
            end = skip(source, end, is_in_string) + 1
            line += source[start:end].count("\n")
            if end <= len(source):
                kind = STRING
            else:
                errors.report(line, "", "Unterminated string.")
        elif pair in SYMBOLS:
            end, kind = start + len(pair), pair
        elif source[start:end] in SYMBOLS:
            kind = source[start:end]
        else:
            errors.report(line, "", "Unexpected character.")
        if kind is not None:
            tokens.append(Token(kind, source[start:end], line))
        start = end
    tokens.append(Token(END, "", line))
    return tokens

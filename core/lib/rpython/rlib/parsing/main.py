"""A parser from the file of a grammar."""
from rpython.rlib.parsing.ebnfparse import make_parse_function, parse_ebnf


def make_parser_from_file(filename):
    with open(str(filename), 'U') as grammar:
        regexs, rules, _ = parse_ebnf(grammar.read())
    return make_parse_function(regexs, rules, eof=True)

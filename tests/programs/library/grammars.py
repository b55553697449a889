"""rlib.parsing: a grammar that is read at import time, and its trees and errors at run time."""
from rpython.rlib.parsing.deterministic import LexerError
from rpython.rlib.parsing.ebnfparse import make_parse_function, parse_ebnf
from rpython.rlib.parsing.lexer import Lexer
from rpython.rlib.parsing.parsing import ParseError
from rpython.rlib.parsing.regex import StringExpression
from rpython.rlib.parsing.regexparse import make_runner, parse_regex
from rpython.rlib.parsing.tree import Nonterminal, RPythonVisitor, VisitError

regexs, rules, ToAST = parse_ebnf(r'''
IGNORE: "[ \t\n]+|#[^\n]*";
NUMBER: "-?(0|[1-9]\d*)(\.\d{1,3})?";
NAME: "[a-zA-Z_]\w*";
STRING: "\"([^\\\"]|\\.)*\"";
# The first production is the start.
program: statement* [EOF];
statement: <assignment> | <definition> | ["print"] sum? [";"];
assignment: NAME ["="] sum [";"];
definition: "pure"? ["def"] NAME >parameters<? ("->" NAME)? ["{"] statement+ ["}"];
parameters: ["("] (NAME [","])* NAME [")"];
sum: atom >sign< sum | <atom>;
sign: "+" | "\x2d" | "++";
atom: <NUMBER> | <NAME> | STRING | ["("] <sum> [")"] | "nil" nothing;
nothing: ;
''')
parse = make_parse_function(regexs, rules, eof=True)
SOURCES = [
    'x = 1 + (y ++ -2.5); # comment\nprint; print "a\\"b" - nil;',
    'pure def f(a, b, c) -> int { printer = a; def g { print 0; } }',
    'print 1;\n  x = = 2;', 'def f(a,) { print; }', 'x = 1;\ny = 2 $ 3;', 'x = "open', 'x = 1.2345;']
AT_IMPORT_TIME = [repr(rules), repr([name for name, _ in regexs]),
                  str(ToAST().transform(parse(SOURCES[0])))]

COMMENT = parse_regex(r"/\*") + ~StringExpression("no") + StringExpression("*/")
LEXER = Lexer([COMMENT, parse_regex("[+-/]"), parse_regex("[^ */]{2,}"), StringExpression(" ")],
              ["COMMENT", "SIGN", "WORD", "SPACE"], ignore=["SPACE"])
COMMENTS = COMMENT.make_automaton().make_deterministic().get_runner()
RUNNER = make_runner("(a|b)*c{2}]?")


class Printer(RPythonVisitor):
    def visit_NUMBER(self, node):
        return "#" + node.additional_info

    def visit_assignment(self, node):
        position = node.getsourcepos()
        return "%s@%d:%d:=%s" % (node.children[0].additional_info, position.lineno,
                                 position.columnno, self.dispatch(node.children[1]))

    def general_nonterminal_visit(self, node):
        return "%s(%s)" % (node.symbol, " ".join([self.dispatch(child) for child in node.children]))

    def general_symbol_visit(self, node):
        return node.symbol + ":" + node.token.source


class Picky(RPythonVisitor):
    def visit_sum(self, node):
        return "sum"


class WithoutSigns(ToAST):
    def visit_sign(self, node):
        return [Nonterminal("sign", [])]


def entry_point(argv):
    for line in AT_IMPORT_TIME:
        print line
    for source in SOURCES:
        try:
            tree = parse(source)
        except ParseError as error:
            print error.source_pos.i, error.nice_error_message("test", source)
        except LexerError as error:
            print error.source_pos.i, error.nice_error_message()
        else:
            print Printer().dispatch(tree)
            print Printer().dispatch(ToAST().transform(tree))
            print Printer().dispatch(WithoutSigns().visit_program(tree)[0])
    try:
        print Picky().dispatch(parse("print;"))
    except VisitError as error:
        print error.node.symbol
    for token in LEXER.tokenize("-- + /* a * b */ /", True):
        print token.name, token.source, token.source_pos.i
    for text in ["abcc", "cc]", "abc", "ccc", "/*no*/", "/*not*/"]:
        print int(RUNNER.recognize(text)), int(COMMENTS.recognize(text))
    return 0


def target(*args):
    return entry_point, None

"""The trees that a parser gives, and visitors over them."""


class Node(object):
    def visit(self, visitor):
        "NOT_RPYTHON"
        if isinstance(visitor, RPythonVisitor):
            return visitor.dispatch(self)
        method = getattr(visitor, 'visit_' + self.symbol, None)
        if method is None and isinstance(self, Symbol):
            return self
        return (method or visitor.visit)(self)


class Symbol(Node):
    def __init__(self, symbol, additional_info, token):
        self.symbol = symbol
        self.additional_info = additional_info
        self.token = token

    def getsourcepos(self):
        return self.token.source_pos

    def __repr__(self):
        return 'Symbol(%r, %r)' % (self.symbol, self.additional_info)


class Nonterminal(Node):
    def __init__(self, symbol, children):
        self.symbol = symbol
        self.children = children

    def getsourcepos(self):
        if not self.children:
            raise IndexError
        return self.children[0].getsourcepos()

    def __str__(self):
        return '%s(%s)' % (self.symbol, ', '.join(map(str, self.children)))

    def __repr__(self):
        return 'Nonterminal(%r, %r)' % (self.symbol, self.children)


class VisitError(Exception):
    def __init__(self, node):
        self.node = node

    def __str__(self):
        return 'could not visit %s' % (self.node,)


def _refuse(visitor, node):
    raise VisitError(node)


def _dispatcher(members):
    methods = dict([(name[6:], members[name]) for name in members if name.startswith('visit_')])
    has_methods, general = bool(methods), members.get('general_visit', _refuse)
    for_nonterminal = members.get('general_nonterminal_visit', general)
    for_symbol = members.get('general_symbol_visit', general)

    def dispatch(self, node):
        if has_methods and node.symbol in methods:
            return methods[node.symbol](self, node)
        if isinstance(node, Nonterminal):
            return for_nonterminal(self, node)
        if isinstance(node, Symbol):
            return for_symbol(self, node)
        return general(self, node)
    return dispatch


class CreateDispatchDictionaryMetaclass(type):
    """Gives a class a `dispatch` over the methods of its own body."""

    def __init__(cls, name, bases, members):
        cls.dispatch = _dispatcher(members)


class RPythonVisitor(object):
    __metaclass__ = CreateDispatchDictionaryMetaclass

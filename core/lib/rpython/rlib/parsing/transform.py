"""`ToAST`, which reshapes a parse tree as the grammar's brackets ask. It is driven by a table."""
from rpython.rlib.parsing.tree import Nonterminal

# What becomes of each child: it is kept, dropped, replaced by its children, or replaces its parent.
KEEP, DROP, SPLICE, PROMOTE = ' ', '[', '>', '<'


class _Shape(object):
    def __init__(self, symbols, changes, is_helper):
        self.symbols, self.changes = list(symbols), changes
        self.promoted = changes.find(PROMOTE)
        self.is_helper = is_helper

    def fits(self, children):
        if len(children) != len(self.symbols):
            return False
        for i in range(len(children)):
            if children[i].symbol != self.symbols[i]:
                return False
        return True


class _Transformer(object):
    def _shape_of(self, node):
        if isinstance(node, Nonterminal):
            for shape in self._shapes[node.symbol]:
                if shape.fits(node.children):
                    return shape
        return None

    def _reshape(self, node):
        """A list of nodes, which has one unless a subclass says otherwise."""
        shape = self._shape_of(node)
        if shape is None:
            return [node]
        assert isinstance(node, Nonterminal)
        if shape.promoted >= 0:
            return self._visit(node.children[shape.promoted])
        children = []
        self._gather(node, shape, children)
        return [Nonterminal(node.symbol, children)]

    def _visit(self, node):
        return self._reshape(node)

    def _gather(self, node, shape, children):
        """A repetition is a chain of helpers through the last child, and is followed in a loop."""
        i = 0
        while i < len(shape.changes):
            assert isinstance(node, Nonterminal)
            child, change = node.children[i], shape.changes[i]
            i += 1
            if change == KEEP:
                children.extend(self._visit(child))
            elif change == SPLICE:
                inner = self._shape_of(child) if i == len(shape.changes) else None
                if inner is not None and inner.is_helper and inner.promoted < 0:
                    node, shape, i = child, inner, 0
                else:
                    spliced = self._visit(child)[0]
                    assert isinstance(spliced, Nonterminal)
                    children.extend(spliced.children)


class _Overriding(type):
    """Lets the `visit_` methods of a subclass take over their symbols."""

    def __init__(cls, name, bases, members):
        if '_shapes' in members:
            return
        own = dict([(key[6:], members[key]) for key in members if key.startswith('visit_')])
        inherited = cls._visit.im_func

        def visit(self, node):
            return own[node.symbol](self, node) if node.symbol in own else inherited(self, node)
        if own:
            cls._visit = visit


def make_transformer(rules, changes, helpers):
    from kindling.intrinsics import copy_function

    def transform(self, tree):
        return self._visit(tree)[0]

    members = {'_shapes': {}, 'transform': transform, 'changes': changes}
    for rule, rule_changes in zip(rules, changes):
        name = rule.nonterminal
        members['_shapes'][name] = [_Shape(symbols, change, name in helpers)
                                    for symbols, change in zip(rule.expansions, rule_changes)]
        members['visit_' + name] = copy_function(_Transformer._reshape.im_func, 'visit_' + name)
    return _Overriding('ToAST', (_Transformer,), members)

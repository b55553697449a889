"""Hindley-Milner type inference for a lambda calculus written as s-expressions."""


class TypeCheckError(Exception):
    def __init__(self, message):
        self.message = message

    def describe(self):
        return self.message


class Mismatch(TypeCheckError):
    def __init__(self, a, b):
        names = {}
        TypeCheckError.__init__(self, "%s is not %s" % (a.show(names), b.show(names)))


class Type(object):
    def resolve(self):
        return self


class Variable(Type):
    def __init__(self, level):
        self.level = level
        self.target = None

    def resolve(self):
        return self.target and self.target.resolve() or self

    def show(self, names):
        if self.target is not None:
            return self.target.show(names)
        return "'" + names.setdefault(self, chr(ord("a") + len(names)))


class Operator(Type):
    def __init__(self, name, arguments=[]):
        self.name = name
        self.arguments = arguments

    def show(self, names):
        parts = [argument.show(names) for argument in self.arguments]
        return "(%s)" % (" %s " % self.name).join(parts) if parts else self.name


def function(*types):
    if len(types) == 1:
        return types[0]
    return Operator("->", [types[0], function(*types[1:])])


INT, BOOL = Operator("int"), Operator("bool")
A, B = Variable(99), Variable(99)
PRELUDE = dict(true=BOOL, succ=function(INT, INT), zero=function(INT, BOOL), cond=function(BOOL, A, A, A),
               pair=function(A, B, Operator("*", [A, B])), fix=function(function(A, A), A))


def bind(variable, t):
    t = t.resolve()
    if t is variable:
        raise TypeCheckError("infinite type")
    elif isinstance(t, Variable):
        t.level = min(t.level, variable.level)
    elif isinstance(t, Operator):
        for argument in t.arguments:
            bind(variable, argument)


def unify(a, b):
    a, b = a.resolve(), b.resolve()
    if a == b:
        pass
    elif isinstance(a, Variable):
        bind(a, b)
        a.target = b
    elif b.__class__ is Variable:
        unify(b, a)
    elif isinstance(a, Operator) and isinstance(b, Operator) and a.name == b.name:
        for i in range(len(a.arguments)):
            unify(a.arguments[i], b.arguments[i])
    else:
        raise Mismatch(a, b)


def instantiate(t, generic_above, level, fresh):
    t = t.resolve()
    if isinstance(t, Operator):
        return Operator(t.name, [instantiate(x, generic_above, level, fresh) for x in t.arguments])
    assert isinstance(t, Variable), "a type is an operator or a variable"
    return fresh.setdefault(t, Variable(level)) if t.level > generic_above else t


class Checker(object):
    def __init__(self, source):
        self.tokens = [token for token in source.split(" ") if token != ""]

    def infer(self, scope, level):
        token = self.tokens.pop(0)
        if token.isdigit():
            return INT
        if token != "(":
            if token not in scope:
                raise TypeCheckError("unbound " + token)
            t, generic_above = scope[token]
            return instantiate(t, generic_above, level, {})
        if self.tokens[0] in FORMS:
            form = FORMS[self.tokens.pop(0)]
            result = form(self, self.tokens.pop(0), scope.copy(), level)
        else:
            result = self.infer(scope, level)
        while self.tokens[0] != ")":
            callee, result = result, Variable(level)
            unify(callee, function(self.infer(scope, level), result))
        self.tokens.remove(")")
        return result

    def form_fn(self, name, scope, level):
        parameter = Variable(level)
        scope[name] = parameter, level
        return function(parameter, self.infer(scope, level))

    def form_let(self, name, scope, level):
        scope.update({name: (self.infer(scope, level + 1), level)})
        return self.infer(scope, level)


FORMS = {name[5:]: method for name, method in vars(Checker).items() if name.startswith("form_")}
SCOPE = {name: (t, 0) for name, t in PRELUDE.items()}
PROGRAMS = [source.replace("(", "( ").replace(")", " )") for source in [
    "(fn f (fn g (fn x (f (g x)))))",
    "(let id (fn x x) (pair (id 1) (id true)))",
    "(fn id (pair (id 1) (id true)))",
    "(fix (fn loop (fn n (cond (zero n) 1 (loop (succ n))))))",
    "(fn x (x x))",
    "(succ y)",
]]


def entry_point(argv):
    for source in PROGRAMS:
        try:
            print source, ":", Checker(source).infer(SCOPE, 0).show({})
        except TypeCheckError as error:
            print error.__class__.__name__, error.describe()
    return 0

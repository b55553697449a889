"""Metaclasses, descriptors, slots, the order of lookup, and classes that change while they run."""


def attempt(function):
    try:
        print(function())
    except Exception as error:  # noqa: BLE001
        print(type(error).__name__, error)


class Meta(type):
    @classmethod
    def __prepare__(mcs, name, bases, **options):
        return {"prepared": options}

    def __new__(mcs, name, bases, namespace, **options):
        print(name, [key for key in namespace if not key.startswith("__")])
        return super().__new__(mcs, name, bases, namespace)

    def __call__(cls, *arguments):
        return cls.__name__, super().__call__(*arguments).value

    def __len__(cls):
        return 3

    @property
    def title(cls):
        return cls.__name__.upper()


class Made(metaclass=Meta, flavour=1):
    def __init__(self, value):
        self.value = value


print(Made(4), len(Made), Made.title, Made.prepared, type(Made), isinstance(Made, type))


class Typed:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, obj, owner):
        return self.name if obj is None else getattr(obj, self.name)

    def __set__(self, obj, value):
        setattr(obj, self.name, int(value))


class Plugin:
    known = []  # noqa: RUF012

    def __init_subclass__(cls, /, tag="none", **options):
        super().__init_subclass__(**options)
        Plugin.known.append((cls.__name__, tag))


class Left(Plugin, tag="left"):
    size = Typed()

    def who(self):
        return ["left", *super().who()]


class Right(Plugin):
    def who(self):
        return ["right"]


class Both(Left, Right):
    def who(self):
        return ["both", *super().who()]


both = Both()
both.size = "12"
print(both.size, Both.size, vars(both), both.who(), Plugin.known, [c.__name__ for c in Both.__mro__])
attempt(lambda: type("Bad", (Plugin, Left), {}))
attempt(lambda: type("Bad", (int, str), {}))
attempt(lambda: type("Bad", (bool,), {}))
print(type("Made", (Right,), {"extra": 1})().who(), Plugin.__subclasses__())


class Slotted:
    __slots__ = ("a", "b")


slotted = Slotted()
slotted.a = 1
attempt(lambda: slotted.b)
attempt(lambda: setattr(slotted, "c", 1))
del slotted.a
attempt(lambda: slotted.a)


class Changing:
    kind = "class"

    def speak(self):
        return "first"


def observe(obj):
    return obj.speak(), obj.kind, bool(obj), obj == obj  # noqa: PLR0124


changing = Changing()
print(observe(changing))
Changing.speak = lambda self: "second"
Changing.kind = property(lambda self: "property")
Changing.__bool__ = lambda self: False
Changing.__eq__ = lambda self, other: "equal"
print(observe(changing))
del Changing.kind
changing.kind = "own"
changing.speak = lambda: "shadowed"
print(observe(changing))
changing.__dict__["kind"] = "through the dict"
del changing.speak
print(observe(changing), changing.__dict__)
changing.__class__ = Right
print(changing.who(), changing.kind)

crowded = Right()
for n in range(150):
    setattr(crowded, f"field{n}", n)
print(sum(getattr(crowded, f"field{n}") for n in range(150)), list(vars(crowded))[::50])


class Fallback:
    def __getattr__(self, name):
        if name.startswith("no"):
            raise AttributeError(name)
        return name * 2

    @property
    def broken(self):
        return self.nothing


print(Fallback().ab, hasattr(Fallback(), "nothing"), Fallback().broken)


class Number:
    def __add__(self, other):
        return "add"

    def __rsub__(self, other):
        return "rsub"

    def __lt__(self, other):
        return NotImplemented


class Larger(Number):
    def __radd__(self, other):
        return "subclass first"

    def __gt__(self, other):
        return "reflected"


class Symbol(str):
    def shout(self):
        return self.upper()


class Table(dict):
    def __missing__(self, key):
        return key


print(Number() + Larger(), 1 - Number(), Number() < Larger())
attempt(lambda: Number() < Number())
attempt(lambda: Number() * 2)
attempt(lambda: -Number())
symbol = Symbol("a")
symbol.note = 1
print(symbol.shout(), symbol == "a", {"a": 1}[symbol], type(symbol + "b"), symbol.note, Table()[7])


class Proxy:
    @property
    def __class__(self):
        return Table


print(isinstance(Proxy(), dict), isinstance(Proxy(), Proxy), isinstance(Proxy(), list))

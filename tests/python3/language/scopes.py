"""Names: closures, class bodies, comprehensions, deletion and private names."""


def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except Exception as error:  # noqa: BLE001
        print(type(error).__name__, error)


def late_binding():
    made = [lambda: i for i in range(3)]  # noqa: B023
    fixed = [lambda i=i: i for i in range(3)]
    for j in range(3):
        made.append(lambda: j)  # noqa: B023
    return [f() for f in made + fixed]


def captured_before_bound(bind):
    def inner():
        return value

    if bind:
        value = "bound"
    return inner()


def captured_once(bind):
    if bind:
        value = "bound"
    return (lambda: value)()  # noqa: PLC3002


def maybe_local(bind):
    if bind:
        local = 1
    return local


def deleted():
    name = 1
    del name
    return name  # noqa: F821


def exception_name():
    try:
        raise KeyError(1)
    except KeyError as error:
        kept = error
    return kept, error  # noqa: F821


def counter():
    count = 0

    def middle():
        def bump(by=1):
            nonlocal count
            count += by
            return count

        return bump

    bump = middle()
    return bump(), bump(5), count


def walrus():
    total = 0
    sums = [total := total + n for n in range(4)]
    found = any((last := n) > 1 for n in range(5))
    return sums, total, found, last


def order():
    log = []

    def note(value):
        log.append(value)
        return value

    x = 1
    values = (x, note("a"), (x := 2), note("b") if note(0) else note("c"), x)
    table = {note("k"): note("v")}
    note(table)[note("i")] = note("first")
    note(0) < note(1) < note(1) < note(9)  # noqa: B015
    return values, log


shadow = "global"


def class_scope():
    shadow = "function"

    class Box:
        seen = shadow
        items = [shadow for _ in range(1)]  # noqa: RUF012

    class Other:
        shadow = shadow + "!"
        items = [shadow for _ in range(1)]  # noqa: RUF012

        def method(self):
            return shadow

    return Box.seen, Box.items, Other.shadow, Other.items, Other().method(), Other.__qualname__


class Private:
    __hidden = 1

    def __init__(self, __given=2):  # noqa: PYI063
        self.__own = __given

    def read(self):
        return self.__hidden, self.__own, __class__.__name__, list(vars(self))


def through_globals():
    globals()["added"] = 5
    globals()["len"] = lambda _: "replaced"
    try:
        return added, len([]), "attempt" in globals()  # noqa: F821
    finally:
        del globals()["len"]


def forget():
    global shadow
    del shadow
    return shadow  # noqa: F821


for test in (late_binding, deleted, exception_name, counter, walrus, order, class_scope):
    attempt(test)
for test in (captured_before_bound, captured_once, maybe_local):
    attempt(test, True)
    attempt(test, False)
attempt(Private().read)
attempt(through_globals)
attempt(forget)
print(len("again"), "\ud800x\ufffd".encode("utf-8", "surrogatepass"), f"{1 + 1 = }")

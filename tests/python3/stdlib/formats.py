"""json, textwrap, pprint, string and shlex."""

import json
import pprint
import shlex
import string
import textwrap
from dataclasses import dataclass


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


value = {"b": [1, 2.5, None, True], "a": {"é\n😀": ()}, 3: float("inf")}
print(json.dumps(value), json.dumps(value, ensure_ascii=False, separators=(",", ":")))
print(json.dumps({"b": [1, {}], "a": {1}}, indent=2, sort_keys=True, default=list))
print(json.loads(json.dumps(value)), json.loads(' [-0, 1e2, "\\u0041\\/"] '))
for text in ("", "[1,]", '{"a" 1}', '{"a": 1,}', '"abc', "[1 2]", "1 2", '"\\x"', '"\n"'):
    attempt(lambda text=text: json.loads(text))
attempt(lambda: json.dumps({(1,): 2}))
attempt(lambda: json.dumps(len))

prose = "A well-known interpreter -- quite slow -- runs extraordinarily long programs."
print(textwrap.wrap(prose, 12), textwrap.shorten(prose, 30))
print(textwrap.indent(textwrap.dedent("    a\n      b\n\n    c"), "> "))


@dataclass
class Call:
    callee: str
    arguments: list


pprint.pprint({"z": list(range(9)), "a": Call("f", [Call("g", [prose]), {3, 1}])}, width=40)
pprint.pprint(list(range(30)), width=30, compact=True)
print(pprint.pformat([[[1]]], depth=2))

print(string.Template("$a and ${b}s cost $$1").substitute({"a": 1}, b="egg"), string.hexdigits)
attempt(lambda: string.Template("a $").substitute())
print(shlex.split("a 'b c' \"d\\\"\" e\\ f ''"), shlex.join(["a b", "c"]))
attempt(lambda: shlex.split("'a"))

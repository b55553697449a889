"""The rules for statements. A `$rule` alone on its line is a block at that indentation.

`$block` is a few statements, `$loop` a block that may also `break` and `continue`, `$function` the
block of a nested function, and `$generator` one that may also yield.
"""

from __future__ import annotations

from .expressions import Rules, choices


def blocks(text: str) -> list[str]:
    """Splits at blank lines."""
    return text.strip().split("\n\n")


# A sequence that is assigned is cut, so that a loop can't double it again and again.
SIMPLE = choices("""
    note($any) ; note($any) ; note($int) ; note($str) ; i = $int ; n = $int ; f = $float
    i += $int ; n -= $int ; i //= $int ; n %= $int ; i ^= $int ; n <<= $shift ; f /= $number
    s = $str[:12] ; s += $a_str ; t = $tuple[:5] ; xs = $list[:6] ; v = $number ; v = $a_str
    i, n = n, i ; i = n = $int ; i, *xs = $tuple[:5] ; *xs, (i, n) = $int, $tuple
    [i, n] = $iterable ; xs[$index] = $int ; xs[$index] += $int ; xs[$slice] = $a_list
    del xs[$slice] ; del xs[$index] ; xs.append($int) ; xs += $a_tuple ; xs.insert($int, $int)
    xs.remove($int) ; xs.sort(reverse=$bool) ; xs.reverse() ; n, xs[n % 2] = $int, $int
    d[$key] = $int ; d[note($key)] += note($int) ; del d[$key] ; d.update($a_dict)
    note(d.pop($key, None)) ; note(d.setdefault($key, $int)) ; note(d.popitem())
    note((n := $int) + n) ; note([(i := e) for e in $a_list]) ; assert $any, $str
""")
LEAVING = choices("return $number ; raise $error($int) ; raise $error from None ; raise ; del v")
IN_LOOP = ["break", "continue"]
IN_GENERATOR = choices("""
    yield $int ; note((yield $str)) ; note((yield from $a_list)) ; note((yield from echo($small)))
    note([$int, (yield), $int]) ; n += (yield n) or 0
""")

COMPOUND = blocks("""
if $bool:
    $block

if $any:
    $block
elif (v := $int) $order $int:
    $block
else:
    $block

for v in tuple($iterable)[:3]:
    $loop

for _, n in zip(range(3), $iterable):
    $loop
else:
    $block

for v in d:
    note(v)
    if $bool:
        d.pop($key, 0)

for v in echo($small):
    $loop

while next(fuel, False) and $any:
    $loop
else:
    $block

try:
    $block
except $caught as error:
    note(describe(error))
    $block

try:
    $block
    $jump
finally:
    $block

try:
    $block
finally:
    $jump

try:
    $block
    $jump
except $caught:
    $block
except Exception as error:
    raise $error($str) from error
else:
    $block
finally:
    note(repr(sys.exc_info()[1]))

with Manager($int, $bool) as v:
    $block
    $jump

with Manager(1, $any), Manager($str, False) as (i, *_):
    $block

match $subject:
    case $pattern if $bool:
        $block
    case $pattern:
        note(('second', v))
    case $pattern:
        $block
    case _:
        note('none')

p = q = k = rest = named = 'outer'
def call($parameters):
    return p, q, k, rest, named
attempt(lambda: call($arguments))
attempt(lambda: call($arguments))
note(call($arguments))

def inner(j=$int):
    nonlocal i, n, f, s, t, xs, v
    $function
attempt(inner)
note(inner($int))

def counter(n):
    def step(by=$int):
        nonlocal n
        n += by
        return n, i
    return step
steps = [counter($int), counter($small)]
i = $int
note([step() for step in steps * 2])

def produce():
    nonlocal i, n, f, s, t, xs, v
    yield $int
    $generator
    $generator
kept.append(produce())
drive(kept[-1], [$resume, $resume, $resume, $resume, $resume])
""")

PARTS: Rules = {
    "subject": choices("$any ; $list ; $tuple ; $dict ; $small ; Point($small, $any)"),
    "plain_pattern": choices("""
        0 ; 1 ; -1 ; 2.5 ; 'a' ; None ; True ; (1 | 2 | 'ab') ; int() ; str() ; float() ; [] ; [_, *_]
    """),
    "pattern": choices("""
        $plain_pattern ; ($plain_pattern as v) ; [v] ; [v, *_] ; [$plain_pattern, v] ; int(v)
        (*_, $plain_pattern, v) ; [_, *xs, _] ; {'a': v} ; {1: $plain_pattern, **rest} ; {}
        Point(v, $plain_pattern) ; Point(x=0, y=v) ; Point(_, _, v) ; (str(v) | [v, _])
    """),
    "parameters": choices("""
        p ; p, q ; p, q=$int ; p, /, q=2 ; p, *rest ; *rest, k ; p=1, *, k=$str ; p, q, k
        p, /, **named ; p, q=0, *rest, k=1, **named ; *rest, **named ; p, *, k, q
    """),
    "arguments": choices("""
        $int ; $int, $str ; *$iterable ; $int, k=$any ; q=note(1), p=note(2) ; $int, p=$int
        *$tuple, $int, **{'k': 1} ; **$dict ; k=note(1), *note($list) ; 1, 2, 3 ; 1, q=2, k=3
        **{'p': $int}, **{'q': $int}
    """),
    "resume": choices("None ; None ; None ; None ; $small ; 'close' ; $error($small)"),
}

"""The rules for expressions, by the type that they mostly have.

No value may grow without bound, whatever the types turn out to be: a product has a `+` before each
factor, which no sequence allows, and counts, shifts and exponents are small.
"""

from __future__ import annotations

Rules = dict[str, list[str]]


def choices(text: str) -> list[str]:
    """Splits at line ends and at ` ; `."""
    return [part.strip() for line in text.strip().splitlines() for part in line.split(" ; ")]


EDGES = [2**power + step for power in (31, 32, 53, 62, 63, 64) for step in (-1, 0, 1)]

# These rules end the expansion, so they use no rule of `EXPRESSIONS`.
CONSTANTS: Rules = {
    "small": choices("0 ; 1 ; 2 ; 3 ; (-1) ; (-2) ; 5 ; True"),
    "index": choices("0 ; 0 ; 1 ; -1 ; -1 ; 2 ; -3 ; 7 ; False"),
    "bound": ["", "", "None", "$small", "$index", "$index", "$edge"],
    "slice": ["$bound:$bound", "$bound:$bound:$bound", "::-1", "::2"],
    "edge": [str(edge) for edge in EDGES] + [f"({-edge})" for edge in EDGES] + [str(10**30)],
    "an_int": choices("$small ; $small ; $edge ; (7) ; (-7) ; (255) ; (3037000500)"),
    "a_float": choices("""
        0.0 ; (-0.0) ; 0.5 ; 1.0 ; (-1.5) ; 2.5 ; 0.1 ; 1e16 ; 1e-7 ; 1e308 ; 5e-324 ; 123456.789
        9007199254740992.0 ; 9223372036854775808.0 ; (-9223372036854775808.0) ; float('inf')
    """),
    "a_str": choices(r"""
        '' ; 'a' ; 'ab' ; 'b' ; 'Hello World' ; ' a,b,,c ' ; '12' ; '-7' ; '1_0' ; '1.5e3' ; 'nan'
        'éß' ; '\u0130x' ; '\U0001f600!' ; 'a\nb\r\n\tc' ; "it's" ; '\x00\\' ; '%d{}' ; '\u0663'
    """),
    "a_bytes": choices(r"b'' ; b'a' ; b'ab ab' ; b'\xff\x00' ; b'12' ; b'\xc3\xa9'"),
    "a_list": choices("[] ; [$an_int] ; [3, 1, 2] ; [$an_int, $a_float, $small, $an_int]"),
    "a_tuple": choices("() ; ($an_int,) ; (1, 2) ; ($small, $an_int, $a_float)"),
    "a_dict": choices("{} ; {1: 2} ; {'a': 1, 'b': $an_int} ; {0: $small, 'ab': 1, 2.0: 3}"),
    "arithmetic": choices("+ ; - ; + ; - ; // ; / ; % ; %"),
    "bitwise": ["&", "|", "^"],
    "order": choices("< ; <= ; == ; != ; > ; >="),
    "shift": choices("0 ; 1 ; 31 ; 32 ; 62 ; 63 ; 64 ; 65 ; $small"),
    "layout": ["", "", "", "8", "<6", "*^9", "012", ">3"],
    "sign": ["", "", "+", " ", "#", "_=+"],
    "int_spec": choices("$layout ; ${sign}9x ; ${sign}b ; ${layout}, ; ${layout}_d ; ${sign}o"),
    "float_spec": choices("$layout ; ${layout}.2f ; ${sign}.3e ; ${sign}g ; ,.1% ; .0f ; z.4"),
    "percent": choices("%s ; %r ; %a ; %d ; %5d ; %-5s ; %+.2f ; %#x ; %05d ; %g ; %.2s ; %e"),
    "codec": choices("'utf-8' ; 'ascii' ; 'latin-1' ; 'ascii', 'replace' ; 'utf-8', 'ignore'"),
    "error": choices("ValueError ; KeyError ; TypeError ; Failure ; IndexError ; StopIteration"),
    "caught": choices("$error ; Exception ; Exception ; (LookupError, ArithmeticError)"),
    "class": choices("int ; bool ; float ; str ; list ; tuple ; dict ; (int, str) ; object"),
    "change_case": choices("upper ; lower ; title ; swapcase ; capitalize ; casefold ; strip"),
    "predicate": choices("isdigit ; isalpha ; isspace ; isupper ; isalnum ; isidentifier"),
    "search": choices("find ; rfind ; count ; index"),
    "key": choices("$small ; $small ; 'a' ; 'b' ; 1.0 ; (1, 2) ; None ; $edge"),
}

# What a type's rule gives at the greatest depth. The names are the variables of each case.
LEAVES: Rules = {
    "int": choices("i ; j ; n ; i ; n ; $an_int ; $an_int"),
    "float": choices("f ; $a_float"),
    "number": choices("i ; j ; n ; f ; $an_int ; $a_float"),
    "bool": choices("True ; False ; (i < j) ; (n & 1 == 0)"),
    "str": choices("s ; s ; $a_str"),
    "bytes": ["$a_bytes"],
    "list": choices("xs ; xs ; $a_list"),
    "tuple": choices("t ; $a_tuple"),
    "dict": choices("d ; d ; $a_dict"),
    "set": choices("{1, 2, 3} ; set() ; {int(n), 0} ; frozenset((1, int(i)))"),
    "iterable": choices("xs ; t ; range(3) ; $a_list"),
    "any": choices("i ; j ; f ; s ; t ; v ; v ; n ; None ; $a_list ; $a_str"),
}

EXPRESSIONS: Rules = {
    "int": choices("""
        ($int + $int) ; ($int - $int) ; (+$int * +$an_int) ; (+$int * +j) ; ($int // $int)
        ($int + $small) ; ($int % $int) ; ($int $bitwise $int) ; ($int << $shift)
        ($int >> $shift) ; (-$int) ; (~$int) ; abs($int) ; (j ** $small) ; pow($int, 5, $int)
        int($number) ; int($str) ; int($str, 16) ; round($float) ; round($int, $small)
        ($int).bit_length() ; len($str) ; len($list) ; len($dict) ; len($set) ; hash(+$int)
        sum($iterable) ; min($int, $int) ; max($iterable, default=$int) ; $list[$index]
        $str.$search($str) ; $str.$search($str, $small, $int) ; ord($str[:1]) ; $bytes[$index]
        $list.count($any) ; $tuple.index($int) ; $dict.get($key, $int) ; $dict[$key] ; $bool
        ($int if $any else $int) ; ($int and $int) ; ($int or $int) ; note($int) ; xs.pop()
        int.from_bytes($bytes, 'big', signed=$bool) ; next(iter($iterable), $int)
        (lambda p, q=$int: p - q + n)($int) ; range($small, $int, 3)[$index]
    """),
    "float": choices("""
        ($float $arithmetic $number) ; ($number $arithmetic $float) ; (+$float * +$number)
        ($int / $int) ; float($int) ; float($str) ; (-$float) ; abs($float) ; ($float ** 2)
        round($float, $small) ; max($float, $number) ; (f ** $small) ; sum($iterable, $float)
    """),
    "number": choices("$int ; $int ; $float ; ($number $arithmetic $number)"),
    "bool": choices("""
        ($number $order $number) ; ($int $order $float) ; ($int $order $int $order $int)
        ($str $order $str) ; ($list $order $list) ; ($tuple $order $tuple) ; ($any == $any)
        ($set $order $set) ; ($dict != $dict) ; ($any in $list) ; ($str not in $str) ; (not $any)
        ($key in $dict) ; ($number in $set) ; ($int in range($small, $edge, 2)) ; (v is None)
        bool($any) ; isinstance($any, $class) ; any($iterable) ; $str.$predicate()
        all(e $order $int for e in $iterable) ; $str.startswith(($str, 'H'), $small)
        $str.endswith($str) ; ($bool $bitwise $bool) ; ($bytes $order $bytes)
    """),
    "str": choices("""
        ($str + $str) ; ($str * $small) ; $str[$slice] ; $str[$index] ; str($any) ; repr($any)
        ascii($str) ; $str.$change_case() ; $str.replace($str, $a_str, $small) ; hex($int)
        $str.rstrip($str) ; $a_str.join($str) ; ','.join(map(str, $iterable)) ; bin($int)
        $str.center(9, '*') ; $str.zfill($small) ; $str.expandtabs(4) ; chr($int % 300)
        format($int, '$int_spec') ; format($float, '$float_spec') ; format($str, '$layout')
        f'{i:$int_spec}|{f:$float_spec}|{s!r:$layout}' ; f'{v}{n=}{t!s:>{$small}}'
        ('$percent' % ($number,)) ; ('$percent and $percent' % ($any, $int)) ; ('%s' % $any)
        '{1}{0!r:$layout}{k}'.format($any, $str, k=$any) ; ('%(a)s' % $dict)
        $bytes.decode($codec) ; $bytes.hex() ; type($any).__name__ ; $str.removeprefix($str)
    """),
    "bytes": choices("""
        ($bytes + $bytes) ; $bytes[$slice] ; $str.encode($codec) ; bytes(list($list))
        ($int).to_bytes(8, 'little', signed=$bool) ; $bytes.upper() ; bytearray($a_bytes)
    """),
    "list": choices("""
        [$int, $number] ; [*$iterable, $int] ; ($list + $list) ; ($list * $small) ; $list[$slice]
        list($iterable) ; sorted($iterable, reverse=$bool) ; sorted($list, key=lambda e: -e % 3)
        [e + $int for e in $iterable] ; [e for e in $iterable if e $order $number] ; sorted($set)
        [e - g for e in $iterable if e for g in (1, e)] ; [i for i in $iterable] ; list(d.values())
        [g() for g in [lambda: e for e in $iterable]] ; $list.copy()
    """),
    "tuple": choices("""
        ($int, $number) ; (*$iterable, $int) ; ($tuple + $tuple) ; $tuple[$slice]
        tuple($iterable) ; divmod($number, $number) ; ($small * $tuple) ; divmod($int, $int)
    """),
    "dict": choices("""
        {$key: $int, $key: $int} ; {**$dict, $key: $int} ; ($dict | $dict) ; dict($dict, a=$int)
        {e: $int for e in $iterable} ; dict(zip($str, $iterable)) ; dict.fromkeys($iterable, 0)
        {note($key): note($int) for _ in 'ab'} ; dict(enumerate($iterable, $int))
    """),
    # A set holds ints alone, since the order of anything else may differ between runs.
    "set": choices("""
        {int($int), int($int)} ; ($set $bitwise $set) ; ($set - $set)
        {int(e) % 5 for e in $iterable} ; $set.union(map(int, $iterable))
    """),
    "iterable": choices("""
        $list ; $list ; $tuple ; range($small, $small, $small) ; range($small) ; reversed($list)
        (e - $int for e in $iterable) ; map(abs, $iterable) ; filter(None, $iterable)
        iter($tuple) ; $dict.values() ; range(9)[$slice] ; $bytes
    """),
    "any": choices("""
        $int ; $int ; $float ; $bool ; $str ; $str ; $list ; $tuple ; $dict ; $bytes ; sorted($set)
        [$any, $any] ; ($any, $any) ; ($any or $any) ; ($any and $any) ; ($any + $any)
        ($any $order $any) ; $str.split() ; $str.rsplit($str, $small) ; $str.partition($str)
        $str.splitlines($bool) ; list(zip($iterable, $str, strict=$bool)) ; $dict.items()
        list(enumerate($str)) ; ($number + 2j) ; ($any if $bool else $any) ; note($any)
    """),
}

# The types that a value of any type stands in for now and then, to provoke errors.
MISTAKEN = ("int", "float", "number", "str", "list", "tuple", "dict", "iterable")

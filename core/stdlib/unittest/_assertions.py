"""The assertions of a test case. A failed equality shows both values, but no line-by-line diff."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _show(value: Any) -> str:
    try:
        return repr(value)
    except Exception:
        return object.__repr__(value)


def _pattern(regex: Any) -> Any:
    import re

    return re.compile(regex) if isinstance(regex, (str, bytes)) else regex


def _first_difference(first: Any, second: Any, kind: str) -> str:
    text = f"{kind.capitalize()}s differ: {_show(first)} != {_show(second)}\n"
    for at, (mine, theirs) in enumerate(zip(first, second)):
        if mine != theirs:
            text += f"\nFirst differing element {at}:\n{_show(mine)}\n{_show(theirs)}\n"
            break
    shared = min(len(first), len(second))
    for title, items in (("First", first), ("Second", second)):
        if len(items) > shared:
            text += f"\n{title} {kind} contains {len(items) - shared} additional elements.\n"
            text += f"First extra element {shared}:\n{_show(items[shared])}\n"
    return text


class _Expectation:
    """The context of `assertRaises`. `pattern` is what the exception's text must contain."""

    def __init__(self, case: Any, expected: Any, pattern: Any) -> None:
        self.case = case
        self.expected = expected
        self.pattern = pattern
        self.msg = None
        self.culprit = ""

    def run(self, args: Any, kwargs: Any) -> Any:
        if not args:
            self.msg = kwargs.pop("msg", None)
            for name in kwargs:
                raise TypeError(f"{name!r} is an invalid keyword argument for this function")
            return self
        self.culprit = f" by {getattr(args[0], '__name__', args[0])}"
        with self:
            args[0](*args[1:], **kwargs)
        return None

    def __enter__(self) -> Any:
        return self

    def _fail_unseen(self, verb: str) -> None:
        name = getattr(self.expected, "__name__", self.expected)
        self.case._reject(self.msg, f"{name} not {verb}{self.culprit}")

    def _fail_unmatched(self, seen: Any) -> None:
        self.case._reject(self.msg, f'"{self.pattern.pattern}" does not match "{seen}"')

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            self._fail_unseen("raised")
        elif not issubclass(kind, self.expected):
            return False
        self.exception = error.with_traceback(None)
        if self.pattern is not None and not self.pattern.search(str(error)):
            self._fail_unmatched(error)
        return True


class _WarningExpectation(_Expectation):
    def __enter__(self) -> Any:
        from warnings import catch_warnings

        self._catcher = catch_warnings(record=True, action="always", category=self.expected)
        self.warnings = self._catcher.__enter__()
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        self._catcher.__exit__(kind, error, traceback)
        if kind is None:
            seen = [
                each.message for each in self.warnings if isinstance(each.message, self.expected)
            ]
            if not seen:
                self._fail_unseen("triggered")
            matched = [each for each in seen if not self.pattern or self.pattern.search(str(each))]
            if not matched:
                self._fail_unmatched(seen[0])
            self.warning = matched[0]
        return False


class _Assertions:
    failureException = AssertionError
    longMessage = True
    maxDiff = 640

    def fail(self, msg: Any = None) -> Any:
        raise self.failureException(msg)

    def _reject(self, msg: Any, reason: str) -> None:
        if not self.longMessage:
            self.fail(msg or reason)
        self.fail(reason if msg is None else f"{reason} : {msg}")

    def _require(self, holds: Any, msg: Any, template: str, *values: Any) -> None:
        if not holds:
            self._reject(msg, template % tuple([_show(value) for value in values]))

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        self._require(expr, msg, "%s is not true", expr)

    def assertFalse(self, expr: Any, msg: Any = None) -> None:
        self._require(not expr, msg, "%s is not false", expr)

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if first == second:
            return
        if type(first) is type(second) and type(first) in (list, tuple):
            self._reject(msg, _first_difference(first, second, type(first).__name__))
        self._require(False, msg, "%s != %s", first, second)

    def assertEquals(self, first: Any, second: Any, msg: Any = None) -> None:
        self.assertEqual(first, second, msg)

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self._require(first != second, msg, "%s == %s", first, second)

    def assertIs(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._require(expr1 is expr2, msg, "%s is not %s", expr1, expr2)

    def assertIsNot(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._require(expr1 is not expr2, msg, "unexpectedly identical: %s", expr1)

    def assertIsNone(self, obj: Any, msg: Any = None) -> None:
        self._require(obj is None, msg, "%s is not None", obj)

    def assertIsNotNone(self, obj: Any, msg: Any = None) -> None:
        self._require(obj is not None, msg, "unexpectedly None")

    def assertIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._require(member in container, msg, "%s not found in %s", member, container)

    def assertNotIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._require(
            member not in container, msg, "%s unexpectedly found in %s", member, container
        )

    def assertIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        self._require(isinstance(obj, cls), msg, "%s is not an instance of %s", obj, cls)

    def assertNotIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        self._require(not isinstance(obj, cls), msg, "%s is an instance of %s", obj, cls)

    def assertLess(self, a: Any, b: Any, msg: Any = None) -> None:
        self._require(a < b, msg, "%s not less than %s", a, b)

    def assertLessEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._require(a <= b, msg, "%s not less than or equal to %s", a, b)

    def assertGreater(self, a: Any, b: Any, msg: Any = None) -> None:
        self._require(a > b, msg, "%s not greater than %s", a, b)

    def assertGreaterEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._require(a >= b, msg, "%s not greater than or equal to %s", a, b)

    def _closeness(self, first: Any, second: Any, places: Any, delta: Any) -> tuple[bool, str]:
        if places is not None and delta is not None:
            raise TypeError("specify delta or places not both")
        if delta is not None:
            return first == second or abs(first - second) <= delta, f"{_show(delta)} delta"
        places = 7 if places is None else places
        return first == second or round(abs(first - second), places) == 0, f"{places} places"

    def assertAlmostEqual(self, first, second, places=None, msg=None, delta=None) -> None:
        is_close, margin = (
            (True, "") if first == second else self._closeness(first, second, places, delta)
        )
        if not is_close:
            template = f"%s != %s within {margin} (%s difference)"
            self._require(False, msg, template, first, second, abs(first - second))

    def assertNotAlmostEqual(self, first, second, places=None, msg=None, delta=None) -> None:
        is_close, margin = self._closeness(first, second, places, delta)
        gap = "" if delta is None else f" ({_show(abs(first - second))} difference)"
        self._require(not is_close, msg, f"%s == %s within {margin}{gap}", first, second)

    def assertSequenceEqual(
        self, seq1: Any, seq2: Any, msg: Any = None, seq_type: Any = None
    ) -> None:
        kind = "sequence" if seq_type is None else seq_type.__name__
        for title, items in (("First", seq1), ("Second", seq2)):
            if seq_type is not None and not isinstance(items, seq_type):
                self.fail(f"{title} sequence is not a {kind}: {_show(items)}")
        if list(seq1) != list(seq2):
            self._reject(msg, _first_difference(seq1, seq2, kind))

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def _equal_instances(self, first: Any, second: Any, cls: Any, noun: str, msg: Any) -> None:
        self.assertIsInstance(first, cls, f"First argument is not a {noun}")
        self.assertIsInstance(second, cls, f"Second argument is not a {noun}")
        self.assertEqual(first, second, msg)

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        self._equal_instances(d1, d2, dict, "dictionary", msg)

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self._equal_instances(first, second, str, "string", msg)

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        lines = []
        for extra, own, other in (
            (set1 - set2, "first", "second"),
            (set2 - set1, "second", "first"),
        ):
            if extra:
                lines += [f"Items in the {own} set but not the {other}:", *map(repr, extra)]
        if lines:
            self._reject(msg, "\n".join(lines))

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        mine, theirs = list(first), list(second)
        both = mine + theirs
        lines = [
            f"First has {mine.count(item)}, Second has {theirs.count(item)}:  {item!r}"
            for at, item in enumerate(both)
            if both.index(item) == at and mine.count(item) != theirs.count(item)
        ]
        if lines:
            self._reject(msg, "\n".join(["Element counts were not equal:", *lines]))

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        pattern = _pattern(expected_regex)
        template = "Regex didn't match: %s not found in %s"
        self._require(pattern.search(text), msg, template, pattern.pattern, text)

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        pattern = _pattern(unexpected_regex)
        found = pattern.search(text)
        template = "Regex matched: %s matches %s in %s"
        self._require(not found, msg, template, found and found[0], pattern.pattern, text)

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        return _Expectation(self, expected_exception, None).run(args, kwargs)

    def assertRaisesRegex(
        self, expected_exception: Any, expected_regex: Any, *args, **kwargs
    ) -> Any:
        return _Expectation(self, expected_exception, _pattern(expected_regex)).run(args, kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        return _WarningExpectation(self, expected_warning, None).run(args, kwargs)

    def assertWarnsRegex(self, expected_warning: Any, expected_regex: Any, *args, **kwargs) -> Any:
        return _WarningExpectation(self, expected_warning, _pattern(expected_regex)).run(
            args, kwargs
        )

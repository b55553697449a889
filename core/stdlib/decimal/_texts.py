"""Reads and writes the triples of `_arithmetic`."""

from __future__ import annotations

from ._arithmetic import INFINITE, NOT_A_NUMBER, length, rescaled, shortened
from ._contexts import ConversionSyntax, _signal, getcontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _unsigned(text: str) -> str:
    return text[1:] if text[:1] in ("+", "-") else text


def parse(literal: str) -> Any:
    text = literal.strip().replace("_", "").lower()
    sign = text[:1] == "-"
    special = {"inf": INFINITE, "infinity": INFINITE, "nan": NOT_A_NUMBER}.get(_unsigned(text))
    if special:
        return sign, 0, special
    mantissa, has_exponent, exponent = _unsigned(text).partition("e")
    whole, _, decimals = mantissa.partition(".")
    if not (whole + decimals).isdecimal() or (has_exponent and not _unsigned(exponent).isdecimal()):
        raise _signal(ConversionSyntax)
    return sign, int(whole + decimals), int(exponent or "0") - len(decimals)


def _pieces(number: Any, style: str) -> tuple[str, str]:
    """The digits before the point, and all that follows them, in the style `e`, `f` or `g`."""
    _, value, exponent = number
    digits = str(value)
    point = len(digits) + exponent
    suffix = ""
    if style in "eE" or (style in "gG" and (exponent > 0 or point <= -6)):
        suffix = f"{'E' if style in 'EG' else 'e'}{point - 1:+}"
        point = 1
    digits = digits.ljust(point, "0") if value or exponent < 0 else "0"
    decimals = "0" * -point + digits[max(point, 0) :]
    return digits[: max(point, 0)] or "0", (decimals and "." + decimals) + suffix


def _rounded(number: Any, style: str, precision: int) -> tuple[str, str]:
    sign, digits, exponent = number
    rounding = getcontext().rounding
    if style in "fF%":
        return _pieces(rescaled(number, -precision, rounding), style)
    if style in "gG":
        return _pieces(shortened(number, max(precision, 1)), style)
    if not digits:
        return "0", f"{'.' * bool(precision)}{'0' * precision}{style}{exponent + precision:+}"
    sign, digits, exponent = shortened(number, precision + 1)
    wanted = exponent + length(digits) - precision - 1
    return _pieces(rescaled((sign, digits, exponent), wanted, rounding), style)


def _grouped(digits: str, least_width: int) -> str:
    """`digits` with commas, and with zeros in front until it is wide enough."""
    while True:
        text = ",".join([digits[max(end - 3, 0) : end] for end in range(len(digits), 0, -3)][::-1])
        if len(text) >= least_width:
            return text
        digits = "0" + digits


def show(number: Any, spec: str = "") -> str:
    aligns = ("<", ">", "^", "=")
    head = spec[:2] if spec[1:2] in aligns else spec[:1] if spec[:1] in aligns else ""
    rest = spec[len(head) :]
    plus = rest[:1] if rest[:1] in ("+", "-", " ") else ""
    style = rest[-1] if rest[-1:] and rest[-1] in "eEfFgG%" else ""
    width, has_precision, precision = rest[len(plus) : len(rest) - len(style)].partition(".")
    has_commas, width = width.endswith(","), width.removesuffix(",")
    has_zeros = width[:1] == "0"
    is_valid = (width or "1").isdecimal() and (precision.isdecimal() or not has_precision)
    if not is_valid or (has_zeros and head):
        raise ValueError("invalid format string")
    sign = "-" if number[0] else plus.strip("-")
    room = int(width or "0") - len(sign)
    percent = "%" * (style == "%")
    if isinstance(number[2], str):
        body = ("Infinity" if number[2] == INFINITE else "NaN") + percent
    else:
        number = (number[0], number[1], number[2] + 2 * len(percent))
        style = style or "G"
        whole, tail = (
            _rounded(number, style, int(precision)) if precision else _pieces(number, style)
        )
        least = room - len(tail + percent) if has_zeros else 0
        body = (_grouped(whole, least) if has_commas else whole.rjust(least, "0")) + tail + percent
    if head.endswith("="):
        return sign + body.rjust(room, head[:-1] or " ")
    return format(sign + body, f"{head or '>'}{int(width or '0') or ''}")

"""The primitives and the host's services at import time, so that the library has one code path."""
import _host

from kindling.intrinsics import intmask

WORD = (1 << 64) - 1


def _truncated_quotient(a, b):
    return intmask(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1))


PRIMITIVES = {
    'int_div': _truncated_quotient,
    'int_rem': lambda a, b: intmask(a - b * _truncated_quotient(a, b)),
    'uint_div': lambda a, b: intmask((a & WORD) // (b & WORD)),
    'uint_shr': lambda a, b: intmask((a & WORD) >> b),
    'int_clz': lambda a: 64 - (a & WORD).bit_length(),
    'int_ctz': lambda a: (a & -a).bit_length() - 1,
    'int_popcount': lambda a: bin(a & WORD).count('1'),
    'uint_lt': lambda a, b: a & WORD < b & WORD,
    'float_sqrt': _host.sqrt,
    'float_floor': _host.floor,
    'float_ceil': _host.ceil,
    'float_trunc': _host.trunc,
    'float_copysign': _host.copysign,
    'float_single': lambda a: _host.single_bits_to_float(_host.float_to_single_bits(a)),
    'float_to_bits': _host.float_to_bits,
    'bits_to_float': _host.bits_to_float,
}

_replies = []


def serve(name, args):
    answer = _SERVICES[name](*args) if name in _SERVICES else _host.serve(name, *args)
    if isinstance(answer, float):
        return _host.float_to_bits(answer)
    if isinstance(answer, str) and name != 'take_reply':
        _replies.append(answer)
        return len(answer)
    return 0 if answer is None else answer


def _exit(status):
    raise SystemExit(status)


def _math(function, a, b):
    from kindling.libm import FUNCTIONS, POW
    compute = getattr(_host, FUNCTIONS[function])
    return compute(a, b) if function >= POW else compute(a)


def _parse_float(text):
    try:
        return float(text)
    except ValueError:
        return -1


_SERVICES = {
    'exit': _exit,
    'take_reply': _replies.pop,
    'clock': _host.time,
    'sleep': _host.sleep,
    'format_float': lambda *args: _host.format_float(*args),
    'round_float': lambda *args: _host.round_float(*args),
    'parse_float': _parse_float,
    'math': _math,
}

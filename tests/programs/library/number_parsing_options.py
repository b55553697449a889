"""The options of `string_to_int`, and the bytes of floats."""
from rpython.rlib.objectmodel import dict_to_switch
from rpython.rlib.rarithmetic import byteswap, string_to_int
from rpython.rlib.rstring import ParseStringError

name_of = dict_to_switch({1: 'one', 2: 'two'}, default='many')


def main(argv):
    for text in ['1_000', '0x_ff', '_1', '1__0', '1_', '017', '000', ' -12 ']:
        try:
            print string_to_int(text, 0, allow_underscores=True, no_implicit_octal=True)
        except ParseStringError as error:
            print error.msg
    print int(byteswap(byteswap(2.5 * len(argv))) * 2), name_of(len(argv)), name_of(7)
    return 0


def target(*args):
    return main, None

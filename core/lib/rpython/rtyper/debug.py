"""The assertions, under the other name that RPython has for them."""
from rpython.rlib.debug import (
    FatalError, debug_print_traceback, fatalerror, fatalerror_notb, ll_assert, ll_assert_not_none)

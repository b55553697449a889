from rpython.rtyper.lltypesystem import rffi

never_called = rffi.llexternal("getpid", [], rffi.INT)
c_sin = rffi.llexternal("sin", [rffi.DOUBLE], rffi.DOUBLE)


def entry_point(argv):
    return int(c_sin(0.5))  # error


def target(*args):
    return entry_point, None

"""Error numbers, with Linux's values on every host."""
import _host

errorcode = dict(_host.errors())
globals().update([(name, number) for number, name in errorcode.items()])
EWOULDBLOCK, EDEADLOCK, ENOTSUP = EAGAIN, EDEADLK, EOPNOTSUPP
del _host, name, number

"""Python's `gc`, at import time and at run time."""
from rpython.rlib.rgc import collect, disable, enable, isenabled

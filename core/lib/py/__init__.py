"""The little of the `py` library that RPython programs use at import time."""
from py import code, io, log, path, test

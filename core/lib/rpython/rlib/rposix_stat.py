"""The status of files, under RPython's names."""
import os
from os import fstat

from rpython.rlib.rposix import _with_path

stat, lstat = _with_path(os.stat), _with_path(os.lstat)

# Any other name imports too, and is refused where it is called.
_absent_ = False

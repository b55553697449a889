"""The clocks of `time`."""
from __future__ import absolute_import

from time import clock, sleep, time

# Any other name imports too, and is refused if the running program needs it.
_absent_ = True

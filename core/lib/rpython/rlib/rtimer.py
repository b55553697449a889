"""A counter for timing."""
import time


def read_timestamp():
    """Nanoseconds since the run began. RPython counts the processor's cycles."""
    return int(time.clock() * 1e9)

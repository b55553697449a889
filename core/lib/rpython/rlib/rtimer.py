"""A counter for timing."""
import time

UNIT_TSC, UNIT_NS, UNIT_QUERY_PERFORMANCE_COUNTER = 0, 1, 2


def read_timestamp():
    """Nanoseconds since the run began. RPython counts the processor's cycles."""
    return int(time.clock() * 1e9)


def get_timestamp_unit():
    return UNIT_NS

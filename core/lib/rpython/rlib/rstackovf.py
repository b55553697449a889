"""The error for too deep a recursion."""


class StackOverflow(RuntimeError):
    """At import time, too deep a recursion is a plain RuntimeError."""


def check_stack_overflow():
    """Nothing to do: the stack is usable again as soon as the exception is caught."""

"""What too deep a recursion raises."""

StackOverflow = RuntimeError


def check_stack_overflow():
    """Nothing to do: the stack is usable again as soon as the exception is caught."""

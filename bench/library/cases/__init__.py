"""The cases of the benchmark, and what they share.

A case calls its operation once on an input of size `n`, or `n` times on an input of that size where
one call should take constant time.
"""


def job(exponent):
    """Marks a case whose job grows faster than `n`. docs/limits.md lists these operations."""
    def mark(function):
        function.exponent = exponent
        return function
    return mark


def shuffled(n):
    return [i * 1103515245 % 1000003 for i in range(n)]


def prose(n):
    return 'the quick brown fox\n' * (n // 20 + 1)

"""What only describes a test leaves it as it is."""
import pytest
import unittest


@pytest.mark.slow
@pytest.mark.skipif(False, reason='never')
@unittest.skipUnless(True, 'always')
def twice(n):
    return 2 * n


def main(argv):
    print twice(len(argv))
    return 0

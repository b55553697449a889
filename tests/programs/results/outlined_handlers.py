"""A function too large for an engine is split, also within a `try` and a loop."""
LINES = ['def long(n):', '    total = 0', '    for turn in range(3):', '        try:']
LINES += ['            total = step(total, %d, n + turn)' % index for index in range(6000)]
LINES += ['        except ValueError:', '            total += 1', '    return total']


def step(total, index, n):
    if index == 2500 * n:
        raise ValueError
    return (total * 3 + index) % 1000003
step._dont_inline_ = True

exec '\n'.join(LINES)


def main(argv):
    print long(len(argv))
    return 0

"""A list that one `for` fills by `append` has a fixed length afterwards, unless it is resized."""


class Fixed(object):
    _immutable_fields_ = ['items[*]']

    def __init__(self, items):
        self.items = items


def show(items):
    print ' '.join([str(item) for item in items]) + '.'
show._annspecialcase_ = 'specialize:call_location'


def odd_up_to(n, last):
    kept = []
    skipped = 0
    for i in range(n):
        if i % 2 == 0:
            skipped += 1
            continue
        if i > last:
            break
        kept.append(i + skipped)
    return Fixed(kept)


def rows(n):
    table = []
    for i in range(n):
        row = []
        for j in range(i):
            row.append(i * j)
        table.append(Fixed(row))
    return table


def grows_later(n):
    items = []
    for i in range(n):
        items.append(i)
    items.append(-1)
    return items


def has_another_name(n):
    other = [9]
    items = []
    for i in range(n):
        items.append(i)
        other = items
    items[0] = 5
    return other


def comes_round_again(n):
    items = []
    while n > 0:
        for i in range(n):
            items.append(i)
        items[0] += 10
        n -= 2
    return items


def entry_point(argv):
    n = len(argv) + 3
    show(odd_up_to(3 * n, 6).items)
    for row in rows(n):
        show(row.items)
    show(grows_later(n))
    show(has_another_name(n))
    show(comes_round_again(n))
    return 0

"""Random operations on a dict agree with the same on a pair of lists, order included."""
from collections import OrderedDict
from rpython.rlib.objectmodel import r_dict

PREBUILT = OrderedDict([(n * 7, n) for n in range(40)])
PREBUILT_WORDS = OrderedDict([("one", 1), ("two", 2), ("", 0)])
BY_LAST_DIGIT = r_dict(lambda a, b: a % 10 == b % 10, lambda a: a % 10)
BY_LAST_DIGIT[13] = "three"


class Random(object):
    def __init__(self, seed):
        self.state = seed

    def below(self, limit):
        self.state = (self.state * 1103515245 + 12345) & 0x7fffffff
        return (self.state >> 8) % limit


def exercise(d, random, spread, rounds):
    keys = d.keys()
    values = d.values()
    for step in range(rounds):
        key = random.below(spread) << 20 * random.below(3)
        action = random.below(100)
        assert (key in d) == (key in keys)
        if action < 55:
            d[key] = step
            if key in keys:
                values[keys.index(key)] = step
            else:
                keys.append(key)
                values.append(step)
        elif action < 85 and keys:
            position = random.below(len(keys))
            removed = d.pop(keys.pop(position))
            assert removed == values[position]
            del values[position]
        elif action < 97 and keys:
            last = d.popitem()
            assert last == (keys[-1], values[-1])
            keys.pop()
            values.pop()
        elif action == 98:
            d = d.copy()
        elif action == 99 and random.below(10) == 0:
            d.clear()
            keys = []
            values = []
        assert len(d) == len(keys)
    assert d.keys() == keys and d.values() == values
    print len(d), keys[:5]


def entry_point(argv):
    random = Random(len(argv))
    for spread in [3, 20, 400]:
        exercise(OrderedDict(), random, spread, 1500)
    exercise(PREBUILT, random, 300, 1000)
    print PREBUILT_WORDS.popitem()[1], PREBUILT_WORDS.get("two" * len(argv), -1)
    print PREBUILT_WORDS.setdefault("one", 5), PREBUILT_WORDS.setdefault("six", 6)
    print BY_LAST_DIGIT[102 + len(argv)], BY_LAST_DIGIT.get(4, "missing")
    return 0


def target(*args):
    return entry_point, None

"""Lists that grow, shrink and take slices of themselves."""


def entry_point(argv):
    one = len(argv)
    for start in [-9, -2, 0, 2, 9]:
        for stop in [-1, 1, 3, 9]:
            numbers = range(5 * one)
            numbers.insert(start, 7)
            part = numbers[start:stop]
            numbers[start:stop] = [8, 9]
            del numbers[stop:start]
            print part, numbers
    words = ["a" * one, "bc"]
    words.extend(words)
    words *= 2
    words.reverse()
    words.remove("a")
    print " ".join(words), words.count("bc"), words.index("a"), words.pop(-3), words.pop(0)
    many = [str(i) for i in range(3000 * one)]
    del many[2:]
    many.append("end")
    print " ".join(many), range(10 * one, 0, -3), range(one, one), [one, 2] * 0, [one] * 3
    letters = list("abc" * one)
    letters += "de"
    print "".join(letters), "-".join(letters), int(letters == list("abcde"))
    return 0


def target(*args):
    return entry_point, None

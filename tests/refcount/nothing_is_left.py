"""Long chains, copies of lists, dicts, generators and every kind of exception leave no object."""
from rpython.rlib.rstackovf import StackOverflow


class Link(object):
    def __init__(self, following):
        self.following = following


class Failure(Exception):
    def __init__(self, parts):
        self.parts = parts


def chain(length):
    link = None
    for _ in range(length):
        link = Link(link)
    count = 0
    cursor = link
    while cursor is not None:
        count += 1
        cursor = cursor.following
    return count + (link is None)


def shuffle(count):
    words = [str(number) for number in range(count)]
    for step in range(count):
        words.insert(step * 7 % count, words.pop(step * 3 % count))
        words[1:3] = words[step % 5:step % 5 + 2]
    words += words[:] * 2
    del words[2:count]
    table = {}
    for word in words:
        table[word + "!"] = (word, [word])
    for key in table.keys()[1:]:
        del table[key]
    return len(words), len(table)


def pieces(text):
    for piece in text.split():
        yield piece + piece


def risky(depth, parts):
    more = parts + [str(depth)]
    if depth < 0:
        return ""
    if depth == 0:
        raise Failure(more)
    try:
        return risky(depth - 1, more) + more[0]
    except KeyError:
        return more[-1]
    finally:
        more.append("unwound")


def endless(link):
    if link is None:
        return 0
    return endless(Link(link)) + (link.following is None)


def main(argv):
    print chain(300000)
    print shuffle(20)
    for piece in pieces("left half way %d" % len(argv)):
        print piece
        break
    try:
        risky(4, [])
    except Failure as failure:
        print "".join(failure.parts)
    try:
        endless(Link(None))
    except StackOverflow:
        print "too deep"
    try:
        print [argv[0] + "!", str(len([0] * (len(argv) << 40)))]
    except MemoryError:
        print "too large"
    return 0

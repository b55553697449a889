"""Leaks cycles until the heap is full, and then goes on trying."""


class Cycle(object):
    def __init__(self, text):
        self.text = text
        self.me = self


def main(argv):
    count = failures = 0
    while failures < 1000:
        count += 1
        try:
            scrap = "x" * (count % 997)
            Cycle(scrap[count % 7:] if count % 5 == 0 else None)
        except MemoryError:
            failures += 1
    return 0

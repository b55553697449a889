"""A discrete-event simulation of a bank's queue, on a binary heap of events."""

import math

from rpython.rlib.objectmodel import import_from_mixin, specialize
from rpython.rlib.rarithmetic import intmask, r_ulonglong


class Random(object):
    def __init__(self, seed):
        self.state = r_ulonglong(seed)

    def uniform(self):
        self.state ^= self.state << 13
        self.state ^= self.state >> 7
        self.state ^= self.state << 17
        return float(intmask(self.state >> 11)) / (1 << 53)

    def exponential(self, mean):
        return -mean * math.log(1.0 - self.uniform())


class HeapMixin(object):
    def push(self, item):
        items = self.items
        items.append(item)
        i = len(items) - 1
        while i and self.before(items[i], items[(i - 1) / 2]):
            parent = (i - 1) / 2
            items[i], items[parent] = items[parent], items[i]
            i = parent

    def pop(self):
        items = self.items
        items[0], items[-1] = items[-1], items[0]
        top, i = items.pop(), 0
        while True:
            least = i
            for child in [2 * i + 1, 2 * i + 2]:
                if child < len(items) and self.before(items[child], items[least]):
                    least = child
            if least == i:
                return top
            items[i], items[least] = items[least], items[i]
            i = least

    def __len__(self):
        return len(self.items)


def heap_class(order):
    class Heap(object):
        import_from_mixin(HeapMixin, special_methods=["__len__"])
        def __init__(self):
            self.items = []

        def before(self, a, b):
            return order(a, b)
    return Heap


Agenda = heap_class(lambda a, b: a.time < b.time)
Longest = heap_class(lambda a, b: a > b)


class Event(object):
    def __init__(self, time, action):
        self.time = time
        self.action = action


class Section(object):
    def __init__(self, title):
        self.title = title

    def __enter__(self):
        print "== %s ==" % self.title
        return self

    def __exit__(self, kind, error, traceback):
        print "ok" if error is None else "failed"


class Overcrowded(Exception):
    pass


@specialize.call_location()
def report(label, value):
    print label + " " * (10 - len(label)), value


class Bank(object):
    ROOM = 25

    def __init__(self, tellers):
        self.random = Random(88172645463325252)
        self.agenda, self.waits = Agenda(), Longest()
        self.idle, self.line, self.now = tellers, [], 0.0
        self.by_hour = {}

    def after(self, mean, action):
        self.agenda.push(Event(self.now + self.random.exponential(mean), action))

    def run(self):
        self.after(1.0, arrive)
        while len(self.agenda):
            event = self.agenda.pop()
            self.now = event.time
            event.action(self)
            while self.idle and self.line:
                self.idle -= 1
                wait = self.now - self.line[0]
                del self.line[:1]
                self.waits.push(wait)
                self.by_hour.setdefault(int(self.now) // 60, []).append(wait)
                self.after(2.5, leave)


def arrive(bank):
    bank.line.append(bank.now)
    if len(bank.line) > Bank.ROOM:
        raise Overcrowded
    if bank.now < 240:
        bank.after(1.0, arrive)


def leave(bank):
    bank.idle += 1


def entry_point(argv):
    for tellers in range(4, 0, -1):
        bank = Bank(tellers)
        try:
            with Section(str(tellers) + " tellers"):
                bank.run()
                report("served", len(bank.waits))
                report("longest", [bank.waits.pop() for _ in range(3)])
                report("hours", bank.by_hour.keys())
                report("busy", (len(bank.by_hour[0]), bank.now))
        except Overcrowded:
            report("closed at", bank.now)
    return 0

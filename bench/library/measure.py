"""Times each case of the module that CASES names, in the phase that PHASE names: `run` or `import`.

A case is a public function of `n` that does a job of size `n`. Its line has the name, the exponent
of the job, a size that takes a few milliseconds, and the CPU seconds at that size and at FACTOR
times that size.
"""
import importlib
import os
import time

FACTOR = 10
LEAST_SECONDS = 0.002
RUNS = 3
# Growth in this range may come from caches, or from a square that linear costs still hide. It is
# measured again further up, where a square shows clearly.
DOUBTFUL_LOW, DOUBTFUL_HIGH, FURTHER = 30, 65, 4


class Case(object):
    def __init__(self, function):
        self.name, self.function = function.__name__, function
        self.exponent = getattr(function, 'exponent', 1.0)
        self.checksum = 0

    def seconds(self, n):
        best = 1e9
        for _ in range(RUNS):
            start = time.clock()
            # The result is kept, so that the job is not optimized away.
            self.checksum ^= self.function(n)
            best = min(best, time.clock() - start)
        return best

    def report(self):
        n = 64
        while self.seconds(n) < LEAST_SECONDS:
            n *= 2
        small, large = self.seconds(n), self.seconds(n * FACTOR)
        if self.exponent == 1.0 and DOUBTFUL_LOW * small < large < DOUBTFUL_HIGH * small:
            n *= FURTHER
            small, large = self.seconds(n), self.seconds(n * FACTOR)
        os.write(1, 'case %s %f %d %f %f\n' % (self.name, self.exponent, n, small, large))


def cases_of(module, wanted):
    return [Case(value) for name, value in vars(module).items()
            if getattr(value, '__module__', None) == module.__name__ and name[0].islower()
            and wanted in name]


CASES = cases_of(importlib.import_module('cases.' + os.environ['CASES']), os.environ.get('ONLY', ''))


def report_all():
    for case in CASES:
        case.report()


AT_RUN_TIME = os.environ['PHASE'] == 'run'
if not AT_RUN_TIME:
    report_all()


def main(argv):
    if AT_RUN_TIME:
        report_all()
    return 0

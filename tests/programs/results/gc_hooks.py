"""The collector calls the hooks that the target gives it."""
from rpython.memory.gc.hook import GcHooks
from rpython.rlib import rgc


class Counting(GcHooks):
    minors = majors = steps = 0
    used = 0
    is_on = True

    def is_gc_minor_enabled(self):
        return self.is_on

    def is_gc_collect_enabled(self):
        return self.is_on

    def on_gc_minor(self, duration, total_memory_used, pinned_objects):
        assert duration >= 0.0
        self.minors += 1
        self.used = total_memory_used

    def on_gc_collect(self, num_major_collects, *sizes):
        self.majors += 1

    def on_gc_collect_step(self, duration, oldstate, newstate):
        self.steps += 1

hooks = Counting()


def get_gchooks():
    return hooks


def main(argv):
    kept = [0] * 500000
    majors = hooks.majors
    rgc.collect()
    rgc.collect()
    print hooks.majors - majors >= 2, hooks.steps, hooks.used > 8 * len(kept)
    minors = hooks.minors
    for index in range(3000):
        kept[index] = len(argv[0] * (1000 // len(argv[0]) + index % 2))
    print hooks.minors > minors
    hooks.is_on, majors = False, hooks.majors
    rgc.collect()
    print hooks.majors - majors, kept[len(argv)] > 0
    return 0

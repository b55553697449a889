"""An instance goes into a GCREF and comes out as itself."""
from rpython.rlib import rgc


class Animal(object):
    pass


class Cat(Animal):
    lives = 9


class Stone(object):
    pass


def main(argv):
    cat = Cat()
    references = [rgc.cast_instance_to_gcref(cat), rgc.cast_instance_to_gcref(Animal()),
                  rgc.cast_instance_to_gcref(Stone())]
    for reference in references:
        found = rgc.try_cast_gcref_to_instance(Cat, reference)
        print found.lives if found else 0, int(reference == rgc.cast_instance_to_gcref(cat))
    return 0


def target(*args):
    return main, None

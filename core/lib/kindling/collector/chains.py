"""The lists of weak references and of objects with a finalizer.

Such an object is born old, with a link after its fields. **So moving one from list to list takes no
memory**, however many die at once. A chain is the variable that holds its first object.
"""
from kindling.collector.memory import MARKED, apart, load, size_of, store, type_of, variable

_raw_ = True

WEAK_REFERENCES = variable()
SETTLED_WEAK = variable()       # the first of them that is older than the last minor collection
FINALIZABLE = variable()        # objects with a finalizer that were alive when last seen
DYING = variable()              # objects whose finalizer is due
UNMARKED = variable()           # objects that the end of marking has taken out of another chain
CANDIDATES = variable()         # objects whose finalizer is due unless they have an owner


@apart
def link_of(obj):
    return obj + size_of(type_of(load(obj)), 0)


@apart
def prepend(chain, obj):
    store(link_of(obj), load(chain))
    store(chain, obj)


@apart
def take_first(chain):
    """Gives 0 if there is none. A link serves as the chain of the objects that follow."""
    obj = load(chain)
    if obj != 0:
        store(chain, load(link_of(obj)))
    return obj


@apart
def take_unmarked(chain):
    """Makes UNMARKED of the chain's unmarked objects, in reverse order."""
    store(UNMARKED, 0)
    while load(chain) != 0:
        if load(load(chain)) & MARKED:
            chain = link_of(load(chain))
        else:
            prepend(UNMARKED, take_first(chain))

"""The matcher's stack, and how it is kept short.

An entry is `lowest, position, pc`: go on at `pc`, from each position down to the lowest. If `pc` is
negative, the entry puts `position` back into the slot `~pc` instead.
"""
ENTRY = 3

# What resuming at an entry is known to lead to.
UNKNOWN, FAILS, SUCCEEDS = range(3)

_FIRST_ROOM = 32 * ENTRY


class Stack(object):
    """The first `size` of its words are entries."""

    def __init__(self):
        self.words = [0] * _FIRST_ROOM
        self.size = 0


class _Spare(object):
    """Keeps a stack between matches, most of which take less time than making one."""

    def __init__(self):
        self.stack = None


_spare = _Spare()


def borrow_stack():
    stack, _spare.stack = _spare.stack, None
    return stack or Stack()


def give_back(stack):
    if len(stack.words) == _FIRST_ROOM:
        stack.size, _spare.stack = 0, stack


def push(stack, pc, position, lowest):
    at = stack.size
    if at == len(stack.words):
        stack.words = stack.words * 2
    words, stack.size = stack.words, at + ENTRY
    words[at], words[at + 1], words[at + 2] = lowest, position, pc


def set_slot(stack, slots, slot, value):
    push(stack, ~slot, slots[slot], 0)
    slots[slot] = value


def prune(stack, slot_count, outlooks):
    """Drops the entries that can't affect the match, given the outlook of each: a choice that fails,
    all that lies under one that succeeds, and of a slot's values between two choices all but the
    oldest."""
    saved_after = [-1] * slot_count
    kept = choices = 0
    for entry in range(len(outlooks)):
        at = entry * ENTRY
        pc = stack.words[at + 2]
        if pc < 0:
            if saved_after[~pc] == choices:
                continue
            saved_after[~pc] = choices
        elif outlooks[entry] == FAILS:
            continue
        else:
            choices += 1
            if outlooks[entry] == SUCCEEDS:
                kept = 0
        for i in range(ENTRY):
            stack.words[kept + i] = stack.words[at + i]
        kept += ENTRY
    stack.size = kept

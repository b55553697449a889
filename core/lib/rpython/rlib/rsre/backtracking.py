"""The matcher's stack, and how it is kept short.

An entry is `lowest, position, pc`: go on at `pc`, from each position down to the lowest. If `pc` is
negative, the entry puts `position` back into the slot `~pc` instead.
"""
ENTRY = 3

# What resuming at an entry is known to lead to.
UNKNOWN, FAILS, SUCCEEDS = range(3)


def push(stack, pc, position, lowest):
    stack.append(lowest)
    stack.append(position)
    stack.append(pc)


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
        pc = stack[at + 2]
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
            stack[kept + i] = stack[at + i]
        kept += ENTRY
    del stack[kept:]

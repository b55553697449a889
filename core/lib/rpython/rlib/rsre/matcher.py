"""Runs the code of a pattern, by backtracking over a stack of its own. Import time has `_patterns`."""
import _patterns
from kindling.intrinsics import generic, we_are_translated
from rpython.rlib.rsre.backtracking import (
    ENTRY, FAILS, SUCCEEDS, UNKNOWN, borrow_stack, give_back, prune, push, set_slot)
from rpython.rlib.rsre.opcodes import (
    ANY_CASE, AT, ATOMIC, BOUNDARY, BRANCH, CATEGORIES, CHAR, DISPATCH, ENTER, FIRST, IF_GROUP,
    ITERATE, JUMP, LAST_LINE_END, LEADING_RUN, LINE_END, LINE_START, LOOK, LOOP, MATCH, NEGATED,
    RANGES, RUN, SAME, SAVE, SET, SPLIT, START, TEXT_END, TEXT_START, WORD)

# The stack is pruned whenever it has doubled, from this length on.
FIRST_PRUNING = 1024 * ENTRY


def _refuse(code):
    raise ValueError("re.UNICODE needs the Unicode database, which only import time has")


class UnicodeDatabase(object):
    """What is known of a character beyond ASCII. Python 3's `re` replaces both at import time."""
    # For each category, its bit or that of its complement.
    categories = staticmethod(_refuse)
    other_case = staticmethod(_refuse)


def _other_case(code, categories):
    if code < 128:
        return code ^ 32 if 97 <= code | 32 <= 122 else code
    return UnicodeDatabase.other_case(code) if categories & ANY_CASE else code


def _has_wide(pattern, at, code):
    categories = pattern[at + CATEGORIES]
    other = _other_case(code, categories)
    found = categories & ANY_CASE - 1 != 0 and categories & UnicodeDatabase.categories(code) != 0
    for i in range(pattern[at + RANGES]):
        low, high = pattern[at + RANGES + 2 * i + 1], pattern[at + RANGES + 2 * i + 2]
        found = found or low <= code <= high or low <= other <= high
    return found != bool(pattern[at + NEGATED])


@generic
def _skip(pattern, at, text, position, stop, wanted):
    """Skips the characters whose membership in the set is `wanted`, which is 0 or 1."""
    while position < stop:
        code = ord(text[position])
        if code < 256:
            if pattern[at + (code >> 5)] >> (code & 31) & 1 != wanted:
                break
        elif _has_wide(pattern, at, code) != bool(wanted):
            break
        position += 1
    return position


def _is_word(code, categories):
    if code < 128:
        return code == 95 or chr(code).isalnum()
    return categories != 0 and UnicodeDatabase.categories(code) & WORD != 0


@generic
def _is_at(place, categories, text, position, end):
    if place == TEXT_START or place == LINE_START:
        return position == 0 or place == LINE_START and ord(text[position - 1]) == 10
    if place == TEXT_END or place == LAST_LINE_END or place == LINE_END:
        may_be_newline = place == LINE_END or place == LAST_LINE_END and position == end - 1
        return position == end or may_be_newline and ord(text[position]) == 10
    before = position > 0 and _is_word(ord(text[position - 1]), categories)
    after = position < end and _is_word(ord(text[position]), categories)
    return end > 0 and (before != after) == (place == BOUNDARY)


@generic
def _repeats(text, start, stop, position, categories):
    for i in range(stop - start):
        old, new = ord(text[start + i]), ord(text[position + i])
        if old != new and (categories == 0 or _other_case(old, categories) != new):
            return False
    return True


@generic
def _outlook(pattern, pc, text, position, end, least_end):
    """What going on from here leads to, if the next test decides it."""
    while pattern[pc] == SAVE or pattern[pc] == JUMP:
        pc += 2 if pattern[pc] == SAVE else pattern[pc + 1]
    op = pattern[pc]
    if op == MATCH:
        return SUCCEEDS if position >= least_end else FAILS
    if op == CHAR:
        passes = position < end and ord(text[position]) == pattern[pc + 1]
    elif op == SET or op == RUN and pattern[pc + 2] > 0:
        members = pc + 2 if op == SET else pc + 4
        passes = _skip(pattern, members, text, position, min(position + 1, end), 1) > position
    else:
        passes = op != AT or _is_at(pattern[pc + 1], pattern[pc + 2], text, position, end)
    return UNKNOWN if passes else FAILS


@generic
def _prune(stack, pattern, text, end, slots, least_end):
    outlooks = [UNKNOWN] * (stack.size // ENTRY)
    for entry in range(len(outlooks)):
        at = entry * ENTRY
        lowest, position, pc = stack.words[at], stack.words[at + 1], stack.words[at + 2]
        if pc >= 0:
            outlook = _outlook(pattern, pc, text, position, end, least_end)
            while outlook == FAILS and position > lowest:
                position -= 1
                outlook = _outlook(pattern, pc, text, position, end, least_end)
            stack.words[at + 1], outlooks[entry] = position, outlook
    prune(stack, len(slots), outlooks)


@generic
def run(pattern, pc, text, position, end, slots, least_end):
    """Where the match ends, which is at `least_end` or later; or -1, with the slots as they were."""
    stack = borrow_stack()
    next_pruning = FIRST_PRUNING
    while True:
        op = pattern[pc]
        if op == CHAR:
            if position < end and ord(text[position]) == pattern[pc + 1]:
                position += 1
                pc += 2
                continue
        elif op == SET:
            if _skip(pattern, pc + 2, text, position, min(position + 1, end), 1) > position:
                position += 1
                pc += pattern[pc + 1]
                continue
        elif op == RUN:
            lowest, highest = position + pattern[pc + 2], min(position + pattern[pc + 3], end)
            position = _skip(pattern, pc + 4, text, position, highest, 1)
            if position >= lowest:
                pc += pattern[pc + 1]
                if position > lowest:
                    push(stack, pc, position - 1, lowest)
                continue
        elif op == SPLIT:
            push(stack, pc + pattern[pc + 1], position, position)
            pc += 2
            continue
        elif op == BRANCH:
            code = ord(text[position]) if position < end else 256
            if code >= 256 or pattern[pc + 2 + (code >> 5)] >> (code & 31) & 1:
                push(stack, pc + pattern[pc + 1], position, position)
                pc += 10
            else:
                pc += pattern[pc + 1]
            continue
        elif op == DISPATCH:
            pc += pattern[pc + 1 + (min(ord(text[position]), 256) if position < end else 256)]
            continue
        elif op == JUMP:
            pc += pattern[pc + 1]
            continue
        elif op == SAVE:
            slot = pattern[pc + 1]
            set_slot(stack, slots, slot, position)
            if slot & 1:
                set_slot(stack, slots, 0, slot >> 1)
            pc += 2
            continue
        elif op == MATCH:
            if position >= least_end:
                give_back(stack)
                return position
        else:
            if op == SAME:
                start, stop = slots[pattern[pc + 1]], slots[pattern[pc + 1] + 1]
                fits = 0 <= start <= stop and position + stop - start <= end
                is_same = fits and _repeats(text, start, stop, position, pattern[pc + 2])
                pc = pc + 3 if is_same else 0
                position += stop - start
            elif op == ATOMIC:
                _remember_slots(stack, slots)
                position = run(pattern, pc + 2, text, position, end, slots, 0)
                pc = pc + pattern[pc + 1] if position >= 0 else 0
            else:
                if stack.size > next_pruning:
                    _prune(stack, pattern, text, end, slots, least_end)
                    next_pruning = 2 * stack.size + FIRST_PRUNING
                pc = _step_in_place(pattern, pc, text, position, end, slots, stack)
            if pc != 0:
                continue
        while True:
            if stack.size == 0:
                give_back(stack)
                return -1
            at = stack.size = stack.size - ENTRY
            lowest, position, pc = stack.words[at], stack.words[at + 1], stack.words[at + 2]
            if pc >= 0:
                break
            slots[~pc] = position
        if position > lowest:
            push(stack, pc, position - 1, lowest)


def _remember_slots(stack, slots):
    """Lets backtracking undo what a nested `run` does."""
    for slot in range(len(slots)):
        push(stack, ~slot, slots[slot], 0)


@generic
def _step_in_place(pattern, pc, text, position, end, slots, stack):
    """An operation that consumes nothing. Gives the next one, or 0 if it fails."""
    op, first = pattern[pc], pattern[pc + 1]
    if op == LOOP:
        slot, inside, outside = pattern[pc + 2], pc + 6, pc + first
        if slots[slot] < pattern[pc + 3]:
            return inside
        if slots[slot] == pattern[pc + 4] or slots[slot + 1] == position:
            return outside
        push(stack, outside if pattern[pc + 5] else inside, position, position)
        return inside if pattern[pc + 5] else outside
    if op == ITERATE:
        if slots[first] >= pattern[pc + 2]:
            set_slot(stack, slots, first + 1, position)
        set_slot(stack, slots, first, slots[first] + 1)
        return pc + 3
    if op == ENTER:
        set_slot(stack, slots, first, 0)
        set_slot(stack, slots, first + 1, -1)
        return pc + 2
    if op == AT:
        return pc + 3 if _is_at(first, pattern[pc + 2], text, position, end) else 0
    if op == IF_GROUP:
        return pc + 3 if slots[pattern[pc + 2] + 1] >= 0 else pc + first
    assert op == LOOK
    _remember_slots(stack, slots)
    start = position - pattern[pc + 3]
    is_there = start >= 0 and run(pattern, pc + 4, text, start, end, slots, 0) >= 0
    return pc + first if is_there != bool(pattern[pc + 2]) else 0


@generic
def find(pattern, text, start, end, slots, is_anchored, to_the_end):
    """The start and the end of the first match. The end is -1 if there is none."""
    if not we_are_translated():
        return _patterns.find(pattern, text, start, end, slots, is_anchored, to_the_end)
    return search(pattern, text, start, end, slots, is_anchored, end if to_the_end else 0)


@generic
def search(pattern, text, start, end, slots, is_anchored, least_end):
    """`find` at run time, for a match that ends at `least_end` or later."""
    while start <= end:
        if not is_anchored:
            start = _skip(pattern, FIRST, text, start, end, 0)
        stop = run(pattern, START, text, start, end, slots, least_end)
        if stop >= 0 or is_anchored:
            return start, stop
        if pattern[LEADING_RUN] != 0:
            # From a later start in the same run, what follows would be tried at the same positions.
            start = _skip(pattern, pattern[LEADING_RUN] + 4, text, start, end, 1)
        start += 1
    return start, -1

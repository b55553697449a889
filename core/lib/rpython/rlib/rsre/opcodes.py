"""A compiled pattern is a list of ints. It is Kindling's own code, not that of CPython's `_sre`.
`matcher.py` runs it, and at import time `load/src/builtins/patterns.rs`.

It starts with the number of slots, the number of groups, the place of an unbounded RUN that every
match begins with (or 0), and the set of characters that a match can start with. Slot 0 holds the
last closed group, each group has two slots, and so has each loop.

A set is 8 words of 32 bits for the first 256 characters; then, for the others, whether it is
negated, its Unicode categories, the number of its ranges, and their bounds. A jump counts from the
start of its operation.
"""
SLOTS, GROUPS, LEADING_RUN, FIRST, START = 0, 1, 2, 3, 14
NEGATED, CATEGORIES, RANGES = 8, 9, 10

(CHAR,      # code
 SET,       # jump, set
 RUN,       # jump, least, most, set: as many as there are, given back one by one
 SPLIT,     # jump: where to go if what follows fails
 JUMP,      # jump
 SAVE,      # slot
 ENTER,     # slot: before a loop
 LOOP,      # jump, slot, least, most, is greedy: leaves the loop, or goes on to ITERATE
 ITERATE,   # slot, least
 AT,        # place, categories
 SAME,      # slot, categories: the text of a group again
 LOOK,      # jump, is negated, how far back: a pattern up to its own MATCH
 IF_GROUP,  # jump, slot
 MATCH) = range(14)

# Only the compiler of Python 3's `re` writes these, so import time does not know them.
(BRANCH,    # jump, 8 words: a SPLIT that jumps at once at a character whose bit is clear
 DISPATCH,  # a jump for each of the first 256 characters, and one for all else
 ATOMIC,    # jump: a pattern up to its own MATCH, of which only the first match counts
 ) = range(14, 17)

TEXT_START, LINE_START, TEXT_END, LAST_LINE_END, LINE_END, BOUNDARY, NO_BOUNDARY = range(7)

# A category's bit is followed by that of its complement.
DIGIT, SPACE, WORD, ANY_CASE, ASCII_CASE = 1, 4, 16, 64, 128

MAXREPEAT = 0xffffffff

"""The shell's patterns: `*`, `?` and `[...]`."""


def fnmatch(name, pattern):
    # The places in the name where the pattern so far can end.
    ends = [0]
    while pattern and ends:
        close = pattern.find(']', 3 if pattern.startswith('[!') else 2) if pattern[0] == '[' else 0
        part, pattern = pattern[:max(close, 0) + 1], pattern[max(close, 0) + 1:]
        if part == '*':
            ends = range(ends[0], len(name) + 1)
        else:
            ends = [end + 1 for end in ends if end < len(name) and _admits(part, name[end])]
    return len(name) in ends


def _admits(part, character):
    if len(part) == 1:
        return part in ('?', character)
    is_negated = part[1] == '!'
    members = part[1 + is_negated:-1]
    while members:
        is_range = len(members) > 2 and members[1] == '-'
        if members[0] <= character <= members[2 * is_range]:
            return not is_negated
        members = members[1 + 2 * is_range:]
    return is_negated


def filter(names, pattern):
    return [name for name in names if fnmatch(name, pattern)]


fnmatchcase = fnmatch

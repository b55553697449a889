"""The paths that fit a pattern, in sorted order."""
import os
from fnmatch import fnmatch


def glob(pattern):
    if not _is_pattern(pattern):
        return [pattern] if os.path.exists(pattern) else []
    parent, last = os.path.split(pattern)
    folders = glob(parent) if parent else ['']
    return [os.path.join(folder, name)
            for folder in folders if os.path.isdir(folder or '.') for name in _names(folder, last)]


def _is_pattern(text):
    return '*' in text or '?' in text or '[' in text


def _names(folder, pattern):
    if not _is_pattern(pattern):
        return [pattern] if os.path.exists(os.path.join(folder, pattern)) else []
    return [name for name in sorted(os.listdir(folder or '.'))
            if fnmatch(name, pattern) and (name[0] != '.' or pattern[0] == '.')]


def iglob(pattern):
    return iter(glob(pattern))

"""Lines of source by their numbers. Libraries that generate code put its lines into `cache`."""

# For each file: its size, its time, its lines and its name.
cache = {}
clearcache = cache.clear


def getlines(filename, module_globals=None):
    if filename not in cache:
        try:
            with open(filename, 'U') as source:
                lines = source.readlines()
        except IOError:
            return []
        cache[filename] = sum(map(len, lines)), None, lines, filename
    return cache[filename][2]


def getline(filename, lineno, module_globals=None):
    lines = getlines(filename)
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ''

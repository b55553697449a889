"""What the mode of a file says. Hosts tell only a directory from a file."""

ST_MODE, ST_SIZE, ST_MTIME = 0, 6, 8
S_IFDIR, S_IFREG = 0o040000, 0o100000


def S_IFMT(mode):
    return mode & 0o170000


def S_ISDIR(mode):
    return S_IFMT(mode) == S_IFDIR


def S_ISREG(mode):
    return S_IFMT(mode) == S_IFREG

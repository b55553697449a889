"""os.path, os.environ and the errors of files, alike at import time and at run time."""
import errno
import os

PATHS = ["", "/", "a", "a/b.txt", "/a//b/../c.tar.gz", "../x/./.hidden", "a/b/"]


def report():
    lines = []
    for path in PATHS:
        stem, extension = os.path.splitext(path)
        parts = [os.path.dirname(path), os.path.basename(path), stem, extension,
                 os.path.normpath(path), os.path.join("top", path, "end")]
        lines.append("|".join(parts))
    os.environ["KINDLING_TEST"] = "set"
    lines.append(os.environ["KINDLING_TEST"] + " " + os.environ.get("KINDLING_UNSET", "unset"))
    try:
        os.open("/no/such/file", os.O_RDONLY, 0)
    except OSError as error:
        lines.append("%d %s" % (error.errno == errno.ENOENT, os.strerror(error.errno)))
    lines.append("%d" % os.path.exists("/no/such/file"))
    return "\n".join(lines)


AT_IMPORT_TIME = report()


def entry_point(argv):
    text = report()
    print text
    print int(text == AT_IMPORT_TIME)
    return 0


def target(*args):
    return entry_point, None

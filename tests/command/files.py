"""Uses each operation on files, in the new folder that its argument names."""

import os


def attempt(path, flags):
    try:
        os.close(os.open(path, flags, 0644))
    except OSError as error:
        return error.errno
    return 0


def main(argv):
    folder = argv[1]
    first, second = folder + "/first", folder + "/second"
    os.mkdir(folder, 0755)

    fd = os.open(first, os.O_RDWR | os.O_CREAT, 0644)
    os.write(fd, "one two")
    print fd, os.lseek(fd, -3, 2), os.read(fd, 10), os.lseek(fd, 0, 1)
    os.lseek(fd, 0, 0)
    os.write(fd, "ONE")
    os.close(fd)
    fd = os.open(first, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0644)
    os.write(fd, " three")
    os.close(fd)

    os.rename(first, second)
    fd = os.open(second, os.O_RDONLY, 0)
    print os.read(fd, 100), os.fstat(fd).st_size, " ".join(os.listdir(folder))
    os.close(fd)
    print attempt(first, os.O_RDONLY), attempt(second, os.O_WRONLY | os.O_CREAT | os.O_EXCL),
    print attempt(second + "/below", os.O_RDONLY), attempt(folder, os.O_WRONLY)
    print attempt(second, os.O_WRONLY | os.O_TRUNC), os.stat(second).st_size

    os.unlink(second)
    os.rmdir(folder)
    print int(os.path.exists(folder))
    return 0

"""Links, permissions, times and the current folder."""
import errno
import os
import stat


def failure(action, *args):
    try:
        action(*args)
    except OSError as error:
        return errno.errorcode[error.errno]
    return "ok"
failure._annspecialcase_ = 'specialize:arg(0)'


def touch(path, mode):
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, mode))


def permissions(path):
    return "%o" % stat.S_IMODE(os.stat(path).st_mode)


def masks():
    before = os.umask(0o027)
    touch("strict", 0o666)
    print "%o" % os.umask(0)
    touch("loose", 0o666)
    touch("strict", 0o666)
    os.mkdir("open", 0o777)
    os.umask(before)
    print permissions("strict"), permissions("loose"), permissions("open")
    print os.access("loose", os.X_OK), os.access("loose", os.R_OK), os.access("none", os.F_OK)
    os.chmod("loose", 0o700)
    print permissions("loose"), os.access("loose", os.X_OK)
    os.chown("loose", os.getuid(), -1)
    os.utime("loose", (1000, 2000.5))
    status = os.stat("loose")
    print int(status.st_atime), status.st_mtime == 2000.5, status[stat.ST_MTIME]
    print status.st_uid == os.geteuid(), os.getpid() > 0
    os.utime("loose", None)
    print os.path.getmtime("loose") > 1e9


def links():
    os.makedirs("a/b")
    os.symlink("a/b", "short")
    os.symlink("../../strict", "a/b/up")
    os.symlink("nowhere", "dangling")
    os.symlink("loop", "loop")
    os.link("strict", "second")
    print os.readlink("short/up"), os.path.relpath(os.path.realpath("short/up"))
    print os.path.relpath(os.path.realpath("short/..")), " ".join(os.listdir("short/.."))
    print stat.S_ISLNK(os.lstat("short").st_mode), stat.S_ISDIR(os.stat("short").st_mode)
    print os.stat("strict").st_nlink, os.path.samefile("second", "short/up"),
    print os.path.samefile("second", "loose")
    print os.path.exists("dangling"), os.path.lexists("dangling"), os.path.isfile("/dev/null")
    print failure(os.stat, "loop"), failure(os.readlink, "strict"), failure(os.rmdir, "short")
    print failure(os.open, "short/up", os.O_RDONLY | os.O_NOFOLLOW, 0),
    print failure(os.open, "strict", os.O_RDONLY | os.O_DIRECTORY, 0), failure(os.stat, "strict/")
    print failure(os.symlink, "x", "dangling"), failure(os.mkdir, "x" * 300, 0o777)
    touch("dangling", 0o644)
    os.unlink("strict")
    print os.path.isfile("nowhere"), os.stat("second").st_nlink


def folders():
    home = os.open(".", os.O_RDONLY, 0)
    start = os.getcwd()
    os.chdir("short")
    touch("here", 0o644)
    print os.path.relpath(os.getcwd(), start), " ".join(os.listdir("."))
    os.rename("../../a", "../../moved")
    print os.path.relpath(os.getcwd(), start), failure(os.chdir, "here"), failure(os.chdir, "")
    os.fchdir(home)
    print os.getcwd() == start, os.path.exists("moved/b/here")


def main(argv):
    masks()
    links()
    folders()
    return 0

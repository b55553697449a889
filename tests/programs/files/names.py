"""A path may be unicode or an object, and a status of `wait` can be taken apart."""
import os


class Name(object):
    def as_bytes(self):
        return "gr\xc3\xbcn"


def main(argv):
    os.mkdir(u"gr\xfcn", 0o755)
    print "gr\xc3\xbcn" in os.listdir("."), os.getcwdu() == os.getcwd().decode("utf-8")
    os.rmdir(Name())
    print os.path.exists("gr\xc3\xbcn")
    for status in [0x300, 0x8b, 0x137f, 0xffff]:
        print os.WIFEXITED(status), os.WIFSIGNALED(status), os.WIFSTOPPED(status),
        print os.WIFCONTINUED(status), os.WEXITSTATUS(status), os.WTERMSIG(status), os.WCOREDUMP(status)
    return 0

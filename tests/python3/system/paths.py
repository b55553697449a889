"""`os.path`, `pathlib`, and the dates of `time`."""
# ruff: noqa: BLE001
import os.path
import time
from pathlib import Path, PurePath


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except Exception as error:
            print(type(error).__name__, error)


for text in ["", "/", "//a/../..", "a//b/./c.tar.gz", "../.hidden", "/a/b/"]:
    print(os.path.split(text), os.path.splitext(text), os.path.normpath(text), os.path.isabs(text))
    path = PurePath(text)
    print(repr(path), path.parts, path.parent, path.stem, path.suffixes, list(path.parents))
show(
    lambda: os.path.join("a", "", "b", "/c", Path("d")), lambda: os.path.join("a", 1),
    lambda: os.path.join(b"a", b"b"), lambda: os.path.relpath("/a/b/c", "/a/d"),
    lambda: os.path.commonpath(["/a/b/c", "/a/b/d"]), lambda: "a" / Path("b") / "c.txt",
    lambda: Path("a/b.txt").with_suffix(".md"), lambda: Path("a/b").relative_to("c"),
    lambda: (Path("a/b1.py").match("[a-c]?.p*"), isinstance(Path(), os.PathLike)),
)

top = Path(os.environ.get("TMPDIR", "/tmp"), f"paths-{os.getpid()}").resolve()
(top / "a" / "b").mkdir(parents=True)
os.chdir(top)
print(Path("a/b/c.txt").write_text("text"), Path("a/b/c.txt").read_bytes(), Path.cwd() == top)
Path("link").symlink_to("a/b")
print(list(Path().rglob("*.txt")), Path("link/../b").resolve().relative_to(top),
      Path("no").exists())
print(list(os.walk("a")), os.stat("link/c.txt").st_size, [each.path for each in os.scandir("a")])
show(lambda: Path("a").mkdir(), lambda: Path("a").rmdir(), lambda: os.makedirs("a", exist_ok=True))
for name in ["link", "a/b/c.txt"]:
    Path(name).unlink()
for name in ["a/b", "a", top]:
    os.rmdir(name)

for seconds in [0, 951782400, 1735689599.5, -1]:
    print(time.gmtime(seconds), time.strftime("%c %j %U %W %y %I%p %-d", time.gmtime(seconds)))
print(time.perf_counter() <= time.perf_counter(), time.time() > 1e9)
